package agent

import (
	"fmt"

	"os"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

// wander takes a few random steps by the plain semantics.
func (s *sample) wander(t *testing.T) (actions []string, b theory.Belief) {
	b = must.Get(s.semantics.Close(s.initial))(t)
	for range s.random.IntN(6) {
		moves := s.semantics.Moves(b, false)
		if len(moves) == 0 || len(b.Worlds) > 20 {
			break
		}
		move := moves[s.random.IntN(len(moves))]
		outcomes, _, _ := s.semantics.Do(b, move)
		outcome := outcomes[s.random.IntN(len(outcomes))]
		actions, b = append(actions, describe.Step(move, outcome.Sensed)), outcome.Belief
	}
	return actions, b
}

// restate moves a belief into another theory, in which its names are constants.
func restate(b theory.Belief, to *theory.Theory, constants map[string]string) (out theory.Belief) {
	for _, w := range b.Worlds {
		var facts theory.World
		for _, f := range w {
			fact := theory.Fact{Fluent: to.Fluents[f.Fluent.Index]}
			for _, o := range f.Args {
				if o.Sort == theory.Integers {
					fact.Args = append(fact.Args, o)
					continue
				}
				word, sort := o.String(), to.Sorts[o.Sort.Index]
				if o.Kind == theory.Named {
					word = constants[word]
				}
				if o.Sort = sort; o.Kind != theory.Anonymous {
					o = sort.Constants[slices.IndexFunc(sort.Constants, func(c *theory.Constant) bool { return c.Name == word })].Object()
				}
				fact.Args = append(fact.Args, o)
			}
			facts = append(facts, fact)
		}
		slices.SortFunc(facts, theory.Fact.Compare)
		out.Worlds = append(out.Worlds, facts)
	}
	return out
}

func initialBelief(t *testing.T, m *Model) theory.Belief {
	run := must.Get(m.Start(t.Context(), upTo(0)))(t)
	return run.now.agent.Belief(run.now.state())
}

func expectFormatted(t *testing.T, text string) {
	t.Helper()
	if got, err := format.Source(&source.File{Text: text}, syntax.ParseTheory); got != text {
		t.Errorf("the formatter (%v) changes\n%s\nto\n%s", err, text, got)
	}
}

func TestProgressKeepsTheMeaning(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		actions, reached := s.wander(t)
		progression := must.Get(s.Progress(t.Context(), actions, true, upTo(0)))(t)
		expectFormatted(t, progression.Init)
		later := load(t, progression.Theory)
		want := restate(reached, later.Theory, progression.Constants)
		if got := initialBelief(t, later); !reference.Equal(got, want) {
			t.Fatalf("after %v the engine reads\n%s\nas %v, want %v", actions, progression.Init, got, want)
		}
		semantics := must.Get(reference.New(later.Theory, later.Theory.AllFluents()))(t)
		if got := must.Get(semantics.Initial(t.Context()))(t); !reference.Equal(got, want) {
			t.Errorf("after %v\n%s\nmeans %v, want %v", actions, progression.Init, got, want)
		}
	})
}

func TestProgressGivesExample6(t *testing.T) {
	m := load(t, string(must.Get(os.ReadFile("../../../examples/factory-unknown-item.ken"))(t)))
	got := must.Get(m.Progress(t.Context(), []string{"move(R1, I1, ShipDock)"}, false, upTo(0)))(t).Init
	const want = `init HandlesHeavy = {R1}
init HandlesFragile = {R2}
init Painted = {}
init Shipped = {}
init exists w1: Item.
    w1 != I1 & w1 != I2
  & At = {(I1, ShipDock), (I2, Hold2), (w1, Hold3)}
  & (Heavy = {I1, w1} & Fragile = {I2}
   | Heavy = {I1} & Fragile = {I2, w1})
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestProgressReplacesOnlyInit(t *testing.T) {
	m := load(t, `// Words that progress would like to use are taken.
sort T
fluent P(x: T), Q
def Some(T1) := P(T1) // any sort
def Open := unknown Q
init exists w1. Some(w1) & count(P) <= 1 action test(x) { senses Some(x) }
// Q is open.
  init Open
goal Q
init true`)
	got := must.Get(m.Progress(t.Context(), []string{"test(#1)=false"}, true, upTo(0)))(t).Theory
	const want = `// Words that progress would like to use are taken.
sort T
fluent P(x: T), Q
def Some(T1) := P(T1) // any sort
def Open := unknown Q
const T2: T // #1
init unknown Q
init exists w2: T.
    w2 != T2
  & P = {w2} action test(x) { senses Some(x) }
// Q is open.
goal Q`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	load(t, got)
}

func TestProgressWrapsLongLines(t *testing.T) {
	m := load(t, `sort T const Aldebaran, Betelgeuse, Canopus, Deneb, Electra, Fomalhaut, Gacrux: T
fluent Seen(x: T), Charted(x: T), Visited(x: T)
def Far(x) := x != Aldebaran & x != Betelgeuse & x != Canopus & x != Deneb & x != Electra & x != Fomalhaut & x != Gacrux
init exists x. Far(x) & Seen = {x} & (forall y. Visited(y) <=> Charted(y))
   & (Charted = {} | Charted = {Aldebaran, Betelgeuse, Canopus, Deneb, Electra, Fomalhaut, Gacrux})`)
	got := must.Get(m.Progress(t.Context(), nil, false, upTo(0)))(t).Init
	const want = `init exists w1: T.
    w1 != Aldebaran & w1 != Betelgeuse & w1 != Canopus & w1 != Deneb & w1 != Electra
  & w1 != Fomalhaut & w1 != Gacrux
  & Seen = {w1}
  & (Charted = {} & Visited = {}
   | Charted = {Aldebaran, Betelgeuse, Canopus, Deneb, Electra, Fomalhaut, Gacrux}
     & Visited = {Aldebaran, Betelgeuse, Canopus, Deneb, Electra, Fomalhaut, Gacrux})
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	expectFormatted(t, got)
}

func TestLargeBeliefsReadBack(t *testing.T) {
	var letters, flags []string
	for i := range 10 {
		letters, flags = append(letters, fmt.Sprint("A", i)), append(flags, fmt.Sprint("P", i))
	}
	for _, text := range []string{
		"const " + strings.Join(letters, ", ") + " fluent P(x), Q(x) init count(P) <= 2 & count(Q) <= 1",
		"fluent " + strings.Join(flags, ", ") + " init " + strings.Join(flags, " | "),
	} {
		m := load(t, text)
		progression := must.Get(m.Progress(t.Context(), nil, true, upTo(0)))(t)
		expectFormatted(t, progression.Init)
		if got := len(initialBelief(t, load(t, progression.Theory)).Worlds); got != progression.Worlds || got < 500 {
			t.Errorf("%s: %d worlds read back as %d", text, progression.Worlds, got)
		}
	}
}
