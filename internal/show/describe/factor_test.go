package describe_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/symbolic/factored"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

var seeds = flag.Int("seeds", 40, "how many random theories to try")

// sample is a theory with its first belief.
type sample struct {
	*resolve.Module
	file  *source.File
	start theory.Belief
}

func load(t *testing.T, text string) sample {
	t.Helper()
	s := sample{file: &source.File{Text: text}}
	var err error
	if s.Module, err = resolve.Theory(s.file); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	init, err := initial.Analyse(t.Context(), s.Theory)
	if err == nil {
		s.start, err = factored.Initial(t.Context(), s.Theory, s.Theory.AllFluents(), init.Worlds, init.Unknowns(), func() error { return nil })
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return s
}

func (s sample) reread(t *testing.T, b theory.Belief) (sample, describe.Declarations) {
	t.Helper()
	written := must.Get(describe.Sentences(t.Context(), s.Module, b, syntax.Words(s.file)))(t)
	return load(t, syntax.ReplaceInits(s.file, strings.TrimSuffix(written.Text, "\n"))), written
}

func words(b result.Belief) string {
	return strings.Join(append(slices.Clip(b.FreeText), seq.Map(b.Constraints, func(c result.Constraint) string { return c.Text })...), "; ")
}

func TestLargeBeliefsInFewWords(t *testing.T) {
	const cells = "sort Cell = {A, B, C, D, E, H, I, J} "
	for _, c := range []struct{ declarations, init, words, written string }{
		{"fluent On(l: 1..1000)", "unknown On", "On(_)", "init unknown On\n"},
		{"fluent On(l: 1..1000)", "forall l. (On(l) -> l > 600)", "On(601) … On(1000)", ""},
		{"fluent On(l: 1..40)", "On(1) & forall l. On(l) -> l < 12", "On(2) … On(11)", "init On(1) & forall x. On(x) -> x >= 1 & x <= 11\n"},
		{"fluent On(l: 1..300)", "count(On) = 1", "count(On) = 1", "init count(On) = 1\n"},
		{"fluent On(l: 1..40)", "count(On) <= 20", "count(On) <= 20", "init count(On) <= 20\n"},
		{"fluent On(l: 1..40)", "On(1) & count(On) = 3", "exactly 2 of On(2) … On(40)", "init On(1)\ninit count(On) = 3\n"},
		{"fluent On(l: 1..40)", "count(On) % 2 = 1", "an odd number of On(_)", ""},
		{"fluent On(l: 1..40)", "count(l. On(l) <=> l != 7) = 1", "exactly 1 of On(_) except at {7}, !On(7)", ""},
		{
			"fluent On(l: 1..12)", "count(l. On(l) & l < 8) = 2 & count(l. On(l) & l > 4) = 3",
			"exactly 2 of On(1) … On(7); exactly 3 of On(5) … On(12)",
			"init count(x. On(x) & x >= 1 & x <= 7) = 2\ninit count(x. On(x) & x >= 5 & x <= 12) = 3\n",
		},
		{
			cells + "rigid Pit(c: Cell), Gold(c: Cell)", "!Pit(A) & !Gold(A) & count(Gold) = 1",
			"Pit(_) except at {A}; count(Gold) = 1, among Gold(_) except at {A}", "init !Pit(A)\ninit !Gold(A)\ninit count(Gold) = 1\n",
		},
		{
			cells + "rigid Pit(c: Cell)", "(Pit(A) | Pit(B)) & (Pit(B) | Pit(C)) & (Pit(D) <=> Pit(E)) & (Pit(H) -> Pit(I))",
			"Pit(J); Pit(A) | Pit(B); Pit(B) | Pit(C); Pit(D) <=> Pit(E); Pit(H) -> Pit(I)", "",
		},
		{
			cells + "fluent At: Cell, N: 0..20?", "(At = A | At = C | At = D) & (N < 9 | N = none)",
			"N is one of 0 … 8, none; At is one of A, C, D", "init At = A | At = C | At = D\ninit N >= 0 & N <= 8 | N = none\n",
		},
		{
			"fluent X: 1..4, Y: 1..4", "X != 1 | Y != 1",
			"X is one of 1, 2, 3, 4; Y is one of 1, 2, 3, 4; X != 1 | Y != 1", "init X != 1 | Y != 1\n",
		},
	} {
		t.Run(c.init, func(t *testing.T) {
			s := load(t, c.declarations+"\ninit "+c.init)
			if got := words(describe.Belief(s.start)); got != c.words {
				t.Errorf("got %s, want %s", got, c.words)
			}
			again, written := s.reread(t, s.start)
			if c.written != "" && written.Text != c.written {
				t.Errorf("got\n%swant\n%s", written.Text, c.written)
			}
			if got, want := parts(again.start), parts(s.start); got != want {
				t.Errorf("%s reads back as %s, want %s", written.Text, got, want)
			}
		})
	}
}

func TestManyNamesReadBackWithoutListing(t *testing.T) {
	s := load(t, `fluent On(x), Level(x): 0..3?, Last: Object?
		action add_one(x) { either { add On(x) } or { }  either n where n > 0 { Level(x) := n }  either { Last := x } or { } }
		init On = {} & Level = {} & Last = none`)
	agent := s.agent()
	at := must.Get(agent.Starts(t.Context()))(t)[0]
	for i := range 24 {
		name := theory.Object{Sort: s.Theory.Actions[0].Params[0].Sort, Kind: theory.Named, Index: i + 1}
		at = must.Get(agent.Do(t.Context(), at, theory.Move{Action: s.Theory.Actions[0], Args: []theory.Object{name}}, 1))(t)[0].State
	}
	b := agent.Belief(at)
	if again, written := s.reread(t, b); again.start.Count().Cmp(b.Count()) != 0 || b.Count().IsInt64() && b.Count().Int64() < 1<<40 {
		t.Errorf("%s has %d worlds, want %d", written.Text, again.start.Count(), b.Count())
	}
}

func (s sample) agent() online.Agent {
	return factored.NewSystem(factored.Problem{Theory: s.Theory, Kept: s.Theory.AllFluents(), Actions: s.Theory.Actions, Start: s.start, MaxObjects: 64}).NewAgent()
}

func parts(b theory.Belief) string {
	return fmt.Sprint(b.Worlds, seq.Map(b.Factors, func(f *theory.Factor) string { return fmt.Sprint(f.Facts, f.Decisions) }))
}

func TestAFactorWithNoShortFormula(t *testing.T) {
	s := load(t, "fluent P(i: 1..30), Q(i: 1..30)\ninit count(P) = count(Q) + 1 | count(P) = count(Q) + 4")
	b := describe.Belief(s.start)
	if want := "something with no short formula ties P(_), Q(_)"; words(b) != want || len(b.Constraints[0].Unstated) != 60 || len(b.Free) > 0 {
		t.Errorf("got %+v, want %s", b, want)
	}
	if _, err := describe.Sentences(t.Context(), s.Module, s.start, map[string]bool{}); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("got %v, want a limit", err)
	}
}

// spare keeps any belief from being listed.
const spare = "\nrigid Spare(n: 1..4)\ninit unknown Spare\n"

func TestBeliefsOnRandomWalks(t *testing.T) {
	for name, text := range map[string]string{
		"unknown individuals of two sorts": `
			sort Person  sort Room  const Ada: Person
			fluent Guest(p: Person), In(p: Person): Room?, Lit(n: 1..2)
			action ask(p) { senses Guest(p) <=> Lit(1) }
			action put(p, r) { pre count(In) < 2  when Guest(p) | Lit(2) { In(p) := r } }
			action mark { either r: Room { In(Ada) := r } }
			action out(p) { In(p) := none }
			init count(Guest) <= 2 & In = {} & unknown Lit`,
		"functions, where none is a constant": `
			sort Kind = {none, some}
			fluent F(i: 0..2): -1..1?, K: Kind
			action same(i, j) { senses F(i) = F(j) }
			action sum { senses F(0) + F(1) > F(2) <=> K = none }
			action copy(i, j) { F(i) := F(j) }
			init unknown F & unknown K`,
		"counts": `
			fluent P(i: 1..3, j: 1..2), Q, R
			action row(i) { senses count(j. P(i, j)) }
			action column(j) { senses count(i. P(i, j) <=> Q) = 2 }
			action flip(i, j) { when P(i, j) <=> R { del P(i, j) } else { add P(i, j) } }
			init count(P) <= 4 & unknown Q & unknown R`,
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				load(t, text+spare).walk(t, rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

func TestBeliefsOfRandomTheories(t *testing.T) {
	for seed := range uint64(*seeds) {
		r := rand.New(rand.NewPCG(seed, 0))
		coin := func() bool { return r.IntN(2) == 0 }
		text := randomtheory.Generate(r, randomtheory.Options{Unknowns: true, Either: true, Senses: true, FiniteSorts: coin(), Numbers: coin(), Environment: coin()}).Text
		if r.IntN(4) > 0 {
			text += spare
		}
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { load(t, text).walk(t, r) }) {
			t.Fatal(text)
		}
	}
}

func (s sample) walk(t *testing.T, r *rand.Rand) {
	speller := new(describe.Speller)
	check := func(b theory.Belief) {
		if n := b.Count(); n.IsInt64() && n.Int64() <= 5000 {
			worlds := slices.Collect(b.Each())
			checkDescription(t, b, speller.Belief(b), worlds)
			s.checkSentences(t, b, worlds)
		}
	}
	check(s.start)
	agent := s.agent()
	at := must.Get(agent.Starts(t.Context()))(t)[0]
	for range 5 {
		moves := must.Get(agent.Moves(t.Context(), at, 100*(1+r.IntN(1000)), false))(t)
		if len(moves) == 0 {
			return
		}
		outcomes := must.Get(agent.Do(t.Context(), at, moves[r.IntN(len(moves))], 1))(t)
		at = outcomes[r.IntN(len(outcomes))].State
		check(agent.Belief(at))
	}
}

// checkDescription tries each world, and each set of facts that differs from one in a fact or two.
func checkDescription(t *testing.T, b theory.Belief, described result.Belief, worlds []theory.World) {
	// With its unknown individuals renumbered, a world must still be found.
	last := seq.Map(worlds[len(worlds)-1], func(f theory.Fact) theory.Fact {
		f.Args = seq.Map(f.Args, func(o theory.Object) theory.Object {
			if o.Kind == theory.Anonymous {
				o.Index = 100 - o.Index
			}
			return o
		})
		return f
	})
	slices.SortFunc(last, theory.Fact.Compare)
	rest := describe.Alternative(b, last)
	if !described.IsFactored() {
		if len(worlds) > 1 && !slices.ContainsFunc(described.Alternatives, func(facts []string) bool { return slices.Equal(facts, rest) }) {
			t.Fatalf("%v is no alternative of %+v", rest, described)
		}
		return
	}
	key := func(facts []string) string { return strings.Join(slices.Sorted(slices.Values(facts)), ";") }
	isWorld := map[string][]string{}
	for _, w := range worlds {
		own := slices.DeleteFunc(describe.Strings(w), func(fact string) bool { return slices.Contains(described.Known, fact) })
		if isWorld[key(own)] = own; len(own)+len(described.Known) != len(w) || !meets(described, own) {
			t.Fatalf("%+v lacks %v", described, w)
		}
	}
	if isWorld[key(rest)] == nil || len(rest)+len(described.Known) != len(last) || described.Worlds.Int64() != int64(len(worlds)) {
		t.Fatalf("%+v has a wrong count, or not %v", described, rest)
	}
	if slices.ContainsFunc(described.Constraints, func(c result.Constraint) bool { return c.Unstated != nil }) {
		return
	}
	flip := func(facts []string, fact string) []string {
		if i := slices.Index(facts, fact); i >= 0 {
			return slices.Concat(facts[:i], facts[i+1:])
		}
		return append(slices.Clip(facts), fact)
	}
	for i, name := range slices.Sorted(maps.Keys(isWorld)) {
		for j := 0; j < len(described.Unsure) && i%(1+len(worlds)/50) == 0; j++ {
			near := flip(isWorld[name], described.Unsure[j])
			if _, ok := isWorld[key(near)]; !ok && slices.Contains(described.Free, described.Unsure[j]) {
				t.Fatalf("%s is not free in %+v", described.Unsure[j], described)
			}
			for _, facts := range [][]string{near, flip(near, described.Unsure[i%len(described.Unsure)])} {
				if _, ok := isWorld[key(facts)]; ok != meets(described, facts) {
					t.Fatalf("%+v has %v", described, facts)
				}
			}
		}
	}
}

func meets(b result.Belief, facts []string) bool {
	return !slices.ContainsFunc(b.Constraints, func(c result.Constraint) bool {
		n := 0
		for _, term := range c.Terms {
			if !slices.ContainsFunc(term, func(literal string) bool {
				fact, isNegated := strings.CutPrefix(literal, "!")
				return slices.Contains(facts, fact) == isNegated
			}) {
				n++
			}
		}
		return n < c.Least || n > c.Most || c.Parity && (n-c.Least)%2 != 0
	})
}

func (s sample) checkSentences(t *testing.T, b theory.Belief, worlds []theory.World) {
	again, written := s.reread(t, b)
	translate := func(o theory.Object) theory.Object {
		if o.Sort == theory.Integers {
			return o
		}
		word, sort := o.String(), again.Theory.Sorts[slices.IndexFunc(again.Theory.Sorts, func(s *theory.Sort) bool { return s.Name == o.Sort.Name })]
		if o.Sort = sort; o.Kind == theory.Anonymous {
			return o
		} else if o.Kind == theory.Named {
			word = written.Constants[word]
		}
		return sort.Constants[slices.IndexFunc(sort.Constants, func(c *theory.Constant) bool { return c.Name == word })].Object()
	}
	want := seq.Map(worlds, func(w theory.World) theory.World {
		w = seq.Map(w, func(f theory.Fact) theory.Fact {
			return theory.Fact{Fluent: again.Theory.Fluents[f.Fluent.Index], Args: seq.Map(f.Args, translate)}
		})
		slices.SortFunc(w, theory.Fact.Compare)
		return w
	})
	if got := slices.Collect(again.start.Each()); !reference.Equal(theory.Belief{Worlds: got}, theory.Belief{Worlds: want}) {
		t.Fatalf("%s reads back as %d worlds, which are not the %d of %+v", written.Text, len(got), len(want), describe.Belief(b))
	}
}
