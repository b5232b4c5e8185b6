package replay

import (
	"context"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// taken is a move or an event, under the names of the State in which it was taken.
type taken struct {
	from   State
	action string
}

type moveAt struct {
	state  int
	action string
}

// newMove returns the model's move, as yet without outcomes, for the step that has some outcome.
func (w *walker) newMove(from, outcome State) reference.Move {
	if b, ok := from.(*belief); ok {
		w.number(b)
		return b.view.Link(b.locate(), outcome.(*belief).via.Move)
	}
	return reference.Move{AllOutcomes: true}
}

// addOutcome adds an outcome to a move. It is placed in the model as target is, which is the same belief, so that an
// object keeps its identity through a node.
func (w *walker) addOutcome(move *reference.Move, from, outcome, target State) {
	to := w.number(target)
	if b, ok := from.(*belief); ok {
		b.view.AddOutcome(move, b.locate(), target.(*belief).locate(), outcome.(*belief).Carry)
	} else {
		move.Outcomes = append(move.Outcomes, to)
	}
}

// add gives a state a move, and returns its place there. Many nodes may be in one state, and make the same move.
func (w *walker) add(step taken, move reference.Move) int {
	from := w.number(step.from)
	state, key := &w.model.States[from], moveAt{state: from, action: step.action}
	for _, place := range w.places[key] {
		known := state.Moves[place]
		if slices.Equal(known.Outcomes, move.Outcomes) && slices.EqualFunc(known.Carries, move.Carries, maps.Equal) &&
			slices.EqualFunc(known.Fulfils, move.Fulfils, reference.Duty.Equal) && choseAlike(w.taken[from][place].from, step.from) {
			return place
		}
	}
	w.places[key] = append(w.places[key], len(state.Moves))
	state.Moves, w.taken[from] = append(state.Moves, move), append(w.taken[from], step)
	return len(state.Moves) - 1
}

// choseAlike reports whether an action matches the same patterns in two States.
func choseAlike(s, t State) bool {
	b, ok := s.(*belief)
	return !ok || slices.Equal(b.Chosen, t.(*belief).Chosen)
}

// exhaustChoices adds every choice of a quantifier.
func (w *walker) exhaustChoices(at State, quantifier int) {
	if b, ok := at.(*belief); ok {
		for _, a := range b.view.AllChoices(b.Point, quantifier) {
			w.addChoice(b, quantifier, &belief{run: b.run, Arrival: a}, true)
		}
	}
}

func (w *walker) addChoice(from *belief, quantifier int, to *belief, isOfAll bool) {
	outcome, state := w.number(to), w.state(from)
	if state.Choices == nil {
		state.Choices = map[int]reference.Move{}
	}
	known := state.Choices[quantifier]
	state.Choices[quantifier] = reference.Move{Outcomes: append(known.Outcomes, outcome), AllOutcomes: known.AllOutcomes || isOfAll}
}

// number returns that of a state, and adds the state to the model, as unexplored, if it is new.
func (w *walker) number(s State) int {
	n := s.Number()
	for n >= len(w.states) {
		w.states = append(w.states, s)
		w.taken = append(w.taken, nil)
		w.model.States = append(w.model.States, reference.State{})
	}
	return n
}

// state returns what the model has of a state. The pointer lasts until another state is added.
func (w *walker) state(s State) *reference.State {
	n := w.number(s)
	return &w.model.States[n]
}

// exhaust adds every move and event of a state that matches a pattern.
func (w *walker) exhaust(ctx context.Context, at State, pattern int) error {
	for _, action := range at.Moves(pattern) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if _, err := w.follow(at, result.Move{Action: action}, 0); err != nil {
			return err
		}
	}
	switch state := w.state(at); pattern {
	case property.AnyMove:
		state.AllMoves = true
	case property.AnyEvent:
		state.AllEvents = true
	default:
		state.AllMatching = append(state.AllMatching, pattern)
	}
	return nil
}

// positions tells the model checker which paths to try for a path formula. They are those that take any
// one step of the evidence, and from then on the first step of each node. Evidence does not say whether a stay comes
// before the moves of its node or after them, so where it has both, each order is tried.
func (w *walker) positions() []reference.Position {
	positions := w.appendPositions(nil, false)
	if slices.ContainsFunc(w.evidence.Nodes, func(n result.Node) bool { return n.Stays != nil && len(n.Moves) > 0 }) {
		positions = w.appendPositions(positions, true)
	}
	return positions
}

func (w *walker) appendPositions(positions []reference.Position, staysFirst bool) []reference.Position {
	places := make([]int, len(w.stops))
	for _, i := range w.reached {
		places[i] = len(positions)
		positions = append(positions, reference.Position{State: w.number(w.stops[i].at), Next: reference.Anywhere})
	}
	for _, i := range w.reached {
		place := places[i]
		for _, l := range w.stops[i].links {
			switch next := (reference.Position{State: positions[place].State, Next: places[l.to], Move: l.move}); {
			case l.move == chooses:
			case positions[place].Next == reference.Anywhere || staysFirst && l.move == stays:
				positions[place] = next
			default:
				positions = append(positions, next)
			}
		}
	}
	return positions
}
