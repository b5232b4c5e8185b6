// evidenceCards shows evidence in a stepper, and the graph around it.
function evidenceCards(title, evidence, drawing, words, {total = 0, ending = null} = {}) {
  const graph = drawing && graphView(drawing, evidence, words, total);
  const omitted = evidence?.fluents && el("p.soft", `Fluents shown: ${evidence.fluents.join(", ") || "none"}.`);
  return [
    evidence?.nodes && card(el("h2", title), stepper(evidence, words, {ending, onStep: graph?.mark}), omitted),
    graph,
  ];
}

function growthCards(growth, words) {
  return growth && [
    card(el("h2", "The beliefs keep growing"), el("p", sentence(growth.why)), el("p.note", withCode(`To settle it, ${growth.advice}.`))),
    evidenceCards("How they grow", growth.trace, null, words, {ending: "and so on"}),
  ];
}

function evidenceTitle(property) {
  const evidence = property.evidence, noun = property.verdict === "true" ? "Witness" : "Counterexample";
  if (evidence?.nodes?.some(node => node.exhausts && node.moves)) return "Proof by cases";
  return {lasso: `${noun}, with a loop`, branching: `${noun}, with branches`}[evidence?.kind] ?? noun;
}

// propertyCards shows one property of a check.
function propertyCards(check, p, drawing) {
  const words = check.cells ? MEMORY_WORDS : p.offline ? WORLD_WORDS : BELIEF_WORDS;
  return [
    card(el("div.row", badge(p.verdict), el("h2.property", p.name), p.program && el("span.soft", `of ${p.program}`), p.offline && el("span.soft", "offline")),
      p.name !== p.formula && el("code.formula", p.formula),
      el("p.soft", sentence(p.reason), p.evidence?.kind === "whole graph" && " No trace can show the verdict: it rests on the graph as a whole."),
      warningsAbout(check, p.name)),
    growthCards(p.growth, words),
    evidenceCards(evidenceTitle(p), p.evidence, drawing, words, {total: p.abstraction ? 0 : p.states}),
  ];
}

function graphPage(graph, [drawing]) {
  const words = graph.cells ? MEMORY_WORDS : graph.offline ? WORLD_WORDS : BELIEF_WORDS;
  return [
    card(el("div.row", graph.complete ? badge("true", "complete") : badge("unknown", "incomplete"),
      el("h2", capitalised(`${graph.complete ? "" : "at least "}${counted(graph.states, words.state)} and ${counted(graph.transitions, "transition")}`))),
    graph.reason && el("p.soft", sentence(graph.reason))),
    drawing && graphView(drawing, null, words, graph.states),
  ];
}

// bareEvidence stands in for beliefs that are too large to list.
function bareEvidence(plan) {
  const policy = plan.policy ?? [...plan.plan.map((action, i) => ({action, line: plan.lines?.[i], outcomes: [{to: i + 1}]})), {}];
  const steps = node => [...node.action ? [node] : [], ...node.events ?? []];
  return {kind: "branching", starts: [0], nodes: policy.map(node => steps(node).length > 0 ? {moves: steps(node)} : {})};
}

function planTitle(plan) {
  if (plan.cyclic) return plan.strong_cyclic ? "It may retry, and can always still reach the goal" : "It has cycles, and every fair path reaches the goal";
  const steps = `${plan.policy ? "At most " : ""}${counted(plan.steps, "step")}`;
  if (plan.cost === undefined) return `${steps}, ${plan.optimal ? "and none is shorter" : "not proved shortest"}`;
  const bound = plan.cost_at_least === undefined ? "" : `: any costs at least ${plan.cost_at_least}`;
  return `${steps} and cost ${plan.cost}, ${plan.optimal ? "and none is cheaper" : `not proved cheapest${bound}`}`;
}

function planPage(plan, [drawing]) {
  const head = (verdict, label, text) => el("div.row", badge(verdict, label), el("h2", text));
  const reason = [plan.goal && el("code.formula", plan.goal), plan.reason ? el("p.soft", sentence(plan.reason)) : null];
  if (plan.result === "none") {
    const retries = plan.strong_cyclic ? ", not even by retrying" : plan.needs_retries ? " without retrying" : "";
    return card(head("false", "no plan", `No way of acting makes the goal known${retries}`), reason,
      plan.needs_retries && el("p.note", "A policy that retries exists."), (plan.warnings ?? []).map(w => warning(w.message)));
  }
  if (plan.result === "unknown") return [card(head("unknown", "unknown", "A limit was reached"), reason), growthCards(plan.growth, BELIEF_WORDS)];
  const kind = plan.policy ? "policy" : "plan";
  return [
    card(head("true", kind, planTitle(plan)),
      reason, !plan.evidence && el("p.soft", "The beliefs on the way are too large to list.")),
    evidenceCards(`The ${kind}`, plan.evidence ?? bareEvidence(plan), drawing, BELIEF_WORDS, {ending: "the goal is known"}),
  ];
}
