package ground

import (
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// action adds to the task each instance of a that may be possible.
func (g *grounder) action(a *theory.Action, rule *theory.Rule) {
	pre := a.Possible()
	precondition, effects := g.formula(pre, a.Params), g.rule(rule, a.Params)
	senses := seq.Map(a.Senses, func(s theory.Sense) func(*task.Action) { return g.sense(s, a.Params) })
	// An action that is one `when` does nothing where that fails, so its condition narrows the join too.
	useful := pre
	if len(a.Senses) == 0 && len(rule.Adds)+len(rule.Dels)+len(rule.Choices)+len(rule.Picks) == 0 && len(rule.Nested) == 1 && len(rule.Nested[0].Vars) == 0 {
		useful = theory.Conjoin(pre, rule.Nested[0].Cond)
	}
	g.join(a.Params, useful, nil, reach{copies: 1}, func() {
		action := task.Action{Pre: precondition()}
		if action.Pre.IsFalse() {
			return
		}
		effects(&action, task.Effect{})
		for _, sense := range senses {
			sense(&action)
		}
		g.task.Actions = append(g.task.Actions, action)
		g.moves = append(g.moves, g.move(a))
		g.size++
	})()
}

// move returns the instance of an action for the present values of its parameters.
func (g *grounder) move(a *theory.Action) theory.Move {
	return theory.Move{Action: a, Args: g.objects(a.Params, func(i int) int { return *g.slot(a.Params[i]) })}
}

// sense compiles what an action senses to a function that adds it to a ground action. A term is sensed as the
// conditions of its values, of which the last needs none.
func (g *grounder) sense(s theory.Sense, params []*theory.Variable) func(*task.Action) {
	if s.Formula != nil {
		formula := g.formula(theory.Normal(s.Formula), params)
		return func(a *task.Action) {
			a.Senses = append(a.Senses, task.Sense{Formula: formula(), After: s.After})
			a.Readings = append(a.Readings, truthValues)
		}
	}
	term, sort, isDefined := g.term(s.Term, params), theory.SortOf(s.Term), theory.IsDefined(s.Term)
	return func(a *task.Action) {
		var reading task.Reading
		cases := term()
		for i, c := range cases {
			if reading = append(reading, g.object(sort, c.value).String()); !isDefined || i < len(cases)-1 {
				a.Senses = append(a.Senses, task.Sense{Formula: c.when, After: s.After})
			}
		}
		if g.size += len(cases); !isDefined || len(cases) == 0 {
			reading = append(reading, theory.Nothing.String())
		}
		a.Readings = append(a.Readings, reading)
	}
}

var truthValues = task.Reading{theory.True.String(), theory.False.String()}
