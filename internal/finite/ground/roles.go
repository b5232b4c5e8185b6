package ground

import (
	"iter"
	"slices"
	"strings"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

const (
	maxCopies          = 256
	errTooManyCopies   = limit.Reached("a world has more than 256 unnamed objects that are all alike")
	maxProfiles        = 1 << 12
	errTooManyProfiles = limit.Reached("unnamed objects may have more than 4,096 sets of roles")
)

// roles counts the objects that have each profile, as in counter abstraction (Pnueli, Xu and Zuck, CAV 2002), but with
// no cut-off. No fact has two such objects, so the counts are a world up to renaming.
//
// A profile has a name for each object that it has room for: its copies. The facts of a copy never change, and it
// exists if the count reaches its rank. So formulas and effects are ground for copies as for any object, and the
// changes to their facts then become transfers between profiles (transfer.go), and those changes to counters
// (counter.go).
type roles struct {
	*builder
	all      []role
	byKey    map[string]int // roles, by their fluent and their other arguments
	profiles map[string]*profile

	// Buffers.
	key     []byte
	numbers []int
	changes []change
	found   []transfer
}

// role is a fact with a hole for one object.
type role struct {
	key   string
	table *table
	args  []int
	hole  int
}

type profile struct {
	stock   stock
	roles   []int // in ascending order
	count   cell
	exactly []*row        // by count, from 1: the atoms of the counter
	atLeast []*row        // likewise; they are read while grounding, and spelt out afterwards
	facts   []theory.Fact // of the copies, in order

	transfers []transfer // to and from it, in the step that is being ground
}

// counters is the table of the rows of all profiles. The name of such a row is the copy whose rank is its count.
var counters = &table{}

func newRoles(b *builder) *roles {
	return &roles{builder: b, byKey: map[string]int{}, profiles: map[string]*profile{}}
}

// roleOf returns the role of a tuple that has a name or a ghost.
func (r *roles) roleOf(t *table, args []int) int {
	hole := slices.IndexFunc(t.fluent.Params, func(p *theory.Variable) bool { return !p.Sort.Finite })
	r.key = appendInts(appendInts(appendInts(r.key[:0], []int{t.fluent.Index}), args[:hole]), args[hole+1:])
	number, isKnown := r.byKey[string(r.key)]
	if !isKnown {
		number, r.all = len(r.all), append(r.all, role{key: string(r.key), table: t, args: slices.Clone(args), hole: hole})
		r.byKey[string(r.key)] = number
	}
	return number
}

func (r *roles) roleOfRow(of *row) int {
	if of.role == 0 {
		of.role = r.roleOf(of.table, of.args) + 1
	}
	return of.role - 1
}

// stockOf names a profile in a way that lasts from one system to the next, as the numbers of roles do not.
func (r *roles) stockOf(roles []int) stock {
	keys := seq.Map(roles, func(i int) string { return r.all[i].key })
	slices.Sort(keys)
	first := r.all[roles[0]]
	return stock{sort: first.table.fluent.Params[first.hole].Sort, profile: strings.Join(keys, "")}
}

// profileOf returns the profile with some roles, which it adds if need be. That of a fresh object is nil.
func (r *roles) profileOf(roles []int) *profile {
	r.key = appendInts(r.key[:0], roles)
	if p := r.profiles[string(r.key)]; p != nil || len(roles) == 0 {
		return p
	} else if len(r.profiles) == maxProfiles {
		r.meter.Stop(errTooManyProfiles)
	}
	p := &profile{stock: r.stockOf(roles), roles: slices.Clone(roles)}
	r.profiles[string(r.key)] = p
	room := r.roomFor(p.stock)
	p.count.bounds.High = room
	for rank := 1; rank <= room; rank++ {
		value := r.addName(p.stock.sort, name{profile: p, rank: rank})
		counts := func(high int) *row {
			values := supposable{cell: &p.count, values: theory.Interval{Low: rank, High: high}}
			return &row{table: counters, name: value, start: property.No, supposable: values}
		}
		if p.exactly = append(p.exactly, counts(rank)); rank < room {
			p.atLeast = append(p.atLeast, counts(room))
		} else {
			p.atLeast = append(p.atLeast, p.exactly[rank-1])
		}
		for _, i := range roles {
			role := r.all[i]
			args := slices.Clone(role.args)
			args[role.hole] = value
			p.facts = append(p.facts, r.factOf(r.list(role.table, args)))
		}
		r.meter.Add(20 * len(roles))
	}
	return p
}

// factsOf returns the facts that a row stands for.
func (g *grounder) factsOf(r *row) []theory.Fact {
	if r.table != counters {
		return []theory.Fact{g.factOf(r)}
	}
	own := g.copyOf(r.name)
	return slices.Clip(own.profile.facts[:own.rank*len(own.profile.roles)])
}

func (r *roles) statesOf(worlds []theory.World) [][]*row {
	states, censuses := make([][]*row, len(worlds)), make([][][]int, len(worlds))
	for i, w := range worlds {
		states[i], censuses[i] = r.census(w)
	}
	// A profile gets its copies when it is added, so the room that any world needs must be known first.
	forEachCount := func(visit func(world int, roles []int, count int)) {
		for i, census := range censuses {
			for alike := range runs(census, slices.Equal) {
				if r.running() {
					visit(i, alike[0], len(alike))
				}
			}
		}
	}
	forEachCount(func(_ int, roles []int, count int) {
		stock := r.stockOf(roles)
		if r.room[stock] = max(r.room[stock], count); count > maxCopies {
			r.meter.Stop(errTooManyCopies)
		}
	})
	forEachCount(func(i int, roles []int, count int) {
		counter := r.profileOf(roles).exactly[count-1]
		r.atom(counter)
		states[i] = append(states[i], counter)
	})
	return states
}

// runs cuts a list where an item is not like the one before.
func runs[T any](list []T, alike func(a, b T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; end <= len(list); end++ {
			if end == len(list) || !alike(list[end-1], list[end]) {
				if !yield(list[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// census returns the rows of a world that are about constants, and the roles of each other object, sorted.
func (r *roles) census(w theory.World) (rows []*row, objects [][]int) {
	places := map[theory.Object]int{}
	for _, f := range w {
		hole := slices.IndexFunc(f.Args, func(o theory.Object) bool { return o.Kind != theory.Declared })
		if hole < 0 {
			rows = append(rows, r.listFact(f, nil))
			continue
		}
		place, isKnown := places[f.Args[hole]]
		if !isKnown {
			place, places[f.Args[hole]], objects = len(objects), len(objects), append(objects, nil)
		}
		args := seq.Map(f.Args, func(o theory.Object) int { return o.Index })
		objects[place] = append(objects[place], r.roleOf(r.tables[f.Fluent.Index], args))
	}
	for _, roles := range objects {
		slices.Sort(roles)
	}
	slices.SortFunc(objects, slices.Compare)
	return rows, objects
}

// open lists the tuples of constants beside those of copies, so that joins can run over the tables.
func (r *roles) open() {
	names := r.namesOf
	r.namesOf = make([][]int, len(names))
	for _, t := range r.tables {
		if !r.problem.Kept.Has(t.fluent) || len(infinite(t.fluent.Params)) == 0 {
			continue
		} else if t.complete = true; !t.static {
			r.forEachArgs(t.fluent.Params, func(args []int) { r.list(t, args) })
		}
	}
	r.namesOf = names
}

// ground finds the profiles by a relaxed fixpoint: any that a step may give an object, if all known ones may be there.
// Steps are kept only from a round that finds none. Between such rounds it looks just at the instances with a new
// argument, as in semi-naive evaluation.
func (r *roles) ground(actions []instances) {
	seen := make([]int, len(actions)) // how many names there were when each was last ground
	for size := r.size; r.running(); r.size = size {
		known := len(r.names)
		r.task.Actions, r.moves, r.patterns, r.shortages = nil, nil, nil, nil
		for i, a := range actions {
			seen[i] = len(r.names)
			a.each(func() bool { return len(r.names) == known }, a.addStep)
			if len(r.names) > known {
				seen[i] = 0
			}
		}
		if len(r.names) == known {
			return
		}
		for grew := true; grew; grew = len(r.names) > known {
			known = len(r.names)
			for i, a := range actions {
				r.explore(a, &seen[i])
			}
		}
	}
}

// explore adds the profiles that come of the instances of an action that have an argument past the names seen.
func (r *roles) explore(a instances, seen *int) {
	if *seen == len(r.names) {
		return
	}
	first, size := firstName+*seen, r.size
	*seen = len(r.names)
	isWanted := func() bool {
		return first == firstName || len(r.inUse) == 0 ||
			slices.ContainsFunc(r.inUse, func(used use) bool { return first <= used.value && !isGhost(used.value) })
	}
	a.each(isWanted, func(step *task.Action) { r.transfers(step) })
	r.size = size
}

// spell puts the atoms of a counter in place of each row of its atLeast.
func (r *roles) spell(s *task.System) {
	if len(r.names) == len(r.profiles) {
		return // each has one copy, so its two rows are the same
	}
	image := make([]task.Formula, 2*len(r.rows))
	for i, of := range r.rows {
		f := r.isTrue(of)
		if own := r.copyOf(of.name); of.table == counters && of != own.profile.exactly[own.rank-1] {
			f = task.AtLeast(1, seq.Map(own.profile.exactly[own.rank-1:], r.isTrue)...)
		}
		image[task.Atom(i).Is(true)], image[task.Atom(i).Is(false)] = f, f.Not()
	}
	r.rewriteAll(s, func(l task.Literal) task.Formula { return image[l] }, func(a task.Atom) (task.Atom, bool) { return a, true })
}
