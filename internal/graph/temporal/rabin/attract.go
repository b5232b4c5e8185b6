package rabin

import "slices"

// A vertex is looked at again once for every fewEdges of its edges that are won, which keeps the time linear.
const fewEdges = 256

// repel bars some steps, and gives the environment every vertex from which it can force one that is barred.
func (a *arena) repel(barred []int32) {
	for len(barred) > 0 {
		s := &a.steps[barred[len(barred)-1]]
		barred = barred[:len(barred)-1]
		owner := &a.vertices[s.owner]
		if s.isBarred || owner.status != open {
			continue
		}
		if s.isBarred = true; !s.isEvent {
			owner.moves--
		}
		if s.isEvent || owner.moves == 0 {
			owner.status = lost
			a.open--
			barred = append(barred, a.stepsInto(s.owner)...)
		}
	}
}

func (v *vertex) isForced() bool { return v.status == open && v.threats == 0 && v.exit != none }

// forced returns the vertices from which the agent can force the next step into what it has won.
func (a *arena) forced() []int32 {
	return slices.DeleteFunc(a.having(open), func(v int32) bool { return !a.vertices[v].isForced() })
}

// attract gives the agent some open vertices, at each of which any move that is not barred will do, and their attractor.
func (sv *solver) attract(a *arena, vertices []int32) {
	sv.choose(a, vertices)
	sv.win(a, vertices)
}

// choose sets the strategy at such vertices.
func (sv *solver) choose(a *arena, vertices []int32) {
	for _, v := range vertices {
		sv.strategy.set(a.vertices[v].state, a.bestMove(v))
	}
}

// bestMove returns the edge of a move that is not barred: one that must make progress, or else one that may, or else
// one that disturbs nothing while the agent waits.
func (a *arena) bestMove(v int32) (edge int32) {
	best := -1
	for i := range a.options(v) {
		s, outcomes, merit := &a.steps[i], a.outcomesOf(i), 0
		switch {
		case s.isEvent:
			continue
		case int(s.pending) < len(outcomes):
			return s.edge
		case len(outcomes) == 1 && outcomes[0] == v:
			merit = 1
		}
		if merit > best {
			best, edge = merit, s.edge
		}
	}
	return edge
}

// win gives the agent some distinct open vertices whose strategy is set, and then every vertex from which it can force the play
// into what it has won, nearest first. It takes the list over.
func (sv *solver) win(a *arena, queue []int32) {
	for _, v := range queue {
		a.vertices[v].status = won
	}
	for i := 0; i < len(queue) && sv.work.Spend(len(a.stepsInto(queue[i]))+1); i++ {
		for _, entry := range a.stepsInto(queue[i]) {
			s := &a.steps[entry]
			owner := &a.vertices[s.owner]
			if owner.status != open || s.isBarred {
				continue
			}
			if s.pending--; s.pending == 0 && s.isEvent {
				owner.threats--
			} else if s.pending == 0 && owner.exit == none {
				owner.exit = entry
				a.touch(s.owner)
			}
			if owner.isForced() {
				owner.status = won
				sv.strategy.set(owner.state, a.steps[owner.exit].edge)
				queue = append(queue, s.owner)
			} else if owner.touches++; int(owner.touches)*fewEdges >= a.degree(s.owner) {
				a.touch(s.owner)
			} else if owner.touches == 1 {
				a.deferred = append(a.deferred, s.owner)
			}
		}
	}
	a.open -= len(queue)
}

func (a *arena) touch(v int32) {
	if own := &a.vertices[v]; own.status == open && !own.isTouched {
		own.isTouched = true
		a.touched = append(a.touched, v)
	}
}
