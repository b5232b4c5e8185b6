package resolve

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// actionResolver reads the statements of one action.
type actionResolver struct {
	*resolver
	target *theory.Action
	pre    theory.And
}

// guard is what encloses a statement.
type guard struct {
	vars       []*theory.Variable // of forall statements
	chosen     []*theory.Variable // by either statements
	conditions theory.And
	faulty     bool
}

func (g guard) when(condition theory.Formula) guard {
	g.conditions = append(slices.Clip(g.conditions), condition)
	return g
}

// among returns the variables of forall statements that are among some arguments.
func (g guard) among(args []theory.Term) []*theory.Variable {
	return slices.DeleteFunc(slices.Clone(g.vars), func(v *theory.Variable) bool { return !slices.Contains(args, theory.Term(v)) })
}

func (r *resolver) actionBody(a *theory.Action, body *syntax.Block) {
	r.surroundings = newSurroundings(elsewhere)
	r.bind(a.Params)
	ar := actionResolver{resolver: r, target: a}
	a.Effects = ar.block(body, guard{})
	switch len(ar.pre) {
	case 0:
		a.Pre = theory.Bool(true)
	case 1:
		a.Pre = ar.pre[0]
	default:
		a.Pre = ar.pre
	}
}

func (r *actionResolver) block(body *syntax.Block, g guard) []theory.Effect {
	if body == nil {
		return nil
	}
	var effects []theory.Effect
	for _, s := range body.Statements {
		if effect := r.statement(s, g); effect != nil {
			effects = append(effects, effect)
		}
	}
	return effects
}

// statement returns the effect of s, if it has one.
func (r *actionResolver) statement(s syntax.Statement, g guard) theory.Effect {
	faults := r.faults
	switch s := s.(type) {
	case *syntax.Pre:
		r.pre = append(r.pre, r.formula(s.Body))
		r.faultyPre[r.target] = r.faultyPre[r.target] || r.faults > faults
	case *syntax.Senses:
		r.senses(s)
	case *syntax.Change:
		return r.change(s, g)
	case *syntax.Assign:
		return r.assign(s, g)
	case *syntax.Cost:
		return r.cost(s, g)
	case *syntax.When:
		cond := r.formula(s.Cond)
		g.faulty = g.faulty || r.faults > faults
		otherwise := s.Else
		if s.ElseWhen != nil {
			otherwise = &syntax.Block{Statements: []syntax.Statement{s.ElseWhen}}
		}
		return theory.When{Cond: cond, Then: r.block(&s.Then, g.when(cond)), Else: r.block(otherwise, g.when(theory.Not{Body: cond}))}
	case *syntax.ForEach:
		vars := r.variables(s.Vars)
		defer r.bind(vars)()
		g.vars, g.faulty = slices.Concat(g.vars, vars), g.faulty || r.faults > faults
		body := &s.Body
		if s.Where != nil {
			body = &syntax.Block{Statements: []syntax.Statement{&syntax.When{Cond: s.Where, Then: s.Body}}}
		}
		return theory.ForEach{Vars: vars, Body: r.block(body, g)}
	case *syntax.EitherOf:
		e := theory.EitherOf{Vars: r.variables(s.Vars), Cond: theory.Bool(true)}
		defer r.bind(e.Vars)()
		if s.Where != nil {
			e.Cond = r.formula(s.Where)
		}
		g = g.when(e.Cond)
		g.faulty = g.faulty || r.faults > faults
		r.requireConfined(obligation{of: anEither, pos: s.Pos, vars: g.vars}, g)
		g.chosen = slices.Concat(g.chosen, e.Vars)
		e.Body = r.block(&s.Body, g)
		return e
	case *syntax.Either:
		r.requireConfined(obligation{of: anEither, pos: s.Pos, vars: g.vars}, g)
		return theory.Either(seq.Map(s.Branches, func(b syntax.Block) []theory.Effect { return r.block(&b, g) }))
	}
	return nil
}

func (r *actionResolver) senses(s *syntax.Senses) {
	if r.target.Kind == theory.Hidden {
		r.errorf(s.Pos, "`%s` is hidden, so the agent senses nothing by it", r.target.Name).
			WithHint("make it `exogenous`, or sense in an action of the agent's")
	}
	sense := theory.Sense{After: s.After, Text: spelling(s.Text, s.Body)}
	if body, ok := r.afterKeyword(s.Body); ok && !s.After {
		sense = theory.Sense{After: true, Text: strings.TrimPrefix(sense.Text, "after"), Formula: r.formula(body)}
	} else if r.readsAsTerm(s.Body, false) {
		sense.Term = r.term(syntax.AsTerm(s.Body))
		r.requireFinite(s.Body.Extent().Pos, sense.Term)
	} else {
		sense.Formula = r.formula(s.Body)
	}
	r.target.Senses = append(r.target.Senses, sense)
}

// afterKeyword returns the rest of a formula that starts with `after (P(x))`, if P is a relation. The parser takes
// that for an atom where `after` is declared, as it cannot tell P from a function.
func (r *resolver) afterKeyword(e syntax.Expr) (rest syntax.Expr, ok bool) {
	if chain, isChain := e.(syntax.Chain); isChain {
		chain.Operands = slices.Clone(chain.Operands)
		chain.Operands[0], ok = r.afterKeyword(chain.Operands[0])
		return chain, ok
	}
	atom, _ := e.(syntax.Atom)
	if atom.Name.Text != "after" || len(atom.Args) != 1 {
		return e, false
	} else if _, isBare := atom.Args[0].(syntax.Name); isBare {
		return e, false // a constant or a variable may share its name with a relation
	}
	inner, _ := syntax.AsExpr(syntax.Ungroup(atom.Args[0])).(syntax.Atom)
	name := inner.Name.Text
	return inner, (r.fluents[name] != nil || r.defs[name] != nil) && !r.isApplied(name)
}

func (r *actionResolver) assign(s *syntax.Assign, g guard) theory.Effect {
	faults, f := r.faults, r.changeable(s.Place.Name, true)
	if f == nil {
		r.argumentsOnly(syntax.Atom{Args: append(slices.Clip(s.Place.Args), s.Value)})
		return nil
	}
	place, isApply := r.application(s.Place).(*theory.Apply)
	value := r.term(s.Value)
	r.checkSort(s.Value, value, f.Name, f.Value())
	r.requireFinite(s.Value.Extent().Pos, value)
	if !isApply || r.faults > faults {
		return nil
	}
	r.requireConfined(obligation{of: anAssignment, pos: s.Pos, fluent: f, vars: g.among(place.Tuple(value).Args)},
		g.when(theory.Not{Body: theory.Equal{Left: value, Right: theory.None{}}}))
	return theory.Assign{Place: place, Value: value}
}

func (r *actionResolver) change(s *syntax.Change, g guard) theory.Effect {
	f := r.changeable(s.Atom.Name, false)
	if f == nil {
		r.argumentsOnly(s.Atom)
		return nil
	}
	if _, seen := r.changed[f]; !seen {
		r.changed[f] = s.Atom.Pos
	}
	args, wild, ok := r.arguments(s.Atom, f.Params)
	switch {
	case !ok:
		return nil
	case s.Add && len(wild) > 0:
		r.errorf(s.Atom.Args[slices.IndexFunc(s.Atom.Args, syntax.IsWildcard)].Extent(), "`add` cannot take `_`").
			WithHint("name the object, or add for many with `forall x { when … { add … } }`")
		return nil
	case s.Add:
		r.requireConfined(obligation{of: anAdd, pos: s.Pos, fluent: f, vars: g.among(args)}, g)
		return theory.Add{Fluent: f, Args: args}
	case len(wild) > 0:
		return theory.ForEach{Vars: wild, Body: []theory.Effect{theory.Del{Fluent: f, Args: args}}}
	}
	return theory.Del{Fluent: f, Args: args}
}

// requireConfined asks that the guard of a statement confine the variables of an obligation.
func (r *actionResolver) requireConfined(o obligation, g guard) {
	if len(o.vars) > 0 && !g.faulty {
		o.action, o.chosen, o.names, o.condition = r.target, g.chosen, o.vars, g.conditions
		r.obligations = append(r.obligations, o)
	}
}
