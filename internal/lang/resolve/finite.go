package resolve

import (
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// The active domain of a step is its finitely many objects that are constants, arguments of the action, chosen by an
// either or in some fact. Any other object is fresh. All the fresh objects of a sort are alike, so an effect that applies to one
// applies to infinitely many. A condition confines a variable if it is false whenever that variable is fresh.
//
// This is the safety of a database query (Abiteboul, Hull and Vianu, "Foundations of Databases", 1995, chapter 5),
// which is undecidable. In place of their syntactic test, safe range, fresh.go evaluates the condition.

// subject is what must be finite.
type subject uint8

const (
	anAdd subject = iota
	anAssignment
	anEither
	aCost
	anAxiom
	aCount
	aSum
)

// obligation is a condition that must confine some variables, for its subject to be finite.
type obligation struct {
	of        subject
	pos       source.Pos
	fluent    *theory.Fluent     // that is changed
	action    *theory.Action     // of a statement
	chosen    []*theory.Variable // by the either statements around it
	vars      []*theory.Variable
	names     []*theory.Variable // vars as the text calls them
	condition theory.Formula
}

// checkFiniteness needs the sorts to be settled.
func (r *resolver) checkFiniteness() {
	for _, o := range r.obligations {
		for i, v := range o.vars {
			if !v.Sort.Finite && !r.errs.Full() && !r.confines(o, v, o.names[i].Name) {
				break
			}
		}
	}
}

// confines reports whether the obligation is met for one variable, and if not says why.
func (r *resolver) confines(o obligation, v *theory.Variable, name string) bool {
	given := o.chosen
	if o.of == aCount || o.of == aSum {
		given = theory.FreeVariables(theory.Exists{Vars: o.vars, Body: o.condition})
	}
	// An axiom is seldom about the action, so try first without knowing which it is.
	if refutes(o.condition, v, o.action, given) {
		return true
	}
	hint := fmt.Sprintf("confine `%s` to a constant, an argument of the action or an object in some fact, as in `when P(%[1]s) { … }`", name)
	//exhaustive:enforce
	switch o.of {
	case anAdd:
		r.errorf(o.pos, "this `add` could make `%s` true of infinitely many `%s`", o.fluent.Name, name).WithHint(hint)
	case anAssignment:
		r.errorf(o.pos, "this `:=` could give `%s` a value for infinitely many `%s`", o.fluent.Name, name).WithHint(hint)
	case anEither:
		r.errorf(o.pos, "this `either` could choose for infinitely many `%s`", name).WithHint(hint)
	case aCost:
		r.errorf(o.pos, "this `cost` could be paid for infinitely many `%s`", name).WithHint(hint)
	case aCount:
		r.errorf(o.pos, "this needs a number, but the count of `%s` could be infinite", name).
			WithHint(fmt.Sprintf("confine `%s` to objects in some fact, as in `count(%[1]s. P(%[1]s) & …)`, or only compare the count", name))
	case aSum:
		r.errorf(o.pos, "this `sum` could add up infinitely many `%s`", name).
			WithHint(fmt.Sprintf("add up a function of `%s`, which is `none` for all but finitely many, or give it a finite sort", name))
	case anAxiom:
		cases := r.actionCases(o.condition)
		i := slices.IndexFunc(cases, func(a *theory.Action) bool { return !refutes(o.condition, v, a, nil) })
		if i < 0 {
			return true
		}
		after := ""
		if cases[i].Name != "" {
			after = " after `" + cases[i].Name + "`"
		}
		r.errorf(o.pos, "this axiom could make `%s` true of infinitely many `%s`%s", o.fluent.Name, name, after).
			WithHint(fmt.Sprintf("every case must confine `%s` to a constant, an argument of the action or an object in some fact", name))
	}
	return false
}

// actionCases returns the actions that an axiom tells apart: those that it names, and one other.
func (r *resolver) actionCases(axiom theory.Formula) []*theory.Action {
	if len(r.Theory.Actions) == 0 {
		return []*theory.Action{{}}
	}
	named := map[*theory.Action]bool{}
	for f := range theory.Subformulas(axiom) {
		if does, ok := f.(theory.Does); ok {
			named[does.Action] = true
		}
	}
	if other := slices.IndexFunc(r.Theory.Actions, func(a *theory.Action) bool { return !named[a] }); other >= 0 {
		named[r.Theory.Actions[other]] = true
	}
	return slices.SortedFunc(maps.Keys(named), func(a, b *theory.Action) int { return a.Index - b.Index })
}
