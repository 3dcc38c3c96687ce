// Builds elements. Strings only ever become text nodes, which is what keeps a log's markup harmless.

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
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

/** Like `fill`, but the keyboard stays on its link. @param {HTMLElement} element @param {...Child} children */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  fill(element, ...children);
  const links = focused ? [...element.querySelectorAll("a")] : [];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/** @template {Element} T @param {T} element @param {Record<string, string | number>} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} tag @param {Record<string, string>} attributes */
export const shape = (tag, attributes) => set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

/** @param {string} classes @param {string} href @param {...Child} children */
export const link = (classes, href, ...children) => set(el(`a.${classes}`, ...children), { href });

/** @param {string} classes @param {string} label @param {() => void} action */
export function button(classes, label, action) {
  const element = el(`button.${classes}`, label);
  element.addEventListener("click", action);
  return element;
}

/** A button that also presses itself when it is scrolled near. @param {string} label @param {() => void} action */
export function more(label, action) {
  const watcher = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && press(), {
    rootMargin: "300px",
  });
  const press = () => {
    watcher.disconnect();
    action();
  };
  const element = button("more", label, press);
  watcher.observe(element);
  return element;
}

/** Changes the address's parameters without adding to the browser's history. @param {Record<string, string>} changes */
export function amend(changes) {
  const [path, query] = location.hash.split("?");
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  location.replace(`${path || "#/sessions"}${parameters.size ? "?" : ""}${parameters}`);
}
