package page_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func TestATaskShowsItsGoalAndUnchangingFacts(t *testing.T) {
	p := openTask(t, "dark", ken.PlanOptions{Illustrate: true})
	p.expect(".goal", "(has-key)")
	p.expect(".belief", "(east-of")
	p.click(".forward", "")
	p.expect(".worlds", "(key-in")
	p.expect(".source .keyword", ":action")
}

func TestCosts(t *testing.T) {
	p := openTask(t, "cables", ken.PlanOptions{Optimal: true, Illustrate: true})
	p.expect("h2", "3 steps and cost 9, and none is cheaper")
	p.expect(".steps button:last-child", "cost 9 so far")
	p.click(".steps button", "(lay mill village)")
	p.expect(".fact.gained", "(live village)")

	p = openPlan(t, parsed(t, `fluent At: 0..2
rigid Steep
action walk { pre At < 2  At := At + 1  cost 2  when At = 1 & Steep { cost 3 } }
init At = 0 & (Steep | !Steep)`), "At = 2")
	p.expect("h2", "cost 7")
	p.expect(".steps", "cost 2 so far")
	p.expect(".unpriced", "from step 2 on")
}

func TestManyFactsThatHoldThroughoutAreFolded(t *testing.T) {
	road := parsed(t, `rigid Paved(m: 1..20)
fluent At: 1..20
action drive { pre At < 20 & Paved(At + 1)  At := At + 1 }
program twice { do drive  do drive }
init At = 1 & forall m. Paved(m)
goal At = 3`)
	p := openPlan(t, must.Get(road.Under("twice"))(t), "")
	p.expect("p.goal", "Run the program twice to its end, and then know that this is true")
	p.expect(".goal .formula", "At = 3")
	p.expect(".steady summary", "20 facts hold throughout")
	p.expect(".steady .fact", "Paved(20)")
	if n := p.count(".step .belief .fact"); n != 1 {
		t.Errorf("the belief has %d facts beside them", n)
	}
	p.inspect()
}
