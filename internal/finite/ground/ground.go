// Package ground turns a theory over finite sorts into a planning task, and any theory into a system for model checking.
//
// The initial formula is split into plain facts and constraints (init.go), with a table of tuples for each fluent
// (table.go). Actions (action.go, effect.go, choice.go) and formulas (formula.go) are compiled to closures, which ground
// them for the present values of their variables. Variables are bound by joins on the static fluents, those that no action
// changes (join.go). Last the task is pruned (prune.go): by relaxed reachability, and then by relevance to the goal.
//
// A function has an atom for each of its tuples. A term becomes a list of its values, each with a condition
// (term.go), and a count or a long sum becomes a number in unary (tally.go). That suits only small ranges; scope.go
// says which theories can be ground, and which are worth it.
//
// Fast Downward's translator (Helmert, "Concise finite-domain representations for PDDL planning tasks", AIJ 2009)
// finds what is reachable while it grounds. Here that comes afterwards, so maxSize counts what is pruned too.
//
// A system (system.go) is made of a Problem (problem.go) by the same closures, from the initial states of start.go. It
// is not pruned by relevance, its joins also run over sparse relations that change (envelope.go), and its steps are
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

// Task grounds a theory that IsFinite. A fluent outside the goal's slice is never read or changed, and has atoms
// only where the initial constraints need them.
func Task(ctx context.Context, t *theory.Theory, goal theory.Formula, spell Spelling) (*task.Task, error) {
	g := newGrounder(new(meter.New(ctx, meter.Options{Interval: 1 << 12})), t, errTooLarge)
	kept := t.Slice(goal)
	g.init(conjuncts(t), kept)
	var rules []theory.Rule
	for _, a := range t.Actions {
		rules = append(rules, t.Rule(a, kept))
		g.markChanged(&rules[a.Index])
	}
	for i, a := range t.Actions {
		g.action(a, &rules[i])
	}
	g.task.Goal = g.formula(theory.Normal(goal), nil)()
	if g.meter.Err() != nil {
		return nil, g.meter.Err()
	}
	return g.prune(spell)
}

type grounder struct {
	meter    *meter.Meter
	size     int   // see maxSize
	tooLarge error // what to say past it

	tables []*table                  // by fluent
	rows   []*row                    // by atom
	slots  map[*theory.Variable]*int // the present value of each variable
	task   task.Task
	moves  []theory.Move // by action of the task

	choices
	universe // of the infinite sorts, of which a task has none
}

func newGrounder(m *meter.Meter, t *theory.Theory, tooLarge error) *grounder {
	g := &grounder{meter: m, tooLarge: tooLarge, slots: map[*theory.Variable]*int{}, universe: newUniverse(t)}
	for _, f := range t.Fluents {
		g.tables = append(g.tables, &table{fluent: f, byKey: map[string]*row{}, byPlace: map[string][]*row{}, cells: map[string]*cell{}, static: true})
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
