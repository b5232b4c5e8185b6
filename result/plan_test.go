package result

import (
	"slices"
	"testing"
)

func step(action string, to ...int) PolicyNode {
	node := PolicyNode{Action: action}
	for _, next := range to {
		node.Outcomes = append(node.Outcomes, Outcome{To: next})
	}
	return node
}

func TestSetPolicy(t *testing.T) {
	guarded := PolicyNode{Action: "a", Outcomes: []Outcome{{When: []string{"P"}, To: 1}}}
	for name, c := range map[string]struct {
		policy []PolicyNode
		plan   []string
		steps  int
		cyclic bool
	}{
		"empty":                   {policy: []PolicyNode{{}}, plan: []string{}},
		"one outcome with a when": {policy: []PolicyNode{guarded, {}}, plan: []string{"a"}, steps: 1},
		"shared branch":           {policy: []PolicyNode{step("a", 2, 1), step("b", 2), step("c", 3), {}}, steps: 3},
		"ending":                  {policy: []PolicyNode{step("a", 1), step(End, 2), {}}, plan: []string{"a"}, steps: 1},
		"cycle that is not met":   {policy: []PolicyNode{step("a", 1), {}, step("b", 2, 1)}, plan: []string{"a"}, steps: 1},
		"retry":                   {policy: []PolicyNode{step("a", 1, 0), {}}, cyclic: true},
		"cycle with no branch":    {policy: []PolicyNode{step("a", 1), step("b", 2), step("c", 1)}, cyclic: true},
	} {
		var p Plan
		p.SetPolicy(c.policy)
		if !slices.Equal(p.Plan, c.plan) || (p.Policy == nil) != (c.plan != nil) || p.Steps != c.steps || p.Cyclic != c.cyclic {
			t.Errorf("%s: got %+v", name, p)
		}
	}
}

func TestFollowTakesTheFirstOutcomeWhoseLiteralsHold(t *testing.T) {
	node := PolicyNode{Action: "a", Outcomes: []Outcome{{When: []string{"P", "Q"}, To: 1}, {When: []string{"P"}, To: 2}, {To: 3}}}
	for want, world := range map[int][]string{1: {"P", "Q"}, 2: {"P"}, 3: {"Q"}} {
		if o, found := node.Follow(nil, func(literal string) bool { return slices.Contains(world, literal) }); !found || o.To != want {
			t.Errorf("with %v: got %+v, want node %d", world, o, want)
		}
	}
	if o, found := node.After([]bool{true}); found {
		t.Errorf("sensed values chose %+v, which takes literals", o)
	}
}
