// Package perfect is the plain semantics of a Datalog program: its perfect model, which is the least model of each
// stratum in turn (Apt, Blair and Walker, "Towards a theory of declarative knowledge", 1988). It is written to be
// evidently right, and shares nothing with the grounder but the program.
//
// Evaluate finds the whole model naively, as a reference for tests. An Oracle answers for single atoms (oracle.go), and
// the functions of match.go tell whether some atoms make an instance of a rule. Both serve to recheck a derivation.
package perfect

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

var (
	// ErrWork says that the work allowed did not suffice, as it never does for an infinite model.
	ErrWork = limit.Reached("the plain evaluator reached its limit of work")
	// ErrOverflow says that whether an instance fires depends on a number of more than 64 bits.
	ErrOverflow = limit.Reached("a number needs more than 64 bits")
)

func newMeter(ctx context.Context, work int64) meter.Meter {
	return meter.New(ctx, meter.Options{Interval: 1024, Limit: work, OverLimit: func() error { return ErrWork }})
}

// Model is all that follows from a program.
type Model struct {
	// Facts has each atom that follows, once.
	Facts []ruleset.Atom
	// Instances has each instance that fires, once: its body follows, its comparisons hold, and nothing that
	// matches an absent atom follows.
	Instances []ruleset.Instance

	known *store
}

// Follows reports whether an atom follows or, if it has variables, some instance of it. Each variable stands for `_`.
func (m *Model) Follows(a ruleset.Atom) bool { return m.known.matches(a) }

// Evaluate finds the model of a program naively, trying at most work rows. It adds to the program's Constants.
func Evaluate(ctx context.Context, p *ruleset.Program, work int) (*Model, error) {
	known := newStore(len(p.Relations))
	for _, fact := range p.Facts {
		known.add(fact)
	}
	budget := newMeter(ctx, int64(work))
	j := &joiner{Meter: &budget, constants: p.Constants, known: known}
	m := &Model{known: known}
	var strata []int
	for _, r := range p.Relations {
		strata = append(strata, r.Stratum)
	}
	slices.Sort(strata)
	for _, stratum := range slices.Compact(strata) {
		var fired []ruleset.Instance
		for grown := true; grown; {
			grown, fired = false, nil
			for i, rule := range p.Rules {
				if p.Relations[rule.Head.Relation].Stratum != stratum {
					continue
				}
				err := j.join(unbound(rule), rule.Body, rule.Comparisons, func(values []ruleset.Term) error {
					if !slices.ContainsFunc(rule.Absent, func(a ruleset.Atom) bool { return known.matches(a.In(values)) }) {
						fired = append(fired, ruleset.Instance{Rule: i, Values: values})
					}
					return nil
				})
				if err != nil {
					return nil, err
				}
			}
			for _, instance := range fired {
				grown = known.add(p.Rules[instance.Rule].Head.In(instance.Values)) || grown
			}
		}
		m.Instances = append(m.Instances, fired...)
	}
	m.Facts = known.atoms
	return m, nil
}
