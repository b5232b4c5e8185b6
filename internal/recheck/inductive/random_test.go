package inductive_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/inductive"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

func TestAnswersAreThoseOfTheReference(t *testing.T) {
	seeds, tried := uint64(240), map[string]int{}
	if testing.Short() {
		seeds = 120
	}
	for seed := range seeds {
		r := rand.New(rand.NewPCG(seed, 17))
		coin := func() bool { return r.IntN(2) == 0 }
		sample := randomtheory.Generate(r, randomtheory.Options{
			Unknowns: coin(), Either: coin(), Senses: coin(), FiniteSorts: seed%3 == 0, Numbers: coin(), Environment: coin(), Programs: seed%4 == 0,
		})
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			th := testtheory.Parse(t, sample.Text)
			sentences := sentencesOf(th)
			subject := inductive.Subject{Theory: th, Kept: th.AllFluents()}
			if len(th.Programs) > 0 && !slices.ContainsFunc(th.Fluents, func(f *theory.Fluent) bool { return f.Next != nil }) {
				var err error
				if subject.Control, err = th.Under(th.Programs[0], true); err != nil {
					t.Fatal(err)
				}
				sentences = append(sentences, subject.Control.Done)
				tried["program"]++
			} else if coin() {
				sentences = sentences[:1]
				subject.Kept = th.Slice(sentences...)
			}
			if compare(t, r, subject, sentences, tried); t.Failed() {
				t.Log(sample.Text)
			}
		})
	}
	for _, kind := range []string{"no names", "roles", "pool", "program", "closed with one more", "open with one more"} {
		if tried[kind] < 5 {
			t.Errorf("too few cases of %s: %v", kind, tried)
		}
	}
}

func sentencesOf(th *theory.Theory) []theory.Formula {
	formulas := []theory.Formula{th.Goal}
	for _, p := range th.Properties {
		for _, q := range p.Atoms {
			formulas = append(formulas, q.Formula, theory.Not{Body: q.Formula})
		}
	}
	return slices.DeleteFunc(formulas, func(f theory.Formula) bool { return f == nil || len(theory.FreeVariables(f)) > 0 })
}

// compare tries each naming that suits the graph of a subject, and counts the kinds of case that it has tried.
func compare(t *testing.T, r *rand.Rand, subject inductive.Subject, sentences []theory.Formula, tried map[string]int) {
	t.Helper()
	g := explore(t, subject)
	if g == nil {
		return
	}
	most, isLinked := 0, false
	for _, w := range g.worlds {
		most = max(most, len(namesIn(w...)))
		isLinked = isLinked || slices.ContainsFunc(w, func(f theory.Fact) bool { return len(namesIn(f)) > 1 })
	}
	check := func(kind string, n *naming) {
		t.Helper()
		tried[kind]++
		inv, err := inductive.Verify(t.Context(), subject, n.certify(r, g.worlds))
		expect(t, kind+": the graph", err, true)
		if err != nil {
			return
		}
		for i, f := range sentences {
			isInvariant := !slices.ContainsFunc(g.worlds, func(w theory.World) bool { return !reference.Holds(w, f) })
			expect(t, fmt.Sprint(kind, ": AG of sentence ", i), inv.Everywhere(t.Context(), f), isInvariant)
			expect(t, fmt.Sprint(kind, ": AG EF of sentence ", i), inv.AlwaysReaches(t.Context(), f), g.alwaysReaches(f))
		}
		misfires := slices.ContainsFunc(g.worlds, func(w theory.World) bool { return g.semantics.Misfire(w) != nil })
		expect(t, kind+": well_defined", inv.NeverMisfires(t.Context()), !misfires)

		for range 3 {
			gone := r.IntN(len(g.worlds))
			_, err = inductive.Verify(t.Context(), subject, n.certify(r, slices.Delete(slices.Clone(g.worlds), gone, gone+1)))
			expect(t, fmt.Sprint(kind, ": without ", g.worlds[gone]), err, false)
		}
		if worlds, isClosed := withOneMore(r, g, n); worlds != nil {
			_, err = inductive.Verify(t.Context(), subject, n.certify(r, worlds))
			expect(t, fmt.Sprint(kind, ": with ", worlds[0]), err, isClosed)
			tried[map[bool]string{true: "closed with one more", false: "open with one more"}[isClosed]]++
		}
	}
	if most == 0 {
		check("no names", &naming{pool: 1})
		return
	}
	if !isLinked {
		check("roles", &naming{})
	}
	if most <= 2 || most == 3 && len(g.worlds) < 12 {
		check("pool", &naming{pool: 2 * most}) // a step may replace every object
	}
	if most > 1 && most <= 3 && len(g.Starts) == 1 && len(namesIn(g.worlds[0]...)) == 0 && len(subject.Theory.Sorts) == 1 {
		_, err := inductive.Verify(t.Context(), subject, (&naming{pool: most - 1}).certify(r, g.worlds))
		expect(t, "a pool that is too small", err, false)
	}
}

// withOneMore puts first a world that lacks a fact of a reachable one. It returns nil if it finds none.
func withOneMore(r *rand.Rand, g *graph, n *naming) (worlds []theory.World, isClosed bool) {
	w := g.worlds[r.IntN(len(g.worlds))]
	if len(w) == 0 {
		return nil, false
	}
	gone := r.IntN(len(w))
	if f := w[gone].Fluent; f.IsFunction && !f.IsPartial {
		return nil, false
	}
	w = slices.Delete(slices.Clone(w), gone, gone+1)
	worlds, isClosed = append([]theory.World{w}, g.worlds...), true
	members := map[string]bool{}
	for _, member := range worlds {
		for _, renamed := range n.of(member) {
			members[spell(renamed...)] = true
		}
	}
	for _, m := range g.semantics.Moves(reference.Name(w), true) {
		for _, after := range g.semantics.DoOffline(w, m) {
			renamings := n.of(after)
			isClosed = isClosed && len(renamings) > 0 && members[spell(renamings[0]...)]
		}
	}
	return worlds, isClosed
}

func expect(t *testing.T, what string, err error, isAccepted bool) {
	t.Helper()
	if _, isLimit := limit.Reason(err); isLimit || (err == nil) != isAccepted {
		t.Errorf("%s: got %v, but should it be accepted? %t", what, err, isAccepted)
	}
}
