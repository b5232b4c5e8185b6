package reference

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// Model is what is known of the graph of any kind of agent. States, moves, atoms, patterns and quantifiers are
// numbers, so what they stand for is the caller's matter.
type Model struct {
	States []State
	// Events says that the graph may have events, known or not.
	Events  bool
	Atom    func(state, atom int) property.Truth
	Matches func(state, move, pattern int) bool // never asked about property.AnyMove
	Enabled func(state, pattern int) bool
	// Due lists the duties that are enabled in a state. It is nil if there is no fairness.
	Due         func(state int) []Duty
	Assumptions []Assumption
	// Favoured is the value of a formula to which the assumptions give both, if some of them may well be false.
	Favoured  property.Truth
	Positions []Position // paths worth trying; they are not taken on trust
}

// State lists known moves and events. The zero State is unexplored: it may have any, or none.
type State struct {
	Moves       []Move // events too
	AllMoves    bool   // there are no other moves or events
	AllEvents   bool   // there are no other events
	AllMatching []int  // patterns that no other move or event matches
	Stuck       bool   // the agent has no move
	// Choices has, for a quantifier, the states to which the choices of its object lead.
	Choices map[int]Move
}

// Move lists known outcomes. A move has at least one outcome, known or not.
type Move struct {
	Outcomes    []int
	AllOutcomes bool // there are no others
	Event       bool
	Fulfils     []Duty
	// Carries gives, for each outcome, its names for the objects that are still there. It is needed only if a duty
	// can have a name among its values.
	Carries []Renaming
}

// Assumption gives, on trust, the value at a state of a closed subformula that is no path formula.
type Assumption struct {
	State   int
	Formula *property.Formula
	Value   bool
}

// successors lists the known outcomes of the known moves and events, once each.
func (s State) successors() []int {
	var all []int
	for _, m := range s.Moves {
		all = append(all, m.Outcomes...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// completed sets the flags that follow from the others.
func (s State) completed(events bool) State {
	s.AllEvents = s.AllEvents || s.AllMoves || !events
	s.AllMoves = s.AllMoves || s.Stuck && s.AllEvents
	s.Stuck = s.Stuck || s.AllMoves && !slices.ContainsFunc(s.Moves, func(m Move) bool { return !m.Event })
	return s
}

// lists reports whether every move or event that matches the pattern is known.
func (s State) lists(pattern int) bool { return s.AllMoves || slices.Contains(s.AllMatching, pattern) }

// step is one way for a path to go on.
type step struct {
	from, to int
	move     int // among those of the state; or stay, or unlisted
	event    bool
	fulfils  []Duty
	carry    Renaming // nil if every object keeps its name
}

const (
	stay     = -1
	unlisted = -2 // any step that the model does not have
)

// outcomes lists the steps to the known outcomes of a move.
func (c *checker) outcomes(state, move int) []step {
	m := c.states[state].Moves[move]
	steps := make([]step, len(m.Outcomes))
	for i, to := range m.Outcomes {
		steps[i] = step{from: state, to: to, move: move, event: m.Event, fulfils: m.Fulfils}
		if m.Carries != nil {
			steps[i].carry = m.Carries[i]
		}
	}
	return steps
}

// steps lists the ways for a path to go on from a state, of which there is at least one.
func (c *checker) steps(s int) []step {
	if c.stepsOf[s] != nil {
		return c.stepsOf[s]
	}
	var steps []step
	for i, m := range c.states[s].Moves {
		if steps = append(steps, c.outcomes(s, i)...); !m.AllOutcomes {
			steps = append(steps, step{from: s, to: c.beyond, move: i})
		}
	}
	if c.states[s].Stuck {
		steps = append(steps, step{from: s, to: s, move: stay})
	}
	if !c.states[s].AllMoves {
		steps = append(steps, step{from: s, to: c.beyond, move: unlisted})
	}
	c.stepsOf[s] = steps
	return steps
}

// does says whether a step matches a pattern.
func (c *checker) does(s step, pattern int) property.Truth {
	if s.move == unlisted {
		return property.Unknown
	}
	return property.Definite(s.move != stay && c.matches(s.from, s.move, pattern))
}

func (c *checker) matches(state, move, pattern int) bool {
	return pattern == property.AnyMove || c.Matches(state, move, pattern)
}
