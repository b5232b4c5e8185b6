package symbolic

import (
	"cmp"
	"errors"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// Witness is a small part of the graph that settles a formula, once its claims are taken as given.
type Witness struct {
	// Visits begin with an initial world. A world may be visited more than once.
	Visits []Visit
	// Claimed are closed state subformulas whose values rest on much of the graph. None is inside another.
	Claimed []*property.Formula
}

// Visit is a world, with the steps from it that matter. Its names mean nothing to the other visits.
type Visit struct {
	World theory.World
	// Moves are moves, events and choices. A name that World does not have is a new one.
	Moves []theory.Move
	// Whole says that it also matters which other steps there are, as on a fair loop or at a dead end.
	Whole bool
	// Claims gives the value here of each of Claimed.
	Claims []bool
}

// Past maxStarts initial states a true verdict is not worth reading. A witness may take maxWitness values of levels.
const (
	maxStarts  = 8
	maxWitness = 1 << 24
)

const errLongWitness = limit.Reached("it would have too many steps")

// Witness shows the existential part of the verdict, and claims the rest (Clarke, Jha, Lu and Veith, "Tree-like
// counterexamples in model checking", LICS 2002). It is nil if that leaves nothing to show.
func (v *Verdict) Witness() (*Witness, error) {
	p := &prover{checker: v.checker, visits: map[string]*visit{}, efforts: map[valued]effort{}}
	if !v.Holds {
		p.show(v.formula, false, p.visit(p.nearest(v.formula, false, p.Minus(p.starts, p.truth(v.formula)))), nil)
	} else if count := p.Count(p.starts); count.IsInt64() && count.Int64() <= maxStarts {
		for left := p.starts; left != mdd.Empty && !p.isStopped(); {
			start := p.Pick(left)
			p.show(v.formula, true, p.visit(start), nil)
			left = p.Minus(left, p.Only(start))
		}
	} else {
		return nil, p.meter.Err()
	}
	witness := p.witness()
	if err := cmp.Or(p.meter.Err(), p.err); err != nil {
		return nil, err
	}
	return witness, nil
}

// prover walks a formula and the graph together.
type prover struct {
	*checker
	visits  map[string]*visit
	order   []*visit
	taken   []*task.Step // in the order in which they were revealed
	claimed []*formula
	efforts map[valued]effort
	rivals  int   // see maxRivals
	err     error // unlike one of the meter, it leaves the Space fit for use
}

type visit struct {
	state mdd.State
	steps []*task.Step
	whole bool
	shown []*formula
}

func (p *prover) isStopped() bool { return p.err != nil || !p.meter.Spend(1) }

func (p *prover) visit(state mdd.State) *visit {
	key := state.Key()
	if p.visits[key] == nil {
		p.visits[key] = &visit{state: state}
		if p.order = append(p.order, p.visits[key]); len(p.order)*len(state) > maxWitness {
			p.err = errLongWitness
		}
	}
	return p.visits[key]
}

// show reveals why a closed formula has the value that it has at a visit. The owner is the innermost formula around it
// that has a source, which is claimed if this one cannot be shown.
func (p *prover) show(f *formula, value bool, at *visit, owner *formula) {
	if p.isStopped() || slices.Contains(at.shown, f) {
		return
	}
	if at.shown = append(at.shown, f); f.source != nil {
		owner = f
	}
	switch {
	case f.op == opAtom:
	case f.op == opNot:
		p.show(f.operands[0], !value, at, owner)
	case f.op == opAnd && value, f.op == opOr && !value:
		for _, g := range f.operands {
			p.show(g, value, at, owner)
		}
	case f.op == opAnd, f.op == opOr:
		for _, g := range p.deciding(f.operands, value, at) {
			p.show(g, value, at, owner)
		}
	case f.op == opNext && value:
		to := p.nearest(f.operands[0], true, p.bundle(f.steps).Image(p.Only(at.state), p.truth(f.operands[0])))
		p.show(f.operands[0], true, p.take(f.steps, at, to), owner)
	case f.op == opNext && !p.Has(p.enabled(f.steps), at.state):
		at.whole = true
	case f.op == opStay:
		if at.whole = true; value || !p.Has(p.enabled(agentSteps), at.state) {
			p.show(f.operands[0], value, at, owner)
		}
	case f.op == opUntil && value:
		goal, bound := p.span(f)
		way := p.walk(f.steps, at, goal, bound)
		p.showAlong(f.operands[0], way[:len(way)-1], owner)
		p.show(f.operands[1], true, way[len(way)-1], owner)
	case f.op == opEnsure && value && p.isSolitaire():
		way := p.walk(timeSteps, at, p.truth(f.operands[0]), p.reachable)
		p.show(f.operands[0], true, way[len(way)-1], owner)
	case f.op == opAlways && value:
		p.showLasso(f, at, owner)
	case !slices.Contains(p.claimed, owner):
		p.claimed = append(p.claimed, owner)
	}
}

func (p *prover) showAlong(f *formula, way []*visit, owner *formula) {
	region := p.Begin()
	for _, at := range way {
		p.show(f, true, at, owner)
		region.Keep()
	}
}

// walk reveals a shortest path from a visit into a set, within a bound, and returns its visits.
func (p *prover) walk(steps selector, from *visit, to, bound mdd.Set) []*visit {
	way := []*visit{from}
	if p.isStopped() || p.Has(to, from.state) {
		return way
	}
	states, err := p.path(steps, p.Only(from.state), to, bound)
	p.err = cmp.Or(p.err, err)
	for i := 1; i < len(states) && !p.isStopped(); i++ {
		way = append(way, p.take(steps, way[i-1], states[i]))
	}
	return way
}

var errNoStep = errors.New("no step links two states of a witness")

// take reveals a step from a visit to a state.
func (p *prover) take(steps selector, from *visit, to mdd.State) *visit {
	b := p.bundle(steps)
	i := p.Link(b.relations, from.state, to)
	if i < 0 {
		p.err = errNoStep
		return from
	}
	step := &p.system.Steps[b.steps[i]]
	if p.taken = append(p.taken, step); !slices.Contains(from.steps, step) {
		from.steps = append(from.steps, step)
	}
	return p.visit(to)
}

// witness writes the visits down.
func (p *prover) witness() *Witness {
	isInner := map[*property.Formula]bool{}
	for _, outer := range p.claimed {
		for f := range outer.source.Subformulas() {
			isInner[f] = isInner[f] || f != outer.source
		}
	}
	claimed := slices.DeleteFunc(slices.Clone(p.claimed), func(f *formula) bool { return isInner[f.source] })
	w := &Witness{Claimed: seq.Map(claimed, func(f *formula) *property.Formula { return f.source })}
	for _, at := range p.order {
		if p.meter.Add(len(claimed) * len(at.state) / 4); p.isStopped() {
			break
		}
		w.Visits = append(w.Visits, Visit{
			World:  p.world(at.state),
			Moves:  seq.Map(at.steps, func(step *task.Step) theory.Move { return step.Move }),
			Whole:  at.whole,
			Claims: seq.Map(claimed, func(f *formula) bool { return p.Has(p.truth(f), at.state) != f.denies }),
		})
	}
	return w
}
