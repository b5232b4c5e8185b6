const STEPS_IN_VIEW = 60;

function spellStep(move, outcome) {
  const sensed = outcome.values ?? outcome.sensed;
  let which = sensed?.length ? `=${sensed.join(",")}` : "";
  if (move.outcomes.some(each => each.when)) which = outcome.when ? `, then ${outcome.when.join(" and ")}` : ", otherwise";
  return `${move.event ? "event " : move.chooses ? "let " : ""}${move.action}${which}${move.line ? `, at line ${move.line}` : ""}`;
}

// exhaustion says that the branches of a node cover all the steps that match a pattern.
function exhaustion(pattern, node) {
  if (pattern === "(events)") return node.moves?.some(move => move.event) ? "Any other event leads where one of the branches does." : "No event is possible here.";
  if (pattern.startsWith("(")) return "Any other object is like one of the branches.";
  const kinds = new Set((node.moves ?? []).filter(move => !move.chooses).map(move => move.event ? "event" : "move"));
  if (kinds.size > 0) return `Any other ${pattern === "-" ? [...kinds].join(" or ") : pattern} leads where one of the branches does.`;
  return pattern === "-" ? "There is no move here." : `${pattern} is not a move here.`;
}

// branchesOf lists the ways on from a node of the evidence.
function branchesOf(node) {
  const branches = (node.moves ?? []).flatMap(move =>
    move.outcomes.map(outcome => ({label: spellStep(move, outcome), to: outcome.to, renaming: outcome.renaming})));
  return node.stays === undefined ? branches : [...branches, {label: "(no move: stay)", to: node.stays}];
}

// stepper walks one path through evidence at a time. Where it branches, the path takes the first branch
// until the reader picks another. It tells onStep of each node that it shows.
function stepper(evidence, words, {ending = null, onStep = () => {}} = {}) {
  const nodes = evidence.nodes;
  let path = [];
  const controls = scrubber(show);
  const [list, detail] = [el("div.steps"), el("div.stack")];

  function extend(keep, step) {
    path = path.slice(0, keep);
    const seen = new Map(path.map((each, i) => [each.to, i]));
    while (step) {
      path.push({...step, repeats: seen.get(step.to)});
      if (seen.has(step.to)) break;
      seen.set(step.to, path.length - 1);
      const [first] = branchesOf(nodes[step.to]);
      step = first && {...first, choice: 0};
    }
  }

  function chooser(label, options, at) {
    const button = (option, choice) => el("button.control.mono.branch", {
      "aria-pressed": String(path[at]?.choice === choice),
      click: () => { extend(at, {...option, choice}); show(at); },
    }, option.label);
    return options.length > 1 && labelled(label, el("div.row", options.map(button)));
  }

  function remarks(node, step) {
    const claim = (c, tail) => el("p", badge(String(c.holds)), " ", el("code", c.formula), tail && el("span.soft", tail));
    const chosen = [...[...node.belief?.chosen ?? [], ...node.belief?.picked ?? []].map(each => `${each.variable} = ${each.object}`), ...node.instances ?? []];
    const renaming = Object.entries(step.renaming ?? {}).map(([from, to]) => `${from} in place of ${to}`).join(", ");
    const where = step.repeats === 0 ? "at the start" : `after step ${step.repeats}`;
    return [
      step.repeats !== undefined && el("p.note.loop", `The same ${node.belief ? words.state : "point of the policy"} as ${where}${renaming && `, with ${renaming}`}${evidence.kind === "branching" ? "; go on from there" : ", and so on for ever"}.`),
      step.repeats === undefined && renaming && el("p.note", `From here on, read ${renaming}.`),
      evidence.kind === "branching" && node.shows && el("p", el("span.soft", "To show: "), el("code", node.shows)),
      chosen.length > 0 && el("p", el("span.soft", "With "), el("code", chosen.join(", "))),
      (node.atoms ?? []).map(atom => {
        const world = decidingWorld(node.belief, atom);
        const unseen = atom.unseen ? `, which comes about by ${atom.unseen.map(each => each.action).join(", ")}, unseen` : "";
        if (atom.world && node.belief.worlds !== undefined) {
          return claim(atom, ` because of the ${words.world} with ${atom.world.join(", ") || "only the known facts"}${unseen}`);
        }
        return claim(atom, world >= 0 && ` because of ${words.world} ${digits(world + 1)}${unseen}`);
      }),
      (node.claims ?? []).map(c => claim(c, " rests on the graph from here on")),
      (node.exhausts ?? []).map(pattern => el("p.soft", exhaustion(pattern, node))),
      (node.stuck ?? []).map(each => el("p.note", withCode(`The program waits at line ${each.line}: ${each.reason}.`))),
      !node.moves && ending && el("p", badge("true", ending)),
    ];
  }

  function show(at) {
    const step = path[at], node = nodes[step.to];
    const before = at > 0 && !step.renaming && nodes[path[at - 1].to].belief;
    const starts = evidence.starts.map((to, i) => ({label: `${words.state} ${i + 1}`, to}));
    controls.show(at, 0, path.length - 1);
    showList(at);
    replace(detail,
      el("h2.mono.action", at === 0 ? "At the start" : step.label),
      at === 0 && chooser("Start from", starts, 0),
      remarks(node, step),
      step.repeats === undefined && chooser("Pick a branch", branchesOf(node), at + 1),
      node.belief && before && changeView(before, node.belief, words),
      node.belief && beliefView(node.belief, words, {
        fresh: before ? changes(before, node.belief).gained : [],
        decisive: (node.atoms ?? []).map(atom => decidingWorld(node.belief, atom)).filter(i => i >= 0),
      }));
    onStep(step.to);
  }

  function showList(at) {
    const first = Math.max(0, Math.min(at - STEPS_IN_VIEW / 2, path.length - STEPS_IN_VIEW));
    replace(list, range(first, Math.min(first + STEPS_IN_VIEW, path.length)).map(i =>
      el("button.mono", {click: () => show(i), "aria-current": String(i === at)},
        el("span.number", i), el("span", i === 0 ? "start" : path[i].label, branchesOf(nodes[path[i].to]).length > 1 && el("span.soft", " · branches")))));
    list.scrollTop = list.children[at - first].offsetTop - list.clientHeight / 2;
  }

  extend(0, {to: evidence.starts[0], choice: 0});
  show(0);
  return el("div.stack", controls, el("div.stepper", list, detail), (evidence.notes ?? []).map(note => el("p.soft", note)));
}
