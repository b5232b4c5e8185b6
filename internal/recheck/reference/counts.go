package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// withCounts writes a count wherever f spells out "there are n distinct tuples such that φ", whose
// instances would be too many to ground.
func withCounts(f theory.Formula) theory.Formula {
	switch f := f.(type) {
	case theory.Not:
		return theory.Not{Body: withCounts(f.Body)}
	case theory.And:
		return theory.And(seq.Map(f, withCounts))
	case theory.Or:
		return theory.Or(seq.Map(f, withCounts))
	case theory.Iff:
		return theory.Iff{Left: withCounts(f.Left), Right: withCounts(f.Right)}
	case theory.Exists:
		if count, ok := asCount(f); ok {
			return count
		}
		return theory.Exists{Vars: f.Vars, Body: withCounts(f.Body)}
	case theory.Forall:
		if count, ok := asCount(theory.Not{Body: f}); ok {
			return theory.Not{Body: count}
		}
		return theory.Forall{Vars: f.Vars, Body: withCounts(f.Body)}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.AtLeast:
	}
	return f
}

// asCount rewrites a formula such as exists x, y. P(x) & P(y) & x != y as a count. It guesses the tuples
// and φ, spells their count out again, and accepts only if that gives the conjuncts of f. So a wrong guess
// costs the rewriting, and never changes the meaning.
func asCount(f theory.Formula) (theory.Formula, bool) {
	vars, parts := prenex(nil, f)
	var counted []*theory.Variable
	for sub := range theory.Subformulas(theory.And(parts)) {
		bound := theory.BoundBy(sub)
		for _, count := range countsIn(theory.Arguments(sub)...) {
			bound = slices.Concat(bound, count.(*theory.Count).Vars)
		}
		if slices.ContainsFunc(bound, func(v *theory.Variable) bool { return slices.Contains(vars, v) }) {
			return nil, false // a binder would come into the scope of another of the same variable
		}
	}
	for _, part := range parts {
		counted = append(counted, among(vars, theory.And(equations(part, vars)))...)
	}
	if len(counted) == 0 {
		return nil, false
	}
	var outer []*theory.Variable
	for _, v := range vars {
		mentions := func(part theory.Formula) bool { return slices.Contains(theory.FreeVariables(part), v) }
		if first := slices.IndexFunc(parts, mentions); slices.Contains(counted, v) || first < 0 {
			continue
		} else if slices.ContainsFunc(parts[first+1:], mentions) {
			outer = append(outer, v)
		} else {
			parts[first] = theory.Exists{Vars: []*theory.Variable{v}, Body: parts[first]}
		}
	}
	tuples := guessTuples(parts, counted)
	if len(tuples) < 2 {
		return nil, false
	}
	var rest, body theory.And
	said, meant, names := map[string]bool{}, map[string]bool{}, map[*theory.Variable]string{}
	for _, part := range parts {
		own := among(counted, part)
		if len(own) == 0 {
			rest = append(rest, part)
			continue
		}
		said[spell(part, names)] = true
		if !slices.ContainsFunc(own, func(v *theory.Variable) bool { return !slices.Contains(tuples[0], v) }) {
			body = append(body, part)
		}
	}
	for i, tuple := range tuples {
		for place, v := range tuples[0] {
			names[v] = fmt.Sprintf("%p", tuple[place])
		}
		for _, part := range body {
			meant[spell(part, names)] = true
		}
		for _, other := range tuples[:i] {
			var same theory.And
			for place, v := range tuple {
				same = append(same, theory.Equal{Left: v, Right: other[place]})
			}
			meant[spell(theory.Not{Body: same}, nil)] = true
		}
	}
	rest = append(rest, theory.AtLeast{N: len(tuples), Vars: tuples[0], Body: body})
	if outer == nil {
		return rest, maps.Equal(said, meant)
	}
	return theory.Exists{Vars: outer, Body: rest}, maps.Equal(said, meant)
}

// prenex writes f as "there are values of the variables for which all the parts are true", adding to vars.
func prenex(vars []*theory.Variable, f theory.Formula) ([]*theory.Variable, []theory.Formula) {
	switch f := pushNot(f).(type) {
	case theory.And:
		var parts []theory.Formula
		for _, part := range f {
			var more []theory.Formula
			vars, more = prenex(vars, part)
			parts = append(parts, more...)
		}
		return vars, parts
	case theory.Exists:
		wider, parts := prenex(slices.Concat(vars, f.Vars), f.Body)
		clashes := slices.ContainsFunc(f.Vars, func(v *theory.Variable) bool { return slices.Contains(vars, v) })
		if !clashes && slices.ContainsFunc(parts, func(part theory.Formula) bool { return equations(part, wider) != nil }) {
			return wider, parts
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Or, theory.Iff,
		theory.Forall, theory.AtLeast:
	}
	return vars, []theory.Formula{f}
}

// pushNot moves a negation at the top of f inside a connective or a forall.
func pushNot(f theory.Formula) theory.Formula {
	negate := func(f theory.Formula) theory.Formula { return theory.Not{Body: f} }
	not, _ := f.(theory.Not)
	switch body := not.Body.(type) {
	case theory.Not:
		return pushNot(body.Body)
	case theory.And:
		return theory.Or(seq.Map(body, negate))
	case theory.Or:
		return theory.And(seq.Map(body, negate))
	case theory.Forall:
		return theory.Exists{Vars: body.Vars, Body: negate(body.Body)}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Iff, theory.Exists, theory.AtLeast:
	}
	return f
}

// equations returns x = y and the like if f is a disjunction of inequalities x != y between vars, or else nil.
func equations(f theory.Formula, vars []*theory.Variable) (all []theory.Formula) {
	switch f := pushNot(f).(type) {
	case theory.Not:
		if _, ok := f.Body.(theory.Equal); ok && len(among(vars, f)) == 2 {
			return []theory.Formula{f.Body}
		}
	case theory.Or:
		for _, part := range f {
			more := equations(part, vars)
			if more == nil {
				return nil
			}
			all = append(all, more...)
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.And, theory.Iff,
		theory.Exists, theory.Forall, theory.AtLeast:
	}
	return all
}

// among lists the free variables of f that are among vars, in order of occurrence.
func among(vars []*theory.Variable, f theory.Formula) []*theory.Variable {
	return slices.DeleteFunc(theory.FreeVariables(f), func(v *theory.Variable) bool { return !slices.Contains(vars, v) })
}

// guessTuples finds the part with the most counted variables, and the others of the same form. It returns
// their tuples of variables, which are disjoint and of the same sorts.
func guessTuples(parts []theory.Formula, counted []*theory.Variable) (tuples [][]*theory.Variable) {
	blanks, widest := map[*theory.Variable]string{}, ""
	for _, v := range counted {
		blanks[v] = v.Sort.Name
	}
	for _, part := range parts {
		tuple, look := among(counted, part), spell(part, blanks)
		switch {
		case len(tuple) == 0 || equations(part, counted) != nil:
		case tuples == nil || len(tuple) > len(tuples[0]):
			tuples, widest = [][]*theory.Variable{tuple}, look
		case look == widest && len(among(slices.Concat(tuples...), part)) == 0 &&
			slices.EqualFunc(tuple, tuples[0], func(v, w *theory.Variable) bool { return v.Sort == w.Sort }):
			tuples = append(tuples, tuple)
		}
	}
	return tuples
}

// spell gives two flat formulas the same text only if they mean the same. A free variable is written as its
// name in names, or else as its address.
func spell(f theory.Formula, names map[*theory.Variable]string) string {
	return speller{names: names}.formula(f)
}

type speller struct {
	names map[*theory.Variable]string
	bound []*theory.Variable
}

func (s speller) formula(f theory.Formula) string {
	head := ""
	switch f := pushNot(f).(type) {
	case theory.Bool:
		head = fmt.Sprint(f)
	case theory.Atom:
		head = fmt.Sprint(f.Fluent.Index, s.terms(f.Args))
	case theory.Equal:
		head = fmt.Sprint(slices.Sorted(slices.Values(s.terms([]theory.Term{f.Left, f.Right}))))
	case theory.Extension:
		head = fmt.Sprint(f.Fluent.Index, seq.Map(f.Tuples, s.terms))
	case theory.Less:
		head = fmt.Sprint(f.OrEqual, s.terms([]theory.Term{f.Left, f.Right}))
	case theory.AtLeast:
		head = fmt.Sprint(f.N)
	case theory.Or:
		if len(f) == 1 {
			return s.formula(f[0])
		}
	case theory.Does, theory.Not, theory.And, theory.Iff, theory.Exists, theory.Forall:
	}
	f = pushNot(f)
	s.bound = slices.Concat(s.bound, theory.BoundBy(f))
	sorts := seq.Map(theory.BoundBy(f), func(v *theory.Variable) string { return fmt.Sprint(v.Sort.Index, v.Sort.Range) })
	operands := seq.Map(theory.Operands(f), s.formula)
	slices.Sort(operands) // every connective is commutative
	return fmt.Sprintf("%T%v%v(%s)", f, head, sorts, strings.Join(operands, ","))
}

func (s speller) terms(terms []theory.Term) []string {
	return seq.Map(terms, func(t theory.Term) string {
		if a, ok := t.(*theory.Arithmetic); ok {
			return fmt.Sprint("op", a.Op, s.terms(theory.Subterms(a)))
		} else if count, ok := t.(*theory.Count); ok {
			return s.formula(reaches(count, 0))
		} else if o, ok := theory.Literal(t); ok {
			return fmt.Sprint("object", o.Sort.Index, ".", o.Index)
		}
		v, _ := t.(*theory.Variable)
		if depth := slices.Index(s.bound, v); depth >= 0 {
			return fmt.Sprint("bound", depth)
		} else if name, ok := s.names[v]; ok {
			return name
		}
		return fmt.Sprintf("%p", t)
	})
}
