package cdcl

import (
	"context"
	"slices"
)

// Refute tries to show by a truth table that a literal is false wherever the assertions hold. It lists the models of the
// assertions, and evaluates the literal on 64 at a time. It reports false if the literal is true in one, or if the listing
// comes to more than so many models and dead ends.
func (c *Circuit) Refute(ctx context.Context, l Lit, most int) (bool, error) {
	vars, gates := c.cone(append(slices.Clip(c.asserted), l))
	rows, isComplete := newLister(c, vars).list(ctx, most)
	words := make([]uint64, len(c.gates))
	word := func(l Lit) uint64 { return words[l/2] ^ -uint64(l&1) }
	for ; isComplete && len(rows) > 0 && ctx.Err() == nil; rows = rows[min(64, len(rows)):] {
		for _, v := range vars {
			words[v/2] = 0
		}
		for lane := range 64 {
			for _, v := range rows[lane%len(rows)] {
				words[v/2] |= 1 << lane
			}
		}
		for _, g := range gates {
			all := ^uint64(0)
			for _, input := range c.gates[g/2].inputs {
				all &= word(input)
			}
			words[g/2] = all
		}
		if word(l) != 0 {
			return false, nil
		}
	}
	return isComplete && len(rows) == 0, context.Cause(ctx)
}

// cone lists the variables and the gates that some literals depend on, each gate after its inputs.
func (c *Circuit) cone(lits []Lit) (vars, gates []Lit) {
	isNeeded := make([]bool, len(c.gates))
	for _, l := range lits {
		isNeeded[l/2] = true
	}
	for g := len(c.gates) - 1; g > 0; g-- {
		if !isNeeded[g] {
			continue
		} else if c.gates[g].inputs == nil {
			vars = append(vars, Lit(2*g))
			continue
		}
		for _, input := range c.gates[g].inputs {
			isNeeded[input/2] = true
		}
		gates = append(gates, Lit(2*g))
	}
	slices.Reverse(gates)
	return vars, gates
}

// lister finds the models of the assertions by DPLL, with unit propagation through their gates. Asking the solver for
// each would cost a clause for each too.
type lister struct {
	*Circuit
	vars       []Lit
	users      map[Lit][]Lit // the gates that have a literal as an input
	holds      []bool        // by literal
	trueInputs []int32       // by gate
	trail      []Lit
}

func newLister(c *Circuit, vars []Lit) *lister {
	ls := &lister{Circuit: c, vars: vars, users: map[Lit][]Lit{}, holds: make([]bool, 2*len(c.gates)), trueInputs: make([]int32, len(c.gates))}
	_, gates := c.cone(c.asserted)
	for _, g := range gates {
		for _, input := range c.gates[g/2].inputs {
			ls.users[input] = append(ls.users[input], g)
		}
	}
	return ls
}

// list returns the true variables of each model, unless there are more than so many models and dead ends.
func (ls *lister) list(ctx context.Context, most int) (rows [][]Lit, isComplete bool) {
	var search func(open []Lit, assumed ...Lit) bool
	search = func(open []Lit, assumed ...Lit) bool {
		defer ls.undo(len(ls.trail))
		if ls.propagate(assumed) {
			if i := slices.IndexFunc(open, func(v Lit) bool { return !ls.holds[v] && !ls.holds[v.Not()] }); i >= 0 {
				return search(open[i:], open[i]) && search(open[i:], open[i].Not())
			}
			rows = append(rows, slices.Clone(slices.DeleteFunc(slices.Clone(ls.vars), func(v Lit) bool { return !ls.holds[v] })))
		}
		most--
		return most >= 0 && ctx.Err() == nil
	}
	isComplete = search(ls.vars, append(slices.Clone(ls.asserted), True)...)
	return rows, isComplete
}

// propagate makes some literals true, with what follows from them, and reports false on a conflict.
func (ls *lister) propagate(pending []Lit) bool {
	deduce := func(g Lit) {
		inputs := ls.gates[g/2].inputs
		if missing := len(inputs) - int(ls.trueInputs[g/2]); missing == 0 {
			pending = append(pending, g)
		} else if missing == 1 && ls.holds[g.Not()] {
			pending = append(pending, inputs[slices.IndexFunc(inputs, func(l Lit) bool { return !ls.holds[l] })].Not())
		}
	}
	for len(pending) > 0 {
		l := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; ls.holds[l.Not()] {
			return false
		} else if ls.holds[l] {
			continue
		}
		ls.holds[l], ls.trail = true, append(ls.trail, l)
		for _, g := range ls.users[l] {
			ls.trueInputs[g/2]++
			deduce(g)
		}
		for _, g := range ls.users[l.Not()] {
			pending = append(pending, g.Not())
		}
		if inputs := ls.gates[l/2].inputs; l&1 == 0 {
			pending = append(pending, inputs...)
		} else if inputs != nil {
			deduce(l.Not())
		}
	}
	return true
}

func (ls *lister) undo(length int) {
	for _, l := range ls.trail[length:] {
		ls.holds[l] = false
		for _, g := range ls.users[l] {
			ls.trueInputs[g/2]--
		}
	}
	ls.trail = ls.trail[:length]
}
