package replay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func readSaved(t *testing.T, text string) (*replay.Saved, error) {
	return replay.Read(must.Get(source.Decode("saved.json", []byte(text)))(t))
}

func TestAGraphIsJudgedByEveryDigit(t *testing.T) {
	graph := func(complete bool, last int) string {
		return fmt.Sprintf(`{"command": "graph", "engine": "symbolic", "complete": %t, "states": 1%0400d}`, complete, last)
	}
	for _, c := range []struct {
		saved, again string
		want         result.Verdict
	}{
		{saved: graph(true, 5), again: graph(true, 5), want: result.True},
		{saved: graph(true, 5), again: graph(true, 4), want: result.False},
		{saved: graph(true, 5), again: graph(true, 6), want: result.False},
		{saved: graph(true, 5), again: graph(false, 5), want: result.Unknown},
		{saved: graph(true, 5), again: graph(false, 6), want: result.False},
		{saved: graph(false, 5), again: graph(false, 6), want: result.True},
		{saved: graph(false, 5), again: graph(false, 4), want: result.Unknown},
		{saved: graph(false, 5), again: graph(true, 4), want: result.False},
	} {
		report := replay.NewReport("f", must.Get(readSaved(t, c.saved))(t))
		report.Graph(t.Context(), limit.Limits{}.WithDefaults(), func(context.Context, limit.Limits) (*result.Graph, error) {
			again := new(result.Graph)
			return again, json.Unmarshal([]byte(c.again), again)
		})
		if report.Answer() != c.want || !slices.Equal(report.Unchecked, []string{"which engine gave the counts"}) {
			t.Errorf("%s against %s: got %+v, want %v", c.saved, c.again, report.Replay, c.want)
		}
	}
}

func TestHowAVerdictWasReachedIsNotChecked(t *testing.T) {
	text := `{"properties": [{"verdict": "true", "engine": "symbolic", "certified": true, "states": ` + strings.Repeat("9", 400) + `}]}`
	report := replay.NewReport("f", must.Get(readSaved(t, text))(t))
	report.Verdicts(func(*result.Property, replay.StatedProperty) (string, error) { return "", nil })
	if want := []string{"state counts", "which engine gave a verdict", "whether a verdict was certified"}; !slices.Equal(report.Unchecked, want) {
		t.Errorf("got %q", report.Unchecked)
	}
}

func TestAFaultInAPropertyOrAGraphIsLocated(t *testing.T) {
	for text, want := range map[string]string{
		"{\"properties\": [{},\n{\"name\": \"p\",\n\"reason\": 3}]}": `:3:11: this is not a result of Ken: "properties.reason" cannot be a JSON number`,
		"{\"properties\": [{},\n{\"states\": 1.5}]}":                 `:2:1: this is not a result of Ken: "properties.states" cannot be a JSON number 1.5`,
		"{\"transitions\": 1,\n\"complete\": 3}":                     `:2:13: this is not a result of Ken: "complete" cannot be a JSON number`,
	} {
		if _, err := readSaved(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
