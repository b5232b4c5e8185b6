package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// functionality says what init leaves unsaid of a function: that it has at most one value at each place and, unless
// it is partial, at least one.
func functionality(f *theory.Fluent) theory.Formula {
	last := len(f.Params) - 1
	values := func(n int) theory.Formula {
		return theory.AtLeast{N: n, Vars: f.Params[last:], Body: theory.Atom{Fluent: f, Args: theory.Terms(f.Params)}}
	}
	atEachPlace := theory.And{theory.Not{Body: values(2)}}
	if !f.IsPartial {
		atEachPlace = append(atEachPlace, values(1))
	}
	return theory.Forall{Vars: f.Params[:last], Body: atEachPlace}
}

// flatten reads functions only as relations, and writes sums as counts. So P(F(x)) becomes exists v. F(x, v) & P(v),
// which means the same wherever functionality holds.
func flatten(f theory.Formula) theory.Formula {
	switch f := f.(type) {
	case theory.Not:
		return theory.Not{Body: flatten(f.Body)}
	case theory.And:
		return theory.And(seq.Map(f, flatten))
	case theory.Or:
		return theory.Or(seq.Map(f, flatten))
	case theory.Iff:
		return theory.Iff{Left: flatten(f.Left), Right: flatten(f.Right)}
	case theory.Exists:
		return theory.Exists{Vars: f.Vars, Body: flatten(f.Body)}
	case theory.Forall:
		return theory.Forall{Vars: f.Vars, Body: flatten(f.Body)}
	case theory.AtLeast:
		return theory.AtLeast{N: f.N, Vars: f.Vars, Body: flatten(f.Body)}
	case theory.Equal:
		if !mayBeNone(f.Left) || !mayBeNone(f.Right) {
			return sameValue(f.Left, f.Right)
		}
		neither := theory.Not{Body: theory.Or{hoisted(hasValue(f.Left)), hoisted(hasValue(f.Right))}}
		if f.Left == (theory.None{}) || f.Right == (theory.None{}) {
			return neither
		}
		return theory.Or{sameValue(f.Left, f.Right), neither}
	case theory.Atom, theory.Less, theory.Extension: // each is false of none
		return hoisted(f)
	case theory.Bool, theory.Does:
	}
	return f
}

// sameValue is a flat formula that implies s = t, and is implied by it unless both are none.
func sameValue(s, t theory.Term) theory.Formula {
	if apply, ok := s.(*theory.Apply); ok && !hasCount(t) {
		return hoisted(apply.Tuple(t))
	} else if apply, ok := t.(*theory.Apply); ok && !hasCount(s) {
		return hoisted(apply.Tuple(s))
	}
	return hoisted(theory.Equal{Left: s, Right: t})
}

func hasCount(t theory.Term) bool { return len(countsIn(t)) > 0 }

// countsIn lists the counts and sums that are the terms, or lie in them under no other.
func countsIn(terms ...theory.Term) (found []theory.Term) {
	for _, t := range terms {
		switch t.(type) {
		case *theory.Count, *theory.Sum:
			found = append(found, t)
		case *theory.Constant, *theory.Variable, theory.Number, theory.None, *theory.Apply, *theory.Arithmetic:
			found = append(found, countsIn(theory.Subterms(t)...)...)
		}
	}
	return found
}

// hoisted says that the functions in a literal have values, and that it is true of them.
func hoisted(literal theory.Formula) theory.Formula {
	var h hoister
	if not, ok := literal.(theory.Not); ok {
		literal = theory.Not{Body: theory.MapTerms(not.Body, h.term)}
	} else {
		literal = theory.MapTerms(literal, h.term)
	}
	if h.vars == nil {
		return literal
	}
	return theory.Exists{Vars: h.vars, Body: append(h.definitions, literal)}
}

// hoister puts a new variable for each application of a function.
type hoister struct {
	vars        []*theory.Variable
	definitions theory.And // at most one tuple of vars satisfies them
}

func (h *hoister) term(t theory.Term) theory.Term {
	switch t := t.(type) {
	case *theory.Apply:
		v := new(*t.Function.Value())
		definition := theory.Atom{Fluent: t.Function, Args: append(seq.Map(t.Args, h.term), v)}
		h.vars, h.definitions = append(h.vars, v), append(h.definitions, definition)
		return v
	case *theory.Arithmetic:
		return &theory.Arithmetic{Op: t.Op, Left: h.term(t.Left), Right: h.term(t.Right)}
	case *theory.Count:
		return &theory.Count{Vars: t.Vars, Body: flatten(t.Body)}
	case *theory.Sum:
		return asCounts(t)
	case *theory.Constant, *theory.Variable, theory.Number, theory.None:
	}
	return t
}

// asCounts adds in unary: a positive term is the count of the n from 1 up to it, and a negative one takes away that of
// the n from it up to -1.
func asCounts(sum *theory.Sum) theory.Term {
	var h hoister
	body, values := h.term(sum.Body), span(sum.Body)
	units := func(low, high int) theory.Term {
		if low > high {
			return theory.Number(0)
		}
		n := &theory.Variable{Name: "n", Sort: &theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{Low: low, High: high}}}
		within := theory.Less{Left: n, Right: body, OrEqual: true}
		if low < 0 {
			within.Left, within.Right = body, n
		}
		return &theory.Count{Vars: append(slices.Concat(sum.Vars, h.vars), n), Body: append(slices.Clip(h.definitions), within)}
	}
	if values.Low >= 0 {
		return units(1, values.High)
	}
	return &theory.Arithmetic{Op: theory.Minus, Left: units(1, values.High), Right: units(values.Low, -1)}
}
