package task

import "slices"

// Atom numbers a ground fact. Facts that have one value in every reachable world are compiled away.
type Atom int32

// Literal is an atom or its negation: twice the atom, plus one if it is negated. It can index a slice.
type Literal int32

// Is returns the literal that gives the atom a value.
func (a Atom) Is(value bool) Literal {
	if value {
		return Literal(2 * a)
	}
	return Literal(2*a + 1)
}

func (l Literal) Atom() Atom   { return Atom(l >> 1) }
func (l Literal) Value() bool  { return l&1 == 0 }
func (l Literal) Not() Literal { return l ^ 1 }

// Formula says that at least Need of its Literals and Parts are true. That covers conjunction,
// disjunction and counting, all in negation normal form. The zero Formula is true.
type Formula struct {
	Need     int
	Literals []Literal
	Parts    []Formula
}

// Operands returns how many literals and parts f has.
func (f *Formula) Operands() int { return len(f.Literals) + len(f.Parts) }

// IsConjunction reports whether f needs all its operands. True is one.
func (f *Formula) IsConjunction() bool { return f.Need == f.Operands() }

// IsTrue and IsFalse recognise the constants, which are never parts of another formula.
func (f *Formula) IsTrue() bool  { return f.Need <= 0 }
func (f *Formula) IsFalse() bool { return f.Need > f.Operands() }

// Holds evaluates f in one world.
func (f *Formula) Holds(world func(Atom) bool) bool {
	return f.Given(func(l Literal) bool { return world(l.Atom()) == l.Value() })
}

// Const converts a Boolean.
func Const(b bool) Formula {
	if b {
		return Formula{}
	}
	return Formula{Need: 1}
}

// Formula returns the literal as a formula.
func (l Literal) Formula() Formula { return Formula{Need: 1, Literals: []Literal{l}} }

// AtLeast returns the formula that needs so many of the operands, with constants folded and nested
// conjunctions and disjunctions flattened.
func AtLeast(need int, operands ...Formula) Formula {
	open, last := 0, 0
	for i := range operands {
		if operands[i].IsTrue() {
			need--
		} else if !operands[i].IsFalse() {
			open, last = open+1, i
		}
	}
	if need <= 0 || need > open {
		return Const(need <= 0)
	} else if open == 1 {
		return operands[last]
	}
	isFlattened := func(g *Formula) bool {
		return need == open && g.IsConjunction() || need == 1 && g.Need == 1 || g.Operands() == 1
	}
	f, literals := Formula{Need: need}, 0
	for i := range operands {
		if isFlattened(&operands[i]) {
			literals += len(operands[i].Literals)
		}
	}
	if literals > 0 {
		f.Literals = make([]Literal, 0, literals)
	}
	for i := range operands {
		switch g := &operands[i]; {
		case g.IsTrue() || g.IsFalse():
		case isFlattened(g):
			f.Need += g.Need - 1
			f.Literals, f.Parts = append(f.Literals, g.Literals...), append(f.Parts, g.Parts...)
		default:
			f.Parts = append(f.Parts, *g)
		}
	}
	return f
}

// All returns the conjunction.
func All(operands ...Formula) Formula { return AtLeast(len(operands), operands...) }

// Not returns the negation.
func (f *Formula) Not() Formula {
	if f.Operands() == 0 {
		return Const(!f.IsTrue())
	}
	g := Formula{Need: f.Operands() - f.Need + 1, Literals: make([]Literal, len(f.Literals))}
	for i, l := range f.Literals {
		g.Literals[i] = l.Not()
	}
	for i := range f.Parts {
		g.Parts = append(g.Parts, f.Parts[i].Not())
	}
	return g
}

// Map returns f with each literal replaced, simplified.
func (f *Formula) Map(replace func(Literal) Formula) Formula {
	if f.Operands() == 0 {
		return Const(f.IsTrue())
	}
	var few [8]Formula // spares most formulas an allocation
	operands := slices.Grow(few[:0], f.Operands())
	for _, l := range f.Literals {
		operands = append(operands, replace(l))
	}
	for i := range f.Parts {
		operands = append(operands, f.Parts[i].Map(replace))
	}
	return AtLeast(f.Need, operands...)
}

// Each calls visit on every literal in f.
func (f *Formula) Each(visit func(Literal)) {
	for _, l := range f.Literals {
		visit(l)
	}
	for i := range f.Parts {
		f.Parts[i].Each(visit)
	}
}

// Given evaluates f with the literals that count as true. They may include an atom and its negation, as in a
// relaxation, or neither, as in what is known.
func (f *Formula) Given(counts func(Literal) bool) bool {
	need := f.Need
	for _, l := range f.Literals {
		if counts(l) {
			need--
		}
	}
	for i := range f.Parts {
		if need > 0 && f.Parts[i].Given(counts) {
			need--
		}
	}
	return need <= 0
}
