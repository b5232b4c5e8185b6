const WORLDS_A_PAGE = 12;
const FACTS_AT_FIRST = 80;

const worldCount = belief => belief.worlds ?? Math.max(1, (belief.alternatives ?? []).length + (belief.omitted ?? 0));

// The numbers of unknown individuals do not carry over from one belief to the next.
const role = fact => fact.replace(/\?\d+/g, "?");

// placeOf gives Level(Small) for the fact Level(Small) = 3, and nothing for a fact of a relation.
const placeOf = fact => fact.match(/^(.*) = [^ )]+$/)?.[1];

function standings(belief) {
  const status = new Map();
  for (const facts of [belief.unsure ?? [], ...belief.alternatives ?? []]) {
    for (const fact of facts) status.set(role(fact), {fact, sure: false});
  }
  for (const fact of belief.known) status.set(role(fact), {fact, sure: true});
  return status;
}

function changes(before, after) {
  const [was, is] = [standings(before), standings(after)];
  const changed = [...is].filter(([key, now]) => was.get(key)?.sure !== now.sure).map(([, now]) => now);
  const gained = changed.filter(c => c.sure).map(c => c.fact);
  const assigned = new Set(gained.map(placeOf).filter(Boolean)); // their old values go without saying
  return {
    gained,
    doubted: changed.filter(c => !c.sure).map(c => c.fact),
    lost: [...was].filter(([key]) => !is.has(key) && !assigned.has(placeOf(key))).map(([, then]) => then.fact),
  };
}

// decidingWorld returns the number, from 0, of the world that decides an atom, or -1.
function decidingWorld(belief, atom) {
  const facts = atom.world?.join("\n");
  return (belief.alternatives ?? []).findIndex(world => world.join("\n") === facts);
}

// factList shows the first facts, and the rest on request.
function factList(facts, kind = () => "") {
  const chip = fact => el(`span.fact.${kind(fact)}`, fact);
  const list = el("div.facts", facts.slice(0, FACTS_AT_FIRST).map(chip));
  if (facts.length > FACTS_AT_FIRST) {
    list.append(el("button.fact", {click: () => replace(list, facts.map(chip))}, `… ${digits(facts.length - FACTS_AT_FIRST)} more`));
  }
  return list;
}

function changeView(before, after, words) {
  const change = changes(before, after);
  const rows = ["gained", "lost", "doubted"].filter(kind => change[kind].length > 0)
    .map(kind => el("div.row", el("span.soft", words[kind]), factList(change[kind], () => kind)));
  const said = new Set((before.constraints ?? []).map(c => c.text));
  const learnt = (after.constraints ?? []).filter(c => !said.has(c.text));
  if (learnt.length > 0) rows.push(el("div.row", el("span.soft", "now known"), factList(learnt.map(c => c.text))));
  if (worldCount(before) !== worldCount(after)) {
    rows.push(el("p.soft", `${counted(worldCount(after), words.world)}, from ${digits(worldCount(before))}`));
  }
  return labelled("What the step changed", rows.length > 0 ? rows : el("p.soft", "No fact changes its standing."));
}

// beliefView shows what is known, and then the worlds. The marks say which facts are new, and which
// worlds decide an atom.
function beliefView(belief, words, {fresh = [], decisive = []} = {}) {
  const known = belief.known.length > 0 ? factList(belief.known, fact => fresh.includes(fact) ? "gained" : "") : el("p.soft", words.nothing);
  const hasUnknowns = [belief.known, belief.unsure ?? [], ...belief.alternatives ?? []].some(facts => facts.some(fact => /[( ]\?\d/.test(fact)));
  return el("div.stack.belief",
    labelled(words.known, known),
    belief.worlds !== undefined && factoredView(belief, words),
    belief.alternatives && labelled(`${counted(worldCount(belief), words.world)}, by their differences`, worldsView(belief, decisive)),
    hasUnknowns && el("p.soft", `?1, ?2… are unknown individuals: distinct, and no constant${belief.names ? " nor " + belief.names.join(", ") : ""}.`));
}

// factoredView stands in for the worlds of a belief that is not listed.
function factoredView({worlds, free, free_text, constraints}, words) {
  return labelled(counted(worlds, words.world),
    free && el("div.row.free", el("span.soft", "free"), factList(free_text ?? free)),
    constraints && el("div.row.constraints", el("span.soft", "such that"), factList(constraints.map(c => c.text))));
}

// worldsView has a column for each world and a row for each fact in doubt, a page of worlds at a time.
function worldsView(belief, decisive) {
  const worlds = belief.alternatives;
  const view = el("div.stack.tight");
  const show = first => {
    const page = range(first, Math.min(first + WORLDS_A_PAGE, worlds.length));
    const sets = page.map(i => new Set(worlds[i]));
    const facts = [...new Set(page.flatMap(i => worlds[i]))].sort((a, b) => a.localeCompare(b, "en", {numeric: true}));
    const tint = i => decisive.includes(i) ? "decisive" : "";
    const cell = (fact, i, column) => sets[column].has(fact) ? el(`td.in.${tint(i)}`, {title: "true"}, "●") : el(`td.out.${tint(i)}`, {title: "false"}, "○");
    const turn = (to, label, enabled) => el("button.control.turn", {click: () => show(to), disabled: !enabled}, label);
    replace(view,
      el("div.scroll", el("table.worlds",
        el("thead", el("tr", el("th"), page.map(i => el(`th.${tint(i)}`, digits(i + 1))))),
        el("tbody", facts.map(fact => el("tr", el("th.mono", fact), page.map((i, column) => cell(fact, i, column))))))),
      worlds.length > WORLDS_A_PAGE && el("div.row",
        turn(first - WORLDS_A_PAGE, "Earlier", first > 0), turn(first + WORLDS_A_PAGE, "Later", first + WORLDS_A_PAGE < worlds.length),
        el("span.soft", `${digits(first + 1)} to ${digits(first + page.length)}`)),
      belief.omitted > 0 && el("p.soft", `${digits(belief.omitted)} more are not listed.`));
  };
  const [marked = 0] = decisive;
  show(marked - marked % WORLDS_A_PAGE);
  return view;
}

const BELIEF_WORDS = {
  state: "belief", world: "possible world", known: "Known", nothing: "No fact is known to be true.",
  gained: "now true", lost: "now false", doubted: "now unsure",
};
const WORLD_WORDS = {...BELIEF_WORDS, state: "world", known: "True", nothing: "Every fact is false."};
const MEMORY_WORDS = {
  state: "state", world: "alternative", known: "In memory", nothing: "Nothing.",
  gained: "gains", lost: "loses", doubted: "in some alternatives",
};
