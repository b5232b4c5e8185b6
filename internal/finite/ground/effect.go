package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// effects adds ground effects to an action, under an outer effect's condition and branches.
type effects func(action *task.Action, outer task.Effect)

// rule compiles a rule that runs for every binding of its variables.
func (g *grounder) rule(r *theory.Rule, bound []*theory.Variable) effects {
	cond, body := g.condition(r.Vars, r.Cond, bound), g.body(r, slices.Concat(bound, r.Vars))
	var action *task.Action
	var outer task.Effect
	each := g.join(r.Vars, r.Cond, bound, everyCopy, func() {
		if e := (task.Effect{Cond: task.All(outer.Cond, cond()), Branches: outer.Branches}); !e.Cond.IsFalse() {
			body(action, e)
		}
	})
	return func(a *task.Action, e task.Effect) {
		action, outer = a, e
		each()
	}
}

// body compiles what a rule does for one binding.
func (g *grounder) body(r *theory.Rule, bound []*theory.Variable) effects {
	rules := func(list []theory.Rule) []effects {
		return seq.Map(list, func(r theory.Rule) effects { return g.rule(&r, bound) })
	}
	parts := append([]effects{g.changes(r, bound)}, rules(r.Nested)...)
	for _, branches := range r.Choices {
		parts = append(parts, g.choice(rules(branches)))
	}
	for i := range r.Picks {
		parts = append(parts, g.pick(&r.Picks[i], bound))
	}
	return func(action *task.Action, outer task.Effect) {
		for _, run := range parts {
			run(action, outer)
		}
	}
}

func (g *grounder) choice(branches []effects) effects {
	return func(action *task.Action, outer task.Effect) {
		choice := g.newChoice(action, len(branches))
		for number, run := range branches {
			run(action, task.Effect{Cond: outer.Cond, Branches: append(slices.Clip(outer.Branches), task.Branch{Choice: choice, Number: number})})
		}
	}
}

// pick compiles a rule that runs for one binding that satisfies its condition. A task's choices know no conditions,
// so there is a branch for each binding, and one whose condition fails stands for the first whose condition holds.
func (g *grounder) pick(r *theory.Rule, bound []*theory.Variable) effects {
	type option struct {
		cond    task.Formula
		effects []task.Effect
	}
	cond, body := g.condition(r.Vars, r.Cond, bound), g.body(r, slices.Concat(bound, r.Vars))
	var action *task.Action
	var options []option
	drawing := &drawing{depth: len(infinite(r.Vars))}
	each := g.join(r.Vars, r.Cond, bound, reach{copies: g.picked, isPick: true}, func() {
		if c := cond(); !c.IsFalse() {
			start := len(action.Effects)
			body(action, task.Effect{})
			g.release()
			if g.offer(drawing, c, action.Effects[start:]) {
				options = append(options, option{cond: c, effects: slices.Clone(action.Effects[start:])})
			}
			action.Effects = action.Effects[:start]
		}
	})
	return func(a *task.Action, outer task.Effect) {
		action, options = a, nil
		g.sharing(func() { g.draw(drawing, outer.Cond, each) })
		if i := slices.IndexFunc(options, func(o option) bool { return o.cond.IsTrue() }); i > 0 && drawing.depth > 0 {
			options[0], options[i] = options[i], options[0] // then no other need stand in
		}
		var choice int
		if len(options) > 1 {
			choice = g.newChoice(a, len(options))
		}
		run := func(o option, branch int, when task.Formula) {
			branches := outer.Branches
			if len(options) > 1 {
				branches = append(slices.Clip(branches), task.Branch{Choice: choice, Number: branch})
			}
			for _, e := range o.effects {
				e.Cond, e.Branches = g.both(g.both(outer.Cond, when), e.Cond), slices.Concat(branches, e.Branches)
				g.emit(a, e)
			}
		}
		noEarlier := task.Const(true)
		for i, o := range options {
			run(o, i, o.cond)
			first := g.both(noEarlier, o.cond)
			for j := 0; j < len(options) && !first.IsFalse() && g.running(); j++ {
				if j != i {
					run(o, j, g.both(first, options[j].cond.Not()))
				}
			}
			noEarlier = g.both(noEarlier, o.cond.Not())
		}
	}
}

// changes compiles the adds, dels and costs of a rule. Those that are sure share one effect, and any other has an
// effect for each tuple or amount that it may denote.
func (g *grounder) changes(r *theory.Rule, bound []*theory.Variable) effects {
	adds := seq.Map(r.Adds, func(atom theory.Atom) targets { return g.targets(atom, bound) })
	dels := seq.Map(r.Dels, func(atom theory.Atom) targets { return g.deleted(atom, bound) })
	costs := seq.Map(r.Costs, func(amount theory.Term) func() cases { return g.term(amount, bound) })
	var action *task.Action
	var sure task.Effect // whose lists are reused
	var adding bool
	change := func(when task.Formula, rows ...*row) {
		e := &sure
		if !when.IsTrue() {
			e = &task.Effect{Cond: g.both(sure.Cond, when), Branches: sure.Branches}
		}
		for _, r := range rows {
			if adding {
				e.Adds = append(e.Adds, g.atom(r))
			} else {
				e.Dels = append(e.Dels, g.atom(r))
			}
		}
		if e != &sure {
			g.emit(action, *e)
		}
	}
	pay := func(amount valueCase) {
		if amount.value > maxCost-sure.Cost {
			g.meter.Stop(errTooCostly)
		} else if amount.when.IsTrue() {
			sure.Cost += amount.value
		} else {
			g.emit(action, task.Effect{Cond: g.both(sure.Cond, amount.when), Branches: sure.Branches, Cost: amount.value})
		}
	}
	return func(a *task.Action, outer task.Effect) {
		outer.Adds, outer.Dels = sure.Adds[:0], sure.Dels[:0]
		action, sure, adding = a, outer, true
		for _, add := range adds {
			add(change)
		}
		adding = false
		for _, del := range dels {
			del(change)
		}
		for _, cost := range costs {
			for _, amount := range cost() {
				if amount.value > 0 {
					pay(amount)
				}
			}
		}
		g.emit(a, task.Effect{Cond: sure.Cond, Branches: sure.Branches, Adds: g.atoms.clone(sure.Adds), Dels: g.atoms.clone(sure.Dels), Cost: sure.Cost})
	}
}

// maxCost leaves room to add up the costs of any plan that fits in memory.
const (
	maxCost      = 1 << 32
	errTooCostly = limit.Reached("an effect costs more than 4,294,967,296")
)

// deleted compiles a del. That of a function's old value takes all the values at the place, so that it need not ask
// which one is there.
func (g *grounder) deleted(atom theory.Atom, bound []*theory.Variable) targets {
	if !atom.Fluent.IsFunction {
		return g.targets(atom, bound)
	}
	table, places := g.tables[atom.Fluent.Index], g.tuples(atom.Fluent, atom.Args[:len(atom.Args)-1], bound)
	return func(visit func(task.Formula, ...*row)) {
		for _, place := range places() {
			rows := g.rowsAt(table, place.args)
			g.size += len(rows) / 4
			visit(place.when, rows...)
		}
	}
}

func (g *grounder) emit(a *task.Action, e task.Effect) {
	if len(e.Adds)+len(e.Dels)+e.Cost > 0 && !e.Cond.IsFalse() {
		a.Effects = append(a.Effects, e)
		g.size++
	}
}
