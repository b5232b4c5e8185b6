package page_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func parseBase(t *testing.T, name, text string) *ken.Base {
	return must.Get(ken.ParseBase(name, []byte(text)))(t)
}

func openDerived(t *testing.T, base *ken.Base, options ken.DeriveOptions) tab {
	return open(t, must.Get(base.Derive(t.Context(), options))(t), base)
}

func TestAbsentAtomsAndLongNames(t *testing.T) {
	const seat = `"<http://example.org/hall#b>"`
	program := parseBase(t, "seats.dl", ".decl seat, taken, free(s: symbol)\nseat("+seat+").\nfree(s) :- seat(s), !taken(s).")
	p := openDerived(t, program, ken.DeriveOptions{Goal: "free(" + seat + ")"})
	p.expect(".fact.doubted", "taken("+seat+")")
	p.expect(".timeline .absent", "absent: taken(\"<…\u2060b>\")")
	p.expect(".table-notes", "… stands for http://example.org/hall#")
	p.expect(".inferred", "seat("+seat+")")
	p.inspect()
}

func TestWhyNotAndMatches(t *testing.T) {
	program := parseBase(t, "/home/someone/seats.dl", ".decl taken, free, sit(s: symbol)\ntaken(\"<b>\").\nfree(\"<b>\") :- !taken(_).\nsit(s) :- free(s).")
	p := openDerived(t, program, ken.DeriveOptions{Goal: `sit("<b>")`})
	p.expect(".misses .misses li", `seats.dl:3 is blocked by taken("<b>"), a fact at seats.dl:2`)
	if evaluate[bool](p, `document.documentElement.outerHTML.includes("someone")`) {
		t.Error("the page shows the input's folder")
	}
	p.click(".misses .link", "seats.dl:3")
	p.expect(".source [aria-current]", "!taken(_)")
	p.inspect()

	p = open(t, must.Get(program.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: `taken(_)`}))(t), program)
	p.expect(".matches li", `taken("<b>")`)
}

func TestCountermodel(t *testing.T) {
	p := openDerived(t, parseBase(t, "sat.cnf", "1 2 0\n-1 0\n"), ken.DeriveOptions{})
	p.expect("main p", "The knowledge base is satisfiable")
	p.expect("div:has(> h3)", "truex2\nfalsex1")
}

func TestWhatALimitLeavesKnown(t *testing.T) {
	p := open(t, &result.Derivation{
		Header: result.NewHeader("derive", "chain.kb"), Result: result.Unsettled, Goal: "D", Reason: "out of time", Cells: 3, CellsAtLeast: 2, AtLeast: 7,
	}, base(t, "chain"))
	p.expect("main p", "The goal follows, but no derivation in 3 cells has been found")
	p.expect("main p", "at least 2 cells. With 3 cells it needs at least 7 steps")
}
