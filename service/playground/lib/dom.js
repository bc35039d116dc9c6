// Builds elements. A string always becomes a text node, so nothing that a caller names can become markup.

/** An HTML element: h("button.primary", { onclick }, "Run"). The attributes may be left out. */
export function h(selector, ...content) {
  return build((tag) => document.createElement(tag), selector, content);
}

/** The same for SVG. */
export function s(selector, ...content) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, content);
}

function build(create, selector, content) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  for (const child of present(content)) element.append(child);
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/** Replaces an element's children. The keyboard's focus goes to the new element with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) ? document.activeElement.dataset.key : undefined;
  element.replaceChildren(...present(children));
  if (key === undefined) return;
  const successor = element.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element.querySelector("[data-key]");
  successor?.focus({ preventScroll: true });
}

/** An SVG drawing that scales with its place. */
export function drawing(selector, width, height, label, ...children) {
  return s(selector, { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, children);
}

export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
