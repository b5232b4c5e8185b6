// What the beliefs on a page leave out, and how the page says so.

const MOST_STEADY_FACTS_IN_PLACE = 12;

/**
 * wordsDespite never says that no fact is true, if some that are not listed may be.
 * @param {Ken.Unlisted} unlisted @param {Words} words
 * @returns {Words}
 */
function wordsDespite({ignored, derived}, words) {
  return ignored || derived ? {...words, nothing: words.nothing.replace(/\.$/, ", of the fluents that are shown.")} : words;
}

/** @param {Ken.Unlisted} unlisted @param {Words} words */
function unlistedView({ignored, derived, hidden}, words) {
  const names = (/** @type {string[]} */ all) => el("code", all.join(", "));
  return words !== MEMORY_WORDS && el("p.soft.unlisted",
    `A fact that is not listed is false${ignored || derived ? ", with these exceptions" : ""}. `,
    ignored && ["Left out, since they cannot affect the answer: ", names(ignored), ". "],
    derived && ["Not listed, since they are derived from the other facts: ", names(derived), ". "],
    hidden && words.state !== WORLD_WORDS.state && ["The hidden actions (", names(hidden), ") are no steps: each belief already has every world that they could have led to."]);
}

/**
 * steadyFacts finds those that are known at every node. If they are many, they would bury the few that change, and so
 * are taken out of each belief and folded away in one view. Those with a name stay, as a step may rename it.
 * @param {Ken.Node[]} nodes @param {Ken.Unlisted} unlisted
 */
function steadyFacts(nodes, unlisted) {
  const {unchanging = []} = unlisted;
  let common = new Set(nodes.length > 1 ? nodes[0].belief?.known.filter(fact => !fact.includes("#")) : []);
  for (const node of nodes) common = new Set(node.belief?.known.filter(fact => common.has(fact)));
  const all = [...unchanging, ...common], isFolded = all.length > MOST_STEADY_FACTS_IN_PLACE;
  return {
    /** @param {Ken.Belief} belief */
    without: belief => ({...belief, known: isFolded ? belief.known.filter(fact => !common.has(fact)) : [...belief.known, ...unchanging]}),
    /** @param {Words} words */
    words: words => isFolded ? {...words, known: `${words.known}, beside the ${digits(all.length)} facts that hold throughout`, nothing: "No others to list."} : words,
    view: isFolded && el("details.steady", el("summary", `${digits(all.length)} facts hold throughout`), factList(all)),
  };
}
