package world

import (
	"bytes"
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

func compile(t *testing.T, text string) *Program {
	t.Helper()
	th := testtheory.Parse(t, text)
	worlds := func(ctx context.Context, kept theory.FluentSet, yield func(theory.World) bool) error {
		init, err := initial.Analyse(ctx, th)
		if err != nil {
			return err
		}
		return init.Worlds(ctx, kept, yield)
	}
	p, err := NewPacking(th, worlds).NewProgram(t.Context(), th.AllFluents(), th.Actions, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomKey returns the key of any world of up to four objects, reachable or not.
func randomKey(r *rand.Rand, e *expander) []byte {
	var sorts []*theory.Sort
	for open := e.Program.Facts.openSorts; len(open) > 0 && len(sorts) < 4; {
		sorts = append(sorts, open[r.IntN(len(open))])
	}
	facts := slices.DeleteFunc(e.Program.roles.everyFact(sorts), func(Tuple) bool { return r.IntN(3) > 0 })
	form, _ := Canonical(&e.labeller, e.structure, facts, len(sorts))
	return slices.Clone(form.Bytes)
}

// comparePatches returns how many moves it found with a patch, in some random worlds.
func comparePatches(t *testing.T, r *rand.Rand, text string) (compared int) {
	t.Helper()
	e := (&System{Program: compile(t, text), MaxObjects: 64}).newExpander()
	for i := 0; i < 8 && e.monadic != nil; i++ {
		compared += comparePatchesAt(t, e, randomKey(r, e), text)
	}
	return compared
}

// comparePatchesAt does so in one world. The origin of the theory is its text or its seed.
func comparePatchesAt[T string | uint64](t *testing.T, e *expander, key []byte, origin T) (compared int) {
	t.Helper()
	if err := e.findMoves(t.Context(), key); err != nil {
		t.Fatal(err)
	}
	for _, move := range e.moves {
		if e.Program.actions[e.Program.Moves.Index(move)].patchable {
			got := slices.Clone(e.monadic.patched(e.patches.learn(t.Context(), move)))
			deltas, slots := e.machine.effects(move)
			if compared++; len(deltas) != 1 || !bytes.Equal(got, e.structure.successor(&e.world, &deltas[0], slots)) {
				t.Fatalf("the patch of %x is wrong in %x, for\n%v", move, e.world.Facts, origin)
			}
		}
	}
	return compared
}

func TestPatchesAgreeWithRules(t *testing.T) {
	compared := 0
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		compared += comparePatches(t, r, randomtheory.Generate(r, randomtheory.Options{Either: seed%4 == 0}).Text)
	}
	if compared < 1000 {
		t.Errorf("only %d moves had a patch", compared)
	}
}

func TestWhichActionsHavePatches(t *testing.T) {
	const head = `sort Item
sort Tool
sort Place = {Here, There}
const Key: Item
rigid Lit(p: Place)
fluent At(x: Item, p: Place), Held(x: Item), Used(t: Tool), Open
init unknown Open
init Lit = {Here} & At = {} & Held = {} & Used = {}
action fill(x: Item, t: Tool) { add At(x, Here) add Held(x) add Used(t) }
action a(x: Item, y: Item, p: Place) { `
	for effects, want := range map[string]bool{
		"del At(x, _) add At(y, p)":                             true,
		"del At(_, p) del Used(_) add Held(Key)":                true,
		"when Held(x) { del Held(x) } else { add Held(x) }":     true,
		"when Open { del Open } else { add Open }":              true,
		"when Lit(p) & x != y { add At(x, p) }":                 true,
		"forall z: Item { when z != x { del Held(z) } }":        true,
		"when Held(y) { add Held(x) }":                          false,
		"when Held(x) { del Held(x) add Open }":                 false,
		"when Open { when Held(x) { del Held(x) } }":            false,
		"when Held = {} { add Held(x) }":                        false,
		"when count(Held) < 2 { add Held(x) }":                  false,
		"forall z: Item { when At(z, p) { del At(z, There) } }": false,
		"either { add Held(x) } or { add Held(y) }":             false,
	} {
		text := head + effects + " }"
		if got := compile(t, text).actions[1].patchable; got != want {
			t.Errorf("%s: patchable is %v", effects, got)
		}
		comparePatches(t, rand.New(rand.NewPCG(1, 0)), text)
	}
}

func TestPatchesSpanTheWordsOfTheBitmap(t *testing.T) {
	const text = `sort Place = {A, B, C, D, E, F, G, H, I, J, K, L}
fluent Road(from: Place, to: Place)
init Road = {}
action build(from: Place, to: Place) { del Road(_, to) del Road(from, _) add Road(from, to) }`
	if comparePatches(t, rand.New(rand.NewPCG(1, 0)), text) == 0 {
		t.Error("no move had a patch")
	}
}

func TestPatchesGoOnceTheyOutgrowTheirRoom(t *testing.T) {
	p := compile(t, `sort Place = {A, B, C, D, E, F, G, H}
fluent At(p: Place)
init At = {A}
action go(to: Place, by: Place) { del At(_) add At(to) add At(by) }`)
	var byRules space.Successors
	for _, c := range []struct{ room, patches int }{{0, 0}, {2000, 0}, {maxPatchBytes, 64}} {
		e := (&System{Program: p, CacheBytes: c.room}).newExpander()
		key := randomKey(rand.New(rand.NewPCG(1, 0)), e)
		for range 100 {
			var out space.Successors
			if err := e.Expand(t.Context(), key, &out); err != nil {
				t.Fatal(err)
			} else if c.room == 0 {
				byRules = out
			} else if !reflect.DeepEqual(out, byRules) {
				t.Fatalf("%+v: the successors differ", c)
			}
		}
		if n := e.patches.known.Len(); n != c.patches {
			t.Errorf("%+v: %d patches are kept", c, n)
		}
	}
}
