package shortest

import (
	"errors"
	"math"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/heap"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// deadEnd is the distance of a belief that has no plan.
const deadEnd = math.MaxInt / 2

// projection is the task seen on a pattern: some atoms whose changes depend on no others. Preconditions on the
// others count as true, so every plan of the task is one of the projection.
type projection struct {
	*space
	kept    atoms
	origins []int   // by action, its index in the task
	prices  []int   // by action of the task
	images  []world // of the worlds of the task's space

	// A database that was too large stays so as the sample grows.
	jointTooLarge, singleTooLarge bool
	joint                         *patternDatabase           // from the whole sample
	singles                       map[world]*patternDatabase // by initial world
}

// projections returns one for each set of atoms that a conjunct of the goal depends on, and one on all.
func projections(t *task.Task, prices []int, m *meter.Meter) ([]*projection, error) {
	causes := make([][]*task.Formula, len(t.Atoms))
	all := newAtoms(len(t.Atoms))
	for a := range t.Atoms {
		all.set(task.Atom(a), true)
	}
	for _, action := range t.Actions {
		for i, e := range action.Effects {
			for _, a := range e.Changed() {
				causes[a] = append(causes[a], &action.Effects[i].Cond)
			}
		}
	}
	var found []*projection
	seen, limit := map[string]bool{string(all): true}, m.Spent()+totalBudget
	for _, conjunct := range conjuncts(&t.Goal) {
		kept := newAtoms(len(t.Atoms))
		for todo := []*task.Formula{&conjunct}; len(todo) > 0; todo = todo[1:] {
			m.Add(1)
			todo[0].Each(func(l task.Literal) {
				if !kept.has(l.Atom()) {
					kept.set(l.Atom(), true)
					todo = append(todo, causes[l.Atom()]...)
				}
			})
		}
		if !seen[string(kept)] {
			seen[string(kept)] = true
			found = append(found, project(t, prices, kept, m))
		}
		if !m.Spend(1) {
			return nil, m.Err()
		} else if m.Spent() > limit {
			break
		}
	}
	return append(found, project(t, prices, all, m)), nil
}

func conjuncts(f *task.Formula) []task.Formula {
	if !f.IsConjunction() {
		return []task.Formula{*f}
	}
	return slices.Concat(f.Parts, seq.Map(f.Literals, task.Literal.Formula))
}

func project(t *task.Task, prices []int, kept atoms, m *meter.Meter) *projection {
	relax := func(l task.Literal) task.Formula {
		if kept.has(l.Atom()) {
			return l.Formula()
		}
		return task.Const(true)
	}
	only := func(all []task.Atom) (some []task.Atom) {
		for _, a := range all {
			if kept.has(a) {
				some = append(some, a)
			}
		}
		return some
	}
	p := &projection{kept: kept, prices: prices, singles: map[world]*patternDatabase{}}
	var actions []task.Action
	for i, action := range t.Actions {
		var effects []task.Effect
		for _, e := range action.Effects {
			if e.Adds, e.Dels = only(e.Adds), only(e.Dels); len(e.Adds)+len(e.Dels) > 0 {
				effects = append(effects, e)
			}
		}
		m.Add(len(action.Effects))
		if len(effects) > 0 {
			actions = append(actions, task.Action{Pre: action.Pre.Map(relax), Effects: effects, Choices: action.Choices})
			p.origins = append(p.origins, i)
		}
	}
	goal := t.Goal.Map(relax)
	p.space = newSpace(m, actions, &goal)
	return p
}

// image projects a belief of the task's space, into the buffer's memory.
func (p *projection) image(buffer belief, from *space, b belief) belief {
	image := buffer[:0]
	for _, w := range b {
		for len(p.images) <= int(w) {
			p.images = append(p.images, -1)
		}
		if p.images[w] < 0 {
			a := slices.Clone(from.worlds[w].atoms)
			for i := range a {
				a[i] &= p.kept[i]
			}
			p.images[w] = p.intern(a)
		}
		image = append(image, p.images[w])
	}
	p.meter.Add(len(b))
	return sortedSet(image)
}

// patternDatabase (Edelkamp, ECP 2001) gives the exact distances of all the beliefs that a projection reaches from one.
type patternDatabase struct {
	numbers   map[string]int32
	distances []int
	useful    []int // the task's actions that ever lessen a distance
}

// distance is 0 for a belief that is not in the database.
func (t *patternDatabase) distance(b belief) int {
	var buffer [64]byte
	if i, known := t.numbers[string(b.appendKey(buffer[:0]))]; known {
		return t.distances[i]
	}
	return 0
}

type arc struct{ from, action int32 }

// explore builds the database for a belief, or returns nil if that takes more work than the budget.
func (p *projection) explore(start belief, budget int) (*patternDatabase, error) {
	t := &patternDatabase{numbers: map[string]int32{string(start.appendKey(nil)): 0}}
	beliefs, into, limit := []belief{start}, [][]arc{nil}, p.meter.Spent()+int64(budget)
	var next belief
	var key []byte
	for from := int32(0); int(from) < len(beliefs); from++ {
		for action := range p.actions {
			var err error
			if next, err = p.after(next, beliefs[from], action); errors.Is(err, ErrTooManyOutcomes) || err == nil && p.meter.Spent() > limit {
				return nil, nil
			} else if err != nil {
				return nil, err
			} else if len(next) == 0 || slices.Equal(next, beliefs[from]) {
				continue
			}
			key = next.appendKey(key[:0])
			to, known := t.numbers[string(key)]
			p.meter.Add(8)
			if !known {
				to = int32(len(beliefs))
				t.numbers[string(key)] = to
				beliefs = append(beliefs, slices.Clone(next))
				into = append(into, nil)
			}
			into[to] = append(into[to], arc{from: from, action: int32(action)})
		}
	}
	p.measure(t, beliefs, into)
	return t, nil
}

// measure is Dijkstra's algorithm, backward from the goal.
func (p *projection) measure(t *patternDatabase, beliefs []belief, into [][]arc) {
	t.distances = slices.Repeat([]int{deadEnd}, len(beliefs))
	var queue heap.Radix
	for i, b := range beliefs {
		if p.isGoal(b) {
			t.distances[i] = 0
			queue.Push(0, int32(i))
		}
	}
	for queue.Len() > 0 {
		distance, to := queue.Pop()
		if distance > t.distances[to] {
			continue
		}
		for _, a := range into[to] {
			if further := distance + p.prices[p.origins[a.action]]; further < t.distances[a.from] {
				t.distances[a.from] = further
				queue.Push(further, a.from)
			}
		}
	}
	useful := make([]bool, len(p.actions))
	for to, arcs := range into {
		for _, a := range arcs {
			if t.distances[to] < t.distances[a.from] && !useful[a.action] {
				useful[a.action], t.useful = true, append(t.useful, p.origins[a.action])
			}
		}
	}
}
