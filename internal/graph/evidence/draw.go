package evidence

import (
	"context"
	"errors"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// maxDrawnWorlds keeps a drawing of large beliefs small.
const maxDrawnWorlds = 48

// Drawer describes the states nearest some seeds, numbered in an order that depends only on the agent.
type Drawer struct {
	Most int // how many states to draw
	// Standard, if set, gives the form in which to show the state with a key. Otherwise a state keeps the
	// names with which it was reached.
	Standard func(key []byte) Position

	result.Drawing
	numbers   map[string]int
	positions []Position
	chosen    map[[2]int]bool // the pairs of states that the evidence links by a choice
}

// Add draws a state if it is new and there is room. It returns its number, or -1.
func (d *Drawer) Add(at Position) int {
	key, _ := at.Key()
	if n, drawn := d.numbers[string(key)]; drawn {
		return n
	} else if len(d.positions) == d.Most {
		return -1
	}
	if d.numbers == nil {
		d.numbers = map[string]int{}
	}
	if d.Standard != nil {
		at = d.Standard(key)
	}
	belief := at.Belief()
	if extra := len(belief.Alternatives) - maxDrawnWorlds; extra > 0 {
		belief.Alternatives = belief.Alternatives[:maxDrawnWorlds:maxDrawnWorlds]
		belief.Omitted += extra
	}
	d.numbers[string(key)] = len(d.positions)
	d.positions = append(d.positions, at)
	d.States = append(d.States, result.DrawnState{Belief: belief, Open: true})
	return len(d.positions) - 1
}

// AddInitial is Add for an initial state.
func (d *Drawer) AddInitial(at Position) {
	if n := d.Add(at); n >= 0 {
		d.States[n].Initial = true
	}
}

// Spread draws the edges of every state, and the states that they lead to. After an error, what has been
// drawn is still right.
func (d *Drawer) Spread(ctx context.Context) error {
	for from := 0; from < len(d.positions); from++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if edges, open, err := d.edges(ctx, from); err == nil {
			d.States[from].Edges, d.States[from].Open = edges, open
		} else if !errors.Is(err, limit.ErrTooLarge) {
			return err
		}
	}
	return nil
}

// edges returns one edge for each kind of step to each successor that is drawn, and whether any other is left out.
// Of a quantifier's choices, it has only those that the evidence takes.
func (d *Drawer) edges(ctx context.Context, from int) (edges []result.DrawnEdge, open bool, err error) {
	type link struct {
		to   int
		kind space.Kind
	}
	places := map[link]int{}
	err = d.positions[from].Moves(ctx, func(move Move) bool {
		for _, o := range move.Outcomes {
			if move.Label.Kind == space.Choice && !d.isChosen(from, o.To) {
				continue
			}
			to := d.Add(o.To)
			if to < 0 {
				open = true
				continue
			}
			l := link{to: to, kind: move.Label.Kind}
			if _, known := places[l]; !known {
				places[l] = len(edges)
				edges = append(edges, result.DrawnEdge{To: to, Event: l.kind == space.Event, Choice: l.kind == space.Choice})
			}
			edge := &edges[places[l]]
			edge.Actions = append(edge.Actions, o.shown(result.Outcome{}).After(move.Action))
		}
		return false
	})
	return edges, open, err
}

func (d *Drawer) isChosen(from int, to Position) bool {
	key, _ := to.Key()
	n, drawn := d.numbers[string(key)]
	return drawn && d.chosen[[2]int{from, n}]
}

// Around draws the states of some evidence, which may be none, and about so many of their neighbours. Each of its
// nodes is at a position.
func Around(ctx context.Context, starts, at []Position, nodes []result.Node, neighbours int) *result.Drawing {
	drawn := min(len(at), 2*neighbours)
	d := &Drawer{Most: neighbours + drawn, chosen: map[[2]int]bool{}}
	for _, start := range starts {
		d.AddInitial(realOf(start))
	}
	for _, position := range at[:drawn] {
		d.Evidence = append(d.Evidence, d.Add(realOf(position)))
	}
	for i, node := range nodes[:drawn] {
		for _, move := range node.Moves {
			for _, o := range move.Outcomes {
				if move.Chooses != nil && o.To < drawn {
					d.chosen[[2]int{d.Evidence[i], d.Evidence[o.To]}] = true
				}
			}
		}
	}
	_ = d.Spread(ctx) // a limit only leaves more states open
	return &d.Drawing
}
