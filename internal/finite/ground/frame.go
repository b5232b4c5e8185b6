package ground

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

const errFrameTooLarge = limit.TooLarge("a formula or a step has more than 20,000,000 ground parts")

// Frame grounds formulas and steps in one belief at a time. What it returns has only the unsure facts as the atoms
// of its conditions, and so stays small however large the sorts are. It serves one goroutine. Once Err is set,
// its results mean nothing until the next Load.
type Frame struct {
	g        *grounder
	objects  []theory.Object // by name: those of the belief, and then the others that were last given
	own      int             // how many are the belief's
	literals []task.Literal  // the true one of each atom, which rows share
}

// NewFrame returns a frame in which some fluents, which no step changes, always have just the given facts, of constants
// and numbers.
func NewFrame(t *theory.Theory, isFixed theory.FluentSet, fixed theory.World) *Frame {
	g := newGrounder(new(meter.New(context.Background(), meter.Options{Interval: 1 << 12})), t, errFrameTooLarge) // Load gives it a context
	for i, table := range g.tables {
		table.closed, table.static, table.isNow = true, isFixed[i], !isFixed[i]
	}
	for _, f := range fixed {
		g.listFact(f, nil).start = property.Yes
	}
	return &Frame{g: g}
}

// Load makes a belief the present one. Its objects are those that are no constants, and its unsure facts become the
// first atoms.
func (f *Frame) Load(ctx context.Context, objects []theory.Object, known theory.World, unsure []theory.Fact) {
	g := f.g
	for _, r := range g.rows {
		r.literal = nil
	}
	for _, t := range g.tables {
		if t.isNow {
			t.empty()
		}
	}
	g.meter.Resume(ctx)
	g.rows, f.own = g.rows[:0], 0
	f.admit(objects)
	f.own = len(objects)
	var args []int
	list := func(fact theory.Fact, start property.Truth) *row {
		args = args[:0]
		for _, o := range fact.Args {
			args = append(args, f.value(o))
		}
		r := g.list(g.tables[fact.Fluent.Index], args)
		r.start = start
		return r
	}
	for _, fact := range known {
		list(fact, property.Yes)
	}
	for atom, fact := range unsure {
		if atom == len(f.literals) {
			f.literals = append(f.literals, task.Atom(atom).Is(true))
		}
		r := list(fact, property.Unknown)
		r.literal, g.rows = f.literals[atom:atom+1:atom+1], append(g.rows, r)
	}
}

// spareRows is how many false ones a table may keep in any case.
const spareRows = 1 << 10

// empty makes every tuple false. The next belief mostly has the same ones, so their rows stay unless they have piled up.
func (t *table) empty() {
	for _, r := range t.possible {
		r.start = property.No
	}
	if len(t.rows) > 2*len(t.possible)+spareRows {
		t.tuples, t.rows = seminaive.Tuples{}, nil
	}
	t.unlist()
}

// Resume goes on with the present belief in another context. After a limit, the belief must be loaded again.
func (f *Frame) Resume(ctx context.Context) { f.g.meter.Resume(ctx) }

// Err returns the limit that has been met since the last Load, if any. It is ErrDerived for good once something that
// reads a derived fluent has been compiled.
func (f *Frame) Err() error {
	if f.g.readsDerived {
		return ErrDerived
	}
	return f.g.meter.Err()
}

// admit gives names to some objects, in place of those that it was last given.
func (f *Frame) admit(objects []theory.Object) {
	g := f.g
	for _, o := range f.objects[f.own:] {
		g.namesOf[o.Sort.Index] = g.namesOf[o.Sort.Index][:len(g.namesOf[o.Sort.Index])-1]
	}
	f.objects, g.names, g.size = f.objects[:f.own], g.names[:f.own], 0
	for _, o := range objects {
		if o.Kind != theory.Declared && !slices.Contains(f.objects, o) {
			f.objects = append(f.objects, o)
			g.addName(o.Sort, name{})
		}
	}
}

func (f *Frame) value(o theory.Object) int {
	if o.Kind == theory.Declared {
		return o.Index
	}
	return firstName + slices.Index(f.objects, o)
}

// object makes each ghost an unknown individual, with a number above those of the others.
func (f *Frame) object(s *theory.Sort, value int) theory.Object {
	switch {
	case s.Finite || value < firstName:
		return f.g.object(s, value)
	case !isGhost(value):
		return f.objects[value-firstName]
	}
	highest := 0
	for _, o := range f.objects {
		if o.Kind == theory.Anonymous {
			highest = max(highest, o.Index)
		}
	}
	return theory.Object{Sort: s, Kind: theory.Anonymous, Index: highest + 1 + value - firstGhost}
}

// Fact returns that of an atom.
func (f *Frame) Fact(a task.Atom) theory.Fact {
	r := f.g.rows[a]
	fact := theory.Fact{Fluent: r.table.fluent, Args: make([]theory.Object, len(r.args))}
	for i, p := range fact.Fluent.Params {
		fact.Args[i] = f.object(p.Sort, r.args[i])
	}
	return fact
}

// release returns the slots of some variables, and forgets all, so that a long run of questions leaves nothing behind.
// What has been compiled keeps its own.
func (f *Frame) release(vars []*theory.Variable) []*int {
	defer clear(f.g.slots)
	return seq.Map(vars, func(v *theory.Variable) *int { return f.g.slot(v) })
}

// over returns a function that grounds something for given values of its free variables.
func over[T any](f *Frame, free []*theory.Variable, ground func() T) func([]theory.Object) T {
	slots := f.release(free)
	return func(values []theory.Object) T {
		f.admit(values)
		for i, slot := range slots {
			*slot = f.value(values[i])
		}
		return ground()
	}
}

// Formula compiles a formula to a function of the values of its free variables. An object that the belief does not have
// is in no fact.
func (f *Frame) Formula(formula theory.Formula, free []*theory.Variable) func([]theory.Object) task.Formula {
	return over(f, free, f.g.formula(theory.Normal(formula), free))
}

// Case is a value that can be sensed, with the condition for that.
type Case struct {
	Value theory.Object
	When  task.Formula
}

// Sense compiles what an action senses to a function of its arguments. Exactly one case applies in each world.
func (f *Frame) Sense(s theory.Sense, params []*theory.Variable) func([]theory.Object) []Case {
	if s.Formula != nil {
		formula := f.g.formula(theory.Normal(s.Formula), params)
		return over(f, params, func() []Case {
			when := formula()
			return []Case{{Value: theory.False, When: when.Not()}, {Value: theory.True, When: when}}
		})
	}
	term, sort := f.g.term(s.Term, params), theory.SortOf(s.Term)
	return over(f, params, func() []Case {
		cases := term()
		all := seq.Map(cases, func(c valueCase) Case { return Case{Value: f.object(sort, c.value), When: c.when} })
		return append(all, Case{Value: theory.Nothing, When: new(cases.defined()).Not()})
	})
}

// Effects compiles a rule to a function that gives the Effects and Choices for some arguments. A fresh object that a pick
// puts into a fact is an unknown individual.
func (f *Frame) Effects(rule *theory.Rule, params []*theory.Variable) func([]theory.Object) *task.Action {
	f.g.picked = mostPicked(rule)
	effects := f.g.rule(rule, params)
	return over(f, params, func() *task.Action {
		action := new(task.Action)
		f.g.draws = nil
		effects(action, task.Effect{})
		return action
	})
}

// Bindings compiles a search for the values of some variables under which a formula may hold. Fresh objects come as
// new unknown individuals. The search is given classes of names that the belief cannot tell apart, and tries one way
// of drawing from each.
func (f *Frame) Bindings(vars []*theory.Variable, formula theory.Formula) func(twins [][]theory.Object) [][]theory.Object {
	g := f.g
	var found [][]theory.Object
	var slots []*int
	holds := g.formula(formula, vars)
	join := g.join(vars, formula, nil, reach{copies: 1, isArg: true}, func() {
		if !new(holds()).IsFalse() {
			values := make([]theory.Object, len(vars))
			for i, v := range vars {
				values[i] = f.object(v.Sort, *slots[i])
			}
			found, g.size = append(found, values), g.size+len(vars)
		}
	})
	slots = f.release(vars)
	return func(twins [][]theory.Object) [][]theory.Object {
		f.admit(nil)
		clear(g.names)
		for _, class := range twins {
			for i, o := range class[1:] {
				g.names[f.value(o)-firstName].twin = f.value(class[i])
			}
		}
		found = nil
		join()
		return found
	}
}
