package replay

import (
	"context"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// walker takes the steps of evidence. Its model is the part of the true graph that it has seen: a move or an event
// enters with all its real outcomes, whichever of them the evidence lists.
type walker struct {
	evidence *result.Evidence
	nodes    []State  // the state of each node, or nil if no step leads there
	reached  []int    // the nodes, in breadth-first order
	links    [][]link // by node: the branches that leave it

	model  reference.Model
	states []State          // by number
	taken  [][]taken        // by number, then by move
	places map[moveAt][]int // among the moves of the state
}

// link is a branch of the evidence.
type link struct {
	to      int
	move    int   // among those of the state in the model; or stays, or chooses
	outcome State // under the names of the node that it leads to
}

const stays, chooses = -1, -2

// taken is a move or an event, under the names of the State in which it was taken.
type taken struct {
	from   State
	action string
}

type moveAt struct {
	state  int
	action string
}

// walk checks that the evidence begins at some of the starts, and that each step leads to the belief shown.
func walk(ctx context.Context, e *result.Evidence, starts []State) (*walker, error) {
	w := &walker{evidence: e, nodes: make([]State, len(e.Nodes)), links: make([][]link, len(e.Nodes)), places: map[moveAt][]int{}}
	if len(e.Starts) == 0 {
		return nil, Invalid("it has no start")
	}
	for _, node := range e.Starts {
		i := slices.IndexFunc(starts, func(s State) bool { return w.describes(node, s) })
		if i < 0 {
			return nil, Invalid("it does not start from the initial belief")
		}
		w.arrive(node, starts[i])
	}
	for i := 0; i < len(w.reached); i++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err := w.leave(w.reached[i]); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *walker) describes(node int, at State) bool {
	return node >= 0 && node < len(w.nodes) && at.Is(w.evidence.Nodes[node].Belief)
}

// agrees reports whether a state that a node describes is the one that it was first reached in, if it has been. Only
// a description that omits worlds can fit two.
func (w *walker) agrees(node int, at State) bool {
	first, isReached := w.nodes[node].(*belief)
	return !isReached || w.evidence.Nodes[node].Belief.Omitted <= 0 || first.equals(at.(*belief))
}

// arrive marks a node as reached, in a state that it describes.
func (w *walker) arrive(node int, at State) {
	if w.nodes[node] == nil {
		w.nodes[node] = at
		w.reached = append(w.reached, node)
	}
}

// leave takes all the steps from a node.
func (w *walker) leave(node int) error {
	at := w.nodes[node]
	for _, move := range w.evidence.Nodes[node].Moves {
		follow := w.follow
		if move.Chooses != nil {
			follow = w.choose
		}
		links, err := follow(at, move)
		if err != nil {
			return err
		}
		w.links[node] = append(w.links[node], links...)
	}
	if to := w.evidence.Nodes[node].Stays; to != nil {
		if !w.describes(*to, at) || !w.agrees(*to, at) {
			return Invalid("a belief changes at a dead end")
		}
		w.arrive(*to, at)
		w.links[node] = append(w.links[node], link{to: *to, move: stays, outcome: at})
		if b, ok := at.(*belief); ok {
			_, hasMove := b.someMove()
			w.state(at).Stuck = !hasMove
		}
	}
	return nil
}

// match finds the real outcome for each that a move lists. It also returns the others.
func (w *walker) match(move result.Move, outcomes []State) (links []link, unlisted []State, err error) {
	unlisted = slices.Clone(outcomes)
	for _, said := range move.Outcomes {
		var named State
		i := slices.IndexFunc(outcomes, func(o State) (ok bool) {
			if said.To >= 0 && said.To < len(w.nodes) {
				named, ok = o.As(said, w.evidence.Nodes[said.To].Belief)
			}
			return ok && w.agrees(said.To, named)
		})
		if i < 0 {
			return nil, nil, invalidf("%s does not lead to the belief shown after it", move.Action)
		}
		w.arrive(said.To, named)
		links = append(links, link{to: said.To, outcome: named})
		unlisted = slices.DeleteFunc(unlisted, func(o State) bool { return o == outcomes[i] })
	}
	return links, unlisted, nil
}

// follow takes a move or an event, and adds it to the model with all its outcomes.
func (w *walker) follow(at State, move result.Move) ([]link, error) {
	outcomes, err := at.Do(move.Action)
	if err != nil {
		return nil, err
	}
	links, unlisted, err := w.match(move, outcomes)
	if err != nil {
		return nil, err
	}
	edge := w.newMove(at, outcomes[0])
	if len(links) > 0 && move.Event != edge.Event {
		return nil, invalidf("it is wrong about whether %s is an event", move.Action)
	}
	for _, l := range links {
		w.addOutcome(&edge, at, l.outcome, w.nodes[l.to])
	}
	for _, o := range unlisted {
		w.addOutcome(&edge, at, o, o)
	}
	place := w.add(taken{from: at, action: move.Action}, edge)
	for i := range links {
		links[i].move = place
	}
	return links, nil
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

// choose takes the choice of a quantifier, and adds it to the model.
func (w *walker) choose(at State, move result.Move) ([]link, error) {
	b, ok := at.(*belief)
	if !ok {
		return nil, Invalid("a reasoner has no objects to choose")
	} else if move.Action != move.Chooses.String() {
		return nil, invalidf("%s is not the choice that it makes, %s", move.Action, move.Chooses)
	}
	next, err := b.choose(*move.Chooses)
	if err != nil {
		return nil, err
	}
	links, _, err := w.match(move, []State{next})
	for i := range links {
		links[i].move = chooses
	}
	w.addChoice(b, move.Chooses.Quantifier, next, false)
	return links, err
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
		} else if _, err := w.follow(at, result.Move{Action: action}); err != nil {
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
	places := make([]int, len(w.nodes))
	for _, node := range w.reached {
		places[node] = len(positions)
		positions = append(positions, reference.Position{State: w.number(w.nodes[node]), Next: reference.Anywhere})
	}
	for _, node := range w.reached {
		place := places[node]
		for _, l := range w.links[node] {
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
