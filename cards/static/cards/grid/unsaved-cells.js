// The cells that were typed and not yet saved. They are kept in the browser's storage, so they outlast sorting,
// searching, paging and a closed tab, and every tab has the same. They go when the server says that it took them.

import { element } from "../forms/elements.js";
import { awayNotice, post } from "../forms/unsaved.js";

const LISTED = 200;
const nameOf = ({ pk, column }) => `${pk} ${column}`;
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export class UnsavedCells extends EventTarget {
  /** By name: { pk, card, column, heading, was, text }, and `batches` once it has been sent for a preview. */
  cells = new Map();
  steps = [];
  isStored = true;

  constructor(form) {
    super();
    this.form = form;
    this.storageKey = form.dataset.shelf;
    this.load();
    const taken = JSON.parse(document.getElementById("taken-batches").textContent);
    for (const [name, cell] of this.cells) {
      if (cell.batches?.some((batch) => taken.includes(batch))) this.cells.delete(name);
    }
    this.store();
    form.addEventListener("submit", (event) => this.onSubmit(event));
    form.querySelector("[data-discard]").addEventListener("click", () => this.discard());
    addEventListener("storage", ({ key }) => {
      if (key !== this.storageKey) return;
      this.load();
      this.show();
    });
    // A page from the back/forward cache may show cells that have been saved since.
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted || !this.isStored) return;
      this.staying = true;
      location.reload();
    });
    this.guard();
  }

  get(pk, column) {
    return this.cells.get(nameOf({ pk, column }));
  }

  /** Takes these cells as one step. One whose text is null is no longer typed over. */
  change(cells) {
    const before = cells.map((cell) => this.cells.get(nameOf(cell)) ?? { ...cell, text: null });
    if (cells.every((cell, index) => cell.text === before[index].text)) return;
    this.steps.push(before);
    this.apply(cells);
  }

  takeBack() {
    if (this.steps.length) this.apply(this.steps.pop());
  }

  apply(cells) {
    for (const cell of cells) {
      if (cell.text === null) this.cells.delete(nameOf(cell));
      else this.cells.set(nameOf(cell), cell);
    }
    this.store();
  }

  discard() {
    if (confirm(`Discard ${count(this.cells.size, "unsaved cell")}?`)) {
      this.change([...this.cells.values()].map((cell) => ({ ...cell, text: null })));
    }
  }

  load() {
    try {
      this.cells = new Map(JSON.parse(localStorage.getItem(this.storageKey) ?? "[]").map((cell) => [nameOf(cell), cell]));
    } catch {
      this.isStored = false;
    }
  }

  store() {
    try {
      if (this.cells.size) localStorage.setItem(this.storageKey, JSON.stringify([...this.cells.values()]));
      else localStorage.removeItem(this.storageKey);
      this.isStored = true;
    } catch {
      this.isStored = false;
    }
    this.show();
  }

  show() {
    const cells = [...this.cells.values()];
    const cards = new Set(cells.map((cell) => cell.pk)).size;
    const risk = this.isStored ? "" : ". This browser cannot keep them once you leave the page";
    this.form.hidden = !cells.length;
    this.form.querySelector("summary").textContent = `${count(cells.length, "unsaved cell")} on ${count(cards, "card")}${risk}`;
    const lines = cells.slice(0, LISTED).map((cell) => this.line(cell));
    if (cells.length > LISTED) lines.push(element("li", { textContent: `… and ${cells.length - LISTED} more` }));
    this.form.querySelector("ul").replaceChildren(...lines);
    this.dispatchEvent(new Event("change"));
  }

  line(cell) {
    const place = `${cell.card}, ${cell.heading}`;
    const line = element("li", { textContent: `${place}: ${cell.was || "(blank)"} → ${cell.text || "(blank)"} ` });
    const button = element("button", { type: "button", textContent: "×", ariaLabel: `Take back ${place}` });
    button.addEventListener("click", () => this.change([{ ...cell, text: null }]));
    line.append(button);
    return line;
  }

  async onSubmit(event) {
    if (this.checked) return;
    event.preventDefault();
    this.notice?.remove();
    try {
      await post(this.form, document.querySelector("meta[name=signed-in-url]").content, new FormData());
    } catch {
      this.notice = awayNotice("Not saved");
      this.form.before(this.notice);
      return;
    }
    const batch = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.form.elements.batch.value = batch;
    this.form.elements.cells.value = JSON.stringify([...this.cells.values()]);
    for (const cell of this.cells.values()) cell.batches = [...(cell.batches ?? []).slice(-4), batch];
    this.store();
    this.checked = true;
    this.form.requestSubmit();
    this.checked = false;
  }

  /** Asks before the list is left for another page, where nothing would tell that cells wait to be saved. */
  guard() {
    const stay = () => {
      this.staying = true;
      setTimeout(() => (this.staying = false), 1000);
    };
    addEventListener("click", ({ target }) => {
      if (target.closest?.("a")?.pathname === location.pathname) stay();
    });
    addEventListener("submit", ({ target }) => {
      if (target === this.form || target.getAttribute("method") === "get") stay();
    });
    addEventListener("beforeunload", (event) => {
      this.dispatchEvent(new Event("leaving"));
      if (this.cells.size && !(this.staying && this.isStored)) event.preventDefault();
    });
  }
}
