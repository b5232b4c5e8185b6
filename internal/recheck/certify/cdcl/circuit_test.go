package cdcl

import (
	"math/rand/v2"
	"testing"
)

// Each literal is paired with its truth table over five variables.
func TestAgreesWithTruthTables(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		c := New()
		lits, tables := []Lit{False}, []uint32{0}
		for _, table := range []uint32{0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000} {
			lits, tables = append(lits, c.Var()), append(tables, table)
		}
		asserted := ^uint32(0)
		for range 30 {
			var inputs []Lit
			var counts [32]int
			for range r.IntN(5) {
				i, value := r.IntN(len(lits)), r.IntN(2) == 0
				inputs = append(inputs, lits[i].Is(value))
				for row := range counts {
					if (tables[i]>>row&1 != 0) == value {
						counts[row]++
					}
				}
			}
			n, table := r.IntN(len(inputs)+1), uint32(0)
			for row, count := range counts {
				if count >= n {
					table |= 1 << row
				}
			}
			l := c.AtLeast(n, inputs...)
			if lits, tables = append(lits, l), append(tables, table); r.IntN(8) == 0 {
				c.Assert(l)
				asserted &= table
			}
			if refuted, err := c.Refute(t.Context(), l, 32); err != nil || refuted != (table&asserted == 0) {
				t.Fatalf("refuted: %v, %v for the table %x", refuted, err, table&asserted)
			} else if refuted, _ = c.Refute(t.Context(), l, 0); refuted {
				t.Fatal("refuted by an unfinished list")
			}
			satisfiable, err := c.Solve(t.Context(), l)
			if err != nil || satisfiable != (table&asserted != 0) {
				t.Fatalf("got %v, %v for the table %x", satisfiable, err, table&asserted)
			}
			row := 0
			for v := range 5 {
				if satisfiable && c.Value(lits[1+v]) {
					row |= 1 << v
				}
			}
			for i := 0; satisfiable && i < len(lits); i++ {
				if c.Value(lits[i]) != (tables[i]>>row&1 != 0) || (table&asserted)>>row&1 == 0 {
					t.Fatal("the model is wrong")
				}
			}
		}
	}
}
