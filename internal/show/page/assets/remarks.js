// What the stepper says of a step, beside the belief that it leads to.

/**
 * arrivalView says who took a step, and whether the walk has been where it leads.
 * @param {Story} story @param {Step[]} steps @param {number} at @param {(step: number) => void} go
 */
function arrivalView({evidence, words}, steps, at, go) {
  const {branch: {move, outcome}, reached: {belief}, repeats, nodes} = steps[at];
  const sensed = !outcome?.when && (outcome?.values ?? outcome?.sensed)?.join(", ");
  const renamed = Object.entries(outcome?.renaming ?? {}).map(([name, old]) => `${name} in place of ${old}`).join(", ");
  const chosen = move?.chooses?.object, namesBefore = at > 0 && steps[at - 1].reached.belief?.names || [];
  const isNewName = chosen?.startsWith("#") && !namesBefore.includes(chosen);
  const place = !belief ? "point of the policy" : belief.threads ? `${words.state}, and place in the program,` : words.state;
  return [
    move?.event && el("p.soft", "The environment takes this step, not the agent."),
    sensed ? el("p.soft", "The agent senses ", el("code", sensed), ".") : null,
    move?.chooses && el("p.soft", "A quantifier chooses an object, and no time passes.", isNewName && ` ${chosen} is any new name.`),
    move?.line !== undefined && sourceLine(move.line),
    repeats === undefined && renamed && el("p.note", `From here on, read ${renamed}.`),
    nodes.length > 1 && el("p.note", `The agent has no move, and the path stays here ${repeats === at ? "for ever" : `for ${counted(nodes.length - 1, "step")}`}.`),
    repeats !== undefined && repeats < at && el("p.note.loop",
      `The same ${place} as ${afterStep(repeats)}${renamed && `, with ${renamed}`}${evidence.kind === "lasso" ? ", and so on for ever" : "; go on from there"}. `,
      el("button.link", {click: () => go(repeats)}, repeats === 0 ? "Go to the start" : `Go to step ${digits(repeats)}`)),
  ];
}

/**
 * remarksView says what the nodes of a step show.
 * @param {Story} story @param {Step[]} steps @param {number} at
 */
function remarksView({evidence, caption, words, ending}, steps, at) {
  /** @param {Ken.Claim} c @param {Part} why */
  const claim = (c, why) => el("p", badge(String(c.holds)), " ", el("code", c.formula), el("span.soft", why));

  /** @param {Ken.Unseen} hidden */
  function unseen({action, node}) {
    const step = steps.findIndex(each => each.nodes.includes(node));
    return [el("span.tag", "hidden"), " ", el("code", action), " ", step < 0 ? "on another branch" : afterStep(step)];
  }

  /** @param {Ken.Claim} atom @param {Ken.Belief} belief */
  function because(atom, belief) {
    if (!atom.world) return null;
    const number = decidingWorld(belief, atom) + 1;
    return [
      ` because of ${number > 0 ? `${words.world} ${digits(number)}, the one` : `the ${words.world}`} with ${atom.world.join(", ") || "only the known facts"}`,
      atom.unseen?.map((each, i) => [i === 0 ? ", which comes about by " : ", then ", unseen(each)]),
    ];
  }

  const remarks = nodesOf(steps[at], evidence.nodes).flatMap((node, i) => {
    const cases = isRetold(steps[at]) ? [] : caption.cases?.[steps[at].nodes[i]] ?? []; // they speak of the branches below
    const chosen = [...(node.belief?.chosen ?? []).map(spellBinding), ...node.instances ?? []];
    return [
      evidence.kind === "branching" && node.shows && node.shows !== "true" && el("p", el("span.soft", "To show: "), el("code", node.shows)),
      chosen.length > 0 && el("p", el("span.soft", "With "), el("code", chosen.join(", "))),
      (node.atoms ?? []).map(atom => claim(atom, because(atom, node.belief))),
      (node.claims ?? []).map(c => claim(c, ", which rests on the graph from here on")),
      (node.stuck ?? []).map(({line, reason}) => el("p.note", "The program waits at ", lineLink(line), ": ", withCode(reason), ".")),
      cases.map(text => el("p.soft.cases", sentence(text))),
      ending && node.moves?.every(move => move.event) && el("p.soft", "The agent waits for an event."),
      ending && !node.moves && el("p", badge("true", ending)),
    ].flat();
  });
  // After a stay, much is said again.
  const distinct = new Map(remarks.flatMap(remark => remark ? [[remark.textContent, remark]] : []));
  return distinct.size > 0 && el("div.stack.tight.remarks", [...distinct.values()]);
}
