// <script-editor>: gives the textarea in it line numbers, errors as you type, and the names that it may use.
//   data-declares   on another input of the form: it declares a name for scripts, and is sent with each check.

import { element } from "../forms/elements.js";
import { awayNotice, post } from "../forms/unsaved.js";
import { indentOnKey } from "./indenting.js";

const PAUSE_MS = 250;
const MOST_ROWS = 30;
const KEYS = "Enter indents after a colon, and Backspace goes back a level. Ctrl+] and Ctrl+[ shift whole lines.";
let editors = 0;

class ScriptEditor extends HTMLElement {
  connectedCallback() {
    if (this.input) return;
    const input = this.querySelector("textarea");
    this.input = input;
    this.leastRows = input.rows;
    this.gutter = element("div", { className: "gutter", ariaHidden: "true" });
    this.verdict = element("div", { className: "verdict", id: `script-verdict-${++editors}`, role: "status" });
    this.names = element("div", { className: "names", tabIndex: 0, role: "group", ariaLabel: "Names" });
    const list = element("details", {}, element("summary", {}, "Names you can use here"), this.names);
    this.replaceChildren(element("div", { className: "code" }, this.gutter, input), this.verdict, list);
    input.setAttribute("aria-describedby", `${input.getAttribute("aria-describedby") ?? ""} ${this.verdict.id}`.trim());

    input.addEventListener("keydown", indentOnKey);
    input.addEventListener("scroll", () => (this.gutter.scrollTop = input.scrollTop));
    input.addEventListener("input", () => {
      this.typed = true;
      this.number();
      this.checkSoon();
    });
    input.form.addEventListener("input", ({ target }) => {
      if (target.matches("[data-declares]") && (input.value || list.open)) this.checkSoon();
    });
    list.addEventListener("toggle", () => list.open && this.check());
    this.number();
    if (input.value) this.checkSoon();
  }

  number() {
    const lines = this.input.value.split("\n");
    this.input.rows = Math.min(Math.max(lines.length, this.leastRows), MOST_ROWS);
    const numbers = lines.map((_, index) => element("div", { className: index + 1 === this.error?.line ? "wrong" : "" }, index + 1));
    this.gutter.replaceChildren(...numbers);
    this.gutter.scrollTop = this.input.scrollTop;
  }

  checkSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.isConnected && this.check(), PAUSE_MS);
  }

  async check() {
    const { form, value, dataset } = this.input;
    const declaring = [...form.querySelectorAll("[data-declares]")].map((each) => each.name);
    const body = new URLSearchParams([...new FormData(form)].filter(([name]) => declaring.includes(name)));
    body.set("place", dataset.place);
    body.set("script", value);
    this.request?.abort();
    this.request = new AbortController();
    try {
      const response = await post(form, this.dataset.url, body, this.request.signal);
      if (response.status === 400) return this.showError({ line: 1, column: 1, message: "This text cannot be a script." });
      const { error, warning, names } = await response.json();
      this.showError(error);
      if (warning) this.verdict.append(element("span", { className: "doubt" }, warning));
      this.showNames(names);
    } catch (error) {
      if (error.name !== "AbortError") this.verdict.replaceChildren(awayNotice("Not checked"));
    }
  }

  showError(error) {
    this.error = error;
    this.number();
    // What the last save said of this script is now either repeated or out of date.
    const saved = document.getElementById(`${this.input.id}_error`);
    if (error || this.typed) saved?.remove();
    this.input.ariaInvalid = error || saved?.isConnected ? "true" : null;
    if (!error) return this.verdict.replaceChildren();
    const place = element("button", { type: "button", onclick: () => this.goTo(error) }, `Line ${error.line}, column ${error.column}`);
    this.verdict.replaceChildren(place, `: ${error.message}`);
  }

  goTo({ line, column }) {
    const lines = this.input.value.split("\n");
    // The server counts characters, and the textarea UTF-16 units.
    const characters = [...(lines[line - 1] ?? "")];
    const before = [...lines.slice(0, line - 1), characters.slice(0, column - 1).join("")].join("\n");
    this.input.focus();
    this.input.setSelectionRange(before.length, before.length);
  }

  showNames(groups) {
    const entry = ([spelling, meaning]) => [element("dt", {}, element("code", {}, spelling)), element("dd", {}, meaning)];
    const group = ([heading, names]) => [element("b", {}, heading), element("dl", {}, ...names.flatMap(entry))];
    this.names.replaceChildren(...Object.entries(groups).flatMap(group), element("p", {}, KEYS));
  }
}

customElements.define("script-editor", ScriptEditor);
