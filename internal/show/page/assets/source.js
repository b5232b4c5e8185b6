const LINES_AT_FIRST = 1500;

const keywords = words => `(?<![\\p{L}\\p{N}_-])(?:${words.replaceAll(" ", "|")})(?![\\p{L}\\p{N}_-])`;

// A grammar is one pattern, whose groups are the classes of the style sheet.
const GRAMMARS = {
  pddl: `(?<comment>;.*)|(?<keyword>:[\\w-]+|${keywords("define domain problem and or not imply forall exists when oneof unknown either")})|(?<literal>\\?[\\w-]+)`,
  ken: `(?<comment>//.*|/\\*[^]*?\\*/)|(?<literal>"[^"\\n]*"|\\b\\d+\\b)|(?<keyword>\\.(?:decl|type|input|output)\\b|${keywords(
    "sort const fluent rigid derived def action next init goal offline property pre senses after add del cost when else forall exists either or " +
    "param exogenous hidden strongly fair where none sum enabled program of do test if while choose pick repeat loop parallel priority done " +
    "count does unknown true false holds possible believes disbelieves ensure mu nu reasoner rule")})|(?<operator>:[=-]|[-<>=!&|~¬∧∨→↔∀∃≠]+)`,
};

function highlighted(text, grammar) {
  const lines = [el("div")];
  const put = (piece, kind) => piece.split("\n").forEach((part, i) => {
    if (i > 0) lines.push(el("div"));
    if (part) lines.at(-1).append(kind ? el(`span.${kind}`, part) : part);
  });
  let at = 0;
  for (const match of text.matchAll(new RegExp(grammar, "gu"))) {
    put(text.slice(at, match.index));
    put(match[0], Object.keys(match.groups).find(kind => match.groups[kind] !== undefined));
    at = match.index + match[0].length;
  }
  put(text.slice(at));
  return lines;
}

function sourceView({name, text, cut}) {
  const lines = text.trimEnd().split("\n"), grammar = /\.pddl$/i.test(name) ? GRAMMARS.pddl : GRAMMARS.ken;
  return el("details.card", {open: true}, el("summary", el("b", "Source "), el("span.soft", name)),
    el("pre.source", highlighted(lines.slice(0, LINES_AT_FIRST).join("\n"), grammar)),
    (cut || lines.length > LINES_AT_FIRST) && el("p.soft", "Only the start of the file is shown."));
}
