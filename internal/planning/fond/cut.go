package fond

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// estimate returns the length of a relaxed plan to the goal, or else a dead end that covers the state.
func (p *planner) estimate(s forward.State) (length int, dead *partial) {
	if length = p.guide.toGoal(s); length == forward.DeadEnd {
		dead = p.learnDeadEnd(s, p.cut())
		p.anticipate(dead)
	}
	return length, dead
}

// cut explains why the relaxation has just missed the goal. It returns literals that are false, and must stay so while
// all of them are: each operator that gives one needs another. That takes one pass, where PRP tries to drop each atom.
func (p *planner) cut() (literals []task.Literal) {
	g := p.guide.graph
	isIn, facts := bitset.New(g.Facts), []int32{}
	has := func(fact int32) bool { return isIn.Has(int(fact)) }
	include := func(fact int32) {
		if !has(fact) {
			isIn.Add(int(fact))
			facts = append(facts, fact)
		}
	}
	include(g.Goal)
	for i := 0; i < len(facts); i++ {
		if l := task.Literal(facts[i]); facts[i] < g.Truth && !p.justifier.isDerived(l.Atom()) {
			literals = append(literals, l)
		}
		for _, operator := range g.Achievers.At(facts[i]) {
			needs := g.Needs.At(operator)
			if p.meter.Add(8 + 4*len(needs)); slices.ContainsFunc(needs, has) {
				continue
			}
			guard, news := p.unmetGuard(g.Actions[operator], has)
			if need, exists := p.unmetNeed(needs); exists && news > 0 {
				include(need)
				continue
			}
			for _, l := range guard {
				include(int32(l))
			}
		}
	}
	return literals
}

// unmetNeed returns the fact, of those that were not reached, that stops the most operators.
func (p *planner) unmetNeed(needs []int32) (best int32, exists bool) {
	readers := &p.guide.graph.Readers
	for _, fact := range needs {
		if !p.guide.Reached(task.Literal(fact)) && (!exists || len(readers.At(fact)) > len(readers.At(best))) {
			best, exists = fact, true
		}
	}
	return best, exists
}

// unmetGuard returns the guard, of those with no literal reached, that has the fewest literals outside the cut, and how
// many. If there is none, that is more than any has.
func (p *planner) unmetGuard(action int32, isInCut func(int32) bool) (best clause, fewest int) {
	fewest = p.guide.graph.Facts
	if action == forward.NoAction {
		return nil, fewest
	}
	for _, guard := range p.guards[action] {
		if p.meter.Add(16); slices.ContainsFunc(guard, p.guide.Reached) {
			continue
		}
		news := 0
		for _, l := range guard {
			if !isInCut(int32(l)) {
				news++
			}
		}
		if news < fewest {
			best, fewest = guard, news
		}
	}
	return best, fewest
}
