// The address bar and the browser's history. Each entry of the history has an id, under which its place is kept.

import { notePlace } from "./place.js";

/** @type {(arrival?: Occasion["arrival"]) => void} */
let onChange = () => {};
/** The id of the entry whose place the page shows; none until it has been drawn. @type {string | undefined} */
let shownEntry;

/** @returns {string} */
function entryId() {
  if (!history.state) history.replaceState(`place ${Math.random()}`, "");
  return history.state;
}

function keepPlace() {
  if (shownEntry) sessionStorage.setItem(shownEntry, JSON.stringify(notePlace()));
}

/** Shows the address anew. @param {boolean} isReturn */
export function arrive(isReturn) {
  const kept = sessionStorage.getItem(entryId());
  shownEntry = undefined;
  onChange({ place: isReturn && kept ? JSON.parse(kept) : undefined });
}

/** The page has been drawn, and stands where it should. */
export function settle() {
  shownEntry = entryId();
}

export function address() {
  const [path = "", ...query] = location.hash.split("?");
  return { path, parameters: new URLSearchParams(query.join("?")) };
}

/** A browser would ignore a link to the address that it is at. @param {string} target */
export function go(target) {
  keepPlace();
  if (target !== location.hash) history.pushState(null, "", target);
  arrive(false);
}

/** @param {string} path @param {Record<string, string>} parameters Empty ones are left out. */
export function withParameters(path, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `${path}${query.size ? "?" : ""}${query}`;
}

/** Changes the address's parameters without adding to the history, and draws. @param {Record<string, string>} changes */
export function amend(changes) {
  const { path, parameters } = address();
  const target = withParameters(path || "#/sessions", { ...Object.fromEntries(parameters), ...changes });
  history.replaceState(history.state, "", target);
  redraw();
}

export const redraw = () => onChange();

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const target = link?.getAttribute("href");
  if (!target?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link?.focus({ preventScroll: true });
  go(target);
}

/** @param {typeof onChange} listener Is given an arrival, unless the reader has only changed the page that they are on. */
export function navigate(listener) {
  onChange = listener;
  history.scrollRestoration = "manual";
  addEventListener("click", followLink);
  addEventListener("pagehide", keepPlace);
  addEventListener("popstate", () => {
    keepPlace();
    arrive(true);
  });
}
