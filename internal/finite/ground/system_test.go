package ground_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/testtask"
	"ken.example/ken/internal/testkit/testtheory"
)

// asked returns the subject of the first property of a theory.
func asked(t *testing.T, text string) subject {
	t.Helper()
	th := testtheory.Parse(t, text)
	return newSubject(t, th, th.Properties[0])
}

// settled is settle for a subject that must meet no limit.
func (s subject) settled(t *testing.T, maxStates int) (*task.System, []testtask.State) {
	t.Helper()
	system, states, err := s.settle(t, maxStates)
	if err != nil {
		t.Fatal(err)
	}
	return system, states
}

// line has two holds, and a property that too small a pool would refute if it had no ghosts.
const line = `
sort Loc = {Hold1, Hold2, PaintStn, ShipDock}
sort Item
fluent At(x: Item, l: Loc), Painted(x: Item), Inspected(x: Item)
action arrive(x) { pre !At(_, ShipDock) & !At(x, _) add At(x, ShipDock) }
action move(x, l) { pre At(x, _) & !At(_, l) del At(x, _) add At(x, l) }
action paint(x) { pre At(x, PaintStn) add Painted(x) }
action inspect(x) { pre At(x, Hold1) add Inspected(x) }
action ship(x) { pre At(x, ShipDock) del At(x, _) del Painted(x) del Inspected(x) }
init At = {} & Painted = {} & Inspected = {}
property p: AG holds(exists x. !At(x, _)) & EF holds(exists x. Painted(x) & Inspected(x))
`

func TestSomeObjectIsAlwaysOutsideTheLine(t *testing.T) {
	want := map[task.Naming]int{
		task.ByRoles: 5*5*5*5 - 3*4*4*4,
		task.ByPool:  1 + 4*4*4 + 6*12*4*4 + 4*24*4*4*4 + 24*(4*4*4*4-3*4*4*4), // by the number of items
	}
	for _, s := range asked(t, line).underEachNaming() {
		system, states := s.settled(t, 1<<14)
		if len(states) != want[system.Naming] {
			t.Errorf("naming %d has %d states, want %d", system.Naming, len(states), want[system.Naming])
		}
		if i := slices.IndexFunc(states, func(s testtask.State) bool { return !s.Satisfies(system.Queries[0]) }); i >= 0 {
			t.Errorf("naming %d has no object outside %v", system.Naming, system.World(states[i]))
		}
	}
}

func TestAPoolGrowsNoMoreThanItMust(t *testing.T) {
	system, _ := asked(t, `
fluent Live(x), Link(x, y)
action create(x) { pre !Live(x) & count(Live) < 8 add Live(x) }
action link(x, y) { pre Live(x) & Live(y) & x != y & count(Live) = 8 & Link = {} add Link(x, y) }
init Live = {} & Link = {}
property p: EF holds(Link != {})`).settled(t, 1000)
	if len(system.Facts) != 8+8*7 {
		t.Errorf("the atoms are %v, want those of 8 names", system.Facts)
	}
}

// Random theories seldom have many objects that are alike, or several picks in a step.
func TestStepsOverManyAlikeObjectsAgreeWithTheReference(t *testing.T) {
	for _, body := range []string{
		`{ forall x where P(x) { del P(x) add Q(x) } }`,
		`{ forall x where P(x) | Q(x) { del P(x) del Q(x) when On { add P(x) } else { add Q(x) } } }`,
		`{ forall x where P(x) { either { del P(x) add Q(x) } or { del P(x) } or { add On } } }`,
		`(x, y) { pre P(x) & P(y) del P(x) add Q(y) }`,
		`(x, y) { pre Room & Q = {} add Q(x) when !On { add Q(y) } }`,
		`{ pre Room & Q = {} either x where !P(x) { add Q(x) } either y { add Q(y) Held := y } }`,
		`{ pre Room & Q = {} either x where !P(x) { add Q(x) either y where y != x { Held := y } } }`,
		`{ pre Q = {} & count(P) < 2 either x, y where x != y { add Q(x) add P(y) } }`,
		`{ pre Q = {} & count(P) <= 2 forall x where P(x) { del P(x) either y where !P(y) { add Q(y) } } }`,
		`{ either x where P(x) { del P(x) } either y where P(y) { add Q(y) } }`,
		`{ either x where !P(x) & x != C { add On } }`,
		`(x) { pre P(x) Held := x when Held != none { del P(Held) } }`,
		`{ pre count(x, y. P(x) & P(y) & x != y) >= 6 add On }`,
		`{ pre count(x. !P(x) & On) > N N := min(count(P), 3) }`,
		`{ pre count(x. !P(x) & On) <= count(x. !Q(x) & N = 0 | P(x)) N := 1 }`,
		`{ pre count(x. !P(x) & On) = count(x. !Q(x) & N = 0 | P(x)) N := 1 }`,
		`(x) { pre P(x) & count(Size) < 2 Size(x) := 2 N := sum(y. Size(y)) + count(P) - 1 }`,
		`(x, y) { pre P = {x, y} add Q(x) }`,
	} {
		t.Run(body, func(t *testing.T) {
			for _, s := range asked(t, `
const C
fluent P(x), Q(x), On, Held: Object?, N: 0..3, Size(x: Object): 1..2?
def Room := count(x. P(x) | Q(x)) < 3
action enter(x) { pre Room add P(x) }
action toggle { when On { del On } else { add On } }
action tested`+body+`
init P = {} & Q = {} & !On & Held = none & N = 0 & Size = {}
property p: AG holds(On | Q = {} | Held = C | N = 0 | count(P) > 2)`).underEachNaming() {
				if _, err := s.compare(t, 50); err != nil {
					t.Errorf("naming %d: %v", s.supply.Naming(), err)
				}
			}
		})
	}
}

func TestAStepIsSplitByWhetherItMatchesAPin(t *testing.T) {
	for _, formula := range []string{
		`AG forall x. [enter(x)] <leave(x)> holds(!P(x))`,
		`forall x, y, z. <meet(x, _, _)> true & <meet(x, y, z)> true`, // the first pattern decides a part of the second
	} {
		for _, s := range asked(t, `
const C
fluent P(x)
action enter(x) { pre count(P) < 2 add P(x) }
action leave(x) { del P(x) }
action meet(x, y, z) { pre x = y & y = z }
init P = {}
property p: `+formula).underEachNaming() {
			if _, err := s.compare(t, 100); err != nil {
				t.Errorf("%s, naming %d: %v", formula, s.supply.Naming(), err)
			}
		}
	}
}

func TestOnlyTheTuplesThatAnAddMayReachAreGround(t *testing.T) {
	const seats = 300
	uses := seq.Map(seq.Range(0, 2*seats), func(i int) string { return fmt.Sprintf("(%d, %d)", i/2, (i+1)/2%seats) })
	s := asked(t, fmt.Sprintf(`
sort Seat = 0..%d
rigid Uses(p: Seat, f: Seat)
fluent Holds(p: Seat, f: Seat)
action take(p, f) { pre Uses(p, f) & !Holds(_, f) add Holds(p, f) }
action drop(p) { del Holds(p, _) }
init Uses = {%s} & Holds = {(0, 7)}
property p: EF holds(Holds = {})`, seats-1, strings.Join(uses, ", ")))
	system, err := s.supply.System(new(meter.New(t.Context(), meter.Options{Interval: 1 << 10, Limit: 2 * seats * seats})))
	if err != nil || len(system.Facts) != 2*seats+1 {
		t.Errorf("the error is %v, or some atoms are amiss", err)
	}
}

func TestAddsUnderStaticGuardsAgreeWithTheReference(t *testing.T) {
	for _, body := range []string{
		`(x, y) { pre E(x, y) add R(y, x) }`,
		`(x, y, z) { pre E(x, y) & E(y, z) & !R(x, _) add R(x, z) del R(z, y) }`,
		`(x) { forall y where E(x, y) { either { add R(x, y) } or { del R(y, _) add R(y, 1) } } }`,
		`(x) { either y where E(y, x) & !R(y, y) { add R(y, y) } }`,
		`(x, y) { when E(x, y) { add R(x, y) } else { add R(y, 3) } }`,
		`(x, y) { pre E(x, y) add R(x, y % 3 + 1) }`,
		`(x, y) { pre Next(x) = y & R != {(x, y)} add R(x, y) del R(Next(y), x) }`,
		`(x, y) { pre Open(x, y) add R(x, y) }`,
	} {
		if _, err := asked(t, `
sort N = 1..3
rigid E(x: N, y: N), Open(x: N, y: N), Next(x: N): N?
fluent R(x: N, y: N)
action tested`+body+`
init E = {(1, 2), (2, 3)} & Next = {(1, 3), (3, 2)} & forall x, y. Open(x, y) -> x = 1 & y = 1
init forall x, y. R(x, y) -> x = 3 & y = 1
property p: AG holds(count(R) < 2 | R(_, 2))`).compare(t, 50); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestInitIsGroundUnlessItTiesKeptFactsToOthers(t *testing.T) {
	for init, isGround := range map[string]bool{
		`count(On) <= 20 & Other & P = {}`:                       true,
		`(On(1) | On(2)) & unknown Other & P = {}`:               true,
		`(On(1) <=> Other) & Other & P = {}`:                     true,
		`(On(1) | Other) & (On(2) | !Other) & P = {}`:            false,
		`count(On) <= 20 & unknown Other & exists x. P = {x, x}`: false,
	} {
		s := asked(t, `
sort Lamp = 1..40
fluent On(i: Lamp), Other, P(x)
action off(i) { pre P = {} del On(i) }
init `+init+`
property p: EF holds(On = {})`)
		s.Worlds = func(_ context.Context, yield func(theory.World) bool) error {
			for yield(nil) {
			}
			return nil
		}
		system, err := s.supply.System(new(meter.New(t.Context(), meter.Options{})))
		if _, isLimit := errors.AsType[limit.Reached](err); isLimit == isGround || isGround && len(system.Open) < 39 {
			t.Errorf("%s gives %v, %v", init, system, err)
		}
	}
}

func TestLimitsOfASystem(t *testing.T) {
	const counter = "fluent N: 0..%d action up { pre N < %[1]d N := N + 1 } init N = 0 property p: EF holds(N = 1)"
	if _, states := asked(t, fmt.Sprintf(counter, 1000)).settled(t, 2000); len(states) != 1001 {
		t.Errorf("a counter to 1,000 has %d states", len(states))
	}
	for text, want := range map[string]string{
		fmt.Sprintf(counter, 1_000_000_000):                                                                                "more than 1,024 members",
		"fluent P(x) action a(x) { add P(x) } init P = {} property p: EF holds(P = {})":                                    "more than 256",
		"fluent P(x, y) action a(x) { pre !P(x, x) add P(x, x) } init P = {} property p: EF holds(P = {})":                 "more than 64",
		"sort I = 1..20 fluent P(x: Object, i: I) action a(x, i) { add P(x, i) } init P = {} property p: EF holds(P = {})": "more than 4,096",
	} {
		var err error
		for s := asked(t, text); err == nil; {
			if _, err = s.supply.System(new(meter.New(t.Context(), meter.Options{}))); err == nil {
				err = s.supply.Grow([]int{0})
			}
		}
		if _, isLimit := errors.AsType[limit.Reached](err); !isLimit || !strings.Contains(err.Error(), want) {
			t.Errorf("%s ends with %v, want a limit with %q", text, err, want)
		}
	}
}

func TestASystemStopsWithItsMeter(t *testing.T) {
	for work := int64(1); work < 15_000; work += 293 {
		for _, s := range asked(t, line).underEachNaming() {
			m := meter.New(t.Context(), meter.Options{Interval: 1, Limit: work})
			if system, err := s.supply.System(&m); (system == nil) != errors.Is(err, meter.ErrSpent) || system != nil && work < 2500 {
				t.Fatalf("with work %d and naming %d the error is %v", work, s.supply.Naming(), err)
			}
		}
	}
}

// The conditions of nested picks are large and share their parts, so simplifying them is most of the work.
func TestASystemDoesLittleOnceItsMeterHasStopped(t *testing.T) {
	s := asked(t, `
sort S = 1..10
fluent On(s: S)
action a { either s where !On(s) { either t where On(t) { add On(s) del On(t) } } }
init On = {1}
property p: EF holds(On = {})`)
	for work := int64(5_000); work < 100_000; work *= 2 {
		m := meter.New(t.Context(), meter.Options{Interval: 1, Limit: work})
		if _, err := s.supply.System(&m); err == nil || m.Spent() > 2*work {
			t.Errorf("with a limit of %d it did %d, and the error is %v", work, m.Spent(), err)
		}
	}
}
