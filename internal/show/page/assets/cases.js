// The derivation of a classical reasoner, as a tree. The address holds a case and a step of it, as branches=1.0&step=5.

// A larger tree starts with its deeper cases closed, and a longer run of steps is built a page at a time.
const STEPS_OF_OPEN_TREE = 200;

/** @typedef {{formula: string, value: boolean}} Valued */

/**
 * @typedef {object} CaseBranch The point that some steps and a choice of cases lead to.
 * @property {number[]} path the cases chosen
 * @property {number} steps
 * @property {number} overwrites
 * @property {(Valued | undefined)[]} memory by cell
 */

/** @param {Ken.DerivationStep} step @param {number} outcome @returns {Valued[]} */
const valuesWritten = (step, outcome) => step.writes.map((formula, i) => ({formula, value: step.outcomes?.[outcome][i] ?? true}));

/**
 * branchAfter leaves each formula in its cell, and puts a new one in the first that is free, as the text report does.
 * @param {CaseBranch} branch @param {Ken.DerivationStep} step @param {number} outcome
 * @returns {CaseBranch}
 */
function branchAfter(branch, step, outcome) {
  const memory = branch.memory.map(cell => cell && step.overwrites.includes(cell.formula) ? undefined : cell);
  for (const written of valuesWritten(step, outcome)) {
    const own = memory.findIndex(cell => cell?.formula === written.formula);
    memory[own >= 0 ? own : [...memory, undefined].indexOf(undefined)] = written;
  }
  return {path: step.cases ? [...branch.path, outcome] : branch.path, steps: branch.steps + 1, overwrites: branch.overwrites + step.overwrites.length, memory};
}

/** @param {Ken.DerivationStep[]} steps @returns {number} */
const treeSize = steps => (steps.at(-1)?.cases ?? []).reduce((sum, each) => sum + treeSize(each), steps.length);

/** @param {Ken.DerivationStep[]} derivation @param {string} goal @param {number} size */
function caseTree(derivation, goal, size) {
  const tree = el("div.case-tree");
  const addressedPath = () => address.get("branches")?.split(".").map(Number) ?? [];

  /**
   * Each step, and the head of each case, is a place. A case has the number of the step that opens it.
   * @param {number[]} path @param {number} step
   */
  const placeKey = (path, step) => `${path.join(".")}@${step}`;

  /** @param {number[]} path @param {number} step */
  function go(path, step) {
    address.push({branches: path.join(".") || null, step});
    return mark();
  }

  function mark() {
    const key = placeKey(addressedPath(), Number(address.get("step")));
    tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const place = [...tree.querySelectorAll("button"), ...tree.querySelectorAll("summary")].find(node => node.dataset.key === key);
    return place && fill(place, [{"aria-current": "step"}]);
  }

  /**
   * run shows the steps from one split to the next, and then its cases or the goal.
   * @param {Ken.DerivationStep[]} steps @param {CaseBranch} start
   * @returns {HTMLElement}
   */
  function run(steps, start) {
    const node = el("div"), list = {noun: "step", first: start.steps + 1, last: start.steps + steps.length, size: STEPS_OF_OPEN_TREE};
    /** @param {number} wanted */
    function show(wanted) {
      const page = pageOf(wanted, list, turn);
      let branch = start;
      const rows = steps.slice(0, page.to - start.steps).map(step => {
        const before = branch;
        branch = branchAfter(before, step, 0);
        return branch.steps >= page.from && [stepRow(step, before, branch), step.cases?.map((each, i) => caseView(step, i, each, branchAfter(before, step, i)))];
      });
      replace(node, page.from > list.first && page.bar(), rows, page.to < list.last ? page.bar() : !steps.at(-1)?.cases && branchEnd(goal, branch));
    }
    /** @param {number} step */
    function turn(step) {
      show(step);
      go(start.path, step)?.focus();
    }
    show(isOnTheWay(start.path) ? Math.max(list.first, Math.min(address.number("step", 1, size) ?? 1, list.last)) : list.first);
    return node;
  }

  /** @param {number[]} path */
  const isOnTheWay = path => addressedPath().slice(0, path.length).join() === path.join();

  /** @param {Ken.DerivationStep} step @param {CaseBranch} before @param {CaseBranch} after */
  const stepRow = (step, before, after) => el("div.inference", {click: () => go(before.path, after.steps)},
    el("button.number", {"data-key": placeKey(before.path, after.steps), "aria-label": `Step ${after.steps}`}, digits(after.steps)),
    el("p", classicalStepInWords(step)), !step.cases && memoryCells(after, step));

  /**
   * caseView builds a case when it is first opened.
   * @param {Ken.DerivationStep} split @param {number} outcome @param {Ken.DerivationStep[]} steps @param {CaseBranch} start
   */
  function caseView(split, outcome, steps, start) {
    const open = size <= STEPS_OF_OPEN_TREE || start.path.length === 1 || isOnTheWay(start.path);
    const build = () => node.childElementCount > 1 || fill(node, [run(steps, start)]);
    const toggle = () => {
      build();
      go(node.open ? start.path.slice(0, -1) : start.path, start.steps);
    };
    const node = el("details.case", {open}, el("summary", {click: toggle, "data-key": placeKey(start.path, start.steps)},
      el("span.name", el("b", "Case "), valuesInWords(valuesWritten(split, outcome)), el("span.soft.size", `(${counted(treeSize(steps), "step")})`)),
      memoryCells(start, split)));
    if (open) build();
    return node;
  }

  function showAddress() {
    replace(tree, run(derivation, {path: [], steps: 0, overwrites: 0, memory: []}));
    mark()?.scrollIntoView({block: "nearest", inline: "nearest"});
  }

  address.watch(tree, showAddress);
  queueMicrotask(showAddress); // it can scroll only once it is on the page
  return card(el("h2", derivation.at(-1)?.cases ? "Tree of cases" : "Memory, step by step"),
    el("p.soft", "With each step is the memory after it, cell by cell. What the step wrote is bold, and a formula alone is held as true."),
    scrolling("Steps of the derivation", tree));
}

/**
 * valuesInWords gives every formula its value, since "A, B is false" would read as if both were.
 * @param {Valued[]} values
 */
const valuesInWords = values => values.map(({formula, value}, i) => [i > 0 && ", ", el("code.fact", formula), ` is ${value}`]);

/** @param {Ken.DerivationStep} step */
const classicalStepInWords = step => [
  el("b", step.rule), " ", formulaChips(step.premises ?? step.writes),
  step.cases ? ` has ${counted(step.cases.length, "case")}` : step.premises && [": ", valuesInWords(valuesWritten(step, 0))],
  step.overwrites.map(formula => [" ", el("span.overwrite", "↺ overwrites ", el("code", formula))]),
];

/** @param {CaseBranch} branch @param {Ken.DerivationStep} step that led to it */
const memoryCells = (branch, step) => el("span.cells", branch.memory.map(cell => cell ?
  el(`code.cell.${step.writes.includes(cell.formula) ? "written" : ""}`, cell.formula, !cell.value && el("i", " is false")) : el("i.cell", "empty")));

/** @param {string} goal @param {CaseBranch} branch */
const branchEnd = (goal, {steps, overwrites}) => el("p.branch-end", badge("true", goal === "false" ? "contradiction" : "goal"),
  el("span.soft", ` after ${counted(steps, "step")} and ${counted(overwrites, "overwrite")}`));
