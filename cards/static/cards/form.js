// The card form: the live preview, suggestions for a new card, and the one-click tools.

import { EffectList } from "./effects.js";
import { element, markInvalid } from "./forms/elements.js";
import { awayNotice, post } from "./forms/unsaved.js";

const preview = document.getElementById("preview");
const form = preview.closest("form");
// Not form.elements, which a duel card's field of that name hides.
const field = (name) => form.querySelector(`[name=${name}]`);
const effectRules = JSON.parse(document.getElementById("effect-rules").textContent);
const [effects, upgradeEffects] = [...form.querySelectorAll(".effects")].map((list) => new EffectList(list, effectRules));
let timer, request, chosenPicture;
// What the server said against the chosen picture: "" for nothing, and undefined until it has seen the file.
let uploadVerdict = form.querySelector(".field-upload .errorlist li")?.textContent;

async function refresh() {
  clearTimeout(timer);
  request?.abort();
  request = new AbortController();
  try {
    const body = new FormData(form);
    const sendsPicture = chosenPicture && uploadVerdict === undefined;
    if (!sendsPicture) body.delete("upload");
    if (uploadVerdict !== undefined) body.set("upload_verdict", uploadVerdict);
    const response = await post(form, preview.dataset.url, body, request.signal);
    if (!response.ok) throw new Error(response.statusText);
    preview.innerHTML = await response.text();
    if (sendsPicture) uploadVerdict = preview.querySelector(".bad [data-input=upload] span")?.textContent ?? "";
  } catch (error) {
    if (error.name !== "AbortError") preview.replaceChildren(awayNotice("No preview"));
    return false;
  }
  markInvalid(form, preview.querySelectorAll(".bad [data-input]"));
  repeatBeside("draft");
  if (chosenPicture && !uploadVerdict) showChosenPicture();
  return true;
}

function showChosenPicture() {
  for (const art of preview.querySelectorAll(".face-art")) {
    art.querySelector("img")?.remove();
    art.querySelector("svg").after(element("img", { src: chosenPicture, alt: "" }));
  }
}

// The panel may be out of sight, above all on a phone, and this warning must not be missed.
function repeatBeside(name) {
  const row = field(name).closest(".form-row");
  row.querySelector(".callout")?.remove();
  const warning = preview.querySelector(`.warning[data-input=${name}]`);
  if (warning) row.append(warning.cloneNode(true));
}

function set(name, value) {
  field(name).value = value;
  field(name).dispatchEvent(new Event("input", { bubbles: true }));
}

function addButton(parent, label, onclick) {
  const row = parent.querySelector(":scope > .buttons") ?? parent.appendChild(element("div", { className: "buttons" }));
  return row.appendChild(element("button", { type: "button", className: "button", onclick }, label));
}

function suggestFromName() {
  let ending = field("texture_path").value.endsWith(".jpg") ? "jpg" : "png";
  const path = (file = slug(field("game_id").value)) => file && `images/cards/${file}.${ending}`;
  // A suggestion is replaced only while the designer has not typed over it. A refused form comes back with its own.
  const suggested = { game_id: slug(field("name").value), texture_path: path() };
  const suggest = (name, value) => {
    if (field(name).value === suggested[name]) field(name).value = suggested[name] = value;
  };
  form.addEventListener("input", ({ target }) => {
    if (target.name === "name") suggest("game_id", slug(target.value));
    if (target.name === "upload") ending = target.files[0]?.type === "image/jpeg" ? "jpg" : "png";
    if ("noSuggestion" in field("texture_path").dataset && target.name !== "upload") return;
    if (["name", "game_id", "upload"].includes(target.name)) suggest("texture_path", path());
  });
}

function slug(text) {
  const plain = text.normalize("NFKD").replace(/(?<=\p{Script=Latin})\p{M}+|['’]/gu, "").normalize("NFC");
  return plain.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, "_").replace(/^_|_$/g, "");
}

function offerRulesText(name) {
  addButton(field(name).closest(".form-row"), "Write the text from the effects", async () => {
    const text = (await refresh()) && preview.querySelector(`[data-text-for=${name}]`)?.value;
    if (text) set(name, text);
  });
}

function offerUpgrade(fieldset) {
  const names = ["name", "cost", "rarity", "description"];
  // Only a partial upgrade has these. It starts with a name, and inherits the rest.
  const others = document.getElementById("upgrade-fields");
  const otherInputs = others ? [...others.querySelectorAll("[name]"), ...form.querySelectorAll("[name=upgrade_no_effects]")] : [];
  const copyEffects = () => effects.rows.forEach((row) => upgradeEffects.addCopy(row));
  const show = (shown) => {
    for (const part of [...fieldset.querySelectorAll(".form-row"), upgradeEffects.element, remove]) part.hidden = !shown;
    if (others) others.hidden = !shown;
    add.hidden = shown;
  };
  if (others) addButton(upgradeEffects.element, "Copy the card's effects", copyEffects);
  const add = addButton(fieldset, "Add an upgrade", () => {
    set("upgrade_name", `${field("name").value}+`);
    if (!others) {
      for (const name of ["cost", "rarity", "description"]) set(`upgrade_${name}`, field(name).value);
      copyEffects();
    }
    show(true);
    field("upgrade_name").focus();
  });
  const remove = addButton(upgradeEffects.element, "Remove the upgrade", () => {
    for (const name of names) set(`upgrade_${name}`, "");
    for (const input of otherInputs) {
      if (input.type === "checkbox") input.checked = false;
      else input.value = "";
    }
    upgradeEffects.rows.forEach((row) => upgradeEffects.remove(row));
    show(false);
    add.focus();
  });
  const changesOthers = otherInputs.some((input) => (input.type === "checkbox" ? input.checked : input.value));
  show(changesOthers || upgradeEffects.rows.length > 0 || names.some((name) => field(`upgrade_${name}`).value));
}

// The server is asked as the designer types, since a list of every id would be most of the page.
function suggestCards(list) {
  let asked;
  const suggest = async ({ target }) => {
    if (target.list !== list) return;
    const words = target.value;
    asked = words;
    const answer = await fetch(`${list.dataset.url}?${new URLSearchParams({ q: words })}`).then((response) => response.json()).catch(() => null);
    if (answer && words === asked) list.replaceChildren(...answer.cards.map(([id, name]) => new Option(name, id)));
  };
  form.addEventListener("focusin", suggest);
  form.addEventListener("input", suggest);
}

function offerPicture() {
  const upload = field("upload");
  const remove = addButton(upload.closest(".form-row"), "Remove the uploaded picture", () => {
    upload.value = "";
    forgetVerdict();
    set("artwork", "");
    update();
  });
  const update = () => {
    chosenPicture = upload.files[0] && URL.createObjectURL(upload.files[0]);
    remove.hidden = !chosenPicture && !uploadVerdict && !field("artwork").value;
  };
  const forgetVerdict = () => {
    request?.abort();
    uploadVerdict = undefined;
    upload.closest(".form-row").classList.remove("errors");
    upload.closest(".form-row").querySelector(".errorlist")?.remove();
  };
  upload.addEventListener("input", () => {
    forgetVerdict();
    update();
  });
  update();
}

form.dataset.guardUrl = preview.dataset.url;
preview.toggleAttribute("data-guard-notice", true);
if (preview.dataset.isNew) suggestFromName();
if (effects) {
  offerRulesText("description");
  suggestCards(document.getElementById("card-ids"));
}
if (upgradeEffects) {
  offerRulesText("upgrade_description");
  offerUpgrade(form.querySelector("fieldset.upgrade"));
}
offerPicture();
if (!preview.children.length) refresh();

preview.addEventListener("click", ({ target }) => {
  if (target.dataset.fixes) set(target.dataset.fixes, target.value);
});
form.addEventListener("input", ({ target }) => {
  if (target.closest("aside")) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, 150);
});
// A late preview would replace the word that nothing was saved.
form.addEventListener("submit", () => {
  clearTimeout(timer);
  request?.abort();
});
