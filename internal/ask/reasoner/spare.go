package reasoner

import (
	"context"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// spareCells extends a complete curve for as long as more memory saves overwrites. That gives the upper curve of
// the paper's Figure 1.
func (r *Reasoner) spareCells(ctx context.Context, s *search, t *result.Tradeoff) (err error) {
	p := t.Curve[len(t.Curve)-1]
	if !r.Classical {
		// A shortest derivation writes no formula twice, so each further cell saves one overwrite.
		for p.WithOverwrites > p.Steps {
			p.Cells++
			p.WithOverwrites--
			t.Curve = append(t.Curve, p)
		}
		return nil
	}
	// Recall can force an overwrite in any memory.
	fewest := heaviest(s.found(len(r.Formulas)), 1)
	for p.WithOverwrites > fewest {
		if ctx.Err() != nil {
			t.Complete = false
			t.Reason, err = limit.Stop(ctx, ctx.Err())
			return err
		}
		p.Cells++
		d := s.found(p.Cells)
		if err := r.selfCheck(ctx, d, p.Cells); err != nil {
			return err
		}
		p.WithOverwrites = heaviest(d, 1)
		t.Curve = append(t.Curve, p)
	}
	return nil
}
