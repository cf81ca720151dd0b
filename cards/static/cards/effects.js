// A list of effects: adding, removing and reordering rows. Each row's hidden position carries the order.

export class EffectList {
  constructor(element, rules) {
    this.element = element;
    this.rules = new Map(Object.entries(rules));
    this.list = element.querySelector("ol");
    this.total = element.querySelector("[name$=-TOTAL_FORMS]");
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("keydown", (event) => this.onKey(event));
    element.addEventListener("pointerdown", (event) => this.onGrab(event));
    element.addEventListener("change", ({ target }) => {
      const row = target.closest("li");
      if (!row || target !== input(row, "type")) return;
      this.fitParams(row);
      this.fit(row, true);
    });
    this.rows.forEach((row) => this.fit(row, false));
    this.renumber();
  }

  get rows() {
    return [...this.list.children].filter((row) => !row.hidden);
  }

  add() {
    const html = this.element.querySelector("template").innerHTML;
    this.list.insertAdjacentHTML("beforeend", html.replaceAll("__prefix__", this.total.value++));
    const row = this.list.lastElementChild;
    this.fit(row, false);
    this.changed();
    return row;
  }

  /** Adds a row like one of another list. */
  addCopy(original) {
    const row = this.add();
    for (const name of ["type", "value", "duration"]) input(row, name).value = input(original, name).value;
    this.fitParams(row);
    input(row, "param_values").value = input(original, "param_values").value;
    const typed = paramInputs(original);
    paramInputs(row).forEach((param, index) => Object.assign(param, { value: typed[index].value, checked: typed[index].checked }));
    this.fit(row, false);
    this.changed();
  }

  remove(row) {
    input(row, "DELETE").checked = true;
    row.hidden = true;
    this.changed();
  }

  move(row, step) {
    // The neighbour moves, not the row, so that the focus stays where it is.
    const neighbour = this.rows[this.rows.indexOf(row) + step];
    if (!neighbour) return;
    if (step < 0) row.after(neighbour);
    else row.before(neighbour);
    this.changed();
    this.element.querySelector("[role=status]").textContent = `Effect ${this.rows.indexOf(row) + 1} of ${this.rows.length}`;
  }

  fit(row, typeChanged) {
    const rule = this.rules.get(input(row, "type").value) ?? { duration: "never" };
    const value = input(row, "value");
    const duration = input(row, "duration");
    const isAllowed = () => /^-?\d+$/.test(value.value) && rule.least <= value.value && value.value <= rule.most;
    if (typeChanged) {
      duration.value = rule.duration === "always" ? Number(duration.value) || 2 : 0;
      if (rule.ignored) value.value = Math.max(rule.least, Math.min(rule.most, 0));
      this.changed();
    }
    // A wrong value or duration stays in sight, or nobody could mend it.
    value.hidden = Boolean(rule.ignored) && isAllowed();
    duration.parentElement.hidden = rule.duration === "never" && !Number(duration.value);
  }

  /** Gives the row the inputs for its type's parameters. Its own target stays as it was chosen. */
  fitParams(row) {
    const type = input(row, "type");
    const template = [...this.element.querySelectorAll("template")].find((each) => each.dataset.paramsOf === type.value);
    const ownTarget = () => input(row, "param-choice-target");
    const chosen = ownTarget()?.value;
    const [, rowNumber] = type.name.split("-");
    row.querySelector(".params").innerHTML = template?.innerHTML.replaceAll("-__prefix__-", `-${rowNumber}-`) ?? "";
    input(row, "param_values").value = "";
    if (chosen && ownTarget()) ownTarget().value = chosen;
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

function paramInputs(row) {
  return [...row.querySelectorAll(".params [name]")];
}
