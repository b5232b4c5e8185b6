package kb

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/support/limit"
)

// MaxSchemaInstances limits the ground instances of a base's own inference rules.
const MaxSchemaInstances = 2_000_000

// Inferences lists every ground instance of the rule reasoner's rules whose premises and conclusion
// are all in Ω.
func (b *Base) Inferences(ctx context.Context) ([]Inference, error) {
	compounds := 0
	for _, f := range b.Formulas {
		if f.Op == And || f.Op == Implies {
			compounds++
		}
	}
	inferences := make([]Inference, 0, len(b.Known)+compounds)
	for _, id := range b.Known {
		inferences = append(inferences, Inference{Rule: RuleRead, Conclusion: id})
	}
	pairs := make([]ID, 2*compounds) // one allocation for all lists of premises
	premises := func(first, second ID) []ID {
		pair := pairs[:2:2]
		pairs = pairs[2:]
		pair[0], pair[1] = first, second
		return slices.Compact(pair)
	}
	for i, f := range b.Formulas {
		switch f.Op {
		case True:
			inferences = append(inferences, Inference{Rule: RuleTrue, Conclusion: ID(i)})
		case And:
			inferences = append(inferences, Inference{Rule: RuleAnd, Premises: premises(f.Left, f.Right), Conclusion: ID(i)})
		case Implies:
			inferences = append(inferences, Inference{Rule: RuleMP, Premises: premises(f.Left, ID(i)), Conclusion: f.Right})
		}
	}
	if len(b.Schemas) == 0 {
		return inferences, ctx.Err()
	}
	m := newMatcher(b.Formulas)
	for _, schema := range b.Schemas {
		if err := m.instantiate(ctx, schema); err != nil {
			return nil, err
		}
	}
	return append(inferences, m.found...), nil
}

// matcher finds the instances of schemas, as a join of their patterns over Ω.
type matcher struct {
	omega   Formulas
	all     []ID
	byOp    [Iff + 1][]ID
	parents map[compound][]ID // by the connective and one operand; the other is None
	found   []Inference

	schema Schema
	value  []ID // of each pattern, or None
	trail  []ID // the patterns that have a value, oldest first
}

func newMatcher(omega Formulas) *matcher {
	m := &matcher{omega: omega, parents: map[compound][]ID{}}
	for i, f := range omega {
		m.all = append(m.all, ID(i))
		m.byOp[f.Op] = append(m.byOp[f.Op], ID(i))
		for _, key := range []compound{{op: f.Op, left: f.Left, right: None}, {op: f.Op, left: None, right: f.Right}} {
			if key.left != key.right {
				m.parents[key] = append(m.parents[key], ID(i))
			}
		}
	}
	return m
}

func (m *matcher) instantiate(ctx context.Context, s Schema) error {
	m.schema, m.value = s, slices.Repeat([]ID{None}, len(s.Patterns))
	return m.join(ctx, append(slices.Clone(s.Premises), s.Conclusion))
}

// join gives values to the patterns that lack one, starting with the one that has the fewest candidates.
func (m *matcher) join(ctx context.Context, patterns []ID) error {
	next, fewest := None, []ID(nil)
	for _, p := range patterns {
		if m.value[p] != None {
			continue
		}
		if candidates, _ := m.candidates(p); next == None || len(candidates) < len(fewest) {
			next, fewest = p, candidates
		}
	}
	if next == None {
		return m.record()
	}
	mark := len(m.trail)
	for _, id := range fewest {
		if m.match(next, id) {
			if err := m.join(ctx, patterns); err != nil {
				return err
			}
		}
		for _, p := range m.trail[mark:] {
			m.value[p] = None
		}
		m.trail = m.trail[:mark]
	}
	return ctx.Err()
}

// candidates returns a superset of the formulas that a pattern can match, and whether the values given so far
// have narrowed it.
func (m *matcher) candidates(pattern ID) (ids []ID, narrowed bool) {
	p := m.schema.Patterns[pattern]
	switch {
	case m.value[pattern] != None:
		return m.value[pattern : pattern+1], true
	case p.Op == Atom:
		return m.all, false
	}
	ids = m.byOp[p.Op]
	for side, operand := range []ID{p.Left, p.Right} {
		if operand == None {
			continue
		}
		if below, ok := m.candidates(operand); ok {
			if above := m.above(p.Op, side == 0, below); len(above) <= len(ids) {
				ids, narrowed = above, true
			}
		}
	}
	return ids, narrowed
}

// above lists the formulas with a connective whose left or right operand is among operands.
func (m *matcher) above(op Op, left bool, operands []ID) []ID {
	var ids []ID
	for _, id := range operands {
		key := compound{op: op, left: None, right: id}
		if left {
			key = compound{op: op, left: id, right: None}
		}
		if len(operands) == 1 {
			return m.parents[key]
		}
		ids = append(ids, m.parents[key]...)
	}
	return ids
}

func (m *matcher) match(pattern, id ID) bool {
	if pattern == None {
		return true
	}
	if m.value[pattern] != None {
		return m.value[pattern] == id
	}
	m.value[pattern] = id
	m.trail = append(m.trail, pattern)
	p, f := m.schema.Patterns[pattern], m.omega[id]
	return p.Op == Atom || p.Op == f.Op && m.match(p.Left, f.Left) && m.match(p.Right, f.Right)
}

func (m *matcher) record() error {
	if len(m.found) == MaxSchemaInstances {
		return limit.Reached(fmt.Sprintf("with rule `%s`, the file's rules pass the limit of %d instances", m.schema.Name, MaxSchemaInstances))
	}
	var premises []ID
	for _, p := range m.schema.Premises {
		if !slices.Contains(premises, m.value[p]) {
			premises = append(premises, m.value[p])
		}
	}
	m.found = append(m.found, Inference{Rule: m.schema.Name, Premises: premises, Conclusion: m.value[m.schema.Conclusion]})
	return nil
}
