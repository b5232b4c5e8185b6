// How a verdict was reached, for a reader who has not met the method. The arguments are those of docs/infinite.md,
// docs/symbolic.md and docs/symmetry.md.

const WHY_ABSTRACT = "A belief is the set of worlds that the agent thinks possible. Here the agent can try one new name after another without learning " +
  "what each did, and must remember them all. So there may be infinitely many beliefs, and Ken checked a finite stand-in for them: an abstraction.";

/** @type {Record<string, string[]>} */
const ABSTRACTIONS = {
  offline: [
    "Ken did not list the agent's beliefs, which may be very many, but left out what the agent knows. It followed each possible world alone, " +
    "through every action that the world allows. That is the offline graph.",
    "Whatever the agent does, each world that it thinks possible is on one of those runs. The answer depends only on something " +
    "that is so along all of them, so it holds of the real beliefs too.",
  ],
  generic: [
    WHY_ABSTRACT,
    "A tried name is lucky if it turns out to be an object that the agent could not identify. A generic belief keeps only the worlds " +
    "in which no name was lucky and each `either` took its first branch.",
    "Names never run out, so the agent can never rule these worlds out. A fact that fails in one of them is really not known, and an action that " +
    "fails in one is really no move. Ken counted all else as in doubt, and no doubt could change the answer, so it holds of the real beliefs too.",
  ],
  forgetting: [
    WHY_ABSTRACT,
    "An abstract belief keeps every world, but says “some forgotten name” for each name that matters in only some of the worlds.",
    "Every real world fits an abstract one. Where forgetting leaves it open what an action does, Ken tried every way, and counted as sure only " +
    "what they have in common. No doubt could change the answer, so it holds of the real beliefs too.",
  ],
};

const HELP_FROM_OFFLINE = "Ken also used what is so along every run of each world alone, whatever the agent knows: the offline graph.";

const SLICED = "The fluents that were ignored cannot affect the answer: neither the question nor any action that matters to it depends on them.";

const SYMBOLIC = "The states were not visited one by one. The symbolic engine keeps whole sets of them as decision diagrams, " +
  "and took every step from all of them at once until no new state came up. Nothing was sampled or approximated.";

const CERTIFIED = "The set of reachable states is the certificate. A separate checker confirmed, from the actions as they are written, that the set " +
  "has the initial states, that no step leaves it, and that what the property asks for holds all over it.";

/** @param {string[]} sorts */
const bySymmetry = sorts => `Some constants are interchangeable (${sorts.join("; ")}), since neither the actions nor the question tell them apart. ` +
  "Two states that differ only by swapping them behave alike, so Ken explored one of each kind, and counts only those. " +
  "The answer is that of the full graph, and any steps shown have the real constants.";

/** @param {Partial<Ken.Property> & {reason: string}} answer a property or a plan */
function methodView({abstraction = "", engine, certified, symmetry, reason}) {
  const exactNames = Number(reason.match(/past the first (\d+)/)?.[1] ?? 0);
  const paragraphs = [
    ...ABSTRACTIONS[abstraction] ?? [],
    exactNames > 0 && `To leave less in doubt, Ken followed ${counted(exactNames, "tried name")} exactly, and treated only the later ones so.`,
    abstraction === "forgetting" && reason.includes("offline graph") && HELP_FROM_OFFLINE,
    engine === "symbolic" && SYMBOLIC,
    engine === "symbolic" && certified && CERTIFIED,
    engine === "planner" && "This was settled by planning, with no graph of beliefs. `ken plan` shows the plan, if there is one.",
    !abstraction && symmetry && bySymmetry(symmetry),
  ].filter(text => typeof text === "string");
  if (paragraphs.length > 0 && reason.includes(", ignoring ")) paragraphs.push(SLICED);
  return paragraphs.length > 0 && labelled("How it was settled", el("div.stack.tight.method", paragraphs.map(text => el("p", withCode(text)))));
}
