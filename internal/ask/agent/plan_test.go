package agent

import (
	"testing"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestNoPlanIsOptimalPastABeliefTooLargeToExplore(t *testing.T) {
	m := load(t, `
fluent Crowd(x), First, Second, Third, Done
action gather(x, y, z) { pre Crowd = {} & x != y & y != z & x != z add Crowd(x) add Crowd(y) add Crowd(z) }
action lift { pre Crowd(_) add Done }
action toil { add First when First { add Second } when Second { add Third } when Third { add Done } }
init Crowd = {} & !First & !Second & !Third & !Done
goal Done`)
	for objects, want := range map[int]result.Plan{2: {Steps: 4}, 3: {Steps: 2, Optimal: true}} {
		got := must.Get(m.Plan(t.Context(), PlanOptions{Optimal: true}, limit.Limits{MaxObjects: objects}.WithDefaults()))(t)
		if got.Result != result.Planned || got.Steps != want.Steps || got.Optimal != want.Optimal {
			t.Errorf("with %d objects: %v, optimal %v", objects, got.Plan, got.Optimal)
		}
	}
}
