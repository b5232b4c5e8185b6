package evidence

import (
	"context"
	"errors"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// These keep a drawing small where beliefs are large or moves are many.
const (
	maxDrawnWorlds     = 48
	maxListedOutcomes  = 100 // of a state, beyond which a move is listed only if an edge needs it
	maxUndrawnOutcomes = 8   // of a move
)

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

// Add draws a state if it is new and there is room. It returns its number, or result.NotDrawn.
func (d *Drawer) Add(at Position) int {
	key, _ := at.Key()
	if n, drawn := d.numbers[string(key)]; drawn {
		return n
	} else if len(d.positions) == d.Most {
		return result.NotDrawn
	}
	if d.numbers == nil {
		d.numbers = map[string]int{}
	}
	if d.Standard != nil {
		at = d.Standard(key)
	}
	d.numbers[string(key)] = len(d.positions)
	d.positions = append(d.positions, at)
	d.States = append(d.States, result.DrawnState{Belief: withFewWorlds(at.Belief()), Open: true})
	return len(d.positions) - 1
}

// withFewWorlds leaves out the later worlds of a belief. It keeps their facts as unsure, or those would seem false.
func withFewWorlds(b result.Belief) result.Belief {
	extra := len(b.Alternatives) - maxDrawnWorlds
	if extra <= 0 {
		return b
	}
	if b.Unsure == nil {
		isListed := map[string]bool{}
		for _, world := range b.Alternatives {
			for _, fact := range world {
				if !isListed[fact] {
					isListed[fact], b.Unsure = true, append(b.Unsure, fact)
				}
			}
		}
	}
	b.Alternatives, b.Omitted = b.Alternatives[:maxDrawnWorlds:maxDrawnWorlds], b.Omitted+extra
	return b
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
		if state, err := d.expand(ctx, from); err == nil {
			d.States[from] = state
		} else if !errors.Is(err, limit.ErrTooLarge) {
			return err
		}
	}
	return nil
}

// expand returns a state with its moves and edges. Of a quantifier's choices, it has only those that the evidence takes.
func (d *Drawer) expand(ctx context.Context, from int) (result.DrawnState, error) {
	e := expansion{DrawnState: d.States[from], places: map[link]int{}}
	e.Open = false
	canMove := false
	err := d.positions[from].Moves(ctx, func(move Move) bool {
		kind := move.Label.Kind
		drawn := result.DrawnMove{Action: move.Action, Line: move.Line, Event: kind == space.Event, Choice: kind == space.Choice}
		canMove = canMove || !drawn.Event && !drawn.Choice
		for _, o := range move.Outcomes {
			if !drawn.Choice || d.isChosen(from, o.To) {
				to := d.Add(o.To)
				drawn.Outcomes = append(drawn.Outcomes, result.DrawnOutcome{Which: o.shown(result.Outcome{}).After(""), To: to, Renaming: d.renaming(o.To, to)})
			}
		}
		if drawn.Outcomes != nil {
			e.add(drawn, kind)
		}
		return false
	})
	if obstructed, ok := d.positions[from].(Obstructed); ok && err == nil && !canMove {
		e.Stuck, err = obstructed.Obstacles(ctx)
	}
	return e.DrawnState, err
}

// renaming maps the names of a position to those with which its state was drawn.
func (d *Drawer) renaming(at Position, state int) map[string]string {
	if state == result.NotDrawn {
		return nil
	}
	_, from := at.Key()
	_, to := d.positions[state].Key()
	return renaming(from, to)
}

// expansion is a state whose moves are being drawn. It has one edge for each kind of step to each successor that is drawn.
type expansion struct {
	result.DrawnState
	places map[link]int // in Edges
	listed int          // outcomes in Moves
}

type link struct {
	to   int
	kind space.Kind
}

func (e *expansion) add(move result.DrawnMove, kind space.Kind) {
	edges, undrawn := len(e.Edges), 0
	var kept []result.DrawnOutcome
	for _, o := range move.Outcomes {
		if o.To != result.NotDrawn {
			e.link(link{to: o.To, kind: kind}, move.Action+o.Which)
		} else if e.Open, undrawn = true, undrawn+1; undrawn > maxUndrawnOutcomes {
			continue
		}
		kept = append(kept, o)
	}
	if e.listed >= maxListedOutcomes && len(e.Edges) == edges {
		e.Omitted++
		return
	}
	move.Outcomes, move.Omitted = kept, len(move.Outcomes)-len(kept)
	e.Moves, e.listed = append(e.Moves, move), e.listed+len(kept)
}

func (e *expansion) link(l link, step string) {
	if _, known := e.places[l]; !known {
		e.places[l] = len(e.Edges)
		e.Edges = append(e.Edges, result.DrawnEdge{To: l.to, Event: l.kind == space.Event, Choice: l.kind == space.Choice})
	}
	edge := &e.Edges[e.places[l]]
	edge.Actions = append(edge.Actions, step)
}

func (d *Drawer) isChosen(from int, to Position) bool {
	key, _ := to.Key()
	n, drawn := d.numbers[string(key)]
	return drawn && d.chosen[[2]int{from, n}]
}

// addNode notes where the next node of the evidence is.
func (d *Drawer) addNode(at Position) {
	state := d.Add(realOf(at))
	d.Evidence, d.Renamings = append(d.Evidence, state), append(d.Renamings, d.renaming(realOf(at), state))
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
		d.addNode(position)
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
	// Later nodes get no room of their own, but may be at states that are drawn.
	d.Most = len(d.States)
	for i := drawn; i < len(at) && ctx.Err() == nil; i++ {
		d.addNode(at[i])
	}
	return &d.Drawing
}
