package whynot

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// condition is one of those of a rule, by its index among those of its kind.
type condition struct {
	kind  kind
	index int
}

// kind orders conditions by how soon they are tried, once they can be.
type kind uint8

const (
	comparison kind = iota
	absence
	premise
)

// state is how far a join of a rule's conditions has come. Its slices are shared, and never changed.
type state struct {
	rule *ruleset.Rule
	// values has, for each variable, a constant or else the variable itself.
	values    []ruleset.Term
	open, met []condition
}

// start matches the head of a rule to the constants of an atom.
func start(rule *ruleset.Rule, a ruleset.Atom) (s state, unifies bool) {
	s = state{rule: rule, values: seq.Map(seq.Range(0, rule.Variables), ruleset.Variable)}
	for i, t := range rule.Head.Args {
		switch have, want := t.In(s.values), a.Args[i]; {
		case isVariable(want):
		case isVariable(have):
			s.values[^have] = want
		case have != want:
			return s, false
		}
	}
	for k, count := range [...]int{comparison: len(rule.Comparisons), absence: len(rule.Absent), premise: len(rule.Body)} {
		for i := range count {
			s.open = append(s.open, condition{kind: kind(k), index: i})
		}
	}
	return s, true
}

func (s state) atom(c condition) ruleset.Atom {
	if c.kind == absence {
		return s.rule.Absent[c.index].In(s.values)
	}
	return s.rule.Body[c.index].In(s.values)
}

// without drops an open condition.
func (s state) without(i int) state {
	s.open = slices.Concat(s.open[:i], s.open[i+1:])
	return s
}

// with gives a value to a variable.
func (s state) with(variable, value ruleset.Term) state {
	s.values = slices.Clone(s.values)
	s.values[^variable] = value
	return s
}

// premises returns those that are met, in the order of the rule.
func (s state) premises() []condition {
	met := slices.DeleteFunc(slices.Clone(s.met), func(c condition) bool { return c.kind != premise })
	slices.SortFunc(met, func(a, b condition) int { return cmp.Compare(a.index, b.index) })
	return met
}

// deadEnd is a state in which a condition fails, whatever values the other variables get.
type deadEnd struct {
	state
	unmet   condition
	blocker ruleset.Atom // if that is an absence
}

// These limit one join, so that no rule takes the work of the others.
const (
	mostSteps = 2000
	mostRows  = 500 // for each premise
)

// join is a backtracking search over the conditions of a rule.
type join struct {
	*explainer
	steps int
	stuck func(deadEnd)
	// solved is given each state that leaves open only what cannot be tried, and says whether to go on.
	solved func(state) bool
}

// solutions returns the first few ways to meet the open conditions.
func (e *explainer) solutions(s state, most int) (found []state) {
	j := join{explainer: e, stuck: func(deadEnd) {}, solved: func(s state) bool {
		found = append(found, s)
		return len(found) < most
	}}
	j.from(s)
	return found
}

// deadEnds returns the few at which the most conditions are met.
func (e *explainer) deadEnds(s state, most int) (best []deadEnd) {
	j := join{explainer: e, solved: func(state) bool { return true }, stuck: func(end deadEnd) {
		best = append(best, end)
		slices.SortStableFunc(best, func(a, b deadEnd) int { return cmp.Compare(len(b.met), len(a.met)) })
		best = best[:min(len(best), most)]
	}}
	j.from(s)
	return best
}

// pressOn meets as many conditions as it greedily can after a dead end. It returns the last state, and all that fail.
func (e *explainer) pressOn(end deadEnd) (last state, unmet []condition) {
	for {
		last, unmet = end.state, append(unmet, end.unmet)
		isSolved, isStuck := false, false
		j := join{explainer: e, steps: mostSteps * 9 / 10}
		j.solved = func(s state) bool {
			last, isSolved = s, true
			return false
		}
		j.stuck = func(next deadEnd) {
			if !isStuck || len(next.met) > len(end.met) {
				end, isStuck = next, true
			}
		}
		if j.from(last); isSolved || !isStuck {
			return last, unmet
		}
	}
}

// from extends a state in every way, and reports whether to go on.
func (j *join) from(s state) bool {
	if j.steps++; j.steps > mostSteps || !j.step() {
		return false
	}
	i := j.next(s)
	if i < 0 {
		return j.solved(s)
	}
	c := s.open[i]
	end := deadEnd{state: s.without(i), unmet: c}
	s = end.state
	s.met = append(slices.Clip(s.met), c)
	switch c.kind {
	case comparison:
		if s, holds := j.compare(s, s.rule.Comparisons[c.index]); holds != result.False {
			return holds == result.Unknown || j.from(s)
		}
	case absence:
		found, decided := j.matching(s.atom(c), 1)
		if len(found) == 0 {
			return !decided || j.from(s)
		}
		end.blocker = found[0]
	case premise:
		pattern := s.atom(c)
		if found, decided := j.matching(pattern, mostRows); len(found) > 0 || !decided {
			return !slices.ContainsFunc(found, func(fact ruleset.Atom) bool { return !j.from(s.matched(pattern, fact)) })
		}
	}
	j.stuck(end)
	return true
}

func (s state) matched(pattern, fact ruleset.Atom) state {
	s.values = slices.Clone(s.values)
	for i, t := range pattern.Args {
		if isVariable(t) {
			s.values[^t] = fact.Args[i]
		}
	}
	return s
}

// next picks the open condition to try, or returns -1. Tests come first, and then the best bound premise.
func (e *explainer) next(s state) int {
	best, bestPriority := -1, -1
	for i, c := range s.open {
		switch c.kind {
		case comparison:
			if canDecide(s.rule.Comparisons[c.index], s.values) {
				return i
			}
		case absence:
			if !slices.ContainsFunc(s.atom(c).Args, func(t ruleset.Term) bool { return isVariable(t) && !isWildcard(s.rule, t) }) {
				return i
			}
		case premise:
			if priority := e.priority(s.atom(c)); priority > bestPriority {
				best, bestPriority = i, priority
			}
		}
	}
	return best
}

// priority favours atoms that are bound, and among equals those that need no evaluation.
func (e *explainer) priority(a ruleset.Atom) (priority int) {
	if !hasVariables(a) {
		priority = 4
	} else if slices.ContainsFunc(a.Args, func(t ruleset.Term) bool { return !isVariable(t) }) {
		priority = 2
	}
	if len(e.defining[a.Relation]) == 0 {
		priority++
	}
	return priority
}

// isWildcard reports whether a variable is the `_` of an absent atom.
func isWildcard(rule *ruleset.Rule, v ruleset.Term) bool {
	return !slices.ContainsFunc(rule.Body, func(a ruleset.Atom) bool { return slices.Contains(a.Args, v) }) &&
		!slices.ContainsFunc(rule.Comparisons, func(c ruleset.Comparison) bool { return mentions(c.Left, v) || mentions(c.Right, v) })
}
