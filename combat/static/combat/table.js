// What every board shares. The server decides all that is legal; this only chooses among its buttons.
//   data-key="e"        the key presses this button. While something is selected, its targets' keys come first.
//   data-select="x"     reveals the hidden buttons that have data-for="x".
//   data-pick="x"       is one of several to choose together. Picking x and y reveals what has data-for="x y".
//   data-card="x"       while pointed at or focused, reveals what has data-preview="x".
//   data-focus          takes the focus when it appears.
//   data-confirm="x"    asks x first.
//   data-repeats        counts every press, however quick. The button needs an id.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const table = () => document.getElementById("table");
  let byKeyboard = false;
  let waiting = false;
  let held = null; // The repeating button that the mouse is down on.
  const repeats = []; // The ids of the buttons that were pressed while the server had yet to answer.

  function reveal(name) {
    for (const target of all("[data-for]")) target.hidden = target.dataset.for !== name;
    table().classList.toggle("selecting", name !== undefined);
    if (byKeyboard) document.querySelector("[data-for]:not([hidden])")?.focus();
  }

  function select(name) {
    for (const card of all("[data-select], [data-pick]")) card.setAttribute("aria-pressed", name !== undefined && card.dataset.select === name);
    reveal(name);
  }

  function pick(button) {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    if (byKeyboard) button.focus();
    reveal(all("[data-pick][aria-pressed=true]").map((card) => card.dataset.pick).join(" ") || undefined);
  }

  function preview({ target }) {
    const name = target.closest?.("[data-card]")?.dataset.card;
    for (const note of all("[data-preview]")) note.hidden = note.dataset.preview !== name;
  }

  function complain(text) {
    const toast = Object.assign(document.createElement("p"), { className: "toast error", textContent: text });
    document.querySelector(".toasts").replaceChildren(toast);
  }

  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.repeats !== undefined) {
      if (waiting) {
        repeats.push(button.id);
        event.preventDefault();
      }
    } else if (button && event.detail > 1) {
      return event.preventDefault(); // The second click of a double click would land on the next board's button.
    }
    if (button?.dataset.confirm && !confirm(button.dataset.confirm)) return event.preventDefault();
    if (button?.dataset.pick !== undefined) pick(button);
    else if (button?.dataset.select !== undefined && button.getAttribute("aria-pressed") !== "true") select(button.dataset.select);
    else if (!event.target.closest("[data-for]")) select(undefined);
  }, true);
  // A browser makes no click of a press whose button was replaced, with the board, before it was let go.
  addEventListener("mousedown", ({ target, button }) => (held = button === 0 ? target.closest("[data-repeats]") : null));
  addEventListener("mouseup", ({ target }) => {
    const button = target.closest("[data-repeats]");
    if (held && !held.isConnected && button?.id === held.id) button.click();
    held = null;
  });
  document.querySelector("[data-focus]")?.focus({ preventScroll: true });
  addEventListener("pointerdown", () => (byKeyboard = false));
  addEventListener("pointerover", preview);
  addEventListener("focusin", preview);

  addEventListener("keydown", (event) => {
    byKeyboard = true;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector(":popover-open")) return;
    if (event.repeat) return event.key === "Enter" && event.preventDefault();
    if (event.key === "Escape") {
      document.querySelector("[aria-pressed=true]")?.focus();
      return select(undefined);
    }
    const keyed = all("[data-key]:not([hidden], :disabled)").filter((button) => button.dataset.key === event.key.toLowerCase());
    (keyed.find((button) => button.dataset.for !== undefined) ?? keyed[0])?.click();
  });

  addEventListener("htmx:beforeSend", ({ detail }) => {
    waiting = true;
    // After htmx's own handler, which has by then put the next board in place.
    detail.xhr.addEventListener("loadend", () => {
      waiting = false;
      const next = document.getElementById(repeats.shift());
      if (detail.xhr.status === 200 && next && !next.disabled) next.click();
      else repeats.length = 0;
    });
  });
  addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.status >= 500) return complain("The server failed, so that was not played.");
    if (!detail.serverResponse.includes('id="table"')) {
      detail.shouldSwap = false; // Signed out, or the fight is gone: a whole page says which.
      location.reload();
    }
  });
  addEventListener("htmx:sendError", () => complain("The server cannot be reached. The fight is saved: try again."));
  addEventListener("htmx:afterSettle", () => {
    document.getElementById("announcer").textContent = all(".toast, .log .news").map((line) => line.textContent).join(" ");
    const next = document.querySelector("[data-focus]") ?? (document.activeElement.matches("body, [aria-disabled]") &&
      (document.querySelector("[data-card]:not([aria-disabled], [hidden])") ?? document.querySelector(".board .primary")));
    if (byKeyboard && next) next.focus({ preventScroll: true });
  });
})();
