// Package bdd has reduced ordered binary decision diagrams with complement edges (Brace, Rudell and Bryant, DAC 1990).
// It is for package certify alone: the engines have their own, so that no fault of one can fool both.
//
// Nodes are made and combined here, and never freed. The order of the variables grows as they are met (order.go).
// What a diagram says of its variables is read off in read.go.
package bdd

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// Ref is a node, or its negation.
type Ref int32

// These are the constant functions.
const (
	False Ref = iota
	True
)

// Not negates.
func (f Ref) Not() Ref { return f ^ 1 }

// Is returns f if value is true, else its negation.
func (f Ref) Is(value bool) Ref {
	if value {
		return f
	}
	return f.Not()
}

// ErrTooLarge stops the meter once the nodes take some hundreds of megabytes.
const ErrTooLarge = limit.Reached("the self-check needs more than 8,000,000 nodes of decision diagrams")

const maxNodes = 8_000_000

// node tests a variable. Its low edge is no negation.
type node struct {
	v         Var
	low, high Ref
}

// memo remembers f and g or, if g is negative, f within -g.
type memo struct{ f, g, result Ref }

// Diagrams serves one goroutine. Once its meter has stopped, all results are meaningless.
type Diagrams struct {
	meter  *meter.Meter
	nodes  []node // by Ref/2
	unique []Ref  // a hash table with linear probing
	memos  []memo // a cache with a quarter as many places
	order  []Var  // from the bottom up
	ranks  []int32
}

// New returns diagrams with no variables yet.
func New(m *meter.Meter) *Diagrams {
	d := &Diagrams{meter: m, nodes: make([]node, 1), ranks: make([]int32, 1)}
	d.resize(1 << 10)
	return d
}

func (d *Diagrams) resize(size int) {
	d.unique, d.memos = make([]Ref, size), make([]memo, size/4)
	for i, n := range d.nodes[1:] {
		*d.slot(n) = Ref(2 * (i + 1))
	}
}

func hash(a, b, c Ref) int {
	return int((uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xc2b2ae3d27d4eb4f + uint64(c)*0xd6e8feb86659fd93) >> 33)
}

// slot returns where the table has a node, or would have it.
func (d *Diagrams) slot(n node) *Ref {
	for i := hash(Ref(n.v), n.low, n.high); ; i++ {
		if slot := &d.unique[i&(len(d.unique)-1)]; *slot == False || d.nodes[*slot/2] == n {
			return slot
		}
	}
}

func (d *Diagrams) memo(f, g Ref) *memo { return &d.memos[hash(f, g, 0)&(len(d.memos)-1)] }

// branch needs a variable that is above those of low and high.
func (d *Diagrams) branch(v Var, low, high Ref) Ref {
	if low == high {
		return low
	}
	negated := low & 1
	n := node{v: v, low: low ^ negated, high: high ^ negated}
	slot := d.slot(n)
	if *slot != False {
		return *slot ^ negated
	}
	made := Ref(2 * len(d.nodes))
	*slot, d.nodes = made, append(d.nodes, n)
	if len(d.nodes) > maxNodes {
		d.meter.Stop(ErrTooLarge)
	} else if 2*len(d.nodes) > len(d.unique) {
		d.resize(2 * len(d.unique))
	}
	return made ^ negated
}

// Of returns the function that is a variable, which must have been placed.
func (d *Diagrams) Of(v Var) Ref { return d.branch(v, False, True) }

// Top returns the variable that f tests first, or 0 if it is constant.
func (d *Diagrams) Top(f Ref) Var { return d.nodes[f/2].v }

func (d *Diagrams) topOfBoth(f, g Ref) Var {
	if v, w := d.Top(f), d.Top(g); d.level(v) < d.level(w) {
		return w
	}
	return d.Top(f)
}

// cofactors needs a variable that is not below the top of f.
func (d *Diagrams) cofactors(f Ref, v Var) (low, high Ref) {
	if n := d.nodes[f/2]; n.v == v {
		return n.low ^ f&1, n.high ^ f&1
	}
	return f, f
}

// And returns the conjunction.
func (d *Diagrams) And(f, g Ref) Ref {
	if f > g {
		f, g = g, f
	}
	if f == True || f == g {
		return g
	} else if f == False || f == g.Not() || !d.meter.Spend(1) {
		return False
	} else if m := d.memo(f, g); m.f == f && m.g == g {
		return m.result
	}
	v := d.topOfBoth(f, g)
	f0, f1 := d.cofactors(f, v)
	g0, g1 := d.cofactors(g, v)
	result := d.branch(v, d.And(f0, g0), d.And(f1, g1))
	*d.memo(f, g) = memo{f: f, g: g, result: result}
	return result
}

// Or returns the disjunction.
func (d *Diagrams) Or(f, g Ref) Ref { return d.And(f.Not(), g.Not()).Not() }

// Iff returns the equivalence.
func (d *Diagrams) Iff(f, g Ref) Ref { return d.Or(d.And(f, g), d.And(f.Not(), g.Not())) }

// All returns the conjunction of some operands, which it reorders. It goes from the bottom up, so that each operand
// need only put nodes on top.
func (d *Diagrams) All(operands []Ref) Ref {
	slices.SortStableFunc(operands, func(f, g Ref) int { return cmp.Compare(d.level(d.Top(f)), d.level(d.Top(g))) })
	all := True
	for _, f := range operands {
		all = d.And(all, f)
	}
	return all
}

// Within returns the generalised cofactor of Coudert, Berthet and Madre ("Verification of synchronous sequential
// machines based on symbolic execution", 1989). It agrees with f on the care set, and is constant if f is constant there.
// It also distributes over all connectives, so a circuit can be evaluated within a set from its inputs on.
func (d *Diagrams) Within(f, care Ref) Ref {
	if care == True || f <= True {
		return f
	} else if f == care {
		return True
	} else if f == care.Not() || care == False || !d.meter.Spend(1) {
		return False
	} else if m := d.memo(f, -care); m.f == f && m.g == -care {
		return m.result
	}
	v := d.topOfBoth(f, care)
	f0, f1 := d.cofactors(f, v)
	var result Ref
	switch care0, care1 := d.cofactors(care, v); {
	case care0 == False:
		result = d.Within(f1, care1)
	case care1 == False:
		result = d.Within(f0, care0)
	default:
		result = d.branch(v, d.Within(f0, care0), d.Within(f1, care1))
	}
	*d.memo(f, -care) = memo{f: f, g: -care, result: result}
	return result
}

// Project quantifies existentially over the variables that are not kept. A kept Next becomes its own variable, which
// must not be kept too.
func (d *Diagrams) Project(f Ref, isKept func(Var) bool) Ref {
	done := map[Ref]Ref{False: False, True: True}
	var project func(Ref) Ref
	project = func(f Ref) Ref {
		result, isDone := done[f]
		if isDone || !d.meter.Spend(1) {
			return result
		}
		v := d.Top(f)
		if low, high := d.cofactors(f, v); isKept(v) {
			result = d.branch(v&^1, project(low), project(high))
		} else if result = project(low); result != True {
			result = d.Or(result, project(high))
		}
		done[f] = result
		return result
	}
	return project(f)
}
