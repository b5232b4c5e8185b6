package report

import (
	"math/big"
	"strings"
	"testing"

	"ken.example/ken/result"
)

func TestAGraphHasEveryDigitThatFitsALine(t *testing.T) {
	power := func(n int64) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(n), nil) }
	g := &result.Graph{Header: result.Header{File: "f"}, Complete: true}
	g.SetCounts(power(0), power(19), power(20))
	expectText(t, g, `
f: 10,000,000,000,000,000,000 beliefs and 100,000,000,000,000,000,000 transitions, from 1 initial world
`)
	g.SetCounts(power(0), power(71), power(100))
	expectText(t, g, `
f: about 1.0e71 beliefs and about 1.0e100 transitions, from 1 initial world
  1`+strings.Repeat("0", 71)+` beliefs
`)
}

func TestACertifiedVerdictNeedsNoRemark(t *testing.T) {
	const settled = "settled symbolically on the whole graph of about 2.0e71 beliefs"
	whole := &result.Evidence{Kind: result.WholeGraph}
	expectText(t, &result.Check{Properties: []result.Property{
		{Name: "p", Formula: "φ", Verdict: result.True, Reason: settled + "; its certificate was verified", Certified: true, Evidence: whole},
		{Name: "q", Formula: "ψ", Verdict: result.True, Reason: settled, Evidence: whole},
	}}, `

true    p: φ
        `+settled+`; its certificate was verified

true    q: ψ
        `+settled+`; it rests on all of them

2 true
`)
}
