package agent

import (
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/testkit/must"
)

func TestObstacles(t *testing.T) {
	const declarations = `sort Floor = 1..3  sort Person
		fluent Broken, Open, Called(f: Floor), Lit(f: Floor), Secret: Floor, AtDoor: Person, Top: Floor
		init unknown Broken & Open & Called = {} & unknown Lit & unknown Secret & unknown AtDoor & Top = 3
		action open { pre !Open }  action wait  action go(from: Floor, to: Floor)  action greet(p: Person)
		program idle(m: Floor, n: Floor) { do wait }  program main {`
	for program, want := range map[string]string{
		"if Broken { do wait } else { do wait }":         "5: `Broken` is not known either way",
		"while !Broken { do wait }":                      "5: `!Broken` is not known either way",
		"if Open { do open } else { do wait }":           "5: `open` is not known to be executable",
		"loop { pick f where Called(f) { do go(f, f) }}": "5: `Called(f)` is known for no `f`",
		"pick f where Lit(f) { do wait }":                "5: `Lit(f)` is not known either way for any `f`",
		"pick f: Floor where f < 2 { test f = Top }":     "5: `f = Top` is known for no `f` that gets this far",
		"do go(count(f. Called(f)) + 1, Secret)":         "5: the value of `Secret` is not known",
		"do greet(AtDoor)":                               "5: the value of `AtDoor` is not known",
		"do go(Top + 1, 1)":                              "5: `Top + 1` has no value that `go` can take",
		"do idle(Top, Secret)":                           "5: the value of `Secret` is not known",
		"do idle(Top + 1, Secret)":                       "5: `Top + 1` has no value that `idle` can take",
		"pick f: Floor { do idle(f, f + 3) }":            "5: `f + 3` has no value that `idle` can take",
		"test holds(Open) & !possible(Broken)":           "5: `Broken` is not known either way",
		"test possible(!Open) | !holds(Top = 3)":         "5: `!Open` is known to be false; 5: `Top = 3` is known to be true",
		"while Open { }":                                 "5: `Open` is known to be true",
		"loop { }":                                       "5: `false` is never true",
		"choose { test !Open } or {\ndo open } or {\ntest Broken }": "7: `Broken` is not known either way; " +
			"6: `open` is not known to be executable; 5: `!Open` is known to be false",
	} {
		m := load(t, declarations+program+"}")
		v := &view{kept: m.Theory.AllFluents(), program: m.Theory.Programs[0]}
		agent := must.Get(m.system(t.Context(), v, upTo(0)))(t).NewAgent()
		start := must.Get(agent.Starts(t.Context()))(t)[0]
		if moves := must.Get(agent.Moves(t.Context(), start, 1, true))(t); len(moves) > 0 {
			t.Errorf("%s has the moves %v", program, moves)
		}
		var got []string
		for _, o := range must.Get(obstacles(t.Context(), v.control, agent, start))(t) {
			got = append(got, fmt.Sprintf("%d: %s", o.Line, o.Reason))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %s", program, got, want)
		}
	}
}
