package resolve_test

import (
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
)

// checkWellFormed checks what engines rely on: each variable is bound exactly once above its use,
// and each term has the sort that its place needs.
func checkWellFormed(t *testing.T, th *theory.Theory) {
	t.Helper()
	top := checker{t: t, sorts: th.Sorts}
	for _, f := range th.Fluents {
		top.binding(f.Params).formula(f.Next)
		top.binding(f.Params).formula(f.Definition)
	}
	for _, a := range th.Actions {
		c := top.binding(a.Params)
		c.formula(a.Pre)
		for _, s := range a.Senses {
			c.formula(s.Read())
		}
		c.effects(a.Effects)
	}
	for _, init := range th.Init {
		top.formula(init.Formula)
	}
	top.formula(th.Goal)
	for _, p := range th.Programs {
		top.command(p.Body)
	}
	for _, p := range th.Properties {
		for _, q := range p.Atoms {
			top.binding(p.Variables).formula(q.Formula)
		}
	}
}

type checker struct {
	t     *testing.T
	sorts []*theory.Sort
	scope []*theory.Variable
}

func (c checker) binding(vars []*theory.Variable) checker {
	for _, v := range vars {
		if slices.Contains(c.scope, v) || !slices.Contains(c.sorts, v.Sort) {
			c.t.Fatalf("%s is bound twice or has no sort", v.Name)
		}
	}
	c.scope = slices.Concat(c.scope, vars)
	return c
}

// term checks a term that must be of a sort. Any number will do for a range, and none for any sort.
func (c checker) term(term theory.Term, sort *theory.Sort) {
	own, none := theory.SortOf(term), theory.Nothing.Sort
	if own != sort && own != none && sort != none && (!own.Numeric || !sort.Numeric) {
		c.t.Fatalf("%v is not of sort %v", term, sort)
	}
	switch term := term.(type) {
	case *theory.Variable:
		if !slices.Contains(c.scope, term) {
			c.t.Fatalf("%v is unbound", term)
		}
	case *theory.Apply:
		c.formula(term.Tuple(theory.None{}))
	case *theory.Arithmetic:
		c.formula(theory.Less{Left: term.Left, Right: term.Right})
	case *theory.Count:
		c.binding(term.Vars).formula(term.Body)
	case *theory.Sum:
		c.binding(term.Vars).term(term.Body, theory.Integers)
	case *theory.Constant, theory.Number, theory.None:
	}
}

func (c checker) args(args []theory.Term, params []*theory.Variable) {
	if len(args) != len(params) {
		c.t.Fatalf("%d arguments for %d parameters", len(args), len(params))
	}
	for i, arg := range args {
		c.term(arg, params[i].Sort)
	}
}

func (c checker) formula(f theory.Formula) {
	switch f := f.(type) {
	case theory.Atom:
		c.args(f.Args, f.Fluent.Params)
	case theory.Does:
		c.args(f.Args, f.Action.Params)
	case theory.Equal:
		c.term(f.Left, theory.SortOf(f.Right))
		c.term(f.Right, theory.SortOf(f.Left))
	case theory.Less:
		c.term(f.Left, theory.Integers)
		c.term(f.Right, theory.Integers)
	case theory.Extension:
		for _, tuple := range f.Tuples {
			c.args(tuple, f.Fluent.Params)
		}
	case theory.Exists:
		c = c.binding(f.Vars)
	case theory.Forall:
		c = c.binding(f.Vars)
	case theory.AtLeast:
		c = c.binding(f.Vars)
	case theory.Bool, theory.Not, theory.And, theory.Or, theory.Iff:
	}
	for _, operand := range theory.Operands(f) {
		c.formula(operand)
	}
}

func (c checker) effects(effects []theory.Effect) {
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Add:
			c.formula(theory.Atom(e))
		case theory.Del:
			c.formula(theory.Atom(e))
		case theory.Assign:
			c.formula(e.Place.Tuple(e.Value))
		case theory.Cost:
			c.term(e.Amount, theory.Integers)
		case theory.EitherOf:
			c.binding(e.Vars).effects([]theory.Effect{theory.When{Cond: e.Cond, Then: e.Body}})
		case theory.When:
			c.formula(e.Cond)
			c.effects(slices.Concat(e.Then, e.Else))
		case theory.ForEach:
			c.binding(e.Vars).effects(e.Body)
		case theory.Either:
			c.effects(slices.Concat(e...))
		}
	}
}

func (c checker) command(command theory.Command) {
	var parts []theory.Command
	switch command := command.(type) {
	case *theory.Do:
		for i, arg := range command.Args {
			c.term(arg, command.Action.Params[i].Sort)
		}
	case *theory.Test:
		c.condition(command.Cond)
	case theory.Sequence:
		parts = command
	case theory.Choose:
		parts = command
	case *theory.Pick:
		c.binding(command.Vars).command(command.Body)
	case *theory.Repeat:
		c.command(command.Body)
	case *theory.Parallel:
		parts = command.Threads
	case nil:
		c.t.Fatal("a command is missing")
	}
	for _, part := range parts {
		c.command(part)
	}
}

func (c checker) condition(condition theory.Condition) {
	var parts []theory.Condition
	switch condition := condition.(type) {
	case theory.Known:
		c.formula(condition.Formula)
	case theory.Unless:
		c.condition(condition.Cond)
	case theory.AllOf:
		parts = condition
	case theory.AnyOf:
		parts = condition
	case theory.ForSome:
		c.t.Fatal("only lowering makes a ForSome")
	}
	for _, part := range parts {
		c.condition(part)
	}
}
