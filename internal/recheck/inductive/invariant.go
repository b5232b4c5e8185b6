package inductive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Subject is a graph of single worlds, whose steps are the moves, the events and the hidden actions.
type Subject struct {
	Theory *theory.Theory   // as written
	Kept   theory.FluentSet // of its fluents, those that the worlds have
	// Control is the program that the agent follows, if any, lowered onto Theory for beliefs that are certain.
	Control *theory.Controlled
	// Init may be given, to share the work of listing initial worlds.
	Init *reference.Init
}

// Invariant is a set that has all the reachable worlds of a Subject. It is not safe for concurrent use, and once a
// method has met a limit, all return that.
type Invariant struct {
	*space
	set      ref
	frontier [][]ref // by level, the nodes that are reached from the root by the values of the levels above
	kept     theory.FluentSet
	axioms   []*theory.Fluent // the kept fluents that have one
	countsAt map[int32]bool   // the levels that have profiles
	guards   map[*theory.Effect]theory.Formula

	steps     [][]step // by the top level of their relations
	relations []ref    // the union of each of those lists
	within    map[[3]ref]bool
	misfire   error // about the first step that misfires in the set
	refusal   error
}

// Verify checks that a certificate is well formed, has the initial worlds, and is closed under every step. An error
// that package limit does not know as a limit says what is wrong, here and in the methods of the Invariant.
func Verify(ctx context.Context, subject Subject, c *Certificate) (*Invariant, error) {
	t, actions := subject.Theory, subject.Theory.Actions
	if control := subject.Control; control != nil {
		others := slices.DeleteFunc(slices.Clone(actions), func(a *theory.Action) bool { return a.Kind == theory.Plain })
		t, actions = control.Theory, append(others, control.Moves...)
	}
	s, set, err := c.load(new(meter.New(ctx, meter.Options{Interval: 1 << 14, PollFirst: true})), t)
	if err != nil {
		return nil, err
	}
	inv := newInvariant(s, set, subject.Kept)
	if err := inv.checkSlice(actions); err != nil {
		return nil, err
	} else if err := inv.checkInitial(subject); err != nil {
		return nil, inv.unlessStopped(err)
	}
	for _, a := range actions {
		inv.addSteps(a)
	}
	if inv.refusal == nil {
		inv.refusal = inv.checkClosure()
	}
	if err := inv.unlessStopped(inv.refusal); err != nil {
		return nil, err
	}
	return inv, nil
}

func newInvariant(s *space, set ref, kept theory.FluentSet) *Invariant {
	inv := &Invariant{
		space: s, set: set, countsAt: map[int32]bool{}, guards: map[*theory.Effect]theory.Formula{},
		steps: make([][]step, len(s.states)), within: map[[3]ref]bool{},
	}
	for _, f := range s.theory.Fluents {
		if inv.kept = append(inv.kept, f.Index >= len(kept) || kept.Has(f)); inv.kept.Has(f) && f.Next != nil {
			inv.axioms = append(inv.axioms, f)
		}
	}
	for _, level := range s.homes {
		inv.countsAt[level] = true
	}
	inv.frontier = [][]ref{{set}}
	for level := range int32(len(s.states)) {
		var next []ref
		isNext := map[ref]bool{}
		for _, r := range inv.frontier[level] {
			below := s.fan(r, level)
			for _, e := range below.edges {
				if child := below.child(e); !isNext[child] {
					next, isNext[child] = append(next, child), true
				}
			}
		}
		inv.frontier = append(inv.frontier, next)
	}
	return inv
}

// checkSlice fails unless the kept fluents alone decide the steps.
func (inv *Invariant) checkSlice(actions []*theory.Action) error {
	read := seq.Map(inv.axioms, func(f *theory.Fluent) theory.Formula { return f.Next })
	for _, a := range actions {
		if a.Guard != nil || a.Kind == theory.Pin {
			return fmt.Errorf("%s is no step of single worlds", a.Name)
		}
		_, reads := reference.Sliced(a, inv.kept)
		read = append(read, reads)
	}
	return inv.covers(theory.And(read))
}

func (inv *Invariant) covers(f theory.Formula) error {
	for fluent := range theory.FluentsOf(f) {
		if !inv.kept.Has(fluent) {
			return fmt.Errorf("fluent %s is read but not kept", fluent.Name)
		} else if fluent.IsDerived() {
			return fmt.Errorf("fluent %s is derived, and a certificate has no such facts", fluent.Name)
		}
	}
	return nil
}

// checkClosure leaves alone the levels above a relation. So it must keep each node of the frontier within itself.
func (inv *Invariant) checkClosure() error {
	for level, steps := range inv.steps {
		leaves := func(relation ref) bool {
			return slices.ContainsFunc(inv.frontier[level], func(r ref) bool { return !inv.leadsInto(r, relation, r) })
		}
		all := inv.union(seq.Map(steps, func(s step) ref { return s.relation }))
		if inv.relations = append(inv.relations, all); leaves(all) {
			culprit := max(slices.IndexFunc(steps, func(s step) bool { return leaves(s.relation) }), 0)
			return inv.leadsOut(steps[culprit])
		}
	}
	inv.steps = nil
	return nil
}

// leadsInto reports whether a relation takes the worlds of one condition only to worlds of another.
func (inv *Invariant) leadsInto(from, relation, to ref) bool {
	if from == never || relation == never || relation == always && (from == to || to == always) {
		return true
	} else if to == never && (from == always || relation == always) {
		return false
	}
	key := [3]ref{from, relation, to}
	if answer, ok := inv.within[key]; ok {
		return answer
	}
	level := min(inv.level(from), inv.level(relation), inv.level(to))
	before, moves, after := inv.fan(from, level), inv.fan(relation, level), inv.fan(to, level)
	if !inv.meter.Spend(len(before.edges)) {
		return true
	}
	answer := !slices.ContainsFunc(before.edges, func(e edge) bool {
		return slices.ContainsFunc(moves.from(e.from), func(move edge) bool {
			return !inv.leadsInto(before.child(e), moves.child(move), after.at(move.to))
		})
	})
	inv.within[key] = answer
	return answer
}

// meets reports whether some world of the set satisfies a condition, or has a successor by a relation.
func (inv *Invariant) meets(c ref) bool {
	return slices.ContainsFunc(inv.frontier[inv.level(c)], func(r ref) bool { return !inv.leadsInto(r, c, never) })
}

// ask runs a check of a sentence in another context.
func (inv *Invariant) ask(ctx context.Context, sentence theory.Formula, check func() bool, failure string) error {
	if err := inv.covers(sentence); err != nil {
		return err
	} else if free := theory.FreeVariables(sentence); len(free) > 0 {
		return fmt.Errorf("variable %s is free", free[0].Name)
	} else if inv.meter.Err() == nil {
		inv.meter.Resume(ctx)
	}
	if inv.meter.Poll() && check() {
		return inv.meter.Err()
	}
	return inv.unlessStopped(errors.New(failure))
}

// Everywhere verifies AG holds(sentence).
func (inv *Invariant) Everywhere(ctx context.Context, sentence theory.Formula) error {
	return inv.ask(ctx, sentence, func() bool { return inv.isThroughout(sentence, true) }, "the sentence is false in a world of the certificate")
}

// isThroughout reports whether a formula has a value all over the set. It takes conjuncts one by one, since the
// diagram of them all may be far larger than the set's.
func (inv *Invariant) isThroughout(f theory.Formula, value bool) bool {
	_, isAnd := f.(theory.And)
	_, isOr := f.(theory.Or)
	_, isForall := f.(theory.Forall)
	_, isExists := f.(theory.Exists)
	if not, ok := f.(theory.Not); ok {
		return inv.isThroughout(not.Body, !value)
	} else if value && (isAnd || isForall) || !value && (isOr || isExists) {
		all := true
		for _, part := range theory.Operands(f) {
			inv.each(theory.BoundBy(f), part, !value, func() { all = all && inv.isThroughout(part, value) })
		}
		return all
	} else if value {
		return !inv.meets(inv.not(inv.holds(f)))
	}
	return !inv.meets(inv.holds(f))
}

// AlwaysReaches verifies AG EF holds(sentence).
func (inv *Invariant) AlwaysReaches(ctx context.Context, sentence theory.Formula) error {
	reaches := func() bool { return inv.reaching(inv.holds(sentence)) == inv.set }
	return inv.ask(ctx, sentence, reaches, "the sentence cannot be reached from a world of the certificate")
}

// NeverMisfires verifies the property well_defined. Verify has done the work.
func (inv *Invariant) NeverMisfires(context.Context) error { return inv.misfire }
