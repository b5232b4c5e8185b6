package replay

import (
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Reasoner is a memory-bounded reasoner under the plain semantics.
type Reasoner struct {
	Base  *kb.Base
	Cells int
	Atoms []kb.Query
	// Apart makes each outcome of a step a state by itself, where it would join the other alternatives.
	Apart bool

	states  map[string]*reasonerState
	numbers map[*reasonerState]int
}

// Start returns the state with one alternative, which is empty.
func (r *Reasoner) Start() State { return r.state([]valuation{{}}) }

// reasonerState is the State of a reasoner: a set of alternatives, which are the memories of its open cases.
type reasonerState struct {
	*Reasoner
	alternatives []valuation
	moves        map[string][][]valuation // the alternatives of each outcome, once they are needed
}

// state returns the one state that has these alternatives, in whatever order.
func (r *Reasoner) state(alternatives []valuation) *reasonerState {
	distinct := map[string]valuation{}
	for _, v := range alternatives {
		distinct[fmt.Sprint(v)] = v
	}
	texts := slices.Sorted(maps.Keys(distinct))
	key := fmt.Sprint(texts)
	if r.states[key] == nil {
		s := &reasonerState{Reasoner: r}
		for _, text := range texts {
			s.alternatives = append(s.alternatives, distinct[text])
		}
		if r.states == nil {
			r.states, r.numbers = map[string]*reasonerState{}, map[*reasonerState]int{}
		}
		r.states[key] = s
	}
	return r.states[key]
}

// Number counts states in the order in which it is asked about them.
func (s *reasonerState) Number() int {
	if _, known := s.numbers[s]; !known {
		s.numbers[s] = len(s.numbers)
	}
	return s.numbers[s]
}

// As has nothing to rename, as formulas have no names to swap. What a case says must be in memory.
func (s *reasonerState) As(branch result.Outcome, described result.Belief) (State, bool) {
	isNotHeld := func(cell string) bool { return !slices.Contains(described.Known, cell) }
	return s, len(branch.Observation()) == 0 && s.Is(described) && !slices.ContainsFunc(branch.Case, isNotHeld)
}

// Matches is never true: a reasoner's properties have no action patterns.
func (s *reasonerState) Matches(string, int) bool { return false }

// Enabled is never true, for the same reason.
func (s *reasonerState) Enabled(int) bool { return false }

func (s *reasonerState) Is(described result.Belief) bool {
	alternatives := seq.Map(s.alternatives, s.spell)
	own := describe.Memory(alternatives)
	return !described.IsFactored() && slices.Equal(own.Known, described.Known) && slices.EqualFunc(own.Alternatives, described.Alternatives, slices.Equal)
}

func (r *Reasoner) spell(v valuation) (cells []string) {
	for id, value := range v {
		cells = append(cells, describe.Cell(r.Base, id, value))
	}
	return cells
}

func (s *reasonerState) Atom(index int) property.Truth {
	q := s.Atoms[index]
	decides := func(v valuation) bool { return v.meets(q.Condition) == q.Possible }
	return property.Definite(slices.ContainsFunc(s.alternatives, decides) == q.Possible)
}

func (s *reasonerState) Decides(_ result.Belief, cells []string, atom int) bool {
	q, cells := s.Atoms[atom], slices.Sorted(slices.Values(cells))
	return slices.ContainsFunc(s.alternatives, func(v valuation) bool {
		return v.meets(q.Condition) == q.Possible && slices.Equal(slices.Sorted(slices.Values(s.spell(v))), cells)
	})
}

func (v valuation) meets(c *kb.Condition) bool {
	if c.Op == kb.Atom {
		return v.gives(c.Formula, c.Value)
	}
	return truthTable(c.Op, v.meets(c.Left), c.Right != nil && v.meets(c.Right))
}

func (v valuation) gives(id kb.ID, value bool) bool { return v.has(id) && v[id] == value }

func (v valuation) has(id kb.ID) bool {
	_, held := v[id]
	return held
}

func (s *reasonerState) Moves(int) []string { return slices.Sorted(maps.Keys(s.allMoves())) }

func (s *reasonerState) Do(action string) (outcomes []State, err error) {
	for _, alternatives := range s.allMoves()[action] {
		outcomes = append(outcomes, s.state(alternatives))
	}
	if outcomes == nil {
		return nil, invalidf("`%s` is not possible where it is taken", action)
	}
	return outcomes, nil
}

func (s *reasonerState) allMoves() map[string][][]valuation {
	if s.moves != nil {
		return s.moves
	}
	s.moves = map[string][][]valuation{}
	for i, v := range s.alternatives {
		for action, outcomes := range s.expansions(v) {
			if len(s.alternatives) > 1 {
				action = describe.Within(s.spell(v), action)
			}
			if s.Apart {
				s.moves[action] = slices.Collect(slices.Chunk(outcomes, 1))
			} else {
				s.moves[action] = [][]valuation{slices.Concat(s.alternatives[:i], s.alternatives[i+1:], outcomes)}
			}
		}
	}
	return s.moves
}

// expansion collects the moves of one alternative.
type expansion struct {
	*Reasoner
	from     valuation
	outcomes map[string][]valuation // by action
}

func (r *Reasoner) expansions(v valuation) map[string][]valuation {
	e := expansion{Reasoner: r, from: v, outcomes: map[string][]valuation{}}
	for _, id := range r.Base.Known {
		e.write(kb.RuleRead, id, valuation{id: true})
	}
	if r.Base.Classical {
		e.reasonByCases()
	} else {
		e.reasonByRules()
	}
	return e.outcomes
}

// write adds a step for each choice of what to overwrite. Every row gives values to the same formulas.
func (e expansion) write(verb string, subject kb.ID, rows ...valuation) {
	rows = slices.DeleteFunc(rows, func(row valuation) bool { // Recall
		return slices.ContainsFunc(slices.Collect(maps.Keys(row)), func(id kb.ID) bool { return e.from.gives(id, !row[id]) })
	})
	if len(rows) == 0 {
		return
	}
	choices := [][]kb.ID{nil}
	for id := range e.from {
		for _, chosen := range choices {
			if !rows[0].has(id) && len(chosen) < len(rows[0]) {
				choices = append(choices, append(slices.Clip(chosen), id))
			}
		}
	}
	for _, overwritten := range choices {
		var outcomes []valuation
		for _, row := range rows {
			next := e.from.without(overwritten...)
			maps.Copy(next, row)
			outcomes = append(outcomes, next)
		}
		if len(outcomes[0]) <= e.Cells {
			e.outcomes[describe.Reasoning(e.Base.Formulas, verb, subject, overwritten...)] = outcomes
		}
	}
}

func (v valuation) without(ids ...kb.ID) valuation {
	rest := maps.Clone(v)
	maps.DeleteFunc(rest, func(id kb.ID, _ bool) bool { return slices.Contains(ids, id) })
	return rest
}

func (e expansion) reasonByCases() {
	v, goal := e.from, e.Base.Goal
	for i, f := range e.Base.Formulas {
		id := kb.ID(i)
		if !v.has(id) {
			e.write(kb.RuleSplit, id, valuation{id: true}, valuation{id: false})
		}
		if f.Op.IsConstant() {
			e.write(kb.RuleMake, id, valuation{id: f.Op == kb.True})
			if v.gives(id, f.Op == kb.False) && goal != kb.None {
				e.write(describe.Concluding(kb.RuleExC), goal, valuation{goal: true})
			}
		}
		if f.Left == kb.None {
			continue
		}
		left, right := f.Left, f.Right
		if f.Op == kb.Not {
			right = left
		}
		if v.has(left) && v.has(right) {
			e.write(kb.RuleMake, id, valuation{id: truthTable(f.Op, v[left], v[right])})
		}
		var rows []valuation
		for _, row := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
			if v.gives(id, truthTable(f.Op, row[0], row[1])) && (left != right || row[0] == row[1]) {
				rows = append(rows, valuation{left: row[0], right: row[1]})
			}
		}
		e.write(kb.RuleElim, id, rows...)
		if f.Op == kb.Not && v.has(left) && v.gives(id, v[left]) && goal != kb.None {
			e.write(describe.Concluding(kb.RuleExC), goal, valuation{goal: true})
		}
	}
}

func (e expansion) reasonByRules() {
	v, formulas := e.from, e.Base.Formulas
	d, premises := deriver{Base: e.Base}, slices.Collect(maps.Keys(v))
	conclude := func(rule string, id kb.ID) { e.write(describe.Concluding(rule), id, valuation{id: true}) }
	e.outcomes[describe.DoNothing] = []valuation{v}
	for id := range v {
		e.outcomes[describe.Reasoning(formulas, describe.Forget, id)] = []valuation{v.without(id)}
		if f := formulas[id]; f.Op == kb.Implies && v[f.Left] {
			conclude(kb.RuleMP, f.Right)
		}
	}
	for i, f := range formulas {
		if f.Op == kb.True {
			conclude(kb.RuleTrue, kb.ID(i))
		}
		if f.Op == kb.And && v[f.Left] && v[f.Right] {
			conclude(kb.RuleAnd, kb.ID(i))
		}
		for _, s := range e.Base.Schemas {
			if substitution := map[kb.ID]kb.ID{}; d.matches(s, s.Conclusion, kb.ID(i), substitution) && d.allMatch(s, s.Premises, premises, substitution) {
				conclude(s.Name, kb.ID(i))
			}
		}
	}
}
