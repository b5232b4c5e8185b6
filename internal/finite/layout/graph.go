package layout

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

// graph is a hypergraph on levels. An edge joins those that should be near each other, and low.
type graph struct {
	levels  int
	edges   []edge
	edgesOf [][]int // by level, once hubs are detached
	// A selector is a level whose value picks among many others in one step, as Head does in Data(Head). picks lists
	// those, with the selector itself, and is nil for any other level.
	picks [][]int
}

type edge struct {
	levels []int // in ascending order
	weight int
}

// The weights of edges.
const (
	ofQuery     = 1
	ofPart      = 2 // of a wide step, whose many parts must not outweigh it
	ofFirstStep = 16
	ofStep      = 32
)

// wide is the number of levels beyond which an edge says little about which of them belong together.
const wide = 8

// ends returns the first and the last position of the levels of an edge.
func (e edge) ends(position []int) (top, bottom int) {
	top = len(position)
	for _, level := range e.levels {
		top, bottom = min(top, position[level]), max(bottom, position[level])
	}
	return top, bottom
}

type graphBuilder struct {
	graph
	m       *meter.Meter
	layout  *Layout
	index   map[string]int // of each edge, by its levels
	touched []int          // since the last edge
	joined  []int          // the edges of the step at hand
	key     []byte
}

// newGraph has an edge for the levels that each step reads and writes, and light ones for queries and constraints. A
// level that a first step may write has one of its own, since saturation does best when it can begin at the bottom.
func newGraph(m *meter.Meter, s *task.System, l *Layout) *graph {
	n := len(l.Levels)
	b := &graphBuilder{graph: graph{levels: n, picks: make([][]int, n)}, m: m, layout: l, index: map[string]int{}}
	initially := initialValues(s)
	mayStart := func(l task.Literal) bool { return initially[l.Atom()] != truthOf(!l.Value()) }
	var first []*task.Step
	for i := 0; i < len(s.Steps) && m.Spend(1); i++ {
		if step := &s.Steps[i]; len(step.Effects) > 0 {
			b.joinStep(step)
			if step.Pre.Given(mayStart) {
				first = append(first, step)
			}
		}
	}
	for _, formulas := range [][]task.Formula{s.Queries, s.Constraints} {
		for i := range formulas {
			b.joinFormula(&formulas[i], ofQuery)
		}
	}
	for _, step := range first {
		b.touchWrites(step.Effects)
	}
	for _, level := range distinct(b.touched) {
		b.edges = append(b.edges, edge{levels: []int{level}, weight: ofFirstStep})
	}
	return &b.graph
}

// joinStep makes an edge of a step and, if that is wide, of what it writes, of its precondition and of each effect.
func (b *graphBuilder) joinStep(step *task.Step) {
	b.joined = b.joined[:0]
	step.Pre.Each(b.touch)
	b.touchEffects(step.Effects)
	if b.join(ofStep, 1) <= wide {
		return
	}
	b.touchWrites(step.Effects)
	b.join(ofStep, 2)
	b.joinFormula(&step.Pre, ofPart)
	for i := range step.Effects {
		b.touchEffects(step.Effects[i : i+1])
		b.join(ofPart, 2)
	}
	b.findSelectors()
}

// findSelectors notes the levels of many values that the parts of the step at hand join to many others.
func (b *graphBuilder) findSelectors() {
	partners := map[int][]int{}
	for _, i := range distinct(b.joined) {
		levels := b.edges[i].levels
		for _, level := range levels {
			if len(levels) <= wide && len(b.layout.Levels[level].States) > wide {
				partners[level] = append(partners[level], levels...)
			}
		}
	}
	for level, picked := range partners {
		if picked = distinct(picked); len(picked) > wide {
			b.picks[level] = distinct(append(b.picks[level], picked...))
		}
	}
}

// joinFormula makes an edge of a formula and, if that is wide, of its parts.
func (b *graphBuilder) joinFormula(f *task.Formula, weight int) {
	f.Each(b.touch)
	if b.join(weight, 2) > wide {
		for i := range f.Parts {
			b.joinFormula(&f.Parts[i], weight)
		}
	}
}

func (b *graphBuilder) touch(l task.Literal) {
	if level := b.layout.LevelOf[l.Atom()]; len(b.touched) == 0 || b.touched[len(b.touched)-1] != level {
		b.touched = append(b.touched, level)
	}
}

func (b *graphBuilder) touchEffects(effects []task.Effect) {
	for i := range effects {
		effects[i].Cond.Each(b.touch)
	}
	b.touchWrites(effects)
}

func (b *graphBuilder) touchWrites(effects []task.Effect) {
	for i := range effects {
		for _, atoms := range [][]task.Atom{effects[i].Adds, effects[i].Dels} {
			for _, atom := range atoms {
				b.touch(atom.Is(true))
			}
		}
	}
}

// join makes an edge of the levels touched since the last, unless they are too few, and returns how many they are.
// Equal edges are one, since the engine merges their steps.
func (b *graphBuilder) join(weight, fewest int) int {
	b.m.Add(1 + len(b.touched))
	levels := distinct(b.touched)
	b.touched, b.key = b.touched[:0], b.key[:0]
	if len(levels) < fewest {
		return len(levels)
	}
	for _, level := range levels {
		b.key = binary.AppendUvarint(b.key, uint64(level))
	}
	i, ok := b.index[string(b.key)]
	if !ok {
		i = len(b.edges)
		b.index[string(b.key)], b.edges = i, append(b.edges, edge{levels: slices.Clone(levels)})
	}
	b.edges[i].weight, b.joined = max(b.edges[i].weight, weight), append(b.joined, i)
	return len(levels)
}

// distinct sorts numbers in place, and drops the repeats.
func distinct(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
