package belief

import (
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// judge evaluates conditions, which unlike preconditions are about a belief as a whole. It compiles them to closures.
type judge struct {
	*engine
	guards []func() bool // by Action.Index; nil until asked

	belief *belief
	loaded *shape
	names  []*theory.Sort  // of the belief's names, and then of the new ones in values
	values []theory.Object // of the variables in scope; a Named one has its name as its Index
	meter  meter.Meter
}

func (j *judge) init(e *engine) {
	j.engine, j.guards = e, make([]func() bool, len(e.schemas))
	j.meter = meter.New(context.Background(), meter.Options{Interval: 1 << 10}) // load gives it a context
}

// Satisfies implements online.Agent.
func (a *Agent) Satisfies(ctx context.Context, state online.State, c theory.Condition) (bool, error) {
	s, j := own(state), &a.engine.judge
	j.load(ctx, &s.belief, s.belief.sorts)
	return j.decide(j.compile(c, nil))
}

// allows reports whether the guard of the move last begun is true of b.
func (j *judge) allows(ctx context.Context, b *belief, move world.Tuple) (bool, error) {
	a := j.action
	if j.guards[a.Index] == nil {
		j.guards[a.Index] = j.compile(a.Guard, a.Params)
	}
	j.load(ctx, b, j.next.sorts)
	j.values = append(j.values, j.program.Moves.Args(move, named)...)
	return j.decide(j.guards[a.Index])
}

func named(sort *theory.Sort, n name) theory.Object {
	return theory.Object{Sort: sort, Kind: theory.Named, Index: int(n)}
}

func (j *judge) load(ctx context.Context, b *belief, names []*theory.Sort) {
	j.belief, j.names, j.values = b, append(j.names[:0], names...), j.values[:0]
	j.meter.Resume(ctx)
}

func (j *judge) decide(test func() bool) (bool, error) {
	truth := test()
	return truth && j.meter.Err() == nil, j.meter.Err()
}

// compile is given the variables in scope, in the order of j.values.
func (j *judge) compile(c theory.Condition, scope []*theory.Variable) func() bool {
	each := func(cs []theory.Condition) []func() bool {
		return seq.Map(cs, func(part theory.Condition) func() bool { return j.compile(part, scope) })
	}
	switch c := c.(type) {
	case theory.Known:
		if c.Possible {
			return j.possible(c.Formula, scope)
		}
		return not(j.possible(theory.Not{Body: c.Formula}, scope))
	case theory.Unless:
		return not(j.compile(c.Cond, scope))
	case theory.AllOf:
		return not(some(seq.Map(each(c), not)))
	case theory.AnyOf:
		return some(each(c))
	case theory.ForSome:
		test := j.compile(c.Cond, slices.Concat(scope, c.Vars))
		for _, v := range slices.Backward(c.Vars) {
			test = j.forSome(v.Sort, test)
		}
		return test
	}
	return func() bool { return true } // there is no condition
}

func not(test func() bool) func() bool { return func() bool { return !test() } }

func some(tests []func() bool) func() bool {
	return func() bool { return slices.ContainsFunc(tests, func(test func() bool) bool { return test() }) }
}

// forSome tries the declared members of a sort, its names, and one new name, which stands for all.
func (j *judge) forSome(sort *theory.Sort, test func() bool) func() bool {
	try := func(o theory.Object) bool {
		j.values = append(j.values, o)
		isOver := !j.meter.Spend(1) || test()
		j.values = j.values[:len(j.values)-1]
		return isOver
	}
	return func() bool {
		for place := range sort.Size() {
			if try(sort.Member(place)) {
				return true
			}
		}
		if sort.Finite {
			return false
		}
		j.names = append(j.names, sort)
		defer func() { j.names = j.names[:len(j.names)-1] }()
		for n := range j.names {
			if j.names[n] == sort && try(named(sort, name(n))) {
				return true
			}
		}
		return false
	}
}

// possible compiles the search for a world that satisfies a formula. A new name may be any unknown individual of a
// world, or none of them.
func (j *judge) possible(f theory.Formula, scope []*theory.Variable) func() bool {
	free := theory.FreeVariables(f)
	places := seq.Map(free, func(v *theory.Variable) int { return slices.Index(scope, v) })
	holds, objects := j.machine.CompileOver(f, free), make([]theory.Object, len(free))
	var slots []name // of the loaded world, and then the names that it lacks
	var bind func(i int) bool
	bind = func(i int) bool {
		if i == len(free) {
			return !j.meter.Spend(1) || holds(objects)
		}
		o := j.values[places[i]]
		at := func(slot int) bool {
			objects[i] = theory.Object{Sort: o.Sort, Kind: theory.Anonymous, Index: slot}
			return bind(i + 1)
		}
		n := name(o.Index)
		if o.Kind == theory.Declared {
			objects[i] = o
			return bind(i + 1)
		} else if slot := slices.Index(slots, n); slot >= 0 {
			return at(slot)
		}
		for slot := 0; o.Index >= len(j.belief.sorts) && slot < len(j.loaded.Sorts); slot++ {
			if slots[slot] == unknown && j.loaded.Sorts[slot] == o.Sort {
				if slots[slot] = n; at(slot) {
					return true
				}
				slots[slot] = unknown
			}
		}
		slots = append(slots, n)
		found := at(len(slots) - 1)
		slots = slots[:len(slots)-1]
		return found
	}
	return func() bool {
		for _, m := range j.belief.members {
			j.loaded, slots = m.shape, append(slots[:0], m.names...)
			j.machine.Load(j.meter.Context(), &m.shape.World)
			found := bind(0)
			if err := j.machine.Err(); err != nil || found {
				j.meter.Stop(err)
				return true
			}
		}
		return false
	}
}
