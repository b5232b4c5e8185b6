// The page of `ken tradeoff`.

// Past the shortest derivation only the overwrites change, and so many points are enough.
const SPARE_POINTS = 40;

/** @param {Ken.Tradeoff} t */
function tradeoffPage(t) {
  if (t.matches) return matchesCard(t.goal, t.matches, t.reason);
  if (t.complete && t.curve.length === 0) return noDerivationCard(t);
  return [
    card(t.complete ? goalHeading("true", "exact", t.goal) : goalHeading("unknown", "incomplete", t.goal),
      t.complete ? curveInWords(t) : [
        warning(`${t.reason}.`),
        t.cells_at_least ? el("p", `Any derivation needs at least ${counted(t.cells_at_least, "cell")} and at least ${counted(t.steps_at_least ?? 0, "step")}.`) : null,
      ],
      uncheckedAbsent(t.unchecked_absent)),
    t.curve.length > 0 && curveCard(t),
  ];
}

/** @param {Ken.Point[]} curve */
const firstShortest = curve => curve.findIndex(p => p.steps === curve[curve.length - 1].steps);

/** @param {Ken.Tradeoff} t */
function curveInWords({curve, all}) {
  const shortest = curve[firstShortest(curve)], last = curve[curve.length - 1], most = counted(last.cells, "cell");
  return el("p", `The least memory is ${counted(curve[0].cells, "cell")}. `,
    `The shortest derivation has ${counted(shortest.steps, "step")} and needs ${counted(shortest.cells, "cell")}; more memory only saves overwrites. `,
    all && (last.with_overwrites === last.steps ? `With ${most} nothing is overwritten.` : `More than ${most} save no overwrite in the tree found.`));
}

/**
 * continuation goes on from the end of a rule reasoner's exact curve, where each further cell saves one overwrite. If
 * that takes many, a few show the trend and leave room for the rest of the curve.
 * @param {Ken.Tradeoff} t
 */
function continuation({curve, complete, classical}) {
  const last = curve[curve.length - 1], overwrites = complete && !classical ? last.with_overwrites - last.steps : 0;
  return range(1, 1 + (overwrites <= SPARE_POINTS ? overwrites : 4)).map(more => ({...last, cells: last.cells + more, with_overwrites: last.with_overwrites - more}));
}

/** @param {Ken.Tradeoff} t */
function curveCard(t) {
  const shortest = firstShortest(t.curve), last = t.curve.length - 1, stride = roundStride(last - shortest, SPARE_POINTS);
  const further = continuation(t), points = [...t.curve.filter((p, i) => i <= shortest || i === last || p.cells % stride === 0), ...further];
  const row = (/** @type {Ken.Point} */ p) => el("tr", el("th", {scope: "row"}, digits(p.cells)), el("td", !p.optimal && `${digits(p.at_least)} to `, digits(p.steps)), el("td", digits(p.with_overwrites)));
  return card(el("h2", "Steps against memory"),
    chart(points, t.complete ? t.curve[0].cells : t.cells_at_least ?? 0),
    further.length > 0 && el("p.soft", `Past ${counted(t.curve[last].cells, "cell")}, each further cell saves one overwrite, until none is left.`),
    stride > 1 && el("p.soft", `Past ${counted(t.curve[shortest].cells, "cell")}, one point in ${digits(stride)} is shown. The CSV and the JSON have all ${digits(t.curve.length)}.`),
    scrolling("Points of the chart", el("table.numbers", el("thead", el("tr", ["cells", "steps", "with overwrites"].map(name => el("th", name)))), el("tbody", points.map(row)))));
}
