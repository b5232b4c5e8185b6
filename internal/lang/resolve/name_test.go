package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
)

const depot = `param N = 3  sort Item  sort Loc = {Dock, Shelf}  const Crate: Item
	fluent At(x: Item, l: Loc), Level(l: Loc): 0..N, Held: Item?, Seen(o), Open
	init At = {} & unknown Level & Held = none & Seen = {} & Open
	action move(x: Item, l: Loc) { senses Held }  action show(x: Item, o: Object)  action fill(n: 0..N)`

// withNames numbers strings from -1 down, and lists those that it has met.
func withNames(m *resolve.Module) (*resolve.Module, *[]string) {
	var met []string
	return m.WithNames(func(name string) int {
		if !slices.Contains(met, name) {
			met = append(met, name)
		}
		return -1 - slices.Index(met, name)
	}), &met
}

func TestStringsNameObjects(t *testing.T) {
	plain := mustLoad(t, depot)
	m, met := withNames(plain)
	for _, c := range []struct{ text, want string }{
		{`move("PX-17", "Dock")="a\"b // c"`, `move(#-1, Dock) [#-2]`},
		{`move("Crate", Shelf)="PX\u002d17"`, `move(Crate, Shelf) [#-1]`},
		{"move(\"e\u0301\u00a0ﬁ\",\u00a0Dock)=\"none\"", `move(#-3, Dock) [#-4]`},
	} {
		if move, sensed, err := m.Step(c.text); err != nil || fmt.Sprint(move, sensed) != c.want {
			t.Errorf("%s: got %v %v (%v), want %s", c.text, move, sensed, err, c.want)
		}
	}
	if want := []string{"PX-17", `a"b // c`, "e\u0301\u00a0ﬁ", "none"}; !slices.Equal(*met, want) {
		t.Errorf("the names are %q, not %q", *met, want)
	}
	for text, want := range map[string]string{
		`move("a", "Dok")`:   "only its constants",
		`move("Dock", Dock)`: "needs sort Item",
		`fill("2")`:          "a number is needed",
		`fill("a" + 1)`:      "cannot stand",
		`show("a", "a")`:     "both sorts",
		`move("a, Dock)`:     "never closed",
		`move("\q", Dock)`:   "escape",
	} {
		_, _, err := m.Step(text)
		checkOneError(t, err, want)
	}
	_, _, err := plain.Step(`move("a", Dock)`)
	checkOneError(t, err, "only a run")
	for module, wantsQuotes := range map[*resolve.Module]bool{m: true, plain: false} {
		_, _, err := module.Step(`move(PX17, Dock)`)
		if hint := errorsOf(t, err)[0].Hint; strings.Contains(hint, `"PX17"`) != wantsQuotes {
			t.Errorf("the hint is %q where strings are allowed: %t", hint, wantsQuotes)
		}
	}
}

func TestQuestionsHaveNamesAndFreeVariables(t *testing.T) {
	m, _ := withNames(mustLoad(t, depot))
	sorted := func(v *theory.Variable) string { return v.Name + ":" + v.Sort.Name }
	for _, c := range []struct{ text, want string }{
		{`At("a", l) & At(#2, "Dock") & Held != "a"`, `["a":Item #2:Item] [#-1 #2] [l:Loc]`},
		{`Level(l) = n & At(x, l)`, `[] [] [l:Loc n:0..3 x:Item]`},
		{`(exists x. Seen(x)) & Held = x & y = z`, `[] [] [x:Item y:Object z:Object]`},
		{`(exists x. At(x, l)) & Level(l) > 0`, `[] [] [l:Loc]`},
	} {
		q := must.Get(m.Question(c.text, nil))(t)
		if got := fmt.Sprint(seq.Map(q.Vars, sorted), q.Names, seq.Map(q.Free, sorted)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
	for text, want := range map[string]string{
		`At(x, Dok)`:                "not declared",
		`At(crate, l)`:              "not declared",
		`Hold = x`:                  "not declared",
		`Seen(Open)`:                "is a fluent",
		`At(x, x)`:                  "needs sort Loc",
		`count(At) = n`:             "one range",
		`At(Crate, "a")`:            "only its constants",
		`Seen("a") & At("a", Dock)`: "needs sort Item",
	} {
		_, err := m.Question(text, nil)
		checkOneError(t, err, want)
	}
}
