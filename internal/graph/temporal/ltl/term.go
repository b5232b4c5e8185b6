package ltl

import "ken.example/ken/internal/lang/property"

// term is a path formula in negation normal form. Equal terms have equal numbers, and the negation
// of t is t^1.
type term int

const (
	always term = iota
	never
)

func (t term) not() term { return t ^ 1 }

// shape is the root of a term. Its op is True, False, And, Or, Next, Until, Release, or Atom for
// a letter.
type shape struct {
	op          property.Op
	left, right term
	letter      Letter
}

// terms is a table of hash-consed terms. Its slices are indexed by term.
type terms struct {
	fairly   bool // only the paths count that are fair to an environment
	shapes   []shape
	formulas []*property.Formula // for readers
	classes  []class
	ofStep   []bool // some letter in the term is a does
	numbers  map[shape]term
	normals  map[term]term
	atoms    map[atom]*property.Formula // one occurrence stands for all
}

// atom identifies an Atom, an Enabled or a Does. Two spellings of one pattern, such as a and a(_), stay apart: a proof
// that leant on their being the same would show no step, and a replay could not tell why.
type atom struct {
	op       property.Op
	index    int
	spelling string // of a pattern
}

func newTerms() *terms {
	ts := &terms{numbers: map[shape]term{}, normals: map[term]term{}, atoms: map[atom]*property.Formula{}}
	ts.intern(shape{op: property.True}, shape{op: property.False})
	return ts
}

func (ts *terms) intern(s, negation shape) term {
	if t, ok := ts.numbers[s]; ok {
		return t
	}
	for _, s := range [...]shape{s, negation} {
		ts.numbers[s] = term(len(ts.shapes))
		ts.formulas = append(ts.formulas, ts.formulaOf(s))
		ts.classes = append(ts.classes, ts.classify(s))
		ts.ofStep = append(ts.ofStep, s.letter.OfStep() || s.op != property.True && s.op != property.False && (ts.ofStep[s.left] || ts.ofStep[s.right]))
		ts.shapes = append(ts.shapes, s)
	}
	return ts.numbers[s]
}

// formulaOf writes a shape as a formula, with F and G where they apply.
func (ts *terms) formulaOf(s shape) *property.Formula {
	switch {
	case s.op == property.True || s.op == property.False:
		return &property.Formula{Op: s.op}
	case s.op == property.Atom && s.letter.Holds:
		return s.letter.Formula
	case s.op == property.Atom:
		return &property.Formula{Op: property.Not, Left: s.letter.Formula}
	case s.op == property.Next:
		return &property.Formula{Op: property.Next, Left: ts.formulas[s.left]}
	case s.op == property.Until && s.left == always:
		return &property.Formula{Op: property.Finally, Left: ts.formulas[s.right]}
	case s.op == property.Release && s.left == never:
		return &property.Formula{Op: property.Globally, Left: ts.formulas[s.right]}
	}
	return &property.Formula{Op: s.op, Left: ts.formulas[s.left], Right: ts.formulas[s.right]}
}

func (ts *terms) and(a, b term) term {
	switch {
	case a == never || b == never || a == b.not():
		return never
	case a == always || a == b:
		return b
	case b == always:
		return a
	}
	return ts.intern(shape{op: property.And, left: a, right: b}, shape{op: property.Or, left: a.not(), right: b.not()})
}

// all returns the conjunction of some terms.
func (ts *terms) all(conjuncts []term) term {
	t := always
	for _, c := range conjuncts {
		t = ts.and(t, c)
	}
	return t
}

func (ts *terms) or(a, b term) term { return ts.and(a.not(), b.not()).not() }

func (ts *terms) next(a term) term {
	if a == always || a == never {
		return a
	}
	return ts.intern(shape{op: property.Next, left: a}, shape{op: property.Next, left: a.not()})
}

func (ts *terms) until(a, b term) term {
	repeated := ts.shapes[b].op == property.Until && ts.shapes[b].left == a
	if b == always || b == never || a == never || a == b || repeated {
		return b
	}
	return ts.intern(shape{op: property.Until, left: a, right: b}, shape{op: property.Release, left: a.not(), right: b.not()})
}

func (ts *terms) isLetter(t term) bool { return ts.shapes[t].op == property.Atom }

func (ts *terms) letter(f *property.Formula) term {
	if f.Op == property.Atom || f.Op == property.Enabled || f.Op == property.Does {
		key := atom{op: f.Op, index: f.Index}
		if f.HasPattern() {
			key.spelling = f.Text
		}
		if ts.atoms[key] == nil {
			ts.atoms[key] = f
		}
		f = ts.atoms[key]
	}
	return ts.intern(shape{op: property.Atom, letter: Letter{Formula: f, Holds: true}}, shape{op: property.Atom, letter: Letter{Formula: f, Holds: false}})
}

// read converts a formula, and reports whether it has a path operator of its own. A combination
// of state formulas is one letter, which keeps the automaton small.
func (ts *terms) read(f *property.Formula) (t term, temporal bool) {
	//exhaustive:enforce
	switch f.Op {
	case property.True:
		return always, false
	case property.False:
		return never, false
	case property.Not:
		t, temporal = ts.read(f.Left)
		return t.not(), temporal
	case property.Does:
		return ts.letter(f), true
	case property.Expansion, property.Instance:
		if t, temporal = ts.read(f.Left); temporal {
			return t, true
		}
	case property.Next, property.Finally, property.Globally:
		t, _ = ts.read(f.Left)
		return ts.apply(f.Op, t, t), true
	case property.And, property.Or, property.Implies, property.Iff, property.Until, property.Release, property.WeakUntil:
		left, leftTemporal := ts.read(f.Left)
		right, rightTemporal := ts.read(f.Right)
		if leftTemporal || rightTemporal || f.Op == property.Until || f.Op == property.Release || f.Op == property.WeakUntil {
			return ts.apply(f.Op, left, right), true
		}
	case property.Atom, property.Var, property.Diamond, property.Box, property.Force, property.Ensure, property.Mu, property.Nu,
		property.SomePath, property.AllPaths, property.Enabled, property.ForAll, property.Exists:
	}
	return ts.letter(f), false
}

func (ts *terms) apply(op property.Op, a, b term) term {
	switch op {
	case property.And:
		return ts.and(a, b)
	case property.Or:
		return ts.or(a, b)
	case property.Implies:
		return ts.or(a.not(), b)
	case property.Iff:
		return ts.or(ts.and(a, b), ts.and(a.not(), b.not()))
	case property.Next:
		return ts.next(a)
	case property.Finally:
		return ts.until(always, a)
	case property.Globally:
		return ts.until(always, a.not()).not()
	case property.Until:
		return ts.until(a, b)
	case property.WeakUntil:
		return ts.apply(property.Release, b, ts.or(a, b))
	default:
		return ts.until(a.not(), b.not()).not()
	}
}
