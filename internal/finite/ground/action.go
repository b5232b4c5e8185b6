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
	precondition, effects := g.formula(g.unchecked(o.pre), o.Params), g.rule(&o.rule, o.Params)
	senses := seq.Map(o.senses, func(s theory.Sense) func(*task.Action) { return g.sense(s, o.Params) })
	slots, args := seq.Map(theory.Terms(o.Params), g.slot), make([]theory.Object, len(o.Params))
	var action task.Action
	var buffer []task.Effect
	for _, number := range g.inOrder(o) {
		if !g.running() {
			return
		}
		for i, value := range o.instances.At(int(number)) {
			*slots[i], args[i] = value, g.object(o.Params[i].Sort, value)
		}
		if action = (task.Action{Pre: precondition(), Effects: buffer[:0]}); action.Pre.IsFalse() {
			continue
		}
		effects(&action, task.Effect{})
		for _, sense := range senses {
			sense(&action)
		}
		buffer = action.Effects
		action.Name, action.Effects = spell(o.Name, args), g.effectLists.clone(buffer)
		g.task.Actions = append(g.task.Actions, action)
		g.size++
	}
}

// unchecked returns the conjuncts of a precondition but for those that are true of every instance which reach has found:
// the literals that read only what is known and static.
func (g *grounder) unchecked(pre theory.Formula) theory.Formula {
	return theory.Conjoin(slices.DeleteFunc(slices.Clone(theory.Conjuncts(pre)), func(f theory.Formula) bool {
		if not, ok := f.(theory.Not); ok {
			f = not.Body
		}
		for fluent := range theory.FluentsOf(f) {
			if t := g.tables[fluent.Index]; !t.static || !t.isKnown {
				return false
			}
		}
		return len(theory.Operands(f)) == 0
	})...)
}

// inOrder sorts the instances of an operator as a join on the static fluents would meet them. So actions come in the
// order in which the theory is written, whatever the order in which they were reached.
func (g *grounder) inOrder(o *operator) []int32 {
	var levels []func() int
	for vars, conjuncts := o.Params, theory.Conjuncts(o.useful()); len(vars) > 0 && o.instances.Len() > 1; {
		source, rest := g.source(vars, conjuncts, func(t *table) bool { return t.closed && t.static })
		if source != nil {
			row := g.row(*source)
			levels = append(levels, func() int { return row().rank })
		} else {
			slot, low := g.slot(vars[0]), vars[0].Sort.Range.Low
			levels = append(levels, func() int { return *slot - low })
		}
		vars = rest
	}
	slots := seq.Map(theory.Terms(o.Params), g.slot)
	order, ranks := seq.Range(0, int32(o.instances.Len())), make([]int, o.instances.Len())
	for _, rank := range slices.Backward(levels) { // a radix sort
		for number := 0; number < len(ranks) && g.running(); number++ {
			for i, value := range o.instances.At(number) {
				*slots[i] = value
			}
			ranks[number] = rank()
		}
		order = sortedBy(order, ranks)
	}
	return order
}

// sortedBy is a stable counting sort of numbers, each of which has a small rank.
func sortedBy(numbers []int32, ranks []int) []int32 {
	starts, sorted := make([]int32, slices.Max(ranks)+2), make([]int32, len(numbers))
	for _, rank := range ranks {
		starts[rank+1]++
	}
	for rank := range starts[1:] {
		starts[rank+1] += starts[rank]
	}
	for _, n := range numbers {
		sorted[starts[ranks[n]]] = n
		starts[ranks[n]]++
	}
	return sorted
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
