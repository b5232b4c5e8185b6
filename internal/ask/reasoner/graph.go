package reasoner

import (
	"context"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/memory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Graph counts the states and transitions of a reasoner, and describes the first few states. For the
// classical reasoner it is the graph of single alternatives.
func Graph(ctx context.Context, file string, b *kb.Base, cells, drawn int, limits limit.Limits) (*result.Graph, error) {
	out := &result.Graph{Header: result.NewHeader("graph", file), Cells: cells, Alternatives: b.Classical}
	s, err := newSystem(ctx, b, memory.Options{Cells: cells})
	if err != nil {
		out.Reason, err = limit.Stop(ctx, err)
		return out, err
	}
	search := &verify.Search{Open: func(context.Context) (space.System, error) { return s, nil }}
	if err := modelcheck.Count(ctx, out, search, limits); err != nil {
		return nil, err
	}
	err = modelcheck.Draw(ctx, out, s, drawn, limits)
	if out.Drawing != nil {
		out.Drawing.Memory = true
	}
	return out, err
}
