// Package contingent finds acyclic policies for tasks that sense, or proves that there is none.
//
// A belief is the literals that are known (literals.go) and a decision diagram for the other atoms (belief.go,
// move.go), so its size follows the structure of the uncertainty and not the number of worlds. That takes a good
// order of the variables (layout.go, order.go).
//
// To solve a belief, a greedy search finds a weak plan: a path that reaches the goal if sensing turns out as it
// hopes (path.go, estimate.go). The path loses its needless steps, and then the outcomes that it passed by are
// solved in the same way, last first. If one of them has no policy, moves that risk it are barred and another path
// is sought; a belief with no path left has no policy.
//
// Each finished node records its domain: worlds in which its subpolicy works, found by regression (policy.go).
// Any belief within a domain takes the node over, and a path may end at such a belief. That is how branches
// meet again, once what told them apart has stopped mattering.
//
// The scheme is that of PO-PRP (Muise, Belle and McIlraith, "Computing contingent plans via fully observable
// non-deterministic planning", AAAI 2014), but on exact beliefs in place of known literals alone, and with no cycles.
//
// The same beliefs serve an exhaustive search for a plan that does not branch (antichain.go).
package contingent

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/support/meter"
)

// Solve returns a policy that reaches the goal from every initial world. If found is false and there is
// no error, no acyclic policy exists. It calls report now and then, and stops on its error.
func Solve(ctx context.Context, t *task.Task, report func(states, queue int) error) (policy task.Policy, found bool, err error) {
	s := newSolver(ctx, t, report)
	if s.poll() != nil {
		return nil, false, s.meter.Err()
	}
	start := s.initial()
	found = !s.stopped() && (start == nil || s.solve(start))
	switch {
	case s.stopped() || !found:
		return nil, false, s.meter.Err()
	case start == nil: // with no world, the goal is known
		return task.Policy{{}}, true, nil
	}
	return s.policy(start.node), true, nil
}

type solver struct {
	library
	relaxed  *relaxation
	static   literals  // the atoms that no action changes
	failures []*belief // in the order in which they failed
	searches int
	chooses  bool

	meter meter.Meter
}

func newSolver(ctx context.Context, t *task.Task, report func(states, queue int) error) *solver {
	s := &solver{relaxed: newRelaxation(t), static: staticAtoms(t), chooses: t.Chooses()}
	s.meter = meter.New(ctx, meter.Options{Interval: 32, Report: func(_, queue int) error { return report(len(s.beliefs), queue) }})
	s.library = newLibrary(newSpace(ctx, t, s.poll))
	return s
}

// status is what the solver has found out about a belief.
type status struct {
	node      *node
	compared  int // how many nodes the library had when it was last searched for this belief
	reachedIn int // the number of the last search that reached it
	// An active belief is being solved. A policy for it need not come back to it, so meanwhile it counts as
	// failed. If that was assumed for another belief and proves wrong, the failures since are taken back.
	active, assumed, failed bool
}

// stopped reports whether there is an error, after which no result means anything.
func (s *solver) stopped() bool {
	s.meter.Stop(s.store.Err())
	return !s.meter.Spend(1)
}

func (s *solver) poll() error {
	s.meter.Poll()
	return s.meter.Err()
}

func (s *solver) fail(b *belief) {
	b.failed = true
	s.failures = append(s.failures, b)
}

// solve gives a belief a node, or fails it.
func (s *solver) solve(b *belief) bool {
	earlier := len(s.failures)
	b.active = true
	for !s.stopped() && !s.solved(b) && !s.unsolvable(b) {
		if unsolvable := s.complete(s.shorten(s.findPath(b))); unsolvable != nil {
			if part := s.staticPart(b, unsolvable); !part.active && !s.solve(part) {
				s.fail(b)
			}
		}
	}
	if b.node != nil && b.assumed {
		for _, doubtful := range s.failures[earlier:] {
			doubtful.failed = false
		}
		s.failures = s.failures[:earlier]
	}
	b.active, b.assumed = false, false
	return b.node != nil && !s.stopped()
}

// complete turns a path into nodes, from its end, or returns an outcome that has no policy.
func (s *solver) complete(path []step) (unsolvable *belief) {
	for _, step := range slices.Backward(path) {
		for _, o := range step.move.outcomes {
			if !s.solved(step.from) && !s.solve(o.to) {
				return o.to
			}
		}
		// One of the new nodes may serve as it is, and then the step is needless.
		if !s.solved(step.from) {
			s.add(step.from, step.move)
		}
	}
	return nil
}

// staticPart returns the worlds of b that agree on the static atoms with a belief that b leads to. If they have no
// policy then b has none, which spares trying each order in which the agent could sense those atoms.
func (s *solver) staticPart(b, later *belief) *belief {
	facts := s.project(later.worlds, s.static)
	all := []dd.Func{b.rest, facts.rest}
	for atom := range s.static.trueAtoms() {
		if facts.known.mentions(atom) {
			all = append(all, s.literal(b.known, atom.Is(facts.known.has(atom.Is(true)))))
		}
	}
	// The part is empty only if the store has stopped.
	return cmp.Or(s.belief(worlds{known: b.known, rest: s.store.AtLeast(len(all), all)}), b)
}

func staticAtoms(t *task.Task) literals {
	static := newLiterals(t)
	for _, atom := range t.Open {
		static.addBoth(atom)
	}
	for _, a := range t.Actions {
		for i := range a.Effects {
			for _, atom := range a.Effects[i].Changed() {
				static.forget(atom)
			}
		}
	}
	return static
}
