package page_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestCases(t *testing.T) {
	p := openDerived(t, base(t, "cases"), ken.DeriveOptions{})
	p.expect("main p", "at most 3 overwrites on a branch")
	p.expect(".case:nth-of-type(2) .name", "Case A is true, B is false")
	p.expect(".case:nth-of-type(2) .branch-end", "after 4 steps and 3 overwrites")
	if before, within := p.count(".case-tree > div > .inference .overwrite"), p.count(".case:nth-of-type(2) .overwrite"); before != 1 || within != 2 {
		t.Errorf("%d and %d overwrites are marked on a branch", before, within)
	}
	// The text report has the same order.
	cells := evaluate[[]string](p, `[...document.querySelectorAll(".case:nth-of-type(1) .cell")].map(n => n.textContent)`)
	if want := []string{"A", "B", "B -> C", "B", "C", "B"}; !slices.Equal(cells, want) {
		t.Errorf("the cells are %q, want %q", cells, want)
	}

	const current = ".inference:has([aria-current])"
	p.tabTo(".case:nth-of-type(2) .number", "3")
	p.press(kb.Enter)
	p.expectFocus(".number[aria-current]", "3")
	p.expectAddress("branches=1&step=3")
	p.reload()
	p.expect(current, "read A -> C")
	p.inspect()

	p.phone()
	p.tap(".case:nth-of-type(3) .inference", "elim")
	p.expectAddress("branches=2&step=4")
	p.back()
	p.expect(current, "read A -> C")
}

func TestEachBranchOfAWitnessNamesItsCase(t *testing.T) {
	cases := base(t, "cases")
	p := open(t, must.Get(must.Get(cases.WithCells(2))(t).Check(t.Context(), ken.CheckOptions{Properties: []string{"derivable"}}))(t), cases)
	p.click(".forward", "")
	p.click(".branch", "case A is false, B is true")
	p.expect(".action", "case A is false, B is true")
}

func TestALargeTreeIsBuiltAsItIsRead(t *testing.T) {
	read := result.DerivationStep{Rule: "read", Writes: []string{"A"}, Overwrites: []string{}}
	split := func(formula string, then []result.DerivationStep) []result.DerivationStep {
		return []result.DerivationStep{{
			Rule: "split", Writes: []string{formula}, Overwrites: []string{}, Outcomes: [][]bool{{true}, {false}}, Cases: [][]result.DerivationStep{then, then},
		}}
	}
	p := open(t, &result.Derivation{
		Header: result.NewHeader("derive", "cases.kb"), Result: result.Derived, Classical: true, Goal: "A", Cells: 3, Steps: 252, Size: 1003,
		Derivation: split("B", split("C", slices.Repeat([]result.DerivationStep{read}, 250))),
	}, base(t, "cases"))
	if rows := p.count(".inference"); rows != 3 {
		t.Errorf("%d steps are built", rows)
	}
	p.tabTo("summary", "C is false(250 steps)")
	p.press(kb.Enter)
	p.expectAddress("branches=0.1&step=2")
	p.click(".page-of button", "Later steps")
	p.expectFocus(".number[aria-current]", "203")
	p.reload()
	p.expect(".case[open] .case[open] [aria-current]", "203")
	p.expect(".branch-end", "after 252 steps")
}
