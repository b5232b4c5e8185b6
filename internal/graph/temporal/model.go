package temporal

import (
	"context"
	"slices"
	"sync"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// Model is a graph with the indexes that checks of it share. A graph that has grown needs a new
// Model. Several checks of it may run at once; each Result serves one goroutine.
type Model struct {
	graph space.Graph
	selections
	all        bitset.Set
	mayDeadEnd bitset.Set // states in which the agent has no sure move; a path may stay in one that has none
	stays      bitset.Set // those in which it surely has none
	eventful   bitset.Set // those of mayDeadEnd that have an event
	irregular  bitset.Set // all of mayDeadEnd, and states with an uncertain edge, in which a turn is more than picking an edge

	// The edges into t are at first[t]:first[t+1] in sources and, by their places among the edges
	// of their sources, in places. Each list is built when it is first needed.
	first, sources, places []uint32
	indexing               sync.Mutex
}

// NewModel prepares a graph for checking.
func NewModel(g *space.Graph) *Model {
	m := &Model{graph: *g, selections: newSelections(g), all: bitset.Full(g.States)}
	for _, set := range [...]*bitset.Set{&m.mayDeadEnd, &m.stays, &m.eventful, &m.irregular} {
		*set = bitset.New(g.States)
	}
	for s := range g.States {
		_, marks := g.Edges(space.State(s))
		if !g.Exact || s == int(space.Chaos) || !slices.ContainsFunc(marks, m.agents.has) {
			m.survey(s, marks)
		}
	}
	return m
}

// survey adds a state to the sets that it belongs to.
func (m *Model) survey(s int, marks []space.Mark) {
	var some space.Mark
	mayMove, moves := false, false
	for _, mark := range marks {
		some |= mark
		if m.agents.has(mark) {
			mayMove, moves = true, moves || mark&space.MayMove == 0
		}
	}
	if !moves || some&(space.MayMove|space.MayOutcome) != 0 {
		m.irregular.Add(s)
	}
	if moves {
		return
	}
	m.mayDeadEnd.Add(s)
	if !mayMove {
		m.stays.Add(s)
	}
	if slices.ContainsFunc(marks, func(mark space.Mark) bool { return m.events.has(mark) && !m.agents.has(mark) }) {
		m.eventful.Add(s)
	}
}

// isDeadEnd reports whether a stay is surely the only step of a state.
func (m *Model) isDeadEnd(s space.State) bool { return m.stays.Has(int(s)) && !m.eventful.Has(int(s)) }

// complement returns the states that are not in a set.
func (m *Model) complement(states bitset.Set) bitset.Set {
	others := slices.Clone(m.all)
	others.RemoveAll(states)
	return others
}

// stateMeter returns a meter for a tight loop, which spends one for each state.
func stateMeter(ctx context.Context) meter.Meter {
	return meter.New(ctx, meter.Options{Interval: 1 << 12})
}

// index builds a list, which is m.sources or m.places, unless it is there.
func (m *Model) index(ctx context.Context, list *[]uint32) (err error) {
	m.indexing.Lock()
	defer m.indexing.Unlock()
	if *list == nil {
		*list, err = m.invert(ctx, list == &m.places)
	}
	return err
}

// invert sorts the edges by target, and lists the source or the place of each.
func (m *Model) invert(ctx context.Context, places bool) ([]uint32, error) {
	g := &m.graph
	work := stateMeter(ctx)
	next := make([]uint32, g.States+2) // shifted by one, so that filling the list turns it into first
	for s := range space.State(g.States) {
		if !work.Spend(1) {
			return nil, work.Err()
		}
		targets, _ := g.Edges(s)
		for _, t := range targets {
			next[t+2]++
		}
	}
	for t := 1; t < len(next); t++ {
		next[t] += next[t-1]
	}
	list := make([]uint32, int(next[len(next)-1]))
	for s := range space.State(g.States) {
		if !work.Spend(1) {
			return nil, work.Err()
		}
		targets, _ := g.Edges(s)
		for place, t := range targets {
			entry := uint32(s)
			if places {
				entry = uint32(place)
			}
			list[next[t+1]] = entry
			next[t+1]++
		}
	}
	if m.first == nil {
		m.first = next
	}
	return list, nil
}
