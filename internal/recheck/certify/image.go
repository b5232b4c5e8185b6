package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/bdd"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
)

// MaxBundles is the most that a belief may have.
const MaxBundles = 1 << 16

// Step is that of reference.Bundler.
func (b *Bundler) Step(w theory.World, m theory.Move, names []theory.Object) (results []reference.Result) {
	b.load(w, m, names)
	b.includeNewcomers(b.sliced[m.Action], false)
	set := b.diagrams.And(b.care, b.holds(m.Action.Pre))
	sensed, misfires := b.run(b.sliced[m.Action])
	after := b.image()
	var tell func(set bdd.Ref, values []theory.Object)
	tell = func(set bdd.Ref, values []theory.Object) {
		if set == bdd.False {
			return
		} else if len(values) < len(sensed) {
			for _, o := range sensed[len(values)] {
				tell(b.diagrams.And(set, b.diagram(o.when)), append(slices.Clip(values), o.object))
			}
			return
		}
		for _, w := range after.of(set) {
			results = append(results, reference.Result{Sensed: values, World: w})
		}
	}
	tell(b.diagrams.And(set, b.forSomeChoice(misfires).Not()), nil)
	for _, r := range b.changed {
		r.slot = noSlot
	}
	b.restore(nil)
	b.changed = nil
	b.diagrams.Retire(b.isChoice)
	return results
}

// image is the state of the machine, as a function of the inputs.
type image struct {
	*Bundler
	known    theory.World
	unsure   []*row           // of fluents that are not listed
	listed   []*row           // the other unsure rows
	isKept   map[bdd.Var]bool // the variables, or their Next, that have the values of the unsure rows
	relation bdd.Ref          // ties each such Next to the inputs
}

func (b *Bundler) image() *image {
	after := &image{Bundler: b, isKept: map[bdd.Var]bool{}}
	rows := slices.Clone(b.possible)
	for _, r := range b.changed {
		if r.start == cdcl.False {
			rows = append(rows, r)
		}
	}
	var ties []bdd.Ref
	for _, r := range rows {
		value := b.value(r)
		switch {
		case value == cdcl.False || !b.kept.Has(r.fluent):
		case value == cdcl.True:
			after.known = append(after.known, r.fact())
		case reference.IsListed(r.fluent):
			after.listed = append(after.listed, r)
		case bdd.Var(value) == b.variable(r):
			after.unsure, after.isKept[b.variable(r)] = append(after.unsure, r), true
		default:
			v := b.variable(r)
			b.place(append(b.support(value), v))
			after.unsure, after.isKept[v.Next()] = append(after.unsure, r), true
			ties = append(ties, b.diagrams.Iff(b.diagrams.Of(v.Next()), b.convert(value)))
		}
	}
	after.relation = b.diagrams.All(ties)
	return after
}

// of returns the bundles to which a set of inputs leads: one for each way in which the listed rows may hold.
func (after *image) of(set bdd.Ref) (bundles []theory.World) {
	d := after.diagrams
	var split func(set bdd.Ref, known theory.World, listed []*row)
	split = func(set bdd.Ref, known theory.World, listed []*row) {
		switch {
		case set == bdd.False || !after.meter.Spend(len(known)):
		case len(bundles) == MaxBundles:
			after.meter.Stop(reference.ErrCrowded)
		case len(listed) > 0:
			holds := after.diagram(after.value(listed[0]))
			split(d.And(set, holds.Not()), known, listed[1:])
			split(d.And(set, holds), append(slices.Clip(known), listed[0].fact()), listed[1:])
		default:
			set = d.Project(d.And(set, after.relation), func(v bdd.Var) bool { return after.isKept[v] })
			if after.Err() == nil {
				bundles = append(bundles, after.bundle(slices.Clone(known), slices.Clone(after.unsure), set))
			}
		}
	}
	split(set, after.known, after.listed)
	return bundles
}

// where returns the bundles of the worlds, among those in which the machine starts, that meet some conditions.
func (b *Bundler) where(conditions []cdcl.Lit) []theory.World {
	set := b.conjunction(conditions)
	return b.image().of(set)
}

// Initial is that of reference.Bundler. It must be the first call.
func (b *Bundler) Initial(sentence theory.And, fluents []*theory.Fluent) []theory.World {
	conditions := b.begin(sentence, fluents)
	for _, r := range b.rows {
		if r.start != cdcl.False {
			b.possible = append(b.possible, r)
		}
		if v := bdd.Var(r.start); r.isOpen() && v != v.Next() && b.circuit.Inputs(r.start) == nil && b.isChoice(v) {
			b.own(r, v)
		}
	}
	return b.where(conditions)
}

// Constraint says that from Least to Most of some conjunctions are true and, if Parity, an even number more than Least.
type Constraint struct {
	Terms       [][]Literal
	Least, Most int
	Parity      bool
}

// counters is about how many gates it takes to count the true terms, or the false ones if that is cheaper.
func (c Constraint) counters() (gates int) {
	n := len(c.Terms)
	for _, bound := range []int{c.Least, c.Most} {
		if 0 < bound && bound < n {
			gates += n * min(bound, n-bound)
		}
	}
	return gates
}

const errLongCount = limit.Reached("a constraint counts too many terms for the self-check")

// Satisfying returns the bundles of the worlds that have the known facts and any of the unsure ones, and meet the
// constraints.
func (b *Bundler) Satisfying(known, unsure []theory.Fact, constraints []Constraint) []theory.World {
	b.assume(known, unsure)
	var conditions []cdcl.Lit
	gates := 0
	for _, c := range constraints {
		if gates += c.counters(); gates > 2*maxRows {
			b.meter.Stop(errLongCount)
			return nil
		}
		terms, isEven := make([]cdcl.Lit, len(c.Terms)), cdcl.Const(c.Least%2 == 0)
		for i, term := range c.Terms {
			terms[i] = cdcl.True
			for _, l := range term {
				terms[i] = b.circuit.And(terms[i], b.value(b.rowOf(l.Fact)).Is(l.Holds))
			}
			if c.Parity {
				isEven = b.circuit.If(terms[i], isEven.Not(), isEven)
			}
		}
		isWithin := b.circuit.And(b.circuit.AtLeast(c.Least, terms...), b.circuit.AtLeast(min(c.Most, len(terms))+1, terms...).Not())
		conditions = append(conditions, b.circuit.And(isWithin, b.circuit.Or(isEven, cdcl.Const(!c.Parity))))
	}
	return b.where(conditions)
}

func (b *Bundler) assume(known, unsure []theory.Fact) {
	b.unload()
	for _, f := range unsure {
		r := b.rowOf(f)
		b.start(r, cdcl.Lit(b.variable(r)))
	}
	for _, f := range known {
		b.start(b.rowOf(f), cdcl.True)
	}
}

// Product returns the bundles of a world with one case of each factor, on the kept fluents.
func (b *Bundler) Product(w theory.World, factors []*theory.Factor) []theory.World {
	var unsure []theory.Fact
	for _, f := range factors {
		unsure = append(unsure, f.Facts...)
	}
	b.assume(w, unsure)
	var conditions []cdcl.Lit
	for _, f := range factors {
		lits := []cdcl.Lit{theory.Reject: cdcl.False, theory.Accept: cdcl.True}
		var order []bdd.Var
		for _, fact := range slices.Backward(f.Facts) {
			order = append(order, b.variable(b.rowOf(fact)))
		}
		for _, d := range f.Decisions {
			lits = append(lits, b.circuit.If(cdcl.Lit(order[len(order)-1-d.Fact]), lits[d.IfTrue], lits[d.IfFalse]))
		}
		if len(f.Decisions) > 0 {
			b.diagrams.Place(order)
		}
		conditions = append(conditions, lits[len(lits)-1])
	}
	return b.where(conditions)
}
