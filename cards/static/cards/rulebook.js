// The rulebook's forms: only the inputs that fit a kind, the scripts in use, parameters, a live card face, and Try it.

import { element, markInvalid } from "./forms/elements.js";
import { awayNotice, post } from "./forms/unsaved.js";

const form = document.querySelector("form.declaration");
const sample = document.getElementById("sample");
let timer, request;

function arrange(group) {
  const input = (name) => group.querySelector(`[name=${name}], [name$=-${name}]`);
  for (const each of group.querySelectorAll("[data-kinds]")) {
    each.parentElement.hidden = !each.dataset.kinds.split(" ").includes(input("kind").value);
  }
  if (input("timed_text")) input("timed_text").parentElement.hidden = input("duration").value !== "optional";
  const select = input("default_choice");
  if (select) {
    const chosen = select.value;
    const choices = input("choices").value.split("\n").map((line) => line.trim()).filter(Boolean);
    select.replaceChildren(new Option("None", ""), ...choices.map((name) => new Option(name, name, false, name === chosen)));
  }
}

function addParameter() {
  const template = form.querySelector("#parameters template");
  const total = form.querySelector("[name=params-TOTAL_FORMS]");
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
  arrange(template.previousElementSibling);
  template.previousElementSibling.querySelector("input[type=text]").focus();
}

function listParameters() {
  const names = document.getElementById("names");
  names.querySelectorAll(".parameter").forEach((each) => each.remove());
  for (const group of form.querySelectorAll("#parameters fieldset")) {
    const key = group.querySelector("[name$=-key]").value.trim();
    if (!key || group.querySelector("[name$=-DELETE]").checked) continue;
    const term = element("dt", { className: "parameter" }, element("code", {}, `{${key}}`));
    const meaning = element("dd", { className: "parameter" }, "its parameter");
    names.append(term, meaning);
  }
}

async function refresh() {
  listParameters();
  request?.abort();
  request = new AbortController();
  try {
    const response = await post(form, sample.dataset.url, new FormData(form), request.signal);
    if (!response.ok) throw new Error(response.statusText);
    sample.innerHTML = await response.text();
  } catch (error) {
    if (error.name !== "AbortError") sample.replaceChildren(awayNotice("No preview"));
    return;
  }
  markInvalid(form, sample.querySelectorAll("[data-input]"));
}

/** Hides a group's blank scripts, and offers them in its menu. */
function offerScripts(adder) {
  const select = adder.querySelector("select");
  for (const row of adder.parentElement.querySelectorAll("[data-script]")) {
    const input = row.querySelector("textarea");
    row.hidden = !input.value && !row.querySelector(".errorlist");
    if (row.hidden) select.add(new Option(row.querySelector("label").textContent, input.id));
  }
  adder.hidden = !select.length;
  adder.querySelector("button").addEventListener("click", () => {
    const input = document.getElementById(select.value);
    select.selectedOptions[0].remove();
    adder.hidden = !select.length;
    input.closest("[data-script]").hidden = false;
    input.focus();
  });
}

/** Plays the form in a sample fight. Once there is a result, it follows the form, so that it is never out of date. */
function offerTrial(panel) {
  const result = panel.querySelector("[data-result]");
  const seed = panel.querySelector("[name=trial-seed]");
  let timer, request;
  async function play() {
    request?.abort();
    request = new AbortController();
    result.ariaBusy = "true";
    try {
      const response = await post(form, panel.dataset.url, new FormData(form), request.signal);
      if (response.ok) result.innerHTML = await response.text();
      else result.replaceChildren(element("p", {}, "This cannot be tried. Is a script far too long?"));
    } catch (error) {
      if (error.name === "AbortError") return;
      result.replaceChildren(awayNotice("Not tried"));
    }
    result.ariaBusy = null;
  }
  panel.querySelector("button").addEventListener("click", () => {
    seed.value++;
    play();
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault(); // It would save the form.
    play();
  });
  form.addEventListener("input", () => {
    clearTimeout(timer);
    if (request) timer = setTimeout(play, 400);
  });
}

if (form) {
  form.querySelectorAll("#trial").forEach(offerTrial);
  form.querySelectorAll(".script-adder").forEach(offerScripts);
  form.querySelectorAll("[data-inputs]").forEach(arrange);
  form.addEventListener("input", ({ target }) => {
    const group = target.closest("[data-inputs]");
    if (group && !target.name.endsWith("default_choice")) arrange(group);
  });
}
if (sample) {
  form.querySelector("[data-adds]").addEventListener("click", addParameter);
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 150);
  });
  refresh();
}
// A plan is shown for the answers that it was made from, so another answer takes its button away.
document.querySelector(".questions")?.addEventListener("change", ({ target }) => {
  target.form.querySelector("[name=confirm]")?.toggleAttribute("disabled", true);
  target.form.querySelector("[data-updates]").classList.add("default");
});
