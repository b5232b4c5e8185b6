/**
 * matchesCard answers a goal with `_`. Each fact has a line of its own, so that it can be copied as the next goal.
 * @param {string} goal @param {Ken.Matches} matches @param {string | undefined} reason
 */
function matchesCard(goal, {facts, count, complete}, reason) {
  return card(goalHeading("true", "listed", goal),
    el("p", `It matches ${complete ? "" : "at least "}${counted(count, "fact")}.`, count > facts.length && ` These are the first ${digits(facts.length)}.`),
    !complete && warning(`there may be more: ${reason}.`),
    el("ul.matches.mono.exact", facts.map(fact => el("li", fact))));
}
