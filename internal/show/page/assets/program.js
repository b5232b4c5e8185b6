// Where the program of a belief is.

/** @param {Ken.Picked} binding */
const spellBinding = ({variable, object}) => `${variable} = ${object}`;

/**
 * programView quotes the lines that may come next, once for all the threads that are at them.
 * @param {Ken.Belief} belief
 */
function programView({threads = [], picked = [], done}) {
  /** @type {Map<string, Ken.Thread[]>} */
  const places = new Map();
  for (const thread of threads) places.set(String(thread.lines), [...places.get(String(thread.lines)) ?? [], thread]);

  /** @param {Ken.Thread[]} together */
  function place(together) {
    const [{name, lines}] = together;
    return el("div.thread",
      name && el("span.soft", together.length > 1 ? "threads " : "thread ", together.map(thread => thread.name).join("; ")),
      el("div", lines?.map(line => sourceLine(line)) ?? el("p.soft", "No command is left.")));
  }

  return (done || threads.length + picked.length > 0) && fill(labelled("Next in the program",
    done && el("p.soft", "It has ended."), [...places.values()].map(place), factRow("picked", picked.map(spellBinding))), [{class: "stack tight program"}]);
}
