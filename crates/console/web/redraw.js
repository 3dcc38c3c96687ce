// Changes what is on the page into what should be, and touches only what differs. So the focus, a selection, an open
// fold and a click that is under way all outlast a redraw.

import { byKey, keyOf, nodes } from "./dom.js";

/** Like `fill`, but keeps the nodes that it can. @param {HTMLElement} element @param {...Child} children */
export function refill(element, ...children) {
  const focus = element.contains(document.activeElement) ? keyOf(document.activeElement) : undefined;
  adoptChildren(element, nodes(children));
  if (!element.contains(document.activeElement)) byKey(focus, element)?.focus({ preventScroll: true });
}

/** Whether the reader is pointing at `element`, or has selected some of it. @param {HTMLElement} element */
export function isInUse(element) {
  const selection = getSelection();
  return (
    element.matches(":hover") || Boolean(selection && !selection.isCollapsed && selection.containsNode(element, true))
  );
}

/** Calls `action` whenever the reader may have stopped using `element`. @param {HTMLElement} element @param {() => void} action */
export function onRelease(element, action) {
  // Only after the event has the browser moved its hover on.
  element.addEventListener("pointerleave", () => setTimeout(action));
  const onSelect = () => (element.isConnected ? action() : document.removeEventListener("selectionchange", onSelect));
  element.addEventListener("pointerenter", () => document.addEventListener("selectionchange", onSelect));
}

/** Gives a `refill` that puts off any change of links for as long as `element` is in use. @param {HTMLElement} element */
export function steadyRefill(element) {
  const links = (/** @type {Node[]} */ roots) =>
    String(roots.flatMap((root) => (root instanceof Element ? [...root.querySelectorAll("a")].map(keyOf) : [])));
  /** What waits, and the links that it waits behind. @type {{children: Child[], shown: string} | undefined} */
  let held;
  /** @param {...Child} children */
  const show = (...children) => {
    const shown = links([element]);
    held = shown && isInUse(element) && shown !== links(nodes(children)) ? { children, shown } : undefined;
    if (!held) refill(element, ...children);
  };
  // Another question may have cleared the element since.
  onRelease(element, () => held?.shown === links([element]) && show(...held.children));
  return show;
}

/** @param {Node} node */
const identity = (node) => `${node.nodeName} ${keyOf(node) ?? (node instanceof Element && node.classList[0])}`;

/** @param {Element} parent @param {Node[]} wanted */
function adoptChildren(parent, wanted) {
  const [old, given] = [[...parent.childNodes], new Set(wanted)];
  const spare = Map.groupBy(
    old.filter((node) => !given.has(node)),
    identity,
  );
  const children = wanted.map((node) => {
    const twin = node.parentNode === parent ? undefined : spare.get(identity(node))?.shift();
    if (twin instanceof Text && node instanceof Text) adoptText(twin, node.data);
    if (twin instanceof Element && node instanceof Element) adopt(twin, node);
    return twin ?? node;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {Element} old @param {Element} wanted */
function adopt(old, wanted) {
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || name === "style" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLElement && wanted instanceof HTMLElement) {
    // The page's policy forbids setting a style as an attribute.
    if (old.style.cssText !== wanted.style.cssText) old.style.cssText = wanted.style.cssText;
    old.onclick = wanted.onclick;
  }
  adoptChildren(old, [...wanted.childNodes]);
}

/** Leaves the common beginning alone, where a selection may be. @param {Text} old @param {string} wanted */
function adoptText(old, wanted) {
  const { data } = old;
  if (data === wanted) return;
  let same = 0;
  while (data[same] === wanted[same]) same++;
  old.replaceData(same, data.length - same, wanted.slice(same));
}
