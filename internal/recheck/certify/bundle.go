package certify

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/big"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/bdd"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
)

// Bundler is the reference.Bundler of a slice of a theory. It loads one bundle at a time into a machine, with a
// constant for each fact that is known and an input for each that is not. It serves one goroutine.
type Bundler struct {
	converter
	sliced   map[*theory.Action][]theory.Effect // the statements that the slice runs
	doubts   []doubt                            // by the argument of a reference.Tag
	tags     map[string]int                     // the inverse
	loaded   theory.World
	possible []*row // the rows that do not start false
}

// doubt is what a bundle leaves open.
type doubt struct {
	unsure []*row  // in the order of their variables; each holds in some of the worlds, and not in all
	set    bdd.Ref // over those
}

// NewBundler needs fluents that package reference accepts as a slice.
func NewBundler(ctx context.Context, t *theory.Theory, kept theory.FluentSet) *Bundler {
	m := newMachine(ctx, t, kept)
	m.individuals = new(individuals)
	b := &Bundler{
		converter: converter{machine: m, diagrams: bdd.New(&m.meter), variables: map[*row]bdd.Var{}, owners: map[bdd.Var]*row{}},
		sliced:    map[*theory.Action][]theory.Effect{}, tags: map[string]int{},
	}
	for _, a := range t.Actions {
		b.sliced[a], _ = reference.Sliced(a, kept)
	}
	b.careFor(bdd.True)
	return b
}

// Err is that of reference.Bundler.
func (b *Bundler) Err() error { return b.meter.Err() }

// open takes a bundle apart.
func (b *Bundler) open(w theory.World) (known theory.World, rest doubt) {
	if last := len(w) - 1; last >= 0 && w[last].Fluent == reference.Tag {
		return w[:last], b.doubts[w[last].Args[0].Index]
	}
	return w, doubt{set: bdd.True}
}

// bundle writes the worlds that have the known facts, and those of the unsure ones that a set allows. It reorders both.
func (b *Bundler) bundle(known theory.World, unsure []*row, set bdd.Ref) theory.World {
	if forced := b.diagrams.Forced(set); len(forced) > 0 {
		isUnsure := func(v bdd.Var) bool { _, isForced := forced[v]; return !isForced }
		unsure = slices.DeleteFunc(unsure, func(r *row) bool {
			if forced[b.variable(r)] {
				known = append(known, r.fact())
			}
			return !isUnsure(b.variable(r))
		})
		set = b.diagrams.Project(set, isUnsure)
	}
	if slices.SortFunc(known, theory.Fact.Compare); len(unsure) == 0 {
		return known
	}
	slices.SortFunc(unsure, func(r, s *row) int { return cmp.Compare(b.variable(r), b.variable(s)) })
	key := binary.AppendUvarint(nil, uint64(set))
	for _, r := range unsure {
		key = binary.AppendUvarint(key, uint64(b.variable(r)))
	}
	tag, isKnown := b.tags[string(key)]
	if !isKnown {
		tag = len(b.doubts)
		b.tags[string(key)], b.doubts = tag, append(b.doubts, doubt{unsure: unsure, set: set})
	}
	return append(known, theory.Fact{Fluent: reference.Tag, Args: []theory.Object{theory.Integer(tag)}})
}

func (b *Bundler) rowOf(f theory.Fact) *row {
	return b.row(theory.Atom{Fluent: b.theory.Fluents[f.Fluent.Index], Args: seq.Map(f.Args, termOf)})
}

// unload makes every fact false.
func (b *Bundler) unload() {
	for _, r := range b.possible {
		r.start = cdcl.False
		b.touch(r)
	}
	b.loaded, b.possible = nil, b.possible[:0]
}

func (b *Bundler) start(r *row, value cdcl.Lit) {
	if r.start == cdcl.False {
		b.possible = append(b.possible, r)
	}
	r.start = value
	b.touch(r)
}

// load puts the machine into the worlds of a bundle, and at a move that may be unfinished or have no action.
func (b *Bundler) load(w theory.World, m theory.Move, names []theory.Object) {
	known, rest := b.open(w)
	if len(w) == 0 || len(w) != len(b.loaded) || &w[0] != &b.loaded[0] {
		b.unload()
		for _, f := range known {
			b.start(b.rowOf(f), cdcl.True)
		}
		for _, r := range rest.unsure {
			b.start(r, cdcl.Lit(b.variable(r)))
		}
		b.loaded = w
	}
	b.careFor(rest.set)
	*b.individuals = individuals{present: b.present[:0]}
	for _, f := range known {
		b.include(f.Args...)
	}
	b.include(m.Args...)
	b.include(names...)
	b.enter(m)
}

// Part is that of reference.Bundler.
func (b *Bundler) Part(w theory.World, t reference.Test, value bool) (theory.World, bool) {
	b.load(w, t.Move, nil)
	for v, o := range t.Bound {
		b.include(o)
		b.bindings = append(b.bindings, binding{variable: v, object: numberOf(o)})
	}
	slices.SortFunc(b.present, theory.Object.Compare) // so that nothing depends on the order of the map
	passes := b.holds(t.Formula)
	if t.Runs && passes != bdd.False {
		var u update
		b.includeNewcomers(b.sliced[t.Move.Action], false)
		b.effects(&u, b.sliced[t.Move.Action], cdcl.True)
		passes = b.diagrams.And(passes, b.forSomeChoice(b.misfires(u)).Not())
	}
	if passes = passes.Is(value); passes <= bdd.True || b.Err() != nil {
		return w, passes == bdd.True && b.Err() == nil
	}
	known, rest := b.open(w)
	set := b.diagrams.And(rest.set, passes)
	return b.bundle(slices.Clone(known), slices.Clone(rest.unsure), set), set != bdd.False
}

func (b *Bundler) holds(f theory.Formula) bdd.Ref {
	if f == nil {
		return bdd.True
	}
	return b.diagram(b.eval(f))
}

func (b *Bundler) isChoice(v bdd.Var) bool { return b.owners[v] == nil }

func (b *Bundler) forSomeChoice(l cdcl.Lit) bdd.Ref {
	if l == cdcl.False {
		return bdd.False
	}
	return b.diagrams.Project(b.diagram(l), func(v bdd.Var) bool { return !b.isChoice(v) })
}

// Tuples is that of reference.Bundler.
func (b *Bundler) Tuples(w theory.World, names []theory.Object, m theory.Move, vars []*theory.Variable, guard theory.Formula) (tuples [][]theory.Object) {
	b.load(w, m, names)
	b.each(vars, guard, true, func() bool {
		tuples = append(tuples, seq.Map(vars, func(v *theory.Variable) theory.Object { return objectOf(v.Sort, b.object(v)) }))
		if len(tuples) > maxRows {
			b.meter.Stop(errTooManyValues)
		}
		return true
	})
	return tuples
}

// Unite is that of reference.Bundler.
func (b *Bundler) Unite(bundles []theory.World) theory.World {
	if len(bundles) == 1 {
		return bundles[0]
	}
	first, _ := b.open(bundles[0])
	known := slices.Clone(first)
	for _, w := range bundles[1:] {
		known = slices.DeleteFunc(known, func(f theory.Fact) bool { return !reference.IsListed(f.Fluent) && !w.Has(f) })
	}
	// By bundle: true for each of the other facts that it knows, and false for each that it leaves open.
	var unsure []*row
	isUnsure, others := map[*row]bool{}, make([]map[*row]bool, len(bundles))
	for i, w := range bundles {
		own, rest := b.open(w)
		rows := slices.Clone(rest.unsure)
		for _, f := range own {
			if !reference.IsListed(f.Fluent) && !known.Has(f) {
				rows = append(rows, b.rowOf(f))
			}
		}
		others[i] = make(map[*row]bool, len(rows))
		for j, r := range rows {
			if others[i][r] = j >= len(rest.unsure); !isUnsure[r] {
				isUnsure[r], unsure = true, append(unsure, r)
			}
		}
	}
	union := bdd.False
	for i, w := range bundles {
		_, rest := b.open(w)
		fixed := slices.DeleteFunc(slices.Clone(unsure), func(r *row) bool { isKnown, isThere := others[i][r]; return isThere && !isKnown })
		b.diagrams.Place(seq.Map(fixed, b.variable))
		cube := seq.Map(fixed, func(r *row) bdd.Ref { return b.diagrams.Of(b.variable(r)).Is(others[i][r]) })
		union = b.diagrams.Or(union, b.diagrams.And(rest.set, b.diagrams.All(cube)))
	}
	return b.bundle(known, unsure, union)
}

// Example is that of reference.Bundler.
func (b *Bundler) Example(w theory.World) theory.World {
	known, rest := b.open(w)
	if rest.unsure == nil {
		return w
	}
	world := slices.Clone(known)
	for _, v := range b.diagrams.Example(rest.set) {
		if r := b.owners[v]; r != nil {
			world = append(world, r.fact())
		}
	}
	slices.SortFunc(world, theory.Fact.Compare)
	return world
}

// Facts lists those that hold in all the worlds of a bundle, and those that hold in only some.
func (b *Bundler) Facts(w theory.World) (known, unsure []theory.Fact) {
	known, rest := b.open(w)
	return known, seq.Map(rest.unsure, (*row).fact)
}

// LeavesFree reports whether some distinct facts may each be true or false in a bundle, whatever the others are.
func (b *Bundler) LeavesFree(w theory.World, facts []theory.Fact) bool {
	_, rest := b.open(w)
	isAsked := make(map[*row]bool, len(facts))
	for _, f := range facts {
		isAsked[b.rowOf(f)] = true
	}
	others := slices.DeleteFunc(slices.Clone(rest.unsure), func(r *row) bool { return isAsked[r] })
	return len(others)+len(facts) == len(rest.unsure) &&
		b.diagrams.Project(rest.set, func(v bdd.Var) bool { return !isAsked[b.owners[v]] }) == rest.set
}

// Count returns how many worlds some bundles have, if no two have one in common.
func (b *Bundler) Count(bundles []theory.World) *big.Int {
	count := new(big.Int)
	for _, w := range bundles {
		_, rest := b.open(w)
		count.Add(count, b.diagrams.Count(rest.set, len(rest.unsure)))
	}
	return count
}
