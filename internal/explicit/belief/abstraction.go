package belief

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// Abstraction is a finite stand-in for the online graph of a bounded theory, which may be infinite
// because beliefs gather doubtful names: those that are not in the facts of every world.
//
// Each abstract state stands for a set of real beliefs. Every real move has an abstract one, and a
// move, outcome or atom that is not marked as uncertain is the same in all of those beliefs. So a
// definite verdict on an abstraction is a verdict on the real graph. These are the may and must transitions
// of Larsen and Thomsen ("A modal process logic", LICS 1988), with the three-valued atoms of Bruns and
// Godefroid ("Model checking partial state spaces with 3-valued temporal logics", CAV 1999).
type Abstraction struct {
	Method Method
	// Names is how many doubtful names are followed exactly.
	Names int
	// Oracles are further atoms, after the queries. One is true of a belief if it says yes of the key
	// of every world. They are for Forgetting only.
	Oracles []func(world []byte) bool
}

// Method says what happens to a belief with too many doubtful names.
type Method uint8

const (
	// Forgetting keeps all the worlds, but not which name stands where.
	Forgetting Method = iota
	// Generic keeps the names, but only some of the worlds.
	Generic
)

// MayGrow implements online.System.
func (s *System) MayGrow() bool {
	p := s.program
	return !s.single && len(s.nameSorts) > 0 && (p.HasUnknowns() || !p.Deterministic || slices.ContainsFunc(p.Actions, isHidden))
}

// CanAbstract reports whether the argument for the abstractions covers the system. It needs every step to be a move,
// which progresses each world alone, senses only truth values and brings in no object but its arguments; and it
// needs no name to be followed by a pattern, nor any path to be unfair. Functions, numbers, misfires and choices over
// finite sorts are all within one world, so they make no difference.
func (s *System) CanAbstract() bool { return s.canAbstract() }

func (s *System) isCovered() bool {
	p := s.program
	covered := len(p.Theory.Fairness) == 0 && !s.pinned && !s.follows
	for _, a := range p.Actions {
		covered = covered && a.Kind == theory.Plain && !a.IsControlled() && !s.schemas[a.Index].sensesTerm
		rule := p.Theory.Rule(a, p.Kept)
		rule.Walk(func(r *theory.Rule) {
			for _, pick := range r.Picks {
				covered = covered && !slices.ContainsFunc(pick.Vars, func(v *theory.Variable) bool { return !v.Sort.Finite })
			}
		})
	}
	return covered
}

// Offline returns the offline graph with the same atoms. Its keys are those that oracles are given.
func (s *System) Offline() space.System { return NewSystem(s.program, s.queries, true, s.limits) }

// Abstract returns an abstraction of an online system that CanAbstract.
func (s *System) Abstract(a Abstraction) space.System {
	return &abstractSystem{System: s, Abstraction: a}
}

type abstractSystem struct {
	*System
	Abstraction
}

func (s *abstractSystem) Atoms() int { return len(s.queries) + len(s.Oracles) }

func (s *abstractSystem) NewExpander() space.Expander {
	return &abstractor{expander: s.newExpander(), Abstraction: s.Abstraction}
}

// abstractor is the Expander of an abstraction.
type abstractor struct {
	*expander
	Abstraction
	move     world.Tuple
	variants variants
}

func (a *abstractor) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	a.load(key)
	b := &a.current
	a.out = out
	if len(b.members) == 0 { // the generic abstraction has no world left, so anything may follow
		out.Add(key, space.MayMove|space.MayOutcome|space.EveryPattern)
		return nil
	}
	if err := a.checkSize(b, a.system.limits.MaxObjects); err != nil {
		return err
	}
	return a.lifter.each(ctx, b, true, func(move world.Tuple) (coversIdle bool, err error) {
		a.move = move
		if err := cmp.Or(context.Cause(ctx), a.describe(ctx, b, move)); err != nil {
			return false, err
		}
		if a.Method == Generic {
			return a.moveGeneric(ctx, b)
		}
		return a.moveForgetting(ctx, b)
	})
}

// occurrences counts the worlds that each name is in.
func occurrences(members []member, names int) []int {
	counts := make([]int, names)
	for _, m := range members {
		for _, n := range m.names {
			if isName(n) {
				counts[n]++
			}
		}
	}
	return counts
}

// doubtful lists the names that are not in every world, those in most worlds first.
func (b *belief) doubtful() (names []name) {
	counts := occurrences(b.members, len(b.sorts))
	for n, count := range counts {
		if count < len(b.members) {
			names = append(names, name(n))
		}
	}
	slices.SortStableFunc(names, func(m, n name) int { return counts[n] - counts[m] })
	return names
}

// forget puts forgotten in place of some names, renumbers the others without gaps, and returns their sorts.
func forget(members []member, sorts []*theory.Sort, names []name) (rest []*theory.Sort) {
	renaming := make([]name, len(sorts))
	for n, sort := range sorts {
		renaming[n] = forgotten
		if !slices.Contains(names, name(n)) {
			renaming[n], rest = name(len(rest)), append(rest, sort)
		}
	}
	for _, m := range members {
		for slot, n := range m.names {
			if isName(n) {
				m.names[slot] = renaming[n]
			}
		}
	}
	return rest
}

// clone copies worlds, since tidying changes them.
func (e *engine) clone(members []member) []member {
	members = slices.Clone(members)
	for i, m := range members {
		members[i].names = e.nextPool.take(len(m.names))
		copy(members[i].names, m.names)
	}
	return members
}

func (a *abstractor) Label(ctx context.Context, key []byte, atoms []property.Truth) error {
	a.load(key)
	b, queries := &a.current, a.system.queries
	// One world can decide an atom: a witness of possible(φ), or a counterexample to holds(φ). It does so here
	// if it is sure. Otherwise the atom is definite only if all worlds agree and none has been dropped.
	undeciding, deciding := make([]bool, len(queries)), make([]bool, len(queries))
	clear(atoms)
	for _, m := range b.members {
		truths, err := a.truthsOf(ctx, m.shape, a.sentences)
		if err != nil {
			return err
		}
		for i, truth := range truths {
			if truth != property.Definite(queries[i].Possible) {
				undeciding[i] = true
				continue
			}
			deciding[i] = true
			if m.isSure() {
				atoms[i] = truth
			}
		}
	}
	for i, q := range queries {
		if undeciding[i] != deciding[i] && (a.Method == Forgetting || !b.approximate) {
			atoms[i] = property.Definite(q.Possible == deciding[i])
		}
	}
	for i, oracle := range a.Oracles {
		doubts := func(m member) bool { return !oracle(a.store.Key(m.shape.id)) }
		atoms[len(queries)+i] = property.Definite(!slices.ContainsFunc(b.members, doubts))
	}
	return nil
}
