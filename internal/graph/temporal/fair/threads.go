package fair

import (
	"iter"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
)

// thread numbers an instance of a requirement that follows objects. Each step renames the objects, and so turns
// one thread into another, until an object is gone and the thread has ended. This is the threaded graph of Emerson
// and Sistla, "Utilizing symmetry when model-checking under fairness assumptions" (TOPLAS 1997).
//
// A thread is discharged by a step that takes it or ends it, or, if it is weak, that begins where it is disabled.
type thread uint32

// noThread is what a search follows that follows no objects, and what a thread becomes when it ends.
const noThread thread = 0

// instance is a pattern with some or all of its objects. Instances make up a trie.
type instance struct {
	pattern int
	strong  bool
	objects []uint16
	longer  []thread // by the next object
}

// threads follows the threads of a system.
type threads struct {
	*walker
	roots     map[int]thread // by pattern: the instance with no objects
	instances []instance     // by thread
	anyStrong bool

	// In the component being judged:
	settled, fair places
	touched       []place
}

// newThreads returns nil if no requirement follows objects.
func newThreads(w *walker) *threads {
	if !w.Environment.FollowsObjects() {
		return nil
	}
	ts := &threads{walker: w, roots: map[int]thread{}, instances: []instance{noThread: {}}}
	ts.settled.vertices, ts.fair.vertices = w.Len(), w.Len()
	for _, r := range w.Environment.Fairness {
		if !r.PerObject {
			continue
		}
		if ts.roots[r.Pattern] == noThread {
			ts.roots[r.Pattern] = thread(len(ts.instances))
			ts.instances = append(ts.instances, instance{pattern: r.Pattern})
		}
		if r.Strong { // which implies weak
			ts.instances[ts.roots[r.Pattern]].strong, ts.anyStrong = true, true
		}
	}
	return ts
}

// extend returns the instance that has one more object.
func (ts *threads) extend(t thread, object uint16) thread {
	in := &ts.instances[t]
	if missing := int(object) + 1 - len(in.longer); missing > 0 {
		in.longer = append(in.longer, make([]thread, missing)...)
	}
	if in.longer[object] == noThread {
		in.longer[object] = thread(len(ts.instances))
		ts.instances = append(ts.instances, instance{pattern: in.pattern, strong: in.strong, objects: append(slices.Clip(in.objects), object)})
	}
	return ts.instances[t].longer[object]
}

// enabled yields the threads that are enabled at a vertex, some perhaps more than once.
func (ts *threads) enabled(v Vertex) iter.Seq[thread] {
	return func(yield func(thread) bool) {
		state := ts.State(v)
		targets, _ := ts.Space.Edges(state)
		for edge := range targets {
			for _, in := range ts.Space.Trail(state, edge).Instances {
				t := ts.roots[in.Pattern]
				if t == noThread || in.Unsure {
					continue
				}
				for _, object := range in.Objects {
					t = ts.extend(t, object)
				}
				if !yield(t) {
					return
				}
			}
		}
	}
}

func (ts *threads) isEnabled(t thread, v Vertex) bool {
	for enabled := range ts.enabled(v) {
		if enabled == t {
			return true
		}
	}
	return false
}

// trail returns the trail of a step, and false if the step is a stay.
func (ts *threads) trail(step Step) (space.Trail, bool) {
	if step.Edge != space.Stay {
		if place := ts.Place(step.From, step.Edge); place != space.Stay {
			return ts.Space.Trail(ts.State(step.From), place), true
		}
	}
	return space.Trail{}, false
}

// after returns what a thread becomes by a step, or noThread if the step takes it or ends it.
func (ts *threads) after(t thread, step Step) thread {
	trail, isEdge := ts.trail(step)
	if !isEdge {
		return t
	}
	own := ts.instances[t]
	if slices.ContainsFunc(trail.Instances, func(in space.Instance) bool {
		return in.Pattern == own.pattern && slices.Equal(in.Objects, own.objects)
	}) {
		return noThread
	}
	next := ts.roots[own.pattern]
	for _, object := range own.objects {
		if int(object) >= len(trail.Renaming) || trail.Renaming[object] == space.Gone {
			return noThread
		}
		next = ts.extend(next, trail.Renaming[object])
	}
	return next
}

// before returns the thread that a step turns into t, or noThread if the step brings in one of its objects.
func (ts *threads) before(t thread, step Step) thread {
	trail, isEdge := ts.trail(step)
	if !isEdge {
		return t
	}
	own := ts.instances[t]
	earlier := ts.roots[own.pattern]
	for _, object := range own.objects {
		old := slices.Index(trail.Renaming, object)
		if old < 0 {
			return noThread
		}
		earlier = ts.extend(earlier, uint16(old))
	}
	return earlier
}

// rests reports whether a thread is weak, and disabled at a vertex.
func (ts *threads) rests(t thread, v Vertex) bool {
	return !ts.instances[t].strong && !ts.isEnabled(t, v)
}

// seek searches for a walk that discharges a thread, or that leads it to a place known to be fair.
func (ts *threads) seek(from place, inside bitset.Set) bool {
	var awake place // the last that was found not to rest
	return ts.search(from, inside, func(step Step, t thread, to Vertex) (thread, bool) {
		if at := (place{vertex: step.From, thread: t}); at != awake {
			if awake = at; ts.rests(t, step.From) {
				return noThread, true
			}
		}
		next := ts.after(t, step)
		return next, next == noThread || ts.fair.has(place{vertex: to, thread: next})
	})
}

// prune is refiner.prune for threads. A component is fair to a thread that some walk inside it discharges.
//
// Renamings are one to one, so a thread that goes round a cycle often enough either ends or comes back. Whether
// it can be discharged is thus the same in all the places that it reaches, which one search settles together. A
// weak thread that cannot be is enabled at every vertex, so it is enough to try those of one.
func (ts *threads) prune(component []Vertex, inside bitset.Set) []Vertex {
	defer ts.forget()
	for t := range ts.enabled(component[0]) {
		if !ts.instances[t].strong && !ts.isFair(place{vertex: component[0], thread: t}, inside) {
			return nil
		}
	}
	if !ts.anyStrong {
		return component
	}
	return without(component, func(v Vertex) bool {
		for t := range ts.enabled(v) {
			if ts.instances[t].strong && !ts.isFair(place{vertex: v, thread: t}, inside) {
				return true
			}
		}
		return false
	})
}

func (ts *threads) isFair(p place, inside bitset.Set) bool {
	if !ts.settled.has(p) {
		isFair := ts.seek(p, inside)
		for _, a := range ts.reached {
			ts.touched = append(ts.touched, a.place)
			ts.settled.add(a.place)
			if isFair {
				ts.fair.add(a.place)
			}
		}
	}
	return ts.fair.has(p)
}

func (ts *threads) forget() {
	for _, p := range ts.touched {
		ts.settled.remove(p)
		if ts.fair.has(p) {
			ts.fair.remove(p)
		}
	}
	ts.touched = ts.touched[:0]
}

// follow returns what a thread becomes along a walk, or noThread if the walk discharges it.
func (ts *threads) follow(t thread, walk []Step) thread {
	for _, step := range walk {
		if t == noThread || ts.rests(t, step.From) {
			return noThread
		}
		t = ts.after(t, step)
	}
	return t
}

// missed returns the threads of a loop's first vertex that are enabled on its first turn, and not discharged.
// If there are none, the loop is fair: a thread that never ends is at each turn one of these, or idle.
func (ts *threads) missed(loop []Step) []thread {
	var pending []thread // enabled later in the loop
	for _, step := range slices.Backward(loop) {
		for i, t := range pending {
			pending[i] = ts.before(t, step)
		}
		pending = slices.DeleteFunc(pending, func(t thread) bool { return t == noThread })
		for t := range ts.enabled(step.From) {
			if !slices.Contains(pending, t) {
				pending = append(pending, t)
			}
		}
	}
	return slices.DeleteFunc(pending, func(t thread) bool { return ts.follow(t, loop) == noThread })
}
