package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// A value of an infinite sort is the index of a constant, or a name, or a ghost. Names may be in facts. A ghost is a
// fresh object: it is in no fact and has no atoms, so the depth of quantifiers costs no state. All fresh objects are
// alike, so a variable tries only the ghosts that are in use and one more.
const (
	firstName  = 1 << 28
	firstGhost = 1 << 29
)

func isGhost(value int) bool { return value >= firstGhost }

// universe has the objects of infinite sorts that are no constants.
type universe struct {
	names   []name  // from firstName
	namesOf [][]int // by sort
	inUse   []use   // the values of the bound variables of infinite sorts, outermost first

	// The rest is about the picks of the step that is being ground.

	picked  int // at least how many objects they take, while the action is compiled
	draws   []draw
	isPool  bool
	skipped []*theory.Sort // those of which a pool must supply the draws
}

// name is a member of a pool or, if it has a profile, the copy with that rank.
type name struct {
	profile *profile
	rank    int // from 1
	twin    int // in a Frame, the name before it that it can be swapped with, or 0
}

type use struct {
	sort  *theory.Sort
	value int
	isNew bool // no variable further out has the value
}

// draw is the condition under which a variable of a pick may take a fresh object.
type draw struct {
	sort *theory.Sort
	when task.Formula
}

// reach says which of the objects that are alike a variable must try.
type reach struct {
	copies int  // of a profile, past those in use
	isPick bool // a fresh object may also be one that an earlier pick of the step has taken
	isArg  bool // a twin is tried only once the one before it is in use
}

var everyCopy = reach{copies: theory.Infinity}

func newUniverse(t *theory.Theory) universe { return universe{namesOf: make([][]int, len(t.Sorts))} }

// infinite returns the variables that have infinite sorts.
func infinite(vars []*theory.Variable) []*theory.Variable {
	return slices.DeleteFunc(slices.Clone(vars), func(v *theory.Variable) bool { return v.Sort.Finite })
}

func (u *universe) addName(s *theory.Sort, n name) int {
	value := firstName + len(u.names)
	u.names, u.namesOf[s.Index] = append(u.names, n), append(u.namesOf[s.Index], value)
	return value
}

// object returns what a value of a sort stands for.
func (u *universe) object(s *theory.Sort, value int) theory.Object {
	switch {
	case s.Numeric:
		return theory.Integer(value)
	case isGhost(value):
		return theory.Object{Sort: s, Kind: theory.Named, Index: len(u.names) + value - firstGhost + 1}
	case value >= firstName:
		return theory.Object{Sort: s, Kind: theory.Named, Index: value - firstName + 1}
	}
	return s.Member(value)
}

func (u *universe) objects(params []*theory.Variable, value func(i int) int) []theory.Object {
	objects := slices.Grow([]theory.Object(nil), len(params))
	for i, p := range params {
		objects = append(objects, u.object(p.Sort, value(i)))
	}
	return objects
}

func (u *universe) isInUse(value int) bool {
	return slices.ContainsFunc(u.inUse, func(used use) bool { return used.value == value })
}

// forEachGhost puts in a slot each ghost that a variable must try. The ghosts of the sorts are interleaved.
func (g *grounder) forEachGhost(s *theory.Sort, reach reach, slot *int, then func()) {
	first, stride := firstGhost+s.Index, len(g.namesOf)
	last := first
	for _, used := range g.inUse {
		if used.sort == s {
			last = max(last, used.value+stride)
		}
	}
	if reach.isPick {
		last += stride * len(drawn(g.draws, s))
	}
	for ghost := first; ghost <= last && g.running(); ghost += stride {
		*slot = ghost
		then()
	}
}

// using compiles a step of a join that holds the value of v in use, or skips it if it is a copy out of reach.
func (g *grounder) using(v *theory.Variable, reach reach, then func()) func() {
	slot := g.slot(v)
	return func() {
		own := g.copyOf(*slot)
		if reach.isArg && own.twin != 0 && !g.isInUse(own.twin) {
			return
		} else if own.rank > reach.copies && !slices.ContainsFunc(g.inUse, func(used use) bool {
			other := g.copyOf(used.value)
			return other.profile == own.profile && own.rank-other.rank <= reach.copies
		}) {
			return
		}
		g.inUse = append(g.inUse, use{sort: v.Sort, value: *slot, isNew: !g.isInUse(*slot)})
		then()
		g.inUse = g.inUse[:len(g.inUse)-1]
	}
}

// copyOf returns the zero name unless a value is a copy.
func (u *universe) copyOf(value int) name {
	if value < firstName || isGhost(value) {
		return name{}
	}
	return u.names[value-firstName]
}

// exists returns the condition for a copy to exist. One in use does: whereBound says so for its variable.
func (g *grounder) exists(value int) task.Formula {
	if g.isInUse(value) {
		return task.Const(true)
	}
	own := g.copyOf(value)
	return g.isTrue(own.profile.atLeast[own.rank-1])
}

// whereBound adds to f that the values of the innermost depth variables in use exist.
func (g *grounder) whereBound(depth int, f task.Formula) task.Formula {
	for _, used := range g.inUse[len(g.inUse)-depth:] {
		if own := g.copyOf(used.value); used.isNew && own.profile != nil {
			f = task.All(g.isTrue(own.profile.atLeast[own.rank-1]), f)
		}
	}
	return f
}

func (u use) isNewGhost() bool { return u.isNew && isGhost(u.value) }

// hasNewGhost reports whether one of the innermost depth variables in use has one.
func (u *universe) hasNewGhost(depth int) bool {
	return slices.ContainsFunc(u.inUse[len(u.inUse)-depth:], use.isNewGhost)
}

// mostPicked bounds how many objects of infinite sorts the picks of one run of a rule take.
func mostPicked(rule *theory.Rule) (most int) {
	isRepeated := false
	rule.Walk(func(r *theory.Rule) {
		for _, pick := range r.Picks {
			most += len(infinite(pick.Vars))
		}
		for _, loop := range r.Nested {
			isRepeated = isRepeated || len(loop.Vars) > 0 && mostPicked(&loop) > 0
		}
	})
	if isRepeated {
		return theory.Infinity
	}
	return most
}

// drawing gathers the draws of a pick and of those inside it. Its options exclude each other, so they share draws.
type drawing struct {
	depth  int // how many of its variables have infinite sorts
	before int // the draws of earlier picks
	shared []draw
}

// draw runs the join of a pick, which must offer each option, and records its draws.
func (g *grounder) draw(d *drawing, when task.Formula, join func()) {
	d.before, d.shared = len(g.draws), nil
	join()
	for _, each := range d.shared {
		g.draws = append(g.draws, draw{sort: each.sort, when: g.both(when, each.when)})
	}
}

// offer reports whether a pick keeps an option. With a pool it does not if that puts its own ghost into a fact.
func (g *grounder) offer(d *drawing, when task.Formula, effects []task.Effect) (keep bool) {
	keep = true
	for _, used := range g.inUse[len(g.inUse)-d.depth:] {
		if !used.isNewGhost() {
			continue
		}
		g.draws = append(g.draws, draw{sort: used.sort})
		if g.isPool && slices.ContainsFunc(effects, func(e task.Effect) bool { return slices.Contains(g.ghostsIn(e.Adds), used.value) }) {
			keep, g.skipped = false, append(g.skipped, used.sort)
		}
	}
	taken := make([]bool, len(d.shared))
	for _, own := range g.draws[d.before:] {
		i := 0
		for i < len(taken) && (taken[i] || d.shared[i].sort != own.sort) {
			i++
		}
		if own.when = g.both(when, own.when); i < len(taken) {
			taken[i], d.shared[i].when = true, task.AtLeast(1, d.shared[i].when, own.when)
		} else {
			d.shared = append(d.shared, own)
		}
	}
	g.draws = g.draws[:d.before]
	return keep
}

// drawn returns the conditions of the draws from a sort.
func drawn(draws []draw, s *theory.Sort) []task.Formula {
	return seq.Map(slices.DeleteFunc(slices.Clone(draws), func(d draw) bool { return d.sort != s }), func(d draw) task.Formula { return d.when })
}

// ghostsIn lists the ghosts among the arguments of some atoms.
func (g *grounder) ghostsIn(atoms []task.Atom) (ghosts []int) {
	for _, a := range atoms {
		if r := g.rows[a]; isGhost(r.name) {
			for i, p := range r.table.fluent.Params {
				if !p.Sort.Finite && isGhost(r.args[i]) {
					ghosts = append(ghosts, r.args[i])
				}
			}
		}
	}
	return ghosts
}
