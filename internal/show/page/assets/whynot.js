// Why a goal does not follow, and the facts that match one with `_`.

const baseName = path => path.split(/[\\/]/).pop();
const placeText = place => `${baseName(place.file)}:${place.line}`;
const formulaView = text => el("code", text);

function missingView(goal, missing) {
  const repeatsGoal = missing?.missing?.length === 1 && missing.missing[0] === goal;
  return [
    missing?.causes && labelled("Why not", missing.causes.map(cause => [
      (cause.formula !== goal || !cause.misses) && el("p", formulaView(cause.formula), ` ${fateOf(cause)}${cause.rules > 0 ? "" : ", and no rule concludes it"}.`),
      missesView(cause),
    ])),
    missing?.missing && !repeatsGoal && labelled("It would follow from", factList(missing.missing, () => "doubted")),
    missing?.lookalikes?.map(near => warning(`${placeText(near)} has ${near.found}, but ${near.wanted} is needed`)),
    missing?.countermodel && labelled(goal === "false" ? "It is true if" : "The goal is false, and the knowledge base true, if", factList(missing.countermodel)),
  ];
}

function fateOf(cause) {
  if (cause.circular) return "closes a cycle";
  if (cause.rules > 0) return "does not follow";
  return cause.fact_files ? `is no fact in ${cause.fact_files.map(baseName).join(" or ")}` : "is no fact";
}

const missesView = cause => cause.misses && el("ul.misses", cause.misses.map(miss => el("li",
  el("b", miss.rule ? placeText(miss.rule) : `rule ${miss.by}`),
  miss.instead && [" gives ", formulaView(miss.instead), " instead: it"],
  miss.given && [" has ", miss.given.map(fact => [formulaView(fact), ", "]), "but"],
  obstacleView(miss))));

function obstacleView({comparison, evaluated, blocker, premise}) {
  if (comparison) return [" needs ", formulaView(comparison), evaluated && [", that is ", formulaView(evaluated)]];
  if (blocker) {
    return [" is blocked by ", formulaView(blocker.fact),
      blocker.from && `, ${blocker.derived ? "which follows by" : "a fact at"} ${placeText(blocker.from)}`];
  }
  return [" needs ", formulaView(premise.formula), missesView(premise) ?? `, which ${fateOf(premise)}`];
}

function matchesPage({goal, reason, matches}) {
  const rest = matches.count - matches.facts.length;
  return card(el("div.row", badge("true", `${matches.complete ? "" : "at least "}${counted(matches.count, "fact")}`), el("h2.mono", goal)),
    !matches.complete && warning(`there may be more: ${reason}`),
    factList(matches.facts), rest > 0 && el("p.soft", `And ${digits(rest)} more.`));
}
