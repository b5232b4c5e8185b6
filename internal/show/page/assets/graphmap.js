// The map of a graph is an SVG picture in a box. The box has no vertical scrolling of its own, so that a wheel or a
// finger always scrolls the page. It follows the current state, and is moved by dragging, by keys and by buttons.

/**
 * An Arrow stands for all the steps from one state to another.
 * @typedef {{from: number, to: number, steps: string[], label: string, isEvent: boolean, isEvidence: boolean}} Arrow
 */

const LEAST_READABLE_ZOOM = .8, MOST_ZOOM = 2, REACH_OF_A_TAP = 28, LEAST_DRAG = 8, NEARLY_WHOLE = .98;
const ALL_ARROWS_UP_TO = 60, ALL_LABELS_UP_TO = 14;

/**
 * graphMap draws the states, and calls pick with one that the reader picks. Its show method says which is the current one, if any.
 * @param {Ken.DrawnState[]} states @param {Arrow[]} arrows @param {Set<number>} evidence
 * @param {Words} words @param {(state: number) => void} pick
 */
function graphMap(states, arrows, evidence, words, pick) {
  const {columns, parents} = columnsOf(states, arrows);
  const layout = layOut(columns, arrows, evidence), {places, width, height} = layout;
  const isCrowded = arrows.length > Math.max(ALL_ARROWS_UP_TO, 1.5 * states.length);
  const [lines, labels] = [svg("g", {"aria-hidden": "true"}), svg("g", {"aria-hidden": "true"})];
  const dots = states.map((state, i) => svg("g", {
    class: ["state", state.open && "open", evidence.has(i) && "evidence"].filter(Boolean).join(" "), transform: `translate(${spellPoints(places[i])})`,
    role: "button", "aria-label": `${capitalised(words.state)} ${i + 1}${state.initial ? ", a start" : ""}${evidence.has(i) ? ", in the evidence" : ""}`,
    keydown: (/** @type {KeyboardEvent} */ event) => press(event, i),
  }, svg("rect", {x: -STATE_RADIUS, y: -STATE_RADIUS, width: 2 * STATE_RADIUS, height: 2 * STATE_RADIUS, rx: state.initial ? 4 : STATE_RADIUS}), svg("text", i + 1)));
  const picture = svg("svg", {viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Map. The arrow keys move, and Enter picks."}, lines, dots, labels);
  const view = viewport(picture, width, height, (point, zoom) => {
    // Where states are small or close, the nearest is the one that was meant.
    const i = nearest(range(0, places.length), point);
    if (distanceBetween(places[i], point) <= Math.max(STATE_RADIUS, REACH_OF_A_TAP / zoom)) pick(i);
  });

  /** @param {number[]} among @param {Point} point */
  const nearest = (among, point) => among.reduce((a, b) => distanceBetween(places[b], point) < distanceBetween(places[a], point) ? b : a);

  /** @param {KeyboardEvent} event @param {number} i */
  function press(event, i) {
    const way = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
    if (event.altKey || event.metaKey || event.ctrlKey || !way && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!way) return pick(i);
    const depth = columns.findIndex(column => column.includes(i));
    const ahead = (columns[depth + way[0]] ?? []).filter(j => way[1] === 0 || Math.sign(places[j].y - places[i].y) === way[1]);
    if (ahead.length > 0) dots[nearest(ahead, places[i])].focus();
  }

  /** @param {Arrow} arrow @param {number} here */
  const classOf = (arrow, here) => [arrow.from === here && "leaving", arrow.isEvidence && "evidence", arrow.isEvent && "event"].filter(Boolean).join(" ");

  /** @param {number} here */
  function show(here) {
    dots.forEach((dot, i) => fill(dot, [{"aria-current": String(i === here), tabindex: i === Math.max(0, here) ? 0 : -1}]));
    /** @param {Arrow} arrow */
    const rank = arrow => arrow.from === here ? 2 : arrow.isEvidence ? 1 : 0;
    const drawn = arrows.filter(arrow => !isCrowded || rank(arrow) > 0 || arrow.to === here || parents.get(arrow.to) === arrow.from)
      .sort((a, b) => rank(a) - rank(b));
    replace(lines, drawn.map(arrow => {
      const {path, head} = courseOf(arrow, layout, here);
      return svg("g", {class: `arrow ${classOf(arrow, here)}`}, svg("title", arrow.steps.join("\n")), svg("path", {d: path}), svg("polygon", {points: head}));
    }));
    const named = drawn.filter(arrow => rank(arrow) > 0 || arrows.length <= ALL_LABELS_UP_TO).reverse();
    const placed = placeLabels(named, layout, here), leaving = placed.filter(({arrow}) => arrow.from === here);
    replace(labels, placed.map(({arrow, area}) =>
      svg("g", {class: `arrow-label ${classOf(arrow, here)}`, transform: `translate(${spellPoints(area)})`}, svg("title", arrow.steps.join("\n")),
        svg("rect", {x: -area.width / 2, y: -area.height / 2, width: area.width, height: area.height, rx: 4}), svg("text", arrow.label))));
    view.showOnlyWhole(labels.children);
    if (here >= 0) view.follow(places[here], leaving.flatMap(({arrow, area}) => [area, areaOfState(places[arrow.to])]));
  }

  const key = [
    "A square is a start.",
    evidence.size > 0 && "The evidence is in blue.",
    arrows.some(arrow => arrow.isEvent) && "Dashed arrows are events.",
    states.some(state => state.open) && `A dashed ${words.state} may lead off the map.`,
    isCrowded && `Of ${digits(arrows.length)} arrows, you see those of the current ${words.state}${evidence.size > 0 ? ", the evidence" : ""} and a tree of shortest paths.`,
  ];
  return {node: el("div.map.stack.tight", view.nodes, el("p.soft", key.filter(Boolean).join(" "))), show};
}

/**
 * viewport shows a part of a picture, and makes the buttons that choose which. It calls tap with the point of a click that is no drag.
 * @param {SVGElement} picture @param {number} width @param {number} height @param {(point: Point, zoom: number) => void} tap
 */
function viewport(picture, width, height, tap) {
  const box = el("div.viewport", {style: `max-height: ${Math.max(180, height + 20)}px`}, picture);
  let zoom = 1, isZoomChosen = false, isDragged = false;
  /** @type {Point | null} */
  let grip = null;
  let focus = {x: 0, y: 0};
  /** @type {Area[]} The focus is kept in view, and as many of these as there is room for. */
  let sights = [];

  const fitting = () => Math.min(1, box.clientWidth / width, box.clientHeight / height);
  /** @param {number} to */
  const setZoom = to => {
    zoom = Math.max(Math.min(fitting(), .5), Math.min(to, MOST_ZOOM));
    fill(picture, [{width: Math.floor(width * zoom), height: Math.floor(height * zoom)}]);
    up.hidden = down.hidden = Math.floor(height * zoom) <= box.clientHeight;
    aim();
  };
  const aim = () => {
    const {x, y} = bestView(focus, sights, box.clientWidth / zoom, box.clientHeight / zoom);
    box.scrollTo(x * zoom - box.clientWidth / 2, y * zoom - box.clientHeight / 2);
  };
  /** @param {number} x @param {number} y */
  const pan = (x, y) => {
    box.scrollBy(x, y);
    [focus, sights] = [{x: (box.scrollLeft + box.clientWidth / 2) / zoom, y: (box.scrollTop + box.clientHeight / 2) / zoom}, []];
  };
  /** @param {string} name @param {string} text @param {() => void} click */
  const button = (name, text, click) => el("button.control", {"aria-label": name, title: name, click}, text);
  /** @param {() => number} to */
  const zoomer = to => () => {
    isZoomChosen = true;
    setZoom(to());
  };
  const up = button("Show more above", "↑", () => pan(0, -box.clientHeight / 2));
  const down = button("Show more below", "↓", () => pan(0, box.clientHeight / 2));
  const buttons = el("div.row", el("h3", "Map"), up, down,
    button("Zoom out", "−", zoomer(() => zoom / 1.4)), button("Zoom in", "+", zoomer(() => zoom * 1.4)), button("Fit the whole map", "Fit", zoomer(fitting)));

  box.addEventListener("pointerdown", event => [grip, isDragged] = [{x: event.clientX, y: event.clientY}, false]);
  box.addEventListener("pointermove", event => {
    if (!grip || event.buttons !== 1) return;
    const [x, y] = [grip.x - event.clientX, grip.y - event.clientY];
    // A finger that sets out up or down is scrolling the page.
    isDragged ||= Math.hypot(x, y) > LEAST_DRAG && (event.pointerType === "mouse" || Math.abs(x) > Math.abs(y));
    if (!isDragged) return;
    box.setPointerCapture(event.pointerId);
    pan(x, y);
    grip = {x: event.clientX, y: event.clientY};
  });
  box.addEventListener("lostpointercapture", event => event.target === box && (grip = null));
  box.addEventListener("click", event => {
    const {x, y} = picture.getBoundingClientRect();
    if (!isDragged) tap({x: (event.clientX - x) / zoom, y: (event.clientY - y) / zoom}, zoom);
  });
  new ResizeObserver(() => box.isConnected && setZoom(isZoomChosen ? zoom : Math.max(fitting(), LEAST_READABLE_ZOOM))).observe(box);
  const edges = new IntersectionObserver(entries => {
    for (const {target, intersectionRatio} of entries) target.classList.toggle("cut", intersectionRatio < NEARLY_WHOLE);
  }, {root: box, threshold: NEARLY_WHOLE});

  return {
    nodes: [buttons, box],
    /** @param {Point} point @param {Area[]} around */
    follow(point, around) {
      [focus, sights] = [point, around];
      aim();
    },
    /**
     * showOnlyWhole hides each label while the edge of the box would cut it: half of "unlink" is another move.
     * @param {Iterable<Element>} labels
     */
    showOnlyWhole(labels) {
      edges.disconnect();
      for (const label of labels) edges.observe(label);
    },
  };
}
