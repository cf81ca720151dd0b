// Making and marking elements, for the scripts of the card and rulebook pages.

/** A new element with these properties and children. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Marks the inputs that these notes name in `data-input` as invalid, and unmarks the form's others. */
export function markInvalid(form, notes) {
  const names = [...notes].map((note) => note.dataset.input);
  for (const input of form.querySelectorAll("[name]")) input.toggleAttribute("data-invalid", names.includes(input.name));
}
