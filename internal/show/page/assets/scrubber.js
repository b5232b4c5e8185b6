/**
 * scrubber makes the buttons and slider that ask go for a step. Its show method says which one is on view.
 * @param {(step: number) => void} go
 */
function scrubber(go) {
  let at = 0;
  const back = el("button.control.back", {click: () => go(at - 1), "aria-label": "Previous step"}, "←");
  const forward = el("button.control.forward", {click: () => go(at + 1), "aria-label": "Next step"}, "→");
  const slider = el("input", {type: "range", "aria-label": "Step"});
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const place = el("span.soft.place", {"aria-live": "polite"});
  return Object.assign(el("div.row.scrubber", back, forward, slider, place), {
    /** @param {number} step @param {number} first @param {number} last */
    show(step, first, last) {
      at = step;
      Object.assign(slider, {min: first, max: last, value: step});
      disable(back, step <= first);
      disable(forward, step >= last);
      place.textContent = `step ${digits(step)} of ${digits(last)}`;
    },
  });
}

/**
 * usesArrows reports whether ← and → would edit or scroll an element, or one around it.
 * @param {Element | null} node
 * @returns {boolean}
 */
function usesArrows(node) {
  if (!node) return false;
  const scrolls = node.scrollWidth > node.clientWidth && /auto|scroll/.test(getComputedStyle(node).overflowX);
  return scrolls || node.matches("input, select, textarea") || usesArrows(node.parentElement);
}

// Where the arrow keys have no other use, they press the buttons of the nearest scrubber.
document.addEventListener("keydown", event => {
  const button = {ArrowLeft: ".scrubber .back", ArrowRight: ".scrubber .forward"}[event.key], focused = document.activeElement;
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!button || modified || event.defaultPrevented || usesArrows(focused)) return;
  const nearest = focused?.closest(".card")?.querySelector(button) ?? document.querySelector(button);
  if (nearest instanceof HTMLElement) {
    event.preventDefault();
    nearest.click();
  }
});
