package conformant

import "ken.example/ken/internal/finite/task"

// estimator reads a relaxed plan off an explored relaxation, backwards from the goal, as FF does (Hoffmann and
// Nebel, JAIR 2001). One step of that plan serves all the lanes that need it. Unlike in FF, an action is helpful
// wherever the plan has it, and not only in the first layer.
type estimator struct {
	*relaxation
	supported []lanes // by literal: where the plan already provides it, if it has been asked for
	store     arena
	steps     map[relaxedStep]bool
	helpful   []bool // by action: the plan has it
	involved  []bool // by atom: the plan reads it
}

type relaxedStep struct{ action, layer int32 }

func newEstimator(s *sample, x *index) *estimator {
	return &estimator{
		relaxation: newRelaxation(s, x), supported: make([]lanes, 2*len(s.task.Atoms)), store: arena{words: s.words},
		steps: map[relaxedStep]bool{}, helpful: make([]bool, len(s.task.Actions)), involved: make([]bool, len(s.task.Atoms)),
	}
}

// estimate returns the length of a relaxed plan for every lane, or only for the first that misses the goal.
func (e *estimator) estimate(oneWorld bool) int {
	clear(e.supported)
	clear(e.steps)
	clear(e.helpful)
	clear(e.involved)
	e.store.release(0)
	wanted := e.store.clone(e.rows.lanes(everywhere))
	if oneWorld {
		clear(wanted)
		wanted.Add(firstMissing(e.where(e.from, &e.task.Goal)) % e.size())
		e.scratch.release(0)
	}
	for i := range e.index.subgoals {
		e.support(&e.index.subgoals[i], wanted, e.metAt[i])
	}
	return len(e.steps)
}

// support adds the steps that make a formula true in some lanes, all of which reach it by the layer.
func (e *estimator) support(f *task.Formula, wanted lanes, layer int32) {
	if layer == 0 {
		f.Each(func(l task.Literal) { e.involved[l.Atom()] = true })
		return
	}
	if f.IsConjunction() {
		for _, l := range f.Literals {
			e.supportLiteral(l, wanted)
		}
		for i := range f.Parts {
			e.support(&f.Parts[i], wanted, layer)
		}
		return
	}
	defer e.scratch.release(e.scratch.used)
	wanted = e.scratch.clone(wanted)
	wanted.RemoveAll(e.where(e.from, f))
	atLayer := func(l task.Literal) lanes { return e.reachedAt(l, layer) }
	for i := 0; i < f.Operands() && !wanted.IsEmpty(); i++ {
		var served lanes
		if i < len(f.Literals) {
			served = atLayer(f.Literals[i])
			served.KeepOnly(wanted)
			e.supportLiteral(f.Literals[i], served)
		} else {
			part := &f.Parts[i-len(f.Literals)]
			served = e.scratch.evaluate(part, atLayer)
			served.KeepOnly(wanted)
			e.support(part, served, layer)
		}
		if f.Need == 1 {
			wanted.RemoveAll(served)
		}
	}
}

// reachedAt returns a scratch set of the lanes that have a literal when a layer starts.
func (e *estimator) reachedAt(l task.Literal, layer int32) lanes {
	reached := e.scratch.clone(e.rows.lanes(e.from.of(l)))
	for _, g := range e.gains[l] {
		if g.layer < layer {
			reached.AddAll(g.lanes)
		}
	}
	e.meter.Add((1 + len(e.gains[l])) * (2 + e.words/2))
	return reached
}

func (e *estimator) supportLiteral(l task.Literal, wanted lanes) {
	e.involved[l.Atom()] = true
	if len(e.gains[l]) == 0 {
		return
	}
	if e.supported[l] == nil {
		e.supported[l] = e.store.clone(e.rows.lanes(e.from.of(l)))
	}
	defer e.scratch.release(e.scratch.used)
	e.meter.Add(6 + e.words)
	wanted = e.scratch.clone(wanted)
	if wanted.RemoveAll(e.supported[l]); wanted.IsEmpty() {
		return
	}
	e.supported[l].AddAll(wanted)
	served := e.scratch.take()
	for _, g := range e.gains[l] {
		e.meter.Add(3 + e.words/2)
		copy(served, g.lanes)
		if served.KeepOnly(wanted); served.IsEmpty() {
			continue
		}
		rule := &e.index.rules[g.rule]
		e.meter.Add(10)
		e.steps[relaxedStep{action: rule.action, layer: g.layer}] = true
		if !e.helpful[rule.action] {
			e.helpful[rule.action] = true
			e.support(&e.task.Actions[rule.action].Pre, e.rows.lanes(everywhere), e.enabled[rule.action])
		}
		e.support(rule.cond, served, g.layer)
	}
}
