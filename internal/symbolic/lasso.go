package symbolic

import (
	"math/rand/v2"

	"ken.example/ken/internal/logic/mdd"
)

// showLasso reveals a fair path for an opAlways: a shortest way into a fair component, and a loop within it that goes
// to the nearest place to discharge each duty in turn (Clarke, Grumberg, McMillan and Zhao, "Efficient generation of
// counterexamples and witnesses in symbolic model checking", DAC 1995).
func (p *prover) showLasso(always *formula, from *visit, owner *formula) {
	duties := p.duties(always)
	component := p.fairComponent(always, from.state, duties)
	stem := p.walk(timeSteps, from, component, p.truth(always))
	loop := []*visit{stem[len(stem)-1]}
	goTo := func(set mdd.Set) *visit {
		loop = append(loop, p.walk(timeSteps, loop[len(loop)-1], set, component)[1:]...)
		return loop[len(loop)-1]
	}
	for i, d := range duties {
		places := p.discharging(d, component)
		if places == mdd.Empty { // it is strong, and binds nowhere here
			continue
		}
		at := goTo(places)
		if goal := i - (len(duties) - len(always.operands)); goal > 0 {
			p.show(always.operands[goal], true, at, owner)
		} else if p.Has(d.binds, at.state) && !p.isStopped() {
			loop = append(loop, p.take(d.steps, at, p.nextOnLoop(d.steps, at, loop[0], component)))
		}
	}
	goTo(p.Only(loop[0].state))
	for _, at := range loop {
		at.whole = true
	}
	p.showAlong(always.operands[0], append(stem, loop...), owner)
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
func (p *prover) fairComponent(always *formula, from mdd.State, duties []duty) mdd.Set {
	const nearTries = 16
	steps, random := p.bundle(timeSteps), rand.New(rand.NewPCG(1, 1))
	core := p.And(p.cores[always], steps.Closure(p.Only(from), p.truth(always)))
	for try := 0; !p.isStopped(); try++ {
		pivot := p.Sample(core, random)
		if try < nearTries {
			way, err := steps.Path(p.Only(from), core, p.truth(always))
			if p.err = err; err != nil {
				break
			}
			pivot = way[len(way)-1]
		}
		below := steps.Closure(p.Only(pivot), core)
		component := p.leadingTo(timeSteps, p.Only(pivot), below)
		switch fair := p.fairCore(component, duties); fair {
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
