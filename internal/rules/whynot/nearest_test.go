package whynot_test

import (
	"slices"
	"testing"

	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

// As in EL reasoning, the rule for existentials could conclude any subsumption, but only of a class that is one.
const ontology = `.decl class(c: symbol) .decl told, sub(c: symbol, d: symbol) .decl some, link(c: symbol, r: symbol, d: symbol)
sub(c, "thing"), sub(c, c) :- class(c).
sub(e, y) :- some(y, r, d), link(e, r, c), sub(c, d).
sub(c, e) :- sub(c, d), told(d, e).
class("cat"). class("tail"). class("crab"). link("cat", "has", "tail"). some("tailed", "has", "tail"). told("lobster", "crustacean").`

func TestARuleThatHardlyAppliesIsLeftOut(t *testing.T) {
	q := must.Get(datalog.Read(t.Context(), &source.File{Name: "p.dl", Text: ontology}, `sub("cat", "crab")`, nil))(t)
	why := q.WhyNot(t.Context(), horn.NewModel(q.Program))
	if misses := why.Causes[0].Misses; len(misses) != 1 || misses[0].Premise.Formula != `told(_, "crab")` {
		t.Errorf("got %+v", misses)
	}
	if !slices.Equal(why.Facts, []string{`told("cat", "crab")`}) {
		t.Errorf("missing %q", why.Facts)
	}
}
