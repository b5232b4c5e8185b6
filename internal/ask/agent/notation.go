package agent

import (
	"context"
	"sort"
	"sync"

	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// kenNotation writes move(R1, I1, Dock).
type kenNotation struct{ *resolve.Module }

func (kenNotation) Spell(name string, args []theory.Object) string { return theory.Call(name, args) }

func (n kenNotation) Move(text string) (theory.Move, []theory.Object, error) { return n.Step(text) }

// pddlNotation writes (move r1 i1 dock).
type pddlNotation struct{ *pddl.Task }

func (n pddlNotation) Move(text string) (theory.Move, []theory.Object, error) {
	move, err := n.Task.Move(text)
	return move, nil, err
}

// restatedNotation is that of a task, for its theory with another init. It reads by way of Ken's names, which the two share.
type restatedNotation struct {
	pddlNotation
	own kenNotation
}

func (n restatedNotation) Move(text string) (theory.Move, []theory.Object, error) {
	move, _, err := n.pddlNotation.Move(text)
	if err != nil {
		return move, nil, err
	}
	return n.own.Move(move.String())
}

func (n restatedNotation) Literal(text string) (theory.Fact, bool, error) {
	fact, holds, err := n.pddlNotation.Literal(text)
	if err == nil && fact.Fluent.Index != pddl.Absent {
		fact, _, err = n.own.Literal(fact.String())
	}
	return fact, holds, err
}

func (m *Model) isTask() bool { return m.solvable != nil }

// text returns the theory in Ken's language.
func (m *Model) text() *source.File {
	if m.isTask() {
		return m.converted()
	}
	return m.file
}

// writtenGoal returns the file's goal in the language of the file.
func (m *Model) writtenGoal() string {
	if task, ok := m.notation.(pddlNotation); ok {
		return task.Goal
	}
	return m.GoalText()
}

// explainNames tells the author of a faulty formula about a PDDL task how to write one.
func (m *Model) explainNames(err error) error {
	if !m.isTask() {
		return err
	}
	return withHint(err, "a formula is in Ken's language, with the names that `ken convert` prints: (on-table a) is on_table(a), and the goal is "+m.GoalText())
}

// LoadTask reads a PDDL task, in its default reading if outcomes is empty. It also returns the task as it was read.
func LoadTask(ctx context.Context, domain, problem *source.File, outcomes result.Outcomes) (*Model, *pddl.Task, error) {
	t, err := pddl.Read(ctx, domain, problem, outcomes)
	if err != nil {
		return nil, nil, err
	}
	m := newModel(t.Module, problem, pddlNotation{t})
	m.outcomes = t.Outcomes
	m.converted = sync.OnceValue(func() *source.File { return &source.File{Name: problem.Name, Text: t.Text()} })
	m.adoptSolvable()
	if hasWorld, err := certify.Satisfiable(ctx, m.Theory); err == nil && !hasWorld {
		return nil, nil, contradiction(ctx, t).Errorf("this :init contradicts itself, so there is no initial world").
			WithHint("this item cannot hold together with the others").Alone()
	}
	return m, t, nil
}

// contradiction finds, by bisection, the constraint with which an :init that has no world loses its last one.
func contradiction(ctx context.Context, t *pddl.Task) source.Pos {
	all := t.Module.Theory.Init
	first := t.FirstConstraint
	culprit := sort.Search(len(all)-first-1, func(i int) bool {
		prefix := *t.Module.Theory
		prefix.Init = all[:first+i+1]
		hasWorld, err := certify.Satisfiable(ctx, &prefix)
		return err == nil && !hasWorld
	})
	return all[first+culprit].Pos
}

// MayMeanSeen reports whether a PDDL task is read with unseen outcomes, although it has a known initial state and observes
// nothing, as those that are written for seen ones do.
func (m *Model) MayMeanSeen() bool {
	return m.outcomes == result.OutcomesUnseen && !m.senses() && m.notation.(pddlNotation).HasOneState
}
