// A walk is one path through evidence, with its steps numbered as in the text and in the notes on fairness.

/**
 * @typedef {object} NodeBranch A way on from a node.
 * @property {number} to
 * @property {string} label
 * @property {Ken.Move} [move] none for a start or a stay
 * @property {Record<string, string>} [renaming]
 */

/**
 * @typedef {object} Step
 * @property {NodeBranch} branch how it came about
 * @property {NodeBranch[]} options that branch, among those that it was picked from
 * @property {number[]} nodes the one reached, and those at which the path then stays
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
 * @param {Ken.Node} node
 * @returns {NodeBranch[]}
 */
function branchesOf(node) {
  const branches = (node.moves ?? []).flatMap(move => move.outcomes.map(outcome => ({
    move, to: outcome.to, renaming: outcome.renaming,
    label: move.action + spellOutcome(move, outcome) + (move.line ? `, at line ${move.line}` : ""),
  })));
  const labels = branches.map(branch => branch.label);
  for (const [i, label] of labels.entries()) {
    if (labels.indexOf(label) !== labels.lastIndexOf(label)) branches[i].label += ` (way ${labels.slice(0, i + 1).filter(each => each === label).length})`;
  }
  return node.stays === undefined || branches.length === 0 ? branches : [...branches, {label: "no move: stay", to: node.stays}];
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
    /** @type {Step} */
    const step = {branch, options, nodes: [branch.to], repeats: stepOf.get(branch.to)};
    steps.push(step);
    for (let at = branch.to; step.repeats === undefined;) {
      const {moves, stays} = nodes[at];
      stepOf.set(at, steps.length - 1);
      if (moves || stays === undefined) break;
      step.repeats = stepOf.get(stays);
      step.nodes.push(at = stays);
    }
    options = step.repeats === undefined ? branchesOf(nodes[step.nodes[step.nodes.length - 1]]) : [];
  }
  return steps;
}

/**
 * picksOf is the inverse of walk.
 * @param {Step[]} steps
 */
const picksOf = steps => steps.filter(step => step.options.length > 1).map(step => step.options.indexOf(step.branch));

/** @param {number} step */
const afterStep = step => step === 0 ? "at the start" : `after step ${digits(step)}`;
