package page_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func openGraph(t *testing.T, theory *ken.Theory, options ken.GraphOptions) tab {
	return open(t, must.Get(theory.Graph(t.Context(), options))(t), theory)
}

// expectHere checks that the view and its map agree on one current state.
func (p tab) expectHere(number string) {
	p.Helper()
	got := evaluate[string](p, `[document.querySelector(".here"), ...document.querySelectorAll(".state[aria-current=true]")].map(n => n.textContent.split(" ").at(-1)).join()`)
	if got != number+","+number {
		p.Errorf("the heading and the map are at %s, want %s", got, number)
	}
}

// dot is the selector of a state on the map.
func dot(number string) string { return ".state:nth-child(" + number + " of .state)" }

func TestMovesLeadToTheirTargets(t *testing.T) {
	p := openGraph(t, theory(t, "links"), ken.GraphOptions{Draw: ken.MaxPageStates})
	p.expect(".extent", "The whole graph: 239 beliefs")
	p.expectHere("1")

	p.click(".way", "create(#1)")
	p.expectHere("2")
	p.tabTo(".way", "create(#2)")
	p.press(kb.Enter)
	p.expectFocus(".here", "Belief 3")
	p.tabTo(".way", "link(#2, #1)")
	p.press(" ")
	p.expectHere("5")
	p.expect(".way .gained", "Live(#3)")
	p.click(".way", "create(#3)")
	p.expectAddress("state=7")
	for range 2 {
		p.expectHere("7")
		p.expect(".arrival", "#3 is #1")
		p.expect(".belief .gained", "Live(#1)")
		p.reload()
	}

	p.click(".retrace", "")
	p.expectHere("5")
	p.click(".origin", "link(#1, #2)")
	p.expectHere("3")
	p.back()
	p.expectHere("5")
	p.forward()
	p.expectHere("3")
	p.paste("state=240&via=1.1.1")
	p.expectHere("1")

	p.tabTo(".state", "1")
	p.press(kb.ArrowRight, kb.ArrowRight, kb.ArrowRight, kb.ArrowDown, kb.Enter)
	p.expectHere("5")
	p.expectFocus(".state", "5")

	p.phone()
	// The map has no room for all its labels. It shows most of those from here, and cuts none.
	p.waitFor(`(() => {
		const box = document.querySelector(".viewport").getBoundingClientRect();
		const shown = [...document.querySelectorAll(".arrow-label:not(.cut)")].map(n => n.getBoundingClientRect());
		return shown.length >= 3 && shown.every(label => label.left > box.left - 3 && label.right < box.right + 3);
	})()`)
	p.tap(".way", "destroy(#1)")
	p.expectHere("2")
	p.tap(".retrace", "")
	p.expectHere("5")
}

func TestMap(t *testing.T) {
	p := openGraph(t, theory(t, "factory"), ken.GraphOptions{Draw: 30, Limits: ken.Limits{MaxStates: 100}})
	for _, state := range []string{"1", "2", "17", "30"} {
		p.paste("state=" + state)
		if fault := evaluate[string](p, `{
			const boxes = selector => [...document.querySelectorAll(selector)].map(n => n.getBoundingClientRect());
			const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
			const all = boxes(".arrow-label, .state");
			all.some((a, i) => all.slice(0, i).some(b => meet(a, b))) ? "a label overlaps" :
			boxes(".arrow-label.leaving").length !== boxes(".arrow.leaving").length ? "an arrow has no label" :
			!meet(...boxes(".viewport, .state[aria-current=true]")) ? "it is out of view" : ""
		}`); fault != "" {
			t.Errorf("at state %s, %s", state, fault)
		}
	}
	p.expect(".way.off", "leads off the map")
	p.inspect()

	// The page, and not the map, scrolls under a wheel or a finger.
	p.desktop()
	p.paste("state=1")
	const position = `[document.querySelector(".viewport").scrollTop, scrollY]`
	for _, scroll := range []func(){
		func() {
			x, y := p.centre(".viewport", "")
			wheel := input.SynthesizeScrollGestureParams{X: x, Y: y, YDistance: -80, GestureSourceType: "mouse"}
			must.Get(chromedp.Call(p.ctx, input.SynthesizeScrollGesture, wheel))(p)
		},
		func() { p.swipe(".viewport", 0, -80) },
	} {
		p.centre(".viewport", "")
		p.frame()
		before := evaluate[[2]float64](p, position)
		scroll()
		p.waitFor(`scrollY > %v`, before[1])
		if after := evaluate[[2]float64](p, position); after[0] != before[0] {
			t.Errorf("the map has scrolled from %v to %v", before[0], after[0])
		}
		p.phone()
	}
}

func TestATapPicksTheNearestState(t *testing.T) {
	p := openGraph(t, theory(t, "links"), ken.GraphOptions{Draw: 20})
	p.phone()
	const width = `document.querySelector(".viewport svg").clientWidth`
	p.tap(".map .control", "Fit")
	fitted := evaluate[int](p, width)
	if fitted > phoneWidth {
		t.Errorf("the whole map is %d wide", fitted)
	}
	for _, state := range []string{"6", "7", "8", "20"} {
		x, y := p.centre(dot(state), "")
		p.tapAt(x+8, y+3)
		p.expectHere(state)
	}
	if p.tap(".map .control", "+"); evaluate[int](p, width) <= fitted {
		t.Error("the map has not grown")
	}
}

func TestTheGraphFollowsTheStepperUntilAStateIsPicked(t *testing.T) {
	p := openCheck(t, theory(t, "fading"))
	p.click(".menu button", "can_stay_alert")
	p.click(".forward", "")
	p.expectHere("2")
	p.click(dot("4"), "")
	p.expectHere("4")
	p.reload()
	p.expectHere("4")
	p.click(".rejoin", "")
	p.expectHere("2")
	p.click(dot("4"), "")
	p.click(".back", "")
	p.expectHere("1")
}

func TestOutcomesEventsAndLines(t *testing.T) {
	door := parsed(t, `fluent Locked, Rung
action look { senses Locked }
action open { pre !Locked }
exogenous action ring { pre !Rung  add Rung }
program enter {
  do look
  do open
}
init !Rung & unknown Locked`)
	p := openGraph(t, must.Get(door.Under("enter"))(t), ken.GraphOptions{Draw: 20})
	p.expect(".quoted", "do look")
	p.expect(".way", "look=false at line 6")
	p.click(".way", "ring")
	p.expect(".arrival", "by the event ring")
	p.click(".way", "look=true")
	p.expect(".belief .gained", "Locked")
	p.expect(".picked", "The program waits at line 7")
	p.click(".retrace", "")
	p.click(".way", "look=false")
	p.click(".way", "open")
	p.expect(".way", "the program ends")
}

// A move would seem to make a fact false that only the worlds left out have.
func TestADrawnBeliefHasAllItsUnsureFacts(t *testing.T) {
	lots := parsed(t, "sort Lot = 1..60\nfluent Wins(l: Lot)\naction wait {}\ninit count(Wins) = 1")
	graph := must.Get(lots.Graph(t.Context(), ken.GraphOptions{Draw: 1}))(t)
	if b := graph.Drawing.States[0].Belief; b.Omitted == 0 || len(b.Unsure) != 60 {
		t.Errorf("with %d worlds left out, %d facts are unsure, want 60", b.Omitted, len(b.Unsure))
	}
}

func TestLongEvidenceIsOnTheMapWhereverItsStatesAre(t *testing.T) {
	counter := parsed(t, "fluent N: 0..200\naction up { pre N < 200  N := N + 1 }\ninit N = 0\nproperty low: AG holds(N < 150)")
	drawing := must.Get(counter.Check(t.Context(), ken.CheckOptions{Illustrate: true}))(t).Properties[0].Evidence.Drawing
	want := seq.Range(0, 151)
	for node := len(drawing.States); node < len(want); node++ {
		want[node] = result.NotDrawn
	}
	if !slices.Equal(drawing.Evidence, want) {
		t.Errorf("the nodes are at %v, want %v", drawing.Evidence, want)
	}
}

func TestHugeCounts(t *testing.T) {
	factory := theory(t, "factory")
	huge := new(big.Int).Lsh(big.NewInt(1), 2000)
	graph := must.Get(factory.Graph(t.Context(), ken.GraphOptions{Draw: 5, Limits: ken.Limits{MaxStates: 100}}))(t)
	graph.SetCounts(big.NewInt(1), huge, new(big.Int).Lsh(big.NewInt(1), 60))
	graph.Complete = true
	p := open(t, graph, factory)
	p.expect("h2", "About 1.1e602 beliefs and about 1.2e18 transitions")
	p.expect(".extent", "of about 1.1e602 found")

	check := must.Get(factory.Check(t.Context(), ken.CheckOptions{Properties: []string{"always_knows_what_shipped"}, Illustrate: true}))(t)
	check.Properties[0].SetStates(huge)
	open(t, check, factory).expect(".extent", "of about 1.1e602 found")
}
