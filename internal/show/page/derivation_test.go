package page_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

func TestTimeline(t *testing.T) {
	p := openDerivation(t, base(t, "business-rules"))
	p.click(".timeline tbody tr:nth-child(3)", "")
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.expect(".place", "step 4 of 31")
	p.expect(".timeline tbody tr:last-child .written", "N & C")
	p.inspect()
}

func TestCases(t *testing.T) {
	p := openDerivation(t, base(t, "cases"))
	p.expect(".case summary", "B is false")
	p.inspect()
}

func TestAbsentAtoms(t *testing.T) {
	program := must.Get(ken.ParseBase("seats.dl", []byte(".decl seat, taken, free(s: symbol)\nseat(\"<b>\").\nfree(s) :- seat(s), !taken(s).")))(t)
	p := open(t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `free("<b>")`}))(t), program)
	p.expect(".fact.doubted", `taken("<b>")`)
	p.expect(".timeline .absent", `absent: taken("<b>")`)
	p.inspect()
}

func TestWhyNotAndMatches(t *testing.T) {
	program := must.Get(ken.ParseBase("/home/someone/seats.dl", []byte(".decl taken, free, sit(s: symbol)\ntaken(\"<b>\").\nfree(\"<b>\") :- !taken(_).\nsit(s) :- free(s).")))(t)
	p := open(t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `sit("<b>")`}))(t), program)
	p.expect(".misses .misses li", `seats.dl:3 is blocked by taken("<b>"), a fact at seats.dl:2`)
	if evaluate[bool](p, `document.documentElement.outerHTML.includes("someone")`) {
		t.Error("the page shows the input's folder")
	}
	p.inspect()
	p = open(t, must.Get(program.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: `taken(_)`}))(t), program)
	p.expect(".fact", `taken("<b>")`)
}

func TestLongDerivation(t *testing.T) {
	chain := "a0\ngoal a5000\n"
	for i := range 5000 {
		chain += fmt.Sprintf("a%d -> a%d\n", i, i+1)
	}
	p := openDerivation(t, must.Get(ken.ParseBase("chain.kb", []byte(chain)))(t))
	p.click("input[type=range]", "")
	p.expect(".place", "of 10,001")
	if p.expect(".written", "a25"); p.count("*") > 10_000 {
		t.Errorf("%d elements", p.count("*"))
	}
}
