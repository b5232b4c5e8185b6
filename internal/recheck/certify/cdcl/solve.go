package cdcl

import (
	"context"
	"runtime"
	"time"

	"github.com/go-air/gini/inter"
	"github.com/go-air/gini/z"
)

// Assert adds a clause: from now on one of the literals must be true.
func (c *Circuit) Assert(clause ...Lit) {
	c.asserted = append(c.asserted, c.Or(clause...))
	// Gini ends the process if it is asked twice about clauses that are unsatisfiable. With the selector
	// in each assertion, they never are: only the assumptions can fail.
	lits := []z.Lit{c.selector.Not()}
	for _, l := range clause {
		if l == True {
			return
		} else if l != False {
			lits = append(lits, c.define(l))
		}
	}
	c.clause(lits...)
}

func (c *Circuit) clause(lits ...z.Lit) {
	for _, l := range lits {
		c.solver.Add(l)
	}
	c.solver.Add(z.LitNull)
}

// define gives the solver all that a literal depends on.
func (c *Circuit) define(l Lit) z.Lit {
	c.inputsFirst(l, func(g *gate) bool { return g.output != z.LitNull }, func(g *gate) {
		g.output = c.solver.Lit()
		if g.inputs == nil {
			c.clause(g.output, g.output.Not(), c.selector) // so that the solver knows of it
			return
		}
		someFalse := []z.Lit{g.output}
		for _, input := range g.inputs {
			c.clause(g.output.Not(), c.output(input))
			someFalse = append(someFalse, c.output(input).Not())
		}
		c.clause(someFalse...)
	})
	return c.output(l)
}

func (c *Circuit) output(l Lit) z.Lit { return c.gates[l/2].output ^ z.Lit(l&1) }

// inputsFirst visits the gates below a literal that are not done. Circuits can be too deep to recurse.
func (c *Circuit) inputsFirst(l Lit, done func(*gate) bool, visit func(*gate)) {
	for stack := []Lit{l}; len(stack) > 0; {
		g, height := &c.gates[stack[len(stack)-1]/2], len(stack)
		if !done(g) {
			for _, input := range g.inputs {
				if !done(&c.gates[input/2]) {
					stack = append(stack, input)
				}
			}
			if len(stack) > height {
				continue
			}
			visit(g)
		}
		stack = stack[:height-1]
	}
}

// Solve reports whether the assertions and the assumptions can all be true.
func (c *Circuit) Solve(ctx context.Context, assumptions ...Lit) (bool, error) {
	assumed := []z.Lit{c.selector}
	for _, l := range assumptions {
		if l == False {
			return false, nil
		} else if l != True {
			assumed = append(assumed, c.define(l))
		}
	}
	c.epoch++
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	c.solver.Assume(assumed...)
	return await(ctx, c.solver.GoSolve())
}

// await returns the answer of a running search, or stops it when the context ends. Either way its goroutine
// is over. It has to poll: gini cannot be stopped during a Wait, and a Try that times out loses its trail.
func await(ctx context.Context, search inter.Solve) (bool, error) {
	const longestPause = 5 * time.Millisecond
	runtime.Gosched() // most questions take less time than the shortest pause
	for pause := 10 * time.Microsecond; ; pause = min(2*pause, longestPause) {
		if answer, done := search.Test(); done {
			return answer > 0, nil
		}
		select {
		case <-ctx.Done():
			search.Stop()
			return false, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// Value returns a literal's value in the model that Solve has just found, before any further Assert.
// Variables that did not matter are false.
func (c *Circuit) Value(l Lit) bool {
	value := func(l Lit) bool { return c.gates[l/2].value != (l&1 != 0) }
	c.inputsFirst(l, func(g *gate) bool { return g.epoch == c.epoch }, func(g *gate) {
		g.epoch = c.epoch
		g.value = g.inputs != nil || g.output != z.LitNull && c.solver.Value(g.output)
		for _, input := range g.inputs {
			g.value = g.value && value(input)
		}
	})
	return value(l)
}
