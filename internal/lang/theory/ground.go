package theory

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/support/seq"
)

// Kind says how an object is identified.
type Kind uint8

const (
	// Declared objects are constants, at Sort.Constants[Index], and numbers, which are their Index.
	Declared Kind = iota
	// Named objects are written #Index, from 1, and are the same object in every world of a belief.
	Named
	// Anonymous objects are unknown individuals, written ?Index, from 1, and numbered within one
	// world. One stands for any object that is no constant, none of the belief's names and no other
	// anonymous object of that world.
	Anonymous
)

// Object is a member of a sort. Named objects of different sorts never share an Index, nor do the
// anonymous objects of one world.
type Object struct {
	Sort  *Sort
	Kind  Kind
	Index int
}

// Integers is the Sort of every number as an Object, whichever ranges have it. It is not among a theory's sorts.
var Integers = &Sort{Name: "number", Index: -1, Numeric: true, Range: Interval{Low: -Infinity, High: Infinity}}

// Integer returns a number as an object.
func Integer(n int) Object { return Object{Sort: Integers, Index: n} }

// These are values that can be sensed, and are in no fact.
var (
	Nothing = Object{Sort: builtIn(-2, "none")}
	False   = Object{Sort: builtIn(-3, "false", "true")}
	True    = Object{Sort: False.Sort, Index: 1}
)

func builtIn(index int, words ...string) *Sort {
	s := &Sort{Index: index, Finite: true}
	for i, word := range words {
		s.Constants = append(s.Constants, &Constant{Name: word, Sort: s, Index: i})
	}
	return s
}

// Truth returns what is sensed of a formula.
func Truth(b bool) Object {
	if b {
		return True
	}
	return False
}

// Object returns the object that c denotes.
func (c *Constant) Object() Object { return Object{Sort: c.Sort, Kind: Declared, Index: c.Index} }

func (o Object) String() string {
	switch o.Kind {
	case Named:
		return "#" + strconv.Itoa(o.Index)
	case Anonymous:
		return "?" + strconv.Itoa(o.Index)
	}
	if o.Sort == Integers {
		return strconv.Itoa(o.Index)
	}
	return o.Sort.Constants[o.Index].Name
}

// Compare puts constants first, in the order of their declaration.
func (o Object) Compare(p Object) int {
	switch {
	case o.Kind != p.Kind:
		return cmp.Compare(o.Kind, p.Kind)
	case o.Index != p.Index:
		return cmp.Compare(o.Index, p.Index)
	}
	return cmp.Compare(o.Sort.Index, p.Sort.Index)
}

// Fact is a tuple of a fluent. That of a function ends with the value; where that is none, there is no fact.
type Fact struct {
	Fluent *Fluent
	Args   []Object
}

func (f Fact) String() string {
	if last := len(f.Args) - 1; f.Fluent.IsFunction {
		return Call(f.Fluent.Name, f.Args[:last]) + " = " + f.Args[last].String()
	}
	return Call(f.Fluent.Name, f.Args)
}

// Compare orders facts by fluent, then by arguments.
func (f Fact) Compare(g Fact) int {
	if f.Fluent.Index != g.Fluent.Index {
		return cmp.Compare(f.Fluent.Index, g.Fluent.Index)
	}
	for i, o := range f.Args[:min(len(f.Args), len(g.Args))] {
		if o != g.Args[i] {
			if order := o.Compare(g.Args[i]); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(len(f.Args), len(g.Args))
}

// Equal reports whether f and g are the same fact.
func (f Fact) Equal(g Fact) bool { return f.Compare(g) == 0 }

// World lists the facts that hold, once each, in the order of Fact.Compare.
type World []Fact

// Has reports whether f holds.
func (w World) Has(f Fact) bool {
	_, found := slices.BinarySearchFunc(w, f, Fact.Compare)
	return found
}

// Belief is the set of all worlds that arise from Worlds by naming their anonymous objects. Names
// may include objects that are in no fact: those that no unknown individual can be.
type Belief struct {
	Names  []Object
	Worlds []World
	// Factors are set on a belief that is not listed. Each of its real worlds is then one of Worlds, with one case of
	// every factor. A fact of a factor is in no other, and in none of Worlds.
	Factors []*Factor
}

// Move is a ground action, over constants and named objects.
type Move struct {
	Action *Action
	Args   []Object
}

func (m Move) String() string { return Call(m.Action.Name, m.Args) }

// Original returns the move of the action that m's is Of, or else m itself.
func (m Move) Original() Move {
	a := m.Action.Original()
	return Move{Action: a, Args: slices.Clip(m.Args[:len(a.Params)])}
}

// Compare orders moves by action, then by arguments.
func (m Move) Compare(n Move) int {
	return cmp.Or(cmp.Compare(m.Action.Index, n.Action.Index), slices.CompareFunc(m.Args, n.Args, Object.Compare))
}

// Call spells a fact or a ground action.
func Call(name string, args []Object) string {
	if len(args) == 0 {
		return name
	}
	return name + "(" + strings.Join(seq.Map(args, Object.String), ", ") + ")"
}
