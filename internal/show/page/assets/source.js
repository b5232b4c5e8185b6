// The input, and links into it. The address holds a line as line=12, with file=… unless it is of the last file.

const LINES_AT_FIRST = 1500;

/** @type {{name: string, lines: Token[][], reveal: (line: number | undefined) => void}[]} */
const sourceFiles = [];

/** @param {string | null | undefined} name without it, the last file: the theory, the base or the PDDL problem */
const sourceFile = name => name ? sourceFiles.findLast(file => file.name === name) : sourceFiles.at(-1);

/**
 * sourceView must be made before any link into it.
 * @param {Ken.Listing} listing
 */
function sourceView(listing) {
  const {name, cut} = listing, lines = tokenLines(listing);
  const text = el("pre.source"), rest = el("div.row");
  const view = el("details.card.listing", {open: true}, el("summary", el("h2", "Source ", el("span.soft", name))), scrolling(`Text of ${name}`, text), rest);

  /** @param {number} count */
  function showFirst(count) {
    fill(text, lines.slice(text.childElementCount, count).map(tokens => el("span.line", highlighted(tokens))));
    const left = lines.length - text.childElementCount;
    replace(rest, left > 0 && el("button.control", {click: () => showFirst(lines.length)}, `Show ${counted(left, "more line")}`),
      cut && el("p.soft", `The page has only the first ${counted(lines.length, "line")} of the file.`));
  }

  /** @param {number | undefined} line */
  function reveal(line) {
    text.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (line === undefined) return;
    if (line > text.childElementCount) showFirst(lines.length);
    view.open = true;
    const marked = fill(text.children[line - 1], [{"aria-current": "location", tabindex: -1}]);
    marked.scrollIntoView({block: "center", inline: "start"});
    takesFocus(marked);
  }

  showFirst(LINES_AT_FIRST);
  sourceFiles.push({name, lines, reveal});
  return view;
}

/** revealLine marks the line that the address names, and no other. */
function revealLine() {
  const named = sourceFile(address.get("file"));
  for (const file of sourceFiles) file.reveal(file === named ? address.number("line", 1, file.lines.length) : undefined);
}

/**
 * lineLink leads to a line of the source. It is plain text if the page lacks the line.
 * @param {number} line @param {Part} text @param {string} [name] of the file
 */
function lineLink(line, text = `line ${line}`, name = undefined) {
  const file = sourceFile(name);
  if (!file?.lines[line - 1]) return el("span", text);
  const follow = () => {
    address.push({line, file: file === sourceFiles.at(-1) ? null : file.name});
    revealLine();
  };
  return el("button.link", {click: follow, role: "link"}, text);
}

/**
 * sourceLine quotes a line of the source, with a link to it.
 * @param {number} line @param {string} [name] of the file
 */
function sourceLine(line, name) {
  const tokens = sourceFile(name)?.lines[line - 1];
  return el("p.quoted", lineLink(line, undefined, name), tokens && el("code", highlighted(tokens)));
}
