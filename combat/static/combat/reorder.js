// Arrows for the rows of an ordered inline. Rows are kept in the order that they were made, so an arrow swaps their values.
addEventListener("DOMContentLoaded", () => {
  const fields = (row) => [...row.querySelectorAll("select, input:not([type=hidden])")];

  function swap(row, other) {
    const theirs = fields(other);
    fields(row).forEach((field, index) => {
      const key = field.type === "checkbox" ? "checked" : "value", twin = theirs[index];
      if (twin) [field[key], twin[key]] = [twin[key], field[key]];
      else if (key === "checked") field.checked = false;
    });
    for (const field of [...fields(row), ...theirs]) field.dispatchEvent(new Event("change", { bubbles: true }));
  }

  for (const list of document.querySelectorAll(".reorderable")) {
    if (!list.querySelector("select")) continue; // Read-only.
    for (const cell of list.querySelectorAll("tr.form-row td.original")) {
      cell.classList.add("reorder");
      cell.insertAdjacentHTML("beforeend", `<button type="button" class="button" data-step="-1" aria-label="Move up">↑</button><button type="button" class="button" data-step="1" aria-label="Move down">↓</button>`);
    }
    list.addEventListener("click", ({ target }) => {
      if (!target.dataset.step) return;
      const rows = [...list.querySelectorAll("tr.form-row:not(.empty-form)")], row = target.closest("tr");
      const other = rows[rows.indexOf(row) + Number(target.dataset.step)];
      if (!other) return;
      swap(row, other);
      other.querySelector(`[data-step="${target.dataset.step}"]`).focus();
    });
  }
});
