// Package cdcl builds Boolean circuits and decides them with the gini SAT solver. It is for package
// certify alone: the engines have package sat, so that no fault of a builder or a solver can fool both.
//
// A circuit is an and-inverter graph whose gates have any number of inputs, with structural hashing and
// constant folding (circuit.go). A gate gets its clauses, by the Tseitin encoding, only when a question
// depends on it (solve.go), so describing far more than is asked about costs little. table.go decides
// a circuit with few models by evaluating it.
package cdcl

import (
	"encoding/binary"
	"slices"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"ken.example/ken/internal/support/seq"
)

// Lit is the output of a gate or a variable, or its negation. The zero Lit is False.
type Lit int32

const (
	False Lit = iota
	True
)

// Const converts a Boolean.
func Const(b bool) Lit {
	if b {
		return True
	}
	return False
}

// Not negates.
func (l Lit) Not() Lit { return l ^ 1 }

// Is returns l if value is true, else its negation.
func (l Lit) Is(value bool) Lit { return l ^ Const(!value) }

// Circuit serves one goroutine.
type Circuit struct {
	gates  []gate // by Lit/2
	shared map[string]Lit
	key    []byte

	asserted []Lit

	solver   *gini.Gini
	selector z.Lit  // assumed in every question; see Assert
	epoch    uint32 // of the present model
}

// gate is a conjunction, or a variable if it has no inputs.
type gate struct {
	inputs []Lit
	output z.Lit // once the solver has it
	epoch  uint32
	value  bool // in the model of that epoch
}

// New returns an empty circuit.
func New() *Circuit {
	c := &Circuit{gates: make([]gate, 1), shared: map[string]Lit{}, solver: gini.New()}
	c.selector = c.solver.Lit()
	return c
}

// Var returns a new variable.
func (c *Circuit) Var() Lit { return c.add(nil) }

func (c *Circuit) add(inputs []Lit) Lit {
	c.gates = append(c.gates, gate{inputs: inputs})
	return Lit(2 * (len(c.gates) - 1))
}

// Inputs returns those of a literal's gate, whose conjunction it is or denies. A variable or a constant has none.
func (c *Circuit) Inputs(l Lit) []Lit { return c.gates[l/2].inputs }

// And returns the conjunction.
func (c *Circuit) And(lits ...Lit) Lit { return c.and(lits, False) }

// Or returns the disjunction.
func (c *Circuit) Or(lits ...Lit) Lit { return c.and(lits, True).Not() }

// and conjoins the literals, each negated if flip is True.
func (c *Circuit) and(lits []Lit, flip Lit) Lit {
	var buffer [8]Lit
	inputs := buffer[:0]
	for _, l := range lits {
		if l ^= flip; l == False {
			return False
		} else if l != True {
			inputs = append(inputs, l)
		}
	}
	slices.Sort(inputs)
	inputs = slices.Compact(inputs)
	switch len(inputs) {
	case 0:
		return True
	case 1:
		return inputs[0]
	}
	c.key = c.key[:0]
	for i, l := range inputs {
		if i > 0 && inputs[i-1] == l.Not() {
			return False
		}
		c.key = binary.LittleEndian.AppendUint32(c.key, uint32(l))
	}
	output, known := c.shared[string(c.key)]
	if !known {
		output = c.add(slices.Clone(inputs))
		c.shared[string(c.key)] = output
	}
	return output
}

// If returns then where cond is true, and otherwise elsewhere.
func (c *Circuit) If(cond, then, otherwise Lit) Lit {
	if then == otherwise {
		return then
	}
	return c.Or(c.And(cond, then), c.And(cond.Not(), otherwise))
}

// AtLeast says that n or more of the literals are true, by a sequential counter.
func (c *Circuit) AtLeast(n int, lits ...Lit) Lit {
	switch {
	case n <= 0 || n > len(lits):
		return Const(n <= 0)
	case n == 1:
		return c.Or(lits...)
	case 2*n > len(lits)+1: // it is cheaper to count the false ones
		return c.AtLeast(len(lits)-n+1, seq.Map(lits, Lit.Not)...).Not()
	}
	reached := make([]Lit, n+1) // by count, among the literals so far
	reached[0] = True
	for _, l := range lits {
		for count := n; count > 0; count-- {
			reached[count] = c.Or(reached[count], c.And(reached[count-1], l))
		}
	}
	return reached[n]
}

// OneOf returns n new literals of which exactly one is true, whatever the values of the variables.
func (c *Circuit) OneOf(n int) []Lit {
	lits, none := make([]Lit, n), True
	for i := range n - 1 {
		pick := c.Var()
		lits[i], none = c.And(none, pick), c.And(none, pick.Not())
	}
	lits[n-1] = none
	return lits
}
