// Package testtask is the reference semantics of a planning task, against which the planners are tested. A belief
// is an explicit list of worlds, and a world one machine word, so a task may have at most 64 atoms, few of them
// unknown at the start. world.go runs single worlds, with axioms and costs, and random.go makes tasks. system.go runs a
// task.System, of any size, one state at a time.
package testtask

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// World has a bit for each atom, derived ones included.
type World uint64

func worldOf(atoms []task.Atom) (w World) {
	for _, a := range atoms {
		w |= 1 << a
	}
	return w
}

// Belief lists worlds in order, once each.
type Belief []World

// Initial returns the worlds in which a task may start.
func Initial(t *task.Task) Belief {
	b := Belief{worldOf(t.True)}
	for _, a := range t.Open {
		for _, w := range b {
			b = append(b, w|1<<a)
		}
	}
	b = b.Derived(t)
	return slices.DeleteFunc(b, func(w World) bool { return !w.Satisfies(task.All(t.Constraints...)) })
}

// Knows reports whether a formula is true in every world.
func (b Belief) Knows(f task.Formula) bool {
	return !slices.ContainsFunc(b, func(w World) bool { return !w.Satisfies(f) })
}

// Outcome is a belief after an action, and what was sensed on the way.
type Outcome struct {
	Sensed []bool
	Belief Belief
}

// Outcomes groups the worlds after an action by what is sensed. It knows no axioms.
func (b Belief) Outcomes(a task.Action) (outcomes []Outcome) {
	for _, chosen := range choices(a) {
		for _, w := range b {
			next, _ := w.after(a, chosen)
			var sensed []bool
			for _, s := range a.Senses {
				sensed = append(sensed, s.After && next.Satisfies(s.Formula) || !s.After && w.Satisfies(s.Formula))
			}
			i := slices.IndexFunc(outcomes, func(o Outcome) bool { return slices.Equal(o.Sensed, sensed) })
			if i < 0 {
				i = len(outcomes)
				outcomes = append(outcomes, Outcome{Sensed: sensed})
			}
			outcomes[i].Belief = outcomes[i].Belief.with(next)
		}
	}
	return outcomes
}

// After returns the worlds after an action, for an agent that senses nothing. Derived atoms keep their old values.
func (b Belief) After(a task.Action) (next Belief) {
	for _, chosen := range choices(a) {
		for _, w := range b {
			to, _ := w.after(a, chosen)
			next = next.with(to)
		}
	}
	return next
}

func (b Belief) with(w World) Belief {
	if i, there := slices.BinarySearch(b, w); !there {
		return slices.Insert(b, i, w)
	}
	return b
}

// choices lists the ways to take one branch of each of an action's choices.
func choices(a task.Action) [][]int {
	ways := [][]int{nil}
	for _, n := range a.Choices {
		var longer [][]int
		for i := range n * len(ways) {
			longer = append(longer, append(slices.Clone(ways[i/n]), i%n))
		}
		ways = longer
	}
	return ways
}

// after applies the effects of the chosen branches, and adds up their costs. An add wins over a delete.
func (w World) after(a task.Action, chosen []int) (next World, cost int) {
	var adds, dels World
	for _, e := range a.Effects {
		if w.Satisfies(e.Cond) && !slices.ContainsFunc(e.Branches, func(b task.Branch) bool { return chosen[b.Choice] != b.Number }) {
			adds, dels, cost = adds|worldOf(e.Adds), dels|worldOf(e.Dels), cost+e.Cost
		}
	}
	return w&^dels | adds, cost
}

// IsValid reports whether a plan is executable and reaches the goal in every world.
func IsValid(t *task.Task, plan task.Plan) bool {
	b := Initial(t)
	for _, i := range plan {
		if !b.Knows(t.Actions[i].Pre) {
			return false
		}
		b = b.After(t.Actions[i]).Derived(t)
	}
	return b.Knows(t.Goal)
}

// Plans lists a shortest plan to each belief that knows the goal, by breadth-first search. It stops once it has
// generated maxBeliefs beliefs.
func Plans(t *task.Task, maxBeliefs int) (found []task.Plan) {
	beliefs := []Belief{Initial(t)}
	plans := []task.Plan{{}} // one to each belief
	seen := map[string]bool{fmt.Sprint(beliefs[0]): true}
	for at := 0; at < len(beliefs) && len(beliefs) < maxBeliefs; at++ {
		if beliefs[at].Knows(t.Goal) {
			found = append(found, plans[at])
		}
		for i, a := range t.Actions {
			if !beliefs[at].Knows(a.Pre) {
				continue
			}
			next := beliefs[at].After(a).Derived(t)
			if key := fmt.Sprint(next); !seen[key] {
				seen[key] = true
				beliefs = append(beliefs, next)
				plans = append(plans, append(slices.Clone(plans[at]), i))
			}
		}
	}
	return found
}
