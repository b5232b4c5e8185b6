package rabin

import (
	"iter"

	"ken.example/ken/internal/graph/space"
)

// arena is a game on some of the states. A part of a game is a copy, so that work on it costs no more than its own size.
//
// Once it is sealed, the agent can keep every play from an open vertex among those that are open or won.
type arena struct {
	vertices []vertex
	steps    []step  // of each vertex in turn, events first
	outcomes []int32 // of each step in turn, one for each edge of the graph: a vertex, toWon or toLost
	// The steps with an outcome at v are entries[firstEntry[v]:firstEntry[v+1]].
	firstEntry, entries []int32
	// components has, once it is needed, the number of each vertex's strongly connected one, or none if it is on no cycle.
	components []int32

	open int // how many vertices are
	// touched lists the vertices to be looked at again, as an outcome of theirs has been won. Those with many edges
	// wait in deferred until enough have.
	touched, deferred []int32
}

// These outcomes leave the arena.
const (
	toWon  = -1
	toLost = -2
)

const none = -1

// What an arena takes at most, and the solver beside it.
const (
	bytesPerEdge   = 32
	bytesPerVertex = 64
)

type status uint8

const (
	open status = iota
	won
	lost
)

type vertex struct {
	state     space.State
	origin    int32 // in the arena that this one is a part of
	firstStep int32

	threats int32 // how many events have an outcome that is not won
	moves   int32 // how many are not barred
	exit    int32 // the first move to have had all its outcomes won, or none

	place   int32 // in a list that is being made, or none
	touches int32 // since it was last looked at
	suspect int32 // the last strong requirement whose search came by, or none

	status    status
	isTouched bool
}

// step is a move, a stay or an event.
type step struct {
	owner        int32
	edge         int32 // its first, among the Edges of the state; or space.Stay
	firstOutcome int32
	pending      int32 // how many outcomes are not won
	label        space.Mark
	isEvent      bool
	isBarred     bool // some outcome is lost
}

func newArena(vertices, steps, outcomes int) *arena {
	return &arena{vertices: make([]vertex, 0, vertices), steps: make([]step, 0, steps), outcomes: make([]int32, 0, outcomes)}
}

func (a *arena) addVertex(s space.State, origin int32) {
	a.vertices = append(a.vertices, vertex{state: s, origin: origin, firstStep: int32(len(a.steps)), exit: none, place: none, suspect: none})
}

// addStep gives the last vertex a step like s, whose outcomes are those appended next.
func (a *arena) addStep(s step) {
	a.steps = append(a.steps, step{
		owner: int32(len(a.vertices) - 1), firstOutcome: int32(len(a.outcomes)),
		edge: s.edge, label: s.label, isEvent: s.isEvent,
	})
}

// stepsOf returns the range of a vertex's steps, of which it has at least one.
func (a *arena) stepsOf(v int32) (from, to int32) {
	if int(v)+1 == len(a.vertices) {
		return a.vertices[v].firstStep, int32(len(a.steps))
	}
	return a.vertices[v].firstStep, a.vertices[v+1].firstStep
}

// span returns the outcomes of a range of steps.
func (a *arena) span(from, to int32) []int32 {
	if int(to) == len(a.steps) {
		return a.outcomes[a.steps[from].firstOutcome:]
	}
	return a.outcomes[a.steps[from].firstOutcome:a.steps[to].firstOutcome]
}

func (a *arena) outcomesOf(step int32) []int32 { return a.span(step, step+1) }

func (a *arena) degree(v int32) int { return len(a.span(a.stepsOf(v))) }

// isOpen reports whether an outcome is an open vertex.
func (a *arena) isOpen(v int32) bool { return v >= 0 && a.vertices[v].status == open }

// events yields the events of a vertex.
func (a *arena) events(v int32) iter.Seq2[int32, *step] {
	return func(yield func(int32, *step) bool) {
		for i, end := a.stepsOf(v); i < end && a.steps[i].isEvent; i++ {
			if !yield(i, &a.steps[i]) {
				return
			}
		}
	}
}

// options yields the events of an open vertex, and the moves that the agent need consider. None is better than an exit.
func (a *arena) options(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		exit := a.vertices[v].exit
		for i, end := a.stepsOf(v); i < end; i++ {
			if s := &a.steps[i]; !s.isEvent && exit != none {
				yield(exit)
				return
			} else if !s.isBarred && !yield(i) {
				return
			}
		}
	}
}

// having returns the vertices with a status.
func (a *arena) having(s status) (vertices []int32) {
	for v := range a.vertices {
		if a.vertices[v].status == s {
			vertices = append(vertices, int32(v))
		}
	}
	return vertices
}

// origins replaces some vertices by those that they are copies of.
func (a *arena) origins(vertices []int32) []int32 {
	for i, v := range vertices {
		vertices[i] = a.vertices[v].origin
	}
	return vertices
}

// seal counts and indexes the steps, and gives the environment its attractor to the outcomes that are lost.
func (a *arena) seal() {
	a.open = len(a.vertices)
	next := make([]int32, len(a.vertices)+2) // shifted by one, so that filling entries turns it into firstEntry
	var barred []int32
	for i := range int32(len(a.steps)) {
		s := &a.steps[i]
		for _, to := range a.outcomesOf(i) {
			if to != toWon {
				s.pending++
			}
			if to >= 0 {
				next[to+2]++
			} else if to == toLost {
				barred = append(barred, i)
			}
		}
		switch owner := &a.vertices[s.owner]; {
		case !s.isEvent:
			if owner.moves++; s.pending == 0 && owner.exit == none {
				owner.exit = i
			}
		case s.pending > 0:
			owner.threats++
		}
	}
	for v := 1; v < len(next); v++ {
		next[v] += next[v-1]
	}
	a.entries = make([]int32, next[len(next)-1])
	for i := range int32(len(a.steps)) {
		for _, to := range a.outcomesOf(i) {
			if to >= 0 {
				a.entries[next[to+1]] = i
				next[to+1]++
			}
		}
	}
	a.firstEntry = next
	a.repel(barred)
}

func (a *arena) stepsInto(v int32) []int32 { return a.entries[a.firstEntry[v]:a.firstEntry[v+1]] }

// part returns the game on some distinct open vertices, in which the agent loses by leaving for any other that is open.
func (sv *solver) part(a *arena, vertices []int32) *arena {
	steps, outcomes := 0, 0
	for i, v := range vertices {
		a.vertices[v].place = int32(i)
		from, to := a.stepsOf(v)
		steps, outcomes = steps+int(to-from), outcomes+a.degree(v)
	}
	defer a.forgetPlaces(vertices)
	if !sv.work.Spend(outcomes) {
		return &arena{}
	}
	p := newArena(len(vertices), steps, outcomes)
	for _, v := range vertices {
		p.addVertex(a.vertices[v].state, v)
		for i := range a.options(v) {
			p.addStep(a.steps[i])
			for _, to := range a.outcomesOf(i) {
				switch {
				case !a.isOpen(to):
					to = toWon
				case a.vertices[to].place == none:
					to = toLost
				default:
					to = a.vertices[to].place
				}
				p.outcomes = append(p.outcomes, to)
			}
		}
	}
	p.seal()
	return p
}

// reach returns the open vertices that some seeds lead to, by way of those admitted. It takes about so many edges for
// each edge of a seed, if that is positive, and reports whether it left any vertex out for that reason.
func (sv *solver) reach(a *arena, seeds []int32, spread int, admits func(v int32) bool) (reached []int32, isCut bool) {
	const refused = none - 1
	var others []int32
	room := 0
	add := func(v int32) {
		if !a.isOpen(v) || a.vertices[v].place != none {
			return
		}
		if spread > 0 && a.degree(v) > room {
			isCut = true
		} else if admits(v) {
			a.vertices[v].place, reached, room = int32(len(reached)), append(reached, v), room-a.degree(v)
			return
		}
		a.vertices[v].place, others = refused, append(others, v)
	}
	for _, v := range seeds {
		if a.isOpen(v) && a.vertices[v].place == none {
			room += spread * a.degree(v)
			add(v)
		}
	}
	for i := 0; i < len(reached) && sv.work.Spend(a.degree(reached[i])); i++ {
		for s := range a.options(reached[i]) {
			for _, to := range a.outcomesOf(s) {
				add(to)
			}
		}
	}
	a.forgetPlaces(reached)
	a.forgetPlaces(others)
	return reached, isCut
}

func (a *arena) forgetPlaces(vertices []int32) {
	for _, v := range vertices {
		a.vertices[v].place = none
	}
}
