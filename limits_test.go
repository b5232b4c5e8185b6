package ken_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// series joins n copies of a text, in each of which % is its number.
func series(n int, text, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(text, "%", fmt.Sprint(i))
	}
	return strings.Join(items, separator)
}

func TestLongFormulasGetEvidenceThatReplays(t *testing.T) {
	for name, formula := range map[string]string{
		"conjunction":   series(500, "EF holds(P)", " & "),
		"eventualities": "E(" + series(60, "F holds(P)", " & ") + ")",
		"power":         "EX^900 holds(P)",
	} {
		theory := must.Get(ken.Parse(t.Context(), name, []byte("fluent P  action a { add P }  init !P  property p: "+formula)))(t)
		check := must.Get(theory.Check(t.Context(), ken.CheckOptions{}))(t)
		saved := must.Get(ken.ParseSaved(name, must.Get(json.Marshal(check))(t)))(t)
		replayed := must.Get(theory.Replay(t.Context(), saved, ken.ReplayOptions{}))(t)
		if p := check.Properties[0]; p.Verdict != result.True || p.Evidence == nil || len(p.Evidence.Nodes) == 0 || replayed.Answer() != result.True {
			t.Errorf("%s is %s (%s), and its replay gives %+v", name, p.Verdict, p.Reason, replayed.Items)
		}
	}
}

func TestGroundingTooMuchIsALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a million instances")
	}
	text := series(200, "Q(c%)", "\n") + "\nforall v, w, x, y, z. Q(v) & Q(w) & Q(x) & Q(y) & Q(z) -> G\ngoal G"
	got := must.Get(must.Get(ken.ParseBase("t.kb", []byte(text)))(t).Derive(t.Context(), ken.DeriveOptions{}))(t)
	if got.Result != result.Derived || got.Optimal || got.AtLeast < 3 || !strings.Contains(got.Reason, "instances of rules") {
		t.Errorf("got %+v", got)
	}
}
