package describe_test

import (
	"fmt"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func TestThreads(t *testing.T) {
	do := func(line int) theory.Command { return &theory.Do{Line: line} }
	never := &theory.Test{Cond: theory.Known{Formula: theory.Bool(false)}, Line: 9}
	parallel := func(threads ...theory.Command) theory.Sequence {
		return theory.Sequence{&theory.Parallel{Threads: threads}, do(8)}
	}
	over := theory.Sequence{}
	for want, left := range map[string]theory.Command{
		"[{ [1]}]":                       theory.Sequence{do(1), do(2)},
		"[{ [1 2]}]":                     theory.Sequence{theory.Choose{do(2), do(1), do(2)}, do(3)},
		"[{ [1 3]}]":                     theory.Sequence{&theory.Repeat{Body: do(1)}, do(3)},
		"[{ [4]}]":                       theory.Sequence{&theory.Repeat{Body: do(4)}, never, do(5)},
		"[{ [1 2 3]}]":                   theory.Sequence{theory.Choose{theory.Sequence{&theory.Repeat{Body: do(1)}}, do(2)}, do(3)},
		"[{ [2 3]}]":                     theory.Sequence{theory.Choose{over, do(2)}, do(3)},
		"[{1 [1]} {2 []} { [8]}]":        parallel(&theory.Repeat{Body: do(1)}, over),
		"[{1 []} {2 [2]}]":               parallel(over, do(2)),
		"[{ [8]}]":                       parallel(over, over),
		"[{1 [1]} {2, 1 [2]} {2, 2 []}]": parallel(do(1), parallel(do(2), over)),
	} {
		var places []string
		for _, thread := range describe.Threads(left) {
			places = append(places, fmt.Sprintf("{%s %d}", thread.Name, seq.Map(thread.Next, func(c result.Command) int { return c.Line })))
		}
		if got := fmt.Sprint(places); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBothArmsOfAConditionAreOneTest(t *testing.T) {
	cond := theory.Unless{Cond: theory.Known{Possible: true, Text: "Broken"}}
	arms := theory.Choose{&theory.Test{Cond: cond}, &theory.Test{Cond: theory.Unless{Cond: cond}}}
	if next := describe.Threads(arms)[0].Next; len(next) != 1 || next[0].Text != "test of possible(Broken)" {
		t.Errorf("got %v", next)
	}
}
