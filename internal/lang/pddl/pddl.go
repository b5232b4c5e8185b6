// Package pddl reads classical, conformant, nondeterministic and contingent planning tasks, and lowers them to theories.
//
// The language is the ADL fragment of PDDL (McDermott and others, "PDDL: The Planning Domain Definition Language",
// 1998), with action costs, derived predicates, and the oneof, unknown, :observe and :sensor of the benchmarks for
// planning under uncertainty.
//
// A task is parsed into lists (list.go), checked into a model (reader.go, declare.go, action.go, body.go, cost.go,
// derived.go, init.go, types.go, implied.go), given the sensing that shows its outcomes (outcomes.go) and finite sorts
// (sorts.go), and lowered to a syntax tree (lower*.go) whose spans are in the PDDL files. That one tree is both resolved
// and printed. move.go, literal.go and schedule.go read the plans and policies that other planners write.
package pddl

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Task is a domain and a problem as a theory. It is safe for concurrent use.
type Task struct {
	Module *resolve.Module
	// Goal is the formula of :goal, as it is written.
	Goal string
	// FirstConstraint is the index in Theory.Init at which the oneof and or items of :init begin. What comes
	// before it says which atoms may be true and which are known, and always has a world.
	FirstConstraint int
	// Mismatches are a few places where the types do not match. They are allowed, but may be why there is no plan.
	Mismatches source.Errors
	// Outcomes is the reading that was used. It is empty if no effect has a oneof.
	Outcomes result.Outcomes
	// HasOneState says that :init only lists literals.
	HasOneState bool
	// CostScale is the power of ten by which the theory's costs exceed the task's, so that they are whole.
	CostScale int

	tree       *syntax.File
	valueScale int               // that of the values of functions, which is CostScale if there are costs
	spelling   map[string]string // the PDDL name for each name in the tree
	names      map[string]string // the inverse, for predicates and objects
	objects    table[*term]
	predicates table[*predicate]
	actions    map[string][]*action
	schemas    map[*action]*theory.Action
	fluents    map[*predicate]*theory.Fluent
	constants  map[string]theory.Object // by PDDL name
}

// Read lowers a task to a theory. It reports every independent fault in the files as source.Errors. If outcomes is
// empty, they are seen in a FOND task and unseen in any other.
func Read(ctx context.Context, domain, problem *source.File, outcomes result.Outcomes) (*Task, error) {
	m, err := readModel(ctx, domain, problem)
	if err != nil {
		return nil, err
	}
	if outcomes = m.reading(outcomes); outcomes == result.OutcomesSeen {
		if err := m.seeOutcomes(ctx); err != nil {
			return nil, err
		}
	}
	l := lower(ctx, m)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tree := new(l.tree)
	module, err := resolve.Tree(tree)
	if faults, ok := errors.AsType[source.Errors](err); ok {
		// The model has been checked, so only a limit of size is left to fail. Its hint is about Ken's language.
		faults[0].Message, faults[0].Hint = "this task does not fit in a theory: "+faults[0].Message, ""
		return nil, faults[:1]
	} else if err != nil {
		return nil, err
	}
	t := &Task{
		Module: module, Goal: m.goalSpan.File.Text[m.goalSpan.Offset:m.goalSpan.End], FirstConstraint: l.firstConstraint, Mismatches: m.mismatches,
		Outcomes: outcomes, HasOneState: m.init.isCertain(), CostScale: m.costScale(), tree: tree, valueScale: scale(m.places),
	}
	t.index(l)
	return t, nil
}

// index ties the names of the task to the parts of its theory.
func (t *Task) index(l *lowering) {
	t.schemas, t.fluents, t.constants = map[*action]*theory.Action{}, map[*predicate]*theory.Fluent{}, map[string]theory.Object{}
	for i, a := range l.possibleActions() {
		t.schemas[a] = t.Module.Theory.Actions[i]
	}
	for _, p := range l.predicates.all {
		if name := l.names.name(p.name); p.used { // an unused one gets a name too, so that it can be spelt
			t.fluents[p] = t.Module.Fluent(name)
		}
	}
	for _, o := range l.objects.all {
		t.constants[o.name] = t.Module.Constant(l.names.name(o.name)).Object()
	}
	t.spelling, t.names, t.objects, t.predicates, t.actions = l.spelling(), l.names.given, l.objects, l.predicates, l.namesakes
}

// Text prints the theory in Ken's language.
func (t *Task) Text() string { return format.File(t.tree) }

// Spell writes an action or a fact of the theory in PDDL, as in (move r1 i1 dock) or (= (length a b) 3).
func (t *Task) Spell(name string, args []theory.Object) string {
	if last := len(args) - 1; last >= 0 && args[last].Sort == theory.Integers {
		value := strconv.FormatFloat(float64(args[last].Index)/float64(t.valueScale), 'f', -1, 64)
		return "(= " + t.Spell(name, args[:last]) + " " + value + ")"
	}
	var b strings.Builder
	b.WriteByte('(')
	b.WriteString(t.spelling[name])
	for _, arg := range args {
		b.WriteByte(' ')
		b.WriteString(t.spelling[arg.String()])
	}
	b.WriteByte(')')
	return b.String()
}
