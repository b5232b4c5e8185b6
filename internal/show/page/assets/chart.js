// Steps against cells. The chart is drawn at its true size, so that its text is as large on a phone as anywhere.

// In pixels. To give each point its values, a chart may grow as wide as `scrolled`.
const CHART = {height: 360, top: 26, bottom: 46, right: 12, scrolled: 1100, character: 8, line: 16};

/** @param {Ken.Point} p */
const stepsOf = p => `${p.optimal ? "" : "≤ "}${digits(p.steps)}`;

/**
 * roundStride returns the first of 1, 2, 5, 10, 20, … that covers a span in so many strides.
 * @param {number} span @param {number} strides
 */
function roundStride(span, strides) {
  const rough = span / strides, unit = 10 ** Math.floor(Math.log10(Math.max(1, rough)));
  return unit * ([1, 2, 5].find(n => n * unit >= rough) ?? 10);
}

/** @param {number} from @param {number} to @param {number} most */
function roundNumbers(from, to, most) {
  const stride = roundStride(to - from, most);
  return range(Math.ceil(from / stride), Math.floor(to / stride) + 1).map(i => i * stride);
}

/** @param {Ken.Point[]} points @param {number} least no derivation has fewer cells */
function chart(points, least) {
  const region = scrolling("Chart"), note = el("p.soft"), view = el("div.stack.tight", chartLegend(points, least), region, note);
  let room = 0;
  const draw = () => {
    if (room === view.clientWidth) return;
    room = view.clientWidth;
    const {picture, marked} = plot(points, least, room);
    replace(region, picture);
    replace(note, region.scrollWidth > room && "The chart scrolls sideways. ",
      marked < points.length && `There is room to mark ${digits(marked)} of the ${digits(points.length)} points. The table has them all.`);
  };
  addEventListener("resize", draw);
  queueMicrotask(draw); // it has a width only once it is on the page
  return view;
}

/** @param {Ken.Point[]} points @param {number} least @param {number} room */
function plot(points, least, room) {
  const from = Math.max(0, Math.min(least, points[0].cells) - 2), to = points[points.length - 1].cells + 1;
  const tallest = points.reduce((most, p) => Math.max(most, p.with_overwrites), 1) * 1.05;
  const left = 34 + CHART.character * digits(Math.floor(tallest)).length, floor = CHART.height - CHART.bottom;
  const pitch = 6 + CHART.character * points.reduce((most, p) => Math.max(most, stepsOf(p).length, digits(p.with_overwrites).length), 0);
  const closest = points.slice(1).reduce((gap, p, i) => Math.min(gap, p.cells - points[i].cells), to - from);
  const needed = Math.ceil(left + pitch + (pitch + 1) * (to - from) / closest + CHART.right);
  const width = needed <= CHART.scrolled ? Math.max(needed, room) : room, right = width - CHART.right;
  const zero = floor - CHART.line * (points.every(p => p.optimal) ? 1.5 : 2.5); // values stand under the lowest point too
  const x = (/** @type {number} */ cells) => left + pitch / 2 + (right - left - pitch) * (cells - from) / (to - from);
  const y = (/** @type {number} */ steps) => zero - (zero - CHART.top) * steps / tallest;
  const marked = spacedOut(points, p => x(p.cells), pitch);

  const picture = svg("svg", {class: "chart", width, height: CHART.height, role: "img", "aria-label": "Steps against memory cells, as in the table below"},
    least > from && svg("rect", {class: "impossible", x: left, y: CHART.top, width: x(least - .5) - left, height: floor - CHART.top}),
    roundNumbers(0, tallest, 7).map(n => [chartLine("grid", left, y(n), right, y(n)), chartText("", left - 8, y(n), "end", digits(n))]),
    roundNumbers(from, to, (right - left) / (CHART.character * (digits(to).length + 2)))
      .map(n => [chartLine("axis", x(n), floor, x(n), floor + 5), chartText("", x(n), floor + 16, "middle", digits(n))]),
    chartLine("axis", left, floor, right, floor), chartLine("axis", left, CHART.top, left, floor),
    chartText("title", (left + Math.min(right, room)) / 2, floor + 36, "middle", "memory cells"),
    fill(chartText("title", 0, 0, "middle", "steps"), [{transform: `translate(9 ${(CHART.top + floor) / 2}) rotate(-90)`}]),
    svg("polyline", {class: "overwrites", points: points.map(p => `${x(p.cells)},${y(p.with_overwrites)}`).join(" ")}),
    svg("polyline", {class: "plain", points: points.map(p => `${x(p.cells)},${y(p.steps)}`).join(" ")}),
    marked.map(p => [
      !p.optimal && boundMarker(x(p.cells), y(p.steps), y(p.at_least)),
      squareMarker(x(p.cells), y(p.with_overwrites), p.optimal), roundMarker(x(p.cells), y(p.steps), p.optimal),
      chartText("value overwrites", x(p.cells), y(p.with_overwrites) - CHART.line, "middle", digits(p.with_overwrites)),
      chartText("value plain", x(p.cells), y(p.steps) + CHART.line, "middle", stepsOf(p)),
      !p.optimal && chartText("value plain", x(p.cells), Math.max(y(p.at_least), y(p.steps) + CHART.line) + CHART.line, "middle", `≥ ${digits(p.at_least)}`),
    ]));
  return {picture, marked: marked.length};
}

/**
 * spacedOut picks points that are so far apart, and first those that matter most.
 * @param {Ken.Point[]} points @param {(p: Ken.Point) => number} x @param {number} pitch
 */
function spacedOut(points, x, pitch) {
  /** @type {Ken.Point[]} */
  const picked = [];
  for (const p of [points[0], points[firstShortest(points)], points[points.length - 1], ...points]) {
    if (picked.every(other => Math.abs(x(other) - x(p)) >= pitch)) picked.push(p);
  }
  return picked.sort((a, b) => a.cells - b.cells);
}

/** @param {Ken.Point[]} points @param {number} least */
function chartLegend(points, least) {
  const entry = (/** @type {string} */ words, /** @type {Part[]} */ ...sample) =>
    el("li", svg("svg", {class: "chart", width: 36, height: 20, "aria-hidden": "true"}, sample), words);
  return el("ul.row.chart-legend",
    entry("with overwrites, each counted as a step", svg("polyline", {class: "overwrites", points: "0,10 36,10"}), squareMarker(18, 10, true)),
    entry("without overwrites", svg("polyline", {class: "plain", points: "0,10 36,10"}), roundMarker(18, 10, true)),
    points.some(p => !p.optimal) && entry("the best found, with a bar down to the proved bound", boundMarker(18, 5, 19), roundMarker(18, 5, false)),
    least > 0 && entry("no derivation", svg("rect", {class: "impossible", x: 6, y: 2, width: 24, height: 16})));
}

/** @param {string} kind @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
const chartLine = (kind, x1, y1, x2, y2) => svg("line", {class: kind, x1, y1, x2, y2});
/** @param {string} kind @param {number} x @param {number} y @param {string} anchor @param {string} words */
const chartText = (kind, x, y, anchor, words) => svg("text", {class: kind, x, y, "text-anchor": anchor, "dominant-baseline": "central"}, words);
/** @param {number} cx @param {number} cy @param {boolean} proved */
const roundMarker = (cx, cy, proved) => svg("circle", {class: proved ? "plain" : "plain hollow", cx, cy, r: 3.5});
/** @param {number} x @param {number} y @param {boolean} proved */
const squareMarker = (x, y, proved) => svg("rect", {class: proved ? "overwrites" : "overwrites hollow", x: x - 4, y: y - 4, width: 8, height: 8});
/** @param {number} x @param {number} top @param {number} foot */
const boundMarker = (x, top, foot) => svg("path", {class: "plain bound", d: `M${x} ${top}V${foot}m-4 0h8`});
