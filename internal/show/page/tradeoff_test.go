package page_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// expectLegibleChart checks that no text of the chart covers another, or is cut off.
func (p tab) expectLegibleChart() {
	p.Helper()
	faults := evaluate[[]string](p, `{
		const chart = document.querySelector(".scroll > .chart"), all = chart.getBoundingClientRect();
		const texts = [...chart.querySelectorAll("text")].map(node => ({words: node.textContent, box: node.getBoundingClientRect()}));
		const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		texts.filter(({box}, i) => box.left < all.left || box.right > all.right || box.top < all.top || texts.slice(0, i).some(other => meet(box, other.box))).map(text => text.words)
	}`)
	if len(faults) > 0 {
		p.Errorf("overlapping or cut off: %q", faults)
	}
}

func TestTradeoff(t *testing.T) {
	rules := base(t, "business-rules")
	p := open(t, must.Get(rules.Tradeoff(t.Context(), ken.TradeoffOptions{All: true}))(t), rules)
	p.expect("main p", "With 27 cells nothing is overwritten")
	p.expect(".value.overwrites", "59\n50\n49")
	p.expect(".value.plain", "31\n27\n27")
	p.inspect()
	for _, resize := range []func(){p.desktop, p.phone} {
		resize()
		p.expectLegibleChart()
		if values := p.count(".value"); values != 2*25 {
			t.Errorf("%d values", values)
		}
	}
	p.swipe(".scroll:has(> .chart)", -120, 0)
	p.waitFor(`document.querySelector(".scroll:has(> .chart)").scrollLeft > 0`)
}

func TestLongCurve(t *testing.T) {
	rules := chain(t, "rules", 500)
	p := open(t, must.Get(rules.Tradeoff(t.Context(), ken.TradeoffOptions{All: true}))(t), rules)
	p.expect("p.soft", "one point in 50 is shown. The CSV and the JSON have all 1,000")
	p.phone()
	p.expect(".value.overwrites", "2,000")
	p.expect(".value.overwrites", "1,001")
	p.expect("p.soft", "of the 22 points. The table has them all")
	p.expectLegibleChart()
}

func TestUnprovedPoints(t *testing.T) {
	p := open(t, &result.Tradeoff{
		Header: result.NewHeader("tradeoff", "chain.kb"), Goal: "D", Reason: "out of time", CellsAtLeast: 2, StepsAtLeast: 9,
		Curve: []result.Point{
			{Cells: 3, Steps: 900, WithOverwrites: 1797, AtLeast: 12},
			{Cells: 4, Steps: 11, WithOverwrites: 18, AtLeast: 10},
			{Cells: 5, Steps: 9, WithOverwrites: 13, AtLeast: 9, Optimal: true},
		},
	}, base(t, "chain"))
	p.expect("main p", "at least 2 cells and at least 9 steps")
	p.expect(".numbers", "12 to 900")
	p.phone()
	for _, values := range []string{"≤ 900\n≥ 12", "≤ 11\n≥ 10"} {
		p.expect(".value.plain", values)
	}
	p.expectLegibleChart()
}
