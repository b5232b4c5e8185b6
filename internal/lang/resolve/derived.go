package resolve

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/seq"
)

// declareDerived gives each relation a Definition that only marks it as derived, until its own is read.
func (r *resolver) declareDerived(decls []*syntax.Derived) []*theory.Fluent {
	return seq.Map(decls, func(d *syntax.Derived) *theory.Fluent {
		f := &theory.Fluent{Name: d.Head.Name.Text, Index: len(r.Theory.Fluents), Pos: d.Head.Pos, Definition: faultyFormula}
		if r.claim(r.declared.relations, d.Head.Name) {
			r.fluents[f.Name] = f
			r.Theory.Fluents = append(r.Theory.Fluents, f)
		}
		return f
	})
}

func (r *resolver) derivedParams(head syntax.Head) []*theory.Variable {
	params := r.variables(head.Params)
	for i, p := range params {
		if p.Sort == nil {
			r.errorf(head.Params[i].Pos, "`%s` has no sort, and a derived relation needs finite ones", p.Name).
				WithHint("write it after each parameter, as in `" + p.Name + ": S`")
			p.Sort = faultySort
		} else if !p.Sort.Finite {
			r.errorf(head.Params[i].Sort.Extent(), "sort %s is infinite, and a derived relation needs finite ones", p.Sort.Name).
				WithHint("list the members of the sort, or use a `def` if the formula is not recursive")
			p.Sort = faultySort
		}
	}
	return params
}

func (r *resolver) definition(f *theory.Fluent, body syntax.Expr) {
	r.surroundings = newSurroundings(elsewhere)
	r.bind(f.Params)
	faults := r.faults
	if definition := r.formula(body); r.faults == faults {
		f.Definition = definition
	}
}

// refuseInInit reports a derived relation that init mentions, through the def or by the name that is written.
func (r *resolver) refuseInInit(f *theory.Fluent, written syntax.Name) {
	subject := "`" + f.Name + "` is derived"
	if written.Text != f.Name {
		subject = fmt.Sprintf("`%s` uses `%s`, which is derived", written.Text, f.Name)
	}
	r.errorf(written.Pos, "%s, so `init` cannot mention it", subject).WithHint("its definition decides it in every world; constrain the fluents that it reads")
}

// checkFiniteDefinition needs the sorts to be settled.
func (r *resolver) checkFiniteDefinition(f *theory.Fluent) {
	var vars []*theory.Variable
	for g := range theory.Subformulas(f.Definition) {
		vars = append(vars, theory.BoundBy(g)...)
		if listed, ok := g.(theory.Extension); ok {
			vars = append(vars, listed.Fluent.Params...)
		}
	}
	for t := range theory.TermsOf(f.Definition) {
		if count, ok := t.(*theory.Count); ok {
			vars = append(vars, count.Vars...)
		} else if sum, ok := t.(*theory.Sum); ok {
			vars = append(vars, sum.Vars...)
		}
	}
	if i := slices.IndexFunc(vars, func(v *theory.Variable) bool { return !v.Sort.Finite }); i >= 0 {
		r.errorf(f.Pos, "in the definition of `%s`, `%s` ranges over the infinite sort %s", f.Name, vars[i].Name, vars[i].Sort.Name).
			WithHint("every variable of a derived relation needs a finite sort; use a `def` if the formula is not recursive")
	}
}

// dependency is a place where a definition reads a derived relation.
type dependency struct {
	on *theory.Fluent
	// through names what is around it, unless more tuples there can only make the definition truer.
	through string
}

func appendDependencies(found []dependency, f theory.Formula, isNegated bool) []dependency {
	all := func(g theory.Formula, through string) []dependency {
		for read := range theory.FluentsOf(g) {
			if read.IsDerived() {
				found = append(found, dependency{on: read, through: through})
			}
		}
		return found
	}
	switch f := f.(type) {
	case theory.Atom:
		found = all(theory.Reading(f.Args...), "a count")
		if isNegated {
			return all(theory.Atom{Fluent: f.Fluent}, "a negation")
		}
		return all(theory.Atom{Fluent: f.Fluent}, "")
	case theory.Not:
		return appendDependencies(found, f.Body, !isNegated)
	case theory.Iff:
		return all(f, "`<=>`")
	case theory.Extension:
		return all(f, "a list of tuples")
	case theory.AtLeast, theory.Equal, theory.Less:
		return all(f, "a count")
	case theory.And, theory.Or, theory.Exists, theory.Forall, theory.Bool, theory.Does:
	}
	for _, operand := range theory.Operands(f) {
		found = appendDependencies(found, operand, isNegated)
	}
	return found
}

// stratify gives a stratum to each set of relations that are defined by one another, above all that they read
// (Apt, Blair and Walker, "Towards a Theory of Declarative Knowledge", 1988).
func (r *resolver) stratify() {
	fluents := r.Theory.Fluents
	reads := seq.Map(fluents, func(f *theory.Fluent) []dependency { return appendDependencies(nil, f.Definition, false) })
	edges := func(v, i int) (int, bool) {
		if i == len(reads[v]) {
			return 0, false
		}
		return reads[v][i].on.Index, true
	}
	stratum := 0
	_ = components.Walk(context.Background(), len(fluents), edges, func(members []int32, _ bool) { // only a context can fail it
		if !fluents[members[0]].IsDerived() {
			return
		}
		for _, v := range members {
			fluents[v].Stratum = stratum
		}
		for _, v := range members {
			if i := slices.IndexFunc(reads[v], func(d dependency) bool { return d.through != "" && d.on.Stratum == stratum }); i >= 0 {
				r.refuseRecursion(fluents[v], reads[v][i])
			}
		}
		stratum++
	})
}

func (r *resolver) refuseRecursion(f *theory.Fluent, d dependency) {
	hint := "a relation may use itself only positively, and `->` negates its left side"
	if d.on != f {
		hint = fmt.Sprintf("it reads `%s` there, which depends on `%s`; %s", d.on.Name, f.Name, hint)
	}
	r.errorf(f.Pos, "`%s` depends on itself through %s", f.Name, d.through).WithHint(hint)
}
