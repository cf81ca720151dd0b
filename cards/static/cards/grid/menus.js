// The list's menus are <details>. They close on Escape or a click elsewhere, and open inside the window.

const MARGIN = 12;
const openMenu = () => document.querySelector(".menu[open]");

addEventListener("click", ({ target }) => {
  if (openMenu() && !openMenu().contains(target)) openMenu().open = false;
});
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !openMenu()) return;
  openMenu().querySelector("summary").focus();
  openMenu().open = false;
});
for (const menu of document.querySelectorAll(".menu")) {
  menu.addEventListener("toggle", () => {
    const panel = menu.lastElementChild;
    const room = document.documentElement.clientWidth - MARGIN - menu.getBoundingClientRect().left;
    panel.style.left = `${Math.min(0, room - panel.offsetWidth)}px`;
  });
}
