package replay

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// walker takes the steps of evidence. Its model is the part of the true graph that it has seen: a move or an event
// enters with all its real outcomes, whichever of them the evidence lists.
type walker struct {
	evidence *result.Evidence
	guesses  // by stop
	stops    []stop
	stopsOf  [][]int // by node; there are none if no step leads there
	starts   []int   // stops
	reached  []int   // the stops that have no fault, in breadth-first order

	model  reference.Model
	states []State          // by number
	taken  [][]taken        // by number, then by move
	places map[moveAt][]int // among the moves of the state
}

// stop is a node of the evidence in one state. Only under a program can a node have several.
type stop struct {
	node  int
	at    State
	links []link // the branches that leave it
}

// link is a branch of the evidence.
type link struct {
	to      int   // a stop
	way     way   // where all the listed outcomes of its step lead
	move    int   // among those of the state in the model; or stays, or chooses
	outcome State // under the names of the node that it leads to
}

const stays, chooses = -1, -2

// walk checks that the evidence begins at some of the starts, and that each step leads to the belief shown.
func walk(ctx context.Context, e *result.Evidence, starts []State) (*walker, error) {
	w := &walker{evidence: e, stopsOf: make([][]int, len(e.Nodes)), places: map[moveAt][]int{}}
	if len(e.Starts) == 0 {
		return nil, Invalid("it has no start")
	}
	for _, node := range e.Starts {
		i := slices.IndexFunc(starts, func(s State) bool { return w.describes(node, s) })
		if i < 0 {
			return nil, Invalid("it does not start from the initial belief")
		}
		w.starts, w.isForced = append(w.starts, w.arrive(node, starts[i], 0)), leftOf(starts[i]) == nil
	}
	for i := 0; i < len(w.stops); i++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err := w.note(i, w.leave(i)); err != nil {
			return nil, err
		}
	}
	if w.spreadFaults(); !w.works(w.starts) {
		return nil, w.latestFault(w.starts).fault
	}
	w.reached, w.stopsOf = w.reachable(w.starts...), make([][]int, len(e.Nodes))
	for _, i := range w.reached {
		s := &w.stops[i]
		s.links = slices.DeleteFunc(s.links, func(l link) bool { return !w.works(l.way) })
		w.stopsOf[s.node] = append(w.stopsOf[s.node], i)
	}
	return w, nil
}

func leftOf(s State) *reference.Remainder {
	if b, ok := s.(*belief); ok {
		return b.Left
	}
	return nil
}

func (w *walker) describes(node int, at State) bool {
	return node >= 0 && node < len(w.stopsOf) && at.Is(w.evidence.Nodes[node].Belief)
}

// agrees reports whether a state that a node describes has the belief that it was first reached in, if it has been.
func (w *walker) agrees(node int, at State) bool {
	b, ok := at.(*belief)
	return !ok || w.stopsOf[node] == nil || !isPartial(w.evidence.Nodes[node].Belief) ||
		reference.Equal(w.belief(w.stopsOf[node][0]).Belief, b.Belief)
}

// arrive returns the stop of a node in a state that it describes.
func (w *walker) arrive(node int, at State, steps int) int {
	for _, i := range w.stopsOf[node] {
		if leftOf(w.stops[i].at).Equal(leftOf(at)) {
			return i
		}
	}
	w.stopsOf[node], w.stops = append(w.stopsOf[node], len(w.stops)), append(w.stops, stop{node: node, at: at})
	return w.guesses.add(steps)
}

// leave takes all the steps from a stop.
func (w *walker) leave(from int) error {
	at, node, steps := w.stops[from].at, &w.evidence.Nodes[w.stops[from].node], w.list[from].steps
	for _, move := range node.Moves {
		follow := w.follow
		if move.Chooses != nil {
			follow = w.choose
		}
		ways, err := follow(at, move, steps+1)
		if err != nil {
			return err
		}
		w.link(from, ways...)
	}
	if to := node.Stays; to != nil {
		if !w.describes(*to, at) || !w.agrees(*to, at) {
			return Invalid("a belief changes at a dead end")
		}
		w.link(from, []link{{to: w.arrive(*to, at, steps), move: stays, outcome: at}})
		if b, ok := at.(*belief); ok {
			_, hasMove := b.someMove()
			w.state(at).Stuck = !hasMove
		}
	}
	return nil
}

// link records the ways of taking a step from a stop.
func (w *walker) link(from int, ways ...[]link) {
	w.need(from, seq.Map(ways, func(links []link) way {
		targets := seq.Map(links, func(l link) int { return l.to })
		for _, l := range links {
			l.way = targets
			w.stops[from].links = append(w.stops[from].links, l)
		}
		return targets
	})...)
}

// match finds the real outcome for each that a move lists. It also returns the others.
func (w *walker) match(move result.Move, outcomes []State, steps int) (links []link, unlisted []State, err error) {
	unlisted = slices.Clone(outcomes)
	for _, said := range move.Outcomes {
		var named State
		i := slices.IndexFunc(outcomes, func(o State) (ok bool) {
			if said.To >= 0 && said.To < len(w.stopsOf) {
				named, ok = o.As(said, w.evidence.Nodes[said.To].Belief)
			}
			return ok && w.agrees(said.To, named)
		})
		if i < 0 {
			return nil, nil, invalidf("%s does not lead to the belief shown after it", move.Action)
		}
		links = append(links, link{to: w.arrive(said.To, named, steps), outcome: named})
		unlisted = slices.DeleteFunc(unlisted, func(o State) bool { return o == outcomes[i] })
	}
	return links, unlisted, nil
}

// follow takes a move or an event in each way that fits, and adds each to the model with all its outcomes.
func (w *walker) follow(at State, move result.Move, steps int) ([][]link, error) {
	ways, err := w.ways(at, move)
	if err != nil {
		return nil, err
	}
	return eachWay(ways, func(outcomes []State) ([]link, error) {
		links, unlisted, err := w.match(move, outcomes, steps)
		if err != nil {
			return nil, err
		}
		edge := w.newMove(at, outcomes[0])
		if len(links) > 0 && move.Event != edge.Event {
			return nil, invalidf("it is wrong about whether %s is an event", move.Action)
		}
		for _, l := range links {
			w.addOutcome(&edge, at, l.outcome, w.stops[l.to].at)
		}
		for _, o := range unlisted {
			w.addOutcome(&edge, at, o, o)
		}
		place := w.add(taken{from: at, action: move.Action}, edge)
		for i := range links {
			links[i].move = place
		}
		return links, nil
	})
}

// ways lists the outcomes of each way to take a step. A program's new picks are among those that the next node has.
func (w *walker) ways(at State, move result.Move) ([][]State, error) {
	if leftOf(at) == nil {
		outcomes, err := at.Do(move.Action)
		return [][]State{outcomes}, err
	}
	var picks []string
	if len(move.Outcomes) > 0 && move.Outcomes[0].To >= 0 && move.Outcomes[0].To < len(w.stopsOf) {
		first, before := move.Outcomes[0], map[string]string{}
		for from, to := range first.Renaming {
			before[to] = from
		}
		for _, p := range w.evidence.Nodes[first.To].Belief.Picked {
			picks = append(picks, cmp.Or(before[p.Object], p.Object))
		}
	}
	return at.(*belief).ways(move.Action, move.Line, mentionedIn(picks))
}

// choose takes the choice of a quantifier, and adds it to the model.
func (w *walker) choose(at State, move result.Move, steps int) ([][]link, error) {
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
	links, _, err := w.match(move, []State{next}, steps)
	for i := range links {
		links[i].move = chooses
	}
	w.addChoice(b, move.Chooses.Quantifier, next, false)
	return [][]link{links}, err
}
