package reference_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestNewWantsWhatKeptFluentsDependOn(t *testing.T) {
	for _, text := range []string{
		"action a { pre Q }",
		"action a { senses after Q }",
		"action a { when Q { } else { either { del P } or { } } }",
		"action a next P := Q",
	} {
		if _, err := reference.New(testtheory.Parse(t, "fluent P, Q init P & Q "+text), theory.FluentSet{true, false}); err == nil {
			t.Errorf("%s: P was kept without Q", text)
		}
	}
}

func TestDoSplitsOnNewNamesAndDropsIdleOnes(t *testing.T) {
	s := load(t, `fluent P(x) init count(P) = 1
		action ask(x) { senses P(x) }  action touch(x)  action take(x) { pre !P(x) }`)
	name := []theory.Object{{Sort: s.theory.Fluents[0].Params[0].Sort, Kind: theory.Named, Index: 7}}
	for action, want := range []string{
		"[{[false] {[#7] [[P(?1)]] []}} {[true] {[#7] [[P(#7)]] []}}] <nil>",
		"[{[] {[] [[P(?1)]] []}}] <nil>",
		"[] &[P(#7)]",
	} {
		m := theory.Move{Action: s.theory.Actions[action], Args: name}
		outcomes, refusal, err := s.Do(s.initial, m)
		if got := fmt.Sprint(outcomes, refusal); got != want || err != nil {
			t.Errorf("%v gives %s, want %s", m, got, want)
		}
	}
}

// Rings look alike to colour refinement, and the many idle names would make a plain search hopeless.
func TestIsomorphismOfRings(t *testing.T) {
	const idle = 20
	th := testtheory.Parse(t, "fluent Idle(x), Next(x, y) init Idle = {} & Next = {}")
	object := func(kind theory.Kind, i int) theory.Object {
		return theory.Object{Sort: th.Fluents[0].Params[0].Sort, Kind: kind, Index: i + 1}
	}
	rings := func(kind theory.Kind, sizes ...int) theory.Belief {
		var w theory.World
		for i := range idle {
			w = append(w, theory.Fact{Fluent: th.Fluents[0], Args: []theory.Object{object(kind, i)}})
		}
		for _, size := range sizes {
			first := len(w)
			for i := range size {
				w = append(w, theory.Fact{Fluent: th.Fluents[1], Args: []theory.Object{object(kind, first+i), object(kind, first+(i+1)%size)}})
			}
		}
		if kind == theory.Named {
			return reference.Name(w)
		}
		return theory.Belief{Worlds: []theory.World{w}}
	}
	for _, kind := range []theory.Kind{theory.Named, theory.Anonymous} {
		if !reference.Isomorphic(rings(kind, 3, 4), rings(kind, 4, 3)) || reference.Isomorphic(rings(kind, 3, 4), rings(kind, 7)) {
			t.Errorf("rings of objects of kind %d are not told apart by their sizes", kind)
		}
		if got := reference.Equal(rings(kind, 3, 4), rings(kind, 4, 3)); got != (kind == theory.Anonymous) {
			t.Errorf("Equal is %v for objects of kind %d", got, kind)
		}
	}
}

func TestRenamedBeliefsAreFoundAgain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(40) {
		s := random(t, seed)
		var table reference.Table
		for i, b := range s.explore(t, false, 8).Beliefs {
			renaming := reference.Renaming{}
			for j, k := range r.Perm(len(b.Names)) {
				renaming[b.Names[j]] = theory.Object{Sort: b.Names[j].Sort, Kind: theory.Named, Index: k + 3}
			}
			renamed := reference.Rename(b, renaming)
			slices.Reverse(renamed.Worlds)
			back, found := reference.Isomorphism(renamed, b)
			if !found || !reference.Equal(reference.Rename(renamed, back), b) || table.Intern(b) != i || table.Intern(renamed) != i {
				t.Fatalf("%v is not matched with %v\n%s", renamed, b, s.text)
			}
		}
	}
}
