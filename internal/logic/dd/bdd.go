// Package dd keeps Boolean functions as reduced ordered binary decision diagrams (Bryant, IEEE Transactions on
// Computers, 1986), so that equal functions are equal numbers.
//
// Functions are built by if-then-else, with a unique table and a lossy cache of results (bdd.go), after Brace, Rudell
// and Bryant, "Efficient implementation of a BDD package", DAC 1990. There are no complement edges, the order of
// the variables is fixed, and nodes are never freed. Quantification and queries are traversals, which keep their
// results on the nodes and not in the cache (walk.go). For the contingent planner's small beliefs, that is faster than
// package mdd.
package dd

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/support/meter"
)

// Func is a function in some Store.
type Func int32

const (
	False Func = iota
	True
)

// Const converts a Boolean.
func Const(b bool) Func {
	if b {
		return True
	}
	return False
}

// Var is a variable. Lower ones are tested first.
type Var int32

// ErrFull says that a Store has used all its node numbers.
var ErrFull = errors.New("the beliefs need more than 2^29 decision nodes")

const (
	maxNodes  = 1 << 29
	maxCache  = 1 << 20
	pollEvery = 1 << 15 // steps of an operation
)

type node struct {
	v         Var
	low, high Func
}

type cached struct{ cond, then, otherwise, result Func }

// Store serves one goroutine. Once Err is set, operations return at once and their results mean nothing.
type Store struct {
	nodes  []node
	unique []Func // open addressing; False marks a free slot
	cache  []cached
	visits []visit // by node
	walk   uint32  // numbers the present traversal

	meter meter.Meter
}

// New returns a store for so many variables. It calls poll now and then, and stops on its error as on the
// context's.
func New(ctx context.Context, vars int, poll func() error) *Store {
	leaf := node{v: Var(vars)}
	return &Store{
		nodes: []node{leaf, leaf}, visits: make([]visit, 2),
		unique: make([]Func, 1<<8), cache: make([]cached, 1<<8),
		meter: meter.New(ctx, meter.Options{Interval: pollEvery, Report: func(_, _ int) error { return poll() }}),
	}
}

// Err returns why the store has stopped, if it has.
func (s *Store) Err() error { return s.meter.Err() }

// Effort returns how many steps all operations have taken, and about how many bytes their nodes take.
func (s *Store) Effort() (steps, bytes int) { return int(s.meter.Spent()), 32 * len(s.nodes) }

func hash(a, b, c Func) int {
	return int((uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xc2b2ae3d27d4eb4f + uint64(c)*0xd6e8feb86659fd93) >> 33)
}

// slot returns where a node is in the unique table, or belongs.
func (s *Store) slot(n node) *Func {
	for i := hash(Func(n.v), n.low, n.high); ; i++ {
		if f := &s.unique[i&(len(s.unique)-1)]; *f == False || s.nodes[*f] == n {
			return f
		}
	}
}

// Decide returns the one function that is low where v is false and high where it is true. They must test only
// later variables.
func (s *Store) Decide(v Var, low, high Func) Func {
	if low == high {
		return low
	}
	n := node{v: v, low: low, high: high}
	slot := s.slot(n)
	if *slot != False {
		return *slot
	}
	f := Func(len(s.nodes))
	*slot = f
	s.nodes = append(s.nodes, n)
	s.visits = append(s.visits, visit{})
	if f == maxNodes {
		s.meter.Stop(ErrFull)
	} else if 2*len(s.nodes) > len(s.unique) {
		s.grow()
	}
	return f
}

func (s *Store) grow() {
	s.unique = make([]Func, 2*len(s.unique))
	for f := True + 1; int(f) < len(s.nodes) && s.meter.Spend(1); f++ {
		*s.slot(s.nodes[f]) = f
	}
	if len(s.cache) < maxCache {
		s.cache = make([]cached, len(s.unique))
	}
}

// Is returns the function that says that a variable has a value.
func (s *Store) Is(v Var, value bool) Func { return s.Decide(v, Const(!value), Const(value)) }

// Top returns the first variable that f tests, or the number of variables if it is constant.
func (s *Store) Top(f Func) Var { return s.nodes[f].v }

// And and Or order their operands, so that the cache serves both orders.
func (s *Store) And(f, g Func) Func { return s.If(min(f, g), max(f, g), False) }
func (s *Store) Or(f, g Func) Func  { return s.If(min(f, g), True, max(f, g)) }

// If returns then where cond is true, and otherwise elsewhere.
func (s *Store) If(cond, then, otherwise Func) Func {
	if then == cond {
		then = True
	}
	if otherwise == cond {
		otherwise = False
	}
	switch {
	case cond == True || then == otherwise:
		return then
	case cond == False:
		return otherwise
	case then == True && otherwise == False:
		return cond
	}
	h := hash(cond, then, otherwise)
	if c := s.cache[h&(len(s.cache)-1)]; c.cond == cond && c.then == then && c.otherwise == otherwise {
		return c.result
	}
	if !s.meter.Spend(1) {
		return False
	}
	v := min(s.Top(cond), s.Top(then), s.Top(otherwise))
	c0, c1 := s.Cofactors(cond, v)
	t0, t1 := s.Cofactors(then, v)
	o0, o1 := s.Cofactors(otherwise, v)
	result := s.Decide(v, s.If(c0, t0, o0), s.If(c1, t1, o1))
	s.cache[h&(len(s.cache)-1)] = cached{cond: cond, then: then, otherwise: otherwise, result: result}
	return result
}

// Cofactors returns f for each value of v, which must not come after its top.
func (s *Store) Cofactors(f Func, v Var) (low, high Func) {
	if n := s.nodes[f]; n.v == v {
		return n.low, n.high
	}
	return f, f
}

// AtLeast says that so many of the operands, or more, are true. It reorders them.
func (s *Store) AtLeast(need int, operands []Func) Func {
	if need <= 0 || need > len(operands) {
		return Const(need <= 0)
	}
	// Building from the last variable up adds to the top of the diagram and copies nothing.
	slices.SortStableFunc(operands, func(f, g Func) int { return cmp.Compare(s.Top(g), s.Top(f)) })
	reached := make([]Func, need+1) // by count, among the operands so far
	reached[0] = True
	for i, f := range operands {
		for count := min(need, i+1); count >= max(1, need-(len(operands)-1-i)); count-- {
			reached[count] = s.If(f, reached[count-1], reached[count])
		}
	}
	return reached[need]
}
