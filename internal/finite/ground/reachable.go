package ground

import (
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
)

// reachable marks the literals that are reachable in the relaxation where a literal, once true in some world, stays
// true. No world ever has the others. Unlike reach, it knows negation and quantifiers in full.
//
// A derived atom may be false unless it is sure: it follows from literals whose negations are out of reach. That puts
// more out of reach, so the two are found in turns.
func (g *grounder) reachable() []bool {
	isSure := make([]bool, 2*len(g.rows))
	for {
		reached := g.possibleLiterals(isSure)
		if len(g.task.Axioms) == 0 {
			return reached
		}
		isSure = g.sureLiterals(reached)
		grew := false
		for _, axiom := range g.task.Axioms {
			grew = grew || isSure[axiom.Head.Is(true)] && reached[axiom.Head.Is(false)]
		}
		if !grew || !g.running() {
			return reached
		}
	}
}

func (g *grounder) possibleLiterals(isSure []bool) []bool {
	p := g.newPropagation()
	for a, r := range g.rows {
		is, isNot := task.Atom(a).Is(true), task.Atom(a).Is(false)
		p.reached[is], p.reached[isNot] = r.start != property.No, r.start != property.Yes && !isSure[is]
	}
	p.awaitAxioms()
	for i := 0; i < len(g.task.Actions) && g.running(); i++ {
		p.await(&g.task.Actions[i].Pre, gate{opens: anAction, index: int32(i)})
		p.drain()
	}
	return p.reached
}

func (g *grounder) sureLiterals(possible []bool) []bool {
	p := g.newPropagation()
	for l := range p.reached {
		p.reached[l] = !possible[task.Literal(l).Not()]
	}
	p.awaitAxioms()
	return p.reached
}

// propagation reaches literals in linear time, with a count of what each subformula still needs (Dowling and Gallier,
// "Linear-time algorithms for testing the satisfiability of propositional Horn formulae", 1984).
type propagation struct {
	*grounder
	reached []bool
	gates   []gate
	watches []watch
	latest  []int32        // the watch of each literal, from 1
	queue   []task.Literal // reached, but their watches have not been told
}

// gate is a subformula that does not hold yet.
type gate struct {
	need          int32
	opens         gateKind
	index, effect int32
}

// gateKind says what the index of a gate is of.
type gateKind uint8

const (
	aGate gateKind = iota
	anAxiom
	anAction
	anEffect // of the action with that index
)

type watch struct{ gate, earlier int32 }

func (g *grounder) newPropagation() *propagation {
	return &propagation{grounder: g, reached: make([]bool, 2*len(g.rows)), latest: make([]int32, 2*len(g.rows))}
}

func (p *propagation) awaitAxioms() {
	for i := 0; i < len(p.task.Axioms) && p.running(); i++ {
		p.await(&p.task.Axioms[i].Body, gate{opens: anAxiom, index: int32(i)})
		p.drain()
	}
}

// await opens a gate as soon as a formula holds.
func (p *propagation) await(f *task.Formula, g gate) {
	g.need = int32(f.Need)
	for _, l := range f.Literals {
		if p.reached[l] {
			g.need--
		}
	}
	if g.need <= 0 {
		p.open(g)
		return
	}
	number := int32(len(p.gates))
	p.gates = push(p.gates, g)
	for _, l := range f.Literals {
		if !p.reached[l] {
			p.watches = push(p.watches, watch{gate: number, earlier: p.latest[l]})
			p.latest[l] = int32(len(p.watches))
		}
	}
	for i := 0; i < len(f.Parts) && p.gates[number].need > 0; i++ {
		p.await(&f.Parts[i], gate{opens: aGate, index: number})
	}
}

func (p *propagation) satisfyOne(gate int32) {
	if p.gates[gate].need--; p.gates[gate].need == 0 {
		p.open(p.gates[gate])
	}
}

func (p *propagation) open(g gate) {
	switch g.opens {
	case aGate:
		p.satisfyOne(g.index)
	case anAxiom:
		p.mark(p.task.Axioms[g.index].Head.Is(true))
	case anAction:
		effects := p.task.Actions[g.index].Effects
		for i := range effects {
			p.await(&effects[i].Cond, gate{opens: anEffect, index: g.index, effect: int32(i)})
		}
		p.meter.Add(len(effects))
	case anEffect:
		e := &p.task.Actions[g.index].Effects[g.effect]
		for _, a := range e.Adds {
			p.mark(a.Is(true))
		}
		for _, a := range e.Dels {
			p.mark(a.Is(false))
		}
	}
}

func (p *propagation) mark(l task.Literal) {
	if !p.reached[l] {
		p.reached[l], p.queue = true, append(p.queue, l)
	}
}

func (p *propagation) drain() {
	for len(p.queue) > 0 && p.running() {
		l := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		for w := p.latest[l]; w != 0; w = p.watches[w-1].earlier {
			p.satisfyOne(p.watches[w-1].gate)
		}
	}
}
