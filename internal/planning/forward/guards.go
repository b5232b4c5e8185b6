package forward

import "ken.example/ken/internal/finite/task"

// guards are clauses that have been added to preconditions. There may be thousands, so one is read only when all else
// that its operator needs has been reached, and is watched only if it is false then.
type guards struct {
	clauses [][][]task.Literal // by operator
	passed  []int32            // by operator, how many of them have been found true
	watches [][]watch          // by fact
	watched []task.Literal     // the facts that have any
	woken   []int32            // scratch
}

type watch struct{ operator, clause int32 }

// Guard makes an action need one of some tracked literals from now on, beside its precondition.
func (r *Relaxation) Guard(action int, clause []task.Literal) {
	if operators := len(r.counters); r.guards == nil {
		r.guards = &guards{
			clauses: make([][][]task.Literal, operators), passed: make([]int32, operators), watches: make([][]watch, len(r.labels)),
		}
	}
	if o := r.operator[action]; o >= 0 {
		r.guards.clauses[o] = append(r.guards.clauses[o], clause)
	}
}

func (g *guards) reset() {
	for _, l := range g.watched {
		g.watches[l] = g.watches[l][:0]
	}
	g.watched = g.watched[:0]
	clear(g.passed)
}

// waiting returns the readers of a fact, and the operators that a clause with it holds up.
func (g *guards) waiting(fact int32, readers []int32) []int32 {
	if len(g.watches[fact]) == 0 {
		return readers
	}
	g.woken = append(g.woken[:0], readers...)
	for _, w := range g.watches[fact] {
		if g.passed[w.operator] == w.clause {
			g.passed[w.operator]++
			g.woken = append(g.woken, w.operator)
		}
	}
	return g.woken
}

// passes reports whether an operator's guards have been reached. If not, it misses one more fact.
func (r *Relaxation) passes(o int32) bool {
	g, c := r.guards, &r.counters[o]
	for ; int(g.passed[o]) < len(g.clauses[o]); g.passed[o]++ {
		clause := g.clauses[o][g.passed[o]]
		if _, distance := r.nearest(clause); distance != DeadEnd {
			c.sum = max(c.sum, min(r.weights[o]+distance, maxDistance))
			continue
		}
		for _, l := range clause {
			if len(g.watches[l]) == 0 {
				g.watched = append(g.watched, l)
			}
			g.watches[l] = append(g.watches[l], watch{operator: o, clause: g.passed[o]})
		}
		c.missing = 1
		return false
	}
	return true
}

// nearest returns the literal of a clause that has the least distance so far, or else the distance DeadEnd.
func (r *Relaxation) nearest(clause []task.Literal) (fact, distance int32) {
	distance = DeadEnd
	for i := 0; i < len(clause) && distance > 0; i++ {
		if r.meter.Add(2); r.labels[clause[i]].distance < distance {
			fact, distance = int32(clause[i]), r.labels[clause[i]].distance
		}
	}
	return fact, distance
}

// supportGuards adds what an operator's guards need to the relaxed plan.
func (r *Relaxation) supportGuards(o int32) {
	for _, clause := range r.guards.clauses[o] {
		fact, _ := r.nearest(clause)
		r.support([]int32{fact})
	}
}
