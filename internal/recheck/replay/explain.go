package replay

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// Explain adds to evidence, which has passed its replay, what its steps do not show: how a lasso is fair, which fair
// events it passes over, which step misfires, and by which hidden actions a deciding world came about. The property
// need have no Formula. If it fails, the evidence is as it was.
func (t *Theory) Explain(ctx context.Context, p *theory.Property, e *result.Evidence) error {
	th := t.module.Theory
	hasUnseen := !p.Offline && th.Has(theory.Hidden)
	isOfMisfires := slices.ContainsFunc(p.Atoms, func(q theory.Query) bool { return q.WellDefined })
	if len(e.Nodes) == 0 || len(th.Fairness) == 0 && !hasUnseen && !isOfMisfires {
		return nil
	}
	if hasUnseen && t.form != bundled && !slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return n.Belief.IsFactored() }) {
		t = t.in(listed) // the search for hidden actions goes world by world
	}
	var notes []string
	var unseen map[*result.Claim][]result.Unseen
	err := t.RunUntilCancelled(ctx, func(t *Theory) error {
		starts, err := t.Starts(p, e)
		if err != nil {
			return err
		}
		w, err := walk(ctx, e, starts)
		if err != nil {
			return err
		}
		if notes = w.fairnessNotes(p.Formula); isOfMisfires {
			notes = append(notes, w.misfireNote()...)
		}
		if hasUnseen && !t.semantics.IsBundling() {
			unseen = w.unseen()
		}
		return nil
	})
	if err != nil {
		return err
	}
	e.Notes = append(e.Notes, notes...)
	for claim, actions := range unseen {
		claim.Unseen = actions
	}
	return nil
}

// belief returns the state of a stop, in a walk on a theory.
func (w *walker) belief(stop int) *belief { return w.stops[stop].at.(*belief) }

// misfireNote names the first misfire at a node, if there is one.
func (w *walker) misfireNote() []string {
	for _, stop := range w.reached {
		b := w.belief(stop)
		if misfire := b.semantics.Misfire(b.Worlds[0]); misfire != nil {
			return []string{"misfire: " + misfire.String()}
		}
	}
	return nil
}

// fairnessNotes says nothing if the formula, which may be nil, has no use for fairness.
func (w *walker) fairnessNotes(formula *property.Formula) []string {
	if formula != nil && !formula.Has(property.SomePath, property.AllPaths, property.Ensure) {
		return nil
	}
	if loop := w.loop(); loop != nil {
		note, isFair := loop.howFair()
		if !isFair { // then it is no path, but the cycle of a fixpoint
			return nil
		}
		return slices.Concat(note, w.passedOver(loop.turn))
	} else if w.evidence.Kind == result.Branching && formula.Has(property.Ensure) {
		return w.passedOver(w.reached)
	}
	return nil
}

// passedOver notes each fair event that is possible at one of the stops but not known to be enabled, and that no step
// from them takes.
func (w *walker) passedOver(stops []int) (notes []string) {
	var taken []reference.Duty
	for _, stop := range stops {
		for _, l := range w.stops[stop].links {
			taken = append(taken, w.fulfils(l)...)
		}
	}
	noted := map[int]bool{}
	for _, stop := range stops {
		b := w.belief(stop)
		due := b.view.Due(b.Point)
		for _, d := range b.view.Possible(b.Point) {
			if d.OfEvent && !b.view.Property.Offline && !noted[d.Requirement] && !d.In(due) && !d.In(taken) {
				noted[d.Requirement] = true
				notes = append(notes, b.spell(d)+" is possible here but not known to be enabled, so fairness does not force it")
			}
		}
	}
	return notes
}

// fulfils lists the duties that a branch fulfils, under the names of the node that it leaves.
func (w *walker) fulfils(l link) []reference.Duty {
	if l.move == stays || l.move == chooses {
		return nil
	}
	b := l.outcome.(*belief)
	return b.view.Fulfils(b.via.Move)
}

// unseen finds the hidden actions behind each deciding world, along a shortest path to its node.
func (w *walker) unseen() map[*result.Claim][]result.Unseen {
	type path struct {
		nodes []int
		legs  []reference.Leg
	}
	paths := map[int]path{}
	for _, start := range w.starts {
		paths[start] = path{nodes: []int{w.stops[start].node}}
	}
	found := map[*result.Claim][]result.Unseen{}
	for _, number := range w.reached {
		node, b, here := &w.evidence.Nodes[w.stops[number].node], w.belief(number), paths[number]
		for _, l := range w.stops[number].links {
			if _, isReached := paths[l.to]; isReached {
				continue
			} else if l.move == stays {
				paths[l.to] = here
			} else {
				paths[l.to] = path{nodes: append(slices.Clip(here.nodes), w.stops[l.to].node), legs: append(slices.Clip(here.legs), l.outcome.(*belief).via.Leg)}
			}
		}
		for i := range node.Atoms {
			claim := &node.Atoms[i]
			if claim.World == nil || found[claim] != nil {
				continue
			}
			world, _ := b.world(slices.Concat(node.Belief.Known, claim.World))
			initial, _ := b.initial() // the walk has started from it
			actions, _ := b.semantics.Unseen(initial, here.legs, world)
			for _, a := range actions {
				found[claim] = append(found[claim], result.Unseen{Node: here.nodes[a.Legs], Action: a.Move.String()})
			}
		}
	}
	return found
}
