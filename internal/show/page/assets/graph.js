// layers places each state in a column by its distance from the start, with the evidence along the middle.
function layers(states, evidence) {
  const depths = states.map(state => state.initial ? 0 : -1);
  const queue = range(0, states.length).filter(i => states[i].initial);
  for (const from of queue) {
    for (const {to} of states[from].edges ?? []) {
      if (depths[to] < 0) queue.push(to), depths[to] = depths[from] + 1;
    }
  }
  const columns = [];
  const order = range(0, states.length).sort((a, b) => evidence.has(b) - evidence.has(a));
  for (const i of order) (columns[Math.max(0, depths[i])] ??= []).push(i);
  const tallest = Math.max(...columns.filter(Boolean).map(column => column.length));
  const [down, across] = [tallest > 4 ? 44 : 110, Math.max(190, 44 * tallest * 2.1 / Math.max(1, columns.length - 1))];
  const places = [];
  columns.forEach((column, depth) => column.forEach((i, rank) => {
    places[i] = {x: depth * across, y: (rank % 2 ? -1 : 1) * Math.ceil(rank / 2) * down};
  }));
  return {places, scale: Math.max(1, down * tallest / 420, across * columns.length / 1000)};
}

function graphStyle(scale) {
  const colour = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const size = Math.min(36, 17 * scale);
  const text = {"font-size": 11 * scale, color: colour("--ink"), "text-background-color": colour("--card"), "text-background-opacity": .9, "text-background-padding": 2};
  return [
    {selector: "node", style: {width: size, height: size, "background-color": colour("--card"), "border-width": 1.5 * scale, "border-color": colour("--soft")}},
    {selector: "node.open", style: {"border-style": "dashed"}},
    {selector: "node.initial", style: {shape: "round-rectangle", label: "start", "text-valign": "top", "text-margin-y": -4, ...text}},
    {selector: "node.evidence", style: {"background-color": colour("--accent"), "border-color": colour("--accent"), "border-style": "solid"}},
    {selector: "node.current, node:selected", style: {"background-color": colour("--second"), "border-color": colour("--second")}},
    {selector: "edge", style: {
      width: scale, "curve-style": "bezier", "target-arrow-shape": "triangle", "arrow-scale": .7 * Math.sqrt(scale),
      "line-color": colour("--soft"), "target-arrow-color": colour("--soft"), opacity: scale > 1.3 ? .22 : .6,
    }},
    {selector: "edge[label != '']", style: {label: "data(label)", "text-rotation": "autorotate", "text-margin-y": -9 * scale, opacity: 1, ...text}},
    {selector: "edge.evidence", style: {width: 2.5 * scale, opacity: 1, "z-index": 1, "line-color": colour("--accent"), "target-arrow-color": colour("--accent")}},
    {selector: "edge[?event]", style: {"line-style": "dashed"}},
    {selector: "edge.back", style: {"curve-style": "unbundled-bezier", "control-point-distances": 70 * scale}},
    {selector: "edge.leaving", style: {opacity: 1, "z-index": 2, "line-color": colour("--second"), "target-arrow-color": colour("--second")}},
  ];
}

// graphView draws states, with those of the evidence marked. Its mark method follows a stepper.
function graphView(drawing, evidence, words, total) {
  const states = drawing.states, stateOf = drawing.evidence ?? [];
  const shown = new Set(stateOf.filter(i => i >= 0));
  const taken = new Map((evidence?.nodes ?? []).flatMap((node, i) => branchesOf(node).map(b => [`${stateOf[i]}>${stateOf[b.to]}`, b.label])).reverse());
  const label = (from, edge) => {
    if (taken.size > 0) return taken.size <= 8 && evidence.kind !== "branching" && taken.get(`${from}>${edge.to}`) || "";
    return states.length <= 8 ? edge.actions[0] + (edge.actions.length > 1 ? ", …" : "") : "";
  };
  const {places, scale} = layers(states, shown);
  // An edge that closes a loop bends away, or it would hide behind the path.
  const kindOf = (from, to) => !taken.has(`${from}>${to}`) ? "" : from !== to && places[to].x <= places[from].x ? "evidence back" : "evidence";
  const elements = states.flatMap((state, i) => [
    {data: {id: `s${i}`, index: i}, classes: [state.initial && "initial", state.open && "open", shown.has(i) && "evidence"].filter(Boolean)},
    ...(state.edges ?? []).filter(edge => edge.to !== i || taken.has(`${i}>${i}`) || states.length <= 20).map(edge =>
      ({data: {source: `s${i}`, target: `s${edge.to}`, label: label(i, edge), event: edge.event}, classes: kindOf(i, edge.to)})),
  ]);

  const canvas = el("div.canvas"), detail = el("div.stack.picked", el("p.soft", `Click a ${words.state} to see it. Drag to move, and scroll to zoom.`));
  const partial = states.some(state => state.open);
  const around = shown.size > 0 ? "around the evidence" : "nearest the start";
  const view = card(el("h2", `Graph of ${words.state}s`),
    el("p.soft.extent", partial ?
      `Only the ${counted(states.length, words.state)} ${around}${isRounded(total) || total > states.length ? `, of ${digits(total)} found` : ""}. Dashed ones have more successors.` :
      `All ${counted(states.length, words.state)}.`, shown.size > 0 && " The evidence is in blue."),
    canvas, detail);

  let graph = null, current = -1;
  view.mark = node => {
    current = stateOf[node] ?? -1;
    graph?.nodes().removeClass("current").filter(n => n.data("index") === current).addClass("current");
  };
  const pick = node => {
    const state = states[node.data("index")];
    graph.edges().removeClass("leaving");
    node.outgoers("edge").addClass("leaving");
    replace(detail, beliefView(state.belief, words), state.edges && labelled("Moves drawn", factList(state.edges.flatMap(edge => edge.actions.map(action => edge.event ? `event ${action}` : action)))));
  };
  // Cytoscape needs the canvas to be on the page.
  queueMicrotask(() => {
    graph = cytoscape({container: canvas, elements, style: graphStyle(scale), layout: {name: "null"}, maxZoom: 1.6, autoungrabify: true});
    graph.on("tap", "node", event => pick(event.target));
    // A narrow window has more room downwards.
    const arrange = () => {
      graph.nodes().positions(node => {
        const {x, y} = places[node.data("index")];
        return canvas.clientWidth < 500 ? {x: y, y: x * .7} : {x, y};
      });
      graph.fit(undefined, 24);
    };
    // Resizing is reported late, perhaps after the reader has left this view.
    graph.on("resize", () => graph.destroyed() || arrange());
    arrange();
    graph.getElementById(`s${current}`).addClass("current");
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => graph.destroyed() || graph.style(graphStyle(scale)));
  });
  return view;
}
