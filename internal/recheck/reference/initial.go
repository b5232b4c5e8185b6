package reference

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Init lists the initial worlds of a theory's slices, and remembers what they have in common. It is
// safe for concurrent use.
type Init struct {
	theory *theory.Theory
	parts  func() []*part
}

// part is a piece of init that shares no fluent with the rest.
type part struct {
	sentence theory.And
	fluents  []*theory.Fluent
	unknowns atomic.Pointer[[]int] // its bound, once proved
	hasWorld atomic.Bool           // once one is found
}

// NewInit does no work until worlds are asked for.
func NewInit(t *theory.Theory) *Init {
	return &Init{theory: t, parts: sync.OnceValue(func() []*part { return partition(t) })}
}

// Belief lists the worlds of init, on the kept fluents and up to the numbers of anonymous objects; they
// are none if init is unsatisfiable. It fails with a TooLarge unless it proves that there are no others.
func (in *Init) Belief(ctx context.Context, kept theory.FluentSet) (theory.Belief, error) {
	return in.belief(ctx, in.parts(), kept, 0)
}

// belief is Belief for some of the parts. It fails with ErrCrowded past the most worlds, unless that is 0.
func (in *Init) belief(ctx context.Context, parts []*part, kept theory.FluentSet, most int) (theory.Belief, error) {
	whole, pool := &part{}, make([]int, len(in.theory.Sorts))
	for _, p := range parts {
		if !slices.ContainsFunc(p.fluents, kept.Has) {
			if ok, err := in.satisfiable(ctx, p); !ok {
				return theory.Belief{}, err
			}
			continue
		}
		unknowns, err := in.unknowns(ctx, p)
		if err != nil {
			return theory.Belief{}, err
		}
		whole.sentence, whole.fluents = append(whole.sentence, p.sentence...), append(whole.fluents, p.fluents...)
		pool = plus(pool, unknowns)
	}
	worlds, err := in.list(ctx, whole, pool, kept.Has, most)
	return theory.Belief{Worlds: worlds}, err
}

// Has reports whether a world is, up to renaming, one of those of Belief. It lists the worlds only of a part that is
// partly kept.
func (in *Init) Has(ctx context.Context, kept theory.FluentSet, w theory.World) (bool, error) {
	if slices.ContainsFunc(w, isDerived) {
		return false, nil
	}
	for _, p := range in.parts() {
		own := slices.DeleteFunc(slices.Clone(w), func(f theory.Fact) bool { return !slices.Contains(p.fluents, f.Fluent) })
		if ok, err := in.partHas(ctx, p, kept, own); !ok {
			return false, err
		}
	}
	return true, nil
}

func (in *Init) partHas(ctx context.Context, p *part, kept theory.FluentSet, w theory.World) (bool, error) {
	switch {
	case !slices.ContainsFunc(p.fluents, func(f *theory.Fluent) bool { return !kept.Has(f) }):
		return Holds(w, p.sentence), nil
	case len(w) == 0 && !slices.ContainsFunc(p.fluents, kept.Has):
		return in.satisfiable(ctx, p)
	}
	unknowns, err := in.unknowns(ctx, p)
	if err != nil {
		return false, err
	}
	worlds, err := in.list(ctx, p, unknowns, kept.Has, 0)
	return slices.ContainsFunc(worlds, func(v theory.World) bool { return Isomorphic(Name(v), Name(w)) }), err
}

// Initial is Init.Belief on the kept fluents.
func (s *Semantics) Initial(ctx context.Context) (theory.Belief, error) {
	return s.InitialOf(ctx, NewInit(s.theory))
}

// InitialOf is Initial from an init that other slices may share.
func (s *Semantics) InitialOf(ctx context.Context, in *Init) (theory.Belief, error) {
	if s.bundler != nil {
		return s.initialBundles(ctx, in)
	}
	return in.belief(ctx, in.parts(), s.kept, s.most)
}

// list returns the worlds of a part whose individuals fit in the pool.
func (in *Init) list(ctx context.Context, p *part, pool []int, kept func(*theory.Fluent) bool, most int) ([]theory.World, error) {
	g := newGrounder(in.theory, p, pool, newBudget(ctx, "list the initial worlds"))
	g.work.most = most
	worlds := g.worlds(g.groundUpToRenaming(p.sentence), kept)
	if g.work.Err() != nil {
		return nil, g.work.Err()
	}
	return worlds, nil
}

// satisfiable reports whether a part has a world. Finding one takes no bound, so small pools go first.
func (in *Init) satisfiable(ctx context.Context, p *part) (bool, error) {
	if p.hasWorld.Load() {
		return true, nil
	}
	try := func(pool []int) (bool, error) {
		worlds, err := in.list(ctx, p, pool, func(*theory.Fluent) bool { return false }, 0)
		if len(worlds) > 0 {
			p.hasWorld.Store(true)
		}
		return len(worlds) > 0, err
	}
	widest := []int{-1}
	for more := 0; more < 32; more = 2*more + 1 {
		pool := in.witnesses(p.sentence)
		for _, f := range p.fluents {
			pool = in.raised(pool, f, more)
		}
		if slices.Equal(pool, widest) {
			break
		}
		if ok, err := try(pool); ok || err != nil {
			return ok, err
		}
		widest = pool
	}
	unknowns, err := in.unknowns(ctx, p)
	if err != nil {
		return false, err
	}
	return try(unknowns)
}

// partition splits init into as many parts as its conjuncts allow. Every fluent that is not derived is in one of them.
func partition(t *theory.Theory) []*part {
	var sentences []theory.Formula
	for _, conjunct := range t.Init {
		sentences = append(sentences, conjuncts(miniscope(withCounts(flatten(conjunct.Formula))))...)
	}
	for _, f := range t.Fluents {
		if f.IsFunction {
			sentences = append(sentences, functionality(f))
		}
	}
	partOf := seq.Map(t.Fluents, func(f *theory.Fluent) *part { return &part{fluents: []*theory.Fluent{f}} })
	parts, homes := slices.Clone(partOf), make([]*theory.Fluent, len(sentences))
	for i, sentence := range sentences {
		for f := range theory.FluentsOf(sentence) {
			if homes[i] == nil {
				homes[i] = f
			} else if home, other := partOf[homes[i].Index], partOf[f.Index]; home != other {
				for _, moved := range other.fluents {
					partOf[moved.Index] = home
				}
				home.fluents, other.fluents = append(home.fluents, other.fluents...), nil
			}
		}
	}
	fluentless := &part{}
	for i, sentence := range sentences {
		home := fluentless
		if homes[i] != nil {
			home = partOf[homes[i].Index]
		}
		home.sentence = append(home.sentence, sentence)
	}
	return append(slices.DeleteFunc(parts, func(p *part) bool { return p.fluents == nil || p.fluents[0].IsDerived() }), fluentless)
}
