// The page of `ken derive`, and what it shares with that of `ken tradeoff`.

/** @param {Ken.Derivation} d */
function derivationPage(d) {
  if (d.matches) return matchesCard(d.goal, d.matches, d.reason);
  if (d.result === "none") return noDerivationCard(d);
  if (!d.derivation) return card(goalHeading("unknown", "unknown", d.goal), el("p", sentence(d.reason ?? ""), " ", whatFollows(d)), provedBounds(d));
  return [
    card(goalHeading("true", "derived", d.goal),
      el("p", derivationSize(d), " ", d.optimal && optimality(d), d.classical && d.goal === "false" && " It refutes the knowledge base."),
      !d.optimal && [warning(`not proved optimal: ${d.reason}.`), provedBounds(d)],
      absentAtoms(d.derivation), uncheckedAbsent(d.unchecked_absent)),
    d.classical ? caseTree(d.derivation, d.goal, d.size) : timeline(d.derivation),
  ];
}

/** @param {string} verdict @param {string} word @param {string} goal */
const goalHeading = (verdict, word, goal) => el("div.row", badge(verdict, word), el("h2.mono", goal));

/** @param {Ken.Derivation | Ken.Tradeoff} answer */
const noDerivationCard = ({goal, reason = "", not_entailed}) =>
  card(goalHeading("false", "no derivation", goal), el("p", sentence(reason)), not_entailed && whyNot(goal, not_entailed));

/** @param {Ken.Derivation} d */
function derivationSize(d) {
  const [steps, cells, overwrites] = [counted(d.steps, "step"), counted(d.cells, "cell"), counted(d.overwrites, "overwrite")];
  if (d.size === d.steps) return `${steps}, with ${cells} and ${overwrites}.`;
  return `${steps} on the longest branch and ${digits(d.size)} in all, with ${cells} and ${d.overwrites > 0 ? `at most ${overwrites} on a branch` : overwrites}.`;
}

/** @param {Ken.Derivation} d */
function optimality(d) {
  const best = `with that memory none is ${d.minimized === "size" ? "smaller" : "shorter"}`;
  return sentence(d.cells <= (d.cells_at_least ?? 0) ? `no fewer cells work, and ${best}` : best);
}

/**
 * whatFollows speaks for a search that met a limit. It has a bound only once the goal is known to follow.
 * @param {Ken.Derivation} d
 */
function whatFollows(d) {
  if (!d.cells_at_least) return null;
  if (d.classical) return "A SAT solver finds that the goal follows, but no derivation has been found.";
  return d.cells > 0 && `The goal follows, but no derivation in ${counted(d.cells, "cell")} has been found.`;
}

/** @param {Ken.Derivation} d */
const provedBounds = ({cells, cells_at_least = 0, at_least = 0, minimized}) => cells_at_least + at_least > 0 && el("p",
  cells_at_least > 0 && `Any derivation needs at least ${counted(cells_at_least, "cell")}. `,
  at_least > 0 && cells > 0 && `With ${counted(cells, "cell")} it needs at least ${counted(at_least, "step")}${minimized === "size" ? " in all" : ""}.`);

/** @param {Ken.DerivationStep[]} steps */
function absentAtoms(steps) {
  const atoms = [...new Set(steps.flatMap(step => step.absent ?? []))];
  return atoms.length > 0 && labelled("It relies on the absence of", factList(atoms, () => "doubted"));
}

/** @param {string[] | undefined} atoms */
const uncheckedAbsent = atoms => atoms && [warning("a limit stopped the second check that these are absent:"), factList(atoms, () => "doubted")];

/**
 * formulaChips sets formulas in a sentence.
 * @param {string[]} formulas
 */
const formulaChips = (formulas, kind = "") => formulas.map((formula, i) => [i > 0 && " and ", el(`code.fact.${kind}`, formula)]);
