package page_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestAnAbstractionIsExplained(t *testing.T) {
	factory := theory(t, "factory-unknown-item")
	options := ken.CheckOptions{Properties: []string{"can_clear", "one_item_a_place"}}
	p := open(t, must.Get(factory.Check(t.Context(), options))(t), factory)
	p.expect(".method", "A tried name is lucky if")
	p.expect(".start", "unknown individuals")
	p.click(".menu button", "one_item_a_place")
	p.expect(".method", "That is the offline graph")
	p.inspect()

	openPlan(t, factory, "Empty").expect(".method", "A tried name is lucky if")
}

func TestOtherMethodsAreExplained(t *testing.T) {
	p := open(t, &result.Check{Header: result.NewHeader("check", ""), Properties: []result.Property{
		{Name: "sets", Verdict: result.True, Reason: "settled", Engine: result.Symbolic, Certified: true},
		{Name: "alike", Verdict: result.True, Reason: "settled", Engine: result.Explicit, Symmetry: []string{"Lamp"}},
	}}, parsed(t, longCount))
	p.expect(".method", "decision diagrams")
	p.expect(".method", "is the certificate")
	p.click(".menu button", "alike")
	p.expect(".method", "interchangeable (Lamp)")
}

func TestGrowthIsExplained(t *testing.T) {
	p := openCheck(t, parsed(t, `rigid Secret(x)
fluent Counted
action up(x) { when Secret(x) { add Counted } }
action down(x) { when Secret(x) { del Counted } }
init count(Secret) = 1 & !Counted
property can_count_down: AG EF holds(!Counted)`))
	p.expect("main", "The beliefs keep growing")
}
