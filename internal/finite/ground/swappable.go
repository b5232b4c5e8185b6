package ground

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// swappable returns, for each parameter of an action, the last one before it with which it can be swapped, or -1. Two
// can be if the action then reads the same, but for the order of operands where that means nothing.
func swappable(a *theory.Action, pre theory.Formula, rule *theory.Rule) []int {
	spell := func(params []*theory.Variable) string {
		s := speller{vars: params}
		senses := seq.Map(a.Senses, func(sense theory.Sense) string {
			if sense.Formula == nil {
				return s.term(sense.Term)
			}
			return s.formula(theory.Normal(sense.Formula))
		})
		return inOrder("action", append(senses, s.formula(pre), s.rule(*rule)))
	}
	follows, asWritten := slices.Repeat([]int{-1}, len(a.Params)), spell(a.Params)
	for i, p := range a.Params {
		for j := i - 1; j >= 0 && follows[i] < 0; j-- {
			swapped := slices.Clone(a.Params)
			swapped[i], swapped[j] = swapped[j], swapped[i]
			if !slices.Contains(follows, j) && isAlike(p.Sort, a.Params[j].Sort) && spell(swapped) == asWritten {
				follows[i] = j
			}
		}
	}
	return follows
}

func isAlike(s, t *theory.Sort) bool { return s == t || s.Numeric && t.Numeric && s.Range == t.Range }

// speller writes what is equivalent by commutativity and associativity in the same way. A variable is written as its
// place among those in scope.
type speller struct{ vars []*theory.Variable }

func inOrder(head string, parts []string) string { return head + "(" + strings.Join(parts, ",") + ")" }

func inAnyOrder(head string, parts []string) string {
	slices.Sort(parts)
	return inOrder(head, parts)
}

// bind returns the speller for the scope of some variables, and spells their sorts.
func (s speller) bind(vars []*theory.Variable) (speller, string) {
	sorts := seq.Map(vars, func(v *theory.Variable) string { return fmt.Sprint(v.Sort.Index, v.Sort.Range) })
	return speller{vars: slices.Concat(s.vars, vars)}, inOrder("", sorts)
}

func (s speller) rule(r theory.Rule) string {
	s, sorts := s.bind(r.Vars)
	atom := func(a theory.Atom) string { return s.formula(a) }
	rules := func(list []theory.Rule) string { return inAnyOrder("", seq.Map(list, s.rule)) }
	return inOrder(sorts, []string{
		s.formula(r.Cond), inAnyOrder("", seq.Map(r.Adds, atom)), inAnyOrder("", seq.Map(r.Dels, atom)),
		rules(r.Nested), rules(r.Picks), inAnyOrder("", seq.Map(r.Choices, rules)),
	})
}

func (s speller) formula(f theory.Formula) string {
	s, sorts := s.bind(theory.BoundBy(f))
	head, parts := fmt.Sprintf("%T", f)+sorts, slices.Concat(seq.Map(theory.Operands(f), s.formula), seq.Map(theory.Arguments(f), s.term))
	switch f := f.(type) {
	case theory.And, theory.Or, theory.Iff, theory.Equal:
		return inAnyOrder(head, parts)
	case theory.Bool:
		head += fmt.Sprint(f)
	case theory.Atom:
		head += fmt.Sprint(f.Fluent.Index)
	case theory.Extension:
		head += fmt.Sprint(f.Fluent.Index, len(f.Tuples))
	case theory.Does:
		head += fmt.Sprint(f.Action.Index)
	case theory.Less:
		head += fmt.Sprint(f.OrEqual)
	case theory.AtLeast:
		head += fmt.Sprint(f.N)
	case theory.Not, theory.Exists, theory.Forall:
	}
	return inOrder(head, parts)
}

func (s speller) term(t theory.Term) string {
	inner, sorts := s.bind(boundBy(t))
	switch t := t.(type) {
	case *theory.Variable:
		return fmt.Sprint("$", slices.Index(s.vars, t))
	case *theory.Apply:
		return inOrder(fmt.Sprint("f", t.Function.Index), seq.Map(t.Args, s.term))
	case *theory.Count:
		return inOrder("count"+sorts, []string{inner.formula(theory.Normal(t.Body))})
	case *theory.Sum:
		return inOrder("sum"+sorts, []string{inner.term(t.Body)})
	case *theory.Arithmetic:
		if t.Op == theory.Plus || t.Op == theory.Minus {
			return inAnyOrder("+", s.addends(t, true))
		}
		return inOrder(fmt.Sprint("op", t.Op), seq.Map(theory.Subterms(t), s.term))
	case *theory.Constant, theory.Number, theory.None:
	}
	literal, _ := theory.Literal(t)
	return fmt.Sprint("'", literal.Sort.Index, literal.Index)
}

func (s speller) addends(t theory.Term, isPositive bool) []string {
	if sum, ok := t.(*theory.Arithmetic); ok && (sum.Op == theory.Plus || sum.Op == theory.Minus) {
		return append(s.addends(sum.Left, isPositive), s.addends(sum.Right, isPositive == (sum.Op == theory.Plus))...)
	}
	return []string{fmt.Sprint(isPositive, s.term(t))}
}
