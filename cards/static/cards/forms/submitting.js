// For every form that posts, on every page: it holds what the server sent or the user typed, and is sent once.
// Forms that htmx sends look after their own repeats.

const BUSY_MS = 10_000;
const DOUBLE_CLICK_MS = 1000;
const SENT = "cardsite.sent";
const busyUntil = new WeakMap();
let sent;

// By attribute, as a field named "method" or "target" hides the form's property of that name.
const posts = (form) => form?.getAttribute("method")?.toLowerCase() === "post";
const navigates = (form) => posts(form) && !form.hasAttribute("hx-post");
const randomId = () => crypto.getRandomValues(new Uint32Array(8)).join("-");

// After Back, a reload or in a duplicated tab, a browser puts old values into a fresh page, by their place in it.
// They would sit beside the fresh page's hidden fields, which give the order of rows and the version being edited.
function forbidRestoring(form) {
  if (posts(form)) form.setAttribute("autocomplete", "off");
}

// The server takes two posts with the same id and content for one.
function renewId(form) {
  const input = form.querySelector("[name=_submission]") ?? form.appendChild(document.createElement("input"));
  Object.assign(input, { type: "hidden", name: "_submission", value: randomId() });
  busyUntil.delete(form);
}

function prepare() {
  for (const form of document.forms) {
    forbidRestoring(form);
    if (navigates(form)) renewId(form);
  }
}

/** Whether this form is on its way to the server. */
export const isBusy = (form) => busyUntil.get(form) > Date.now();

/** The tab's storage, or null where the browser's settings forbid it. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

addEventListener("input", ({ target }) => forbidRestoring(target.form), true);

// The second click of a double click may land on the next page's button, such as Import after Preview.
addEventListener("click", (event) => {
  const button = event.target.closest?.("button, input");
  if (event.detail > 1 && button?.type === "submit" && navigates(button.form)) event.preventDefault();
}, true);

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !navigates(form)) return;
  if (isBusy(form)) return event.preventDefault();
  const staysOpen = event.submitter?.formTarget || form.getAttribute("target");
  if (staysOpen || !form.querySelector("[name=_submission]")) renewId(form);
  // Not for good, since the user may stop the request and try again.
  busyUntil.set(form, Date.now() + (staysOpen ? DOUBLE_CLICK_MS : BUSY_MS));
  if (staysOpen) return;
  sent = randomId();
  storage()?.setItem(SENT, sent);
  // If this page answered a POST, as a preview does, Back and a reload now GET it and do not offer to post again.
  history.replaceState(history.state, "");
});

// The back/forward cache brings a page back whole. If its form was taken since, the page is out of date. If the
// form was refused, or never arrived, the page still has the work and the version that it was based on.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  prepare();
  if (sent && storage()?.getItem(`${SENT}.${sent}`)) {
    dispatchEvent(new Event("cardsite:taken"));
    location.reload();
  }
});

// A form that is taken redirects, and not to the sign-in page.
const previous = storage()?.getItem(SENT);
if (previous) {
  const redirected = performance.getEntriesByType("navigation")[0]?.redirectCount;
  if (redirected && !document.getElementById("login-form")) storage().setItem(`${SENT}.${previous}`, "taken");
  storage().removeItem(SENT);
}
prepare();
