package reasoner

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

var limits = limit.Limits{}.WithDefaults()

func load(t *testing.T, text string, formulas ...string) *kb.Base {
	t.Helper()
	b, err := kbfile.Read(t.Context(), must.Get(source.Decode("test.kb", []byte(text)))(t), "", formulas)
	if err != nil {
		t.Fatalf("%v\nin\n%s\n%q", err, text, formulas)
	}
	return b
}

func checkAll(t *testing.T, b *kb.Base, cells int) *result.Check {
	t.Helper()
	return must.Get(Check(t.Context(), "test.kb", everyProperty(t, b), cells, limits))(t)
}

func everyProperty(t *testing.T, b *kb.Base) []Asked {
	t.Helper()
	return must.Get(Select("test.kb", b, nil, 0))(t)
}

// generator writes random text.
type generator struct{ *rand.Rand }

func seeded(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 4))} }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// third is a leaf beside the atoms A and B.
func (g generator) third() string { return g.pick("C", "C", "true", "false") }

func (g generator) formula(depth int, leaf func() string) string {
	switch {
	case depth == 0 || g.IntN(4) == 0:
		return leaf()
	case g.IntN(4) == 0:
		return "!" + g.formula(depth-1, leaf)
	}
	return "(" + g.formula(depth-1, leaf) + g.pick(" & ", " & ", " | ", " -> ", " -> ", " <=> ") + g.formula(depth-1, leaf) + ")"
}

// base writes some formulas and a goal.
func (g generator) base(header string, formulas, depth int, atoms ...string) string {
	atom := func() string { return g.pick(atoms...) }
	lines := []string{header, "goal " + g.formula(g.IntN(2), atom)}
	for range formulas {
		lines = append(lines, g.formula(depth, atom))
	}
	return strings.Join(lines, "\n")
}

func (g generator) query(b *kb.Base) string {
	attitude := func() string {
		return g.pick("believes(", "believes(", "disbelieves(") + b.Text(kb.ID(g.IntN(len(b.Formulas)))) + ")"
	}
	return g.pick("holds(", "holds(", "possible(") + g.formula(g.IntN(2), attitude) + ")"
}

func (g generator) temporal(b *kb.Base, depth int) string {
	if depth == 0 {
		return g.query(b)
	}
	operand := func() string { return g.temporal(b, depth-1) }
	switch g.IntN(10) {
	case 0:
		return "(" + operand() + g.pick(" & ", " | ", " -> ", " <=> ") + operand() + ")"
	case 1:
		return g.pick("E(", "A(") + operand() + " U " + operand() + ")"
	case 2:
		return fmt.Sprintf("(%s Z. %s %s Z)", g.pick("mu", "nu"), operand(), g.pick("& <->", "| [-]", "| <<->>"))
	case 3, 4:
		return g.pick("EX ", "EX^2 ", "AX ", "AF ", "EG ") + operand()
	}
	return g.pick("EF ", "EF ", "AG ", "AG ", "!", "ensure ") + operand()
}
