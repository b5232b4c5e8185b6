package factored

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/symbolic/product"
)

// outcome is a belief after a step, and what was sensed on the way, under the names from before it was settled.
type outcome struct {
	settled
	sensed []theory.Object
}

// branch is some worlds in the middle of a step, with what they have sensed so far.
type branch struct {
	*belief
	sensed []theory.Object
}

// do returns the outcomes of a ground action that isStep, in order. If wanted is set, it follows only the values that
// this accepts, which is given the place of each among what is sensed.
func (e *engine) do(b *belief, m theory.Move, wanted func(place int, value theory.Object) bool) (outcomes []outcome) {
	a := e.schemas[m.Action.Index]
	if b = e.introduce(b, m.Args); a.Kind == theory.Exogenous {
		b = e.where(b, in(e, b, a.possible, m.Args))
	}
	branches := []branch{{belief: b, sensed: make([]theory.Object, len(a.senses))}}
	sense := func(after bool) {
		for i, s := range a.Senses {
			if s.After == after {
				branches = e.split(branches, m, i, wanted)
			}
		}
	}
	sense(false)
	for i := range branches {
		if a.changes { // or else the branch need not be loaded
			branches[i].belief = e.after(branches[i].belief, in(e, branches[i].belief, a.effects, m.Args))
		}
	}
	sense(true)
	if e.err != nil {
		return nil
	}
	slices.SortFunc(branches, func(x, y branch) int { return compareSensed(m.Action, x.sensed, y.sensed) })
	for _, each := range branches {
		outcomes = append(outcomes, outcome{settled: e.settle(e.close(each.belief)), sensed: each.sensed})
	}
	return outcomes
}

// compareSensed orders outcomes as listed beliefs do: truths alone count as a binary number whose lowest bit is the first.
func compareSensed(a *theory.Action, x, y []theory.Object) int {
	if !slices.ContainsFunc(a.Senses, func(s theory.Sense) bool { return s.Term != nil }) {
		for i := range slices.Backward(x) {
			if x[i] != y[i] {
				return x[i].Compare(y[i])
			}
		}
	}
	return slices.CompareFunc(x, y, theory.Object.Compare)
}

// after applies effects that have just been ground in a belief.
func (e *engine) after(b *belief, effects *task.Action) *belief {
	return e.with(b, func(ctx context.Context) (*product.Set, error) { return b.After(ctx, effects, e.frame.Fact) })
}

// split divides branches by one thing that a move senses. To sense an unknown individual is to give it a new name.
func (e *engine) split(branches []branch, m theory.Move, place int, wanted func(int, theory.Object) bool) (parts []branch) {
	for _, whole := range branches {
		add := func(value theory.Object, worlds *belief) {
			if worlds != nil {
				parts = append(parts, branch{belief: worlds, sensed: slices.Clone(whole.sensed)})
				parts[len(parts)-1].sensed[place] = value
			}
		}
		var name theory.Object
		var christened *belief
		for _, c := range in(e, whole.belief, e.schemas[m.Action.Index].senses[place], m.Args) {
			value := c.Value
			if value.Kind == theory.Anonymous {
				value = nextName(whole.names, value.Sort)
			}
			if wanted != nil && !wanted(place, value) {
				continue
			} else if worlds := e.where(whole.belief, c.When); value == c.Value {
				add(value, worlds)
			} else if worlds != nil {
				name, christened = value, e.union(christened, e.christen(worlds.withName(value.Sort), c.Value, value))
			}
		}
		add(name, christened)
	}
	return parts
}
