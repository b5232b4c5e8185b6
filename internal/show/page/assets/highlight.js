/** @typedef {{text: string, kind?: string}} Token Its kind is a class of the style sheet. */

/** @param {string} words @param {string} letter what a name may go on with */
const anyWord = (words, letter = "[\\p{L}\\p{N}_]") => `(?<!${letter})(?:${words.replaceAll(" ", "|")})(?!${letter})`;

const SLASH_COMMENT = "//.*|/\\*[^]*?\\*/", QUOTED = '"(?:[^"\\\\\\n]|\\\\.)*"', NUMERAL = anyWord("\\d+");
const OPERATOR = ":[=-]|[-<>=!&|~¬∧∨→↔∀∃≠≤≥⊢]+";

// A grammar has a pattern for each kind of token. They only approximate the parsers: a contextual keyword is marked
// also where it is a name.
const GRAMMARS = [
  {files: /\.pddl$/i, comment: ";.*", literal: `\\?[\\w-]+|${anyWord("[\\d.]+", "[\\w-]")}`,
    keyword: `:[\\w-]+|${anyWord("define domain problem and or not imply forall exists when oneof unknown either increase minimize", "[?\\w-]")}`},
  {files: /\.dl$/i, comment: SLASH_COMMENT, literal: `${QUOTED}|${NUMERAL}`, operator: OPERATOR,
    keyword: `(?<![\\w)])[.#](?:decl|type|input|output|include)\\b|${anyWord("symbol number inline true false")}`},
  {files: /\.(p|tptp|ax)$/i, comment: "%.*|/\\*[^]*?\\*/", literal: "'[^'\\n]*'|\\$\\w+", operator: OPERATOR,
    keyword: anyWord("fof cnf include axiom hypothesis conjecture negated_conjecture")},
  {files: /\.(cnf|dimacs)$/i, comment: "^c.*", keyword: "^p\\s+cnf"},
  {files: /\.kb$/i, comment: SLASH_COMMENT, literal: NUMERAL, operator: OPERATOR,
    keyword: anyWord("reasoner rule goal sort const def property forall exists not and or true false holds believes disbelieves ensure mu nu [AE][XFG]")},
  {files: /^/, comment: SLASH_COMMENT, literal: NUMERAL, operator: OPERATOR,
    keyword: anyWord("sort const fluent rigid derived def action next init goal offline property pre senses after add del cost when else " +
      "forall exists either not and or param exogenous hidden strongly fair where none sum min max abs enabled program of do test if while " +
      "choose pick repeat loop parallel priority done count does unknown true false holds possible ensure mu nu [AE][XFG]")},
];

/**
 * tokenLines splits a file into lines of tokens.
 * @param {Ken.Listing} listing
 */
function tokenLines({name, text}) {
  const grammar = GRAMMARS.find(({files}) => files.test(name)) ?? {};
  const kinds = Object.entries(grammar).filter(([kind]) => kind !== "files");
  /** @type {Token[][]} */
  const lines = [[]];
  /** @param {string} piece @param {string} [kind] */
  const put = (piece, kind) => piece.split("\n").forEach((part, i) => {
    if (i > 0) lines.push([]);
    if (part) lines[lines.length - 1].push({text: part, kind});
  });
  let at = 0;
  for (const match of text.matchAll(new RegExp(kinds.map(([, pattern]) => `(${pattern})`).join("|"), "gmu"))) {
    put(text.slice(at, match.index));
    put(match[0], kinds[match.indexOf(match[0], 1) - 1][0]);
    at = match.index + match[0].length;
  }
  put(text.slice(at).trimEnd());
  return lines;
}

/** @param {Token[]} tokens */
const highlighted = tokens => tokens.map(({text, kind}) => kind ? el(`span.${kind}`, text) : text);
