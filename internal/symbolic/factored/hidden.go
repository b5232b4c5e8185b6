package factored

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
)

// close adds all the worlds that hidden actions lead to. Each instance starts from what those before it have added,
// which is called chaining (Roig, Cortadella and Pastor, "Verification of asynchronous circuits by BDD-based model
// checking of Petri nets", 1995). The agent sees no argument, so any may be an unknown individual.
func (e *engine) close(b *belief) *belief {
	for isClosed := !e.Theory.Has(theory.Hidden); !isClosed && e.err == nil; {
		b = e.lead(b)
		before := b
		for _, a := range e.Actions {
			if a.Kind == theory.Hidden {
				b = e.lead(e.chain(b, e.schemas[a.Index]))
			}
		}
		isClosed = b.Equal(before.Set)
	}
	return b
}

// chain takes each instance of a hidden action once, and then those that this has made possible. It leaves the later ones
// that have unknown individuals to the next round, since they may never end.
func (e *engine) chain(b *belief, a *schema) *belief {
	e.noteMisfire(b, a)
	isTaken := map[string]bool{}
	for from := (*belief)(nil); from != b; {
		isFirst := from == nil
		from = b
		for _, args := range in(e, b, a.bindings, nil) {
			call := theory.Call("", args)
			if !isFirst && (isTaken[call] || slices.ContainsFunc(args, isUnknown)) {
				continue
			}
			isTaken[call] = true
			possible := in(e, b, a.possible, args)
			if effects := in(e, b, a.effects, args); e.err == nil {
				b = e.after(b, optional(effects, possible))
			}
		}
	}
	return b
}

func isUnknown(o theory.Object) bool { return o.Kind == theory.Anonymous }

// optional changes an action so that it may take effect where a formula holds, and may do nothing anywhere.
func optional(a *task.Action, possible task.Formula) *task.Action {
	happens := task.Branch{Choice: len(a.Choices)}
	a.Choices = append(a.Choices, 2)
	for i, e := range a.Effects {
		a.Effects[i].Cond, a.Effects[i].Branches = task.All(possible, e.Cond), append(slices.Clip(e.Branches), happens)
	}
	return a
}
