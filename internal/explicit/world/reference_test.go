package world

import (
	"context"
	"maps"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/recheck/reference"
)

// trial compares one step of the engines, from some worlds of a slice, with the reference on the whole theory.
type trial struct {
	*testing.T
	seed      uint64
	program   *Program
	reference *reference.Semantics
}

func (t trial) check(err error) {
	if err != nil {
		t.Fatalf("seed %d: %v", t.seed, err)
	}
}

func (t trial) key(w theory.World) string {
	packed, _, err := t.program.Pack(w)
	t.check(err)
	form, _ := Canonical(new(canon.Labeller), t.program.NewStructure(), packed.Facts, len(packed.Sorts))
	return string(form.Bytes)
}

func (t trial) successors(w theory.World) map[string]bool {
	keys := map[string]bool{}
	for _, move := range t.reference.Moves(reference.Name(w), true) {
		for _, after := range t.reference.DoOffline(w, move) {
			keys[t.key(after)] = true
		}
	}
	return keys
}

func (t trial) compare(e space.Expander, w theory.World, queries []theory.Query, want map[string]bool) {
	var out space.Successors
	key, got := []byte(t.key(w)), map[string]bool{}
	t.check(e.Expand(t.Context(), key, &out))
	for i := range out.Len() {
		got[string(out.Key(i))] = true
	}
	if !maps.Equal(got, want) {
		t.Fatalf("seed %d: %T finds %d successors of %v, and the reference %d", t.seed, e, len(got), w, len(want))
	}
	atoms := make([]property.Truth, len(queries))
	t.check(e.Label(t.Context(), key, atoms))
	for i, q := range queries {
		holds := reference.Holds(w, q.Formula)
		if q.WellDefined {
			holds = t.reference.Misfire(w) == nil
		}
		if atoms[i] != property.Definite(holds) {
			t.Fatalf("seed %d: %T finds query %d %v in %v", t.seed, e, i, atoms[i], w)
		}
	}
}

func TestStepsAndQueriesAgreeWithTheReference(t *testing.T) {
	seeds, ground, monadic := uint64(2000), 0, 0
	if testing.Short() {
		seeds = 300
	}
	for seed := range seeds {
		m := newMaker(seed)
		th, worlds := &m.Theory, []theory.World{m.world(), m.world(), m.world()}
		queries := []theory.Query{{Formula: theory.Bool(true), WellDefined: true}, {Formula: m.formula(2, nil)}}
		if p := th.WellDefined(); p != nil {
			queries[0] = p.Atoms[0]
		}
		kept := th.AllFluents()
		if seed%3 == 0 {
			kept = th.Slice(queries[1].Formula)
		}
		each := func(_ context.Context, _ theory.FluentSet, yield func(theory.World) bool) error {
			slices.Values(worlds)(yield)
			return nil
		}
		trial := trial{T: t, seed: seed}
		_, err := reference.New(th, th.Slice()) // it checks a slice by rules of its own
		trial.check(err)
		trial.reference, err = reference.New(th, th.AllFluents())
		trial.check(err)
		trial.program, err = NewPacking(th, each).NewProgram(t.Context(), kept, th.Actions, nil)
		trial.check(err)
		system := &System{Program: trial.program, Queries: queries, MaxObjects: 64, CacheBytes: maxPatchBytes}
		expanders, misfires := []space.Expander{system.NewExpander(), system.newExpander()}, false
		for _, w := range worlds {
			want := trial.successors(w)
			for _, e := range expanders {
				trial.compare(e, w, queries, want)
			}
			misfires = misfires || trial.reference.Misfire(w) != nil
			monadic += comparePatchesAt(t, system.newExpander(), []byte(trial.key(w)), seed)
		}
		if noted := len(trial.program.Misfired()) > 0; noted != misfires {
			t.Fatalf("seed %d: a misfire is noted: %v", seed, noted)
		}
		if e, ok := expanders[0].(*groundExpander); ok && len(e.lifted) == 0 {
			ground++
		}
	}
	if ground < int(seeds)/4 || monadic < int(seeds)/10 {
		t.Errorf("only %d programs were ground, and %d moves had a patch", ground, monadic)
	}
}
