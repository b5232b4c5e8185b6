package testtask

import (
	"maps"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// Has reports whether an atom is true.
func (w World) Has(a task.Atom) bool { return w>>a&1 != 0 }

// Satisfies evaluates a formula.
func (w World) Satisfies(f task.Formula) bool { return f.Holds(w.Has) }

// Derive gives the derived atoms the values that the axioms define.
func Derive(t *task.Task, w World) World {
	top := 0
	for _, axiom := range t.Axioms {
		w, top = w&^(1<<axiom.Head), max(top, axiom.Stratum)
	}
	for stratum := 0; stratum <= top; {
		before := w
		for _, axiom := range t.Axioms {
			if axiom.Stratum == stratum && w.Satisfies(axiom.Body) {
				w |= 1 << axiom.Head
			}
		}
		if w == before {
			stratum++
		}
	}
	return w
}

// Derived applies Derive to each world.
func (b Belief) Derived(t *task.Task) (derived Belief) {
	for _, w := range b {
		derived = derived.with(Derive(t, w))
	}
	return derived
}

// Step is where an action leads if some of its branches are taken, and what it then costs.
type Step struct {
	To   World
	Cost int
}

// Steps has an entry for each way to take a branch of each of an action's choices, or none if its precondition fails.
func Steps(t *task.Task, w World, action int) (steps []Step) {
	a := t.Actions[action]
	if !w.Satisfies(a.Pre) {
		return nil
	}
	for _, chosen := range choices(a) {
		next, cost := w.after(a, chosen)
		if !t.HasCosts {
			cost = 1
		}
		steps = append(steps, Step{To: Derive(t, next), Cost: cost})
	}
	return steps
}

// Cost returns what a valid plan costs, in a task with one initial world and no choice.
func Cost(t *task.Task, plan task.Plan) (total int) {
	w := Initial(t)[0]
	for _, action := range plan {
		step := Steps(t, w, action)[0]
		w, total = step.To, total+step.Cost
	}
	return total
}

// Distances gives the least cost of a way to each world that some run reaches.
func Distances(t *task.Task) map[World]int {
	distances, queue := map[World]int{}, []World(Initial(t))
	for _, w := range queue {
		distances[w] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for action := range t.Actions {
			for _, step := range Steps(t, queue[0], action) {
				if old, isKnown := distances[step.To]; !isKnown || distances[queue[0]]+step.Cost < old {
					distances[step.To], queue = distances[queue[0]]+step.Cost, append(queue, step.To)
				}
			}
		}
	}
	return distances
}

// Cheapest returns the least cost of a plan, if there is one, in a task with one initial world and no choice.
func Cheapest(t *task.Task) (cost int, found bool) {
	for w, distance := range Distances(t) {
		if w.Satisfies(t.Goal) && (!found || distance < cost) {
			cost, found = distance, true
		}
	}
	return cost, found
}

// HasStrongCyclicPolicy reports whether an agent that always knows the world can keep the goal within reach for ever
// (Cimatti, Pistore, Roveri and Traverso, "Weak, strong, and strong cyclic planning via symbolic model checking", AIJ 2003).
func HasStrongCyclicPolicy(t *task.Task) bool {
	safe := slices.Collect(maps.Keys(Distances(t)))
	for {
		isUnsafe := func(s Step) bool { return !slices.Contains(safe, s.To) }
		hopeful := leastSet(safe, func(w World, isHopeful map[World]bool) bool {
			for action := range t.Actions {
				steps := Steps(t, w, action)
				if slices.ContainsFunc(steps, func(s Step) bool { return isHopeful[s.To] }) && !slices.ContainsFunc(steps, isUnsafe) {
					return true
				}
			}
			return w.Satisfies(t.Goal)
		})
		if len(hopeful) == len(safe) {
			return !slices.ContainsFunc(Initial(t), func(w World) bool { return !hopeful[w] })
		}
		safe = slices.Collect(maps.Keys(hopeful))
	}
}

// IsStrongCyclic runs a policy for an agent that always knows the world, whose edges go by When. It reports whether
// each action is possible, each outcome has an edge, the goal holds at each end, and an end is always within reach.
func IsStrongCyclic(t *task.Task, policy task.Policy) bool {
	type place struct {
		node  int
		world World
	}
	var places []place
	for _, w := range Initial(t) {
		places = append(places, place{world: w})
	}
	next := map[place][]place{}
	for at := 0; at < len(places); at++ {
		from, node := places[at], policy[places[at].node]
		if len(node.Next) == 0 {
			continue
		}
		for _, step := range Steps(t, from.world, node.Action) {
			i := slices.IndexFunc(node.Next, func(e task.Edge) bool {
				return step.To.Satisfies(task.Formula{Need: len(e.When), Literals: e.When})
			})
			if i < 0 {
				return false
			}
			to := place{node: node.Next[i].To, world: step.To}
			if next[from] = append(next[from], to); !slices.Contains(places, to) {
				places = append(places, to)
			}
		}
	}
	return len(places) == len(leastSet(places, func(p place, canEnd map[place]bool) bool {
		return len(policy[p.node].Next) == 0 && p.world.Satisfies(t.Goal) || slices.ContainsFunc(next[p], func(to place) bool { return canEnd[to] })
	}))
}

// leastSet returns the least set of candidates that has each one which belongs, given that set.
func leastSet[T comparable](candidates []T, belongs func(T, map[T]bool) bool) map[T]bool {
	set := map[T]bool{}
	for before := -1; before < len(set); {
		before = len(set)
		for _, c := range candidates {
			if !set[c] && belongs(c, set) {
				set[c] = true
			}
		}
	}
	return set
}
