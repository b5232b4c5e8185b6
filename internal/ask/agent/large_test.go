package agent

import (
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// The one world that changes is past the 10,000 that a result lists. Ranges so wide are not factored.
func TestEvidenceOfALargeBeliefShowsTheDecidingWorld(t *testing.T) {
	m := must.Get(Load(t.Context(), &source.File{Name: "lamps.ken", Text: `
		fluent M: 0..109, N: 0..109, Done
		action finish { when M + N = 218 { add Done } }
		init unknown M & unknown N & !Done
		property done: [finish] holds(!Done)`}))(t)
	check := must.Get(m.Check(t.Context(), m.Theory.Properties, limit.Limits{}.WithDefaults()))(t)
	var text strings.Builder
	if err := report.Text(&text, check, report.Style{}); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text.String(), "now unsure Done\n") || !strings.Contains(text.String(), "N = 109, Done\n") {
		t.Fatal(text.String())
	}
	last := check.Properties[0].Evidence.Nodes[1]
	if !slices.ContainsFunc(last.Belief.Alternatives, func(w []string) bool { return slices.Equal(w, last.Atoms[0].World) }) {
		t.Error("the deciding world is not among the alternatives")
	}
}

func TestEvidenceOfAFactoredBeliefShowsTheDecidingWorld(t *testing.T) {
	check := checkAll(t, `
		sort B = 1..14
		fluent On(b: B), Done
		action finish { when forall b. On(b) { add Done } }
		init unknown On & !Done
		property done: [finish] holds(!Done)`, limit.Limits{})
	if last := check.Properties[0].Evidence.Nodes[1]; !last.Belief.IsFactored() || len(last.Atoms[0].World) != 15 {
		t.Errorf("got %+v", last)
	}
}

// corridor has 40 lamps, at which the agent arrives one after another.
const corridor = `
	sort Lamp = 1..40
	fluent On(l: Lamp), At: Lamp
	action off { del On(At) }
	action walk { pre !On(At) & At < 40  At := At + 1 }
	init At = 1
	property dark: ensure holds(On = {})
	property stays: AG holds(!On(40))
	`

func TestBeliefsAreFactoredOnceTheyAreLarge(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		states int
	}{
		"from the start":          {text: "init unknown On", states: 80},
		"after one choice a lamp": {text: "init On = {}\naction storm { pre At = 1  forall l: Lamp { either { add On(l) } or { } } }", states: 119},
		"by hidden actions":       {text: "init On = {}\nhidden action spark(l) { pre l > At  add On(l) }", states: 79},
		"beside an infinite sort": {text: "init unknown On & Held = none\nfluent Held: Object?\naction take(x) { Held := x }", states: 160},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t, corridor+c.text)
			if got := must.Get(m.Graph(t.Context(), false, 3, upTo(0)))(t); !got.Complete || got.States != c.states || len(got.Drawing.States) != 3 {
				t.Errorf("got %+v, want %d states", got, c.states)
			}
			check := must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t)
			for i, want := range []result.Verdict{result.True, result.False} {
				if got := check.Properties[i]; got.Verdict != want || got.Evidence == nil {
					t.Errorf("%s is %v: %s", got.Name, got.Verdict, got.Reason)
				}
			}
		})
	}
}

func TestInitialWorldsAreCountedExactly(t *testing.T) {
	got := must.Get(load(t, "sort L = 1..70\nfluent On(l: L), Owner: Object?\ninit count(On) >= 1 & unknown Owner").summarise(t.Context()))(t)
	if got.ExactWorlds().String() != "2361183241434822606846" || got.MoreWorlds || got.Belief == nil { // (2^70 - 1) * 2
		t.Errorf("got %+v", got)
	}
}

func TestAWideRangeStaysListed(t *testing.T) {
	for _, text := range []string{"init unknown N", "init N = 0\nhidden action tick { pre N < 9000  N := N + 1 }"} {
		m := load(t, "fluent N: 0..9000\naction ask { senses N = 0 }\nproperty p: AG holds(N >= 0)\n"+text)
		g := m.newGroup(m.Theory.AllFluents(), false, upTo(0))
		q := g.ask(m.Theory.Properties[0])
		if err := verify.Run(t.Context(), []*verify.Search{&g.search}, upTo(0)); err != nil || q.goal.Verdict != property.Yes || g.isFactored || !g.hasLargeBeliefs {
			t.Errorf("%s: got %v and %v, with %+v", text, q.goal.Verdict, err, g.representation)
		}
	}
}

func TestAnInfiniteGraphOfLargeBeliefsIsStillAbstracted(t *testing.T) {
	for _, lamps := range []string{"13", "14"} { // with 13, only the later beliefs are large
		got := checkAll(t, `
			fluent On(l: Lamp), Secret: Object, Open
			action try(x) { when Secret = x { add Open }  senses after Open }
			action off { del On(1) }
			init unknown On & unknown Secret & !Open
			property opens: ensure holds(Open & !On(1))
			sort Lamp = 1..`+lamps, limit.Limits{}).Properties[0]
		if got.Verdict != result.False || got.Abstraction == "" {
			t.Errorf("with %s lamps, got %v: %s", lamps, got.Verdict, got.Reason)
		}
	}
}

// A is listed with the wide N, and B has too many worlds for that. They may still be two individuals, or one.
func TestIndividualsInIndependentPartsOfInitMayDiffer(t *testing.T) {
	m := load(t, `
		sort Lamp = 1..10
		fluent A: Object?, N: 0..2000, B: Object?, On(l: Lamp)
		init unknown A & N <= 1 & (A = none -> N = 0)
		init unknown B & unknown On & (B = none -> On(1))`)
	run := must.Get(m.Start(t.Context(), runLimits(limit.Factored, 0)))(t)
	if got := must.Get(run.Ask(t.Context(), "A != none & B != none & A != B"))(t); got.Holds != 2048 || got.Worlds != 6656 {
		t.Errorf("got %+v", got)
	}
}

// The diagram of the mirror alone has a million million nodes.
func TestWorldsAreListedIfInitIsHardToFactor(t *testing.T) {
	m := load(t, `
		sort Lamp = 1..40
		fluent On(l: Lamp), Seen(l: Lamp)
		init (forall l. Seen(l) <=> On(41 - l)) & (count(On) = 3 | On = {})`)
	if m.listsFurther(t.Context(), m.Theory.AllFluents(), largeBelief) == 0 {
		t.Fatal("this init is no longer hard to factor")
	}
	if got := must.Get(m.Graph(t.Context(), false, 0, upTo(0)))(t); !got.Complete || got.Worlds != 9881 {
		t.Errorf("got %+v", got)
	}
	if got := must.Get(m.summarise(t.Context()))(t); got.Worlds != 9881 || got.MoreWorlds {
		t.Errorf("got %+v", got)
	}
}

func TestAFormulaWithAHugeDiagramIsReadOnTheWorldsAtHand(t *testing.T) {
	m := load(t, `
		sort Lamp = 1..40
		fluent On(l: Lamp), Seen(l: Lamp), Alike
		action mirror { forall l: Lamp { when On(41 - l) & l > 1 { add Seen(l) } } }
		action compare { when forall l. Seen(l) <=> On(41 - l) { add Alike } }
		init count(On) = 1 & Seen = {} & !Alike`)
	run := must.Get(m.Start(t.Context(), runLimits(limit.Factored, 0)))(t)
	mustDo(t, run, "mirror")
	mustDo(t, run, "compare")
	for _, formula := range []string{"forall l. Seen(l) <=> On(41 - l)", "Alike"} {
		if got := must.Get(run.Ask(t.Context(), formula))(t); got.Holds != 39 || got.Worlds != 40 {
			t.Errorf("got %+v", got)
		}
	}
}
