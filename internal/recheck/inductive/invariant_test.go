package inductive_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/inductive"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/testtheory"
)

func whole(t testing.TB, text string) inductive.Subject {
	t.Helper()
	th := testtheory.Parse(t, text)
	return inductive.Subject{Theory: th, Kept: th.AllFluents()}
}

func constants(prefix string, n int) string {
	return "{" + strings.Join(seq.Map(seq.Range(0, n), func(i int) string { return fmt.Sprint(prefix, i) }), ", ") + "}"
}

func fact(f *theory.Fluent, args ...theory.Object) theory.Fact {
	return theory.Fact{Fluent: f, Args: args}
}

// nameFor returns a name for the first argument of a fluent.
func nameFor(f *theory.Fluent, n int) theory.Object {
	return theory.Object{Sort: f.Params[0].Sort, Kind: theory.Named, Index: n}
}

// anyOf is the set in which a unary fluent may hold of any constants.
func anyOf(f *theory.Fluent) *inductive.Certificate {
	c := &inductive.Certificate{Nodes: make([]inductive.Node, 2), Root: inductive.Accept}
	for _, constant := range f.Params[0].Sort.Constants {
		c.Levels = append(c.Levels, [][]theory.Fact{nil, {fact(f, constant.Object())}})
	}
	return c
}

// These have what random theories seldom do.
func TestHardCasesAreThoseOfTheReference(t *testing.T) {
	for name, text := range map[string]string{
		"two choices may be one new object": `sort T  fluent P(x: T), Q(x: T)
			action a { pre P = {} & Q = {}  either x { add P(x) }  either y { add Q(y) } }
			init P = {} & Q = {}  goal P = {} | exists x. P(x) & !Q(x)`,
		"a forall meets what a later either brings in": `sort T  fluent F(x: T): 0..1?, Done
			action a { pre !Done  forall y { F(y) := none }  either x { F(x) := 1 }  add Done }
			init F = {} & !Done  goal !Done`,
		"all objects change profile at once": `sort T  fluent P(x: T), Q(x: T)
			action make(x) { pre !P(x) & !Q(x) & count(P) + count(Q) < 3  add P(x) }
			action swap { forall x { when P(x) { del P(x) add Q(x) }  when Q(x) { either { del Q(x) add P(x) } or { del Q(x) } } } }
			init P = {} & Q = {}  goal count(Q) = 3`,
		"two arguments have one profile": `sort T  fluent P(x: T), Q(x: T)
			action make(x) { pre !P(x) & count(P) < 3  add P(x) }
			action pair(x, y) { pre P(x) & P(y) & x != y & Q = {}  add Q(x) add Q(y) }
			init P = {} & Q = {}  goal Q = {}`,
		"counts may be infinite": `sort T  fluent P(x: T), N: 0..3
			action make(x) { pre count(P) < 2  add P(x) }
			action tally { N := count(P) }
			init P = {} & N = 0  goal count(x. !P(x)) > N & count(x, y. P(x) & P(y)) >= N`,
		"unknown individuals are linked": `sort T  fluent R(x: T, y: T)
			action turn(x, y) { pre R(x, y)  del R(x, y) add R(y, x) }
			init exists x, y, z. R = {(x, y), (y, z)}  goal exists x. R(x, x)`,
	} {
		t.Run(name, func(t *testing.T) {
			subject, tried := whole(t, text), map[string]int{}
			for seed := range uint64(3) {
				compare(t, rand.New(rand.NewPCG(seed, 0)), subject, sentencesOf(subject.Theory), tried)
			}
			if len(tried) == 0 {
				t.Error("the graph is too large")
			}
		})
	}
}

func TestWorldsAndOutcomesAreNotListed(t *testing.T) {
	subject := whole(t, "sort Lamp = "+constants("L", 60)+`  fluent On(l: Lamp), Twin(l: Lamp), Held: Object?
		action shake { pre Held = none  forall l { either { add On(l) } or { del On(l) } } }
		init Held = none & forall l. On(l) <=> Twin(l)  goal count(On) = 30`)
	subject.Kept = subject.Theory.Slice(subject.Theory.Goal)
	c := anyOf(subject.Theory.Fluents[0])
	inv, err := inductive.Verify(t.Context(), subject, c)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "AG EF", inv.AlwaysReaches(t.Context(), subject.Theory.Goal), true)
	expect(t, "AG", inv.Everywhere(t.Context(), subject.Theory.Goal), false)

	subject.Theory.Actions, c.Levels[59] = nil, c.Levels[59][:1]
	_, err = inductive.Verify(t.Context(), subject, c)
	expect(t, "half of the initial worlds", err, false)
}

// The set keeps `put` from writing 3, which no level has. If that lifted the step, saturation would gain nothing.
func TestAStepStartsAtTheFirstLevelThatItTouches(t *testing.T) {
	subject := whole(t, `fluent Out, N: 0..3  action put { pre Out  del Out  N := N + 1 }  init Out & N = 1`)
	out, n := subject.Theory.Fluents[0], subject.Theory.Fluents[1]
	c := &inductive.Certificate{
		Levels: [][][]theory.Fact{{{fact(out)}, nil}, {{fact(n, theory.Integer(1))}, {fact(n, theory.Integer(2))}}},
		Nodes:  make([]inductive.Node, 2), Root: inductive.Accept,
	}
	_, err := inductive.Verify(t.Context(), subject, c)
	expect(t, "Out with N = 2", err, false)

	c.Nodes, c.Root = append(c.Nodes,
		inductive.Node{Level: 1, Edges: []inductive.Edge{{Value: 0, To: inductive.Accept}}},
		inductive.Node{Level: 0, Edges: []inductive.Edge{{Value: 0, To: 2}, {Value: 1, To: inductive.Accept}}}), 3
	if inv, err := inductive.Verify(t.Context(), subject, c); err != nil || inv.HasStepsAboveTheLevels() {
		t.Errorf("the error is %v, or the step is lifted", err)
	}
}

func TestAProgramIsSeenByAxiomsAsItsActions(t *testing.T) {
	subject := whole(t, `fluent Just  action a { }  next Just := does a  init !Just  program main { do a }  goal Just`)
	control, err := subject.Theory.Under(subject.Theory.Programs[0], true)
	if err != nil {
		t.Fatal(err)
	}
	subject.Control = control
	at := func(point int) theory.Fact { return fact(control.Fluents[0], theory.Integer(point)) }
	just := fact(subject.Theory.Fluents[0])
	c := &inductive.Certificate{
		Levels: [][][]theory.Fact{{{at(0)}, {just, at(1)}, {just, at(2)}}}, Nodes: make([]inductive.Node, 2), Root: inductive.Accept,
	}
	inv, err := inductive.Verify(t.Context(), subject, c)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "AG EF done", inv.AlwaysReaches(t.Context(), theory.And{control.Done, subject.Theory.Goal}), true)
}

// Every successor is a renaming of the one world, but with a pool of one name the diagram cannot show it.
func TestAPoolNeedsFreeNames(t *testing.T) {
	subject := whole(t, `sort T  fluent P(x: T)  action swap(x) { del P(_) add P(x) }  init exists x. P = {x}`)
	p := subject.Theory.Fluents[0]
	named := func(n int) []theory.Fact {
		return []theory.Fact{fact(p, nameFor(p, n))}
	}
	c := &inductive.Certificate{Levels: [][][]theory.Fact{{named(1)}}, Nodes: make([]inductive.Node, 2), Root: inductive.Accept}
	if _, err := inductive.Verify(t.Context(), subject, c); err == nil || !strings.Contains(err.Error(), "too few names for swap(#2)") {
		t.Errorf("one name: %v", err)
	}
	c.Levels[0] = append(c.Levels[0], named(2))
	_, err := inductive.Verify(t.Context(), subject, c)
	expect(t, "two names", err, true)
}

func TestARefusalSaysWhatIsWrong(t *testing.T) {
	subject := whole(t, `sort S = {A, B}  sort T  fluent P(s: S), Lit, Q(x: T), R(x: T, y: T)
		action set(s) { pre Lit  add P(s) }  init P = {} & Lit & Q = {} & R = {}`)
	fluents := subject.Theory.Fluents
	p, lit, q, r := fluents[0], fluents[1], fluents[2], fluents[3]
	one, two := nameFor(q, 1), nameFor(q, 2)
	type certificate = inductive.Certificate
	level := func(values ...[]theory.Fact) func(*certificate) {
		return func(c *certificate) { c.ByRoles, c.Levels = true, append(c.Levels, append(values, nil)) }
	}
	node := func(level int, edges ...inductive.Edge) func(*certificate) {
		return func(c *certificate) { c.Root, c.Nodes = 2, append(c.Nodes, inductive.Node{Level: level, Edges: edges}) }
	}
	accept := func(value int) inductive.Edge { return inductive.Edge{Value: value, To: inductive.Accept} }
	for _, test := range []struct {
		want  string
		spoil func(*certificate)
	}{
		{want: "lacks a terminal", spoil: func(c *certificate) { c.Nodes = nil }},
		{want: "or its root", spoil: func(c *certificate) { c.Root = 2 }},
		{want: "has no level", spoil: node(2)},
		{want: "out of order", spoil: node(0, accept(1), accept(0))},
		{want: "out of range", spoil: node(0, accept(2))},
		{want: "out of range", spoil: node(0, inductive.Edge{To: 2})},
		{want: "has no value", spoil: func(c *certificate) { c.Levels[0] = nil }},
		{want: "not of the theory", spoil: level([]theory.Fact{fact(p, one)})},
		{want: "Lit is in two levels", spoil: level([]theory.Fact{fact(lit)})},
		{want: "same value twice", spoil: level([]theory.Fact{fact(q, one)}, []theory.Fact{fact(q, two)})},
		{want: "has two names", spoil: level([]theory.Fact{fact(r, one, two)})},
		{want: "two profiles", spoil: level([]theory.Fact{fact(q, one)}, []theory.Fact{fact(r, one, one)})},
		{want: "a profile two levels", spoil: func(c *certificate) { level([]theory.Fact{fact(q, one)})(c); level([]theory.Fact{fact(q, two)})(c) }},
		{want: "an initial world", spoil: func(c *certificate) { c.Root = inductive.Reject }},
		{want: "an initial world", spoil: func(c *certificate) { c.Fixed = nil }},
		{want: "set(B) leads out", spoil: node(1, accept(0))},
		{want: "set(B) leads out", spoil: func(c *certificate) { c.Levels = c.Levels[:1] }},
	} {
		c := anyOf(p)
		c.Fixed = theory.World{fact(lit)}
		if _, err := inductive.Verify(t.Context(), subject, c); err != nil {
			t.Fatal(err)
		}
		test.spoil(c)
		if _, err := inductive.Verify(t.Context(), subject, c); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
	subject.Kept[lit.Index] = false
	if _, err := inductive.Verify(t.Context(), subject, anyOf(p)); err == nil || !strings.Contains(err.Error(), "Lit is read but not kept") {
		t.Errorf("a slice without the precondition: %v", err)
	}
}

// line is a theory of n places that each hold at most one item, with the set of all such worlds by roles.
func line(t testing.TB, n int) (inductive.Subject, *inductive.Certificate) {
	subject := whole(t, "sort Loc = "+constants("L", n)+`  sort Item  fluent At(x: Item, l: Loc), P(x: Item), Q(x: Item)
		action arrive(x) { pre !At(_, L0) & !At(x, _)  add At(x, L0) }
		action move(x, l) { pre At(x, _) & !At(_, l)  del At(x, _)  add At(x, l) }
		action paint(x) { pre At(x, L1)  add P(x) }
		action inspect(x) { pre At(x, L2)  add Q(x) }
		action ship(x) { pre At(x, L0)  del At(x, _)  del P(x)  del Q(x) }
		init At = {} & P = {} & Q = {}  goal At = {}`)
	c := &inductive.Certificate{ByRoles: true, Nodes: make([]inductive.Node, 2), Root: inductive.Accept}
	fluents := subject.Theory.Fluents
	for place := range n {
		values := [][]theory.Fact{nil}
		for i, marks := range [][]*theory.Fluent{nil, fluents[1:2], fluents[2:], fluents[1:]} {
			x := nameFor(fluents[0], 4*place+i+1)
			marked := seq.Map(marks, func(f *theory.Fluent) theory.Fact { return fact(f, x) })
			values = append(values, slices.Insert(marked, 0, fact(fluents[0], x, fluents[0].Params[1].Sort.Member(place))))
		}
		c.Levels = append(c.Levels, values)
	}
	return subject, c
}

// countdown ends after its error has been asked for so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAStopIsALimitWheneverItComes(t *testing.T) {
	subject, c := line(t, 16)
	for polls := 0; ; polls++ {
		ctx := &countdown{Context: context.Background(), left: polls}
		inv, err := inductive.Verify(ctx, subject, c)
		if err == nil {
			err = inv.AlwaysReaches(ctx, subject.Theory.Goal)
		}
		if _, isLimit := limit.Reason(err); isLimit != (ctx.left < 0) || !isLimit && (err != nil || polls < 3) {
			t.Fatalf("after %d polls: %v", polls, err)
		} else if !isLimit {
			return
		}
	}
}

func TestACopyOfANumberTakesQuadraticWork(t *testing.T) {
	const size = 200
	subject := whole(t, fmt.Sprintf("fluent X: 1..%d, Y: 1..%[1]d  action copy { Y := X }  init X = 1 & Y = 1", size))
	c := &inductive.Certificate{Nodes: make([]inductive.Node, 2), Root: inductive.Accept}
	for _, f := range subject.Theory.Fluents {
		c.Levels = append(c.Levels, seq.Map(seq.Range(1, size+1), func(n int) []theory.Fact { return []theory.Fact{fact(f, theory.Integer(n))} }))
	}
	_, err := inductive.Verify(&countdown{Context: t.Context(), left: 100}, subject, c) // a poll is 2¹⁴ units of work
	expect(t, "every pair", err, true)
}

func BenchmarkLine(b *testing.B) {
	for _, n := range []int{14, 102} {
		subject, c := line(b, n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				inv, err := inductive.Verify(b.Context(), subject, c)
				if err == nil {
					err = inv.AlwaysReaches(b.Context(), subject.Theory.Goal)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
