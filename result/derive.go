package result

// Derived means that there is a derivation.
const Derived Found = "derived"

// Derivation is a way for a memory-bounded reasoner to come to hold its goal.
type Derivation struct {
	Header
	Result    Found  `json:"result"`
	Goal      string `json:"goal"`
	Classical bool   `json:"classical,omitempty"`
	Cells     int    `json:"cells"`
	// Steps is the length of the longest branch, and Size that of all together.
	Steps int `json:"steps"`
	Size  int `json:"size"`
	// Overwrites is the most formulas overwritten on one branch.
	Overwrites int `json:"overwrites"`
	// Minimized is "steps" or "size". Optimal says that no derivation in Cells has less of it and, if
	// the fewest cells were asked for, that no fewer work.
	Minimized string `json:"minimized"`
	Optimal   bool   `json:"optimal"`
	// AtLeast is a proved bound on what is minimized, and CellsAtLeast on the memory of any derivation.
	AtLeast      int `json:"at_least,omitempty"`
	CellsAtLeast int `json:"cells_at_least,omitempty"`
	// Reason says why there is no derivation, or which limit was reached.
	Reason     string           `json:"reason,omitempty"`
	Missing    *Missing         `json:"not_entailed,omitempty"`
	Derivation []DerivationStep `json:"derivation,omitzero"`
	// Unchecked lists the Absent atoms that a limit kept Ken from rechecking. Only the search found them absent.
	Unchecked []string `json:"unchecked_absent,omitempty"`
	// Matches is the answer to a goal with `_`.
	Matches *Matches `json:"matches,omitempty"`
}

// Answer is True if there is a derivation, and False if there is proved to be none.
func (d *Derivation) Answer() Verdict { return d.Result.answer() }

// DerivationStep applies one rule.
type DerivationStep struct {
	Rule       string   `json:"rule"`
	Premises   []string `json:"premises,omitempty"`
	Writes     []string `json:"writes"`
	Overwrites []string `json:"overwrites"`
	// Absent is for the reading of an instance of a Datalog rule: the atoms that it negates, none of which follows.
	// An argument `_` stands for any value.
	Absent []string `json:"absent,omitempty"`
	// Outcomes is for the classical reasoner: the values of Writes in each outcome.
	Outcomes [][]bool `json:"outcomes,omitempty"`
	// Cases says how to go on after each outcome, if there are several.
	Cases [][]DerivationStep `json:"cases,omitempty"`
}

// Tradeoff gives the shortest derivation for each size of memory.
type Tradeoff struct {
	Header
	Goal      string `json:"goal"`
	Classical bool   `json:"classical,omitempty"`
	// Complete says that the curve is exact, and runs from the least memory that works to the least that
	// gives the shortest derivation of all. It is empty if the goal does not follow.
	Complete bool `json:"complete"`
	// All says that a complete curve goes on from there, for as long as more memory saves overwrites.
	All   bool    `json:"all,omitempty"`
	Curve []Point `json:"curve"`
	// CellsAtLeast and StepsAtLeast are proved of any derivation.
	CellsAtLeast int      `json:"cells_at_least,omitempty"`
	StepsAtLeast int      `json:"steps_at_least,omitempty"`
	Reason       string   `json:"reason,omitempty"`
	Missing      *Missing `json:"not_entailed,omitempty"`
	// Unchecked is as in a Derivation, for those behind all points.
	Unchecked []string `json:"unchecked_absent,omitempty"`
	// Matches is the answer to a goal with `_`, which has no curve.
	Matches *Matches `json:"matches,omitempty"`
}

// Point is the shortest derivation found for one size of memory.
type Point struct {
	Cells int `json:"cells"`
	Steps int `json:"steps"`
	// WithOverwrites counts each overwrite as a step of its own, on the branch where that gives most.
	WithOverwrites int  `json:"with_overwrites"`
	Optimal        bool `json:"optimal"`
	// AtLeast is a proved bound on Steps.
	AtLeast int `json:"at_least"`
}

// Answer is True if the curve is complete, and False if the goal does not follow.
func (t *Tradeoff) Answer() Verdict {
	if t.Missing != nil {
		return False
	}
	return trueIf(t.Complete || t.Matches != nil)
}
