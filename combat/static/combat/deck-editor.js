// The deck editor: a face on each row, the total and the curve, and a search whose results add to the deck.
// A row gets its face and its card picker only when it comes near the screen, as a deck may have a thousand.

const editor = document.querySelector(".deck-editor");
const list = editor.querySelector("tbody");
const total = editor.querySelector("#entries-heading").appendChild(document.createElement("output"));
const MOST_FACES = 60;
const TOP = { cost: 6, strength: 10, level: 4 }; // Higher numbers share the curve's last column.
/** What the server sent for each card, by its primary key. */
const known = new Map();

const rows = () => [...list.querySelectorAll(":scope > .form-row:not(.empty-form)")];
const input = (row, name) => row.querySelector(`[name$=-${name}]`);
const copies = (row) => Math.max(0, Number(input(row, "count")?.value ?? row.dataset.count));
const isUpgraded = (row) => input(row, "upgraded")?.checked ?? "upgraded" in row.dataset;
const isRemoved = (row) => input(row, "DELETE")?.checked;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

async function fetchCards(query, signal) {
  const response = await fetch(`${editor.dataset.faces}&${new URLSearchParams(query)}`, { signal, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const answer = element("template", { innerHTML: await response.text() }).content.firstElementChild;
  for (const card of answer.children) known.set(card.dataset.card, card);
  return answer;
}

// The total and the curve

function count() {
  const curve = editor.querySelector(".curve"), name = curve.dataset.number, top = TOP[name];
  const columns = new Map(Array.from({ length: top + 1 }, (_, number) => [number, 0]));
  let all = 0, counted = 0, sum = 0;
  for (const row of rows().filter((row) => row.dataset.card && !isRemoved(row))) {
    const many = copies(row), number = Number(row.dataset.numbers?.split(" ")[Number(isUpgraded(row))]);
    all += many;
    if (Number.isNaN(number)) continue;
    const column = Math.max(-1, Math.min(number, top));
    columns.set(column, (columns.get(column) ?? 0) + many);
    if (number >= 0) [counted, sum] = [counted + many, sum + many * number];
  }
  const most = Math.max(1, ...columns.values());
  const bars = [...columns].sort(([a], [b]) => a - b).map(([number, many]) => [number < 0 ? "<0" : number === top ? `${top}+` : number, many]);
  curve.replaceChildren(...bars.map(([label, many]) => {
    const bar = element("div");
    bar.append(element("span", { className: "quiet", textContent: many }), element("i", { style: `--percent: ${100 * many / most}` }), element("b", { textContent: label }));
    return bar;
  }));
  curve.ariaLabel = bars.map(([label, many]) => `${many} of ${name} ${label}`).join(", ");
  editor.querySelector("#deck-average").textContent = counted ? `Average ${name}: ${(sum / counted).toFixed(1)}` : "";
  total.value = `(${all} in all)`;
}

let countDue;
function countSoon() {
  cancelAnimationFrame(countDue);
  countDue = requestAnimationFrame(count);
}

// Faces and pickers

function drawFace(row) {
  const card = known.get(row.dataset.card);
  const face = isUpgraded(row) ? card?.lastElementChild : card?.firstElementChild;
  row.querySelector(".face").replaceChildren(...(face ? [face.cloneNode(true)] : []));
  if (card) row.dataset.numbers = card.dataset.numbers;
}

async function showFaces(some) {
  const lacking = [...new Set(some.map((row) => row.dataset.card))].filter((pk) => pk && !known.has(pk));
  while (lacking.length) {
    // The form works without faces, and says for itself when the server is away.
    await fetchCards(lacking.splice(0, MOST_FACES).map((pk) => ["card", pk])).catch(() => {});
  }
  some.forEach(drawFace);
  countSoon();
}

/** A filled row comes with a plain menu, and gets a copy of the blank row's picker in its place. */
function givePicker(row) {
  const plain = row.querySelector("select.chosen-card");
  if (!plain) return;
  const focused = plain === document.activeElement;
  const blank = list.querySelector(".empty-form .related-widget-wrapper");
  plain.insertAdjacentHTML("afterend", blank.outerHTML.replaceAll("entries-__prefix__", row.id));
  const picker = plain.nextElementSibling.querySelector("select");
  picker.append(plain.options[0]);
  picker.selectedIndex = picker.length - 1;
  for (const name of ["aria-invalid", "aria-describedby"]) if (plain.hasAttribute(name)) picker.setAttribute(name, plain.getAttribute(name));
  picker.style.width = "100%"; // Without one, select2 measures it, which lays out the page again.
  plain.remove();
  django.jQuery(picker).djangoAdminSelect2().trigger("change"); // The change points its links at the card.
  if (focused) row.querySelector(".select2-selection").focus();
}

const nearScreen = new IntersectionObserver((seen) => {
  const near = seen.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target);
  for (const row of near) {
    nearScreen.unobserve(row);
    givePicker(row);
  }
  showFaces(near);
}, { rootMargin: "300px" });

function onEdit({ target }) {
  const row = target.closest?.("#entries-group .form-row");
  if (row && target.matches("select") && target.value !== (row.dataset.card ?? "")) {
    row.dataset.card = target.value;
    delete row.dataset.numbers;
    showFaces([row]);
  } else if (row && target.matches("[name$=-upgraded]")) drawFace(row);
  countSoon();
}

// Adding cards

function addCopy({ card: pk, name }) {
  let row = rows().find((row) => row.dataset.card === pk && !isUpgraded(row));
  if (row) {
    input(row, "count").value = isRemoved(row) ? 1 : copies(row) + 1;
    if (isRemoved(row)) input(row, "DELETE").checked = false;
  } else {
    if (rows().every((row) => row.dataset.card)) list.querySelector(".add-row a").click();
    row = rows().find((row) => !row.dataset.card);
    django.jQuery(row.querySelector("select")).append(new Option(name, pk, true, true)).trigger("change");
  }
  input(row, "count").dispatchEvent(new Event("input", { bubbles: true }));
  editor.querySelector("#deck-status").textContent = `${name}: ${copies(row)} in the deck.`;
}

function offer(card) {
  const button = element("button", { type: "button", onclick: () => addCopy(card.dataset) });
  button.append(element("span", { className: "visually-hidden", textContent: "Add " }), card.firstElementChild.cloneNode(true));
  return button;
}

function startSearch(box) {
  const found = editor.querySelector("#deck-found"), status = editor.querySelector("#deck-status");
  let asking, due;
  async function search() {
    clearTimeout(due);
    asking?.abort();
    asking = new AbortController();
    try {
      const answer = await fetchCards({ q: box.value }, asking.signal);
      found.replaceChildren(...[...answer.children].map(offer));
      status.textContent = answer.dataset.status;
      return true;
    } catch (error) {
      if (error.name !== "AbortError") status.textContent = "The search failed: the server is away, or you are signed out.";
    }
  }
  box.addEventListener("input", () => {
    clearTimeout(due);
    due = setTimeout(search, 150);
  });
  box.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault(); // It would save the deck.
    if (await search()) found.firstElementChild?.click();
  });
  search();
}

django.jQuery(document).on("input change formset:removed", onEdit); // The card picker's events reach jQuery alone.
list.addEventListener("focusin", ({ target }) => target.matches(".chosen-card") && givePicker(target.closest("tr")));
for (const row of rows()) nearScreen.observe(row);
count();
const box = editor.querySelector("#deck-search");
if (box) startSearch(box);
