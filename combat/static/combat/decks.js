// A deck's running total and card pickers, and an encounter's + button, which makes a deck of that encounter's ruleset.
addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll("a.add-related[id$=deck]")) link.href += `&ruleset=${document.getElementById("id_ruleset").value}`;

  const entries = document.getElementById("entries-group");
  if (!entries?.querySelector("[name$=-count]")) return;
  const total = entries.querySelector("h2").appendChild(document.createElement("output"));
  function add() {
    const kept = [...entries.querySelectorAll("tr.form-row")].filter((row) => row.querySelector("select").value && !row.querySelector("[name$=-DELETE]:checked"));
    total.value = `(${kept.reduce((sum, row) => sum + Number(row.querySelector("[name$=-count]").value), 0)} in all)`;
  }
  let due;
  function addSoon() {
    cancelAnimationFrame(due);
    due = requestAnimationFrame(add);
  }
  django.jQuery(document).on("input change formset:removed", addSoon); // The card picker's events reach jQuery alone.
  add();

  // A filled row comes with a plain menu. Near the screen, or in focus, it gets a copy of the blank row's picker.
  function givePicker(plain) {
    const row = plain.closest("tr"), focused = plain === document.activeElement;
    const blank = entries.querySelector(".empty-form .related-widget-wrapper");
    plain.insertAdjacentHTML("afterend", blank.outerHTML.replaceAll("entries-__prefix__", row.id));
    const picker = plain.nextElementSibling.querySelector("select");
    picker.append(plain.options[0]);
    picker.selectedIndex = picker.length - 1;
    for (const name of ["aria-invalid", "aria-describedby"]) if (plain.hasAttribute(name)) picker.setAttribute(name, plain.getAttribute(name));
    picker.style.width = "260px"; // Without one, select2 measures it, which lays out the whole table again.
    nearScreen.unobserve(plain);
    plain.remove();
    django.jQuery(picker).djangoAdminSelect2().trigger("change"); // The change points its links at the card.
    if (focused) row.querySelector(".select2-selection").focus();
  }
  const nearScreen = new IntersectionObserver((seen) => {
    for (const { target, isIntersecting } of seen) if (isIntersecting && target.isConnected) givePicker(target);
  }, { rootMargin: "300px" });
  for (const plain of entries.querySelectorAll("select.chosen-card")) {
    nearScreen.observe(plain);
    plain.addEventListener("focus", () => givePicker(plain));
  }
});
