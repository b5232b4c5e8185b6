package ground

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Catalogue is a task whose initial worlds are listed, and whose actions are not: it finds and grounds them on demand.
// It serves one goroutine. Once its meter has stopped, its results mean nothing.
type Catalogue struct {
	// Worlds has the true atoms of each initial world, in ascending order. A fact that never changes, and is the same in
	// all of them, has no atom.
	Worlds [][]task.Atom
	// Rigid is how many atoms no action changes. They come first.
	Rigid task.Atom
	Goal  task.Formula
	peers

	g       *grounder
	entries []*entry                // by action
	moves   []string                // the action and the arguments of each, as varints
	numbers map[string]int          // of the moves
	tested  map[string]task.Formula // what test has found, where that reads facts
	code    []byte                  // a buffer for encode
}

// entry is an action, compiled.
type entry struct {
	params []*theory.Variable
	slots  []*int
	// tests has the conjuncts of the precondition, by how many of the first parameters they need.
	tests [][]func() task.Formula
	// follows has for each parameter the last one before it with which it can be swapped, or -1.
	follows []int
	ground  func() *task.Action
	action  *theory.Action
}

// NewCatalogue takes a theory that IsFinite, and its initial worlds on the slice of the goal.
func NewCatalogue(m *meter.Meter, t *theory.Theory, goal theory.Formula, worlds []theory.World) *Catalogue {
	g, kept := newGrounder(m, t, errFrameTooLarge), t.Slice(goal)
	c := &Catalogue{g: g, numbers: map[string]int{}, tested: map[string]task.Formula{}}
	rules := seq.Map(t.Actions, func(a *theory.Action) *theory.Rule { return new(t.Rule(a, kept)) })
	for _, rule := range rules {
		g.markChanged(rule)
	}
	c.peers = newPeers(t.Unmentioned(goal), c.list(worlds))
	for i, a := range t.Actions {
		c.entries = append(c.entries, g.entry(a, rules[i]))
	}
	c.Goal = g.formula(theory.Normal(goal), nil)()
	return c
}

// list fills the tables from the initial worlds, and returns the facts that always hold.
func (c *Catalogue) list(worlds []theory.World) (fixed []*row) {
	g, occurrences := c.g, map[*row]int{}
	rows := seq.Map(worlds, func(w theory.World) []*row {
		return seq.Map(w, func(f theory.Fact) *row {
			r := g.listFact(f, nil)
			occurrences[r]++
			return r
		})
	})
	for _, t := range g.tables {
		if t.closed = true; !t.static {
			continue
		}
		for _, r := range t.possible {
			if occurrences[r] == len(worlds) {
				r.start, fixed = property.Yes, append(fixed, r)
			} else {
				r.start = property.Unknown
				g.atom(r)
			}
		}
	}
	c.Rigid = task.Atom(len(g.rows))
	for _, world := range rows {
		atoms := seq.Map(slices.DeleteFunc(world, func(r *row) bool { return r.start == property.Yes }), g.atom)
		slices.Sort(atoms)
		c.Worlds = append(c.Worlds, atoms)
	}
	return fixed
}

func (g *grounder) entry(a *theory.Action, rule *theory.Rule) *entry {
	pre := a.Possible()
	e := &entry{action: a, params: a.Params, tests: make([][]func() task.Formula, len(a.Params)+1), follows: swappable(a, pre, rule)}
	e.slots = seq.Map(theory.Terms(a.Params), g.slot)
	for _, conjunct := range theory.Conjuncts(pre) {
		needed := 0
		for _, v := range theory.FreeVariables(conjunct) {
			needed = max(needed, slices.Index(a.Params, v)+1)
		}
		e.tests[needed] = append(e.tests[needed], g.formula(conjunct, a.Params))
	}
	precondition, effects := g.formula(pre, a.Params), g.rule(rule, a.Params)
	senses := seq.Map(a.Senses, func(s theory.Sense) func(*task.Action) { return g.sense(s, a.Params) })
	e.ground = func() *task.Action {
		action := &task.Action{Pre: precondition()}
		effects(action, task.Effect{})
		for _, sense := range senses {
			sense(action)
		}
		return action
	}
	return e
}

// Action grounds a move, but for its name.
func (c *Catalogue) Action(move int) *task.Action { return c.bind(move).ground() }

// Name spells a move.
func (c *Catalogue) Name(move int, spell Spelling) string {
	m := c.g.move(c.bind(move).action)
	return spell(m.Action.Name, m.Args)
}

// bind gives the parameters of a move's action their values.
func (c *Catalogue) bind(move int) *entry {
	code := []byte(c.moves[move])
	next := func() int {
		n, size := binary.Varint(code)
		code = code[size:]
		return int(n)
	}
	e := c.entries[next()]
	for _, slot := range e.slots {
		*slot = next()
	}
	c.g.size = 0
	return e
}

// encode spells an action with the values of some of its first parameters.
func (c *Catalogue) encode(e *entry, bound int) []byte {
	c.code = binary.AppendVarint(c.code[:0], int64(e.action.Index))
	for _, slot := range e.slots[:bound] {
		c.code = binary.AppendVarint(c.code, int64(*slot))
	}
	return c.code
}

// number returns that of the move which the parameters of an action now make.
func (c *Catalogue) number(e *entry) int {
	number, isKnown := c.numbers[string(c.encode(e, len(e.slots)))]
	if !isKnown {
		number, c.moves = len(c.moves), append(c.moves, string(c.code))
		c.numbers[c.moves[number]] = number
	}
	return number
}

// test extends a part of a precondition by the conjuncts that so many parameters complete. It is false if it cannot hold.
func (c *Catalogue) test(e *entry, bound int, pre task.Formula, mayHold func(*task.Formula) bool) task.Formula {
	if len(e.tests[bound]) == 0 {
		return pre
	} else if known, isKnown := c.tested[string(c.encode(e, bound))]; isKnown {
		return known
	}
	c.g.size = 0
	var open []task.Formula
	for _, test := range e.tests[bound] {
		if f := test(); f.IsFalse() {
			return f
		} else if !f.IsTrue() {
			open = append(open, f)
		}
	}
	if open != nil {
		if pre = task.All(append(open, pre)...); !mayHold(&pre) {
			pre = task.Const(false)
		}
		c.tested[string(c.code)] = pre
	}
	return pre
}

// Draw says which moves are wanted.
type Draw struct {
	// Twins are disjoint sets of peers of one sort, each in ascending order. Moves that differ by a permutation of twins
	// count as the same.
	Twins [][]Peer
	// MayHold may rule out a part of a precondition, in the same way in every draw.
	MayHold func(*task.Formula) bool
	// GoOn may break the search off.
	GoOn func() bool
}

// Moves returns at least one of each set of moves that are the same, and about how many moves they stand for.
//
// The least move of such a set, in lexicographic order, takes the twins of each set in their order, and has ascending
// values for parameters that can be swapped (Crawford, Ginsberg, Luks and Roy, "Symmetry-breaking predicates for search
// problems", KR 1996). Only moves that do both are tried.
func (c *Catalogue) Moves(d Draw) (moves []int, instances float64) {
	type twin struct {
		before, remaining int // the twin before it, plus one, and how many come after it
		isTaken           bool
	}
	twins := make([]twin, len(c.members))
	for _, set := range d.Twins {
		for i, p := range set {
			if twins[p].remaining = len(set) - i - 1; i > 0 {
				twins[p].before = int(set[i-1]) + 1
			}
		}
	}
	var extend func(e *entry, bound int, pre task.Formula, weight float64)
	extend = func(e *entry, bound int, pre task.Formula, weight float64) {
		if pre = c.test(e, bound, pre, d.MayHold); pre.IsFalse() {
			return
		}
		if bound == len(e.params) {
			moves, instances = append(moves, c.number(e)), instances+weight
			return
		}
		sort := e.params[bound].Sort
		first := sort.Range.Low
		if earlier := e.follows[bound]; earlier >= 0 {
			first = *e.slots[earlier]
		}
		for value := first; value < sort.Range.Low+sort.Size() && c.g.running() && d.GoOn(); value++ {
			*e.slots[bound] = value
			if p, isPeer := c.peerOf[member{sort: sort, value: value}]; !isPeer || twins[p].isTaken {
				extend(e, bound+1, pre, weight)
			} else if t := &twins[p]; t.before == 0 || twins[t.before-1].isTaken {
				t.isTaken = true
				extend(e, bound+1, pre, weight*float64(1+t.remaining))
				t.isTaken = false
			}
		}
	}
	for _, e := range c.entries {
		extend(e, 0, task.Const(true), 1)
	}
	return moves, instances
}
