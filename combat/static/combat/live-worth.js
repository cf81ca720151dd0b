// Shows the card's worth as it is typed. Each request plays for a moment, and the next one sharpens its answer.

import { post } from "../cards/forms/unsaved.js";

// Shorter than the preview's wait, so that the two requests do not queue behind each other.
const TYPING_MS = 60;
const BETWEEN_MS = 40;
const BUSY_MS = 300;
const COMPILING_MS = 3000;
const COMPILING_TRIES = 100;
const PREPARING_MS = 120_000;
const SPEAKING_MS = 1000;
const AWAY = "No worth to show: the server is away, or you are signed out.";

const panel = document.getElementById("live-worth");
const form = panel.closest("form");
const shown = panel.querySelector(".live-answer");
const spoken = panel.querySelector("[aria-live]");
const ignored = new Set([...panel.dataset.words.split(" "), "csrfmiddlewaretoken", "_submission"]);
const formId = crypto.getRandomValues(new Uint32Array(2)).join("-");
let edit = 0;
let question, timer, speaking;
// The inputs that the answer is about. Undefined if the question must be asked again.
let askedAbout;

function inputs() {
  const tools = [...form.querySelectorAll("aside [name]")].map((field) => field.name);
  return JSON.stringify([...new FormData(form)].filter(([name]) => !ignored.has(name) && !tools.includes(name)));
}

async function request(age, signal) {
  const url = `${panel.dataset.url}?${new URLSearchParams({ card: panel.dataset.card, form: formId, edit, age })}`;
  const body = new FormData(form);
  body.delete("upload");
  const response = await ("mayEdit" in panel.dataset ? post(form, url, body, signal) : fetch(url, { signal, redirect: "error" }));
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function stop() {
  clearTimeout(timer);
  clearTimeout(speaking);
  question?.abort();
}

async function ask(compilingTries = 0) {
  stop();
  const { signal } = (question = new AbortController());
  const asked = performance.now();
  let began = asked;
  let fights = 0;
  edit += 1;
  askedAbout = inputs();
  try {
    for (let age = 0; ; age = (performance.now() - began) / 1000) {
      const answer = await request(age, signal);
      signal.throwIfAborted();
      // A busy server, or another of its processes, may know less than is shown already.
      if (answer.html && (answer.fights >= fights || answer.state === "done")) {
        show(answer.html, answer.state);
        fights = answer.fights;
      } else if (answer.state === "cut short") {
        cutShort();
      }
      if (answer.state === "compiling") {
        if (compilingTries < COMPILING_TRIES) timer = setTimeout(ask, COMPILING_MS, compilingTries + 1);
        else showNote("The bots are still not compiled. A balance report will say why.");
      }
      // Scaling the encounters and first playing the peers is done only once, so it has a time limit of its own.
      if (answer.state === "preparing") began = performance.now();
      if (began - asked > PREPARING_MS) cutShort();
      if (began - asked > PREPARING_MS || !["more", "preparing"].includes(answer.state)) return speakSoon();
      await new Promise((resume) => setTimeout(resume, answer.html ? BETWEEN_MS : BUSY_MS));
      signal.throwIfAborted();
    }
  } catch {
    if (signal.aborted) return;
    showNote(AWAY);
    speakSoon();
  }
}

function show(html, state) {
  shown.innerHTML = html;
  panel.dataset.state = state;
  // It only grows, so that the buttons below it stay where the pointer is going.
  shown.style.minHeight = `${shown.offsetHeight}px`;
}

function showNote(text) {
  show('<p class="live-note" data-spoken></p>', "failed");
  shown.firstChild.textContent = text;
  askedAbout = undefined;
}

function cutShort() {
  show(`${shown.innerHTML}<p class="live-note"><span data-spoken>Cut short by the time limit.</span> <button type="button" class="live-more">Keep going</button></p>`, "cut short");
}

// A screen reader hears only the last answer, once the typing has stopped, and nothing when the page opens.
function speakSoon() {
  const text = [...shown.querySelectorAll("[data-spoken]")].map((part) => part.textContent.trim().replace(/\s+/g, " ").replace(/\.$/, "")).filter(Boolean).join(". ");
  if (edit > 1 && text !== spoken.textContent) speaking = setTimeout(() => (spoken.textContent = text), SPEAKING_MS);
}

function askIfChanged() {
  if (inputs() === askedAbout) return;
  stop();
  askedAbout = undefined;
  panel.dataset.state = "stale";
  timer = setTimeout(ask, TYPING_MS);
}

form.addEventListener("input", askIfChanged);
form.addEventListener("submit", () => {
  stop();
  if (panel.dataset.state !== "done") askedAbout = undefined;
});
shown.addEventListener("click", ({ target }) => {
  if (!target.matches(".live-more")) return;
  panel.dataset.state = "stale";
  panel.focus({ preventScroll: true }); // The button is about to go.
  ask();
});
// Back from signing in, or from changing the library in another tab.
document.addEventListener("visibilitychange", () => document.hidden || ask());
// After the form's own scripts have arranged its fields.
addEventListener("pageshow", () => document.hidden || ask());
