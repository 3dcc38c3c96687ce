// Notes where the reader is on a page, and takes them back there.

import { allByKey, byKey, keyOf } from "./dom.js";

const ANCHORS = "a.row, .hit, .phase, .landmark, .turn";
const STOPS = "a.row, .hit, .phase, .landmark, .entry > summary, div.entry";

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** @returns {Place} */
export function notePlace() {
  const focus = document.activeElement;
  const inView = scrollY > 0 ? [...document.querySelectorAll(ANCHORS)].filter(isInView) : [];
  // Other rows may have moved by the time that the reader is back.
  const anchor = inView.find((row) => row === focus && !row.matches(".turn")) ?? inView[0];
  return {
    scroll: scrollY,
    anchor: anchor && { key: keyOf(anchor) ?? "", top: anchor.getBoundingClientRect().top },
    focus: keyOf(focus),
    focusIndex: allByKey(keyOf(focus)).indexOf(/** @type {HTMLElement} */ (focus)),
    openFolds: [...document.querySelectorAll("details[open] > summary")].flatMap((summary) => keyOf(summary) ?? []),
  };
}

/** @param {Place} place */
export function returnTo({ scroll, anchor, focus, focusIndex, openFolds }) {
  for (const key of openFolds) unfold(byKey(key)?.parentElement);
  const row = byKey(anchor?.key);
  scrollTo(0, row && anchor ? scrollY + row.getBoundingClientRect().top - anchor.top : scroll);
  (allByKey(focus)[focusIndex] ?? byKey(focus))?.focus({ preventScroll: true });
}

/** A fold may fill itself on opening. The browser would tell it only later. @param {Element | null | undefined} fold */
export function unfold(fold) {
  if (!(fold instanceof HTMLDetailsElement) || fold.open) return;
  fold.open = true;
  fold.dispatchEvent(new Event("toggle"));
}

/** Keeps `element` where it is on the screen through a change above it. @param {Element | null} element @param {() => void} change */
export function holdStill(element, change) {
  const top = () => element?.getBoundingClientRect().top ?? 0;
  const before = top();
  change();
  if (element?.isConnected) scrollBy(0, top() - before);
}

/** Moves the focus by one row. If that has been scrolled away, it begins with the rows in view. @param {1 | -1} step */
export function walk(step) {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(STOPS)]);
  const current = rows.findIndex((row) => row === document.activeElement && isInView(row));
  const inView = current < 0 ? rows.filter(isInView) : [];
  const next = current < 0 ? (inView.at(step > 0 ? 0 : -1) ?? rows[0]) : rows[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
