package resolve

import (
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// faultyFormula stands in for a formula with an error.
const faultyFormula = theory.Bool(false)

// formulaIn resolves a formula with no variable in scope.
func (r *resolver) formulaIn(p place, e syntax.Expr) theory.Formula {
	r.surroundings = newSurroundings(p)
	return r.formula(e)
}

// spelling returns a formula as it was written or, if it was built, as it is printed.
func spelling(written string, e syntax.Expr) string {
	if written == "" {
		return format.Formula(e)
	}
	return written
}

func (r *resolver) formula(e syntax.Expr) theory.Formula {
	r.expansion.enter()
	defer r.expansion.leave()
	switch e := syntax.Unparen(e).(type) {
	case syntax.Bool:
		return theory.Bool(e.Value)
	case syntax.Not:
		return theory.Not{Body: r.formula(e.Body)}
	case syntax.Chain:
		return r.chain(e)
	case syntax.Atom:
		return r.atom(e)
	case syntax.Equal:
		return r.equal(e)
	case syntax.Order:
		return r.compare(e.Pos, r.numeric(e.Left), e.Comparison, r.numeric(e.Right))
	case syntax.Value:
		r.term(e.Term)
		return r.notAFormula(e)
	case syntax.Quantified:
		vars := r.variables(e.Vars)
		defer r.bind(vars)()
		if e.Universal {
			return theory.Forall{Vars: vars, Body: r.formula(e.Body)}
		}
		return theory.Exists{Vars: vars, Body: r.formula(e.Body)}
	case syntax.Extension:
		if e.Negated {
			return theory.Not{Body: r.extension(e)}
		}
		return r.extension(e)
	case syntax.Does:
		return r.does(e)
	case syntax.Unknown:
		r.useUnknown(e.Pos, "`unknown`")
		r.fluent(e.Fluent, false)
		return theory.Bool(true)
	case syntax.Query: // only the condition of a command has one here
		r.errorf(e.Span, "holds(…) and possible(…) cannot stand inside a term").WithHint("put the whole comparison inside holds(…)")
	case syntax.Bad, syntax.Paren, syntax.Belief, syntax.Modal, syntax.Enabled, syntax.Path, syntax.Until, syntax.Fixpoint, syntax.Recursion:
	}
	return r.unreadable()
}

// unreadable stands in for a formula whose error is reported elsewhere.
func (r *resolver) unreadable() theory.Formula {
	r.faults++
	r.uses.partial = true
	return faultyFormula
}

func (r *resolver) chain(e syntax.Chain) theory.Formula {
	operands := make([]theory.Formula, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = r.formula(operand)
		if e.Op == property.Implies && i < len(operands)-1 {
			operands[i] = theory.Not{Body: operands[i]}
		}
	}
	switch e.Op {
	case property.And:
		return theory.And(operands)
	case property.Iff:
		return theory.Iff{Left: operands[0], Right: operands[1]}
	}
	return theory.Or(operands)
}

// notAFormula reports a term that stands alone.
func (r *resolver) notAFormula(e syntax.Expr) theory.Formula {
	text := format.Formula(e)
	hint := "compare it, as in `" + text + " = …`"
	if atom, _ := e.(syntax.Atom); r.isApplied(atom.Name.Text) && len(atom.Args) > 0 && r.fluents[atom.Name.Text] != nil {
		hint = "compare its value, as in `" + placeOf(r.fluents[atom.Name.Text]) + " = …`"
	}
	r.errorf(e.Extent(), "expected a comparison, since `%s` is a term and not a formula", text).WithHint(hint)
	return r.unreadable()
}

func (r *resolver) atom(e syntax.Atom) theory.Formula {
	if r.isApplied(e.Name.Text) {
		return r.notAFormula(e)
	} else if d := r.defs[e.Name.Text]; d != nil {
		return r.call(d, e)
	}
	f := r.fluent(e.Name, true)
	if f == nil {
		return r.argumentsOnly(e)
	}
	args, wild, ok := r.arguments(e, f.Params)
	if !ok {
		return faultyFormula
	}
	return exists(wild, theory.Atom{Fluent: f, Args: args})
}

// arguments resolves the arguments of an atom, with a new variable for each wildcard.
func (r *resolver) arguments(e syntax.Atom, params []*theory.Variable) (args []theory.Term, wild []*theory.Variable, ok bool) {
	args, wild, ok = r.argumentsOfDef(e, params)
	for i, arg := range args {
		r.requireFinite(e.Args[i].Extent().Pos, arg)
	}
	return args, wild, ok
}

// argumentsOfDef is like arguments, but allows an infinite count, which the def may only compare.
func (r *resolver) argumentsOfDef(e syntax.Atom, params []*theory.Variable) (args []theory.Term, wild []*theory.Variable, ok bool) {
	if !r.checkArity(e.Name, len(e.Args), len(params)) {
		r.argumentsOnly(e)
		return nil, nil, false
	}
	r.expansion.size += len(params)
	args = slices.Grow(args, len(params))
	for i, arg := range e.Args {
		if syntax.IsWildcard(arg) {
			v := r.inference.fresh("_", arg.Extent().Pos)
			args, wild = append(args, v), append(wild, v)
		} else {
			args = append(args, r.term(arg))
		}
		r.checkSort(arg, args[i], e.Name.Text, params[i])
	}
	return args, wild, true
}

// argumentsOnly resolves the arguments of an atom that is already in error, to report any errors of their own.
func (r *resolver) argumentsOnly(e syntax.Atom) theory.Formula {
	for _, arg := range e.Args {
		if !syntax.IsWildcard(arg) {
			r.inference.excuse(r.term(arg))
		}
	}
	return faultyFormula
}

func exists(vars []*theory.Variable, body theory.Formula) theory.Formula {
	if len(vars) == 0 {
		return body
	}
	return theory.Exists{Vars: vars, Body: body}
}

func (r *resolver) extension(e syntax.Extension) theory.Formula {
	f := r.fluent(e.Fluent, false)
	if f == nil {
		return faultyFormula
	}
	var tuples [][]theory.Term
	for _, written := range e.Tuples {
		names := written.Terms
		if len(names) != len(f.Params) {
			err := r.errorf(names[0].Extent(), "`%s` takes %s, but this tuple has %d", f.Name, countOrNo(len(f.Params), "argument"), len(names))
			if f.IsFunction {
				err.WithHint("a tuple of a function is its arguments followed by its value, in parentheses")
				break
			} else if len(names) == 1 && len(f.Params) > 1 {
				err.WithHint("put each tuple in parentheses, as in `{(a, b), (c, d)}`")
				break
			}
			continue
		}
		tuple := make([]theory.Term, len(names))
		for i, name := range names {
			tuple[i] = r.term(name)
			r.checkSort(name, tuple[i], f.Name, f.Params[i])
			r.requireFinite(name.Extent().Pos, tuple[i])
		}
		tuples = append(tuples, tuple)
		r.expansion.size += len(tuple)
	}
	if len(f.Params) == 0 {
		return theory.Not{Body: theory.Atom{Fluent: f}}
	}
	return theory.Extension{Fluent: f, Tuples: tuples}
}

func (r *resolver) does(e syntax.Does) theory.Formula {
	r.useDoes(e.Pos, "`does`")
	a := r.action(e.Action.Name)
	if a == nil {
		return r.argumentsOnly(e.Action)
	}
	args, wild, ok := r.arguments(e.Action, a.Params)
	if !ok {
		return faultyFormula
	}
	return exists(wild, theory.Does{Action: a, Args: args})
}

func (r *resolver) useDoes(pos source.Pos, subject string) {
	r.uses.does = true
	if r.place != inNext && r.place != inDef {
		r.errorf(pos, "%s is allowed only in a `next` axiom", subject).
			WithHint("in a property, `does` is a path formula, and goes outside holds(…)")
	}
}

func (r *resolver) useUnknown(pos source.Pos, subject string) {
	r.uses.unknown = true
	if r.place != inInit && r.place != inDef {
		r.errorf(pos, "%s is allowed only in `init`", subject).
			WithHint("a property says that the agent does not know P with `possible(P) & possible(!P)`")
	}
}
