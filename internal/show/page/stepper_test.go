package page_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func parsed(t *testing.T, text string) *ken.Theory {
	return must.Get(ken.Parse(t.Context(), "model.ken", []byte(text)))(t)
}

func openProperty(t *testing.T, theory *ken.Theory, name string) tab {
	return open(t, must.Get(theory.Check(t.Context(), ken.CheckOptions{Properties: []string{name}, Illustrate: true}))(t), theory)
}

func openPlan(t *testing.T, theory *ken.Theory, goal string) tab {
	return open(t, must.Get(theory.Plan(t.Context(), ken.PlanOptions{Goal: goal, Illustrate: true}))(t), theory)
}

const longCount = `fluent N: 0..300
action up { pre N < 300  N := N + 1 }
init N = 0
property small: AG holds(N < 250)
property bounded: AG holds(N <= 300)`

func (p tab) expectCurrentStepInView() {
	p.Helper()
	if !evaluate[bool](p, `{
		const list = document.querySelector(".steps").getBoundingClientRect();
		const step = document.querySelector(".steps [aria-current=true]").getBoundingClientRect();
		step.top > list.top - 1 && step.bottom < list.bottom + 1
	}`) {
		p.Error("the list does not show the current step")
	}
}

func TestAStepSurvivesReloadAndBack(t *testing.T) {
	p := openCheck(t, parsed(t, longCount))
	p.expect(".steps .more", "151 later steps")
	p.click(".steps button", "9 up")
	p.expectAddress("property=small&step=9")
	p.reload()
	p.expect(".assigned", "N: 8 → 9")
	p.click(".menu button", "bounded")
	p.back()
	p.expect(".place", "step 9 of 250")
	p.back()
	p.expect(".action", "At the start")

	p.visit("property=small&step=180")
	p.expect(".steps .more", "130 earlier steps")
	p.expectCurrentStepInView()
	p.paste("property=small&step=9999&branches=x.7")
	p.expect(".place", "step 250 of 250")
	p.expectCurrentStepInView()
}

func TestTheKeyboardKeepsItsPlaceAmongStepsAndBranches(t *testing.T) {
	p := openPlan(t, theory(t, "bomb"), "Armed = {} & count(Wet) = 1")
	p.expect(".goal", "Armed = {} & count(Wet) = 1")
	p.tabTo(".steps button", "xray(P2)")
	p.press(kb.Enter)
	p.expect(".action", "xray(P2)")
	p.expectFocus(".steps [aria-current=true]", "xray(P2)")
	p.press(kb.ArrowLeft, kb.ArrowLeft)
	p.expectFocus(".steps [aria-current=true]", "start")

	p.tabTo(".branch", "xray(P1)=true")
	p.press(kb.Enter)
	p.expectFocus(".branch[aria-pressed=true]", "xray(P1)=true")
	p.expectAddress("step=1&branches=1")
	p.reload()
	p.expect(".fact.gained", "Armed(P1)")
	p.expect(".step", "The agent senses true.")
	p.expect(".place", "step 1 of 2")
	p.back()
	p.expect(".steps", "xray(P2)")
	p.inspect()
}

func TestAFingerFollowsARetry(t *testing.T) {
	p := openTask(t, "shelf", ken.PlanOptions{Illustrate: true})
	p.phone()
	p.expect("header", "outcomes seen")
	p.expect("h2", "which may retry")
	p.tap(".branch", "(not (held")
	p.expect(".loop", "as at the start")
	p.expect(".steps .looping", "back to the start")
	p.tap(".loop button", "Go to the start")
	p.expect(".action", "At the start")
	p.tap(".steps button", "(not (held")
	p.expectAddress("step=1")
}

func TestAFairLassoShowsItsLoopAndEvents(t *testing.T) {
	p := openProperty(t, theory(t, "lock-service"), "everyone_is_served")
	p.expect(".note", "The loop is fair: grant(#2) and release(#2) are taken in the loop; grant(#1) is not enabled after step 4")
	p.expect(".steps .looping", "2 let c = #1 the loop starts here")
	p.click(".steps button", "4 grant(#2)")
	p.expect(".assigned", "Holder: none → #2")
	p.press(kb.ArrowRight)
	p.expect(".action .event", "event")
	p.expect(".loop", "as after step 2, and so on for ever")
	p.inspect()
}

func TestALassoStatesItsRenaming(t *testing.T) {
	p := openProperty(t, theory(t, "fading"), "can_stay_alert")
	p.click(".steps button:last-child", "")
	p.expect(".loop", "with #2 in place of #1")
	p.expect(".step .belief", "Fresh(#2)")
}

func TestAProgramShowsWhereItIs(t *testing.T) {
	p := openProperty(t, parsed(t, `fluent Read(p: 1..2), Written(p: 1..2)
action read(p) { add Read(p) }
action write(p) { add Written(p) }
program both { parallel p: 1..2 {
  do read(p)
  do write(p)
} }
init Read = {} & Written = {}
property never of both: AG holds(!Written(1))`), "never")
	p.expect(".thread", "thread p = 1: do read(p)")
	p.press(kb.ArrowRight)
	p.expect(".thread", "thread p = 1: do write(p)")
	p.expect(".step .quoted", "line 6")
	p.expect(".thread", "thread p = 2: do read(p)")
	p.inspect()

	p = openProperty(t, theory(t, "pump"), "naive_ends")
	p.press(kb.ArrowRight)
	p.expect(".place", "step 1 of 1") // a stay has no number, as in the text
	p.expect(".step", "stays here for ever")
	p.expect(".remarks", "The program waits at line 18")
	p.expect(".unlisted", "The hidden actions (fail)")
}

func TestOneMoveWithSeveralAimsNamesThem(t *testing.T) {
	p := openProperty(t, theory(t, "jugs"), "every_amount")
	p.expect(".branch", "fill(Small), to show EF holds(sum(j. Level(j)) = 1)")
	p.phone()
	p.paste("property=every_amount&step=1&branches=7")
	p.expect(".step h3", "This step is one of (8)")
	if !evaluate[bool](p, `document.querySelector(".branches [aria-pressed=true]").getBoundingClientRect().bottom <
		document.querySelector(".branches").getBoundingClientRect().bottom + 1`) {
		p.Error("the branch taken is out of view")
	}
}

func TestAGroundActionHasNoOther(t *testing.T) {
	p := openProperty(t, parsed(t, `fluent On(l: 1..2)
action light(l) { add On(l) }
init On = {}
property lit: [light(1)] [light(_)] holds(On(1))`), "lit")
	if p.count(".cases") > 0 {
		t.Error("light(1) is said to have others")
	}
	p.press(kb.ArrowRight)
	p.expect(".cases", "Any other light(_)")
}
