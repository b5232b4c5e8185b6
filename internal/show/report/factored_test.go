package report

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func numbered(format string, first, last int) []string {
	return seq.Map(seq.Range(first, last+1), func(n int) string { return fmt.Sprintf(format, n) })
}

// cave is a belief in which one of the cells from some first to 40 has gold.
func cave(first int, free []string, more ...result.Constraint) result.Situation {
	gold := numbered("Gold(%d)", first, 40)
	one := result.Constraint{Text: fmt.Sprint("one from ", first), Terms: seq.Map(gold, func(fact string) []string { return []string{fact} }), Least: 1, Most: 1}
	s := result.Situation{Belief: result.Belief{
		Known: append(numbered("Next(%[1]d, %[1]d)", 1, 40), "At(1)"), Unsure: append(gold, "Pit(1)", "Pit(2)"),
		Free: free, Constraints: append(more, one), Worlds: new(big.Int).Lsh(big.NewInt(1), uint(71-first)),
	}}
	s.SetWorlds(s.Belief.Worlds)
	return s
}

func TestAFactoredBeliefTakesFewLines(t *testing.T) {
	start := cave(1, []string{"Pit(1)", "Pit(2)"})
	breeze := cave(31, nil, result.Constraint{Text: "Pit(1) | Pit(2)", Terms: [][]string{{"Pit(1)"}, {"Pit(2)"}}, Least: 1, Most: 2})
	expectText(t, &start, `
about 1.2e21 worlds after 0 steps
   known      Next(1, 1), Next(2, 2), Next(3, 3), … 37 more of Next, At(1)
   free       Pit(1), Pit(2)
   such that  one from 1
`)
	expectText(t, &result.Told{Result: result.Done, Formula: "φ", Before: start, Situation: breeze}, `
told φ
   now false  Gold(1) … Gold(30)
   now known  Pit(1) | Pit(2)
   worlds     1,099,511,627,776, from about 1.2e21
`)
	expectText(t, &result.Undo{Undone: "look", Before: breeze, Situation: start}, `
undid look
   now unsure Gold(1) … Gold(30)
   now free   Pit(1), Pit(2)
   now known  one from 1
   worlds     about 1.2e21, from 1,099,511,627,776
`)
	expectText(t, &result.Undo{Undone: "wait", Before: start, Situation: start}, `
undid wait
   nothing changes
`)

	var dot strings.Builder
	const want = `more of Next\lAt(1)\lfree Pit(1), Pit(2)\lone from 1\l"`
	if err := DOT(&dot, &result.Drawing{States: []result.DrawnState{{Belief: start.Belief}}}); err != nil || !strings.Contains(dot.String(), want) {
		t.Errorf("%s should have %s: %v", dot.String(), want, err)
	}
}
