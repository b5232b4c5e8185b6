package sat

import (
	"context"
	"slices"
)

// Require keeps only the models in which l holds.
func (c *Circuit) Require(l Lit) {
	c.encode(l)
	c.solver.add(l)
}

// Propagate settles what the requirements imply by unit propagation, so that later gates fold around it.
func (c *Circuit) Propagate() {
	if s := &c.solver; !s.refuted && s.propagate() != nil {
		s.refuted = true
	}
}

// encode gives the solver the clauses (Tseitin, 1968) of the gates that lits depend on. Circuits can be
// too deep to recurse.
func (c *Circuit) encode(lits ...Lit) {
	for pending := slices.Clone(lits); len(pending) > 0; {
		v := pending[len(pending)-1].variable()
		pending = pending[:len(pending)-1]
		if c.encoded[v] {
			continue
		}
		c.encoded[v] = true
		c.solver.use(v)
		gate, conjuncts := Lit(2*v), c.conjuncts[v]
		if conjuncts == nil {
			continue
		}
		converse := append(make([]Lit, 0, len(conjuncts)+1), gate)
		for _, l := range conjuncts {
			c.solver.add(gate.Not(), l)
			converse = append(converse, l.Not())
		}
		c.solver.add(converse...)
		pending = append(pending, conjuncts...)
	}
}

// Solve reports whether the requirements and the assumptions can all hold. What the solver learns on the
// way serves later questions.
func (c *Circuit) Solve(ctx context.Context, assumptions ...Lit) (bool, error) {
	if slices.ContainsFunc(assumptions, func(l Lit) bool { return c.solver.holds[l.Not()] }) {
		return false, nil
	}
	work := newMeter(ctx)
	if !work.Spend(1) {
		return false, work.Err()
	}
	c.encode(assumptions...)
	defer c.solver.backtrack(0)
	found, err := c.solver.solve(&work, assumptions)
	if found {
		c.readModel()
	}
	return found, err
}

// readModel takes the inputs from the solver's trail, and works out the gates that it does not have.
func (c *Circuit) readModel() {
	c.model = c.model[:0]
	for v, conjuncts := range c.conjuncts {
		value := c.solver.holds[2*v]
		if !c.encoded[v] && conjuncts != nil {
			value = !slices.ContainsFunc(conjuncts, func(l Lit) bool { return !c.Value(l) })
		}
		c.model = append(c.model, value)
	}
}

// Value returns the value, in the model that Solve last found, of a literal that was there by then.
// Inputs that nothing asked so far depends on are false.
func (c *Circuit) Value(l Lit) bool { return c.model[l.variable()] == (l&1 == 0) }

// Models calls yield once for each way in which a model gives values to the projection, until yield
// returns false. The slice is reused. The circuit cannot be used afterwards.
func (c *Circuit) Models(ctx context.Context, projection []Lit, yield func(values []bool) bool) error {
	c.encode(projection...)
	s := &c.solver
	values := make([]bool, len(projection))
	var path []Lit    // from the root of the decision tree
	var untried []int // the depths at which the path has yet to try the other value
	work := newMeter(ctx)
	for work.Spend(1) {
		found, err := s.solve(&work, path)
		if err != nil {
			return err
		}
		if found {
			for i, l := range projection {
				values[i] = s.holds[l]
			}
			if !yield(values) {
				return nil
			}
			// Walk down to the model's leaf. True literals go first, as they tend to imply the most.
			s.backtrack(len(path))
			for _, value := range [...]bool{true, false} {
				for i, l := range projection {
					if values[i] == value && !s.assigned(l) {
						untried = append(untried, len(path))
						path = append(path, l.Is(value))
						s.decide(l.Is(value))
						s.propagate()
					}
				}
			}
		}
		if len(untried) == 0 {
			return nil
		}
		depth := untried[len(untried)-1]
		untried = untried[:len(untried)-1]
		path = append(path[:depth], path[depth].Not())
		s.backtrack(depth)
	}
	return work.Err()
}
