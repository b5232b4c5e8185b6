package page_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestListedWorlds(t *testing.T) {
	p := openProperty(t, theory(t, "factory"), "always_knows_what_shipped")
	p.press(kb.ArrowRight)
	p.expect(".fact.doubted", "At(I3, ShipDock)")
	p.click(".steps button", "ship")
	p.expect(".worlds", "Shipped(I3)")
	p.expect(".worlds [aria-label=false]", "✗")
	p.expect(".worlds .decisive", "★")
	p.expect(".unlisted", "cannot affect the answer: Painted")
	p.inspect()
}

func TestLargeBelief(t *testing.T) {
	p := openCheck(t, parsed(t, `fluent On(l: 1..70)
action look { senses On(1) | On(2) }
init unknown On
property sure: AG (holds(On(1) | On(2)) -> holds(On(1)))`))
	p.expect(".step .free", "On(_)")
	p.expect(".step .belief", "about 1.2e21 possible worlds")
	p.click(".forward", "")
	p.expect(".constraints", "On(1) | On(2)")
	p.expect(".remarks", "because of the possible world with On(2)")
}

func TestManyWorlds(t *testing.T) {
	p := openCheck(t, parsed(t, `fluent Code(wheel: 1..3, digit: 0..9), Tried
action try { add Tried }
init !Tried & forall w. count(d. Code(w, d)) = 1
property untouched: AG holds(!Tried | !Code(1, 9))`))
	p.click(".forward", "")
	p.expect(".step .belief", "1,000 possible worlds")
	p.expect(".step .worlds-key", "more unsure facts")
	p.tabTo(".step .turn", "Later")
	p.press(kb.Enter)
	p.expectFocus(".turn", "Later")
	if p.count("*") > 3000 {
		t.Errorf("%d elements", p.count("*"))
	}
}

func TestFactsThatAreNotListedAreNotSaidToBeFalse(t *testing.T) {
	p := openCheck(t, parsed(t, `fluent On, Other
derived Off := !On
action press { add On }
init !On & Other
property stays_off: AG holds(Off)`))
	p.expect(".step .belief", "of the fluents that are shown")
	p.expect(".unlisted", "cannot affect the answer: Other")
	p.expect(".unlisted", "derived from the other facts: Off")
}

func TestAForgottenNameIsNotSaidToBeFalse(t *testing.T) {
	p := openCheck(t, parsed(t, longCount))
	got := evaluate[string](p, `JSON.stringify(changes(
		{known: ["Secret(#1)", "Owner = #1", "Seen(#1)"], names: ["#1"]},
		{known: ["Secret(?1)"]}))`)
	if want := `{"gained":["Secret(?1)"],"doubted":["Secret(#1)"],"lost":["Seen(#1)"],"assigned":["Owner: #1 → none"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
