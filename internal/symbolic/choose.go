package symbolic

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/logic/mdd"
)

// effort ranks what it takes to show the value of a formula.
type effort int

const (
	byAtom effort = iota
	byStep
	byPath
	byLoop
	byClaim
)

// bare returns the formula under any negations and under conjunctions with true, and the value that it has.
func (f *formula) bare(value bool) (*formula, bool) {
	isTrue := func(g *formula) bool { return g.op == opAnd && len(g.operands) == 0 }
	if f.op == opNot {
		return f.operands[0].bare(!value)
	} else if rest := slices.DeleteFunc(slices.Clone(f.operands), isTrue); f.op == opAnd && len(rest) == 1 {
		return rest[0].bare(value)
	}
	return f, value
}

// effort returns the most that the outermost temporal operators of a formula may take.
func (p *prover) effort(f *formula, value bool) (most effort) {
	switch f, value := f.bare(value); {
	case f.op == opAtom:
		return byAtom
	case f.op == opAnd || f.op == opOr:
		key := valued{formula: f, value: value}
		if _, isKnown := p.efforts[key]; !isKnown {
			for _, g := range f.operands {
				most = max(most, p.effort(g, value))
			}
			p.efforts[key] = most
		}
		return p.efforts[key]
	case f.op == opStay || f.op == opNext && value:
		return byStep
	case f.op == opUntil && value:
		return byPath
	case f.op == opAlways && value:
		return byLoop
	}
	return byClaim
}

type valued struct {
	formula *formula
	value   bool
}

// deciding returns an operand that has a value at a visit, and takes the least effort. At the start it also returns
// a rival that needs steps of the same kind, so that the evidence can take the shorter.
func (p *prover) deciding(operands []*formula, value bool, at *visit) []*formula {
	able := slices.DeleteFunc(slices.Clone(operands), func(g *formula) bool { return p.Has(p.truth(g), at.state) != value })
	least := byClaim
	for _, g := range able {
		least = min(least, p.effort(g, value))
	}
	able = slices.DeleteFunc(able, func(g *formula) bool { return p.effort(g, value) != least })
	if len(able) > 1 && at == p.order[0] && p.rivals < maxRivals && least != byAtom && least != byClaim {
		p.rivals++
		return able[:2]
	}
	return able[:min(1, len(able))]
}

// maxRivals bounds the operands that a witness shows although another would do.
const maxRivals = 7

// nearest returns one of some states in which a formula has a value. If a path shows that, it is the one with the
// shortest.
func (p *prover) nearest(f *formula, value bool, among mdd.Set) mdd.State {
	first := p.Pick(among)
	if f, value = f.bare(value); f.op != opUntil || !value || p.Only(first) == among {
		return first
	}
	goal, bound := p.span(f)
	path, err := p.path(f.steps, among, goal, bound)
	if p.err = cmp.Or(p.err, err); err != nil {
		return first
	}
	return path[0]
}
