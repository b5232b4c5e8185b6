// A belief: what is known, and then its worlds or, for a large one, its free facts and constraints.

const WORLDS_A_PAGE = 12;
const FACTS_AT_FIRST = 80;

const BELIEF_WORDS = {
  state: "belief", world: "possible world", known: "Known", nothing: "No fact is known to be true.",
  gained: "now true", lost: "now false", doubted: "now unsure",
};
/** @typedef {typeof BELIEF_WORDS & {shared?: string}} Words With several worlds, `shared` stands for `known`. */
const WORLD_WORDS = {...BELIEF_WORDS, state: "world", known: "True", nothing: "Every fact is false."};
const MEMORY_WORDS = {
  state: "state", world: "alternative", known: "In memory", shared: "In every alternative", nothing: "Nothing.",
  gained: "gains", lost: "loses", doubted: "in some alternatives",
};

/** @param {Ken.Belief} belief */
const worldCount = belief => belief.worlds ?? Math.max(1, (belief.alternatives ?? []).length + (belief.omitted ?? 0));

/**
 * decidingWorld returns the number, from 0, of the world that decides an atom, or -1.
 * @param {Ken.Belief} belief @param {Ken.Claim} atom
 */
function decidingWorld(belief, atom) {
  const facts = atom.world?.join("\n");
  return (belief.alternatives ?? []).findIndex(world => world.join("\n") === facts);
}

/**
 * factList shows the first facts, and the rest on request.
 * @param {string[]} facts @param {(fact: string) => string} kind gives the class of each
 */
function factList(facts, kind = () => "") {
  const list = el("div.facts");
  /** @param {boolean} all @returns {HTMLElement} */
  const show = all => replace(list,
    facts.slice(0, all ? facts.length : FACTS_AT_FIRST).map(fact => el(`span.fact.${kind(fact)}`, fact)),
    facts.length > FACTS_AT_FIRST && el("button.link", {click: () => show(!all)}, all ? "fewer" : `… ${digits(facts.length - FACTS_AT_FIRST)} more`));
  return show(false);
}

/** @param {string} label @param {string[]} facts @param {string} kind */
const factRow = (label, facts, kind = "") => facts.length > 0 && el("div.fact-row", el("span.soft", label), factList(facts, () => kind));

/**
 * @param {Ken.Belief} belief @param {Words} words
 * @param {{fresh?: string[], decisive?: number[]}} marks the facts that are new, and the worlds that decide an atom
 */
function beliefView(belief, words, {fresh = [], decisive = []} = {}) {
  const isFresh = new Set(fresh), worlds = counted(worldCount(belief), words.world);
  const hasUnknowns = [...belief.known, ...unsureFacts(belief)].some(fact => /[( ]\?\d/.test(fact));
  return el("div.stack.belief",
    labelled(belief.alternatives && words.shared || words.known, belief.known.length > 0 ? factList(belief.known, fact => isFresh.has(fact) ? "gained" : "") : el("p.soft", words.nothing)),
    belief.worlds !== undefined && labelled(`${worlds}, too many to list`, factoredView(belief)),
    belief.alternatives && labelled(`${worlds}, by their differences`, worldsView(belief, belief.alternatives, decisive)),
    hasUnknowns && el("p.soft", `?1, ?2… are unknown individuals: distinct, and no constant${belief.names ? " nor " + belief.names.join(", ") : ""}.`));
}

/** @param {Ken.Belief} belief */
function factoredView({free, free_text, constraints}) {
  return [
    free && el("div.free", factRow("free", free_text ?? free)),
    constraints && el("div.constraints", factRow("such that", constraints.map(c => c.text))),
    el("p.soft", free && "A free fact may be true or false, whatever the others are. ", constraints && "Every world meets all the constraints."),
  ];
}

/**
 * worldsView has a column for each world and a row for each unsure fact, a page of worlds at a time.
 * @param {Ken.Belief} belief @param {string[][]} worlds @param {number[]} decisive
 */
function worldsView(belief, worlds, decisive) {
  const view = el("div.stack.tight"), unsure = unsureFacts(belief), {omitted = 0} = belief;
  const tint = (/** @type {number} */ i) => decisive.includes(i) ? "decisive" : "";

  /** @param {number} first */
  function show(first) {
    const page = range(first, Math.min(first + WORLDS_A_PAGE, worlds.length)), sets = page.map(i => new Set(worlds[i]));
    const facts = unsure.filter(fact => sets.some(set => set.has(fact))).sort(new Intl.Collator("en", {numeric: true}).compare);
    /** @param {string} label @param {number} to */
    const turn = (label, to) => el("button.control.turn", {click: () => show(to), disabled: to < 0 || to >= worlds.length}, label);
    replace(view,
      scrolling("Worlds", el("table.worlds",
        el("thead", el("tr", el("th", {scope: "col"}, "fact"), page.map(i => el(`th.${tint(i)}`, {scope: "col"}, tint(i) && "★ ", digits(i + 1))))),
        el("tbody", facts.map(fact => el("tr", el("th.mono", {scope: "row"}, fact),
          page.map((i, column) => el(`td.${tint(i)}`, truthMark(sets[column].has(fact))))))))),
      el("p.soft.worlds-key", truthMark(true), " true, ", truthMark(false), " false", page.some(tint) && ", ★ decides a formula above", ". ",
        facts.length < unsure.length && `False in all of these: ${counted(unsure.length - facts.length, "more unsure fact")}. `,
        omitted > 0 && `The page lists only ${digits(worlds.length)}, and leaves out ${digits(omitted)}.`),
      worlds.length > WORLDS_A_PAGE && el("div.row", turn("Earlier", first - WORLDS_A_PAGE), turn("Later", first + WORLDS_A_PAGE),
        el("span.soft", `${digits(first + 1)} to ${digits(first + page.length)} of ${digits(worlds.length)}`)));
  }

  const [marked = 0] = decisive;
  show(marked - marked % WORLDS_A_PAGE);
  return view;
}

/** @param {boolean} truth */
const truthMark = truth => el(`span.mark.${truth ? "in" : "out"}`, {role: "img", "aria-label": String(truth)}, truth ? "✓" : "✗");
