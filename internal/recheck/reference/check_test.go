package reference_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/testtheory"
)

func check(t *testing.T, m *reference.Model, f *property.Formula) []property.Truth {
	t.Helper()
	values, err := m.Check(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func TestPartialGraph(t *testing.T) {
	// P holds in state 1 alone. All of state 0's moves by a are known, but not all of its moves.
	model := &reference.Model{
		States: []reference.State{
			{Moves: []reference.Move{{Outcomes: []int{1}, AllOutcomes: true}}, AllMatching: []int{0}},
			{},
			{Moves: []reference.Move{{Outcomes: []int{1}}}, AllMoves: true},
			{AllMoves: true},
		},
		Atom:    func(state, _ int) property.Truth { return property.Definite(state == 1) },
		Matches: func(_, _, _ int) bool { return true },
	}
	formula := func(text string) *property.Formula {
		return testtheory.Parse(t, "fluent P action a init P property p: "+text).Properties[0].Formula
	}
	for text, want := range map[string]string{
		"[a] holds(P)":    "[true unknown unknown true]",
		"[-] holds(P)":    "[unknown unknown unknown true]",
		"<-> holds(P)":    "[true unknown true false]",
		"<<->> holds(P)":  "[true unknown unknown false]",
		"ensure holds(P)": "[true true unknown false]",
		"[-] true":        "[true true true true]",
		"EX true":         "[true true true true]",
		"EF holds(P)":     "[true true true false]",
		"AG !holds(P)":    "[false false false true]",
		"EG !holds(P)":    "[unknown false unknown true]",
	} {
		if got := fmt.Sprintf("%v", check(t, model, formula(text))); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
	f := formula("EF nu Z. [a] Z & holds(P)")
	model.Assumptions = []reference.Assumption{{State: 1, Formula: f.Left.Left, Value: true}}
	if got, want := fmt.Sprintf("%v", check(t, model, f)), "[true true true false]"; got != want {
		t.Errorf("with an assumption: %s, want %s", got, want)
	}
}

func TestPathsAgreeWithFixpoints(t *testing.T) {
	// EX is <-> but for dead ends, which repeat.
	th := testtheory.Parse(t, `fluent P, Q init P & Q
		property until: E(holds(P) U holds(Q)) <=> mu Z. holds(Q) | holds(P) & <-> Z
		property release: A(holds(P) R holds(Q)) <=> nu Z. holds(Q) & (holds(P) | [-] Z)
		property often: E(GF holds(P)) <=> nu Y. mu Z. holds(P) & ([-] false | <-> Y) | <-> Z
		property step: AX holds(P) <=> [-] holds(P) & (<-> true | holds(P))`)
	r := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		states, labels := make([]reference.State, 6), r.Uint64()
		for s := range states {
			states[s].AllMoves = true
			for range r.IntN(3) {
				states[s].Moves = append(states[s].Moves, reference.Move{Outcomes: []int{r.IntN(len(states))}, AllOutcomes: true})
			}
		}
		for _, p := range th.Properties {
			model := &reference.Model{States: states, Atom: func(state, atom int) property.Truth {
				return property.Definite(labels>>(2*state+p.Atoms[atom].Formula.(theory.Atom).Fluent.Index)&1 == 1)
			}}
			if values := check(t, model, p.Formula); slices.ContainsFunc(values, func(v property.Truth) bool { return v != property.Yes }) {
				t.Fatalf("%s is %v on %v", p.Name, values, states)
			}
		}
	}
}

func TestForgettingPartOfAGraphNeverFlipsAValue(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for seed := range uint64(40) {
		s := random(t, seed)
		g := s.explore(t, false, 8)
		if !g.Complete {
			continue
		}
		for _, p := range s.theory.Properties {
			model, err := g.Model(p)
			if err != nil {
				t.Fatal(err)
			}
			want := check(t, model, p.Formula)
			model.States = forget(r, g.States)
			for state, got := range check(t, model, p.Formula) {
				if want[state] == property.Unknown || got == want[state].Not() {
					t.Fatalf("%s is %v at state %d, and %v on the whole graph\n%s", p.Name, got, state, want[state], s.text)
				}
			}
		}
	}
}

func forget(r *rand.Rand, states []reference.State) []reference.State {
	states = slices.Clone(states)
	for s, state := range states {
		moves := slices.Clone(state.Moves)
		for i, m := range moves {
			if r.IntN(8) == 0 {
				moves[i].Outcomes, moves[i].AllOutcomes = m.Outcomes[:r.IntN(len(m.Outcomes)+1)], false
			}
		}
		if states[s].Moves = moves; r.IntN(4) == 0 {
			states[s] = reference.State{Moves: moves[:r.IntN(len(moves)+1)]}
		}
	}
	return states
}

func TestSlicingKeepsVerdicts(t *testing.T) {
	for seed := range uint64(40) {
		s := random(t, seed)
		graphs := map[bool]*reference.Graph{false: s.explore(t, false, 8), true: s.explore(t, true, 8)}
		for _, p := range s.theory.Properties {
			var read []theory.Formula
			for _, q := range p.Atoms {
				read = append(read, q.Formula)
			}
			kept := s.theory.Slice(read...)
			if !slices.Contains(kept, false) {
				continue
			}
			whole, err := graphs[p.Offline].Verdict(t.Context(), p)
			if err != nil {
				t.Fatal(err)
			}
			sliced, err := s.keeping(t, kept).explore(t, p.Offline, 8).Verdict(t.Context(), p)
			if err != nil || whole != property.Unknown && sliced == whole.Not() {
				t.Fatalf("%s is %v, but %v (%v) on its slice\n%s", p.Name, whole, sliced, err, s.text)
			}
		}
	}
}
