package reasoner

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func readCase(t *testing.T, name string) []byte {
	t.Helper()
	return must.Get(os.ReadFile(filepath.Join("../../../testdata/reasoners", name)))(t)
}

func TestExpectedVerdicts(t *testing.T) {
	var cases map[string]struct {
		Properties map[int]map[string]result.Verdict
	}
	if err := json.Unmarshal(readCase(t, "expected.json"), &cases); err != nil {
		t.Fatal(err)
	}
	for name, c := range cases {
		for cells, want := range c.Properties {
			t.Run(name+"/"+strconv.Itoa(cells), func(t *testing.T) {
				b := load(t, string(readCase(t, name)))
				for i, got := range checkAll(t, b, cells).Properties {
					if got.Verdict != want[got.Name] || got.Evidence == nil {
						t.Errorf("%s is %s (%s), and should be %s", got.Name, got.Verdict, got.Reason, want[got.Name])
					}
					must.Get(ReplayProperty(t.Context(), b, b.Properties[i], &got, cells, limits))(t)
				}
			})
		}
	}
}

const byCases = "reasoner classical\nA | B\nA -> C\nB -> C\ngoal C"

func TestReplayRefusesWhatDoesNotStand(t *testing.T) {
	for _, text := range []string{"A\nA -> C\ngoal C", byCases} {
		b := load(t, text, "EF believes(C)")
		for name, spoil := range map[string]func(*result.Property) (cells int){
			"less memory":      func(*result.Property) int { return 1 },
			"opposite verdict": func(p *result.Property) int { p.Verdict = result.False; return 2 },
			"another formula":  func(p *result.Property) int { p.Formula = "true"; return 2 },
			"another action":   func(p *result.Property) int { p.Evidence.Nodes[0].Moves[0].Action = "read C"; return 2 },
			"another memory":   func(p *result.Property) int { p.Evidence.Nodes[1].Belief.Known = nil; return 2 },
			"no last step":     func(p *result.Property) int { p.Evidence.Nodes[2].Moves = nil; return 2 },
		} {
			saved := &checkAll(t, b, 2).Properties[0]
			_, err := ReplayProperty(t.Context(), b, b.Properties[0], saved, spoil(saved), limits)
			if _, refused := errors.AsType[replay.Invalid](err); !refused {
				t.Errorf("%s: the replay gave %v for\n%s", name, err, text)
			}
		}
	}
}

func TestOutcomesAreToldApartByTheirCases(t *testing.T) {
	b := load(t, byCases, "EF believes(C)")
	saved := &checkAll(t, b, 2).Properties[0]
	move := saved.Evidence.Nodes[1].Moves[0]
	for i, want := range []string{"A is true, B is true", "A is true, B is false", "A is false, B is true"} {
		if got := move.Outcomes[i].After(move.Action); got != "elim A | B, overwriting A | B; case "+want {
			t.Errorf("outcome %d is %q", i, got)
		}
	}

	move.Outcomes[0].Case = move.Outcomes[1].Case
	_, err := ReplayProperty(t.Context(), b, b.Properties[0], saved, 2, limits)
	if _, refused := errors.AsType[replay.Invalid](err); !refused {
		t.Errorf("the replay of a wrong case gave %v", err)
	}
	for i := range move.Outcomes {
		move.Outcomes[i].Case = nil // results saved without cases stay valid
	}
	must.Get(ReplayProperty(t.Context(), b, b.Properties[0], saved, 2, limits))(t)
}

func TestNestedPlansAreSettledOnSingleAlternatives(t *testing.T) {
	b := load(t, byCases, "AX EF believes(C)", "EX EF believes(A)", "AG EF believes(C)")
	few := limits
	few.MaxStates = 2000
	for i, got := range must.Get(Check(t.Context(), "test.kb", everyProperty(t, b), 2, few))(t).Properties {
		if want := []result.Verdict{result.True, result.False, result.True}[i]; got.Verdict != want {
			t.Errorf("%s is %s (%s), and should be %s", got.Name, got.Verdict, got.Reason, want)
		}
	}
	few.MaxStates = 5
	for _, got := range must.Get(Check(t.Context(), "test.kb", everyProperty(t, b), 2, few))(t).Properties {
		if got.Verdict != result.Unknown || !strings.Contains(got.Reason, "more than 5 states") {
			t.Errorf("at a limit, %s is %s (%s)", got.Name, got.Verdict, got.Reason)
		}
	}
}

func TestEvidenceSpeaksOfMemory(t *testing.T) {
	var text strings.Builder
	b := load(t, "A\nA -> C\ngoal C", "EF (believes(C) & believes(A))", "AG !believes(D)")
	if err := report.Text(&text, checkAll(t, b, 2), report.Style{}); err != nil {
		t.Fatal(err)
	}
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{"a memory of 2 cells", "1. read A gains A", "3. mp: C, overwriting A -> C gains C loses A -> C keeps A", "never held"} {
		if !strings.Contains(words, want) {
			t.Errorf("%q is missing from\n%s", want, &text)
		}
	}
}

func TestSelect(t *testing.T) {
	b := load(t, "A\nproperty first: true\nproperty second: false", "EX true")
	if got := must.Get(Select("test.kb", b, []string{"second"}, 1))(t); len(got) != 2 || got[0].Property.Name != "second" || got[1].Property.Name != "EX true" {
		t.Errorf("chose %v", got)
	}
	_, err := Select("test.kb", b, []string{"secnod"}, 1)
	if faults, ok := errors.AsType[source.Errors](err); !ok || faults[0].Hint != "did you mean `second`?" {
		t.Errorf("a slip gave %v", err)
	}
	if _, err := Select("test.kb", load(t, "A"), nil, 0); err == nil {
		t.Error("a file with no property gave no error")
	}
}
