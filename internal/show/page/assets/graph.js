// The graph view shows one state, with its facts and its moves, beside a map. Its keys in the address are state, and
// via for the way there, as in state=5&via=3.1.2: from state 3 by its first move and second outcome. Without them it
// follows the stepper.

/** @typedef {{from: number, move: Ken.DrawnMove, outcome: Ken.DrawnOutcome, via: string}} Way */
/** @typedef {{state: string | null, via: string | null}} GraphPlace */

const MOVES_AT_FIRST = 14, SOURCES_AT_FIRST = 8, CHANGES_OF_A_MOVE = 5;

/** @param {Way} way */
const spellWay = ({move, outcome}) => move.action + (outcome.which ?? "");

/** @param {Ken.DrawnState[]} states @returns {Way[]} */
const waysOf = states => states.flatMap((state, from) => (state.moves ?? []).flatMap((move, m) =>
  move.outcomes.map((outcome, o) => ({from, move, outcome, via: `${from + 1}.${m + 1}.${o + 1}`}))));

/**
 * arrowsOf bundles the ways between the same two states. A label names the step that the evidence takes, or else the first.
 * @param {Way[]} ways @param {Ken.Node[]} nodes @param {number[]} stateOf @returns {Arrow[]}
 */
function arrowsOf(ways, nodes, stateOf) {
  const taken = new Map(nodes.flatMap((node, i) => (node.moves ?? []).flatMap(move => move.outcomes.map(o => [`${stateOf[i]}>${stateOf[o.to]}`, move.action]))));
  /** @type {Map<string, Way[]>} */
  const bundles = new Map();
  for (const way of ways.filter(way => way.outcome.to >= 0)) {
    const key = `${way.from}>${way.outcome.to}`, bundle = bundles.get(key) ?? [];
    bundles.set(key, way.move.action === taken.get(key) ? [way, ...bundle] : [...bundle, way]);
  }
  return [...bundles].map(([key, bundle]) => {
    const steps = [...new Set(bundle.map(spellWay))], more = steps.length > 1 ? ` +${steps.length - 1}` : "";
    const {which = ""} = bundle[0].outcome, tail = (which.length <= LONGEST_LABEL / 3 ? which : "") + more; // it tells arrows apart
    const label = steps[0].length + more.length > LONGEST_LABEL ? `${steps[0].slice(0, LONGEST_LABEL - tail.length - 1)}…${tail}` : steps[0] + more;
    return {from: bundle[0].from, to: bundle[0].outcome.to, steps, label, isEvent: bundle.every(way => way.move.event), isEvidence: taken.has(key)};
  });
}

/** @param {string} text @param {Record<string, string>} renaming */
const renamedText = (text, renaming) => text.replace(/#\d+/g, name => renaming[name] ?? name);

/** @param {Record<string, string>} renaming */
const spellRenaming = renaming => Object.entries(renaming).map(([from, to], i) => `${from} ${i === 0 ? "is called " : "is "}${to}`).join(", ");

/**
 * changesOn compares the two ends of a way, in the names of the state that it leaves.
 * @param {Way} way @param {Ken.DrawnState[]} states
 */
function changesOn({from, outcome}, states) {
  const back = Object.fromEntries(Object.entries(outcome.renaming ?? {}).map(([before, after]) => [after, before]));
  /** @param {string[]} facts */
  const restore = facts => facts.map(fact => renamedText(fact, back));
  const after = states[outcome.to].belief;
  return changes(states[from].belief, {known: restore(after.known), unsure: restore(unsureFacts(after)), names: restore(after.names ?? [])});
}

/**
 * wayEffect shows at most so many of the facts that change on a way, and any change in the number of worlds.
 * @param {Way} way @param {Ken.DrawnState[]} states @param {Words} words @param {number} most
 */
function wayEffect(way, states, words, most) {
  const {gained, lost, doubted, assigned} = changesOn(way, states);
  /** @param {"gained" | "lost" | "doubted"} kind @param {string} sign @param {string[]} facts */
  const chips = (kind, sign, facts) => facts.map(fact => el(`span.fact.${kind}`, {title: words[kind]}, `${sign} ${fact}`));
  const all = [
    ...assigned.map(change => el("span.fact.assigned", change)),
    ...chips("gained", "+", gained.filter(fact => !placeOf(fact))), ...chips("lost", "−", lost), ...chips("doubted", "?", doubted),
  ];
  const [before, after] = [way.from, way.outcome.to].map(i => worldCount(states[i].belief));
  const shown = all.length > most ? most - 1 : most;
  return el("span.facts", all.slice(0, shown), all.length > shown && el("span.fact.soft", `and ${digits(all.length - shown)} more`),
    before !== after ? el("span.soft", `${counted(after, words.world)}, from ${digits(before)}`) : all.length === 0 && el("span.soft", after === 1 ? "no fact shown changes" : "no fact shown becomes true, false or unsure"));
}

/**
 * offTheMap names the outcomes of a move whose states are not drawn.
 * @param {Ken.DrawnMove} move
 */
function offTheMap({action, outcomes, omitted = 0}) {
  const off = outcomes.filter(outcome => outcome.to < 0), [count, all] = [off.length + omitted, outcomes.length + omitted];
  const named = off.flatMap(outcome => outcome.which?.replace(/^[=;] ?/, "") ?? []);
  return count > 0 && el("p.way.off.soft", el("span.mono", action), " leads off the map", all > 1 && ` in ${digits(count)} of ${digits(all)} outcomes`,
    named.length > 0 && [": ", el("span.mono", named.join("; "), omitted > 0 && "; …")]);
}

/**
 * firstAndRest lists so many items, and folds the others away.
 * @param {string} spec @param {HTMLElement[]} items @param {number} most
 */
const firstAndRest = (spec, items, most) =>
  [el(spec, items.slice(0, most)), items.length > most && el("details", el("summary.soft", `${digits(items.length - most)} more`), el(spec, items.slice(most)))];

/**
 * graphView lets the reader walk through a drawing. Its mark method says which node of the evidence a stepper is at.
 * @param {Ken.Drawing} drawing @param {Ken.Evidence | null | undefined} evidence @param {Words} words @param {Ken.Count} total
 */
function graphView(drawing, evidence, words, total) {
  const states = drawing.states ?? [], stateOf = drawing.evidence ?? [], inEvidence = new Set(stateOf.filter(i => i >= 0));
  const title = el("h2", `Graph of ${words.state}s`), isPartial = states.some(state => state.open) || isRounded(total) || total > states.length;
  if (states.length === 0) return Object.assign(card(title, el("p.soft", "A limit was reached before anything was drawn.")), {mark() {}});

  const ways = waysOf(states), arrows = arrowsOf(ways, evidence?.nodes ?? [], stateOf);
  const map = graphMap(states, arrows, inEvidence, words, i => go({state: String(i + 1), via: null}));
  const heading = el("h3.here", {tabindex: -1}), remarks = el("span.row"), body = el("div.stack");
  const back = el("button.control.retrace", {click: retrace}, "← Back");
  /** @type {GraphPlace[]} The places that Back leads through, and last the current one. */
  let trail = [];
  /** @type {number | undefined} */
  let node;

  /** @param {number} i */
  const name = i => `${words.state} ${i + 1}`;
  /** @param {number} i */
  const number = i => el(`span.number.${inEvidence.has(i) ? "evidence" : ""}`, i + 1);
  const picked = () => (address.number("state", 1, states.length) ?? 0) - 1;
  const arrival = () => ways.find(way => way.via === address.get("via") && way.outcome.to >= 0 && way.outcome.to === picked());

  /** @returns {GraphPlace | undefined} */
  function wayBack() {
    const way = arrival(); // which outlasts a reload
    return trail.at(-2) ?? (way && {state: String(way.from + 1), via: null});
  }

  function retrace() {
    const place = wayBack();
    if (!place) return;
    trail.splice(-2);
    go(place);
  }

  /** @param {GraphPlace | undefined} place */
  const isCurrent = place => place?.state === address.get("state") && place.via === address.get("via");

  /** @param {GraphPlace} place */
  function go(place) {
    address.push(place);
    show();
  }

  /** @param {string} spec @param {GraphPlace} place @param {Part[]} parts */
  const leadTo = (spec, place, ...parts) => el(spec, {click: () => { go(place); heading.focus(); }}, parts);

  /** @param {Way} way */
  function wayView(way) {
    const {move, outcome} = way, count = move.outcomes.length + (move.omitted ?? 0);
    const step = el("span.step", el("span.mono", move.action, outcome.which && el("b", outcome.which)),
      count > 1 && !outcome.which && el("span.soft", ` outcome ${move.outcomes.indexOf(outcome) + 1} of ${digits(count)}`), move.line !== undefined && el("span.soft", ` at line ${move.line}`));
    return leadTo("button.way", {state: String(outcome.to + 1), via: way.via}, step,
      el("span.target.soft", outcome.to === way.from ? "back to " : "to ", number(outcome.to)),
      wayEffect(way, states, words, CHANGES_OF_A_MOVE), outcome.renaming && el("span.soft.renaming", `There, ${spellRenaming(outcome.renaming)}.`));
  }

  /** @param {number} here */
  function movesView(here) {
    const {moves = [], omitted, open, stuck} = states[here], out = ways.filter(way => way.from === here && way.outcome.to >= 0);
    if (open && moves.length === 0) return el("p.note", "A limit was reached before its moves were worked out.");
    /** @param {string} label @param {Ken.DrawnMove[]} some */
    const list = (label, some) => some.length > 0 && labelled(label, firstAndRest("ul.moves", some.map(move =>
      el("li", out.filter(way => way.move === move).map(wayView), offTheMap(move))), MOVES_AT_FIRST));
    const own = moves.filter(move => !move.event && !move.choice);
    return [
      list("Moves", own) || !omitted && el("p.note", "The agent has no move here."),
      stuck?.map(({line, reason}) => el("p.note", "The program waits at ", lineLink(line), ": ", withCode(reason), ".")),
      list("Events", moves.filter(move => move.event)),
      list("What a quantifier chooses in the evidence", moves.filter(move => move.choice)),
      omitted && el("p.note", `Not listed: ${counted(omitted, "more step")}. ${open ? "They lead off the map, or" : "They lead"} where those above do.`),
    ];
  }

  /** @param {number} here */
  function sourcesView(here) {
    const sources = arrows.filter(arrow => arrow.to === here && arrow.from !== here).map(({from, steps}) =>
      leadTo("button.control.origin", {state: String(from + 1), via: null}, number(from), " ", el("span.mono", steps[0]), steps.length > 1 && el("span.soft", ` +${steps.length - 1}`)));
    return sources.length > 0 && labelled(isPartial ? "Reached on the map from" : "Reached from", firstAndRest("div.row", sources, SOURCES_AT_FIRST));
  }

  /** @param {number} here */
  function stateView(here) {
    const way = arrival(), {belief} = states[here], renaming = way?.outcome.renaming;
    const ofStep = picked() < 0 && node !== undefined && spellRenaming(drawing.renamings?.[node] ?? {});
    return [
      way && el("div.note.arrival.stack.tight", el("p", `From ${name(way.from)} by ${way.move.event ? "the event " : ""}`, el("code", spellWay(way))),
        wayEffect(way, states, words, 4 * CHANGES_OF_A_MOVE), renaming && el("p", el("b", "Names change: "), `here, ${spellRenaming(renaming)}.`)),
      ofStep && el("p.note", el("b", "Names differ from the step's: "), `here, ${ofStep}.`),
      belief.chosen && el("p", el("span.soft", "With "), el("code", belief.chosen.map(spellBinding).join(", "))),
      programView(belief),
      beliefView(belief, words, {fresh: way ? changesOn(way, states).gained.map(fact => renamedText(fact, renaming ?? {})) : []}),
      movesView(here), sourcesView(here),
    ];
  }

  function show() {
    const ofStep = node === undefined ? 0 : stateOf[node] ?? -1, here = picked() < 0 ? ofStep : picked();
    if (!isCurrent(trail.at(-1))) trail.push({state: address.get("state"), via: address.get("via")});
    disable(back, !wayBack());
    replace(heading, here < 0 ? "Off the map" : capitalised(name(here)));
    replace(remarks, el("span.soft", [states[here]?.initial && "a start", node !== undefined && picked() < 0 && here >= 0 && "at the step above"].filter(Boolean).join(", ")),
      node !== undefined && picked() >= 0 && leadTo("button.control.rejoin", {state: null, via: null}, "Return to the step"));
    replace(body, here < 0 ? el("p.note", `The ${words.state} of the step above is not on the map, which has only a part of the evidence. Pick another to go on from there.`) : stateView(here));
    map.show(here);
  }

  const size = counted(states.length, words.state), found = isRounded(total) || total > states.length ? `, of ${digits(total)} found` : "";
  const marks = [["+", words.gained], ["−", words.lost], ...states.some(state => worldCount(state.belief) !== 1) ? [["?", words.doubted]] : []];
  const view = card(title,
    el("p.soft.extent", isPartial ? `Part of the graph: ${size} ${inEvidence.size > 0 ? "around the evidence" : "nearest the start"}${found}.` : `The whole graph: ${size}.`,
      states.some(state => state.belief.names) && ` #1, #2… are objects that are no constants, and each ${words.state} numbers them anew.`,
      words !== MEMORY_WORDS && " A move may stand for others that must do the same, up to renaming.",
      ` Changes are marked ${marks.map(([sign, meaning]) => `${sign}\u00a0(${meaning})`).join(", ")}.`),
    el("div.explorer", el("div.panes", el("div.picked.stack", el("div.row", back, heading, remarks), body), map.node)));
  address.watch(view, () => {
    if (isCurrent(trail.at(-2))) trail.pop();
    show();
  });
  show();
  return Object.assign(view, {
    /** @param {number} to */
    mark(to) {
      if (picked() < 0) trail = [];
      node = to;
      show();
    },
  });
}
