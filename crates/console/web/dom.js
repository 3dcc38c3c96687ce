// Builds elements. Strings only ever become text nodes, which is what keeps a log's markup harmless.
//
// An element's `data-key` says what it stands for, so that it can be found again after a redraw or a reload.

/**
 * @param {string} name A tag and its classes, such as `p.faint.small`.
 * @param {...Child} children
 */
export function el(name, ...children) {
  const [tag = "div", ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  return fill(element, ...children);
}

/** @param {HTMLElement} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {Child[]} children */
export const nodes = (children) =>
  children.flatMap((child) => (typeof child === "string" ? new Text(child) : child || []));

/** @param {HTMLElement} element @param {string} key */
export const keyed = (element, key) => set(element, { "data-key": key });

/** @param {Node | null | undefined} node */
export const keyOf = (node) => (node instanceof HTMLElement ? node.dataset.key : undefined);

/** Two links can lead to one thing. @param {string | undefined} key @param {ParentNode} within */
export const allByKey = (key, within = document) =>
  /** @type {HTMLElement[]} */ (key ? [...within.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)] : []);

/** @param {string | undefined} key @param {ParentNode} within */
export const byKey = (key, within = document) => allByKey(key, within)[0] ?? null;

/** @template {Element} T @param {T} element @param {Record<string, string | number>} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} tag @param {Record<string, string>} attributes */
export const shape = (tag, attributes) => set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

/** @param {string} classes @param {string} href @param {...Child} children */
export const link = (classes, href, ...children) =>
  keyed(set(el(`a.${classes}`, ...children), { href }), `${classes} ${href}`);

/** @param {string} classes @param {string} label @param {() => void} action */
export const button = (classes, label, action) =>
  Object.assign(keyed(el(`button.${classes}`, label), `button ${label}`), { onclick: action });

/** A button that also presses itself when it is scrolled near. @param {() => void} action */
export function more(action) {
  const element = button("more", "More", action);
  const watcher = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && action(), { rootMargin: "300px" });
  /** Gives the button for one more round. @param {string} label */
  return (label) => {
    watcher.unobserve(element);
    watcher.observe(element);
    return fill(element, label);
  };
}
