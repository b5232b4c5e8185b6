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
	values  []Constant
	symbols map[string]Term
	numbers map[int64]Term
}

// Term returns the number of a constant, adding it if it is new.
func (c *Constants) Term(value Constant) Term {
	if c.values == nil {
		c.symbols, c.numbers = map[string]Term{}, map[int64]Term{}
	}
	if value.IsNumber {
		return intern(c, c.numbers, value.Number, value)
	}
	return intern(c, c.symbols, value.Symbol, value)
}

func intern[K comparable](c *Constants, terms map[K]Term, key K, value Constant) Term {
	t, known := terms[key]
	if !known {
		t = Term(len(c.values))
		terms[key] = t
		c.values = append(c.values, value)
	}
	return t
}

// Value returns the constant with a number.
func (c *Constants) Value(t Term) Constant { return c.values[t] }

// All returns the constants in order. The caller must not change them.
func (c *Constants) All() []Constant { return c.values }
