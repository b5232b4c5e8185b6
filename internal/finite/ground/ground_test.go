package ground_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtask"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestPruning(t *testing.T) {
	for _, test := range []struct{ name, text, atoms, actions string }{
		{"static facts are compiled away, and so is what is out of reach", `
			sort Place = {A, B, C, D}
			rigid Road(x: Place, y: Place)
			fluent Seen(x: Place)
			action go(x: Place, y: Place) { pre Seen(x) & Road(x, y) add Seen(y) }
			init Road = {(A, B), (B, C), (D, C)} & Seen = {A}
			goal Seen(C)`, "Seen(B) Seen(C)", "go(A, B) go(B, C)"},
		{"what the goal does not depend on is dropped", `
			sort Lamp = {A, B}
			fluent Lit(x: Lamp), Wired(x: Lamp)
			action wire(x: Lamp) { add Wired(x) }
			action light(x: Lamp) { when Wired(x) { add Lit(x) } }
			init Lit = {} & Wired = {}
			goal Lit(A)`, "Lit(A) Wired(A)", "light(A) wire(A)"},
		{"a sensor is kept, as it may tell of the goal through a constraint", `
			fluent Wet, Rain, Wind
			action look { senses Rain }
			init (Wet <-> Rain) & unknown Wind
			goal Wet`, "Rain Wet", "look"},
		{"a goal out of reach leaves nothing", `
			fluent Key, Open, Tired
			action unlock { pre Key add Open del Key }
			action knock { add Tired }
			init !Key & !Open & !Tired
			goal Open & Tired`, "", ""},
		{"what a useful action's cost reads is kept, but no action that only costs", `
			fluent Home, Rain, Wind
			action walk { add Home  when Rain { cost 5 } }
			action wait { del Rain }
			action loiter { when Wind { cost 1 } }
			action blow { add Wind }
			init !Home & Rain & !Wind
			goal Home`, "Home Rain", "wait walk"},
		{"a derived fact is kept only if it matters and may change", `
			sort Place = {A, B, C, D}
			rigid Road(x: Place, y: Place)
			fluent Open(x: Place)
			derived Linked(x: Place) := x = A | exists y. Linked(y) & Road(y, x)
			derived Free(x: Place) := x = A | Open(x) & exists y. Free(y) & Road(y, x)
			action open(x: Place) { pre !Linked(x) | x = B  add Open(x) }
			init Road = {(A, B), (B, C), (D, D)} & Open = {}
			goal Free(B) | Free(C) | Free(D)`, "Free(B) Open(B)", "open(B)"},
	} {
		th := testtheory.Parse(t, test.text)
		problem := must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t)
		var actions []string
		for _, a := range problem.Actions {
			actions = append(actions, a.Name)
		}
		if atoms, actions := sorted(problem.Atoms), sorted(actions); atoms != test.atoms || actions != test.actions {
			t.Errorf("%s: atoms %q and actions %q, want %q and %q", test.name, atoms, actions, test.atoms, test.actions)
		}
	}
}

func TestLargeCostsNeedNoAtoms(t *testing.T) {
	th := testtheory.Parse(t, `
		sort Place = {A, B, C}
		rigid Toll(x: Place): 0..9000000?
		fluent At: Place
		action go(x: Place) { At := x  cost Toll(x) + 1  cost Toll(At) }
		init At = A & Toll = {(A, 7000000), (B, 20)}
		goal At = B`)
	problem := must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t)
	if cost, _ := testtask.Cheapest(problem); !ground.Suits(th, th.Goal) || len(problem.Atoms) > 3 || cost != 7000021 {
		t.Errorf("the least cost is %d, with the atoms %v", cost, problem.Atoms)
	}
}

func TestOnlyATaskTakesDerivedFluents(t *testing.T) {
	th := testtheory.Parse(t, "fluent On derived Off := !On action press { add On } init !On goal !Off")
	_, ofOpening := ground.Open(t.Context(), th, th.AllFluents(), nil)
	problem := &ground.Problem{Theory: th, Kept: th.AllFluents(), Actions: th.Actions}
	_, ofSystem := ground.NewSupply(problem).System(new(meter.New(t.Context(), meter.Options{})))
	frame := ground.NewFrame(th, make(theory.FluentSet, len(th.Fluents)), nil)
	frame.Formula(th.Goal, nil)
	for _, err := range []error{ofOpening, ofSystem, frame.Err()} {
		if !errors.Is(err, ground.ErrDerived) {
			t.Errorf("got error %v", err)
		}
	}
	if !ground.Suits(th, th.Goal) || ground.SuitsCatalogue(th, th.Goal) {
		t.Error("the theory should suit a task, and no catalogue")
	}
}

func sorted(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }

// nestedEquivalences has a goal of 10,000 literals, which doubles with each level.
func nestedEquivalences(t *testing.T, levels int) *theory.Theory {
	t.Helper()
	var items []string
	for i := range 100 {
		items = append(items, fmt.Sprint("I", i))
	}
	return testtheory.Parse(t, fmt.Sprintf(`
		sort Item = {%s}
		fluent Link(x: Item, y: Item), Lit
		init unknown Link & unknown Lit
		goal %s(exists x, y. Link(x, y))%s`, strings.Join(items, ", "), strings.Repeat("(Lit <-> ", levels), strings.Repeat(")", levels)))
}

func TestStopsAtTheSizeLimit(t *testing.T) {
	th := nestedEquivalences(t, 40)
	_, err := ground.Task(t.Context(), th, th.Goal, theory.Call)
	if reached, ok := errors.AsType[limit.Reached](err); !ok || !strings.Contains(reached.Error(), "20,000,000") {
		t.Errorf("got error %v", err)
	}
}

func TestStopsWithTheContext(t *testing.T) {
	enough := errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(enough)
	th := nestedEquivalences(t, 0)
	if _, err := ground.Task(ctx, th, th.Goal, theory.Call); !errors.Is(err, enough) {
		t.Errorf("got error %v", err)
	}
}

func TestAnInfiniteSortCountsOnlyWhereAVariableHasIt(t *testing.T) {
	for text, want := range map[string]bool{
		"sort Name fluent Lit init !Lit goal Lit":                                    true,
		"sort Name fluent Lit action call(x: Name) { add Lit } init !Lit goal Lit":   false,
		"sort Name const A: Name fluent Lit init !Lit goal (exists x: Name. x != A)": false,
	} {
		if th := testtheory.Parse(t, text); ground.IsFinite(th, th.Goal) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
