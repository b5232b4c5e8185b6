// ticks returns round numbers from 0 to at least most.
function ticks(most, wanted) {
  const rough = most / wanted, unit = 10 ** Math.floor(Math.log10(Math.max(1, rough)));
  const step = [1, 2, 5, 10].map(n => n * unit).find(n => n >= rough);
  return range(0, Math.ceil(most / step) + 1).map(i => i * step);
}

const firstShortest = t => t.curve.findIndex(p => p.steps === t.curve.at(-1).steps);

// thinned keeps a few dozen of the points past the shortest derivation, where only the overwrites change.
function thinned(t) {
  const shortest = firstShortest(t), last = t.curve.length - 1, stride = last > shortest ? ticks(last - shortest, 40)[1] : 1;
  return t.curve.filter((p, i) => i <= shortest || i === last || p.cells % stride === 0);
}

// extended goes on past the last point of an exact curve, where each further cell only saves an overwrite.
function extended(t) {
  const last = t.curve.at(-1);
  if (!t.complete || t.classical || t.all) return thinned(t);
  const end = last.steps <= 40 ? last.steps + 1 : last.cells + 4;
  return [...t.curve, ...range(last.cells + 1, end + 1).map(cells =>
    ({...last, cells, with_overwrites: last.steps + Math.max(0, last.steps - cells)}))];
}

function chart(t) {
  const points = extended(t), box = {left: 84, right: 740, top: 20, bottom: 360};
  const across = ticks(points.at(-1).cells + 1, 8), up = ticks(Math.max(...points.map(p => p.with_overwrites)) * 1.15, 6);
  const x = cells => box.left + (box.right - box.left) * cells / across.at(-1);
  const y = steps => box.bottom - (box.bottom - box.top) * steps / up.at(-1);
  const line = (kind, x1, y1, x2, y2) => svg("line", {class: kind, x1, y1, x2, y2});
  const text = (kind, at, anchor, words) => svg("text", {class: kind, "text-anchor": anchor, "dominant-baseline": "middle", ...at}, words);
  const marker = (kind, cx, cy, exact = true) => kind === "plain" ?
    svg("circle", {class: `plain ${exact ? "" : "hollow"}`, cx, cy, r: 4}) :
    svg("rect", {class: `overwrites ${exact ? "" : "hollow"}`, x: cx - 3.5, y: cy - 3.5, width: 7, height: 7});
  const series = (kind, field) => [
    svg("polyline", {class: kind, points: points.map(p => `${x(p.cells)},${y(p[field])}`).join(" ")}),
    points.map(p => fill(marker(kind, x(p.cells), y(p[field]), p.optimal), [svg("title", `${counted(p.cells, "cell")}: ${counted(p[field], "step")}`)])),
  ];
  const legend = (kind, row, words) => {
    const [left, middle] = [box.right - 270, box.bottom - 56 + 28 * row];
    return [svg("polyline", {class: kind, points: `${left},${middle} ${left + 36},${middle}`}), marker(kind, left + 18, middle), text("title legend", {x: left + 46, y: middle}, "start", words)];
  };
  const least = t.complete ? t.curve[0].cells : t.cells_at_least ?? 0;
  return svg("svg", {class: "chart", viewBox: "0 0 760 420", role: "img", "aria-label": "Steps against memory cells"},
    least > 1 && svg("rect", {class: "impossible", x: box.left, y: box.top, width: x(least - .5) - box.left, height: box.bottom - box.top}),
    up.map(n => [line("grid", box.left, y(n), box.right, y(n)), text("", {x: box.left - 10, y: y(n)}, "end", digits(n))]),
    across.map(n => [line("axis", x(n), box.bottom, x(n), box.bottom + 5), text("", {x: x(n), y: box.bottom + 20}, "middle", digits(n))]),
    line("axis", box.left, box.bottom, box.right, box.bottom), line("axis", box.left, box.top, box.left, box.bottom),
    text("title", {x: (box.left + box.right) / 2, y: 406}, "middle", "memory cells"),
    text("title", {transform: `translate(14 ${(box.top + box.bottom) / 2}) rotate(-90)`}, "middle", "steps"),
    series("overwrites", "with_overwrites"), series("plain", "steps"),
    legend("overwrites", 0, "with overwrites"), legend("plain", 1, "without overwrites"));
}

function tradeoffPage(t) {
  if (t.matches) return matchesPage(t);
  const head = (verdict, text) => el("div.row", badge(verdict, text), el("h2.mono", t.goal));
  if (t.curve.length === 0) {
    return card(t.complete ? head("false", "no derivation") : head("unknown", "unknown"), el("p", sentence(t.reason)), missingView(t.goal, t.not_entailed));
  }
  const [least, shortest] = [t.curve[0], t.curve[firstShortest(t)]], shown = thinned(t);
  const row = p => el("tr", el("td", digits(p.cells)),
    el("td", p.optimal ? digits(p.steps) : `${digits(p.at_least)} to ${digits(p.steps)}`), el("td", digits(p.with_overwrites)));
  return card(t.complete ? head("true", "exact") : head("unknown", "incomplete"),
    t.complete ? el("p", `The least memory is ${counted(least.cells, "cell")}. The shortest derivation has ${counted(shortest.steps, "step")}, and needs ${counted(shortest.cells, "cell")}.`) :
      warning(`${t.reason}. Hollow points are the best found, and not proved shortest.`),
    uncheckedAbsent(t.unchecked_absent), chart(t), el("p.soft", "No derivation exists in the shaded range."),
    el("div.scroll", el("table.numbers", el("thead", el("tr", ["cells", "steps", "with overwrites"].map(name => el("th", name)))), el("tbody", shown.map(row)))),
    shown.length < t.curve.length && el("p.soft", `${digits(shown.length)} of ${digits(t.curve.length)} rows are shown. The CSV and the JSON have all.`));
}
