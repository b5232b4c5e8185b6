// How a verdict was reached, for a reader who has not met the method. The arguments are those of docs/infinite.md,
// docs/symbolic.md and docs/symmetry.md.

const WHY_ABSTRACT = "The agent can try one name after another on an object that it cannot identify, or leave facts about them to chance, " +
  "and must remember each. So its beliefs may be infinitely many, and Ken checked a finite stand-in for them, an abstraction.";

/** @type {Record<string, string[]>} */
const ABSTRACTIONS = {
  offline: [
    "The agent's beliefs were too many to list, so Ken left out what the agent knows. It followed each possible world alone, " +
    "through every action that the world allows. That is the offline graph.",
    "Whatever the agent does, each world that it thinks possible is on one of those runs. The answer depends only on something " +
    "that is so along all of them, so it holds of the real beliefs too.",
  ],
  generic: [
    WHY_ABSTRACT,
    "A guess is lucky if the name that the agent tried turns out to be the unidentified object. A generic belief keeps only the worlds " +
    "in which no guess was lucky and each `either` took its first branch. If the line above says “past the first” few, those guesses were followed exactly.",
    "Names never run out, so the agent can never rule these worlds out. A fact that fails in one of them is really not known, and an action that " +
    "fails in one is really no move. Ken counted all else as in doubt, and no doubt could change the answer, so it holds of the real beliefs too.",
  ],
  forgetting: [
    WHY_ABSTRACT,
    "An abstract belief keeps every world, but says “some forgotten name” for each name that matters in only some of the worlds. " +
    "If the line above says “past the first” few, those were remembered exactly.",
    "Every real world fits an abstract one. Where forgetting leaves it open what an action does, Ken tried every way, and counted as sure only " +
    "what they have in common. No doubt could change the answer, so it holds of the real beliefs too.",
  ],
};

const HELP_FROM_OFFLINE = "Ken also used what is so along every run of each world alone, whatever the agent knows: the offline graph.";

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
  const paragraphs = [
    ...ABSTRACTIONS[abstraction] ?? [],
    abstraction === "forgetting" && reason.includes("offline graph") && HELP_FROM_OFFLINE,
    engine === "symbolic" && SYMBOLIC,
    engine === "symbolic" && certified && CERTIFIED,
    engine === "planner" && "This was settled by planning, with no graph of beliefs. `ken plan` shows the plan, if there is one.",
    !abstraction && symmetry && bySymmetry(symmetry),
  ].filter(text => typeof text === "string");
  return paragraphs.length > 0 && labelled("How it was settled", el("div.stack.tight.method", paragraphs.map(text => el("p", withCode(text)))));
}
