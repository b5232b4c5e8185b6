package layout

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtask"
	"ken.example/ken/internal/testkit/testtheory"
)

func newMeter(t *testing.T) *meter.Meter {
	t.Helper()
	return new(meter.New(t.Context(), meter.Options{Interval: 1 << 10}))
}

// systemOf grounds a theory, and then makes more room so many times.
func systemOf(t *testing.T, text string, growths int) (*task.System, error) {
	t.Helper()
	th := testtheory.Parse(t, text)
	p := &ground.Problem{Theory: th, Actions: th.Actions, Kept: th.AllFluents()}
	p.Worlds = func(ctx context.Context, yield func(theory.World) bool) error {
		initial, err := must.Get(reference.New(th, p.Kept))(t).Initial(ctx)
		for i := 0; i < len(initial.Worlds) && yield(initial.Worlds[i]); {
			i++
		}
		return err
	}
	for supply := ground.NewSupply(p); ; growths-- {
		s, err := supply.System(newMeter(t))
		if err != nil || growths == 0 {
			return s, err
		}
		if err := supply.Grow(seq.Range(0, len(s.Shortages))); err != nil {
			return nil, err
		}
	}
}

// describe spells each level, from the top, as its first fact and the number of its local states.
func describe(t *testing.T, text string) []string {
	t.Helper()
	s := must.Get(systemOf(t, text, 0))(t)
	return seq.Map(must.Get(New(newMeter(t), s))(t).Levels, func(l Level) string {
		first := slices.Min(seq.Map(l.Atoms, func(a task.Atom) string { return s.Facts[a][0].String() }))
		return fmt.Sprintf("%s:%d", first, len(l.States))
	})
}

func TestEveryReachableStateHasItsLocalStates(t *testing.T) {
	compared := map[task.Naming]int{}
	for seed := range uint64(200) {
		text := randomtheory.Generate(rand.New(rand.NewPCG(seed, 2)), randomtheory.Options{
			FiniteSorts: seed%3 == 0, Unknowns: seed%5 == 0, Either: true, Numbers: seed%2 == 0, Environment: true,
		}).Text
		s, err := systemOf(t, text, 1)
		if _, isLimit := errors.AsType[limit.Reached](err); isLimit {
			continue
		}
		l := must.Get(New(newMeter(t), must.Get(s, err)(t)))(t)
		states := testtask.Reachable(s, 60)
		if err := errors.Join(check(s, l, states), check(s, l.Reversed(), states)); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if !reflect.DeepEqual(l, must.Get(New(newMeter(t), s))(t)) {
			t.Fatalf("seed %d: a second layout differs\n%s", seed, text)
		}
		compared[s.Naming] += len(states)
	}
	if min(compared[task.NoNames], compared[task.ByRoles], compared[task.ByPool]) < 300 {
		t.Errorf("too few states were compared under some naming: %v", compared)
	}
}

func check(s *task.System, l *Layout, states []testtask.State) error {
	atoms := 0
	for i, level := range l.Levels {
		isElsewhere := func(a task.Atom) bool { return l.LevelOf[a] != i }
		if atoms += len(level.Atoms); slices.ContainsFunc(level.Atoms, isElsewhere) {
			return fmt.Errorf("level %d has an atom of another", i)
		}
		for _, state := range states {
			local := slices.DeleteFunc([]task.Atom(slices.Clone(state)), isElsewhere)
			if !slices.ContainsFunc(level.States, func(listed []task.Atom) bool { return slices.Equal(listed, local) }) {
				return fmt.Errorf("level %d lacks its part of %v", i, s.World(state))
			}
		}
	}
	for _, cell := range s.Cells {
		if slices.ContainsFunc(cell, func(a task.Atom) bool { return l.LevelOf[a] != l.LevelOf[cell[0]] }) {
			return fmt.Errorf("the cell %v is split", cell)
		}
	}
	if atoms != len(s.Facts) {
		return fmt.Errorf("the levels have %d atoms of %d", atoms, len(s.Facts))
	}
	return nil
}

const gripper = `sort Room = 1..2  sort Ball = {A, B, C, D, E}
	fluent Robot(r: Room), At(b: Ball, r: Room), Held(b: Ball)
	action go(r) { del Robot(_) add Robot(r) }
	action pick(b, r) { pre Robot(r) & At(b, r)  del At(b, r) add Held(b) }
	action drop(b, r) { pre Robot(r) & Held(b)  del Held(b) add At(b, r) }
	init Robot = {1} & Held = {} & forall b, r. At(b, r) <=> r = 1`

const copies = `sort Slot = {A, B}  sort Message = 1..20
	fluent In(s: Slot, m: Message), Out(s: Slot, m: Message)
	action write(m) { pre !In(A, _)  add In(A, m) }
	action read(s) { del Out(s, _)  forall m where In(s, m) { add Out(s, m) } }
	action send(s, t) { pre s != t  del In(t, _) del Out(s, _)  forall m where Out(s, m) { add In(t, m) } }
	init In = {} & Out = {}`

func TestALevelIsTheLocalStateOfAnObject(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       string
	}{
		{name: "balls and a robot", text: gripper, want: "At(A, 1):3 At(B, 1):3 At(C, 1):3 At(D, 1):3 At(E, 1):3 Robot(1):2"},
		{name: "rows that are copied in a cycle", text: copies, want: "In(A, 1):21 In(B, 1):21 Out(A, 1):21 Out(B, 1):21"},
		{
			name: "a token among its holders", want: "Busy(A):3 Busy(B):3 Busy(C):3",
			text: `sort P = {A, B, C}  fluent Token(p: P), Busy(p: P)
				action work(p) { pre Token(p)  add Busy(p) }
				action pass(p, q) { pre Token(p)  del Token(p) del Busy(p) add Token(q) }
				init Token = {A} & Busy = {}`,
		},
		{
			name: "counters written as a relation", want: "Count(A, 0):41 Count(B, 0):41",
			text: `sort P = {A, B}  sort N = 0..40  fluent Count(p: P, n: N)
				action move { pre !Count(A, 0)
					forall n where Count(A, n) & n > 0 { del Count(A, n) add Count(A, n - 1) }
					forall n where Count(B, n) & n < 40 { del Count(B, n) add Count(B, n + 1) } }
				init Count = {(A, 40), (B, 0)}`,
		},
		{
			name: "an assignment from another level, which might have no value", want: "Set(A):14 Y = 1:12",
			text: `sort P = {A}  fluent X(p: P): 1..12, Set(p: P), Y: 1..12
				action choose(y) { Y := y }
				action copy(p) { X(p) := Y  add Set(p) }
				init X(A) = 1 & Set = {} & Y = 1`,
		},
		{
			name: "a row of free atoms", want: "On(A, 1):2 On(A, 2):2 On(A, 3):2 On(A, 4):2 On(A, 5):2",
			text: `sort Row = {A}  fluent On(r: Row, c: 1..5)
				action shift(r, c: 1..4) { pre On(r, c)  del On(r, c) add On(r, c + 1) }
				init unknown On`,
		},
	} {
		if got := strings.Join(slices.Sorted(slices.Values(describe(t, c.text))), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTheCountersOfOnePlaceShareALevel(t *testing.T) {
	levels := describe(t, `sort Place = {Dock, Shop, Shelf}  sort Item
		fluent At(x: Item, p: Place), Painted(x: Item)
		action arrive(x) { pre !At(_, Dock) & !At(x, _)  add At(x, Dock) }
		action move(x, p) { pre At(x, _) & !At(_, p)  del At(x, _) add At(x, p) }
		action paint(x) { pre At(x, Shop)  add Painted(x) }
		init At = {} & Painted = {}`)
	if len(levels) != 3 || !strings.HasSuffix(levels[2], "Dock):3") {
		t.Errorf("got %v, want three levels, with the dock at the bottom", levels)
	}
}

func TestAHubIsAtTheBottomAndASelectorAtTheTop(t *testing.T) {
	if levels := describe(t, gripper); levels[len(levels)-1] != "Robot(1):2" {
		t.Errorf("the robot is not last in %v", levels)
	}
	levels := describe(t, `sort Slot = 0..11  fluent Full(s: Slot), Head: Slot
		action fill { add Full(Head)  Head := (Head + 1) % 12 }
		action take(s) { del Full(s) }
		init Full = {} & Head = 0`)
	if levels[0] != "Head = 0:12" {
		t.Errorf("the head is not first in %v", levels)
	}
}

func TestTheSmallestDiscOfHanoiIsLowest(t *testing.T) {
	const discs = 20
	levels := describe(t, fmt.Sprintf(`sort Disc = 1..%d  sort Peg = {A, B, C}  fluent On(d: Disc): Peg
		action move(d, p) { pre forall e: Disc. e < d -> On(e) != On(d) & On(e) != p  On(d) := p }
		init forall d. On(d) = A`, discs))
	want := seq.Map(seq.Range(0, discs), func(i int) string { return fmt.Sprintf("On(%d) = A:3", discs-i) })
	if !slices.Equal(levels, want) {
		t.Errorf("got %v, want the discs by size", levels)
	}
}

func TestShuffledChainsAndRingsRecoverTheirSpan(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 3))
		n, isRing := 3+r.IntN(300), seed%2 == 0
		names := seq.Map(r.Perm(n), func(i int) string { return fmt.Sprint("N", i) })
		links, want := n-1, n-1
		if isRing {
			links, want = n, 2*(n-1)
		}
		next := seq.Map(r.Perm(links), func(i int) string { return fmt.Sprintf("(N%d, N%d)", i, (i+1)%n) })
		levels := describe(t, fmt.Sprintf(`sort Node = {%s}  rigid Next(a: Node, b: Node)  fluent On(a: Node)
			action pass(a, b) { pre Next(a, b) & On(a)  del On(a) add On(b) }
			init Next = {%s} & unknown On`, strings.Join(names, ", "), strings.Join(next, ", ")))
		span := 0
		for i := range links {
			a, b := slices.Index(levels, fmt.Sprintf("On(N%d):2", i)), slices.Index(levels, fmt.Sprintf("On(N%d):2", (i+1)%n))
			span += max(a-b, b-a)
		}
		if span != want {
			t.Errorf("seed %d: %d links of %d nodes span %d levels, want %d", seed, links, n, span, want)
		}
	}
}

func TestALimitOfWorkIsAnErrorWhereverItFalls(t *testing.T) {
	s, whole := must.Get(systemOf(t, copies, 0))(t), newMeter(t)
	must.Get(New(whole, s))(t)
	for work := int64(1); work < whole.Spent()*9/10; work += whole.Spent() / 200 {
		if _, err := New(new(meter.New(t.Context(), meter.Options{Interval: 1, Limit: work})), s); !errors.Is(err, meter.ErrSpent) {
			t.Fatalf("with work %d of %d: got %v", work, whole.Spent(), err)
		}
	}
}

func TestACellOfTooManyValuesIsALimit(t *testing.T) {
	s := &task.System{Facts: make([][]theory.Fact, MaxStates), Cells: [][]task.Atom{seq.Range(0, task.Atom(MaxStates))}}
	_, err := New(newMeter(t), s)
	if _, isLimit := errors.AsType[limit.Reached](err); !isLimit {
		t.Errorf("got %v, want a limit", err)
	}
}
