// Keeps typed work from being lost: asks before the page is left, and checks that a save can arrive before sending it.
// Every form that posts from an admin page's content has this, but for a list's actions and signing in.
//   data-guard           on a form elsewhere in an admin page: guard it too.
//   data-guard-url="x"   on the form: check by posting to x, for a check of permissions too.
//   data-guard-notice    on an element in the form: say there that nothing was saved.
//   data-own-guard       on the form: its own script does all this.
//   data-unsaved         on the form: it came from the server with work in it that is not saved.
// Fields inside an <aside> are tools, and are not work.

import { isBusy } from "./submitting.js";

const AWAY = "the server is away, or you are signed out. Sign in again in another tab, then go on here.";
const GUARDED = "form[data-guard], #content form[method=post]:not(#changelist-form, #login-form, [target], [hx-post], [data-own-guard])";
const CHECK_MS = 15_000;
const guards = new Map();

/** Posts for a script, with the token of the latest sign-in. Throws if the server is away or we are signed out. */
export async function post(form, url, body, signal) {
  const field = form.querySelector("[name=csrfmiddlewaretoken]");
  // Signing in again, in another tab, replaces the token.
  field.value = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? field.value;
  body.set(field.name, field.value);
  const headers = { "X-Requested-With": "fetch" };
  const response = await fetch(url, { method: "POST", body, headers, signal, redirect: "error" });
  if ([403, 502, 503, 504].includes(response.status)) throw new Error(response.statusText);
  return response;
}

export function awayNotice(what) {
  return Object.assign(document.createElement("p"), { className: "callout bad", role: "alert", textContent: `${what}: ${AWAY}` });
}

class Guard {
  constructor(form) {
    this.form = form;
    this.edited = form.hasAttribute("data-unsaved") || Boolean(form.querySelector(".errornote, .errorlist"));
    form.addEventListener("input", ({ target }) => {
      if (target.closest("aside")) return;
      this.edited = true;
      this.leaving = false;
    });
    form.addEventListener("submit", (event) => this.onSubmit(event));
  }

  // Pickers and popups change values without an input event, so the values are compared too.
  get values() {
    const tools = [...this.form.querySelectorAll("aside [name]")].map((field) => field.name);
    const ignored = ["csrfmiddlewaretoken", "_submission", ...tools];
    return JSON.stringify([...new FormData(this.form)].filter(([name]) => !ignored.includes(name)));
  }

  get unsaved() {
    return this.edited || (this.opened !== undefined && this.opened !== this.values);
  }

  async onSubmit(event) {
    if (event.defaultPrevented || event.submitter?.formTarget || isBusy(this.form)) return;
    if (this.checked || !this.unsaved) {
      this.leaving = true;
      return;
    }
    event.preventDefault();
    if (this.checking) return;
    this.checking = true;
    const reachable = await this.check();
    this.checking = false;
    if (!reachable) return;
    this.checked = true;
    this.form.requestSubmit(event.submitter);
    this.checked = false;
  }

  async check() {
    const url = this.form.dataset.guardUrl ?? document.querySelector("meta[name=signed-in-url]").content;
    this.notice?.remove();
    try {
      await post(this.form, url, new FormData(), AbortSignal.timeout(CHECK_MS));
      return true;
    } catch {
      this.notice = awayNotice("Not saved");
      const place = this.form.querySelector("[data-guard-notice]");
      if (place) place.replaceChildren(this.notice);
      else this.form.prepend(this.notice);
      this.notice.scrollIntoView({ block: "center" });
      return false;
    }
  }
}

for (const form of document.querySelectorAll(GUARDED)) {
  if (form.querySelector("[name=csrfmiddlewaretoken]")) guards.set(form, new Guard(form));
}
addEventListener("pageshow", () => {
  for (const guard of guards.values()) guard.leaving = false;
  // After the page's own scripts have arranged its fields.
  setTimeout(() => guards.forEach((guard) => (guard.opened ??= guard.values)));
});
addEventListener("cardsite:taken", () => guards.clear());
addEventListener("beforeunload", (event) => {
  if ([...guards.values()].some((guard) => guard.unsaved && !guard.leaving)) event.preventDefault();
  // The page stays if the request is stopped, and is then as unsaved as before.
  for (const guard of guards.values()) guard.leaving = false;
});
