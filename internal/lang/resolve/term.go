package resolve

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// faultyTerm stands in for a term whose error has been reported.
func (r *resolver) faultyTerm() theory.Term {
	r.faults++
	return &theory.Variable{Name: "?", Sort: faultySort}
}

func isFaulty(t theory.Term) bool { return theory.SortOf(t) == faultySort }

func (r *resolver) term(t syntax.Term) theory.Term {
	switch t := t.(type) {
	case syntax.Name:
		return r.name(t)
	case syntax.Numbered:
		return r.variableFor(t)
	case syntax.Quoted:
		if r.isObjectName(t) {
			return r.variableFor(t)
		}
		return r.constants[t.Value]
	case syntax.Wildcard:
		r.errorf(t.Pos, "`_` can only be an argument of an atom").WithHint("name the object with `exists`")
		return r.faultyTerm()
	case syntax.Group:
		return r.term(t.Body)
	case syntax.Number, syntax.Apply, syntax.Negative, syntax.Arithmetic, syntax.Count, syntax.Sum:
	}
	r.expansion.enter()
	defer r.expansion.leave()
	if apply, ok := t.(syntax.Apply); ok && (builtIns[apply.Name.Text].arity == 0 || r.isApplied(apply.Name.Text)) {
		return r.application(syntax.Atom(apply))
	} else if count, ok := t.(syntax.Count); ok {
		return r.count(count)
	} else if sum, ok := t.(syntax.Sum); ok {
		vars := r.variables(sum.Vars)
		defer r.bind(vars)()
		return r.sum(sum.Pos, vars, r.numeric(sum.Body))
	}
	return r.operation(t, r.numeric)
}

// isApplied reports whether a name is that of a function or of a def of a term.
func (m *Module) isApplied(name string) bool {
	if f := m.fluents[name]; f != nil {
		return f.IsFunction
	}
	d := m.defs[name]
	return d != nil && d.isTerm
}

func (m *Module) appliedNames() []string {
	return slices.DeleteFunc(append(namesOf(m.fluents), namesOf(m.defs)...), func(name string) bool { return !m.isApplied(name) })
}

func (r *resolver) name(n syntax.Name) theory.Term {
	if v := r.scope[n.Text]; v != nil {
		return v
	} else if c := r.constants[n.Text]; c != nil {
		return c
	}
	switch {
	case r.params[n.Text] != nil:
		return r.number(n)
	case r.isApplied(n.Text):
		return r.application(syntax.Atom{Span: n.Span, Name: n})
	case n.Text == "none":
		return theory.None{}
	case r.mayBeFree(n.Text):
		return r.freeVariable(n)
	}
	r.notATerm(n, "a constant or variable", cmp.Or(r.unboundHint, "declare it with `const`, or bind it with `exists` or `forall`"))
	return r.faultyTerm()
}

const hiddenNoneHint = "the constant `none` hides the keyword for no value; rename the constant"

func (m *Module) isConstantNone(t theory.Term) bool { return t == theory.Term(m.constants["none"]) }

// notATerm reports a name in a term. If a fluent was meant, init is not also blamed for leaving it out.
func (r *resolver) notATerm(n syntax.Name, what, advice string) {
	meant := r.undeclared(n, what, advice, func() []string {
		return slices.Concat(namesOf(r.constants), namesOf(r.scope), namesOf(r.params), r.appliedNames())
	})
	r.excuseMention(n.Text)
	r.excuseMention(meant)
}

func (r *resolver) application(e syntax.Atom) theory.Term {
	if !r.isApplied(e.Name.Text) {
		advice := "declare it, as in `fluent " + e.Name.Text + "(x: S): 0..9`"
		if e.Name.Text == "sum" {
			advice = "a sum binds its variables, as in `sum(x. Size(x))`"
		}
		r.notATerm(e.Name, "a function", advice)
		r.argumentsOnly(e)
		return r.faultyTerm()
	}
	if i := slices.IndexFunc(e.Args, syntax.IsWildcard); i >= 0 {
		r.errorf(e.Args[i].Extent(), "`_` cannot be an argument of `%s`, which is a term", e.Name.Text).
			WithHint("name the object with `exists` or `forall`")
	}
	if d := r.defs[e.Name.Text]; d != nil {
		return r.callTerm(d, e)
	}
	f := r.fluent(e.Name, false)
	params := f.Params[:len(f.Params)-1]
	if len(e.Args) == 0 && len(params) > 0 {
		all := "forall " + strings.Join(seq.Map(params, func(p *theory.Variable) string { return p.Name }), ", ")
		r.errorf(e.Pos, "`%s` takes %s, not 0", f.Name, countOrNo(len(params), "argument")).
			WithHint("for all its values, write `" + all + ". " + placeOf(f) + " = …`, or `" + all + " { " + placeOf(f) + " := … }` in an action")
		return r.faultyTerm()
	}
	args, _, ok := r.arguments(e, params)
	if !ok {
		return r.faultyTerm()
	}
	return &theory.Apply{Function: f, Args: args}
}

// numeric resolves a term that must be a number.
func (r *resolver) numeric(written syntax.Term) theory.Term {
	t := r.term(written)
	if !r.inference.unify(t, theory.Number(0)) {
		r.errorf(written.Extent(), "`%s` is %s, but a number is needed here", format.Term(written), r.sortPhrase(t)).
			WithHint("only numbers are ordered or computed with; declare a range, such as `sort Level = 1..3`")
		return r.faultyTerm()
	}
	return t
}

// sortPhrase says of what sort a term is, for a message.
func (r *resolver) sortPhrase(t theory.Term) string {
	if s := r.inference.sortOf(t); s != theory.Integers {
		return "of sort " + s.Name
	}
	return "a number"
}

func (r *resolver) count(e syntax.Count) theory.Term {
	if e.Body != nil {
		vars := r.variables(e.Vars)
		defer r.bind(vars)()
		faults := r.faults
		if body := r.formula(e.Body); r.faults == faults {
			return &theory.Count{Vars: vars, Body: body}
		}
		return r.faultyTerm()
	}
	f := r.fluent(e.Fluent, false)
	if f == nil {
		return r.faultyTerm()
	}
	vars := make([]*theory.Variable, len(f.Params))
	for i, p := range f.Params {
		vars[i] = &theory.Variable{Name: p.Name, Sort: p.Sort}
	}
	r.expansion.size += len(vars)
	return &theory.Count{Vars: vars, Body: theory.Atom{Fluent: f, Args: theory.Terms(vars)}}
}

func (r *resolver) sum(pos source.Pos, vars []*theory.Variable, body theory.Term) theory.Term {
	if isFaulty(body) {
		return body
	}
	t := &theory.Sum{Vars: vars, Body: body}
	r.requireFinite(pos, body)
	r.computed = append(r.computed, computation{pos: pos, term: t})
	r.obligations = append(r.obligations, obligation{of: aSum, pos: pos, vars: vars, names: vars, condition: contributes(body)})
	return t
}

// requireFinite is for a term that is not a whole side of a comparison, and so must not be an infinite count.
func (r *resolver) requireFinite(pos source.Pos, t theory.Term) {
	if c, ok := t.(*theory.Count); ok {
		r.obligations = append(r.obligations, obligation{of: aCount, pos: pos, vars: c.Vars, names: c.Vars, condition: c.Body})
	}
}
