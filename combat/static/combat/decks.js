// A deck's running total, and an encounter's + button, which makes a deck of that encounter's ruleset.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll("a.add-related[id$=deck]")) link.href += `&ruleset=${document.getElementById("id_ruleset").value}`;

  const entries = document.getElementById("entries-group");
  if (!entries?.querySelector("[name$=-count]")) return;
  const total = entries.querySelector("h2").appendChild(document.createElement("output"));
  function add() {
    const kept = [...entries.querySelectorAll("tr.form-row")].filter((row) => row.querySelector("select").value && !row.querySelector("[name$=-DELETE]:checked"));
    total.value = `(${kept.reduce((sum, row) => sum + Number(row.querySelector("[name$=-count]").value), 0)} in all)`;
  }
  django.jQuery(document).on("input change formset:removed", add); // The card picker's events reach jQuery alone.
  add();
});
