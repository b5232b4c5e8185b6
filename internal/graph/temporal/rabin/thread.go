package rabin

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/graph/space"
)

// thread is an instance of a pattern, whose objects are followed through the renamings of a path (Emerson and Sistla,
// TOPLAS 1997).
type thread struct {
	pattern int
	objects string // two bytes each
}

func threadOf(i space.Instance) thread {
	var objects []byte
	for _, object := range i.Objects {
		objects = binary.BigEndian.AppendUint16(objects, object)
	}
	return thread{pattern: i.Pattern, objects: string(objects)}
}

// renamed returns the thread after a step. One with an object that is space.Gone is never enabled.
func (t thread) renamed(renaming []uint16) thread {
	objects := []byte(t.objects)
	for i := 0; i < len(objects); i += 2 {
		binary.BigEndian.PutUint16(objects[i:], renaming[binary.BigEndian.Uint16(objects[i:])])
	}
	return thread{pattern: t.pattern, objects: string(objects)}
}

// starvedThreads returns the threads that a vertex enables, and that only outcomes already won would serve.
func (sv *solver) starvedThreads(a *arena, v int32) (starved []thread) {
	isListed, isServed := map[thread]bool{}, map[thread]bool{}
	for i, s := range a.events(v) {
		for o, to := range a.outcomesOf(i) {
			for _, instance := range sv.Graph.Trail(a.vertices[v].state, int(s.edge)+o).Instances {
				if !slices.Contains(sv.PerObject, instance.Pattern) {
					continue
				}
				t := threadOf(instance)
				if a.isOpen(to) {
					isServed[t] = true
				}
				if !instance.Unsure && !isListed[t] {
					isListed[t], starved = true, append(starved, t)
				}
			}
		}
	}
	return slices.DeleteFunc(starved, func(t thread) bool { return isServed[t] })
}

// product numbers the pairs of a vertex and a thread that it starves.
type product struct {
	*solver
	of      *arena
	first   map[int32]int32 // by vertex that has been met: the number of its first pair, if it has any
	origins []int32         // by pair
	threads []thread
}

// meet numbers the pairs of a vertex, unless it has been met, and returns the first.
func (pr *product) meet(v int32) int32 {
	first, isMet := pr.first[v]
	if !isMet {
		first = int32(len(pr.threads))
		pr.first[v] = first
		pr.work.Add(pr.of.degree(v))
		for _, t := range pr.starvedThreads(pr.of, v) {
			pr.origins, pr.threads = append(pr.origins, v), append(pr.threads, t)
		}
	}
	return first
}

// number returns the outcome in the product that arriving at an open vertex with a thread is.
func (pr *product) number(v int32, t thread) int32 {
	for i := pr.meet(v); int(i) < len(pr.origins) && pr.origins[i] == v; i++ {
		if pr.threads[i] == t {
			return i
		}
	}
	return toLost
}

// confineThreads is confine for the requirements of objects. The agent must keep starving one and the same thread, so
// this safety game is played on pairs.
func (sv *solver) confineThreads(a *arena, seeds []int32) {
	pr, p := &product{solver: sv, of: a, first: map[int32]int32{}}, &arena{}
	for _, v := range seeds {
		if a.isOpen(v) && sv.work.Spend(1) {
			pr.meet(v)
		}
	}
	for n := 0; n < len(pr.origins); n++ {
		v, state := pr.origins[n], a.vertices[pr.origins[n]].state
		if !sv.work.Spend(a.degree(v)) {
			return
		}
		p.addVertex(state, v)
		for i := range a.options(v) {
			p.addStep(a.steps[i])
			for o, to := range a.outcomesOf(i) {
				switch edge := a.steps[i].edge; {
				case !a.isOpen(to):
					to = toWon
				case edge == space.Stay:
					to = int32(n)
				default:
					to = pr.number(to, pr.threads[n].renamed(sv.Graph.Trail(state, int(edge)+o).Renaming))
				}
				p.outcomes = append(p.outcomes, to)
			}
		}
	}
	p.seal()

	safe, d := p.having(open), &dominion{moves: map[pair]int32{}}
	for _, n := range slices.Backward(safe) {
		at := pair{state: p.vertices[n].state, thread: pr.threads[n]}
		d.moves[at] = p.bestMove(n)
		sv.strategy.watches[at.state] = watch{dominion: d, thread: at.thread}
	}
	sv.win(a, slices.Compact(p.origins(safe)))
}
