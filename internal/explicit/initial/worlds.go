package initial

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
)

// Worlds yields every world of init, projected on the kept fluents, until yield returns false. Each
// comes at least once up to a renaming of its anonymous objects, and always in the same order. The
// caller may keep the worlds. If the error is not nil the list is incomplete.
func (in *Init) Worlds(ctx context.Context, kept theory.FluentSet, yield func(theory.World) bool) error {
	// Every part has a world, so those that say nothing of the kept fluents rule nothing out.
	whole := join(in.theory, slices.DeleteFunc(slices.Clone(in.parts), func(p *part) bool {
		return !slices.ContainsFunc(p.fluents, kept.Has)
	}))
	more := true
	for b := range whole.cases(kept) {
		g, err := ground(ctx, whole.narrow(ctx, in.theory, b), kept)
		if err != nil {
			return err
		}
		d := newDecoder(g, whole.keptFluents(kept))
		err = g.circuit.Models(ctx, d.lits, func(values []bool) bool {
			more = yield(d.world(values))
			return more
		})
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// narrow returns one case of p, which may need fewer objects.
func (p *part) narrow(ctx context.Context, t *theory.Theory, b block) *part {
	objects, unbounded := bound(ctx, t, b, p.fluents, false)
	for i, n := range p.objects {
		if len(unbounded) > 0 || n < objects[i] {
			objects[i] = n
		}
	}
	return &part{block: b, fluents: p.fluents, objects: objects}
}

// decoder reads worlds from models.
type decoder struct {
	facts []theory.Fact  // in order; the Index of an anonymous object is its place in names
	lits  []sat.Lit      // by fact, and then the bits of the words
	words map[int][2]int // by fact of a numeric function: where its bits start and end, after the lits of the facts
	names []int
}

func newDecoder(g *grounder, fluents []*theory.Fluent) *decoder {
	first := make([]int, len(g.anonymous)+1) // by sort
	for i, n := range g.anonymous {
		first[i+1] = first[i] + n
	}
	d := &decoder{names: make([]int, first[len(g.anonymous)]), words: map[int][2]int{}}
	var bits []sat.Lit
	for _, f := range fluents {
		for _, r := range g.tables[f].rows {
			fact := theory.Fact{Fluent: f, Args: make([]theory.Object, len(f.Params))}
			for i, object := range r.tuple {
				sort := f.Params[i].Sort
				if rank := object - len(sort.Constants); rank >= 0 && !sort.Finite {
					fact.Args[i] = theory.Object{Sort: sort, Kind: theory.Anonymous, Index: first[sort.Index] + rank}
				} else {
					fact.Args[i] = sort.Member(object - sort.Range.Low)
				}
			}
			if isNumeric(f) {
				start := len(bits)
				bits = append(bits, g.letters(f, r)[1:]...)
				d.words[len(d.facts)] = [2]int{start, len(bits)}
			}
			d.facts, d.lits = append(d.facts, fact), append(d.lits, r.lit)
		}
	}
	d.lits = append(d.lits, bits...)
	return d
}

// world numbers the anonymous objects that occur without gaps, which keeps the facts in order.
func (d *decoder) world(values []bool) theory.World {
	clear(d.names)
	values, bits := values[:len(d.facts)], values[len(d.facts):]
	facts, args := 0, 0
	for i, holds := range values {
		if !holds {
			continue
		}
		facts, args = facts+1, args+len(d.facts[i].Args)
		for _, arg := range d.facts[i].Args {
			if arg.Kind == theory.Anonymous {
				d.names[arg.Index] = 1
			}
		}
	}
	for i := 1; i < len(d.names); i++ {
		d.names[i] += d.names[i-1]
	}
	world, objects := make(theory.World, 0, facts), make([]theory.Object, 0, args)
	for i, holds := range values {
		if !holds {
			continue
		}
		start := len(objects)
		for _, arg := range d.facts[i].Args {
			if arg.Kind == theory.Anonymous {
				arg.Index = d.names[arg.Index]
			}
			objects = append(objects, arg)
		}
		if isNumeric(d.facts[i].Fluent) {
			objects[len(objects)-1] = theory.Integer(numberOf(bits[d.words[i][0]:d.words[i][1]]))
		}
		world = append(world, theory.Fact{Fluent: d.facts[i].Fluent, Args: slices.Clip(objects[start:])})
	}
	return world
}
