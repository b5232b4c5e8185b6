package ruleset

import (
	"strconv"

	"ken.example/ken/internal/support/source"
)

// Constant is a symbol or a whole number.
type Constant struct {
	IsNumber bool
	Number   int64
	Symbol   string
}

func (c Constant) String() string {
	if c.IsNumber {
		return strconv.FormatInt(c.Number, 10)
	}
	return source.Quote(c.Symbol)
}

// Constants numbers constants from 0. Arithmetic adds to it, so it is not safe for concurrent use.
type Constants struct {
	values []Constant
	terms  map[Constant]Term
}

// Term returns the number of a constant, adding it if it is new.
func (c *Constants) Term(value Constant) Term {
	t, known := c.terms[value]
	if !known {
		if c.terms == nil {
			c.terms = map[Constant]Term{}
		}
		t = Term(len(c.values))
		c.terms[value] = t
		c.values = append(c.values, value)
	}
	return t
}

// Value returns the constant with a number.
func (c *Constants) Value(t Term) Constant { return c.values[t] }

// All returns the constants in order. The caller must not change them.
func (c *Constants) All() []Constant { return c.values }
