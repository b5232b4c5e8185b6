package page_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func TestTradeoff(t *testing.T) {
	rules := base(t, "business-rules")
	p := open(t, must.Get(rules.Tradeoff(t.Context(), ken.TradeoffOptions{}))(t), rules)
	p.expect(".chart rect title", "3 cells: 59 steps")
	p.expect(".chart rect title", "27 cells: 27 steps")
	p.expect(".chart .legend", "without overwrites")
	p.inspect()
}

func TestLongCurve(t *testing.T) {
	chain := must.Get(ken.ParseBase("chain.dl", []byte(".decl n(x: number)\nn(0).\nn(x + 1) :- n(x), x < 500.")))(t)
	p := open(t, must.Get(chain.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: "n(500)", All: true}))(t), chain)
	p.expect("p", "and needs 2 cells")
	p.expect(".chart rect title", "1,001 cells: 1,001 steps")
	p.expect("p.soft", "22 of 1,000 rows")
	p.inspect()
}
