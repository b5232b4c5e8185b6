// Where the program of a belief is.

/** @param {Ken.Picked} binding */
const spellBinding = ({variable, object}) => `${variable} = ${object}`;

/**
 * programView says what each thread may do next. It quotes a line once, under all the threads that are there.
 * @param {Ken.Belief} belief
 */
function programView({threads = [], picked = [], done}) {
  const lines = [...new Set(threads.flatMap(({next = []}) => next.map(command => command.line)))].sort((a, b) => a - b);
  const spellThread = (/** @type {Ken.Thread} */ {name}) => name && el("span.soft", `thread ${name}: `);

  /** @param {number} line */
  const place = line => [
    el("div.row", threads.map(thread => {
      const here = (thread.next ?? []).filter(command => command.line === line);
      return here.length > 0 && el("span.thread", spellThread(thread), el("code", here.map(command => command.text).join(", or ")));
    })),
    sourceLine(line),
  ];

  return (done || threads.length + picked.length > 0) && labelled("Next in the program",
    done && el("p.soft", "It has ended."),
    lines.map(place),
    threads.map(thread => !thread.next && el("p.thread", spellThread(thread), "no command is left")),
    factRow("picked", picked.map(spellBinding)));
}
