// Package horn grounds rules on demand: it finds the instances that can fire and that lead to a goal,
// without deriving everything that follows from the facts.
//
// It walks back from the goals, and keeps the instances that conclude each atom that it meets (horn.go). Whether
// an atom follows is decided by semi-naive evaluation of the magic-sets rewriting (Bancilhon, Maier, Sagiv and
// Ullman, PODS 1986). Here a rule is rewritten only when its adornment is first needed, rows are propagated one at
// a time and not in rounds, and joins are ordered as they run (database.go), over hash indexes that are built on
// first use (relation.go).
package horn

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
)

const (
	maxDerived   = 4_000_000
	maxInstances = 1_000_000
)

func substitute(terms, values []ruleset.Term) []ruleset.Term {
	return ruleset.Atom{Args: terms}.In(values).Args
}

// Ground returns the part of the program that holds every shortest proof of the goals, which are ground.
// For a goal that does not follow, it adds some instances that come close to firing.
func Ground(ctx context.Context, p *ruleset.Program, goals []ruleset.Atom) (Part, error) {
	s := selection{database: newDatabase(ctx, p), visited: map[atomKey]bool{}, goals: map[atomKey]bool{}}
	for _, goal := range goals {
		s.goals[keyOf(goal)] = true
		s.want(goal)
	}
	for i := 0; i < len(s.wanted) && s.meter.Err() == nil; i++ {
		s.support(s.wanted[i])
	}
	return s.Part, s.meter.Err()
}

// Part is a ground part of a program.
type Part struct {
	Facts     []ruleset.Atom
	Instances []ruleset.Instance
	// Failed has the first few atoms that were wanted and do not follow, those nearest the goals first.
	Failed []ruleset.Atom
}

// selection walks back from the goals.
type selection struct {
	Part
	*database
	wanted         []ruleset.Atom
	visited, goals map[atomKey]bool
}

type atomKey struct {
	relation int
	args     string
}

func keyOf(a ruleset.Atom) atomKey {
	return atomKey{relation: a.Relation, args: string(appendKey(nil, a.Args, every(a.Args)))}
}

func (s *selection) want(a ruleset.Atom) {
	if key := keyOf(a); !s.visited[key] {
		s.visited[key] = true
		s.wanted = append(s.wanted, a)
	}
}

// support keeps the fact or the instances that conclude an atom and, if it does not follow, some near misses.
func (s *selection) support(a ruleset.Atom) {
	r := s.relation(a.Relation)
	if row, found := r.find(a.Args); found && int(row) < r.given {
		// Nothing beats reading a fact, but a goal may quote a rule that concludes one.
		s.Facts = append(s.Facts, a)
		if !s.goals[keyOf(a)] {
			return
		}
	}
	follows := s.follows(r, a.Args)
	if !follows {
		if len(s.Failed) == mostFailures {
			return
		}
		s.Failed = append(s.Failed, a)
	}
	for index := range r.rules.matching(a.Args) {
		rule := &s.rules[index]
		values := unboundValues(rule.Variables)
		if _, ok := bind(rule.Head.Args, a.Args, values); !ok {
			continue
		}
		if !follows {
			s.nearMisses(index, values)
			continue
		}
		s.join(s.literals(rule.Body), rule.Comparisons, values, func() bool { return s.keep(index, values) })
	}
}

// A near miss is an instance with a premise that does not follow. It only serves to explain, so a few will do.
const (
	mostFailures   = 200
	mostNearMisses = 4 // for each atom of a body
)

// nearMisses keeps instances whose values are fixed by the head, or by all of the body but one atom.
func (s *selection) nearMisses(index int, values []ruleset.Term) {
	rule := &s.rules[index]
	if !slices.Contains(values, unbound) {
		s.join(nil, rule.Comparisons, values, func() bool { return s.keep(index, values) })
		return
	}
	for absent := range rule.Body {
		kept := 0
		s.join(slices.Delete(s.literals(rule.Body), absent, absent+1), rule.Comparisons, values, func() bool {
			kept++
			return !slices.Contains(values, unbound) && s.keep(index, values) && kept < mostNearMisses
		})
	}
}

func (s *selection) keep(index int, values []ruleset.Term) bool {
	if len(s.Instances) == maxInstances {
		s.meter.Stop(limit.Reached(fmt.Sprintf("the goal depends on more than %d instances of rules", maxInstances)))
		return false
	}
	s.Instances = append(s.Instances, ruleset.Instance{Rule: index, Values: slices.Clone(values)})
	for _, a := range s.rules[index].Body {
		s.want(a.In(values))
	}
	return true
}
