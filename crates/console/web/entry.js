// One entry of a transcript, and the marks on the words that led to it.

import { el, fill, keyed, set } from "./dom.js";
import { unfold } from "./place.js";
import { counted, spelled } from "./words.js";

const MAX_MARKS = 300;
/** In characters. */
const NEAR = 160;
const LETTER = "[\\p{Alphabetic}\\p{N}]";
const NO_LETTER = "[^\\p{Alphabetic}\\p{N}]";

/** @param {Answers.Address} address */
export const entryKey = (address) => `entry ${spelled(address)}`;

/** What was said stands open. The rest is folded, and enters the page only when it is opened. @param {Answers.TranscriptEntry} entry */
export function entryElement({ address, kind, label, text, failed }) {
  if (["prompt", "text", "break"].includes(kind)) {
    const said = el(`div.entry.${kind}`, text.replace(/^\n+/, "") || label);
    return set(keyed(said, entryKey(address)), { tabindex: -1 });
  }
  const lines = counted(text ? text.trimEnd().split("\n").length : 0, "line");
  const preview = kind !== "call" && el("span.faint", ` (${lines}) ${text.slice(0, 160)}`);
  const summary = keyed(el("summary", label, preview), entryKey(address));
  const details = el(`details.entry.${kind}${failed ? ".failed" : ""}`, summary);
  details.addEventListener("toggle", () => details.append(el("pre", text)), { once: true });
  return details;
}

/** Marks the words of a search in a row, or else each by itself. @param {HTMLElement} element @param {string} search */
function markWords(element, search) {
  const words = search.match(new RegExp(`${LETTER}+\\*?`, "gu")) ?? [];
  const terms = words.map((word) => `${word.replace("*", `${LETTER}*`)}(?!${LETTER})`);
  const pattern = (/** @type {string} */ body) => new RegExp(`(?<!${LETTER})(${body})`, "giu");
  const [inARow, text] = [pattern(terms.join(`${NO_LETTER}+`)), element.textContent];
  const pieces = terms.length ? text.split(inARow.test(text) ? inARow : pattern(terms.join("|"))) : [text];
  const rest = pieces.splice(2 * MAX_MARKS).join("");
  const best = densest(pieces);
  fill(
    element,
    ...pieces.map((piece, index) => (index % 2 ? el(index === best ? "mark.best" : "mark", piece) : piece)),
    rest,
  );
}

/** The index of the word that has the most different ones close behind it, as a hit's snippet does. @param {string[]} pieces */
function densest(pieces) {
  let [best, most] = [1, 0];
  for (let first = 1; first < pieces.length; first += 2) {
    const near = new Set();
    for (
      let index = first, length = 0;
      index < pieces.length && length < NEAR;
      length += pieces[index++]?.length ?? 0
    ) {
      if (index % 2) near.add(pieces[index]?.toLowerCase());
    }
    if (near.size > most) [best, most] = [first, near.size];
  }
  return best;
}

/**
 * Opens an entry, and marks it and the words of `search` in it.
 * @param {HTMLElement} handle The element that has the entry's key.
 * @param {string} search
 */
export function chooseEntry(handle, search) {
  const entry = handle.closest(".entry") ?? handle;
  unfold(entry);
  entry.classList.add("chosen");
  if (search) markWords(entry.querySelector("pre") ?? handle, search);
  return entry;
}
