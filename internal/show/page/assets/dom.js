// el("p.soft", {title: …}, child…) makes an element. A string child is always text, never markup.
function el(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  return fill(node, parts);
}

function svg(tag, ...parts) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);
}

function fill(node, parts) {
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false) continue;
    if (part instanceof Node || typeof part !== "object") {
      node.append(part);
      continue;
    }
    for (const [name, value] of Object.entries(part)) {
      if (typeof value === "function") node.addEventListener(name, value);
      else if (value !== false) node.setAttribute(name, value);
    }
  }
  return node;
}

function replace(node, ...parts) {
  node.replaceChildren();
  return fill(node, parts);
}

// A count is a number, or words such as "about 2.0e71".
const isRounded = n => typeof n === "string";
const roughly = n => Number.isFinite(n) ? `about ${n.toExponential(1).replace("+", "")}` : "more than 1e308";
const digits = n => isRounded(n) ? n : n >= 1e15 ? roughly(n) : n.toLocaleString("en-US");
const counted = (n, noun) => `${digits(n)} ${noun}${n === 1 ? "" : "s"}`;
const capitalised = text => text[0].toUpperCase() + text.slice(1);
const sentence = text => capitalised(text) + ".";
const withCode = text => text.split("`").map((part, i) => i % 2 ? el("code", part) : part);
const range = (from, to) => Array.from({length: Math.max(0, to - from)}, (_, i) => from + i);
const card = (...parts) => el("section.card.stack", parts);
const labelled = (label, ...parts) => el("div.stack.tight", el("h3", label), parts);
const badge = (verdict, text = verdict) => el(`span.badge.${verdict}`, text);
const warning = text => el("p.note.warning", el("b", "Warning: "), text);

// The arrow keys belong to the scrubber that was made last.
let onArrow = null;
document.addEventListener("keydown", event => {
  const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (by && onArrow && !event.altKey && !event.metaKey && !event.ctrlKey) {
    event.preventDefault();
    onArrow(by);
  }
});

// scrubber makes the buttons and slider that ask go for a step. Its show method says which one is on view.
function scrubber(go) {
  let at = 0, first = 0, last = 0;
  const move = by => at + by >= first && at + by <= last && go(at + by);
  const back = el("button.control.back", {click: () => move(-1), "aria-label": "Previous step"}, "←");
  const forward = el("button.control.forward", {click: () => move(1), "aria-label": "Next step"}, "→");
  const slider = el("input", {type: "range", "aria-label": "Step", input: () => go(Number(slider.value))});
  const place = el("span.soft.place", {"aria-live": "polite"});
  const node = el("div.row", back, forward, slider, place);
  onArrow = move;
  node.show = (step, from, to) => {
    [at, first, last] = [step, from, to];
    Object.assign(slider, {min: from, max: to, value: step});
    [back.disabled, forward.disabled] = [step === from, step === to];
    place.textContent = `step ${digits(step)} of ${digits(to)}`;
  };
  return node;
}
