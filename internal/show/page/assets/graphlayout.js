// Where the map of a graph puts its states, arrows and labels. Lengths are in pixels before any zoom.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Area Its point is its middle. */
/** @typedef {{path: string, head: string, spots: Point[], isLane?: boolean}} Course The spots are where a label may go, best first. */
/** @typedef {{places: Point[], across: number, width: number, height: number}} Layout Its columns are `across` apart. */

const STATE_RADIUS = 15, HEAD_LENGTH = 9, FAN_WIDTH = 32, HOOK_WIDTH = 24, LABEL_HEIGHT = 16, LETTER_WIDTH = 7.3, LONGEST_LABEL = 22;

/** @param {string} text */
const labelWidth = text => text.length * LETTER_WIDTH + 6;

/** areaOfState has room for arrowheads. @param {Point} at @returns {Area} */
const areaOfState = at => ({...at, width: 2 * STATE_RADIUS + 16, height: 2 * STATE_RADIUS + 2});

/**
 * columnsOf sorts states by their distance from the start, and gives each the parent that a shortest path has.
 * @param {Ken.DrawnState[]} states @param {Arrow[]} arrows
 */
function columnsOf(states, arrows) {
  /** @type {Map<number, number>} */
  const parents = new Map();
  const columns = [], placed = new Set();
  let column = range(0, states.length).filter(i => states[i].initial);
  while (column.length > 0) {
    columns.push(column);
    column.forEach(i => placed.add(i));
    const next = [];
    for (const {from, to} of column.flatMap(i => arrows.filter(arrow => arrow.from === i))) {
      if (placed.has(to) || parents.has(to)) continue;
      parents.set(to, from);
      next.push(to);
    }
    column = next;
  }
  const rest = range(0, states.length).filter(i => !placed.has(i)); // a limit has cut the way to them
  return {columns: rest.length > 0 ? [...columns, rest] : columns, parents};
}

/**
 * layOut places the columns from left to right, with the evidence along the middle. Above each state there is room for a label.
 * @param {number[][]} columns @param {Arrow[]} arrows @param {Set<number>} evidence @returns {Layout}
 */
function layOut(columns, arrows, evidence) {
  const tallest = Math.max(...columns.map(column => column.length));
  const widest = arrows.reduce((most, arrow) => Math.max(most, labelWidth(arrow.label)), 40);
  const across = widest + 2 * STATE_RADIUS + FAN_WIDTH + HEAD_LENGTH + 4, down = tallest > 4 ? 54 : 84, margin = {x: Math.max(52, widest / 2 + 4), y: 56};
  /** @type {Point[]} */
  const places = [];
  columns.forEach((column, depth) => {
    const [marked, rows] = [column.filter(i => evidence.has(i)), column.filter(i => !evidence.has(i))];
    rows.splice(rows.length >> 1, 0, ...marked);
    const top = ((tallest - 1) >> 1) - ((column.length - 1) >> 1);
    rows.forEach((i, row) => places[i] = {x: margin.x + depth * across, y: margin.y + (top + row) * down});
  });
  return {places, across, width: 2 * margin.x + (columns.length - 1) * across, height: 2 * margin.y + (tallest - 1) * down};
}

/** @param {Point} a @param {Point} b */
const distanceBetween = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/**
 * towards goes some way from a to b, and then some way to the right.
 * @param {Point} a @param {Point} b @param {number} ahead
 */
function towards(a, b, ahead, aside = 0) {
  const length = distanceBetween(a, b), [dx, dy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  return {x: a.x + dx * ahead - dy * aside, y: a.y + dy * ahead + dx * aside};
}

/** @param {Point[]} points */
const spellPoints = (...points) => points.map(({x, y}) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

/** @param {Point} tip @param {Point} from */
const arrowHead = (tip, from) => spellPoints(tip, towards(tip, from, HEAD_LENGTH, 4), towards(tip, from, HEAD_LENGTH, -4));

/**
 * curvedCourse draws an arrow straight if it leads to the right. Otherwise it bends, or it would hide behind others.
 * @param {Point} from @param {Point} to @returns {Course}
 */
function curvedCourse(from, to) {
  const length = distanceBetween(from, to), bend = to.x > from.x ? 0 : Math.min(84, 24 + length / 6);
  const control = towards(from, to, length / 2, -bend);
  const [start, end] = [towards(from, control, STATE_RADIUS), towards(to, control, STATE_RADIUS + 1)];
  /** @param {number} t */
  const along = t => {
    const [a, b, c] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
    return {x: a * start.x + b * control.x + c * end.x, y: a * start.y + b * control.y + c * end.y};
  };
  const near = Math.min(1, 320 / length); // the far end of a long arrow may be out of view
  const spots = range(1, 32).sort((i, j) => Math.abs(i - 16) - Math.abs(j - 16)).map(i => along(near * i / 32));
  return {path: `M${spellPoints(start)} Q${spellPoints(control, towards(end, control, 6))}`, head: arrowHead(end, control), spots};
}

/**
 * laneCourse runs along the row of its target, so that each arrow of a fan has a row to itself for its label.
 * The target is in the next column.
 * @param {Point} from @param {Point} to @param {number} across @returns {Course}
 */
function laneCourse(from, to, across) {
  const fan = to.x - across + STATE_RADIUS, turn = {x: fan + FAN_WIDTH, y: to.y}, end = {x: to.x - STATE_RADIUS - 1, y: to.y};
  const path = `M${fan},${from.y} C${turn.x - 8},${from.y} ${fan + 8},${to.y} ${spellPoints(turn)} H${end.x - 6}`;
  return {path, head: arrowHead(end, turn), spots: [{x: (turn.x + end.x - HEAD_LENGTH) / 2, y: to.y}], isLane: true};
}

/**
 * hookCourse joins two states of one column. It keeps close to them, or it would seem to come from the column before.
 * @param {Point} from @param {Point} to @param {string} label @returns {Course}
 */
function hookCourse(from, to, label) {
  const end = {x: to.x - STATE_RADIUS - 1, y: to.y}, corner = {x: end.x - HOOK_WIDTH, y: to.y}, down = Math.sign(to.y - from.y);
  const path = `M${end.x + 4},${from.y + 8 * down} Q${corner.x},${from.y + 12 * down} ${corner.x},${from.y + 28 * down} ` +
    `V${to.y - 14 * down} Q${spellPoints(corner)} ${end.x - 6},${to.y}`;
  return {path, head: arrowHead(end, corner), spots: [{x: corner.x - labelWidth(label) / 2 - 2, y: to.y}], isLane: true};
}

/** @param {Point} state @param {string} label @returns {Course} */
function loopCourse({x, y}, label) {
  const [start, left, right, end] = [[-7, 13], [-20, 40], [20, 40], [7, 14]].map(([dx, dy]) => ({x: x + dx, y: y + dy}));
  const aside = labelWidth(label) / 2 + 12, spots = [{x, y: y + 43}, {x: x - aside, y: y + 27}, {x: x + aside, y: y + 27}];
  return {path: `M${spellPoints(start)} C${spellPoints(left, right, towards(end, right, 6))}`, head: arrowHead(end, right), spots};
}

/** @param {Arrow} arrow @param {Layout} layout @param {number} here */
function courseOf(arrow, {places, across}, here) {
  const [from, to] = [places[arrow.from], places[arrow.to]];
  if (from === to) return loopCourse(from, arrow.label);
  if (arrow.from !== here || to.x < from.x || to.x <= across) return curvedCourse(from, to); // the first column has no room on its left
  return to.x > from.x ? laneCourse(from, to, across) : hookCourse(from, to, arrow.label);
}

/**
 * placeLabels labels arrows greedily, in order, and leaves out a label that would overlap a state or another label.
 * The arrows from here always have room: in their lanes, or else above their targets.
 * @param {Arrow[]} arrows @param {Layout} layout @param {number} here
 */
function placeLabels(arrows, layout, here) {
  const {places} = layout, courses = arrows.map(arrow => courseOf(arrow, layout, here)), spots = courses.map(course => course.spots);
  /** @param {number} i @param {Point} at @returns {Area} */
  const areaOf = (i, at) => ({...at, width: labelWidth(arrows[i].label), height: LABEL_HEIGHT});
  /** @param {Area} a @param {Point & Partial<Area>} b */
  const overlap = (a, {x, y, width = 0, height = 0}) => 2 * Math.abs(a.x - x) < a.width + width + 2 && 2 * Math.abs(a.y - y) < a.height + height + 2;
  const states = places.map(areaOfState);
  const areas = arrows.map(({from, to}, i) => {
    if (from !== here) return undefined;
    return areaOf(i, courses[i].isLane ? spots[i][0] : {x: places[to].x, y: places[to].y - STATE_RADIUS - LABEL_HEIGHT / 2 - 3});
  });
  courses.forEach(({isLane}, i) => {
    if (isLane) return;
    const taken = [...states, ...areas.filter((_, j) => j !== i)], lines = spots.filter((_, j) => j !== i).flat();
    const free = spots[i].map(spot => areaOf(i, spot)).filter(area => area.x >= area.width / 2 && !taken.some(other => other && overlap(area, other)));
    // A label that lies across another arrow could be taken for its.
    areas[i] = free.find(area => !lines.some(point => overlap(area, point))) ?? areas[i] ?? free[0];
  });
  return arrows.flatMap((arrow, i) => areas[i] ? [{arrow, area: areas[i]}] : []);
}

/**
 * bestView returns the middle of a window that shows a state, and as many of some sights whole as it can.
 * @param {Point} state @param {Area[]} sights @param {number} width @param {number} height
 */
function bestView(state, sights, width, height) {
  const [across, down] = [viewAxis("x", "width", state.x, width), viewAxis("y", "height", state.y, height)];
  const near = sights.filter(sight => across.canShow(sight) && down.canShow(sight));
  const x = across.best(near);
  return {x, y: down.best(near.filter(sight => across.shows(x, sight)))};
}

/**
 * viewAxis slides a window along one axis, never so far that a state gets close to its edge.
 * @param {"x" | "y"} at @param {"width" | "height"} size @param {number} state @param {number} room
 */
function viewAxis(at, size, state, room) {
  const slack = Math.max(0, room / 2 - 2 * STATE_RADIUS);
  const allowed = (/** @type {number} */ middle) => Math.max(state - slack, Math.min(middle, state + slack));
  const play = (/** @type {Area} */ sight) => (room - sight[size]) / 2;
  /** @param {number} middle @param {Area} sight */
  const shows = (middle, sight) => Math.abs(sight[at] - middle) <= play(sight);
  return {
    shows,
    canShow: (/** @type {Area} */ sight) => shows(allowed(sight[at]), sight),
    /** best centres the largest group of sights that fit together. @param {Area[]} sights */
    best(sights) {
      const groups = sights.map(first => sights.filter(sight => shows(allowed(first[at] + play(first) - 1), sight)));
      const group = groups.reduce((a, b) => b.length > a.length ? b : a, []);
      const ends = group.flatMap(sight => [sight[at] - sight[size] / 2, sight[at] + sight[size] / 2]);
      return allowed((Math.min(state - 2 * STATE_RADIUS, ...ends) + Math.max(state + 2 * STATE_RADIUS, ...ends)) / 2);
    },
  };
}
