package temporal_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
)

const maxObjects = 3

// randomSceneWithObjects has arbitrary renamings, most of which lose no object that they could keep.
func randomSceneWithObjects(rng *rand.Rand, n int) scene {
	sc := randomScene(rng, n)
	usually := 1 + rng.IntN(maxObjects)
	for s := 1; s <= n; s++ {
		if sc.sys[s].objects = usually; rng.IntN(8) == 0 {
			sc.sys[s].objects = 1 + rng.IntN(maxObjects)
		}
	}
	for _, st := range sc.sys {
		for _, m := range st.moves {
			var instances []space.Instance
			for range rng.IntN(3) {
				in := space.Instance{Pattern: unary, Objects: []uint16{uint16(rng.IntN(st.objects))}, Unsure: rng.IntN(8) == 0}
				if rng.IntN(3) == 0 {
					in.Pattern, in.Objects = binary, append(in.Objects, uint16(rng.IntN(st.objects)))
				}
				if m.label().Kind != space.Choice {
					instances = append(instances, in)
				}
			}
			for i, o := range m.outcomes {
				m.outcomes[i].trail = space.Trail{Instances: instances, Renaming: randomRenaming(rng, st.objects, sc.sys[o.to].objects)}
			}
		}
	}
	sc.env.Fairness = sc.env.Fairness[:min(1, len(sc.env.Fairness))]
	for _, pattern := range []int{unary, binary}[:1+rng.IntN(2)] {
		sc.env.Fairness = append(sc.env.Fairness, temporal.Requirement{Pattern: pattern, Strong: rng.IntN(2) == 0, PerObject: true})
	}
	return sc
}

func randomRenaming(rng *rand.Rand, from, to int) []uint16 {
	order := rng.Perm(max(from, to))
	if rng.IntN(2) == 0 {
		slices.Sort(order)
	}
	renaming := make([]uint16, from)
	for i := range renaming {
		if renaming[i] = uint16(order[i]); order[i] >= to || rng.IntN(30) == 0 {
			renaming[i] = space.Gone
		}
	}
	return renaming
}

// unreduced returns the system of real objects of which a system is the quotient. Its state 1 stands for state 1,
// and its renamings only say which objects leave. A newcomer may take the place of one that has left.
func (sys system) unreduced() system {
	type named struct {
		state int
		names [maxObjects]uint16 // of the state's objects, and then those not in use
	}
	queue := []named{{}, {state: 1, names: [maxObjects]uint16{0, 1, 2}}}
	whole := system{{}}
	for len(whole) < len(queue) {
		from := queue[len(whole)]
		st := state{atoms: sys[from.state].atoms, objects: maxObjects}
		for _, m := range sys[from.state].moves {
			m.outcomes = slices.Clone(m.outcomes)
			for i, o := range m.outcomes {
				trail := space.Trail{Renaming: slices.Repeat([]uint16{space.Gone}, maxObjects)}
				for _, in := range o.trail.Instances {
					in.Objects = renamed(in.Objects, from.names[:])
					trail.Instances = append(trail.Instances, in)
				}
				next := named{state: o.to}
				for number := range uint16(maxObjects) {
					if old := slices.Index(o.trail.Renaming, number); old >= 0 {
						next.names[number], trail.Renaming[from.names[old]] = from.names[old], from.names[old]
					}
				}
				free := slices.DeleteFunc([]uint16{0, 1, 2}, func(name uint16) bool { return trail.Renaming[name] != space.Gone })
				for number := range uint16(maxObjects) {
					if !slices.Contains(o.trail.Renaming, number) {
						next.names[number], free = free[0], free[1:]
					}
				}
				if !slices.Contains(queue, next) {
					queue = append(queue, next)
				}
				m.outcomes[i] = outcome{to: slices.Index(queue, next), trail: trail}
			}
			st.moves = append(st.moves, m)
		}
		whole = append(whole, st)
	}
	return whole
}

func renamed(objects, renaming []uint16) []uint16 {
	objects = slices.Clone(objects)
	for i, object := range objects {
		objects[i] = renaming[object]
	}
	return objects
}

// eachThread calls do for every requirement that follows objects, and every tuple of so many objects.
func (sc scene) eachThread(objects int, do func(r temporal.Requirement, tuple []uint16)) {
	for _, r := range sc.env.Fairness {
		for a := range uint16(objects) {
			if r.Pattern == unary {
				do(r, []uint16{a})
			}
			for b := range uint16(objects) {
				if r.Pattern == binary {
					do(r, []uint16{a, b})
				}
			}
		}
	}
}

func (st state) enablesThread(pattern int, tuple []uint16) bool {
	return slices.ContainsFunc(st.moves, func(m move) bool {
		return slices.ContainsFunc(m.outcomes[0].trail.Instances, func(in space.Instance) bool {
			return in.Pattern == pattern && slices.Equal(in.Objects, tuple) && !in.Unsure
		})
	})
}

// takesOrEnds reports whether a step takes a thread, or loses one of its objects.
func (at position) takesOrEnds(pattern int, tuple []uint16) bool {
	return slices.ContainsFunc(at.trail.Instances, func(in space.Instance) bool { return in.Pattern == pattern && slices.Equal(in.Objects, tuple) }) ||
		at.trail.Renaming != nil && slices.Contains(renamed(tuple, at.trail.Renaming), space.Gone)
}

// isFairAsWritten reports whether each thread of a loop's first state is discharged or idle on its first turn.
func (sc scene) isFairAsWritten(path []position) bool {
	at, seen := 0, map[int]bool{}
	for ; !seen[at]; at = path[at].next[0] {
		if seen[at] = true; path[at].next == nil {
			return true
		}
	}
	fair := true
	sc.eachThread(sc.sys[path[at].state].objects, func(r temporal.Requirement, tuple []uint16) {
		waits := false
		for i, first := at, true; first || i != at; i, first = path[i].next[0], false {
			enabled := sc.sys[path[i].state].enablesThread(r.Pattern, tuple)
			if waits = waits || enabled; !enabled && !r.Strong || path[i].takesOrEnds(r.Pattern, tuple) {
				return
			}
			if path[i].trail.Renaming != nil {
				tuple = renamed(tuple, path[i].trail.Renaming)
			}
		}
		fair = fair && !waits
	})
	return fair
}

func TestThreadsAgreeWithRealObjects(t *testing.T) {
	mattered := 0
	for seed := range 2500 {
		rng := rand.New(rand.NewPCG(uint64(seed), 6))
		sc := randomSceneWithObjects(rng, 1+rng.IntN(5))
		path := sc.generator(rng).liveness()
		f, g := apply(path, property.SomePath), sc.sys.graph()
		nv := scene{sys: sc.sys.unreduced(), env: sc.env}.naive()
		sc.eachThread(maxObjects, func(r temporal.Requirement, tuple []uint16) {
			nv.duties = append(nv.duties, duty{
				strong:  r.Strong,
				enabled: func(st state) bool { return st.enablesThread(r.Pattern, tuple) },
				taken:   func(at position) bool { return at.takesOrEnds(r.Pattern, tuple) },
			})
		})
		want := nv.eval(f)[1]
		if want != sc.naive().eval(f)[1] {
			mattered++
		}
		for i, result := range sc.results(t, f, g) {
			if got := result.At(1); got != property.Definite(want) {
				t.Fatalf("seed %d, check %d: %v is %v", seed, i, f, got)
			}
			if !want {
				continue
			}
			proof := prove(t, result, 1, usual)
			if lasso, isLine := line(g, proof); !isLine || !sc.isFairAsWritten(lasso) || !sc.naive().isWitness(lasso, path) {
				t.Fatalf("seed %d, check %d: %+v is no fair witness of %v", seed, i, proof.Nodes, f)
			}
		}
	}
	if mattered < 30 {
		t.Errorf("threads changed only %d verdicts", mattered)
	}
}
