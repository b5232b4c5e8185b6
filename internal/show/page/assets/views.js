// The cards of a property and of a graph.

/**
 * evidenceCards shows evidence in a stepper, and the graph around it.
 * @param {string} title @param {Ken.Evidence | undefined} evidence @param {Ken.Drawing | null} drawing
 * @param {Omit<Story, "evidence">} telling @param {Ken.Count} total the states found, or 0
 */
function evidenceCards(title, evidence, drawing, telling, total = 0) {
  const {unlisted} = telling.caption, words = wordsDespite(unlisted, telling.words), nodes = evidence?.nodes;
  const graph = drawing && graphView(drawing, evidence, words, total);
  return [
    nodes && card(el("h2", title), stepper({...telling, words, evidence: {...evidence, nodes}}, graph?.mark),
      nodes.some(node => node.belief?.names) && el("p.soft.names", "#1, #2… are names: distinct objects that are no constants, and that the agent can refer to."),
      nodes[0].belief && unlistedView(unlisted, words)),
    graph && fill(graph, [!nodes && unlistedView(unlisted, words)]),
  ];
}

/** @param {Ken.Growth | undefined} growth @param {Ken.Caption} caption @param {Words} words */
function growthCards(growth, caption, words) {
  return growth && [
    card(el("h2", "The beliefs keep growing"), el("p", sentence(growth.why)), el("p.note", withCode(`To settle it, ${growth.advice}.`))),
    evidenceCards("How they start to grow", growth.trace, null, {caption, words}),
  ];
}

/** @param {Ken.Property} property */
function evidenceTitle({evidence, verdict}) {
  const noun = verdict === "true" ? "Witness" : "Counterexample";
  if (evidence?.nodes?.some(node => node.exhausts && node.moves)) return "Proof by cases";
  return evidence?.kind === "lasso" ? `${noun}, with a loop` : evidence?.kind === "branching" ? `${noun}, with branches` : noun;
}

/**
 * startCard has the initial belief with all its fluents, which evidence may not.
 * @param {Ken.Initial} initial @param {Ken.Unlisted} unlisted @param {boolean} open
 */
function startCard({belief, hidden_actions, unknown_individuals}, unlisted, open) {
  return el("details.card.start", {open}, el("summary", el("h2", "What the agent knows at the start")), el("div.stack",
    belief ? [beliefView(belief, wordsDespite(unlisted, BELIEF_WORDS)), unlistedView({...unlisted, hidden: undefined}, BELIEF_WORDS)] :
      el("p.soft", "The initial worlds have too many facts to list."),
    unknown_individuals && el("p.soft", "Worlds that differ only in who the unknown individuals are count as one."),
    hidden_actions && el("p.soft", "This is before any hidden action. Those may add more worlds.")));
}

/** @param {Ken.Check} check @param {Ken.Property} p @param {Ken.Drawing | null} drawing @param {Ken.Caption} caption */
function propertyCards(check, p, drawing, caption) {
  const words = check.cells ? MEMORY_WORDS : p.offline ? WORLD_WORDS : BELIEF_WORDS;
  const restsOnAll = p.evidence?.kind === "whole graph" && !p.abstraction;
  return [
    card(el("div.row", badge(p.verdict), el("h2.property", p.name), p.program && el("span.soft", `of ${p.program}`), p.offline && el("span.soft", "offline")),
      p.name !== p.formula && el("code.formula", p.formula),
      el("p.soft", sentence(p.reason), restsOnAll && ` There is no trace to step through: the verdict rests on all the ${words.state}s that were explored.`),
      p.verdict !== "unknown" && methodView(p),
      warningsAbout(check, p.name),
      !p.evidence?.nodes && p.evidence?.notes?.map(noteView)),
    growthCards(p.growth, caption, words),
    evidenceCards(evidenceTitle(p), p.evidence, drawing, {caption, words}, p.abstraction ? 0 : p.states),
    check.initial && startCard(check.initial, caption.unlisted_at_start, !p.evidence?.nodes && !drawing),
  ];
}

/** @param {Ken.Graph} graph @param {Ken.Drawing | null} drawing @param {Ken.Caption} caption */
function graphPage(graph, drawing, {unlisted}) {
  const words = graph.cells ? MEMORY_WORDS : graph.offline ? WORLD_WORDS : BELIEF_WORDS;
  return [
    card(el("div.row", graph.complete ? badge("true", "complete") : badge("unknown", "incomplete"),
      el("h2", capitalised(`${graph.complete ? "" : "at least "}${counted(graph.states, words.state)} and ${counted(graph.transitions, "transition")}`))),
    graph.reason && el("p.soft", sentence(graph.reason)),
    (graph.warnings ?? []).map(w => warning(w.message)),
    (unlisted.derived || unlisted.hidden) && unlistedView(unlisted, words)),
    drawing ? graphView(drawing, null, wordsDespite(unlisted, words), graph.states) : card(el("p.soft", `No ${words.state} is drawn, as none was asked for or a limit came first.`)),
  ];
}
