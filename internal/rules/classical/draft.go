package classical

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// drafter finds some proof fast, in whatever memory it takes, by propagating and splitting as DPLL does
// (Davis, Logemann and Loveland, 1962). It backjumps over a split that a proof does not use, and reuses the
// lemmas of earlier splits.
//
// A clash does not close a branch here, unless it is at a negation or a constant. Any other can be mended by
// forgetting a false formula and deriving it as true. No true formula turns false, so a branch ends:
// at the goal, at ExContradictio or in a countermodel. Hence all that follows can be derived.
type drafter struct {
	*calculus
	meter   *meter.Meter
	random  *rand.Rand
	sources []*move    // by literal: the last of a line of steps that gives it from one formula of K
	held    []bool     // by literal
	trail   []literal  // in the order written; some are no longer held
	proved  [][]*lemma // by each literal that they need; only those made at a split
	depth   int        // of the branch, and so of the stack
}

// draftStyle is the choices in which drafts differ, beside their random order.
type draftStyle struct {
	rederiveParts bool // derive the parts of K's formulas anew for each use, which saves cells and costs steps
	refute        bool // begin by splitting on the goal, as a proof by contradiction does
}

// draftStyles are taken in turn.
var draftStyles = [...]draftStyle{{rederiveParts: true}, {rederiveParts: true, refute: true}, {}, {refute: true}}

// draft returns a lemma that needs nothing, or nil if it is stopped or the goal does not follow.
func (c *calculus) draft(m *meter.Meter, seed uint64) *lemma {
	literals := 2 * len(c.Formulas)
	d := &drafter{
		calculus: c, meter: m, random: rand.New(rand.NewPCG(seed, 0)),
		held: make([]bool, literals), proved: make([][]*lemma, literals),
	}
	style := draftStyles[seed%uint64(len(draftStyles))]
	d.findSources(style.rederiveParts)
	for _, mv := range c.constants {
		d.write(mv.outcomes[0][0])
	}
	for _, i := range d.random.Perm(len(c.Known)) {
		d.write(literalOf(c.Known[i], true))
	}
	if !style.refute || d.held[c.goal] {
		return d.readLate(d.prove(0))
	}
	return d.readLate(d.take(c.splits[c.Goal]))
}

// findSources finds K, the constants and, if asked, what comes of taking its formulas apart.
func (d *drafter) findSources(apart bool) {
	d.sources = make([]*move, len(d.held))
	var found []literal
	for _, mv := range slices.Concat(d.reads, d.constants) {
		given := mv.outcomes[0][0]
		d.sources[given] = mv
		found = append(found, given)
	}
	for ; apart && len(found) > 0; found = found[1:] {
		for _, mv := range d.needing[found[0]] {
			for _, l := range mv.outcomes[0] {
				if len(mv.needs) == 1 && len(mv.outcomes) == 1 && d.sources[l] == nil {
					d.sources[l] = mv
					found = append(found, l)
				}
			}
		}
	}
}

func (d *drafter) write(l literal) {
	d.held[l], d.held[l.flipped()] = true, false
	d.trail = append(d.trail, l)
}

func (d *drafter) holdsAll(m memory) bool {
	return !slices.ContainsFunc(m, func(l literal) bool { return !d.held[l] })
}

func (d *drafter) unassigned(id kb.ID) bool {
	return !d.held[literalOf(id, true)] && !d.held[literalOf(id, false)]
}

// prove returns a lemma that applies to what is held. Only the trail from index fresh on is new since the last call.
func (d *drafter) prove(fresh int) *lemma {
	if d.held[d.goal] {
		return d.goalLemma()
	}
	for _, l := range d.trail[fresh:] {
		for _, mv := range d.needing[l] {
			if len(mv.outcomes) == 1 && mv.outcomes[0].has(d.goal) && d.holdsAll(mv.needs) {
				return d.readLate(regress(mv, d.goalLemma()))
			}
		}
		d.meter.Spend(len(d.proved[l]) / 4)
		for _, earlier := range d.proved[l] {
			if d.holdsAll(earlier.needs) {
				return earlier
			}
		}
	}
	mv := d.next()
	if mv == nil {
		return nil
	} else if d.depth == largestPlan {
		d.meter.Stop(errTooLarge)
		return nil
	}
	d.depth++
	defer func() { d.depth-- }()
	return d.take(mv)
}

// take proves the goal after each outcome of a move, or after one whose proof does not depend on it.
func (d *drafter) take(mv *move) *lemma {
	var cases []*lemma
	for _, outcome := range mv.outcomes {
		next, used := d.assume(outcome)
		if !used {
			return next
		}
		cases = append(cases, next)
	}
	l := d.readLate(regress(mv, cases...))
	if len(cases) > 1 {
		for _, need := range l.needs {
			d.proved[need] = append(d.proved[need], l)
		}
	}
	return l
}

// assume proves the goal after an outcome, and reports whether the proof depends on it.
func (d *drafter) assume(outcome memory) (l *lemma, used bool) {
	mark := len(d.trail)
	var flipped []literal
	for _, written := range outcome {
		if d.held[written.flipped()] {
			flipped = append(flipped, written.flipped())
		}
		if !d.held[written] {
			d.write(written)
		}
	}
	l = d.prove(mark)
	for _, written := range d.trail[mark:] {
		d.held[written] = false
		used = used || l != nil && l.needs.has(written)
	}
	for _, old := range flipped {
		d.held[old] = true
	}
	d.trail = d.trail[:mark]
	return l, used
}

// readLate derives what l needs from its source just before it is used, so that it takes no cell
// until then.
func (d *drafter) readLate(l *lemma) *lemma {
	if l == nil {
		return nil
	}
	for _, need := range l.needs {
		if l.needs.has(need) {
			l = cmp.Or(d.fromSource(need, l), l)
		}
	}
	return l
}

// fromSource returns l with the steps before it that give need, or nil if none fit.
func (d *drafter) fromSource(need literal, l *lemma) *lemma {
	mv := d.sources[need]
	d.meter.Spend(8)
	if mv == nil || l.needs.contradicts(mv.outcomes[0]) || l.needs.contradicts(mv.needs) {
		return nil
	}
	l = regress(mv, l)
	if len(mv.needs) == 0 {
		return l
	}
	return d.fromSource(mv.needs[0], l)
}

// next prefers a move with one outcome, and among those one that goes on from the latest steps.
func (d *drafter) next() *move {
	var split *move
	for _, l := range slices.Backward(d.trail) {
		if !d.meter.Spend(2) {
			return nil
		}
		for _, mv := range d.needing[l] {
			switch {
			case !d.holdsAll(mv.needs):
			case len(mv.outcomes) == 1:
				if d.advances(mv.outcomes[0]) {
					return mv
				}
			case split == nil || d.random.IntN(len(d.trail)) == 0:
				if operand := mv.writes[d.random.IntN(len(mv.writes))]; d.unassigned(operand) {
					split = d.splits[operand]
				}
			}
		}
	}
	for id := kb.ID(0); split == nil && int(id) < len(d.Formulas); id++ {
		if d.unassigned(id) {
			split = d.splits[id]
		}
	}
	return split
}

// advances reports whether an outcome adds to what is held, and turns nothing from true to false.
func (d *drafter) advances(outcome memory) bool {
	return !d.holdsAll(outcome) &&
		!slices.ContainsFunc(outcome, func(l literal) bool { return !l.value() && d.held[l.flipped()] })
}
