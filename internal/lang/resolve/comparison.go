package resolve

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

func (r *resolver) equal(e syntax.Equal) theory.Formula {
	if name, _ := e.Left.(syntax.Name); r.fluents[name.Text] != nil && name.Text != "none" && r.describe(name.Text) == "a fluent" {
		r.excuseMention(name.Text)
		r.errorf(e.Span, "`%s` is a fluent, and `=` compares objects", name.Text).
			WithHint("list its tuples in braces, as in `" + name.Text + " = {a, b}`, or compare truth values with `<=>`; " +
				"a function is declared with a sort, as in `fluent X: 0..9`")
		return r.unreadable()
	}
	left, right := r.term(e.Left), r.term(e.Right)
	if !r.inference.unify(left, right) {
		err := r.errorf(e.Span, "`%s` is %s and `%s` is %s, so they cannot be compared",
			format.Term(e.Left), r.sortPhrase(left), format.Term(e.Right), r.sortPhrase(right))
		if r.isConstantNone(left) || r.isConstantNone(right) {
			err.WithHint(hiddenNoneHint)
		} else if r.inference.sortOf(left) == theory.Integers || r.inference.sortOf(right) == theory.Integers {
			err.WithHint("only the members of a range are numbers")
		}
		return faultyFormula
	}
	if e.Negated {
		return r.compare(e.Pos, left, syntax.NotExactly, right)
	}
	return r.compare(e.Pos, left, syntax.Exactly, right)
}

// converse has the comparison that holds with the sides exchanged.
var converse = [...]syntax.Comparison{
	syntax.Fewer: syntax.More, syntax.AtMost: syntax.AtLeast, syntax.Exactly: syntax.Exactly,
	syntax.NotExactly: syntax.NotExactly, syntax.AtLeast: syntax.AtMost, syntax.More: syntax.Fewer,
}

// compare builds a comparison of terms whose sorts agree.
func (r *resolver) compare(pos source.Pos, left theory.Term, c syntax.Comparison, right theory.Term) theory.Formula {
	if isFaulty(left) || isFaulty(right) {
		r.inference.excuse(left)
		r.inference.excuse(right)
	}
	r.inference.meet(left, right)
	if count, n, ok := countAndBound(left, right); ok {
		return r.bounded(pos, count, c, n)
	} else if count, n, ok := countAndBound(right, left); ok {
		return r.bounded(pos, count, converse[c], n)
	}
	switch c {
	case syntax.Exactly:
		return theory.Equal{Left: left, Right: right}
	case syntax.NotExactly:
		return theory.Not{Body: theory.Equal{Left: left, Right: right}}
	case syntax.AtLeast, syntax.More:
		left, right, c = right, left, converse[c]
	}
	return theory.Less{Left: left, Right: right, OrEqual: c == syntax.AtMost}
}

func countAndBound(a, b theory.Term) (*theory.Count, int, bool) {
	count, isCount := a.(*theory.Count)
	n, isFixed := b.(theory.Number)
	return count, int(n), isCount && isFixed && n <= syntax.MaxNumber
}

// bounded spells the comparison of a count with a fixed number as a Boolean mix of AtLeast.
func (r *resolver) bounded(pos source.Pos, count *theory.Count, c syntax.Comparison, n int) theory.Formula {
	atLeast := func(n int) theory.Formula {
		switch {
		case n <= 0:
			return theory.Bool(true)
		case len(count.Vars) > 0:
			return theory.AtLeast{N: n, Vars: count.Vars, Body: count.Body}
		case n == 1:
			return count.Body
		}
		return theory.Bool(false)
	}
	switch c {
	case syntax.AtLeast:
		return atLeast(n)
	case syntax.More:
		return atLeast(n + 1)
	case syntax.Fewer:
		return theory.Not{Body: atLeast(n)}
	case syntax.AtMost:
		return theory.Not{Body: atLeast(n + 1)}
	}
	var exactly theory.Formula = theory.Not{Body: atLeast(n + 1)}
	if n > 0 {
		if r.expansion.refused || !r.chargeCopy(pos, sizeOf(count), 0) { // the body is there twice
			return r.unreadable()
		}
		exactly = theory.And{atLeast(n), exactly}
	}
	if c == syntax.NotExactly {
		return theory.Not{Body: exactly}
	}
	return exactly
}

// sizeOf measures a term as expansion does: by its subformulas, its compound terms and the arguments of its atoms.
func sizeOf(t theory.Term) (size int) {
	whole := theory.Equal{Left: t, Right: theory.None{}}
	for f := range theory.Subformulas(whole) {
		size++
		if _, isEquation := f.(theory.Equal); !isEquation {
			size += len(theory.Arguments(f))
		}
	}
	for part := range theory.TermsOf(whole) {
		size += len(theory.Subterms(part))
	}
	return size
}
