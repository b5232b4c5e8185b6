package ground_test

import (
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

const coins = `
	sort Coin = {A, B, C}
	rigid Loose(c: Coin)
	fluent Heads(c: Coin), Noise, Held: Coin?
	init Loose = {A, B} & Held = none & (forall c. !Heads(c))
	goal Heads(A) `

func TestWhatIsFullyObservable(t *testing.T) {
	for text, want := range map[string]bool{
		"init !Noise action set(c: Coin) { add Heads(c) }":                                                                  true,
		"init unknown Noise action set(c: Coin) { add Heads(c) }":                                                           false,
		"init !Noise action toss(c: Coin) { either { add Heads(c) } or { del Heads(c) } senses after Heads(c) }":            true,
		"init !Noise action toss(c: Coin) { either { add Heads(c) } or { del Heads(c) } senses Heads(c) }":                  false,
		"init !Noise action toss(c: Coin) { either { add Heads(c) } or { add Noise } senses after Heads(c) }":               false,
		"init !Noise action toss(c: Coin, d: Coin) { either { add Heads(c) } or { } senses after Heads(d) }":                false,
		"init !Noise action shake { either c where Loose(c) { add Heads(c) } senses after Heads(A) senses after Heads(B) }": true,
		"init !Noise action shake { either c: Coin { add Heads(c) } senses after Heads(A) senses after Heads(B) }":          false,
		"init !Noise action grab { either c: Coin { Held := c } senses after Held }":                                        true,
		"init !Noise action grab { either { Held := A } or { Held := none } }":                                              false,
	} {
		if ground.IsFullyObservable(t.Context(), testtheory.Parse(t, coins+text)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestAFullyObservableTaskKeepsNothingForItsSenses(t *testing.T) {
	th := testtheory.Parse(t, coins+"init !Noise action toss(c: Coin) { either { add Heads(c) } or { add Noise } senses after Heads(c) senses after Noise }")
	problem := must.Get(ground.FullyObservableTask(t.Context(), th, th.Goal, theory.Call))(t)
	if sorted(problem.Atoms) != "Heads(A)" || len(problem.Actions) != 1 || problem.Senses() || !problem.Chooses() {
		t.Errorf("got %v", problem)
	}
}

func TestBeliefsAreSingleWorldsWhereATheoryIsFullyObservable(t *testing.T) {
	observable := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := randomtheory.Generate(r, randomtheory.Options{FiniteSorts: true, Either: true, Numbers: seed%2 == 0}).Text
		th := testtheory.Parse(t, text)
		senseMost(r, th)
		if !ground.IsFullyObservable(t.Context(), th) {
			continue
		}
		observable++
		semantics := must.Get(reference.New(th, th.AllFluents()))(t)
		beliefs := []theory.Belief{must.Get(semantics.Initial(t.Context()))(t)}
		for step := 0; step < 6 && len(beliefs) > 0; step++ {
			for _, b := range beliefs {
				if len(b.Worlds) > 1 {
					t.Fatalf("a belief has the worlds %v\n%s", b.Worlds, text)
				}
			}
			from := beliefs[r.IntN(len(beliefs))]
			beliefs = nil
			for _, m := range groundActions(th) {
				outcomes, _, _ := semantics.Do(from, m)
				for _, o := range outcomes {
					beliefs = append(beliefs, o.Belief)
				}
			}
		}
	}
	if observable < 20 {
		t.Errorf("only %d theories were fully observable", observable)
	}
}

// senseMost lets each action sense most of the ground relations and functions.
func senseMost(r *rand.Rand, th *theory.Theory) {
	for _, f := range th.Fluents {
		params := f.Params
		if f.IsFunction {
			params = params[:len(params)-1]
		}
		for _, tuple := range tuplesOf(params) {
			args := seq.Map(tuple, theory.Object.Term)
			sense := theory.Sense{Formula: theory.Atom{Fluent: f, Args: args}, After: true}
			if f.IsFunction {
				sense = theory.Sense{Term: &theory.Apply{Function: f, Args: args}, After: true}
			}
			for _, a := range th.Actions {
				if r.IntN(5) > 0 {
					a.Senses = append(a.Senses, sense)
				}
			}
		}
	}
}
