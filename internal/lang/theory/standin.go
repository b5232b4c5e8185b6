package theory

// StandIns finds the actions that a slice can leave out. An action is inert on a slice if it senses nothing,
// changes no kept fluent, and is named by no pattern and by no axiom of a kept fluent. Inert actions of one
// kind with the same precondition have the same transitions, so the first of them stands in for the others. A pin
// action, and one that may misfire, is like no other.
type StandIns struct {
	theory *Theory
	alike  []int // by action: the first one of its kind with the same precondition
}

// NewStandIns compares the preconditions of a theory.
func NewStandIns(t *Theory) *StandIns {
	type likeness struct {
		kind ActionKind
		pre  string
	}
	s, first := &StandIns{theory: t}, map[likeness]int{}
	for _, a := range t.Actions {
		if a.Kind == Pin || Misfire(a) != Bool(false) {
			s.alike = append(s.alike, a.Index)
			continue
		}
		key := likeness{kind: a.Kind, pre: new(keyer).ofFormula(a.Pre)}
		if _, seen := first[key]; !seen {
			first[key] = a.Index
		}
		s.alike = append(s.alike, first[key])
	}
	return s
}

// On returns, for each action, the one that stands in for it on a slice. That is often the action itself.
func (s *StandIns) On(kept FluentSet, patterns []Pattern) []*Action {
	standIns := make([]*Action, len(s.alike))
	for _, p := range patterns {
		standIns[p.Action.Index] = p.Action
	}
	for _, f := range s.theory.Fluents {
		if f.Next == nil || !kept.Has(f) {
			continue
		}
		for part := range Subformulas(f.Next) {
			if does, ok := part.(Does); ok {
				standIns[does.Action.Index] = does.Action
			}
		}
	}
	inert := make([]*Action, len(s.alike)) // by the first action with its precondition
	for i, a := range s.theory.Actions {
		if standIns[i] != nil || len(a.Senses) > 0 || changesAny(a.Effects, kept) {
			standIns[i] = a
			continue
		}
		if inert[s.alike[i]] == nil {
			inert[s.alike[i]] = a
		}
		standIns[i] = inert[s.alike[i]]
	}
	return standIns
}
