// An encounter's + button makes a deck of that encounter's ruleset. A campaign has none, and takes a battle deck.
addEventListener("DOMContentLoaded", () => {
  const ruleset = document.getElementById("id_ruleset")?.value ?? "battle";
  for (const link of document.querySelectorAll("a.add-related[id$=deck]")) link.href += `&ruleset=${ruleset}`;
});
