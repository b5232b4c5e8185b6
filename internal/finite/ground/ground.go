// Package ground turns a theory over finite sorts into a planning task, and any theory into a system for model checking.
//
// The initial formula is split into plain facts and constraints (init.go), with a table of tuples for each fluent
// (table.go). A Datalog program finds the facts and the instances of actions that may be reachable (reach.go), and only
// those are ever made. Actions (action.go, effect.go, choice.go), formulas (formula.go) and definitions (axiom.go) are
// compiled to closures, which ground them for the present values of their variables. Quantified variables are bound by
// joins on the tables that list all that may hold (join.go, cover.go). Last the task is pruned (prune.go): by relaxed reachability
// once more, now with negation (reachable.go), and then by relevance to the goal. observable.go tells whether the agent
// always knows the world.
//
// A function has an atom for each of its tuples. A term becomes a list of its values, each with a condition
// (term.go), and a count or a long sum becomes a number in unary (tally.go). That suits only small ranges; scope.go
// says which theories can be ground, and which are worth it.
//
// A system (system.go) is made of a Problem (problem.go) by the same closures, from the initial states of start.go. It
// is not pruned by relevance, of the relations that change only the sparse ones are listed (envelope.go), and its steps are
// simplified under their preconditions (suppose.go). A variable of an infinite sort ranges over constants, names and
// ghosts (universe.go). The names are either copies of the profiles of objects (roles.go), which are counted
// (transfer.go, counter.go), or a pool (pool.go). There are as many as the Supply has room for (supply.go); a shortage is
// a condition under which that is too few.
//
// A Frame (frame.go) runs the same closures in one belief at a time, with all that is known there folded in. Its first
// belief comes from Opening (opening.go).
//
// A Catalogue (catalogue.go) runs them for one move at a time. It finds moves (draw.go) up to the symmetries of
// the constants (peer.go) or of an action's parameters (swappable.go).
package ground

import (
	"context"
	"slices"
	"unsafe"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// maxSize bounds the atoms, actions and effects of a task, before pruning.
const maxSize = 20_000_000

const errTooLarge = limit.Reached("the task has more than 20,000,000 ground atoms, actions and effects")

// Spelling names a fact or an action.
type Spelling func(name string, args []theory.Object) string

// Fact names a fact. Only Ken's own notation has functions.
func (s Spelling) Fact(f theory.Fact) string {
	if f.Fluent.IsFunction {
		return f.String()
	}
	return s(f.Fluent.Name, f.Args)
}

// Task grounds a theory that Suits. A fluent outside the slice of the goal and the costs is never read or changed, and
// has atoms only where the initial constraints need them. Derived atoms come last.
func Task(ctx context.Context, t *theory.Theory, goal theory.Formula, spell Spelling) (*task.Task, error) {
	return groundTask(ctx, t, goal, spell, func(a *theory.Action) []theory.Sense { return a.Senses })
}

// FullyObservableTask is Task for a theory that IsFullyObservable. No action senses, so an atom is kept only if it bears on
// the goal or the costs.
func FullyObservableTask(ctx context.Context, t *theory.Theory, goal theory.Formula, spell Spelling) (*task.Task, error) {
	return groundTask(ctx, t, goal, spell, func(*theory.Action) []theory.Sense { return nil })
}

func groundTask(ctx context.Context, t *theory.Theory, goal theory.Formula, spell Spelling, senses func(*theory.Action) []theory.Sense) (*task.Task, error) {
	g := newGrounder(new(meter.New(ctx, meter.Options{Interval: 1 << 12})), t, errTooLarge)
	kept := t.CostedSlice(goal)
	g.init(conjuncts(t), kept)
	g.closeTables()
	derived := slices.Concat(t.Strata(kept)...)
	for _, f := range derived {
		g.tables[f.Index].closed, g.tables[f.Index].static = true, false
	}
	operators := make([]operator, len(t.Actions))
	for i, a := range t.Actions {
		if !g.meter.Spend(100) {
			return nil, g.meter.Err()
		}
		operators[i] = operator{Action: a, pre: a.Possible(), rule: t.CostedRule(a, kept), senses: senses(a)}
		g.markChanged(&operators[i].rule)
	}
	g.reach(operators, derived)
	instances := 0
	for i := range operators {
		instances += operators[i].instances.Len()
	}
	if g.meter.Stop(limit.Afford(ctx, int64(instances)*actionBytes)); g.meter.Err() != nil {
		return nil, g.meter.Err()
	}
	g.task.Actions = make([]task.Action, 0, instances)
	for i := range operators {
		g.instantiate(&operators[i], spell)
	}
	g.task.Goal, g.task.HasCosts = g.formula(theory.Normal(goal), nil)(), t.HasCosts()
	if g.axioms(derived); g.meter.Err() != nil {
		return nil, g.meter.Err()
	}
	return g.prune(spell)
}

// actionBytes is the least that a ground action with an effect takes.
const actionBytes = int64(unsafe.Sizeof(task.Action{}) + unsafe.Sizeof(task.Effect{}))

type grounder struct {
	meter    *meter.Meter
	size     int   // see maxSize
	tooLarge error // what to say past it

	tables      []*table                  // by fluent
	rows        []*row                    // by atom
	slots       map[*theory.Variable]*int // the present value of each variable
	task        task.Task
	atoms       slab[task.Atom]    // for the lists of effects
	literals    slab[task.Literal] // for those of formulas
	effectLists slab[task.Effect]  // for those of actions
	buffer      []task.Atom

	readsDerived bool // something that has been compiled does

	choices
	universe // of the infinite sorts, of which a task has none
}

func newGrounder(m *meter.Meter, t *theory.Theory, tooLarge error) *grounder {
	g := &grounder{meter: m, tooLarge: tooLarge, slots: map[*theory.Variable]*int{}, universe: newUniverse(t)}
	for _, f := range t.Fluents {
		g.tables = append(g.tables, &table{fluent: f, byPlace: map[string][]*row{}, cells: map[string]*cell{}, static: true})
	}
	return g
}

func (g *grounder) markChanged(rule *theory.Rule) {
	rule.Walk(func(r *theory.Rule) {
		for _, atom := range slices.Concat(r.Adds, r.Dels) {
			g.tables[atom.Fluent.Index].static = false
		}
	})
}

// running is called by every loop, and is false once the work must stop.
func (g *grounder) running() bool {
	if g.size > maxSize {
		g.meter.Stop(g.tooLarge)
	}
	return g.meter.Spend(1)
}
