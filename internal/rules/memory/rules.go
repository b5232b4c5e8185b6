package memory

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/kb"
)

// rules says which moves an alternative has, for either kind of reasoner. It never changes.
type rules struct {
	base  *kb.Base
	cells int
	// byPremise[f+1] lists the rule reasoner's inferences whose first premise is f. Those without a
	// premise are under kb.None.
	byPremise [][]kb.Inference
}

func newRules(ctx context.Context, b *kb.Base, cells int) (*rules, error) {
	r := &rules{base: b, cells: cells}
	if b.Classical {
		return r, nil
	}
	all, err := b.Inferences(ctx)
	if err != nil {
		return nil, err
	}
	r.byPremise = make([][]kb.Inference, len(b.Formulas)+1)
	for _, in := range all {
		first := kb.None
		if len(in.Premises) > 0 {
			first = in.Premises[0]
		}
		r.byPremise[first+1] = append(r.byPremise[first+1], in)
	}
	return r, nil
}

// moves appends the moves of an alternative. Evidence takes the first that will do, so the plainest
// come first.
func (r *rules) moves(list []Move, a Alternative) []Move {
	if r.base.Classical {
		return r.classicalMoves(list, a)
	}
	return r.ruleMoves(list, a)
}

// ruleMoves leaves out writing a formula that is held, which has the effect of idling or forgetting.
func (r *rules) ruleMoves(list []Move, a Alternative) []Move {
	list = append(list, idling)
	lacks := func(id kb.ID) bool { return !a.has(id) }
	infer := func(first kb.ID) {
		for _, in := range r.byPremise[first+1] {
			switch {
			case a.has(in.Conclusion) || slices.ContainsFunc(in.Premises, lacks):
			case first == kb.None && in.Rule == kb.RuleRead:
				list = r.fit(list, a, writing(Read, in.Conclusion, true))
			default:
				list = r.fit(list, a, inferring(in.Rule, in.Conclusion))
			}
		}
	}
	for _, c := range a {
		infer(c.Formula())
	}
	infer(kb.None)
	for _, c := range a {
		list = append(list, forgetting(c.Formula()))
	}
	return list
}

// classicalMoves keeps to the paper's condition Recall: no outcome flips the value of a formula that is held.
func (r *rules) classicalMoves(list []Move, a Alternative) []Move {
	b := r.base
	for _, id := range b.Known {
		if !a.gives(id, false) {
			list = r.fit(list, a, writing(Read, id, true))
		}
	}
	for _, c := range a {
		f := b.Formulas[c.Formula()]
		if f.Left != kb.None {
			if mv := eliminating(a, c, f); mv.outcomes > 0 {
				list = r.fit(list, a, mv)
			}
		}
		contradictory := f.Op == kb.Not && a.gives(f.Left, c.Value()) || f.Op.IsConstant() && c.Value() != (f.Op == kb.True)
		if contradictory && b.Goal != kb.None && !a.gives(b.Goal, false) {
			list = r.fit(list, a, inferring(kb.RuleExC, b.Goal))
		}
	}
	for i, f := range b.Formulas {
		left, hasLeft := a.lookUp(f.Left)
		right, hasRight := a.lookUp(f.Right)
		if f.Op == kb.Atom || !hasLeft && f.Left != kb.None || !hasRight && f.Right != kb.None {
			continue
		}
		if value := f.Op.Apply(left, right); !a.gives(kb.ID(i), !value) {
			list = r.fit(list, a, writing(Make, kb.ID(i), value))
		}
	}
	for id := range kb.ID(len(b.Formulas)) {
		if !a.has(id) {
			list = r.fit(list, a, splitting(id))
		}
	}
	return list
}

// eliminating returns the move that takes apart the formula f in cell c. Recall may leave it no outcome.
func eliminating(a Alternative, c Cell, f kb.Formula) Move {
	mv := Move{Kind: Elim, Subject: c.Formula(), writes: pair{f.Left, f.Right}, erases: neither}
	if f.Left == f.Right {
		mv.writes = only(f.Left)
	}
	for _, row := range [...][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		exists := mv.writes[1] != kb.None || row[0] == row[1]
		if exists && f.Op.Apply(row[0], row[1]) == c.Value() && !a.gives(f.Left, !row[0]) && !a.gives(f.Right, !row[1]) {
			mv.addOutcome(row)
		}
	}
	return mv
}

// fit appends a move once for each choice of formulas to overwrite that leaves it enough room. A move may
// overwrite as many formulas as it writes.
func (r *rules) fit(list []Move, a Alternative, mv Move) []Move {
	excess := len(a) - r.cells
	for _, id := range mv.writes {
		if id != kb.None && !a.has(id) {
			excess++
		}
	}
	if excess <= 0 {
		list = append(list, mv)
	}
	for i, first := range a {
		if mv.writes.has(first.Formula()) {
			continue
		}
		mv.erases = only(first.Formula())
		if excess <= 1 {
			list = append(list, mv)
		}
		if mv.writes[1] == kb.None {
			continue
		}
		for _, second := range a[i+1:] {
			if !mv.writes.has(second.Formula()) {
				mv.erases[1] = second.Formula()
				list = append(list, mv)
			}
		}
	}
	return list
}
