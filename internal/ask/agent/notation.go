package agent

import (
	"context"
	"sort"

	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/support/source"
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

// LoadTask reads a PDDL task, for planning and replay. It also returns the task as it was read.
func LoadTask(ctx context.Context, domain, problem *source.File) (*Model, *pddl.Task, error) {
	t, err := pddl.Read(ctx, domain, problem, "")
	if err != nil {
		return nil, nil, err
	}
	m := newModel(t.Module, problem, pddlNotation{t})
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
