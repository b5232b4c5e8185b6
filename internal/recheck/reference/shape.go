package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// shape is a world or a belief as a coloured hypergraph, on which to search for a renaming. Colours
// only prune that search: a renaming is accepted by applying it and comparing.
type shape struct {
	movable []theory.Object // the objects to rename, which are the first vertices
	worlds  []theory.World
	same    func(a, b []theory.World) bool
	edges   []edge
	colours colouring
}

// edge is a fact: its label covers the fluent and the objects that no renaming moves.
type edge struct {
	label    hash
	vertices []int
}

type hash uint64

func (h hash) with(x hash) hash {
	h = (h*0x9e3779b97f4a7c15 + x + 1) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>31) * 0x94d049bb133111eb
	return h ^ h>>29
}

// colouring gives each vertex a colour that renamings preserve.
type colouring []hash

func (c colouring) invariant() hash {
	var sum hash
	for _, colour := range c {
		sum += colour
	}
	return sum
}

func (c colouring) count() int { return len(slices.Compact(slices.Sorted(slices.Values(c)))) }

// worldShape is for renaming the anonymous objects of a world.
func worldShape(w theory.World) *shape {
	return newShape(anonymous(w), []theory.World{w}, func(a, b []theory.World) bool { return sameFacts(a[0], b[0]) })
}

// beliefShape is for renaming the names of a belief.
func beliefShape(b theory.Belief) *shape {
	return newShape(b.Names, distinct(b.Worlds), func(a, b []theory.World) bool {
		return len(a) == len(b) && (slices.EqualFunc(a, b, sameFacts) || setOf(b).hasAll(a))
	})
}

// newShape has a vertex for each movable object, each world, and each world's other anonymous objects. A fact
// about none of those objects needs no edge, and only colours its world.
func newShape(movable []theory.Object, worlds []theory.World, same func(a, b []theory.World) bool) *shape {
	s := &shape{movable: movable, worlds: worlds, same: same}
	vertex := func(colour hash) int {
		s.colours = append(s.colours, colour)
		return len(s.colours) - 1
	}
	kind := func(o theory.Object) hash { return hash(o.Sort.Index).with(hash(o.Kind)) }
	places := map[theory.Object]int{}
	for _, o := range movable {
		places[o] = vertex(kind(o))
	}
	for _, w := range worlds {
		world, local := vertex(0), map[theory.Object]int{}
		for _, f := range w {
			e := edge{label: hash(f.Fluent.Index)}
			for place, o := range f.Args {
				if o.Kind == theory.Declared {
					e.label = e.label.with(hash(place)).with(hash(o.Index))
				} else if i, isMovable := places[o]; isMovable {
					e.vertices = append(e.vertices, i)
				} else if o.Kind == theory.Anonymous {
					if _, seen := local[o]; !seen {
						local[o] = vertex(kind(o))
					}
					e.vertices = append(e.vertices, local[o])
				} else {
					e.label = e.label.with(hash(place)).with(kind(o)).with(hash(o.Index))
				}
			}
			if e.vertices == nil {
				s.colours[world] += e.label.with(0)
			} else {
				s.edges = append(s.edges, edge{label: e.label, vertices: append(e.vertices, world)})
			}
		}
	}
	s.colours = s.refine(s.colours)
	return s
}

// refine is colour refinement: it colours each vertex by its neighbours, until that tells no more of them apart.
func (s *shape) refine(colours colouring) colouring {
	for {
		next := make(colouring, len(colours))
		for _, e := range s.edges {
			h := e.label.with(0)
			for _, v := range e.vertices {
				h = h.with(colours[v])
			}
			for place, v := range e.vertices {
				next[v] += h.with(hash(place))
			}
		}
		for v := range next {
			next[v] = next[v].with(colours[v])
		}
		if n := next.count(); n == len(next) || n <= colours.count() {
			return next
		}
		colours = next
	}
}

// individualise gives a vertex a colour of its own, and refines.
func (s *shape) individualise(colours colouring, v int) colouring {
	colours = slices.Clone(colours)
	colours[v] = colours[v].with(1)
	return s.refine(colours)
}

// becomes reports whether the renaming turns s into t.
func (s *shape) becomes(t *shape, r Renaming) bool {
	return s.same(Rename(theory.Belief{Worlds: s.worlds}, r).Worlds, t.worlds)
}

// findRenaming maps the movable objects of a to those of b so that a becomes b.
func findRenaming(a, b *shape) (Renaming, bool) {
	if len(a.movable) != len(b.movable) {
		return nil, false
	}
	r, taken := Renaming{}, make([]bool, len(b.movable))
	var extend func(i int, ca, cb colouring) bool
	extend = func(i int, ca, cb colouring) bool {
		if ca.invariant() != cb.invariant() {
			return false
		}
		if i == len(a.movable) {
			return a.becomes(b, r)
		}
		var images []int
		for j, o := range b.movable {
			if !taken[j] && cb[j] == ca[i] && o.Sort == a.movable[i].Sort {
				images = append(images, j)
			}
		}
		if len(images) > 1 {
			ca = a.individualise(ca, i)
		}
		for n, j := range images {
			// An image fails if it is interchangeable with one that has failed.
			if slices.ContainsFunc(images[:n], func(k int) bool { return b.becomes(b, swap(b.movable[j], b.movable[k])) }) {
				continue
			}
			next := cb
			if len(images) > 1 {
				next = b.individualise(cb, j)
			}
			r[a.movable[i]], taken[j] = b.movable[j], true
			if extend(i+1, ca, next) {
				return true
			}
			taken[j] = false
		}
		return false
	}
	if !extend(0, a.colours, b.colours) {
		return nil, false
	}
	return r, true
}

func swap(o, p theory.Object) Renaming { return Renaming{o: p, p: o} }
