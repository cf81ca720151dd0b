// Edits a campaign's floors. The form posts them as JSON, in one hidden input.
addEventListener("DOMContentLoaded", () => {
  const editor = document.querySelector(".floors");
  if (!editor) return;
  const input = editor.querySelector("input[type=hidden]"), list = editor.querySelector("ol");
  const encounters = JSON.parse(document.getElementById("floor-encounters").textContent);
  const blank = (name) => editor.querySelector(`template[data-${name}]`).content.firstElementChild.cloneNode(true);
  const numberIn = (field) => (field.value === "" ? null : Number(field.value));

  function lineOf({ id, weight }) {
    const line = blank("line"), select = line.querySelector("select");
    select.append(...encounters.map(([pk, name]) => new Option(name, pk)));
    if (!encounters.some(([pk]) => pk === id)) select.prepend(new Option("(deleted)", id));
    select.value = id;
    line.querySelector("input").value = weight;
    return line;
  }

  function rowOf(floor) {
    const row = blank("floor");
    row.querySelector("ul").append(...floor.encounters.map(lineOf));
    for (const field of row.querySelectorAll("[data-key]")) {
      if (field.dataset.key in floor) field[field.type === "checkbox" ? "checked" : "value"] = floor[field.dataset.key];
    }
    return row;
  }

  function floorIn(row) {
    const lines = [...row.querySelector("ul").children];
    const floor = { encounters: lines.map((line) => ({ id: numberIn(line.querySelector("select")), weight: numberIn(line.querySelector("input")) })) };
    for (const field of row.querySelectorAll("[data-key]")) floor[field.dataset.key] = field.type === "checkbox" ? field.checked : numberIn(field);
    return floor;
  }

  /** The first encounter that the pool lacks, as a list of one, or of none. */
  function unused(pool) {
    return encounters.filter(([pk]) => !pool.some(({ id }) => id === pk)).slice(0, 1).map(([id]) => ({ id, weight: 1 }));
  }

  function update() {
    const floors = [...list.children].map(floorIn);
    floors.forEach(({ encounters: pool }, index) => {
      const row = list.children[index], total = pool.reduce((sum, { weight }) => sum + weight, 0);
      row.querySelector("b").textContent = `Floor ${index + 1}`;
      row.querySelectorAll("ul .quiet").forEach((share, at) => {
        share.textContent = total > 0 ? `${Math.round((100 * pool[at].weight) / total)}%` : "";
      });
    });
    for (const button of editor.querySelectorAll("[data-action=add], [data-action=copy]")) button.disabled = floors.length >= editor.dataset.most;
    input.value = JSON.stringify(floors);
  }

  const actions = {
    add: () => list.append(rowOf({ encounters: unused([]) })),
    up: (row) => row.previousElementSibling?.before(row),
    down: (row) => row.nextElementSibling?.after(row),
    copy: (row) => row.after(rowOf(floorIn(row))),
    remove: (row) => row.remove(),
    more: (row) => row.querySelector("ul").append(...unused(floorIn(row).encounters).map(lineOf)),
    less: (row, button) => button.closest("li").remove(),
  };

  editor.addEventListener("input", update);
  editor.addEventListener("click", ({ target }) => {
    if (!target.dataset.action) return;
    actions[target.dataset.action](target.closest("ol > li"), target);
    (target.isConnected ? target : editor.querySelector("[data-action=add]")).focus({ preventScroll: !target.isConnected });
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  list.append(...JSON.parse(input.value).map(rowOf));
  update();
});
