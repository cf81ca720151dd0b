// A list of effects: adding, removing and reordering rows. Each row's hidden position carries the order.

export class EffectList {
  constructor(element, durations) {
    this.element = element;
    this.durations = durations;
    this.list = element.querySelector("ol");
    this.total = element.querySelector("[name$=-TOTAL_FORMS]");
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("keydown", (event) => this.onKey(event));
    element.addEventListener("pointerdown", (event) => this.onGrab(event));
    element.addEventListener("change", ({ target }) => {
      if (target.name.endsWith("-type")) this.fitDuration(target.closest("li"), true);
    });
    this.rows.forEach((row) => this.fitDuration(row, false));
    this.renumber();
  }

  get rows() {
    return [...this.list.children].filter((row) => !row.hidden);
  }

  get values() {
    return this.rows.map((row) => Object.fromEntries(["type", "value", "duration"].map((name) => [name, input(row, name).value])));
  }

  add(values = {}) {
    const html = this.element.querySelector("template").innerHTML;
    this.list.insertAdjacentHTML("beforeend", html.replaceAll("__prefix__", this.total.value++));
    const row = this.list.lastElementChild;
    for (const [name, value] of Object.entries(values)) input(row, name).value = value;
    this.fitDuration(row, false);
    this.changed();
    return row;
  }

  remove(row) {
    input(row, "DELETE").checked = row.hidden = true;
    this.changed();
  }

  move(row, step) {
    // The neighbour moves, not the row, so that the focus stays where it is.
    const neighbour = this.rows[this.rows.indexOf(row) + step];
    if (!neighbour) return;
    step < 0 ? row.after(neighbour) : row.before(neighbour);
    this.changed();
    this.element.querySelector("[role=status]").textContent = `Effect ${this.rows.indexOf(row) + 1} of ${this.rows.length}`;
  }

  fitDuration(row, typeChanged) {
    const rule = this.durations[input(row, "type").value] ?? "never";
    const duration = input(row, "duration");
    if (typeChanged) {
      duration.value = rule === "always" ? Number(duration.value) || 2 : 0;
      this.changed();
    }
    // A wrong duration stays in sight, or nobody could mend it.
    duration.parentElement.hidden = rule === "never" && !Number(duration.value);
  }

  renumber() {
    [...this.list.children].forEach((row, position) => (input(row, "position").value = position));
  }

  changed() {
    this.renumber();
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  onClick({ target }) {
    const row = target.closest("li");
    const action = target.dataset.action;
    if (action === "add") input(this.add(), "type").focus();
    if (action === "up" || action === "down") this.move(row, action === "up" ? -1 : 1);
    if (action === "remove") {
      this.remove(row);
      this.element.querySelector("[data-action=add]").focus();
    }
  }

  onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !event.target.matches(".handle")) return;
    event.preventDefault();
    this.move(event.target.closest("li"), step);
  }

  onGrab({ target, pointerId }) {
    if (!target.matches(".handle")) return;
    const row = target.closest("li");
    target.setPointerCapture(pointerId);
    row.classList.add("dragging");
    target.onpointermove = ({ clientY }) => {
      const others = this.rows.filter((other) => other !== row);
      const own = row.getBoundingClientRect();
      const edge = clientY > own.bottom ? "top" : "bottom";
      const place = others.filter((other) => other.getBoundingClientRect()[edge] < clientY).length;
      while (this.rows.indexOf(row) !== place) this.move(row, Math.sign(place - this.rows.indexOf(row)));
    };
    target.onlostpointercapture = () => {
      target.onpointermove = null;
      row.classList.remove("dragging");
    };
  }
}

function input(row, name) {
  return row.querySelector(`[name$="-${name}"]`);
}
