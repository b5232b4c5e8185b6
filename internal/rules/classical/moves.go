package classical

import (
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// move is an instance of a rule, for particular values of its premises.
type move struct {
	rule     string
	premises []kb.ID
	needs    memory // its precondition
	writes   []kb.ID
	outcomes []memory
}

// allowed returns the outcomes that the move has in m. There are none if it cannot be taken.
func (mv *move) allowed(m memory) []memory {
	if !m.includes(mv.needs) || mv.rule == kb.RuleSplit && m.holds(mv.writes[0]) {
		return nil
	}
	if !slices.ContainsFunc(mv.outcomes, m.contradicts) {
		return mv.outcomes
	}
	return slices.DeleteFunc(slices.Clone(mv.outcomes), m.contradicts)
}

// calculus is all the moves of a base.
type calculus struct {
	*kb.Base
	goal literal
	// Recall leaves an elim fewer outcomes if an operand is held. So that regression can use this, moves has a
	// copy of the elim for each such operand, with the operand among its needs.
	moves     []*move
	splits    []*move           // by formula
	reads     []*move           // in the order of K
	constants []*move           // those that make `true` and `false`
	needing   [][]*move         // by literal
	writing   [][]branch        // by a literal that the move does not need
	siblings  map[[2]kb.ID]bool // the pairs that one elim writes, the lesser first
}

// branch is one outcome of a move.
type branch struct {
	*move
	outcome int
}

// newCalculus returns nil if it is stopped.
func newCalculus(work *meter.Meter, b *kb.Base) *calculus {
	n := len(b.Formulas)
	c := &calculus{
		Base: b, goal: literalOf(b.Goal, true),
		splits:  make([]*move, n),
		needing: make([][]*move, 2*n), writing: make([][]branch, 2*n),
		siblings: map[[2]kb.ID]bool{},
	}
	for id, f := range b.Formulas {
		if f.Op.IsConstant() {
			c.addConstant(kb.ID(id), f.Op == kb.True)
		}
	}
	for _, id := range b.Known {
		c.reads = append(c.reads, c.add(kb.RuleRead, nil, nil, []kb.ID{id}, memory{literalOf(id, true)}))
	}
	for id, f := range b.Formulas {
		if !work.Spend(64) {
			return nil
		} else if f.Left != kb.None {
			c.addConnective(kb.ID(id), f)
		}
	}
	for id := range kb.ID(n) {
		if !work.Spend(8) {
			return nil
		}
		c.splits[id] = c.add(kb.RuleSplit, nil, nil, []kb.ID{id}, memory{literalOf(id, true)}, memory{literalOf(id, false)})
	}
	return c
}

// addConstant lets a constant be made from nothing. To hold it with the other value is a contradiction.
func (c *calculus) addConstant(id kb.ID, value bool) {
	self := []kb.ID{id}
	c.constants = append(c.constants, c.add(kb.RuleMake, nil, nil, self, memory{literalOf(id, value)}))
	if id != c.Goal { // or else the goal is held already, or Recall forbids it
		c.add(kb.RuleExC, self, memory{literalOf(id, !value)}, []kb.ID{c.Goal}, memory{c.goal})
	}
}

func (c *calculus) addConnective(id kb.ID, f kb.Formula) {
	self, operands := []kb.ID{id}, []kb.ID{f.Left}
	if f.Op != kb.Not && f.Right != f.Left {
		operands = append(operands, f.Right)
		c.siblings[[2]kb.ID{min(f.Left, f.Right), max(f.Left, f.Right)}] = true
	}
	for _, value := range [...]bool{true, false} {
		whole := memory{literalOf(id, value)}
		if f.Op == kb.Not {
			clash := whole.after(memory{literalOf(f.Left, value)}, nil)
			c.add(kb.RuleExC, []kb.ID{f.Left, id}, clash, []kb.ID{c.Goal}, memory{c.goal})
		}
		rows := truthTable(f, value)
		narrowings := []memory{nil}
		for _, row := range rows {
			c.add(kb.RuleMake, operands, row, self, whole)
			for _, l := range row {
				if len(row) > 1 && !slices.ContainsFunc(narrowings, func(m memory) bool { return m.has(l) }) {
					narrowings = append(narrowings, memory{l})
				}
			}
		}
		for _, held := range narrowings {
			left := slices.DeleteFunc(slices.Clone(rows), held.contradicts)
			if len(left) > 0 && (held == nil || len(left) < len(rows)) {
				c.add(kb.RuleElim, self, whole.after(held, nil), operands, left...)
			}
		}
	}
}

// truthTable returns the values of its operands for which f has the given value.
func truthTable(f kb.Formula, value bool) (rows []memory) {
	for _, left := range [...]bool{true, false} {
		for _, right := range [...]bool{true, false} {
			row, possible := memory{literalOf(f.Left, left)}, left == right
			if f.Op != kb.Not {
				row, possible = merge(nil, row, memory{literalOf(f.Right, right)}, nil)
			}
			if possible && f.Op.Apply(left, right) == value {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (c *calculus) add(rule string, premises []kb.ID, needs memory, writes []kb.ID, outcomes ...memory) *move {
	mv := &move{rule: rule, premises: premises, needs: needs, writes: writes, outcomes: outcomes}
	c.moves = append(c.moves, mv)
	for _, l := range needs {
		c.needing[l] = append(c.needing[l], mv)
	}
	for i, outcome := range outcomes {
		for _, l := range outcome {
			if !needs.has(l) {
				c.writing[l] = append(c.writing[l], branch{move: mv, outcome: i})
			}
		}
	}
	return mv
}

// stepsToHold is a lower bound on the steps that come before m is held: the first step writes one
// formula, and any other at most a pair of siblings. No step raises it by more than one.
func (c *calculus) stepsToHold(m memory) int {
	if len(m) <= 2 {
		return len(m)
	}
	var buffer [16]literal
	return max(len(m)-c.pairs(append(buffer[:0], m...)), 1+len(m)/2)
}

// pairs returns the size of a maximum matching of siblings in m, whose order it changes and restores.
func (c *calculus) pairs(m []literal) int {
	if len(m) < 2 {
		return 0
	}
	most := 0
	for i := 1; i < len(m) && most < len(m)/2; i++ {
		if a, b := m[0].formula(), m[i].formula(); c.siblings[[2]kb.ID{min(a, b), max(a, b)}] {
			m[1], m[i] = m[i], m[1]
			most = max(most, 1+c.pairs(m[2:]))
			m[1], m[i] = m[i], m[1]
		}
	}
	if most > 0 {
		return most // a formula that has a partner is paired in some best choice
	}
	return c.pairs(m[1:])
}
