package whynot_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func randomFormula(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(3) == 0 {
		return string(rune('A' + r.IntN(6)))
	}
	return "(" + randomFormula(r, depth-1) + []string{" & ", " & ", " -> ", " | "}[r.IntN(4)] + randomFormula(r, depth-1) + ")"
}

// plainClosure applies modus ponens and conjunction introduction until nothing changes.
func plainClosure(b *kb.Base) map[string]bool {
	held := map[string]bool{}
	for range b.Formulas {
		for i, f := range b.Formulas {
			switch text := b.Text(kb.ID(i)); {
			case f.Op == kb.Implies && held[text] && held[b.Text(f.Left)]:
				held[b.Text(f.Right)] = true
			case f.Op == kb.And && held[b.Text(f.Left)] && held[b.Text(f.Right)], slices.Contains(b.Known, kb.ID(i)):
				held[text] = true
			}
		}
	}
	return held
}

func TestGroundExplanationsAreTrue(t *testing.T) {
	misses := 0
	for seed := range uint64(5 * seeds) {
		r := rand.New(rand.NewPCG(seed, 0))
		lines := []string{randomFormula(r, 0), randomFormula(r, 1)}
		for range 5 {
			lines = append(lines, randomFormula(r, 1)+" -> "+randomFormula(r, 1))
		}
		b := must.Get(kbfile.Read(t.Context(), &source.File{Name: "k.kb", Text: strings.Join(lines, "\n")}, randomFormula(r, 1), nil))(t)
		inferences := must.Get(b.Inferences(t.Context()))(t)
		follows, assumed := b.Missing(inferences)
		if follows {
			continue
		}
		held := plainClosure(b)
		var check func(result.Cause)
		check = func(c result.Cause) {
			if held[c.Formula] {
				t.Errorf("seed %d: %s follows", seed, c.Formula)
			}
			for _, m := range c.Misses {
				misses++
				if slices.ContainsFunc(m.Given, func(given string) bool { return !held[given] }) ||
					m.By == "" && !strings.Contains(lines[m.Rule.Line-1], c.Formula) {
					t.Errorf("seed %d: %+v is no miss of %s", seed, m, c.Formula)
				}
				check(*m.Premise)
			}
		}
		for _, c := range whynot.Ground(t.Context(), b, inferences, assumed).Causes {
			check(c)
		}
	}
	if misses < seeds {
		t.Errorf("only %d misses", misses)
	}
}
