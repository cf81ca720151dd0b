// An encounter's + button makes a deck of that encounter's ruleset.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll("a.add-related[id$=deck]")) link.href += `&ruleset=${document.getElementById("id_ruleset").value}`;
});
