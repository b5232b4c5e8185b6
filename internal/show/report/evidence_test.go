package report

import (
	"bufio"
	"strings"
	"testing"

	"ken.example/ken/result"
)

func TestAStayBesideAnEventIsABranch(t *testing.T) {
	event := result.Move{Action: "e", Event: true, Outcomes: []result.Outcome{{To: 1}}}
	e := &result.Evidence{Kind: result.Branching, Starts: []int{0}, Nodes: []result.Node{{Moves: []result.Move{event}, Stays: new(0)}, {}}}
	var text strings.Builder
	p := &page{out: bufio.NewWriter(&text)}
	p.story(e, false, "")
	if err := p.out.Flush(); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"├─ 1. event e", "└─ 2. " + staysOnce, "the same belief as at the start"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in\n%s", want, text.String())
		}
	}
}

func TestExhaustionNamesOnlyTheKindsOfStepThatThereAre(t *testing.T) {
	move, event, choice := result.Move{Action: "a"}, result.Move{Action: "e", Event: true}, result.Move{Chooses: new(result.Binding)}
	for want, moves := range map[string][]result.Move{
		"here there is no move": {choice},
		"here there is no move, and any other event leads where one below does": {event, choice},
		"any other move from here leads where one below does":                   {move, choice},
		"any other move or event from here leads where one below does":          {move, event},
	} {
		if got := Exhaustion(result.AnyStep, &result.Node{Moves: moves}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
