package ground

import (
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// operator is an action, lowered for a task.
type operator struct {
	*theory.Action
	pre       theory.Formula
	rule      theory.Rule
	senses    []theory.Sense
	instances seminaive.Relation // the arguments with which it may be useful
}

// useful returns the condition for an instance to be possible and to matter. An action that is one `when` does nothing
// where that fails.
func (o *operator) useful() theory.Formula {
	switch r := &o.rule; {
	case len(o.senses)+len(r.Adds)+len(r.Dels)+len(r.Choices)+len(r.Picks) > 0:
	case len(r.Nested) == 0:
		return theory.Bool(false)
	case len(r.Nested) == 1 && len(r.Nested[0].Vars) == 0:
		return theory.Conjoin(o.pre, r.Nested[0].Cond)
	}
	return o.pre
}

// instantiate adds the instances of an operator to the task.
func (g *grounder) instantiate(o *operator, spell Spelling) {
	precondition, effects := g.formula(o.pre, o.Params), g.rule(&o.rule, o.Params)
	senses := seq.Map(o.senses, func(s theory.Sense) func(*task.Action) { return g.sense(s, o.Params) })
	slots, args := seq.Map(theory.Terms(o.Params), g.slot), make([]theory.Object, len(o.Params))
	var action task.Action
	for _, number := range g.inOrder(o) {
		if !g.running() {
			return
		}
		for i, value := range o.instances.At(number) {
			*slots[i], args[i] = value, g.object(o.Params[i].Sort, value)
		}
		if action = (task.Action{Pre: precondition()}); action.Pre.IsFalse() {
			continue
		}
		effects(&action, task.Effect{})
		for _, sense := range senses {
			sense(&action)
		}
		action.Name = spell(o.Name, args)
		g.task.Actions = append(g.task.Actions, action)
		g.size++
	}
}

// inOrder sorts the instances of an operator as a join on the static fluents would meet them. So actions come in the
// order in which the theory is written, whatever the order in which they were reached.
func (g *grounder) inOrder(o *operator) []int {
	var ranks []func() int
	for vars, conjuncts := o.Params, theory.Conjuncts(o.useful()); len(vars) > 0 && o.instances.Len() > 1; {
		source, rest := g.source(vars, conjuncts, func(t *table) bool { return t.closed && t.static })
		if source != nil {
			row := g.row(*source)
			ranks = append(ranks, func() int { return row().rank })
		} else {
			slot := g.slot(vars[0])
			ranks = append(ranks, func() int { return *slot })
		}
		vars = rest
	}
	slots, keys := seq.Map(theory.Terms(o.Params), g.slot), make([]int, 0, len(ranks)*o.instances.Len())
	numbers := seq.Range(0, o.instances.Len())
	for _, number := range numbers {
		if !g.running() {
			return nil
		}
		for i, value := range o.instances.At(number) {
			*slots[i] = value
		}
		for _, rank := range ranks {
			keys = append(keys, rank())
		}
	}
	key := func(number int) []int { return keys[number*len(ranks):][:len(ranks)] }
	slices.SortFunc(numbers, func(a, b int) int { return slices.Compare(key(a), key(b)) })
	return numbers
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
