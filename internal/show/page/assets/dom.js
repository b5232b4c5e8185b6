/**
 * el("p.soft", {title: …}, child…) makes an element. A string child is always text, never markup.
 * @template {string} Spec
 * @param {Spec} spec @param {Part[]} parts
 */
function el(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const node = /** @type {ElementOf<Spec>} */ (document.createElement(tag));
  node.classList.add(...classes.filter(Boolean));
  return fill(node, parts);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Part[]} parts
 */
function svg(tag, ...parts) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);
}

/**
 * @template {Element} E
 * @param {E} node @param {readonly Part[]} parts
 * @returns {E}
 */
function fill(node, parts) {
  for (const part of parts) {
    if (part === null || part === undefined || part === false) continue;
    if (part instanceof Node) node.append(part);
    else if (Array.isArray(part)) fill(node, part);
    else if (typeof part !== "object") node.append(String(part));
    else for (const [name, value] of Object.entries(part)) {
      if (typeof value === "function") node.addEventListener(name, value);
      else if (name === "disabled") disable(node, Boolean(value));
      else if (value !== false && value !== undefined) node.setAttribute(name, value);
    }
  }
  return node;
}

/**
 * disable makes a button do nothing. The attribute `disabled` would also take the focus from it.
 * @param {Element} button @param {boolean} disabled
 */
function disable(button, disabled) {
  button.setAttribute("aria-disabled", String(disabled));
}

document.addEventListener("click", event => {
  if (event.target instanceof Element && event.target.closest("[aria-disabled=true]")) event.stopPropagation();
}, {capture: true});

/** @param {Element} node */
const focusables = node => [...node.querySelectorAll("button, a[href], input, select, summary, [tabindex]")];

/**
 * replace gives an element new children. If the focus was among the old ones, it goes to the control with the same
 * data-key or text, else to the one in the same position, else to the element itself.
 * @template {Element} E
 * @param {E} node @param {Part[]} parts
 */
function replace(node, ...parts) {
  const focused = document.activeElement, position = focused && node.contains(focused) ? focusables(node).indexOf(focused) : -1;
  node.replaceChildren();
  fill(node, parts);
  if (!focused || position < 0) return node;

  const controls = focusables(node), inPlace = controls.slice(0, position + 1).slice(-1);
  const key = (/** @type {Element} */ control) => control.getAttribute("data-key") ?? control.getAttribute("aria-label") ?? control.textContent;
  const namesakes = [...inPlace, ...controls].filter(control => key(control) === key(focused));
  const heirs = [focused, ...namesakes, ...inPlace];
  if (!heirs.some(takesFocus)) takesFocus(fill(node, [{tabindex: node.getAttribute("tabindex") ?? -1}]));
  return node;
}

/**
 * takesFocus moves the focus without scrolling, and reports whether it could.
 * @param {Element} node
 */
function takesFocus(node) {
  if (node instanceof HTMLElement || node instanceof SVGElement) node.focus({preventScroll: true});
  return node === document.activeElement;
}

/** @param {Ken.Count} n @returns {n is string} */
const isRounded = n => typeof n === "string";
/** @param {number} n */
const roughly = n => Number.isFinite(n) ? `about ${n.toExponential(1).replace("+", "")}` : "more than 1e308";
/** @param {Ken.Count} n */
const digits = n => isRounded(n) ? n : n >= 1e15 ? roughly(n) : n.toLocaleString("en-US");
/** @param {Ken.Count} n @param {string} noun */
const counted = (n, noun) => `${digits(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {string} text */
const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string} text */
const sentence = text => capitalised(text) + ".";
/** @param {string} text */
const withCode = text => text.split("`").map((part, i) => i % 2 ? el("code", part) : part);
/** @param {number} from @param {number} to */
const range = (from, to) => Array.from({length: Math.max(0, to - from)}, (_, i) => from + i);

/** @param {Part[]} parts */
const card = (...parts) => el("section.card.stack", parts);
/** @param {Part} label @param {Part[]} parts */
const labelled = (label, ...parts) => el("div.stack.tight", el("h3", label), parts);
/** @param {string} verdict @param {Part} text */
const badge = (verdict, text = verdict) => el(`span.badge.${verdict}`, text);
/** @param {string} text */
const warning = text => el("p.note.warning", el("b", "Warning: "), withCode(text));

/**
 * scrolling makes a region that may be larger than its room, and that the keyboard can scroll.
 * @param {string} label @param {Part[]} parts
 */
const scrolling = (label, ...parts) => el("div.scroll", {tabindex: 0, role: "group", "aria-label": label}, parts);
