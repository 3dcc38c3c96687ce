// Form fields whose values live in the address, so that a filtered page can be bookmarked.

import { keyed, set } from "./dom.js";
import { amend } from "./navigation.js";

const TYPING_PAUSE = 250;

/** The fields whose text has yet to reach the address, each with its timer. @type {WeakMap<Element, number>} */
const unsent = new WeakMap();

/** Another filter means other rows, of which none were asked for yet. @param {Record<string, string>} changes */
export const narrow = (changes) => amend({ ...changes, rows: "" });

/** @param {string} name @param {string} label */
export function textField(name, label, type = "search") {
  const field = set(document.createElement("input"), { type, name, placeholder: label, "aria-label": label });
  const send = () => {
    clearTimeout(unsent.get(field));
    if (unsent.delete(field) && field.isConnected && field.validity.valid) narrow({ [name]: field.value.trim() });
  };
  field.addEventListener("input", () => {
    clearTimeout(unsent.get(field));
    unsent.set(field, window.setTimeout(send, TYPING_PAUSE));
  });
  field.addEventListener("blur", send);
  keyed(field, `field ${name}`);
  return field;
}

/** @param {string} name @param {string} label @param {Record<string, string>} options */
export function choice(name, label, options) {
  const field = set(document.createElement("select"), { name, "aria-label": label });
  field.append(...Object.entries(options).map(([value, text]) => new Option(text, value)));
  field.onchange = () => narrow({ [name]: field.value });
  keyed(field, `field ${name}`);
  return field;
}

/** A field that is being typed in is ahead of the address. @param {HTMLInputElement | HTMLSelectElement} field @param {Occasion} occasion */
export function showValue(field, { parameters, arrival }) {
  const value = parameters.get(field.name) ?? "";
  const isTypedIn = unsent.has(field) || (field === document.activeElement && !arrival);
  if (!isTypedIn && field.value.trim() !== value) field.value = value;
}
