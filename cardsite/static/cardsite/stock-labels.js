// Names, for screen readers, the inputs that the stock admin leaves without one. Its scripts make some of them.

function nameInput(input, words) {
  if (input && words) input.setAttribute("aria-label", words.trim().replace(/[:?]$/, ""));
}

/** Each input of a tabular inline takes its column's heading. New rows are copies of a hidden one, which is named too. */
function nameCells() {
  for (const input of document.querySelectorAll(".tabular td :is(select, input:not([type=hidden])):not([aria-label])")) {
    const heading = input.closest("table").tHead?.rows[0].cells[input.closest("td").cellIndex];
    nameInput(input, heading?.textContent);
  }
}

function nameDatesAndTimes() {
  for (const pair of document.querySelectorAll("p.datetime")) {
    const label = pair.parentElement.querySelector("label")?.textContent.replace(/:$/, "") ?? "";
    nameInput(pair.querySelector(".vDateField"), `${label} (date)`);
    nameInput(pair.querySelector(".vTimeField"), `${label} (time)`);
  }
}

/** A picker stands in for a hidden select, and takes that one's name. */
function namePickers() {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const parts = select.parentElement.querySelectorAll(".select2-search__field, .select2 :is([role=combobox], [role=textbox])");
    for (const part of parts) nameInput(part, select.getAttribute("aria-label") ?? select.labels[0]?.textContent);
  }
}

/** The icon holds its filter's label, which a span without a role may not have. */
function markFilterIcons() {
  for (const icon of document.querySelectorAll(".selector .search-label-icon")) icon.setAttribute("role", "img");
}

nameCells();
nameDatesAndTimes();
nameInput(document.querySelector("#searchbar:not([aria-label])"), "Search");
// These are queued behind the stock scripts that make their elements.
window.django?.jQuery?.(namePickers);
addEventListener("formset:added", namePickers);
addEventListener("load", markFilterIcons);
