// An enemy's moves, their effects, and starting statuses. A row's place in its list is the number in its inputs' names.
//   data-rows="id"   on a list's container: the template of a new row.
//   data-kinds       on a part of a move: the kinds of move that show it.

const NEW_ROW = "__row__";
const NAMING = ["name", "id", "for", "aria-describedby"];
const form = document.querySelector("#content-main form");
const types = new Map(Object.entries(JSON.parse(document.getElementById("move-effect-types")?.textContent ?? "{}")));

const input = (within, name) => within.querySelector(`[name$="-${name}"]`);
const rowsOf = (list) => list.querySelector(":scope > ol");
const totalOf = (list) => list.querySelector(":scope > [name$=-TOTAL_FORMS]");
const prefixOf = (list) => totalOf(list).name.replace(/-TOTAL_FORMS$/, "");

function add(list) {
  const rows = rowsOf(list);
  const html = document.getElementById(list.dataset.rows).innerHTML;
  rows.insertAdjacentHTML("beforeend", html.replaceAll(NEW_ROW, `${prefixOf(list)}-${rows.children.length}`));
  fitAll(rows.lastElementChild);
  renumber(list);
  return rows.lastElementChild;
}

function renumber(list) {
  const prefix = prefixOf(list);
  const numbered = new RegExp(`${prefix}-\\d+-`, "g");
  [...rowsOf(list).children].forEach((row, index) => {
    for (const name of NAMING) {
      for (const element of row.querySelectorAll(`[${name}]`)) {
        element.setAttribute(name, element.getAttribute(name).replace(numbered, `${prefix}-${index}-`));
      }
    }
  });
  totalOf(list).value = rowsOf(list).children.length;
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

function fitAll(within) {
  for (const kind of within.querySelectorAll(".enemy-move .heading select")) fitMove(kind.closest("li"));
  for (const effect of within.querySelectorAll(".move-effect")) fitEffect(effect);
}

function fitMove(move) {
  const kind = input(move, "kind").value;
  for (const part of move.querySelectorAll("[data-kinds]")) part.hidden = !part.dataset.kinds.split(" ").includes(kind);
  const weight = move.querySelector(".weight");
  weight.hidden = form.elements.order.value !== "weighted" && !input(weight, "weight").value;
}

/** A wrong value or duration stays in sight, or nobody could mend it. */
function fitEffect(effect) {
  const rule = types.get(input(effect, "type").value) ?? { duration: "never" };
  const [value, duration] = [input(effect, "value"), input(effect, "duration")];
  value.hidden = Boolean(rule.ignored) && value.value !== "" && rule.least <= value.value && value.value <= rule.most;
  duration.parentElement.hidden = rule.duration === "never" && !Number(duration.value);
}

function changeType(effect) {
  const [type, value, duration] = ["type", "value", "duration"].map((name) => input(effect, name));
  const rule = types.get(type.value) ?? {};
  const template = [...form.querySelectorAll("template")].find((each) => each.dataset.paramsOf === type.value);
  effect.querySelector(".params").innerHTML = template?.innerHTML.replaceAll(NEW_ROW, type.name.replace(/-type$/, "")) ?? "";
  input(effect, "param_values").value = "";
  duration.value = rule.duration === "always" ? Number(duration.value) || 2 : 0;
  if (rule.ignored) value.value = Math.max(rule.least, Math.min(rule.most, 0));
  fitEffect(effect);
}

/** A move that grows from one effect to several starts with the one that it had. */
function changeKind(move) {
  fitMove(move);
  const [single, list] = [move.querySelector(".move-effect"), move.querySelector("[data-rows]")];
  if (list.hidden || rowsOf(list).children.length) return;
  const effect = add(list).querySelector(".move-effect");
  input(effect, "type").value = input(single, "type").value;
  changeType(effect);
  for (const original of single.querySelectorAll("[name]")) {
    const name = input(effect, "type").name.replace(/type$/, "") + original.name.replace(/^moves-\d+-/, "");
    const twins = [...effect.querySelectorAll("[name]")].filter((each) => each.name === name && each.type === original.type);
    if (original.type === "checkbox") twins.find((each) => each.value === original.value).checked = original.checked;
    else if (twins.length) twins[0].value = original.value;
  }
  fitEffect(effect);
}

form?.addEventListener("click", ({ target, detail }) => {
  const [list, row, action] = [target.closest("[data-rows]"), target.closest("li"), target.dataset.action];
  // The second click of a double click would remove the row that has slid into this one's place.
  if (!list || !action || (action === "remove" && detail > 1)) return;
  if (action === "add") return add(list).querySelector("select").focus();
  // The neighbour moves, not the row, so that the focus stays where it is.
  if (action === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (action === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
  if (action === "remove") {
    row.remove();
    list.querySelector(":scope > [data-action=add]").focus({ preventScroll: true });
  }
  renumber(list);
});

form?.addEventListener("change", ({ target }) => {
  if (target.name === "order") fitAll(form);
  else if (target.matches(".enemy-move .heading select")) changeKind(target.closest("li"));
  else if (target.matches(".move-effect > select")) changeType(target.parentElement);
});

if (form) fitAll(form); // The page that confirms a deletion loads this too, and has no such form.
