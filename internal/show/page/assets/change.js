// How a belief differs from the one before. The text has the same rules, in report/belief.go.

/** role drops the numbers of unknown individuals, which do not carry over. @param {string} fact */
const role = fact => fact.replace(/\?\d+/g, "?");

/** placeOf gives Level(Small) for the fact Level(Small) = 3, and "" for a fact of a relation. @param {string} fact */
const placeOf = fact => fact.match(/^(.*) = [^ )]+$/)?.[1] ?? "";

/** @param {Ken.Belief} belief */
const unsureFacts = belief => belief.unsure ?? [...new Set(belief.alternatives?.flat())];

/**
 * standings has a fact of each role that may hold.
 * @param {Ken.Belief} belief
 * @returns {Map<string, {fact: string, sure: boolean}>}
 */
function standings(belief) {
  const status = new Map(unsureFacts(belief).map(fact => [role(fact), {fact, sure: false}]));
  for (const fact of belief.known) status.set(role(fact), {fact, sure: true});
  return status;
}

/**
 * changes lists the facts that are now true, false and unsure, and the functions that have a new value. The old value
 * of such a function is not among the facts lost.
 * @param {Ken.Belief} before @param {Ken.Belief} after
 */
function changes(before, after) {
  const [was, is] = [standings(before), standings(after)];
  const changed = [...is].filter(([key, now]) => was.get(key)?.sure !== now.sure).map(([, now]) => now);
  const gained = changed.filter(c => c.sure).map(c => c.fact);

  // A name that the belief has dropped may be any unknown individual, so its facts need not have become false.
  const dropped = new Set(before.names?.filter(name => !after.names?.includes(name)));
  const anonymous = (/** @type {string} */ fact) => role(fact.replace(/#\d+/g, name => dropped.has(name) ? "?" : name));
  const missing = [...was].filter(([key]) => !is.has(key)).map(([, then]) => then);
  const blurred = missing.filter(then => then.sure && is.has(anonymous(then.fact)));
  const gone = missing.map(then => then.fact).filter(fact => !is.has(anonymous(fact)));

  const valueOf = (/** @type {string} */ fact) => fact.slice(placeOf(fact).length + " = ".length);
  const oldValues = new Map([...was].map(([key, then]) => [placeOf(key), then.sure ? valueOf(then.fact) : "unsure"]));
  const withValue = new Set([...is.keys()].map(placeOf));
  const newValues = new Map([
    ...gone.map(placeOf).filter(place => !withValue.has(anonymous(place))).map(place => /** @type {const} */ ([place, "none"])),
    ...gained.map(fact => /** @type {const} */ ([placeOf(fact), valueOf(fact)])),
  ].filter(([place]) => place));
  const assigned = new Set([...newValues.keys()].map(role));
  return {
    gained,
    doubted: [...changed.filter(c => !c.sure), ...blurred].map(c => c.fact),
    lost: gone.filter(fact => !assigned.has(placeOf(role(fact)))),
    assigned: [...newValues].map(([place, value]) => `${place}: ${oldValues.get(role(place)) ?? "none"} → ${value}`),
  };
}

/** @param {Ken.Belief} before @param {Ken.Belief} after @param {Words} words */
function changeView(before, after, words) {
  const {gained, lost, doubted, assigned} = changes(before, after);
  const said = new Set(before.constraints?.map(c => c.text)), isNoNews = new Set([...before.free ?? [], ...doubted]);
  const [worldsBefore, worlds] = [worldCount(before), worldCount(after)];
  const rows = [
    factRow("new value", assigned, "assigned"),
    factRow(words.gained, gained.filter(fact => !placeOf(fact)), "gained"),
    factRow(words.lost, lost, "lost"),
    factRow(words.doubted, doubted, "doubted"),
    factRow("now free", (after.free ?? []).filter(fact => !isNoNews.has(fact)), "doubted"),
    factRow("now known", (after.constraints ?? []).map(c => c.text).filter(text => !said.has(text))),
    worlds !== worldsBefore && el("p.soft", `${capitalised(counted(worlds, words.world))} now, and ${digits(worldsBefore)} before.`),
  ];
  return labelled("What the step changed", rows.some(Boolean) ? rows : el("p.soft", "None of the facts shown becomes true, false or unsure."));
}
