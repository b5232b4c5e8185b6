package reference

import (
	"context"
	"fmt"

	"ken.example/ken/internal/lang/theory"
)

// Semantics runs a theory on worlds that hold only the kept fluents. The theory must have passed
// the check that no step makes a fluent infinite. It is safe for concurrent use.
type Semantics struct {
	theory  *theory.Theory
	kept    theory.FluentSet
	actions []slicedAction // by Action.Index
	deriver *deriver
	halt    halt
	bundler Bundler // nil if worlds are listed one by one
	most    int     // worlds in a belief, unless it is 0
}

// New fails unless the kept fluents alone decide the steps, their misfires, their outcomes and their own updates.
func New(t *theory.Theory, kept theory.FluentSet) (*Semantics, error) {
	s := &Semantics{theory: t, kept: kept}
	var read []theory.Formula
	var derived []*theory.Fluent
	for _, a := range t.Actions {
		sliced := sliceAction(a, kept)
		s.actions, read = append(s.actions, sliced), append(read, sliced.read)
	}
	for _, f := range t.Fluents {
		if kept.Has(f) && f.Next != nil {
			read = append(read, f.Next)
		} else if kept.Has(f) && f.IsDerived() {
			read, derived = append(read, f.Definition), append(derived, f)
		}
	}
	s.deriver = &deriver{definitions: definitionsOf(derived)}
	if err := s.Covers(read...); err != nil {
		return nil, err
	}
	return s, nil
}

// Until returns the same semantics, whose steps give up when the context ends. Their answers are then
// meaningless.
func (s *Semantics) Until(ctx context.Context) *Semantics {
	halting := *s
	halting.halt = ctx.Done()
	return &halting
}

// halt is closed when work should stop. It may be nil.
type halt <-chan struct{}

func (h halt) isDue() bool {
	select {
	case <-h:
		return true
	default:
		return false
	}
}

// at is the scope of a step.
func (s *Semantics) at(w theory.World, m theory.Move) *scope {
	now := at(s.WithDerived(w), m)
	now.halt = s.halt
	return now
}

// Covers fails if a formula reads a fluent that is not kept, and so has no value in these worlds.
func (s *Semantics) Covers(formulas ...theory.Formula) error {
	for f := range theory.FluentsOf(theory.And(formulas)) {
		if !s.kept.Has(f) {
			return fmt.Errorf("fluent %s is read but not kept", f.Name)
		}
	}
	return nil
}
