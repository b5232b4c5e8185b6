package anytime

import (
	"context"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/heap"
	"ken.example/ken/internal/support/limit"
)

// growth is one round's expansion of open atoms.
type growth struct {
	*part
	instances, spare      int   // how many may still be ground, in all and for contexts that are not promising
	wantedWork, otherWork int64 // how much the model may do for the atoms that the bounds wait for, and for others
	mostEach              int   // instances of one atom
	tried                 map[kb.ID]bool

	grew, outOfInstances, outOfWork bool
	refusal                         error // the limit that keeps some atom open for good
}

// cost estimates what a piece of a derivation takes. It only orders the expansions, so no bound rests on it.
type cost struct{ cells, steps int }

// leastDerived is the cost of reading a body and a rule, and of modus ponens.
var leastDerived = cost{cells: 2, steps: 3}

// costOf takes each atom to be as cheap as it could be, and orders a conjunction as Sethi and Ullman do (1970).
func (p *part) costOf(id kb.ID) cost {
	f := p.formula(id)
	switch {
	case p.nodes[id].known:
		return cost{cells: 1, steps: 1}
	case f.Op != kb.And:
		return leastDerived
	case f.Left == f.Right:
		both := p.costOf(f.Left)
		return cost{cells: both.cells, steps: both.steps + 1}
	}
	left, right := p.costOf(f.Left), p.costOf(f.Right)
	return cost{cells: max(left.cells, right.cells, min(left.cells, right.cells)+1), steps: left.steps + right.steps + 1}
}

// place is an atom, with the cost of a derivation of the goal through it.
type place struct {
	atom kb.ID
	cost
}

// run expands the wanted atoms, and then walks back from the goal in the order of cost. A cost is promising if a
// derivation with it would be an improvement; those that are not come last.
func (g *growth) run(ctx context.Context, wanted []kb.ID, isPromising func(cost) bool) error {
	for _, id := range wanted {
		isDear, err := g.try(ctx, id, g.wantedWork/int64(len(wanted)))
		if err != nil {
			return err
		}
		g.outOfWork = g.outOfWork || isDear
	}
	workEnd := g.model.Spent() + g.otherWork
	var queue heap.Binary[int, [3]int, place]
	var conjuncts []kb.ID
	narrowest, pushed := map[kb.ID]int{}, 0 // the fewest cells with which an atom has been visited
	isNew := func(at place) bool { return narrowest[at.atom] == 0 || at.cells < narrowest[at.atom] }
	push := func(body kb.ID, c cost) {
		rank := 1
		if isPromising(c) {
			rank = 0
		}
		conjuncts = g.appendConjuncts(conjuncts[:0], body)
		for _, id := range conjuncts {
			if at := (place{atom: id, cost: c}); !g.nodes[id].known && isNew(at) {
				pushed++
				queue.Push([3]int{rank, c.steps, pushed}, at)
			}
		}
	}
	push(g.Goal, g.costOf(g.Goal))
	for len(queue) > 0 {
		key, at := queue.Pop()
		if !isNew(at) {
			continue
		}
		if key[0] > 0 {
			g.instances = min(g.instances, g.spare)
		}
		if g.instances <= 0 {
			g.outOfInstances = true
			break
		}
		narrowest[at.atom] = at.cells
		if _, err := g.try(ctx, at.atom, min(workEnd-g.model.Spent(), g.otherWork/4)); err != nil {
			return err
		}
		for _, rule := range g.nodes[at.atom].rules {
			body := g.formula(rule).Left
			c := g.costOf(body) // takes the place of the one step that leastDerived has for a body
			push(body, cost{cells: max(at.cells, c.cells), steps: at.steps + c.steps - 1})
		}
	}
	return nil
}

// try expands an atom, unless the model needs more than so much work for it.
func (g *growth) try(ctx context.Context, id kb.ID, work int64) (isDear bool, _ error) {
	if !g.nodes[id].isOpen() || g.tried[id] || ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	before := g.part.instances
	all, isComplete, err := g.model.Instances(ctx, g.nodes[id].Atom, max(work, leastWork))
	g.instances--
	if err == nil && before+len(all) > maxInstances {
		err, g.instances = errTooManyInstances, 0
	}
	switch _, isLimit := limit.Reason(err); {
	case err != nil && (!isLimit || ctx.Err() != nil):
		return false, limit.Cause(ctx, err)
	case err != nil:
		g.refusal = err
	case !isComplete:
		isDear = true
	case len(all) > g.mostEach:
		g.outOfInstances = true
	default:
		err = g.expand(ctx, id, all)
		g.grew, g.instances = true, g.instances-(g.part.instances-before)
		return false, err
	}
	g.tried[id] = true
	return isDear, nil
}
