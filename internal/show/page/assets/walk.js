// A walk is one path through evidence, with its steps numbered as in the text and in the notes on fairness.

/**
 * @typedef {object} NodeBranch A way on from a node.
 * @property {number} to
 * @property {string} label
 * @property {Ken.Move} [move] none for a start or a stay
 * @property {Ken.Outcome} [outcome] of that move
 */

/**
 * @typedef {object} Step
 * @property {NodeBranch} branch how it came about
 * @property {NodeBranch[]} options that branch, among those that it was picked from
 * @property {number[]} nodes the one reached, and those at which the path then stays
 * @property {Ken.Node} reached the first of those; if it is a repeat, with the names that this step leaves
 * @property {number} [repeats] the step that led to the same node; this one is then the last
 */

/** @param {Ken.Move} move @param {Ken.Outcome} outcome */
function spellOutcome(move, outcome) {
  const sensed = outcome.values ?? outcome.sensed;
  if (outcome.case) return `; case ${outcome.case.join(", ")}`;
  if (outcome.when) return `, then ${outcome.when.join(" and ")}`;
  if (move.outcomes.some(each => each.when)) return ", otherwise";
  return sensed?.length ? `=${sensed.join(",")}` : "";
}

/**
 * branchesOf gives each branch a label of its own, even if the agent cannot tell them apart.
 * @param {Ken.Node} node @param {Ken.Node[]} nodes
 * @returns {NodeBranch[]}
 */
function branchesOf(node, nodes) {
  const branches = (node.moves ?? []).flatMap(move => move.outcomes.map(outcome => ({
    move, outcome, to: outcome.to,
    label: move.action + spellOutcome(move, outcome) + (move.line ? `, at line ${move.line}` : ""),
  })));
  for (const label of new Set(branches.map(branch => branch.label))) {
    const alike = branches.filter(branch => branch.label === label), aims = new Set(alike.map(({to}) => nodes[to].shows));
    if (alike.length === 1) continue;
    const differInAim = aims.size === alike.length && !aims.has(undefined);
    for (const [i, branch] of alike.entries()) branch.label += differInAim ? `, to show ${nodes[branch.to].shows}` : ` (way ${i + 1})`;
  }
  return node.stays === undefined || branches.length === 0 ? branches : [...branches, {label: "no move: stay", to: node.stays}];
}

/**
 * unrenamed gives a node the names that a branch has for its objects.
 * @param {Ken.Node} node @param {NodeBranch} branch
 * @returns {Ken.Node}
 */
function unrenamed(node, {outcome}) {
  if (!outcome?.renaming) return node;
  const original = new Map(Object.entries(outcome.renaming).map(([name, inNode]) => [inNode, name]));
  return JSON.parse(JSON.stringify(node).replace(/#\d+/g, name => original.get(name) ?? name));
}

/**
 * walk follows the picks, one for each fork. Past those it takes the first branch that leads somewhere new.
 * @param {Ken.Node[]} nodes @param {NodeBranch[]} starts @param {number[]} picks
 */
function walk(nodes, starts, picks) {
  /** @type {Step[]} */
  const steps = [];
  /** @type {Map<number, number>} */
  const stepOf = new Map();
  for (let options = starts, forks = 0; options.length > 0;) {
    const picked = options.length > 1 ? options[picks[forks++]] : undefined;
    const branch = picked ?? options.find(option => !stepOf.has(option.to)) ?? options[0];
    const repeats = stepOf.get(branch.to), reached = repeats === undefined ? nodes[branch.to] : unrenamed(nodes[branch.to], branch);
    /** @type {Step} */
    const step = {branch, options, nodes: [branch.to], reached, repeats};
    steps.push(step);
    for (let at = branch.to; step.repeats === undefined;) {
      const {moves, stays} = nodes[at];
      stepOf.set(at, steps.length - 1);
      if (moves || stays === undefined) break;
      step.repeats = stepOf.get(stays);
      step.nodes.push(at = stays);
    }
    options = step.repeats === undefined ? branchesOf(nodes[step.nodes[step.nodes.length - 1]], nodes) : [];
  }
  return steps;
}

/** isRetold reports whether a step leads straight to the node of an earlier one. @param {Step} step */
const isRetold = step => step.repeats !== undefined && step.nodes.length === 1;

/** @param {Step} step @param {Ken.Node[]} nodes */
const nodesOf = (step, nodes) => [step.reached, ...step.nodes.slice(1).map(number => nodes[number])];

/**
 * picksOf is the inverse of walk.
 * @param {Step[]} steps
 */
const picksOf = steps => steps.filter(step => step.options.length > 1).map(step => step.options.indexOf(step.branch));

/** @param {number} step */
const afterStep = step => step === 0 ? "at the start" : `after step ${digits(step)}`;
