package layout

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
)

// graph is a hypergraph on levels. An edge joins those that should be near each other.
type graph struct {
	levels int
	edges  []edge
}

type edge struct {
	levels []int // in ascending order
	weight int
}

// The weights of edges.
const (
	ofQuery = 1
	ofStep  = 8
)

// wide is the number of levels beyond which an edge says little about which of them belong together.
const wide = 8

type graphBuilder struct {
	graph
	m       *meter.Meter
	levelOf []int
	index   map[string]int // of each edge, by its levels
	touched []int
	key     []byte
}

// newGraph has an edge for the levels that each step reads and writes. If they are many, its conditions and effects
// have edges too. The parts of queries and of constraints have light ones.
func newGraph(m *meter.Meter, s *task.System, l *Layout) *graph {
	b := &graphBuilder{graph: graph{levels: len(l.Levels)}, m: m, levelOf: l.LevelOf, index: map[string]int{}}
	for i := 0; i < len(s.Steps) && m.Spend(1); i++ {
		step := &s.Steps[i]
		if len(step.Effects) == 0 {
			continue
		}
		step.Pre.Each(b.touch)
		for j := range step.Effects {
			b.touchEffect(&step.Effects[j])
		}
		if b.join(ofStep) <= wide {
			continue
		}
		b.joinParts(&step.Pre, ofStep)
		for j := range step.Effects {
			b.touchEffect(&step.Effects[j])
			b.join(ofStep)
		}
		for j := range step.Effects {
			b.touchChanges(&step.Effects[j])
		}
		b.join(ofStep)
	}
	for _, formulas := range [][]task.Formula{s.Queries, s.Constraints} {
		for i := range formulas {
			b.joinParts(&formulas[i], ofQuery)
		}
	}
	return &b.graph
}

func (b *graphBuilder) touch(l task.Literal) {
	if level := b.levelOf[l.Atom()]; len(b.touched) == 0 || b.touched[len(b.touched)-1] != level {
		b.touched = append(b.touched, level)
	}
}

func (b *graphBuilder) touchEffect(e *task.Effect) {
	e.Cond.Each(b.touch)
	b.touchChanges(e)
}

func (b *graphBuilder) touchChanges(e *task.Effect) {
	for _, atoms := range [][]task.Atom{e.Adds, e.Dels} {
		for _, atom := range atoms {
			b.touch(atom.Is(true))
		}
	}
}

// joinParts makes an edge of a formula and, if that is wide, of its parts.
func (b *graphBuilder) joinParts(f *task.Formula, weight int) {
	f.Each(b.touch)
	if b.join(weight) > wide {
		for i := range f.Parts {
			b.joinParts(&f.Parts[i], weight)
		}
	}
}

// join makes an edge of the levels touched since the last, and returns how many they are. Equal edges are one, since
// the number of instances of an action says nothing of their cost.
func (b *graphBuilder) join(weight int) int {
	b.m.Add(1 + len(b.touched))
	slices.Sort(b.touched)
	levels := slices.Compact(b.touched)
	b.touched, b.key = b.touched[:0], b.key[:0]
	for _, level := range levels {
		b.key = binary.AppendUvarint(b.key, uint64(level))
	}
	if _, ok := b.index[string(b.key)]; !ok && len(levels) > 1 {
		b.index[string(b.key)] = len(b.edges)
		b.edges = append(b.edges, edge{levels: slices.Clone(levels), weight: weight})
	}
	return len(levels)
}

// incidence lists the edges of each level.
func (g *graph) incidence() [][]int {
	edgesOf := make([][]int, g.levels)
	for i, e := range g.edges {
		for _, level := range e.levels {
			edgesOf[level] = append(edgesOf[level], i)
		}
	}
	return edgesOf
}
