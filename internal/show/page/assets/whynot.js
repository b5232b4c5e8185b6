// Why a goal does not follow.

/** @param {string} goal @param {Ken.Missing} why */
function whyNot(goal, {causes, missing, lookalikes, countermodel}) {
  const repeatsGoal = missing?.length === 1 && missing[0] === goal;
  const explanation = causes && labelled("Why not", causes.map(cause => [
    (cause.formula !== goal || !cause.misses) && el("p", exactly(cause.formula), ` ${fateOf(cause)}${cause.rules > 0 ? "" : ", and no rule concludes it"}.`),
    missesView(cause),
  ]));
  return [
    explanation && [explanation, shortenIRIs(explanation)],
    missing && !repeatsGoal && labelled(missing.length > 1 ? "It would follow with all of" : "It would follow with", factList(missing, () => "doubted")),
    lookalikes?.map(near => el("p.note.warning.lookalike", el("b", "Lookalike: "), placeLink(near), " has ", exactly(near.found), " but ", exactly(near.wanted), " is needed.")),
    countermodel && countermodelView(goal, countermodel),
  ];
}

/** @param {Ken.Place} place */
const placeLink = ({file, line}) => lineLink(line, `${file}:${line}`, file);

/**
 * exactly keeps a formula's spaces, which may be all that is wrong with it.
 * @param {string} formula
 */
const exactly = formula => el("code.fact.exact", formula);

/** @param {Ken.Cause} cause */
function fateOf(cause) {
  if (cause.circular) return "closes a cycle";
  if (cause.rules > 0) return "does not follow";
  return cause.fact_files ? `is no fact in ${cause.fact_files.join(" or ")}` : "is no fact";
}

/** @param {Ken.Cause} cause @returns {Part} */
const missesView = cause => cause.misses && el("ul.misses", cause.misses.map(miss => el("li",
  miss.rule ? placeLink(miss.rule) : el("b", `rule ${miss.by}`),
  miss.instead && [" gives ", exactly(miss.instead), " instead: it"],
  miss.given && [" has ", miss.given.map(fact => [exactly(fact), ", "]), "but"],
  obstacleView(miss))));

/** @param {Ken.Miss} miss */
function obstacleView({comparison = "", evaluated, blocker, premise}) {
  if (premise) return [el("b", " needs "), exactly(premise.formula), missesView(premise) ?? `, which ${fateOf(premise)}`];
  if (blocker) return [el("b", " is blocked by "), exactly(blocker.fact), blocker.from && [blocker.derived ? ", which follows by " : ", a fact at ", placeLink(blocker.from)]];
  return [el("b", " needs "), exactly(comparison), evaluated && [", that is ", exactly(evaluated)]];
}

/** @param {string} goal @param {string[]} literals */
function countermodelView(goal, literals) {
  const atoms = {true: literals.filter(l => !l.startsWith("!")), false: literals.filter(l => l.startsWith("!")).map(l => l.slice(1))};
  return [
    el("p", goal === "false" ? "These values make it true." : "These values make the knowledge base true and the goal false."),
    Object.entries(atoms).map(([value, list]) => list.length > 0 && labelled(value, factList(list))),
  ];
}
