// The card table as a sheet: move, select, type over, copy and paste. Nothing is saved before the preview.

import { readCells, withoutGuard, writeCells } from "./clipboard.js";
import { UnsavedCells, count } from "./unsaved-cells.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-15, 0], PageDown: [15, 0], Home: [0, -Infinity], End: [0, Infinity] };
const within = (number, length) => Math.max(0, Math.min(number, length - 1));
const toTheEdge = (steps) => steps.map((step) => (step === 0 ? 0 : step * Infinity));
const between = (items, one, other) => items.slice(Math.min(one, other), Math.max(one, other) + 1);

function tell(text) {
  Object.assign(document.getElementById("grid-notice"), { textContent: text, hidden: !text });
}

class Grid {
  constructor(table, unsaved) {
    this.table = table;
    this.unsaved = unsaved;
    const headings = [...table.querySelectorAll("[data-column]")];
    this.rows = [...table.tBodies[0].rows].map((line, row) =>
      [...line.querySelectorAll("[data-value]")].map((node, column) => (
        { node, row, column, pk: Number(line.dataset.pk), heading: headings[column], saved: node.dataset.value, editable: !node.ariaReadOnly }
      )),
    );
    this.byNode = new Map(this.rows.flat().map((cell) => [cell.node, cell]));
    // The table is one stop for the Tab key. Enter and Space stand in for each row's link and tick box.
    for (const node of table.tBodies[0].querySelectorAll("[data-value], a, input")) node.tabIndex = -1;
    this.select(this.rows[0][0]);
    const onCells = { keydown: this.onKey, mousedown: this.onPress, mouseover: this.onHover, click: this.onClick, focusin: this.onFocus };
    for (const [type, handler] of Object.entries(onCells)) {
      table.addEventListener(type, (event) => {
        const cell = this.byNode.get(event.target.closest("[data-value]"));
        if (cell && event.target !== this.editor) handler.call(this, event, cell);
      });
    }
    for (const [type, handler] of Object.entries({ copy: this.onCopy, paste: this.onPaste })) {
      document.addEventListener(type, (event) => this.byNode.has(document.activeElement) && handler.call(this, event));
    }
    unsaved?.addEventListener("change", () => this.paint());
    unsaved?.addEventListener("leaving", () => this.finish());
    this.paint();
  }

  typedIn(cell) {
    return this.unsaved?.get(cell.pk, cell.heading.dataset.column);
  }

  textOf(cell) {
    return this.typedIn(cell)?.text ?? cell.saved;
  }

  paint() {
    for (const cell of this.byNode.values()) {
      const { node } = cell;
      const typed = this.typedIn(cell);
      if (!typed && !node.classList.contains("typed")) continue;
      const isStale = Boolean(typed) && typed.was !== cell.saved && typed.text !== cell.saved;
      node.firstElementChild.textContent = this.textOf(cell);
      node.classList.toggle("typed", Boolean(typed));
      node.classList.toggle("stale", isStale);
      node.title = typed ? `Not saved. ${isStale ? "Someone has changed it to" : "It is"} ${cell.saved || "blank"}.` : "";
    }
  }

  /** Types each text over its cell, as one step that Ctrl+Z takes back. */
  write(pairs) {
    const locked = pairs.filter(([cell, text]) => !cell.editable && text !== cell.saved);
    const names = [...new Set(locked.map(([cell]) => cell.heading.dataset.heading))].join(", ");
    tell(locked.length ? `${count(locked.length, "cell")} cannot be changed here: ${names}.` : "");
    this.unsaved?.change(pairs.filter(([cell]) => cell.editable).map(([cell, text]) => ({
      pk: cell.pk,
      card: this.rows[cell.row][0].saved,
      column: cell.heading.dataset.column,
      heading: cell.heading.dataset.heading,
      was: this.typedIn(cell)?.was ?? cell.saved,
      text: text === cell.saved ? null : text,
    })));
  }

  // Selecting

  get selection() {
    const { anchor, current } = this;
    return between(this.rows, anchor.row, current.row).map((row) => between(row, anchor.column, current.column));
  }

  select(cell, extend = false) {
    if (this.current) this.current.node.tabIndex = -1;
    for (const node of this.table.querySelectorAll("[aria-selected]")) node.ariaSelected = null;
    this.current = cell;
    if (!extend) this.anchor = cell;
    cell.node.tabIndex = 0;
    if (this.anchor !== cell) for (const { node } of this.selection.flat()) node.ariaSelected = "true";
  }

  go(cell, extend) {
    this.select(cell, extend);
    cell.node.focus({ preventScroll: true });
    cell.node.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  move([down, right], extend) {
    const row = this.rows[within(this.current.row + down, this.rows.length)];
    this.go(row[within(this.current.column + right, row.length)], extend);
  }

  onFocus(event, cell) {
    if (cell !== this.current) this.select(cell);
  }

  onPress(event, cell) {
    this.clickedAgain = document.activeElement === cell.node && !event.shiftKey;
    if (event.button || event.target.closest("a")) return;
    event.preventDefault();
    this.finish();
    this.go(cell, event.shiftKey);
  }

  onHover(event, cell) {
    if (event.buttons === 1 && this.byNode.has(document.activeElement)) this.go(cell, true);
    const text = cell.node.firstElementChild;
    if (!cell.node.title && text.scrollWidth > text.clientWidth) cell.node.title = cell.saved;
  }

  onClick(event, cell) {
    if (this.clickedAgain && cell.editable && !event.target.closest("a")) this.edit(cell);
  }

  onKey(event, cell) {
    const { key } = event;
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const link = cell.node.querySelector("a");
    if (STEPS[key] && !event.altKey) this.move(command ? toTheEdge(STEPS[key]) : STEPS[key], event.shiftKey);
    else if (command && key.toLowerCase() === "z" && !event.shiftKey) this.unsaved?.takeBack();
    else if (command) return;
    else if (key === "Enter" && link) link.click();
    else if (key === "Enter" || key === "F2") this.edit(cell);
    else if (key === " ") for (const [{ node }] of this.selection) node.parentElement.querySelector(".action-select")?.click();
    else if (key === "Delete" || key === "Backspace") this.write(this.selection.flat().map((each) => [each, ""]));
    else if (key === "Escape") this.write(this.selection.flat().map((each) => [each, each.saved]));
    // The key goes on into the editor, so that accents and input methods work.
    else if ([...key].length === 1 || key === "Dead" || key === "Process") return this.edit(cell, { over: true });
    else return;
    event.preventDefault();
  }

  // Typing

  edit(cell, { over = false } = {}) {
    if (!cell.editable) return tell(`${cell.heading.dataset.heading} cannot be changed here.`);
    this.select(cell);
    const suggestions = cell.heading.querySelector("datalist");
    const editor = document.createElement(cell.node.matches(".is-text") ? "textarea" : "input");
    this.editor = editor;
    if (suggestions) editor.setAttribute("list", suggestions.id);
    editor.value = over ? "" : this.textOf(cell);
    editor.ariaLabel = `${this.rows[cell.row][0].saved}, ${cell.heading.dataset.heading}`;
    editor.addEventListener("keydown", (event) => this.onEditorKey(event, over));
    editor.addEventListener("blur", () => document.hasFocus() && this.finish());
    cell.node.append(editor);
    this.edited = cell;
    editor.focus();
    editor.setSelectionRange(editor.value.length, editor.value.length);
  }

  /** As in a sheet, the arrows leave a cell that is being typed over, and move the caret in one that is being changed. */
  onEditorKey(event, over) {
    const { key, shiftKey } = event;
    if (event.isComposing || (key === "Enter" && shiftKey && this.editor.matches("textarea"))) return;
    const arrow = over && key.startsWith("Arrow") && STEPS[key];
    const step = arrow || { Enter: [shiftKey ? -1 : 1, 0], Tab: [0, shiftKey ? -1 : 1], Escape: [0, 0] }[key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    this.finish({ keep: key !== "Escape" });
    this.move(step);
  }

  finish({ keep = true } = {}) {
    const { editor } = this;
    if (!editor) return;
    this.editor = null;
    if (keep) this.write([[this.edited, editor.value]]);
    editor.remove();
  }

  // The clipboard

  onCopy(event) {
    event.preventDefault();
    event.clipboardData.setData("text/plain", writeCells(this.selection.map((row) => row.map((cell) => this.textOf(cell)))));
  }

  /** One value fills the selection. More go down and to the right of its first cell. */
  onPaste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    if (!text) return;
    const pasted = readCells(text).map((row) => row.map(withoutGuard));
    const height = pasted.length, width = Math.max(...pasted.map((row) => row.length));
    if (height === 1 && width === 1) return this.write(this.selection.flat().map((cell) => [cell, pasted[0][0]]));
    const { row, column } = this.selection[0][0];
    const below = this.rows.length - row, beside = this.rows[0].length - column;
    if (height > below) return tell(`Nothing was pasted: it has ${count(height, "row")}, and the page has ${below} from here on.`);
    if (width > beside) return tell(`Nothing was pasted: it has ${count(width, "column")}, and the table has ${beside} from here on.`);
    this.write(pasted.flatMap((texts, down) => texts.map((each, right) => [this.rows[row + down][column + right], each])));
    this.select(this.rows[row + height - 1][column + width - 1]);
    this.go(this.rows[row][column], true);
  }
}

const form = document.getElementById("unsaved-cells"), table = document.querySelector("table.grid");
const unsaved = form && new UnsavedCells(form);
const grid = table && new Grid(table, unsaved);

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s" || !unsaved) return;
  event.preventDefault();
  grid?.finish();
  if (unsaved.cells.size) form.requestSubmit();
});
