package world

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
)

// start returns an expander that has listed the moves of the first initial world.
func start(t *testing.T, p *Program) (*expander, []byte) {
	t.Helper()
	system := &System{Program: p, MaxObjects: 64}
	roots, err := system.Roots(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	e := system.newExpander()
	if err := e.findMoves(t.Context(), roots[0]); err != nil {
		t.Fatal(err)
	}
	return e, roots[0]
}

// countSuccessors counts those of the first initial world of a theory.
func countSuccessors(t *testing.T, text string) int {
	t.Helper()
	e, root := start(t, compile(t, text))
	var out space.Successors
	if err := e.Expand(t.Context(), root, &out); err != nil {
		t.Fatal(err)
	}
	keys := map[string]bool{}
	for i := range out.Len() {
		keys[string(out.Key(i))] = true
	}
	return len(keys)
}

func TestAJoinDoesNotEnumerateARangeThatAGoalSupplies(t *testing.T) {
	for pre, want := range map[string]int{
		"n = X + 1":                          1,
		"X = n - 1":                          1,
		"9 - (n + 1) = X":                    1,
		"n = X | n = 2 * X":                  2,
		"n < X":                              5,
		"!(n > X) & n >= 3":                  3,
		"Mark(n) > 0":                        1,
		"Mark(n) != none":                    1,
		"exists m: Large. n = m + 1 & m = X": 1,
		"exists d: 1..3. n = X * d":          3,
	} {
		e, _ := start(t, compile(t, `sort Large = 0..1000000
			fluent X: Large, Mark(n: Large): 0..3?
			init X = 5 & Mark = {(70, 2)}
			action set(n: Large) { pre `+pre+`  X := n }`))
		if work := e.machine.meter.Spent(); len(e.moves) != want || work > 20 {
			t.Errorf("%s: %d moves, for %d units of work", pre, len(e.moves), work)
		}
	}
}

func TestALongCountSkipsRepeats(t *testing.T) {
	if got := countSuccessors(t, `fluent X: 0..3, Y: 0..3
		init X = 2 & Y = 2
		action act { pre count(n: 1..1000, m: 0..3. (m = X | m = Y | m = 3) & n > m) = 998 + 997 }`); got != 1 {
		t.Errorf("%d successors", got)
	}
}

func TestPicksMayShareANewObject(t *testing.T) {
	for effects, want := range map[string]int{
		"either x { add P(x) }":                                         1,
		"either x { add P(x) }  either y { add Q(y) }":                  2,
		"either x { either y { add P(x)  add Q(y) } }":                  2,
		"either x, y where x != y { add P(x)  add Q(y) }":               1,
		"either x where P(x) { add Q(x) }":                              1,
		"forall n: 1..3 { either x { add P(x) } }":                      3,
		"either { either x { add P(x) } } or { either y { add Q(y) } }": 2,
	} {
		if got := countSuccessors(t, `sort Item
			fluent P(x: Item), Q(x: Item)
			init P = {} & Q = {}
			action act { `+effects+` }`); got != want {
			t.Errorf("%s: %d successors", effects, got)
		}
	}
}

func TestAPickMayClearAPlaceThatIsClear(t *testing.T) {
	if got := countSuccessors(t, `sort Item
		fluent Age(x: Item): 0..1?
		init exists x. Age = {(x, 0)}
		action forget { either x { Age(x) := none } }`); got != 2 {
		t.Errorf("%d successors", got)
	}
}

func TestSensedValues(t *testing.T) {
	e, _ := start(t, compile(t, `sort Item
		const Key: Item
		fluent X: 3..9, Held: Item?
		init X = 4 & Held = none
		action grab {
			X := 5
			either x { Held := x }
			senses X - 6  senses after X  senses Held  senses after Held  senses after exists y. y != Key & Held = y
		}`))
	var got []string
	e.machine.Apply(e.moves[0], func(facts []Tuple, slots int) {
		got = append(got, fmt.Sprint(e.machine.AppendSensed(nil, e.moves[0], facts, slots)))
	})
	if want := []string{"[-2 5 none Key false]", "[-2 5 none ?0 true]"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPatternsWithNumbersVariablesAndPins(t *testing.T) {
	p := compile(t, `sort Item
		const Key: Item
		fluent Pin: Item?
		init exists x. Pin = x & x != Key
		action act(x: Item, y: Item, n: 2..5) { Pin := x }`)
	a, v := p.Actions[0], &theory.Variable{Sort: p.Theory.Sorts[0]}
	for i, args := range [][]theory.Term{
		{nil, nil, theory.Number(3)}, {v, nil, nil}, {v, v, nil}, {nil, &theory.Apply{Function: p.Theory.Fluents[0]}, nil},
	} {
		packed, _ := p.packPattern(i, theory.Pattern{Action: a, Args: args})
		p.actions[0].patterns = append(p.actions[0].patterns, packed)
	}
	e, _ := start(t, p)
	item := a.Params[0].Sort
	key, pinned, other := item.Member(0), theory.Object{Sort: item, Kind: theory.Named}, theory.Object{Sort: item, Kind: theory.Named, Index: 1}
	for _, c := range []struct {
		args []theory.Object
		want []int
	}{
		{[]theory.Object{key, key, theory.Integer(3)}, []int{0}},
		{[]theory.Object{other, other, theory.Integer(2)}, []int{1, 2}},
		{[]theory.Object{other, pinned, theory.Integer(5)}, []int{1, 3}},
	} {
		move := p.Moves.Pack(0, c.args, func(o theory.Object) Slot { return Slot(o.Index) })
		if got := e.machine.AppendMatches(nil, move); !slices.Equal(got, c.want) {
			t.Errorf("%v matches %v", c.args, got)
		}
	}
}

func TestAssignmentsHavePatches(t *testing.T) {
	for effects, want := range map[string]bool{
		"At(x) := p": true,
		"forall y: Item where At(y) = p { At(y) := none }": true,
		"forall y: Item { At(y) := none }":                 true,
		"At(x) := At(Key)":                                 false,
		"when At(x) != none { At(x) := p }":                false,
	} {
		p := compile(t, `sort Item
			sort Place = {Here, There}
			const Key: Item
			fluent At(x: Item): Place?
			init At = {}
			action act(x: Item, p: Place) { `+effects+` }`)
		if got := p.actions[0].patchable; got != want {
			t.Errorf("%s: patchable is %v", effects, got)
		}
	}
}

func TestListingInstancesAsksForRoomFirst(t *testing.T) {
	p := compile(t, `fluent P(x)  init P = {}
		action mark(a, b, c, d, e, f, g, h, i, j) { add P(a)  add P(b)  add P(c)  add P(d)  add P(e)  add P(f)  add P(g)  add P(h)  add P(i)  add P(j) }`)
	ctx, release := limit.Limits{Memory: 1}.Watch(t.Context())
	defer release()
	// Without cancellation, only asking can find that the memory is full.
	m := p.NewMachine()
	m.Load(context.WithoutCancel(ctx), &p.Initial[0])
	moves := m.AppendActive(nil, 0)
	if room := cap(m.actions[0].active.factors[0].found); len(moves) > 0 || room > longList || !errors.Is(m.Err(), limit.OutOfMemory(1)) {
		t.Errorf("%d moves, with room for %d, and the error %v", len(moves), room, m.Err())
	}
}
