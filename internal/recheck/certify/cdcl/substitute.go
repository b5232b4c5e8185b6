package cdcl

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Positive returns the gate or the variable that l is or denies.
func (l Lit) Positive() Lit { return l &^ 1 }

// AppendKey appends bytes that tell a list of literals from all others.
func AppendKey(key []byte, lits []Lit) []byte {
	for _, l := range lits {
		key = binary.LittleEndian.AppendUint32(key, uint32(l))
	}
	return key
}

// Variables lists those that some literals depend on, in the order in which they were made.
func (c *Circuit) Variables(lits ...Lit) (variables []Lit) {
	met := map[Lit]bool{False: true}
	for stack := slices.Clone(lits); len(stack) > 0; {
		l := stack[len(stack)-1].Positive()
		if stack = stack[:len(stack)-1]; met[l] {
			continue
		}
		met[l] = true
		if stack = append(stack, c.Inputs(l)...); c.Inputs(l) == nil {
			variables = append(variables, l)
		}
	}
	slices.Sort(variables)
	return variables
}

// Substitute returns the literals with a value in place of a variable.
func (c *Circuit) Substitute(lits []Lit, variable, value Lit) []Lit {
	done := map[Lit]Lit{variable: value}
	var rebuild func(Lit) Lit
	rebuild = func(l Lit) Lit {
		rebuilt, isDone := done[l.Positive()]
		if !isDone {
			if l < variable || c.Inputs(l) == nil { // a gate comes after its inputs
				return l
			}
			rebuilt = c.And(seq.Map(c.Inputs(l), rebuild)...)
			done[l.Positive()] = rebuilt
		}
		return rebuilt.Is(l == l.Positive())
	}
	return seq.Map(lits, rebuild)
}
