package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/unionfind"
)

const (
	maxWorlds        = 1 << 12
	errTooManyWorlds = limit.Reached("init has more than 4,096 worlds, and cannot be ground as a formula")
)

// start returns a builder that has the initial states. It grounds init if it can, since that is then no larger for
// having many worlds, and otherwise lists them.
func (s *Supply) start(m *meter.Meter) (*builder, error) {
	if s.worlds == nil {
		if b := s.newBuilder(m); b.groundInit() {
			return b, m.Err()
		}
		var worlds []theory.World
		err := s.problem.Worlds(m.Context(), func(w theory.World) bool {
			if worlds = append(worlds, slices.Clone(w)); len(worlds) > maxWorlds {
				m.Stop(errTooManyWorlds)
			}
			return m.Spend(200 + 20*len(w))
		})
		if m.Stop(err); m.Err() != nil {
			return nil, m.Err()
		}
		s.worlds = worlds
	}
	b := s.newBuilder(m)
	b.listInit(s.worlds)
	return b, m.Err()
}

// groundInit grounds what init says of the kept fluents. It fails if that allows objects other than constants, or
// ties a kept fact to one that is not.
func (b *builder) groundInit() bool {
	p := b.problem
	c := initOf(p.Theory, p.Start, p.Kept)
	if !c.canBeGround(p.Theory) {
		return false
	}
	b.init(c.read, p.Kept)
	// Init has a world, so what it says only of other fluents can be left out.
	var constraints []task.Formula
	for _, constraint := range b.task.Constraints {
		var kept, other bool
		constraint.Each(func(l task.Literal) {
			isKept := p.Kept.Has(b.rows[l.Atom()].table.fluent)
			kept, other = kept || isKept, other || !isKept
		})
		if kept && other {
			return false
		} else if !other {
			constraints = append(constraints, constraint)
		}
	}
	b.task.Constraints = constraints
	return true
}

// canBeGround reports whether a part of init allows only constants in facts, and has few numbers.
func (c *contents) canBeGround(t *theory.Theory) bool {
	for _, f := range t.Fluents {
		isListed := func(conjunct theory.Formula) bool { listed, _, _ := listing(conjunct); return listed == f }
		if c.fluents.Has(f) && len(infinite(f.Params)) > 0 && !slices.ContainsFunc(c.read, isListed) {
			return false
		}
	}
	return c.isNarrow(t, maxRange*maxRange)
}

// initOf returns the conjuncts of init that a chain of shared fluents links to one of some fluents. Those that lowering
// added have the given facts.
func initOf(t *theory.Theory, auxiliary theory.World, fluents theory.FluentSet) *contents {
	all := seq.Map(conjuncts(t), asExtension)
	for _, f := range t.Fluents {
		if !f.IsAuxiliary {
			continue
		}
		start := theory.Extension{Fluent: f}
		for _, fact := range auxiliary {
			if fact.Fluent == f {
				start.Tuples = append(start.Tuples, seq.Map(fact.Args, theory.Object.Term))
			}
		}
		all = append(all, start)
	}
	// The conjuncts come after the fluents, and the kept ones last.
	linked, kept := unionfind.New[int](len(t.Fluents)+len(all)+1), len(t.Fluents)+len(all)
	for i, conjunct := range all {
		for f := range theory.FluentsOf(conjunct) {
			linked.Union(f.Index, len(t.Fluents)+i)
		}
	}
	for i, isKept := range fluents {
		if isKept {
			linked.Union(i, kept)
		}
	}
	isLinked := func(i int) bool { return linked.Find(i) == linked.Find(kept) }
	c := &contents{fluents: seq.Map(seq.Range(0, len(t.Fluents)), isLinked)}
	for i, conjunct := range all {
		if isLinked(len(t.Fluents) + i) {
			c.read = append(c.read, conjunct)
		}
	}
	return c
}

// asExtension restates `F = none` as `F = {}`.
func asExtension(f theory.Formula) theory.Formula {
	equal, _ := f.(theory.Equal)
	if apply, ok := equal.Left.(*theory.Apply); ok && len(apply.Args) == 0 && equal.Right == (theory.None{}) {
		return theory.Extension{Fluent: apply.Function}
	}
	return f
}

// listInit makes the initial states those of some worlds.
func (b *builder) listInit(worlds []theory.World) {
	for _, t := range b.tables {
		t.closed = true
	}
	var all []*row
	states, count := b.keeper.statesOf(worlds), map[*row]int{}
	for _, r := range slices.Concat(states...) {
		if count[r]++; count[r] == 1 {
			all, r.start = append(all, r), property.Unknown
		}
		if count[r] == len(states) {
			r.start = property.Yes
		}
	}
	open := slices.DeleteFunc(all, func(r *row) bool { return r.start == property.Yes })
	cubes := seq.Map(states, func(state []*row) task.Formula {
		if b.size += len(open) / 4; !b.meter.Spend(len(open)+len(state)) || !b.running() {
			return task.Const(false)
		}
		holds := map[*row]bool{}
		for _, r := range state {
			holds[r] = true
		}
		return task.Formula{Need: len(open), Literals: seq.Map(open, func(r *row) task.Literal { return b.atom(r).Is(holds[r]) })}
	})
	b.task.Constraints = []task.Formula{task.AtLeast(1, cubes...)}
}

// listFact makes a fact possible, with the given values for its objects that are no constants.
func (g *grounder) listFact(f theory.Fact, value func(theory.Object) int) *row {
	return g.list(g.tables[f.Fluent.Index], seq.Map(f.Args, func(o theory.Object) int {
		if o.Kind == theory.Declared {
			return o.Index
		}
		return value(o)
	}))
}
