package result_test

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestCountsOfAnySizeSurviveJSON(t *testing.T) {
	for _, digits := range []string{"0", "7", "9223372036854775807", "9223372036854775808", "9" + strings.Repeat("1", 626)} {
		n, _ := new(big.Int).SetString(digits, 10)
		p := result.Property{Name: "p", Engine: result.Symbolic, Certified: true, Evidence: &result.Evidence{Kind: result.WholeGraph}, Growth: &result.Growth{}}
		p.SetStates(n)
		roundTrip(t, p, `"engine":"symbolic","certified":true,"states":`+digits+`,"evidence":`)
		g := result.Graph{Header: result.NewHeader("graph", "f"), Engine: result.Symbolic, Warnings: []result.Warning{{}}}
		g.SetCounts(n, n, n)
		roundTrip(t, g, `"engine":"symbolic","worlds":`+digits+`,"states":`+digits+`,"transitions":`+digits+`,"warnings":`)
		if !n.IsInt64() && (p.States != math.MaxInt || g.Worlds != math.MaxInt || g.States != math.MaxInt || g.Transitions != math.MaxInt64) {
			t.Errorf("%s does not saturate: %+v, %+v", digits, p, g)
		} else if n.IsInt64() && (g.Transitions != n.Int64() || g.HugeTransitions != nil) {
			t.Errorf("%s is not in the plain field: %+v", digits, g)
		}
	}
	roundTrip(t, result.Graph{Worlds: 1, States: 2, Transitions: 3}, `"worlds":1,"states":2,"transitions":3`)
}

func roundTrip[T json.Marshaler](t *testing.T, value T, want string) {
	t.Helper()
	text := must.Get(json.Marshal(value))(t)
	var read T
	if err := json.Unmarshal(text, &read); err != nil || !reflect.DeepEqual(read, value) || !strings.Contains(string(text), want) {
		t.Errorf("%s should have %s, and reads as %+v, %v", text, want, read, err)
	}
}

func TestACountIsAWholeNumberOrLeftOut(t *testing.T) {
	for count, isValid := range map[string]bool{"null": true, `"12"`: false, "1.5": false, "1e400": false, "[]": false} {
		g := result.Graph{States: 3}
		if err := json.Unmarshal([]byte(`{"states":`+count+`}`), &g); (err == nil) != isValid || g.States != 3 {
			t.Errorf("%s gives %d and %v", count, g.States, err)
		}
	}
}

func TestCountsOfWorldsSurviveJSON(t *testing.T) {
	for _, digits := range []string{"7", "9223372036854775807", "9223372036854775808", "9" + strings.Repeat("1", 626)} {
		n, _ := new(big.Int).SetString(digits, 10)
		worlds, belief := `"worlds":`+digits, result.Belief{Known: []string{}, Worlds: n}
		initial, s, q, p := result.Initial{Belief: &belief}, result.Situation{Steps: 2, Belief: belief}, result.Query{}, result.Progression{Init: "init"}
		initial.SetWorlds(n)
		s.SetWorlds(n)
		q.SetCounts(n, n)
		p.SetWorlds(n)
		roundTrip(t, initial, `{`+worlds+`,"differ":`)
		roundTrip(t, s, `{"steps":2,`+worlds+`,"belief":{"known":[],`+worlds+`}`)
		roundTrip(t, result.Attempt{Action: "a", Situation: s}, `"action":"a","steps":2,`+worlds)
		roundTrip(t, result.Undo{Undone: "a", Situation: s}, `"undone":"a","steps":2,`+worlds)
		roundTrip(t, result.Told{Formula: "P", Situation: s}, `"told":"P","steps":2,`+worlds)
		roundTrip(t, q, `"holds":`+digits+`,`+worlds)
		roundTrip(t, p, worlds+`,"init":`)
	}
}
