package result

import (
	"math/big"
)

// Check holds the verdicts on a file's properties.
type Check struct {
	Header
	// Cells is the memory of a reasoner. It is 0 for a theory.
	Cells int `json:"cells,omitempty"`
	// Goal is the one that a reasoner was given in place of its file's.
	Goal       string     `json:"goal,omitempty"`
	Initial    *Initial   `json:"initial,omitempty"`
	Properties []Property `json:"properties"`
	Warnings   []Warning  `json:"warnings,omitempty"`
	// Unlisted is what the Initial belief leaves out.
	Unlisted Unlisted `json:"-"`
	// Reason names a limit that cut the check short. The properties that are not listed are then unknown.
	Reason string `json:"reason,omitempty"`
}

// Answer is False if any property is, else Unknown if any is.
func (c *Check) Answer() Verdict {
	answer := trueIf(c.Reason == "")
	for _, p := range c.Properties {
		answer = answer.and(p.Verdict)
	}
	return answer
}

// Initial sums up what the agent does not know at the start.
type Initial struct {
	// Worlds counts the initial worlds up to renaming of unknown individuals. If MoreWorlds is set,
	// counting stopped there. HugeWorlds is as in a Graph.
	Worlds     int      `json:"worlds"`
	HugeWorlds *big.Int `json:"-"`
	MoreWorlds bool     `json:"more_worlds,omitempty"`
	// Differ lists the fluents that are not the same in all of them.
	Differ []string `json:"differ"`
	// Unknowns says that some world has an unknown individual.
	Unknowns bool `json:"unknown_individuals,omitempty"`
	// Hidden says that the theory has hidden actions. All this is then about the worlds before any, and the first
	// belief may have more.
	Hidden bool `json:"hidden_actions,omitempty"`
	// Belief is nil if the worlds have too many facts to describe.
	Belief *Belief `json:"belief,omitempty"`
}

// Engine is a way to search a graph.
type Engine string

const (
	// Explicit visits states one at a time.
	Explicit Engine = "explicit"
	// Symbolic works on sets of states, as decision diagrams.
	Symbolic Engine = "symbolic"
	// Planner says whether a PDDL task is solvable, by planning. It counts no states.
	Planner Engine = "planner"
)

// Property is the verdict on one property.
type Property struct {
	Name    string `json:"name"`
	Formula string `json:"formula"`
	Offline bool   `json:"offline,omitempty"`
	// Program names the one that the property is of.
	Program string  `json:"program,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Reason says how the verdict was reached, or which limit prevented one.
	Reason string `json:"reason"`
	// Abstraction names the one that gave the verdict, if any did: "offline", "generic" or "forgetting".
	Abstraction string `json:"abstraction,omitempty"`
	// Engine is the one that gave the verdict. It is empty if the verdict is unknown.
	Engine Engine `json:"engine,omitempty"`
	// Certified says that the verdict came with a certificate, which was verified from the theory itself.
	Certified bool `json:"certified,omitempty"`
	// States counts the states that had been found by then. A count that does not fit is in HugeStates, and States
	// is then the largest int. ExactStates and the JSON have the count either way.
	States     int      `json:"states"`
	HugeStates *big.Int `json:"-"`
	// Symmetry is set if States counts up to a renaming of constants. It says of which, sort by sort: "Lamp", or
	// "7 of the 8 in Proc".
	Symmetry []string `json:"symmetry,omitempty"`
	// Evidence has been replayed by the plain semantics. It is nil if the verdict is unknown, or if a
	// limit prevented the replay.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Growth may explain an unknown verdict.
	Growth *Growth `json:"growth,omitempty"`
}

// Graph is the size of a graph.
type Graph struct {
	Header
	Offline bool `json:"offline,omitempty"`
	// Cells is the memory of a reasoner. It is 0 for a theory.
	Cells int `json:"cells,omitempty"`
	// Goal is as in a Check.
	Goal string `json:"goal,omitempty"`
	// Alternatives says that a state is one alternative of a classical reasoner, and not a set of them.
	Alternatives bool `json:"single_alternatives,omitempty"`
	Complete     bool `json:"complete"`
	// Reason names the limit that was reached. The counts are then lower bounds.
	Reason string `json:"reason,omitempty"`
	// Engine is the one that gave the counts.
	Engine Engine `json:"engine,omitempty"`
	// A count that does not fit its field is in the Huge one, and the field then has its largest value. The Exact
	// methods and the JSON have the count either way.
	Worlds          int       `json:"worlds"`
	States          int       `json:"states"`
	Transitions     int64     `json:"transitions"`
	HugeWorlds      *big.Int  `json:"-"`
	HugeStates      *big.Int  `json:"-"`
	HugeTransitions *big.Int  `json:"-"`
	Warnings        []Warning `json:"warnings,omitempty"`
	Drawing         *Drawing  `json:"-"`
	// Unlisted is what the Drawing leaves out of every belief.
	Unlisted Unlisted `json:"-"`
}

// Answer is True if the count is complete.
func (g *Graph) Answer() Verdict { return trueIf(g.Complete) }

// Growth says why a graph seems to have no end.
type Growth struct {
	Why    string `json:"why"`
	Advice string `json:"advice"`
	// Trace shows the start of the growth.
	Trace *Evidence `json:"trace,omitempty"`
}
