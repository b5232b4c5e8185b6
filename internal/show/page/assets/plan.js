// The page of a plan or a policy.

/**
 * bareEvidence stands in for beliefs that are too large to list. Its nodes have none.
 * @param {Ken.Plan} plan
 */
function bareEvidence({policy, plan = [], lines}) {
  /** @type {Ken.PolicyNode[]} */
  const points = policy ?? [...plan.map((action, i) => ({action, line: lines?.[i], outcomes: [{to: i + 1}]})), {}];
  const nodes = points.map(({action, line, outcomes = [], events = []}) => {
    const moves = [...action ? [{action, line, outcomes}] : [], ...events];
    return /** @type {Ken.Node} */ (moves.length > 0 ? {moves} : {});
  });
  return {kind: "branching", starts: [0], nodes};
}

/** @param {Ken.Plan} plan @param {string | undefined} goal */
function goalView({program, goal: given}, goal) {
  const aim = program ? ["Run the program ", el("code", program), " to its end", goal && ", and then know that this is true"] : "Act so as to know that this is true";
  return labelled(given ? "Goal, in place of the file's" : "Goal",
    el("p.goal", aim, goal ? ":" : "."), goal && fill(scrolling("Goal", el("code.formula", goal)), [{class: "scroll goal"}]));
}

/** @param {Ken.Plan} plan @param {Ken.Drawing | null} drawing @param {Ken.Caption} caption */
function planPage(plan, drawing, caption) {
  const kind = plan.policy ? "policy" : "plan", isFound = plan.result === "plan", costs = caption.costs_so_far;
  const ending = [plan.program && "the program has ended", caption.goal && "the goal is known"].filter(Boolean).join(", and ");
  const heading = plan.result === "unknown" ? "a limit was reached" : (caption.heading ?? "").replace(/^no plan: /, "");
  return [
    card(el("div.row", isFound ? badge("true", kind) : plan.result === "none" ? badge("false", "no plan") : badge("unknown"), el("h2", capitalised(heading))),
      goalView(plan, caption.goal),
      plan.reason && !heading.includes(plan.reason) && el("p.soft", sentence(plan.reason)),
      plan.needs_retries && el("p.note", withCode("A policy that retries exists: `--cyclic` finds it.")),
      methodView({abstraction: plan.abstraction, symmetry: plan.symmetry, reason: plan.reason}),
      costs && costs.length < plan.steps && el("p.soft.unpriced",
        `No cost so far is given from step ${digits(costs.length + 1)} on, as it may differ between runs. The plan's cost is that of the dearest.`),
      (plan.warnings ?? []).map(w => warning(w.message)),
      isFound && !plan.evidence && el("p.soft", "Only the actions are shown. The beliefs on the way were too large to list, or were not asked for.")),
    growthCards(plan.growth, caption, BELIEF_WORDS),
    isFound && evidenceCards(`The ${kind}`, plan.evidence ?? bareEvidence(plan), drawing, {caption, words: BELIEF_WORDS, ending}),
  ];
}
