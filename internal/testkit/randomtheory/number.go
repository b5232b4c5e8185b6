package randomtheory

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// function is a fluent with a value.
type function struct {
	symbol
	value   *sort
	partial bool
}

var none = syntax.Name{Text: "none"}

func call(name string, args ...syntax.Term) syntax.Term {
	if len(args) == 0 {
		return syntax.Name{Text: name}
	}
	return syntax.Apply{Name: syntax.Name{Text: name}, Args: args}
}

func isInfinite(s *sort) bool { return !s.finite }

// declareRanges adds two ranges that overlap, so that a number of one may be outside the other.
func (g *generator) declareRanges() {
	high := pick(g, 1, 2, 2)
	g.declare(&syntax.Param{Name: syntax.Name{Text: "N"}, Value: syntax.Number{Value: high}})
	declare := func(name string, low, high int, top syntax.Term) {
		s := &sort{name: name, finite: true, numeric: true}
		for n := low; n <= high; n++ {
			s.constants = append(s.constants, syntax.Number{Value: n})
		}
		g.sorts, g.ranges = append(g.sorts, s), append(g.ranges, s)
		g.declare(&syntax.Sort{Name: syntax.Name{Text: name}, Finite: true, Range: &syntax.Range{Low: s.constants[0], High: top}})
	}
	declare("Num", 0, high, call("N"))
	if g.oneIn(2) {
		low := pick(g, -1, 1)
		declare("Span", low, low+2, syntax.Number{Value: low + 2})
	}
}

func (g *generator) declareFunctions() {
	for i := range pick(g, 1, 2, 2) {
		params := g.newVariables(pick(g, 0, 0, 1))
		f := function{symbol: symbol{name: fmt.Sprint("V", i), params: sortsOf(params)}, value: pick(g, g.sorts...)}
		if i == 0 {
			f.value = pick(g, g.ranges...)
		}
		f.partial = slices.ContainsFunc(f.params, isInfinite) || !f.value.finite || g.oneIn(3)
		declared := head(f.name, params)
		declared.Value, declared.Partial = &syntax.Name{Text: f.value.name}, f.partial
		g.functions = append(g.functions, f)
		g.declare(&syntax.Fluents{Heads: []syntax.Head{declared}})
	}
	params := []variable{g.newVariable(g.ranges[0])}
	g.declare(&syntax.Def{Head: head("T", params), Body: syntax.AsExpr(g.number(params, 1))})
	g.hasTermDef = true
}

// application is the value of some function of a sort, or nil if there is none with arguments to hand.
func (g *generator) application(s *sort, scope []variable) syntax.Term {
	fitting := slices.DeleteFunc(slices.Clone(g.functions), func(f function) bool { return f.value != s && (!f.value.numeric || !s.numeric) })
	if len(fitting) == 0 {
		return nil
	}
	f := pick(g, fitting...)
	if args, ok := g.tuple(f.symbol, scope); ok {
		return call(f.name, args...)
	}
	return nil
}

// computed is a term for an argument of a sort, which may turn out to be outside it. It may be nil.
func (g *generator) computed(s *sort, scope []variable) syntax.Term {
	if s.numeric && g.oneIn(2) {
		return g.number(scope, 1)
	}
	return g.application(s, scope)
}

// number is a numeric term, with at most depth operators above any leaf.
func (g *generator) number(scope []variable, depth int) syntax.Term {
	if depth == 0 {
		s := pick(g, g.ranges...)
		if value := g.application(s, scope); value != nil && !g.oneIn(3) {
			return value
		}
		return g.plainTerm(s, scope)
	}
	left, right := g.number(scope, depth-1), g.number(scope, 0)
	switch g.r.IntN(14) {
	case 0:
		return syntax.Negative{Body: left}
	case 1:
		return call("abs", left)
	case 2, 3:
		return call(pick(g, "min", "max"), left, right)
	case 4:
		return syntax.Count{Fluent: syntax.Name{Text: pick(g, g.functions...).name}}
	case 5:
		v := g.newVariable(pick(g, g.sorts...))
		if _, atom, ok := g.atomAbout(v, g.fluents, scope); ok {
			return syntax.Count{Vars: declarations([]variable{v}), Body: atom}
		}
	case 6:
		v := g.newVariable(pick(g, g.ranges...))
		return syntax.Sum{Vars: declarations([]variable{v}), Body: g.number(append(slices.Clip(scope), v), 0)}
	case 7:
		if g.hasTermDef {
			return call("T", g.plainTerm(g.ranges[0], scope))
		}
	}
	return syntax.Arithmetic{Op: pick(g, theory.Plus, theory.Plus, theory.Minus, theory.Times, theory.Divide, theory.Modulo), Left: left, Right: right}
}

// valueLiteral compares numbers, or the value of a function.
func (g *generator) valueLiteral(scope []variable) syntax.Expr {
	f := pick(g, g.functions...)
	args, ok := g.tuple(f.symbol, scope)
	switch {
	case !ok || g.oneIn(8):
		return syntax.Extension{Fluent: syntax.Name{Text: f.name}, Negated: g.oneIn(2)}
	case g.oneIn(2):
		return syntax.Compare(source.Span{}, g.number(scope, g.r.IntN(2)), g.comparison(), g.number(scope, 0))
	}
	return syntax.Equal{Left: call(f.name, args...), Right: g.valueFor(f, scope), Negated: g.oneIn(3)}
}

// valueFor is nearly always in the sort of a function's value, or none.
func (g *generator) valueFor(f function, scope []variable) syntax.Term {
	value := g.term(f.value, scope)
	if syntax.IsWildcard(value) || f.partial && g.oneIn(4) {
		return none
	} else if f.value == g.ranges[0] && g.oneIn(2) {
		size := syntax.Number{Value: len(f.value.constants)}
		return syntax.Arithmetic{Op: theory.Modulo, Left: g.number(scope, 1), Right: size}
	}
	return value
}

// assign gives a function a value, in a way that keeps it bounded. It may be nothing.
func (g *generator) assign(at position) []syntax.Statement {
	f := pick(g, g.functions...)
	args, ok := g.tuple(f.symbol, at.scope)
	if !ok {
		return nil
	}
	statement := &syntax.Assign{Place: f.of(args...), Value: g.valueFor(f, at.scope)}
	if !slices.ContainsFunc(f.params, isInfinite) {
		return []syntax.Statement{statement}
	}
	guards := []syntax.Expr{f.count(syntax.Fewer, pick(g, 1, 2))}
	for _, source := range at.sources {
		guards = append(guards, source.count(syntax.AtMost, 2))
	}
	forget := block(&syntax.Assign{Place: statement.Place, Value: none})
	return []syntax.Statement{&syntax.When{Cond: and(guards...), Then: block(statement), Else: &forget}}
}

// eitherOf picks an object. Only where unknown individuals are allowed may that be one that is in no fact.
func (g *generator) eitherOf(at position) syntax.Statement {
	v := g.newVariables(1)[0]
	at.scope = append(slices.Clip(at.scope), v)
	statement := &syntax.EitherOf{Vars: declarations([]variable{v})}
	if _, guard, ok := g.atomAbout(v, g.fluents, at.scope); ok && (g.oneIn(2) || !v.sort.finite && !g.opts.Unknowns) {
		statement.Where = guard
	} else if !v.sort.finite && !g.opts.Unknowns {
		return nil
	} else if g.oneIn(2) {
		statement.Where = g.formula(at.scope, 0)
	}
	statement.Body = g.effects(at)
	return statement
}

// sensedTerm is a number or the value of a function.
func (g *generator) sensedTerm(scope []variable) syntax.Expr {
	if value := g.application(pick(g, g.functions...).value, scope); value != nil && !g.oneIn(4) {
		return syntax.AsExpr(value)
	}
	return syntax.AsExpr(g.number(scope, 1))
}

// initialValues constrains a function, in a way that can be met whatever the other fluents hold.
func (g *generator) initialValues(f function) syntax.Expr {
	name, vars := syntax.Name{Text: f.name}, g.variablesFor(f.symbol)
	place := call(f.name, terms(vars)...)
	switch {
	case len(vars) == 0 && g.oneIn(3) && (f.value.finite || g.allowUnknowns(1)):
		if f.value.numeric && g.oneIn(2) {
			return syntax.Compare(source.Span{}, place, pick(g, syntax.AtMost, syntax.AtLeast), f.value.constants[1])
		}
		return syntax.Unknown{Fluent: name}
	case len(vars) > 0 && f.partial && f.value.finite && g.oneIn(5) && (vars[0].sort.finite || g.allowUnknowns(1)):
		return f.count(syntax.AtMost, 1)
	case f.partial:
		row := symbol{params: append(slices.Clip(f.params), f.value)}
		return syntax.Extension{Fluent: name, Tuples: g.tuples(row, nil, g.r.IntN(2))}
	}
	same := syntax.Equal{Left: place, Right: pick(g, f.value.constants...)}
	if len(vars) == 0 {
		return same
	}
	return forall(vars, same)
}
