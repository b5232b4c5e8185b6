package symbolic

import (
	"math/rand/v2"
	"slices"

	"ken.example/ken/internal/logic/mdd"
)

// showLasso reveals a fair path for an opAlways: a shortest way into a fair component, and a loop within it that goes
// to the nearest place to discharge each duty in turn (Clarke, Grumberg, McMillan and Zhao, "Efficient generation of
// counterexamples and witnesses in symbolic model checking", DAC 1995).
func (p *prover) showLasso(always *formula, from *visit, owner *formula) {
	l := p.loops(always)
	component := p.fairComponent(always, from.state, l)
	stem := p.walk(l.steps, from, component, p.truth(always))
	loop := p.fairLoop(stem[len(stem)-1], component, l)
	canMove := p.enabled(agentSteps)
	for _, at := range loop {
		at.whole = at.whole || len(p.fairness) > 0 || !p.Has(canMove, at.state)
	}
	p.showAlong(always.operands[0], append(stem, loop...), owner)
	for _, goal := range always.operands[1:] {
		if i := slices.IndexFunc(loop, p.isIn(p.truth(goal))); i >= 0 {
			p.show(goal, true, loop[i], owner)
		}
	}
}

func (p *prover) isIn(set mdd.Set) func(*visit) bool {
	return func(at *visit) bool { return p.Has(set, at.state) }
}

// fairLoop reveals a loop from a visit, and returns its visits. It goes out of its way only for a duty that it has so
// far neglected.
func (p *prover) fairLoop(start *visit, component mdd.Set, l loops) []*visit {
	loop, before := []*visit{start}, len(p.taken)
	goTo := func(set mdd.Set) *visit {
		loop = append(loop, p.walk(l.steps, loop[len(loop)-1], set, component)[1:]...)
		return loop[len(loop)-1]
	}
	isNeglected := func(d duty) bool {
		p.meter.Add(len(loop) / 4)
		if slices.ContainsFunc(p.taken[before:], d.steps.selects) {
			return false
		} else if d.strong {
			return slices.ContainsFunc(loop, p.isIn(d.binds))
		}
		return !slices.ContainsFunc(loop, p.isIn(p.outside(d.binds)))
	}
	for region := p.Begin(); !p.isStopped(); region.Keep() {
		if i := slices.IndexFunc(l.duties, isNeglected); i >= 0 {
			if at := goTo(p.discharging(l.duties[i], component)); isNeglected(l.duties[i]) && !p.isStopped() {
				loop = append(loop, p.take(l.duties[i].steps, at, p.nextOnLoop(l.duties[i].steps, at, start, component)))
			}
		} else if loop[len(loop)-1] == start {
			break
		} else {
			goTo(p.Only(start.state))
		}
	}
	return loop
}

// nextOnLoop returns a successor within a component. It is the start of the loop, if that is one.
func (p *prover) nextOnLoop(steps selector, from, start *visit, component mdd.Set) mdd.State {
	if p.Link(p.bundle(steps).relations, from.state, start.state) >= 0 {
		return start.state
	}
	return p.bundle(steps).Step(from.state, component)
}

// fairComponent returns a strongly connected set of states, in which a loop can discharge every duty, and to which an
// opAlways leads from a state.
//
// It tries the component of one state after another, each below the last. A bottom one is sure to do. The first tries
// are the nearest states, to keep the stem short, and the later ones are random, to pass a long chain quickly.
func (p *prover) fairComponent(always *formula, from mdd.State, l loops) mdd.Set {
	const nearTries = 16
	steps, random := p.bundle(l.steps), rand.New(rand.NewPCG(1, 1))
	core := p.And(p.cores[always], steps.Closure(p.Only(from), p.truth(always)))
	for try, region := 0, p.Begin(); !p.isStopped(); try++ {
		region.Keep(core)
		pivot := p.Sample(core, random)
		if try < nearTries {
			way, err := p.path(l.steps, p.Only(from), core, p.truth(always))
			if p.err = err; err != nil {
				break
			}
			pivot = way[len(way)-1]
		}
		below := steps.Closure(p.Only(pivot), core)
		component := p.leadingTo(l.steps, p.Only(pivot), below)
		switch fair := p.fairCore(component, l); fair {
		case component:
			return component
		case mdd.Empty:
			core = p.Minus(below, component)
		default:
			core = fair
		}
	}
	return mdd.Empty
}
