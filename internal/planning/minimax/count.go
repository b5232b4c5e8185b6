package minimax

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// census bounds how many open secrets a policy can serve: those that have a world in which the goal is false.
//
// For each of them, some node of the policy must turn the goal from false to true. If a move can do that for at most f
// secrets, and has at most b outcomes, then a policy of depth d that starts with it serves at most f + b·capacity(d-1).
// That is the information-theoretic bound on decision trees. Secrets never change, so it holds whatever else the moves
// do; f and b are taken over all states, reachable or not.
type census struct {
	capacities []int // by depth; the last serves for all greater ones
	instances  float64
}

func (c *census) capacity(depth int) int { return c.capacities[min(depth, len(c.capacities)-1)] }

// leastDepth returns one below which no policy serves so many open secrets.
func (c *census) leastDepth(secrets int) int {
	if depth, _ := slices.BinarySearch(c.capacities, secrets); depth < len(c.capacities) {
		return depth
	}
	return never
}

// IsPuzzle reports whether the task is one for this search above all. Either no move can win for more than half of the
// secrets, so that a policy must tell them apart, or the moves are too many to ground.
func (s *Search) IsPuzzle() bool {
	return 2*s.capacity(1) <= len(s.secrets.atoms) || s.instances > 1<<20
}

// HasSecrets reports whether there are several. Otherwise counting prunes nothing.
func (s *Search) HasSecrets() bool { return len(s.secrets.atoms) > 1 }

// survey takes the census. The symmetries of the initial belief map its secrets to each other, so one of each set of
// moves that they relate will do.
func (s *Search) survey(initial []world) {
	var moves []int
	moves, s.instances = s.draw(s.twins(initial))
	wanted := map[task.Literal]bool{}
	s.catalogue.Goal.Each(func(l task.Literal) { wanted[l] = true })
	wins := map[int]int{} // the most of a move, by its outcomes
	for i := 0; i < len(moves) && s.running(); i++ {
		a := s.action(moves[i])
		possible := s.possibly(&a.Pre)
		outcomes := s.mostOutcomes(a, possible)
		possible.KeepOnly(s.mayWin(a, wanted))
		wins[outcomes] = max(wins[outcomes], possible.Count())
	}
	s.capacities = []int{0}
	for last := 0; last < len(s.secrets.atoms); s.capacities = append(s.capacities, last) {
		next := 0
		for outcomes, won := range wins {
			next = max(next, won+outcomes*last)
		}
		if last = next; last == 0 {
			return
		}
	}
}

// possibly returns a set that has each secret for which a formula holds in some state.
func (w *worlds) possibly(f *task.Formula) bitset.Set {
	return w.where(f, func(task.Literal) bitset.Set { return w.all })
}

// mostOutcomes bounds those of an action in any belief, or else returns the number of secrets.
func (w *worlds) mostOutcomes(a *task.Action, possible bitset.Set) int {
	var rigid []bitset.Set
	factor, senses := 1, a.Senses
	for _, reading := range a.Readings {
		own, isRigid := senses[:len(reading)-1], true
		for i := range own {
			own[i].Formula.Each(func(l task.Literal) { isRigid = isRigid && w.isRigid(l) })
		}
		for i := 0; i < len(own) && isRigid; i++ {
			rigid = append(rigid, w.possibly(&own[i].Formula))
		}
		if senses = senses[len(own):]; !isRigid {
			factor = min(factor*len(reading), len(w.secrets.atoms))
		}
	}
	return min(factor*len(w.partition(possible, rigid...)), len(w.secrets.atoms))
}

// mayWin returns a set that has each secret for which an action turns the goal true in some state. It must then bring
// about one of the literals that the goal wants, and not surely spoil the goal.
func (w *worlds) mayWin(a *task.Action, wanted map[task.Literal]bool) bitset.Set {
	helps := slices.Clone(w.none)
	may, must := map[task.Literal]bitset.Set{}, map[task.Literal]bitset.Set{} // where an effect is for that literal
	note := func(sets map[task.Literal]bitset.Set, l task.Literal, where bitset.Set) {
		if earlier := sets[l]; earlier != nil {
			where = slices.Clone(where)
			where.AddAll(earlier)
		}
		sets[l] = where
	}
	for i := range a.Effects {
		e := &a.Effects[i]
		possibly, surely := w.possibly(&e.Cond), w.none
		if len(e.Branches) == 0 {
			surely = w.where(&e.Cond, func(task.Literal) bitset.Set { return w.none })
		}
		for j, atom := range e.Changed() {
			l := atom.Is(j < len(e.Adds))
			note(may, l, possibly)
			note(must, l, surely)
			if w.meter.Spend(4); wanted[l] {
				helps.AddAll(possibly)
			}
		}
	}
	if !helps.IsEmpty() {
		helps.KeepOnly(w.where(&w.catalogue.Goal, func(l task.Literal) bitset.Set {
			if must[l.Not()] == nil {
				return w.all
			}
			after := slices.Clone(w.all)
			if after.RemoveAll(must[l.Not()]); l.Value() { // an add wins over a delete
				after.AddAll(may[l])
			}
			return after
		}))
	}
	return helps
}
