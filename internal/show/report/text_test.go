package report

import (
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/result"
)

// expectText compares the text of a result with lines that start after a line break.
func expectText(t *testing.T, r result.Result, want string) {
	t.Helper()
	if got := textOf(t, r, Style{}); "\n"+got != want {
		t.Errorf("got\n%swant%s", got, want)
	}
}

func textOf(t *testing.T, r result.Result, style Style) string {
	t.Helper()
	var out strings.Builder
	if err := Text(&out, r, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// belief takes the known facts and then each alternative, with spaces between facts.
func belief(known string, alternatives ...string) result.Belief {
	b := result.Belief{Known: strings.Fields(known)}
	for _, facts := range alternatives {
		b.Alternatives = append(b.Alternatives, strings.Fields(facts))
	}
	return b
}

func move(action string, to int) []result.Move {
	return []result.Move{{Action: action, Outcomes: []result.Outcome{{To: to}}}}
}

func yesOrNo(yes, no int) []result.Outcome {
	return []result.Outcome{{Sensed: []bool{true}, To: yes}, {Sensed: []bool{false}, To: no}}
}

func refuted(kind result.EvidenceKind, nodes ...result.Node) *result.Check {
	evidence := &result.Evidence{Kind: kind, Starts: []int{0}, Nodes: nodes}
	return &result.Check{Properties: []result.Property{{Name: "p", Formula: "φ", Verdict: result.False, Reason: "searched", Evidence: evidence}}}
}

func TestABeliefIsWhatIsKnownAndItsAlternatives(t *testing.T) {
	b := belief("At(?1)", "", "Heavy(?1) Big(#1)")
	b.Names = []string{"#1"}
	expectText(t, &result.Situation{Steps: 1, Worlds: 2, Belief: b, Goal: result.NotKnown}, `
2 worlds after 1 step
   known      At(?1)
   either     nothing more
   or         Heavy(?1), Big(#1)
   where      ?1, ?2… are unknown individuals: distinct, and no constant nor #1
   goal       unknown
`)
}

func TestALargeBeliefIsWrappedAndCut(t *testing.T) {
	b := belief("", "A", "B", "C", "D", "E", "F", "G", "H", "I")
	b.Omitted = 2000
	for i := range maxFacts + 5 {
		b.Known = append(b.Known, fmt.Sprintf("P(Item%d)", i))
	}
	got := textOf(t, &result.Situation{Belief: b}, Style{})
	for line := range strings.Lines(got) {
		if len([]rune(strings.TrimSuffix(line, "\n"))) > pageWidth {
			t.Errorf("too long: %s", line)
		}
	}
	if !strings.Contains(got, "… and 5 more\n") || !strings.HasSuffix(got, "or         H\n   or         … 2,001 more worlds\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAStepShowsOnlyWhatChanged(t *testing.T) {
	for _, c := range []struct {
		name          string
		before, after result.Belief
		want          string
	}{
		{"nothing", belief("P"), belief("P"), "nothing changes"},
		{"facts", belief("P Q"), belief("Q R"), "now true   R\n   now false  P"},
		{"doubt", belief("P"), belief("", "", "P"), "now unsure P\n   worlds     2, from 1"},
		{"learning", belief("", "P", "Q"), belief("P"), "now true   P\n   now false  Q\n   worlds     1, from 2"},
		{"only the combinations", belief("", "P", "Q"), belief("", "", "P Q"), "either     every fact is false\n   or         P, Q"},
		{"renumbered individuals", belief("P(?1)"), belief("P(?2) Q"), "now true   Q"},
	} {
		t.Run(c.name, func(t *testing.T) {
			step := &result.Attempt{
				Result: result.Done, Action: "act", Before: result.Situation{Belief: c.before}, Situation: result.Situation{Steps: 1, Belief: c.after},
			}
			expectText(t, step, "\n1. act\n   "+c.want+"\n")
		})
	}
}

func TestATraceSaysALastingAtomOnce(t *testing.T) {
	safe := []result.Claim{{Formula: "holds(Safe)", Holds: true}}
	expectText(t, refuted(result.Trace,
		result.Node{Belief: belief("Safe"), Atoms: safe, Moves: move("load", 1)},
		result.Node{Belief: belief("Safe Full"), Atoms: safe, Moves: move("shake", 2)},
		result.Node{Belief: belief("Full", "Broken", "Safe"), Atoms: []result.Claim{{Formula: "holds(Safe)", World: []string{"Broken"}}}},
	), `

false   p: φ
        searched; a counterexample in 2 steps:
        here and for the next step, holds(Safe) is true
        1. load
           now true   Full
        2. shake
           now unsure Broken, Safe
           worlds     2, from 1
           here holds(Safe) is false, because of the world with Broken

1 false
`)
}

func TestALongTraceIsCut(t *testing.T) {
	nodes := make([]result.Node, maxSteps+2)
	for i := range nodes[1:] {
		nodes[i].Moves = move("tick", i+1)
	}
	got := textOf(t, refuted(result.Trace, nodes...), Style{})
	if strings.Count(got, ". tick") != maxSteps || !strings.Contains(got, "the rest is in the JSON of this result") {
		t.Errorf("got\n%s", got)
	}
}

func TestALassoSaysWhereItLoops(t *testing.T) {
	back := move("swap(#2)", 1)
	back[0].Outcomes[0].Renaming = map[string]string{"#2": "#1"}
	expectText(t, refuted(result.Lasso, result.Node{Moves: move("take(#1)", 1)}, result.Node{Belief: belief("Has(#1)"), Moves: back}), `

false   p: φ
        searched; a counterexample that loops, in 2 steps:
        1. take(#1)
           now true   Has(#1)
        2. swap(#2)
           the same belief as after step 1, with #2 in place of #1, and so on for ever

1 false
`)
}

func TestAPathMayStayAtADeadEnd(t *testing.T) {
	expectText(t, refuted(result.Lasso,
		result.Node{Moves: move("halt", 1)},
		result.Node{Stays: new(2)},
		result.Node{Exhausts: []string{"-"}, Stays: new(2)},
	), `

false   p: φ
        searched; a counterexample that loops, in 1 step:
        1. halt
           nothing changes
        here there is no move
        and the path stays here for ever

1 false
`)
}

func TestBranchingEvidenceIsATree(t *testing.T) {
	expectText(t, refuted(result.Branching,
		result.Node{
			Belief: belief("", "", "P"), Shows: "[-] ψ", Exhausts: []string{"-"},
			Moves: append([]result.Move{{Action: "look", Outcomes: yesOrNo(1, 2)}}, move("wait", 0)...),
		},
		result.Node{Belief: belief("P"), Shows: "<drop> true", Moves: move("drop", 2)},
		result.Node{Claims: []result.Claim{{Formula: "EF holds(P)"}}},
	), `

false   p: φ
        searched; by cases:
        to show: [-] ψ
        any other move from here leads where one below does
        ├─ 1. look=true
        │     now true   P
        │     worlds     1, from 2
        │     to show: <drop> true
        │  2. drop
        │     now false  P
        │     here EF holds(P) is false, which rests on the graph from here on
        ├─ 3. look=false
        │     the same belief as after step 2; go on from there
        └─ 4. wait
              the same belief as at the start; go on from there

1 false
`)
}

func TestAReasonerGainsAndLosesFormulas(t *testing.T) {
	check := refuted(result.Trace, result.Node{Belief: belief("A B"), Moves: move("mp: C, overwriting A", 1)}, result.Node{Belief: belief("B C")})
	check.File, check.Cells = "k.kb", 2
	if got := textOf(t, check, Style{}); !strings.Contains(got, "gains      C\n           loses      A\n           keeps      B\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAPlanHasOnlyActionsAndComments(t *testing.T) {
	expectText(t, &result.Plan{Result: result.Planned, Plan: []string{"open", "go(In)"}, Steps: 2, Optimal: true, Goal: "At(In)\n& Open"}, `
; a plan of 2 steps, and none is shorter
open
go(In)
; planned with --goal At(In)
; planned with --goal & Open
`)
}

func TestAPolicyWritesASharedBranchOnce(t *testing.T) {
	expectText(t, &result.Plan{Result: result.Planned, Steps: 4, Policy: []result.PolicyNode{
		{Action: "walk", Outcomes: []result.Outcome{{To: 1}}},
		{Action: "look", Outcomes: yesOrNo(2, 3)},
		{Action: "mop", Outcomes: []result.Outcome{{To: 3}}},
		{Action: "park", Outcomes: []result.Outcome{{To: 4}}},
		{},
	}}, `
a policy of at most 4 steps, not proved shortest
1:    walk
      look
      if true, go to 2; if false, go to 3
2:    mop
      go to 3
3:    park
      done
`)
}

func TestADerivationKeepsEachFormulaInItsCell(t *testing.T) {
	expectText(t, &result.Derivation{
		Result: result.Derived, Goal: "C", Cells: 2, CellsAtLeast: 2, Steps: 3, Size: 4, Overwrites: 1, Minimized: "steps", Optimal: true,
		Derivation: []result.DerivationStep{
			{Rule: "read", Writes: []string{"A"}},
			{Rule: "split", Writes: []string{"B"}, Outcomes: [][]bool{{true}, {false}}, Cases: [][]result.DerivationStep{
				{{Rule: "mp", Writes: []string{"C"}, Overwrites: []string{"A"}}},
				{{Rule: "mp", Writes: []string{"C"}, Overwrites: []string{"B"}}},
			}},
		},
	}, `
derived C in 3 steps on the longest branch and 4 steps in all, with 2 cells and at most 1 overwrite on a branch
no fewer cells work, and with that memory none is shorter

step  rule    writes  over    memory
   1  read    A               [A]
   2  split   B               2 cases
├─ case B is true  [A] [B]
│    3  mp      C       A       [C] [B]
└─ case B is false  [A] [B is false]
     3  mp      C       B       [A] [C]
`)
}

func TestATrueFormulaIsSaidToBeTrueBesideAFalseOne(t *testing.T) {
	step := result.DerivationStep{Rule: "elim", Writes: []string{"A", "B"}, Outcomes: [][]bool{{true, false}}}
	text := textOf(t, &result.Derivation{Result: result.Derived, Derivation: []result.DerivationStep{step}}, Style{})
	if !strings.Contains(text, "A is true, B is false") {
		t.Errorf("got %s", text)
	}
}

func TestAnUnprovedPointOfACurveIsMarked(t *testing.T) {
	curve := &result.Tradeoff{Goal: "G", Reason: "out of time", Curve: []result.Point{
		{Cells: 2, Steps: 10, WithOverwrites: 40, AtLeast: 7},
		{Cells: 3, Steps: 5, WithOverwrites: 6, Optimal: true, AtLeast: 5},
	}}
	expectText(t, curve, `
deriving G
cells    steps  with overwrites  █ steps  ░ overwrites
    2     ≤ 10               40  ██████████░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░  at least 7
    3        5                6  █████░

incomplete: out of time
`)
	var out strings.Builder
	if err := CSV(&out, curve); err != nil || out.String() != "cells,steps,with_overwrites,optimal,at_least\n2,10,40,false,7\n3,5,6,true,5\n" {
		t.Errorf("the CSV (%v) is\n%s", err, &out)
	}
}

func TestColourIsOnlyOnRequest(t *testing.T) {
	query := &result.Query{Known: result.KnownFalse, Worlds: 1200}
	expectText(t, query, "\nknown false: it holds in 0 of 1,200 worlds\n")
	if got := textOf(t, query, Style{Colour: true}); !strings.HasPrefix(got, "\x1b[31mknown false\x1b[0m: it") {
		t.Errorf("got %q", got)
	}
}
