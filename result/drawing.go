package result

import "slices"

// Drawing is the part of a graph nearest its initial states.
type Drawing struct {
	States []DrawnState `json:"states"`
	// Memory says that the states are a reasoner's, so that their facts are the formulas held.
	Memory bool `json:"memory,omitempty"`
	// Evidence gives the state of each of the first nodes of some evidence, or NotDrawn.
	Evidence []int `json:"evidence,omitempty"`
	// Renamings has an entry for each of those nodes. It maps the node's names to the state's, where they differ.
	Renamings []map[string]string `json:"renamings,omitempty"`
}

// First returns the drawing cut down to so many states. It is nil if d is.
func (d *Drawing) First(n int) *Drawing {
	if d == nil || len(d.States) <= n {
		return d
	}
	cut := *d
	cut.States = slices.Clone(d.States[:n])
	for i, state := range cut.States {
		edges := slices.DeleteFunc(slices.Clone(state.Edges), func(e DrawnEdge) bool { return e.To >= n })
		cut.States[i].Edges, cut.States[i].Open = edges, state.Open || len(edges) < len(state.Edges)
		cut.States[i].Moves = movesWithin(state.Moves, n)
	}
	return &cut
}

// movesWithin copies some moves for a drawing of only so many states.
func movesWithin(moves []DrawnMove, n int) []DrawnMove {
	moves = slices.Clone(moves)
	for i, move := range moves {
		moves[i].Outcomes = slices.Clone(move.Outcomes)
		for j, o := range move.Outcomes {
			if o.To >= n {
				moves[i].Outcomes[j] = DrawnOutcome{Which: o.Which, To: NotDrawn}
			}
		}
	}
	return moves
}

// DrawnState is a state, with its names numbered from #1.
type DrawnState struct {
	Belief  Belief `json:"belief"`
	Initial bool   `json:"initial,omitempty"`
	// Open says that the state may have edges that are not drawn.
	Open  bool        `json:"open,omitempty"`
	Edges []DrawnEdge `json:"edges"`
	// Moves has the steps of Edges move by move, and also those that lead out of the drawing. An open state with none
	// was not expanded.
	Moves []DrawnMove `json:"moves,omitempty"`
	// Omitted counts the moves that are left out, if there are very many. Each edge still has a move.
	Omitted int `json:"omitted,omitempty"`
	// Stuck is as in a Node.
	Stuck []Obstacle `json:"stuck,omitempty"`
}

// DrawnMove is a move, an event or a quantifier's choice, spelt as in a DrawnEdge.
type DrawnMove struct {
	Action string `json:"action"`
	Event  bool   `json:"event,omitempty"`
	Choice bool   `json:"choice,omitempty"`
	// Line is that of the program's `do` that makes the move.
	Line     int            `json:"line,omitempty"`
	Outcomes []DrawnOutcome `json:"outcomes"`
	// Omitted counts further outcomes, none of which is drawn.
	Omitted int `json:"omitted,omitempty"`
}

// DrawnOutcome leads to a state, or to NotDrawn.
type DrawnOutcome struct {
	// Which is what a step has after its action to name the outcome, such as "=true" for what was sensed.
	Which string `json:"which,omitempty"`
	To    int    `json:"to"`
	// Renaming maps the names that the move leaves behind to those that the state uses, where they differ.
	Renaming map[string]string `json:"renaming,omitempty"`
}

// NotDrawn stands for any state that a Drawing does not have.
const NotDrawn = -1

// DrawnEdge is a transition. Its actions use the names of the state that it leaves, and one action
// stands for those that must do the same.
type DrawnEdge struct {
	To      int      `json:"to"`
	Actions []string `json:"actions"`
	// Event says that the actions are the environment's, and Choice that they are a quantifier's choices. Two states
	// may have an edge of each kind.
	Event  bool `json:"event,omitempty"`
	Choice bool `json:"choice,omitempty"`
}
