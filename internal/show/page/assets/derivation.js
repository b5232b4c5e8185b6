const ROWS_IN_VIEW = 32;
const CELLS_IN_VIEW = 16;

// placements gives each step of a derivation without cases the cell that it writes.
function placements(steps) {
  const cellOf = new Map();
  return steps.map(step => {
    const cell = cellOf.get(step.overwrites[0]) ?? cellOf.get(step.writes[0]) ?? cellOf.size;
    cellOf.delete(step.overwrites[0]);
    cellOf.set(step.writes[0], cell);
    return cell;
  });
}

// timeline has a row for each step and a column for each cell. Only a page of rows exists at a time.
function timeline(steps) {
  const cells = placements(steps);
  const controls = scrubber(show), summary = el("p.inferred"), table = el("table.timeline.mono");

  function show(number) {
    const first = (number - 1) - (number - 1) % ROWS_IN_VIEW, rows = range(first, Math.min(first + ROWS_IN_VIEW, steps.length));
    const memory = [];
    for (let i = 0; i < first; i++) memory[cells[i]] = steps[i].writes[0];
    const inUse = Math.max(memory.length, ...rows.map(i => cells[i] + 1));
    const columns = inUse <= CELLS_IN_VIEW ? range(0, inUse) : [...new Set(rows.map(i => cells[i]))].sort((a, b) => a - b);
    const row = i => {
      memory[cells[i]] = steps[i].writes[0];
      const kind = cell => cell === cells[i] ? "written" : steps[i + 1]?.premises?.includes(memory[cell]) ? "needed" : "";
      return el("tr.clickable", {click: () => show(i + 1), "aria-current": String(i === number - 1)},
        el("td", digits(i + 1)), el("td", steps[i].rule, steps[i].absent && el("div.absent", `absent: ${steps[i].absent.join(", ")}`)),
        columns.map(cell => el(`td.cell.${kind(cell)}`, memory[cell] ?? "")));
    };
    const step = steps[number - 1], codes = list => list.map((text, i) => [i > 0 && " and ", el("code.fact", text)]);
    controls.show(number, 1, steps.length);
    replace(summary, el("b", step.rule), " gives ", codes(step.writes), step.premises && [" from ", codes(step.premises)],
      step.absent && [", with ", codes(step.absent), " absent"], step.overwrites.length > 0 && [", overwriting ", codes(step.overwrites)]);
    replace(table, el("thead", el("tr", el("th", "step"), el("th", "rule"), columns.map(cell => el("th.cell", `cell ${cell + 1}`)))), el("tbody", rows.map(row)));
  }

  show(1);
  return card(el("h2", "Memory, step by step"),
    el("p.soft", "Each row is the memory after a step. Blue is what it wrote, and what the next step uses is underlined."),
    controls, summary, el("div.scroll", table));
}

const signed = (formula, value) => value ? formula : `${formula} is false`;

// caseTree shows one branch of a classical derivation. A case is built when it is opened.
function caseTree(steps, held, first, depth) {
  const memory = new Map(held);
  const after = (base, step, outcome) => {
    for (const formula of step.overwrites) base.delete(formula);
    step.writes.forEach((formula, i) => base.set(formula, step.outcomes[outcome][i]));
    return base;
  };
  const written = (step, outcome) => step.writes.map((formula, i) => signed(formula, step.outcomes[outcome][i]));
  const contents = (base, fresh) => factList([...base].map(([formula, value]) => signed(formula, value)), text => fresh.includes(text) ? "gained" : "");
  const line = (i, what, rest) => el("div.inference", el("span.soft", first + i), el("b", steps[i].rule), el("code", what), rest);
  return steps.map((step, i) => {
    if (!step.cases) return line(i, written(step, 0).join(", "), contents(after(memory, step, 0), written(step, 0)));
    return [line(i, (step.premises ?? step.writes).join(", "), el("span.soft", counted(step.cases.length, "case"))), step.cases.map((branch, j) => {
      const next = after(new Map(memory), step, j), body = el("div");
      const build = () => body.hasChildNodes() || fill(body, [caseTree(branch, next, first + i + 1, depth + 1), !branch.at(-1)?.cases && badge("true", "goal")]);
      if (depth < 3) build();
      return el("details.case", {open: depth < 3, toggle: build}, el("summary", "Case ", el("code.fact", written(step, j).join(", "))), body);
    })];
  });
}

const uncheckedAbsent = atoms => atoms && warning(`a limit stopped the second check that these are absent: ${atoms.join(", ")}`);

function absentView(steps) {
  const atoms = [...new Set(steps.flatMap(step => step.absent ?? []))];
  return atoms.length > 0 && labelled("It relies on the absence of", factList(atoms, () => "doubted"));
}

function derivationPage(d) {
  if (d.matches) return matchesPage(d);
  const bounds = [
    d.cells_at_least > 1 && `Any derivation needs at least ${counted(d.cells_at_least, "cell")}.`,
    !d.optimal && d.at_least > 0 && d.cells > 0 && ` With ${digits(d.cells)} it needs at least ${counted(d.at_least, "step")}.`,
  ];
  const head = (verdict, text) => el("div.row", badge(verdict, text), el("h2.mono", d.goal));
  if (d.result !== "derived") {
    return card(d.result === "none" ? head("false", "no derivation") : head("unknown", "unknown"), el("p", sentence(d.reason)), missingView(d.goal, d.not_entailed), el("p.soft", bounds));
  }
  const size = d.size === d.steps ? counted(d.steps, "step") : `${counted(d.steps, "step")} on the longest branch and ${digits(d.size)} in all`;
  return [
    card(head("true", "derived"),
      el("p", `${size}, with ${counted(d.cells, "cell")} and ${counted(d.overwrites, "overwrite")}. `,
        d.optimal && `With that memory none is ${d.minimized === "size" ? "smaller" : "shorter"}. `, bounds),
      !d.optimal && warning(`not proved optimal: ${d.reason}`), absentView(d.derivation), uncheckedAbsent(d.unchecked_absent)),
    d.classical ? card(el("h2", "Tree of cases"), el("p.soft", "Each step with what it writes, and the memory after it."), el("div", caseTree(d.derivation, [], 1, 0))) :
      timeline(d.derivation),
  ];
}
