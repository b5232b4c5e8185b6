package temporal

import (
	"context"
	"maps"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/components"
)

// player is a side in the game. The prover wins at a vertex if its equation is surely true in its
// state; the refuter wins if it is false or in doubt.
type player uint8

const (
	prover player = iota
	refuter
)

func (p player) opponent() player { return 1 - p }

// vertex is a position in the game.
type vertex struct {
	eq    *equation
	state space.State
}

// operator is the root of an equation. The dual of op is op^1.
type operator uint8

const (
	atomHolds operator = iota
	atomFails
	enabled // the pattern
	disabled
	or       // false if it has no operands
	and      // true if it has none
	somePath // that its search finds, given the letters that are its operands
	noPath
	ensures // the agent has a strategy that reaches the operand, whatever the events
	eludes  // the agent has no strategy that reaches a state outside the operand
	diamond
	box
	force    // every outcome of some move
	evade    // some outcome of every move
	someNext // as diamond, but over the steps of a path, of which a stay is one
	everyNext
)

// dualUnless returns op for a formula that is to hold, and its dual for one that is to fail.
func (op operator) dualUnless(holds bool) operator {
	if holds {
		return op
	}
	return op ^ 1
}

func (op operator) literal() bool    { return op <= disabled }
func (op operator) connective() bool { return op == or || op == and }
func (op operator) searches() bool   { return op == somePath || op == noPath }
func (op operator) plays() bool      { return op == ensures || op == eludes }
func (op operator) modal() bool      { return op >= diamond }

// The highest priority on an endless play decides it: even for the prover, odd for the refuter.
// Most equations have priority 0, but no cycle consists of such equations alone.
const (
	least    = 1
	greatest = 2
)

// equation defines a set of states by one operator on other equations.
type equation struct {
	id       int
	op       operator
	index    int          // the atom, or the pattern
	guard    []ltl.Letter // what a someNext or an everyNext asks of its steps
	choice   bool         // a diamond or a box is over the choices of a quantifier
	operands []*equation
	users    []*equation
	priority int
	search   *ltl.Search
	instance string // the Text of a property.Instance, if the prover picks among those

	shows *property.Formula // what the equation says, for readers
	scope *scope

	block *block
	place int // in block.equations
}

// scope is a closed subformula that is to be shown true, or false. An equation belongs to the innermost
// scope around it. A proof either expands a scope into its reasons, or just claims it.
type scope struct {
	claim Claim
	kind  scopeKind
}

// scopeKind says how the proof of a scope branches. Later kinds are less worth reading.
type scopeKind uint8

const (
	local     scopeKind = iota // it stays in one state
	path                       // it takes one outcome of one move
	strategy                   // it takes every outcome of one move
	universal                  // it takes every move
	invariant                  // it takes every move, for ever
)

func (e *equation) scopeKind() scopeKind {
	if e.block.iterated {
		return invariant
	}
	switch e.op {
	case diamond, someNext, somePath:
		return path
	case noPath, eludes:
		return invariant
	case force, ensures:
		return strategy
	case box, evade, everyNext:
		if !e.block.inductive() && len(e.block.levels) == 1 {
			return invariant
		}
		return universal
	default:
		return local
	}
}

// block is a strongly connected set of equations, which are solved together.
type block struct {
	equations []*equation
	levels    []level // highest priority first; the winners alternate
	iterated  bool    // it has a cycle through an ensures or an eludes
}

// level is a run of priorities that favour one player.
type level struct {
	winner    player
	equations []*equation
}

// inductive reports whether the prover must leave the block to win.
func (b *block) inductive() bool {
	return len(b.levels) == 1 && b.levels[0].winner == refuter && !b.iterated
}

// number gives the vertices of a block consecutive numbers.
func (b *block) number(v vertex) int { return int(v.state)*len(b.equations) + v.eq.place }

func (b *block) vertex(number int) vertex {
	return vertex{eq: b.equations[number%len(b.equations)], state: space.State(number / len(b.equations))}
}

// partition returns the blocks, each after those that it reads.
func partition(equations []*equation) []*block {
	edges := func(v, i int) (int, bool) {
		if i == len(equations[v].operands) {
			return 0, false
		}
		return equations[v].operands[i].id, true
	}
	var blocks []*block
	// The walk fails only when its context ends.
	_ = components.Walk(context.Background(), len(equations), edges, func(members []int32, cyclic bool) {
		b := &block{levels: []level{{winner: refuter}}}
		for place, id := range members {
			e := equations[id]
			e.block, e.place = b, place
			b.equations = append(b.equations, e)
		}
		if cyclic {
			b.levels = levels(b.equations)
			b.iterated = slices.ContainsFunc(b.equations, func(e *equation) bool { return e.op.plays() })
		} else if op := b.equations[0].op; op.searches() || op.plays() {
			b.levels[0].winner = prover // a lasso or a strategy never leaves the block
		}
		blocks = append(blocks, b)
	})
	return blocks
}

// levels groups the equations that have a priority, highest first.
func levels(equations []*equation) []level {
	byPriority := map[int][]*equation{}
	for _, e := range equations {
		if e.priority > 0 {
			byPriority[e.priority] = append(byPriority[e.priority], e)
		}
	}
	var levels []level
	for _, priority := range slices.Backward(slices.Sorted(maps.Keys(byPriority))) {
		if winner := player(priority % 2); len(levels) == 0 || levels[len(levels)-1].winner != winner {
			levels = append(levels, level{winner: winner})
		}
		last := &levels[len(levels)-1]
		last.equations = append(last.equations, byPriority[priority]...)
	}
	return levels
}

// below returns the blocks that an equation depends on, in their order.
func below(root *equation, blocks []*block) []*block {
	needed := map[*block]bool{root.block: true}
	for _, b := range slices.Backward(blocks) {
		if !needed[b] {
			continue
		}
		for _, e := range b.equations {
			for _, operand := range e.operands {
				needed[operand.block] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !needed[b] })
}
