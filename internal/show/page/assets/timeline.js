// The derivation of a rule reasoner, with a row for each step and a column for each cell. The address holds step=9.

// A larger table is slow to lay out, and is built a page at a time.
const TIMELINE_PAGE = {rows: 250, columns: 100, entries: 6000};
// In pixels: how much of the table shows past the current entry.
const LOOK_AHEAD = 40;

/** @param {Ken.DerivationStep[]} steps */
function timeline(steps) {
  const {cellOf, used} = placements(steps);
  const allCells = {noun: "cell", last: used, size: Math.min(used, TIMELINE_PAGE.columns)};
  const allSteps = {noun: "step", last: steps.length, size: Math.min(TIMELINE_PAGE.rows, Math.floor(TIMELINE_PAGE.entries / allCells.size))};
  const table = el("table.timeline.mono"), region = scrolling("Memory after each step", table);
  const notes = el("div.stack.tight.table-notes"), summary = el("p.inferred");
  const controls = scrubber(step => move(step, address.set));
  let at = 1, built = "", follow = () => {};

  /** @param {number} step @param {(change: AddressChange) => void} note */
  function move(step, note) {
    note({step});
    show(step);
  }

  /** @param {number} step @param {number} cell the one to bring into view */
  function show(step, cell = cellOf[step - 1]) {
    const rows = pageOf(step, allSteps, to => move(to, address.push)), columns = pageOf(cell, allCells, to => show(at, to));
    const page = `${rows.from} ${columns.from}`;
    if (page !== built) {
      build(rows.items, columns.items);
      replace(notes, shortenIRIs(table), rows.bar(), columns.bar());
    }
    [at, built] = [step, page];
    controls.show(step, 1, steps.length);
    replace(summary, inferenceInWords(steps[step - 1], cellOf[step - 1]));
    table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = fill(table.tBodies[0].rows[step - rows.from], [{"aria-current": "step"}]);
    follow = () => scrollToEntry(region, row.querySelectorAll(".cell")[cell - columns.from]);
    follow();
  }

  /** @param {number[]} rows @param {number[]} columns */
  function build(rows, columns) {
    /** @type {string[]} */
    const memory = [];
    for (let i = 0; i < rows[0] - 1; i++) memory[cellOf[i]] = steps[i].writes[0];
    const row = (/** @type {number} */ number) => {
      const step = steps[number - 1], written = cellOf[number - 1], needed = steps[number]?.premises ?? [];
      memory[written] = step.writes[0];
      return el("tr", {click: () => move(number, address.push)},
        el("th", {scope: "row"}, digits(number)),
        el("td", step.rule, step.absent && el("div.absent", `absent: ${step.absent.join(", ")}`)),
        columns.map(cell => el(`td.cell.${cell === written ? "written" : ""}`,
          needed.includes(memory[cell]) ? el("u", memory[cell]) : memory[cell],
          cell === written && step.overwrites.length > 0 && el("span.overwrite", {role: "img", "aria-label": "an overwrite"}, "↺"))));
    };
    replace(table, el("thead", el("tr", el("th", "step"), el("th", "rule"), columns.map(cell => el("th.cell", `cell ${digits(cell)}`)))), el("tbody", rows.map(row)));
  }

  function showAddress() {
    const step = address.number("step", 1, steps.length);
    show(step ?? 1);
    if (step) region.scrollIntoView({block: "nearest"});
  }

  const resizes = new ResizeObserver(() => follow());
  for (const node of [region, table]) resizes.observe(node);
  address.watch(table, showAddress);
  queueMicrotask(showAddress); // it can scroll only once it is on the page
  return card(el("h2", "Memory, step by step"),
    el("p.soft", "Each row is the memory after a step. What the step wrote is bold, ↺ marks an overwrite, and what the next step uses is underlined."),
    controls, region, notes, summary);
}

/**
 * placements gives each step the cell that it writes, numbered from 1, and counts the cells used.
 * @param {Ken.DerivationStep[]} steps
 */
function placements(steps) {
  /** @type {Map<string, number>} */
  const held = new Map();
  const cellOf = steps.map(({writes: [formula], overwrites: [lost]}) => {
    const cell = held.get(lost) ?? held.get(formula) ?? held.size + 1;
    held.delete(lost);
    held.set(formula, cell);
    return cell;
  });
  return {cellOf, used: held.size};
}

/** @param {Ken.DerivationStep} step @param {number} cell */
const inferenceInWords = (step, cell) => [
  el("b", step.rule), " gives ", formulaChips(step.writes), step.premises && [" from ", formulaChips(step.premises)],
  step.absent && [", with ", formulaChips(step.absent, "doubted"), " absent"],
  `, in cell ${digits(cell)}`, step.overwrites.length > 0 && [", overwriting ", formulaChips(step.overwrites)],
];

/**
 * scrollToEntry brings an entry of a table clear of its sticky heads, and above the foot of the window. Unlike
 * scrollIntoView, it leaves the page still, and so the buttons under the reader's finger.
 * @param {HTMLElement} region @param {Element} entry
 */
function scrollToEntry(region, entry) {
  const corner = region.querySelectorAll("th")[0].getBoundingClientRect(), box = entry.getBoundingClientRect();
  const {left, top} = region.getBoundingClientRect(), foot = Math.min(top + region.clientHeight, innerHeight);
  /** The start matters more, if the entry is too large. @param {number} before @param {number} past */
  const shift = (before, past) => Math.min(before, Math.max(0, past + LOOK_AHEAD));
  region.scrollBy(shift(box.left - corner.right, box.right - left - region.clientWidth), shift(box.top - corner.bottom, box.bottom - foot));
}
