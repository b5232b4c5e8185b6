package report

import (
	"reflect"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestAPlanUnderAProgramReadsBackWithItsLines(t *testing.T) {
	then := func(node int) []result.Outcome { return []result.Outcome{{To: node}} }
	either := []result.Outcome{{Sensed: []bool{true}, To: 1}, {Sensed: []bool{false}, To: 2}}
	for _, outcomes := range [][]result.Outcome{then(1), either} {
		plan := &result.Plan{Header: result.Header{Program: "main"}}
		plan.SetPolicy([]result.PolicyNode{
			{Action: "look", Line: 7, Outcomes: outcomes}, {Action: "go(1)", Line: 12, Outcomes: then(2)}, {Action: result.End, Outcomes: then(3)}, {},
		})
		var text strings.Builder
		if err := Text(&text, plan, Style{}); err != nil {
			t.Fatal(err)
		}
		saved := must.Get(replay.Read(&source.File{Name: "test.plan", Text: text.String()}))(t)
		steps := func(p *result.Plan) (steps []result.PolicyNode) {
			for _, node := range p.AsPolicy() {
				steps = append(steps, result.PolicyNode{Action: node.Action, Line: node.Line})
			}
			return steps
		}
		if saved.Program != "main" || !reflect.DeepEqual(steps(saved.Plan), steps(plan)) {
			t.Errorf("%s\nreads as %v under %q", text.String(), steps(saved.Plan), saved.Program)
		}
	}
}
