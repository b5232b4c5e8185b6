package factored

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/product"
)

// belief is a set of worlds, without the fixed facts. Its names are #1, #2… It is immutable. A nil belief has no world.
type belief struct {
	*product.Set
	names    []theory.Object
	unknowns []theory.Object // those in its facts, in order
}

func newBelief(set *product.Set, names []theory.Object) *belief {
	if set == nil {
		return nil
	}
	b := &belief{Set: set, names: names}
	for _, facts := range [][]theory.Fact{set.Known(), set.Unsure()} {
		for _, f := range facts {
			for _, o := range f.Args {
				if o.Kind == theory.Anonymous && !slices.Contains(b.unknowns, o) {
					b.unknowns = append(b.unknowns, o)
				}
			}
		}
	}
	slices.SortFunc(b.unknowns, theory.Object.Compare)
	return b
}

// formula grounds one for some values of its free variables, in the belief last loaded.
type formula func([]theory.Object) task.Formula

// engine serves one goroutine. It keeps the first error of a request, after which its results mean nothing, though they
// are well formed.
type engine struct {
	*System
	ctx context.Context
	err error

	frame    *ground.Frame
	loaded   *belief
	schemas  []*schema // by Action.Index; nil for one that the system lacks
	queries  []formula
	labeller canon.Labeller
}

// schema is a compiled action.
type schema struct {
	*theory.Action
	bindings func(twins [][]theory.Object) [][]theory.Object // under which it may be possible
	possible formula
	misfires formula // in some instance; nil if it cannot
	guard    test
	changes  bool // some fact, perhaps
	effects  func([]theory.Object) *task.Action
	senses   []func([]theory.Object) []ground.Case
	matchers []matcher
}

func (s *System) newEngine() *engine {
	e := &engine{System: s, frame: ground.NewFrame(s.Theory, s.isFixed, s.fixed), schemas: make([]*schema, len(s.Theory.Actions))}
	e.queries = seq.Map(s.Queries, func(q theory.Query) formula { return e.frame.Formula(q.Formula, nil) })
	for i, a := range s.Actions {
		possible := a.Possible()
		compiled := &schema{
			Action: a, bindings: e.frame.Bindings(a.Params, possible), possible: e.frame.Formula(possible, a.Params),
			guard: e.compile(a.Guard, a.Params), effects: e.frame.Effects(&s.rules[i], a.Params), matchers: e.matchers(a),
			senses: seq.Map(a.Senses, func(s theory.Sense) func([]theory.Object) []ground.Case { return e.frame.Sense(s, a.Params) }),
		}
		s.rules[i].Walk(func(r *theory.Rule) { compiled.changes = compiled.changes || len(r.Adds)+len(r.Dels) > 0 })
		if misfire := theory.Misfire(a); misfire != theory.Bool(false) {
			compiled.misfires = e.frame.Formula(theory.Exists{Vars: a.Params, Body: theory.And{a.Pre, misfire}}, nil)
		}
		e.schemas[a.Index] = compiled
	}
	return e
}

// begin starts a request.
func (e *engine) begin(ctx context.Context) {
	if e.err != nil {
		e.loaded = nil
	}
	e.ctx, e.err = ctx, context.Cause(ctx)
	e.frame.Resume(ctx)
}

// note keeps the first error, and reports whether there is none.
func (e *engine) note(err error) bool {
	if e.err == nil {
		e.err = cmp.Or(err, context.Cause(e.ctx))
	}
	return e.err == nil
}

// in grounds something in a belief. After an error, that is the zero value.
func in[A, T any](e *engine, b *belief, ground func(A) T, argument A) (grounded T) {
	if e.err != nil {
		return grounded
	} else if e.loaded != b {
		e.frame.Load(e.ctx, slices.Concat(b.names, b.unknowns), b.Known(), b.Unsure())
		e.loaded = b
	}
	if found := ground(argument); e.note(e.frame.Err()) {
		return found
	}
	return grounded
}

// with returns a belief with other worlds, or b itself after an error.
func (e *engine) with(b *belief, change func(context.Context) (*product.Set, error)) *belief {
	if e.err != nil {
		return b
	}
	set, err := change(e.ctx)
	if !e.note(err) || set == b.Set {
		return b
	}
	return newBelief(set, b.names)
}

func (e *engine) where(b *belief, f task.Formula) *belief {
	return e.with(b, func(ctx context.Context) (*product.Set, error) { return b.Where(ctx, &f) })
}

// union has the names of c, unless that has no world.
func (e *engine) union(b, c *belief) *belief {
	if b == nil || c == nil {
		return cmp.Or(b, c)
	}
	return e.with(c, func(ctx context.Context) (*product.Set, error) { return c.Union(ctx, b.Set) })
}

// rename replaces the objects in the facts of a belief. It leaves its list of names as it is.
func (e *engine) rename(b *belief, replace func(theory.Object) theory.Object) *belief {
	return e.with(b, func(ctx context.Context) (*product.Set, error) {
		return b.Map(ctx, func(f theory.Fact) theory.Fact { return renamed(f, replace) })
	})
}

// renamed asks only about objects that are no constants.
func renamed(f theory.Fact, replace func(theory.Object) theory.Object) theory.Fact {
	if !slices.ContainsFunc(f.Args, isNoConstant) {
		return f
	}
	return theory.Fact{Fluent: f.Fluent, Args: renamedAll(f.Args, replace)}
}

func renamedAll(objects []theory.Object, replace func(theory.Object) theory.Object) []theory.Object {
	return seq.Map(objects, func(o theory.Object) theory.Object {
		if o.Kind == theory.Declared {
			return o
		}
		return replace(o)
	})
}

// answer reports whether a formula is true in some world or, unless possible is set, in all. Its values may have new names.
func (e *engine) answer(b *belief, f formula, values []theory.Object, possible bool) bool {
	b = e.introduce(b, values)
	ask := b.Knows
	if possible {
		ask = b.Allows
	}
	truth, err := ask(e.ctx, new(in(e, b, f, values)))
	return e.note(err) && truth
}
