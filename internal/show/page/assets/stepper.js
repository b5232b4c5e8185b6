// The stepper shows one step of a walk at a time. The address holds it as step=9, and the picks as branches=1.0.

const STEPS_IN_VIEW = 100;

/**
 * @typedef {object} Story Evidence, and how to tell it.
 * @property {Ken.Evidence & {nodes: Ken.Node[]}} evidence
 * @property {Ken.Caption} caption
 * @property {Words} words
 * @property {string} [ending] for a plan, what is so where it ends
 */

/**
 * stepper tells onStep of each node that it shows.
 * @param {Story} story @param {(node: number) => void} [onStep]
 */
function stepper(story, onStep) {
  const {evidence, words} = story;
  const starts = (evidence.starts ?? []).map((to, i, all) => ({to, label: all.length > 1 ? `the start in ${words.state} ${i + 1}` : "the start"}));
  const steady = steadyFacts(evidence.nodes, story.caption.unlisted);
  const controls = scrubber(step => go(step, address.set));
  const list = el("div.steps", {role: "group", "aria-label": "Steps"}), detail = el("div.stack.step");
  let steps = walk(evidence.nodes, starts, []);

  /** @param {number} step @param {(change: AddressChange) => void} write @param {AddressChange} more */
  function go(step, write = address.push, more = {}) {
    write({step, ...more, state: null, via: null}); // the graph follows the stepper again
    show();
  }

  /** @param {number} step @param {number} choice */
  function pick(step, choice) {
    go(step, address.push, steps[step].options.length > 1 ? {branches: [...picksOf(steps.slice(0, step)), choice].join(".")} : {});
  }

  /** @param {string} label @param {number} at the step that the branches are for @param {number} fewest that are worth showing */
  function chooser(label, at, fewest = 2) {
    const {options = [], branch} = steps[at] ?? {};
    return options.length >= fewest && labelled(options.length > 2 ? `${label} (${digits(options.length)})` : label, el("div.row.branches", options.map((option, choice) =>
      el("button.control.mono.branch", {click: () => pick(at, choice), "aria-pressed": String(option === branch), "data-key": `branch ${at} ${choice}`},
        branchLabel(option)))));
  }

  function show() {
    steps = walk(evidence.nodes, starts, (address.get("branches") ?? "").split(".").map(Number.parseFloat));
    const at = Math.min(address.number("step", 0, Infinity) ?? 0, steps.length - 1), {branch, reached: {belief}} = steps[at];
    const keepsNames = !branch.outcome?.renaming || isRetold(steps[at]);
    const before = at > 0 && keepsNames ? steps[at - 1].reached.belief : undefined;
    const atoms = nodesOf(steps[at], evidence.nodes).flatMap(node => node.atoms ?? []);
    controls.show(at, 0, steps.length - 1);
    showList(at);
    replace(detail,
      el("h3.mono.action", at === 0 ? "At the start" : branchLabel(branch)),
      chooser(at === 0 ? "Pick a start" : "This step is one of", at),
      arrivalView(story, steps, at, go),
      belief && before && !branch.move?.chooses && changeView(before, belief, words),
      remarksView(story, steps, at),
      chooser("Pick what comes next", at + 1, story.caption.cases?.[branch.to] ? 1 : 2), // the cases speak of those below
      belief && programView(belief),
      belief && beliefView(steady.without(belief), steady.words(words), {
        fresh: before ? changes(before, belief).gained : [],
        decisive: atoms.map(atom => decidingWorld(belief, atom)).filter(i => i >= 0),
      }));
    queueMicrotask(() => [...detail.querySelectorAll("button")].filter(button => button.ariaPressed === "true").forEach(scrollParentTo));
    onStep?.(branch.to);
  }

  /** @param {number} at */
  function showList(at) {
    const first = Math.max(0, Math.min(at - STEPS_IN_VIEW / 2, steps.length - STEPS_IN_VIEW)), end = Math.min(first + STEPS_IN_VIEW, steps.length);
    const hadFocus = list.contains(document.activeElement), scrolled = list.scrollTop;
    const entries = range(first, end).map(i =>
      fill(stepEntry(steps, i, story.caption.costs_so_far?.[i - 1]), [{click: () => go(i), "aria-current": String(i === at)}]));
    replace(list,
      first > 0 && el("button.soft.more", {click: () => go(first - 1)}, `… ${counted(first, "earlier step")}`),
      entries,
      end < steps.length && el("button.soft.more", {click: () => go(end)}, `… ${counted(steps.length - end, "later step")}`));
    list.scrollTop = scrolled;
    if (hadFocus) takesFocus(entries[at - first]);
    queueMicrotask(() => scrollParentTo(entries[at - first])); // by when the list is on the page
  }

  const isStill = starts.length === 1 && steps.length === 1;
  const view = el("div.stack",
    (evidence.notes ?? []).map(noteView),
    isStill ? detail : [controls, el("div.stepper", list, detail)],
    steady.view);
  address.watch(view, show);
  show();
  return view;
}

/** scrollParentTo leaves the page where it is, unlike scrollIntoView. @param {HTMLElement} entry */
function scrollParentTo({offsetTop, offsetHeight, parentElement: list}) {
  if (!list) return;
  const margin = Math.min(offsetHeight, Math.max(0, list.clientHeight - offsetHeight) / 2);
  list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + offsetHeight + margin - list.clientHeight), offsetTop - margin);
}

/** @param {string} note */
function noteView(note) {
  const [topic] = note.split(": "), heading = {fair: "The loop is fair", misfire: "A step misfires"}[topic];
  return el("p.note", heading ? [el("b", heading), note.slice(topic.length)] : note, ".");
}

/** @param {NodeBranch} branch */
function branchLabel({move, label}) {
  return [move?.event && [el("span.tag.event", "event"), " "], move?.chooses && [el("span.tag", "let"), " "], label];
}

/**
 * stepEntry is a line of the list. Those of a loop have a bar beside them.
 * @param {Step[]} steps @param {number} i @param {number} [cost] of the steps up to this one
 */
function stepEntry(steps, i, cost) {
  const last = steps.length - 1, {repeats = Infinity} = steps[last];
  const remarks = [
    i === 0 && steps[0].options.length > 1 && `one of ${digits(steps[0].options.length)} starts`,
    cost !== undefined && `cost ${cost} so far`,
    steps[i + 1]?.options.length > 1 && `${steps[i + 1].options.length} branches`,
    i === repeats && (i < last ? "the loop starts here" : "stays here for ever"),
    i === last && i > repeats && `↩ back to ${repeats === 0 ? "the start" : `step ${digits(repeats)}`}`,
  ];
  return el(`button.mono.${i >= repeats ? "looping" : ""}`, el("span.number", i), " ",
    el("span", branchLabel(steps[i].branch), remarks.map(remark => remark && [" ", el("small", remark)])));
}
