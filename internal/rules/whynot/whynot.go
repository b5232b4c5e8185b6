// Package whynot explains why a goal does not follow, and lists the facts that do.
//
// An explanation is a part of the goal's why-not provenance (Lee, Köhler, Ludäscher and Glavic, ICDE 2017): a
// formula fails since each rule for it does, and a rule since one of its conditions does. Only the nearest misses are
// kept, and the best of them are followed down to a root cause (whynot.go). The misses come from the inferences of a
// ground knowledge base (ground.go), or from a program's model (program.go), by a join that notes where it gets stuck
// (join.go, arithmetic.go). The facts that would mend them are found by abduction (missing.go). A goal
// with `_` is answered by a listing (list.go).
//
// All that an explanation says is true, and its work is bounded (inquiry.go): when that runs out, it just says less.
package whynot

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Reason is what a result says of a goal that does not follow.
const Reason = "the goal does not follow, with any amount of memory"

// These keep an explanation to a few lines.
const (
	mostGoals   = 3 // conjuncts that are explained
	mostRules   = 3 // where the explanation first branches; further down, only the nearest miss is told
	firstDepth  = 4 // the rules along the chain of the nearest miss
	otherDepth  = 2 // and along the others
	mostFailing = 200
)

// failure is a formula that does not follow.
type failure struct {
	formula   string
	rules     int
	factFiles []string
	// expand finds the misses. It is nil once it has.
	expand func() []miss
	misses []miss
	// mends are sets of ground premises with each of which a rule would fire, and toldMends those of the misses told.
	mends, toldMends [][]*failure
}

// miss is an instance of a rule that does not fire.
type miss struct {
	// Miss has the first condition that fails, unless that is the premise. It has no places, which take a pass over
	// a file to find, and so wait until it is told.
	result.Miss
	rule          source.Pos
	blockerOrigin func() source.Pos
	premise       *failure
	// unmet counts the conditions that fail, and met those that hold.
	unmet, met int
	// isVague says that the rule does not get far enough to give its premise all arguments.
	isVague bool
	// guessed counts the premises that hold only for values that nothing calls for, since the missing one was to give them.
	guessed int
	// needs, if there are any, are ground premises with which the instance would fire.
	needs []*failure
}

// hardlyApplies reports whether most of a rule is guesswork.
func (m miss) hardlyApplies() bool { return m.guessed > 1 && 2*m.guessed > m.met }

func nearer(a, b miss) int {
	distance := func(m miss) int {
		if m.isVague {
			return 2*m.unmet + 1 + m.guessed
		}
		return 2 * m.unmet
	}
	return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(b.met, a.met))
}

// isLike reports whether two misses are of one rule, or are blocked by one fact.
func (m miss) isLike(other miss) bool {
	return m.rule == other.rule && m.By == other.By || m.Blocker != nil && other.Blocker != nil && m.Blocker.Fact == other.Blocker.Fact
}

// nearest returns the misses of a failure, the nearest first.
func (f *failure) nearest() []miss {
	if expand := f.expand; expand != nil {
		f.expand, f.misses = nil, expand()
		slices.SortStableFunc(f.misses, nearer)
	}
	return f.misses
}

// teller picks the misses to tell.
type teller struct {
	above []*failure // those being explained, from the goal down
	told  map[*failure]bool
	looks int // at failures, in search of a root cause
}

func causes(goals []*failure) []result.Cause {
	var all []result.Cause
	t := teller{told: map[*failure]bool{}}
	for _, goal := range goals[:min(len(goals), mostGoals)] {
		all = append(all, t.cause(goal, firstDepth, max(1, mostRules/len(goals))))
	}
	return all
}

// cause tells the misses of so many rules, each down to a depth.
func (t *teller) cause(f *failure, depth, rules int) result.Cause {
	c := result.Cause{Formula: f.formula, Rules: f.rules, FactFiles: f.factFiles, Circular: slices.Contains(t.above, f)}
	if depth == 0 || c.Circular || t.told[f] && len(t.above) > 0 {
		return c
	}
	t.told[f], t.above = true, append(t.above, f)
	defer func() { t.above = t.above[:len(t.above)-1] }()
	for left := slices.Clone(f.nearest()); len(left) > 0 && len(c.Misses) < rules; depth = min(depth, otherDepth) {
		m := t.best(left, depth)
		if len(c.Misses) > 0 && t.repeats(m) {
			break
		}
		left = slices.DeleteFunc(left, func(other miss) bool { return m.isLike(other) || other.hardlyApplies() && !m.hardlyApplies() })
		if m.premise != nil && len(c.Misses) == 0 && len(left) == 0 {
			m.Premise = new(t.cause(m.premise, depth-1, rules))
		} else if m.premise != nil {
			m.Premise = new(t.cause(m.premise, depth-1, 1))
		}
		if m.Rule = place(m.rule); m.Blocker != nil {
			m.Blocker.From = place(m.blockerOrigin())
		}
		c.Misses, f.toldMends = append(c.Misses, m.Miss), append(f.toldMends, m.needs)
	}
	return c
}

// best returns the nearest miss that leads to a root cause within a depth or, failing that, to anything new.
func (t *teller) best(misses []miss, depth int) miss {
	t.looks = 0
	i := slices.IndexFunc(misses, func(m miss) bool { return m.unmet <= misses[0].unmet+1 && t.isRooted(m, depth) })
	if i < 0 {
		i = slices.IndexFunc(misses, func(m miss) bool { return !t.repeats(m) })
	}
	return misses[max(i, 0)]
}

func (t *teller) repeats(m miss) bool { return t.told[m.premise] }

// isRooted reports whether a miss comes down, within a depth, to a comparison, a blocker or a fact that is not there.
func (t *teller) isRooted(m miss, depth int) bool {
	if m.premise == nil || m.premise.rules == 0 {
		return !t.repeats(m)
	}
	if t.looks++; depth == 1 || t.looks > mostFailing || t.repeats(m) || slices.Contains(t.above, m.premise) {
		return false
	}
	t.above = append(t.above, m.premise)
	defer func() { t.above = t.above[:len(t.above)-1] }()
	return slices.ContainsFunc(m.premise.nearest(), func(below miss) bool { return t.isRooted(below, depth-1) })
}

func place(pos source.Pos) result.Place {
	if pos.File == nil {
		return result.Place{}
	}
	return result.Place{File: pos.File.Name, Line: pos.Line()}
}
