package page_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func TestTrace(t *testing.T) {
	p := openCheck(t, theory(t, "factory"))
	p.click(".menu button", "always_knows_what_shipped")
	p.expect(".action", "At the start")
	p.click(".forward", "")
	p.expect(".fact.doubted", "At(I3, ShipDock)")
	p.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowLeft))
	p.expect(".place", "step 2 of 3")
	p.click(".steps button", "ship")
	p.expect(".worlds", "Shipped(I3)")
	p.expect(".extent", "around the evidence")
	p.expect(".source .keyword", "action")
	p.inspect()
}

func TestLargeBelief(t *testing.T) {
	lamps := must.Get(ken.Parse(t.Context(), "lamps.ken", []byte(`fluent On(l: 1..70)
			action look { senses On(1) | On(2) }
			init unknown On
			property sure: AG (holds(On(1) | On(2)) -> holds(On(1)))`)))(t)
	p := openCheck(t, lamps)
	p.expect(".free", "On(_)")
	p.expect(".belief", "about 1.2e21 possible worlds")
	p.click(".forward", "")
	p.expect(".constraints", "On(1) | On(2)")
	p.expect(".action ~ *", "because of the possible world with On(2)")
	p.inspect()
}

func TestLasso(t *testing.T) {
	p := openCheck(t, theory(t, "fading"))
	p.click(".menu button", "can_stay_alert")
	p.click(".steps button:last-child", "")
	p.expect(".loop", "with #2 in place of #1")
	p.inspect()
}

func TestPolicy(t *testing.T) {
	bomb := theory(t, "bomb")
	p := open(t, must.Get(bomb.Plan(t.Context(), ken.PlanOptions{Goal: "Armed = {} & count(Wet) = 1", Illustrate: true}))(t), bomb)
	p.expect(".steps", "xray(P2)")
	p.click(".branch", "xray(P1)=true")
	p.expect(".fact.gained", "Armed(P1)")
	p.expect(".place", "step 1 of 2")
	p.do(chromedp.KeyEvent(kb.ArrowLeft))
	p.inspect()
}

func TestPDDL(t *testing.T) {
	p := openTask(t, "dark", ken.PlanOptions{Illustrate: true})
	p.click(".forward", "")
	p.expect(".worlds", "(")
	p.expect(".source .keyword", ":action")
	p.inspect()
}

func TestRetries(t *testing.T) {
	p := openTask(t, "shelf", ken.PlanOptions{Illustrate: true})
	p.expect("header", "outcomes seen")
	p.expect("main", "It may retry")
	p.click(".branch", "(not (held")
	p.expect(".loop", "as at the start")
	p.inspect()
}

func TestCosts(t *testing.T) {
	p := openTask(t, "cables", ken.PlanOptions{Optimal: true, Illustrate: true})
	p.expect("main", "3 steps and cost 9, and none is cheaper")
	p.inspect()
}

func TestUnknown(t *testing.T) {
	p := openCheck(t, must.Get(ken.Parse(t.Context(), "count.ken", []byte(`rigid Secret(x)
fluent Counted
action up(x) { when Secret(x) { add Counted } }
action down(x) { when Secret(x) { del Counted } }
action stop { pre false }
init count(Secret) = 1 & !Counted
property can_count_down: AG EF holds(!Counted)
property sure: AG holds(Counted -> Secret(_))`)))(t))
	p.expect("main", "The beliefs keep growing")
	p.inspect()
}

func TestManyWorlds(t *testing.T) {
	p := openCheck(t, must.Get(ken.Parse(t.Context(), "lock.ken", []byte(`sort Digit = {D0, D1, D2, D3, D4, D5, D6, D7, D8, D9}
sort Wheel = {W1, W2, W3}
fluent Code(w: Wheel, d: Digit), Tried
action try { add Tried }
init !Tried & forall w. count(d. Code(w, d)) = 1
property untouched: AG holds(!Tried | !Code(W1, D9))`)))(t))
	p.click(".forward", "")
	p.expect(".belief", "1,000 possible worlds")
	p.click(".turn", "Later")
	if p.count("*") > 2000 {
		t.Errorf("%d elements", p.count("*"))
	}
	p.inspect()
}
