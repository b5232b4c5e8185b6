package resolve

import (
	"fmt"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// amount is the term of a cost statement, whose bounds wait for the sorts.
type amount struct {
	written syntax.Term
	term    theory.Term
}

func (r *actionResolver) cost(s *syntax.Cost, g guard) theory.Effect {
	faults := r.faults
	if r.target.Kind != theory.Plain {
		r.errorf(s.Pos, "`%s` is an action of the environment, so it has no cost", r.target.Name).WithHint("only the agent's own actions cost anything")
	}
	t := r.numeric(s.Amount)
	if r.faults > faults {
		return nil
	}
	r.requireFinite(s.Amount.Extent().Pos, t)
	r.requireConfined(obligation{of: aCost, pos: s.Pos, vars: g.vars}, g.when(contributes(t)))
	r.amounts = append(r.amounts, amount{written: s.Amount, term: t})
	return theory.Cost{Amount: t}
}

// checkAmounts goes by the ranges of a term's parts, whatever the conditions around it say.
func (r *resolver) checkAmounts() {
	for _, a := range r.amounts {
		pos, text := a.written.Extent().Pos, format.Term(a.written)
		switch bounds, fits := theory.Bounds(a.term); {
		case !fits: // reported as an overflow
		case bounds.High < 0:
			r.errorf(pos, "this cost is negative").WithHint("a step costs 0 or more")
		case bounds.Low < 0:
			r.errorf(pos, "this cost could be as low as %d, going by the ranges of its parts", bounds.Low).
				WithHint("a step costs 0 or more; write `max(0, " + text + ")`")
		case bounds.High > syntax.MaxNumber:
			r.errorf(pos, "this cost could be %d, which is above the limit of %d", bounds.High, syntax.MaxNumber).
				WithHint(fmt.Sprintf("count in a larger unit, or write `min(%s, %d)`", text, syntax.MaxNumber))
		}
	}
}
