package forward

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/meter"
)

// Graph is the delete relaxation of a task: operators that each need some facts, and give others. It is sound: every
// literal that is true along a plan can be reached with that plan's actions, at no greater cost.
//
// The first facts are the literals, by their numbers, so a negative condition is relaxed like a positive one. The
// others stand for subformulas, and for an action having been done, which its conditional effects need. A derived atom
// is given by its body, and its negation by the negated body, in which recursion is assumed to fail.
type Graph struct {
	Facts int
	// Truth is a fact that every state has, and Goal one that every goal state reaches for free.
	Truth, Goal int32
	// Literals are those that the graph tracks. No operator needs or gives another.
	Literals []task.Literal

	Needs, Gives Lists   // by operator; each needs something
	Actions      []int32 // by operator, the action that it starts, or NoAction
	Costs        []int   // by operator; no step costs less than the operators that it uses
	Readers      Lists   // by fact, the operators that need it
	Achievers    Lists   // by fact, the operators that give it
}

// NoAction marks an operator for a subformula, an axiom or a conditional effect.
const NoAction = -1

// maxCounter bounds the facts that count the operands of one formula. Past it, any one operand is taken to be enough.
const maxCounter = 1 << 12

// NewGraph tracks the literals that the task reads, and any others that are given. It fails only if the meter stops.
func NewGraph(t *task.Task, m *meter.Meter, others ...task.Literal) (*Graph, error) {
	literals := int32(2 * len(t.Atoms))
	g := &Graph{Facts: int(literals) + 2, Truth: literals, Goal: literals + 1}
	b := &builder{Graph: g, task: t, meter: m, isRead: make([]bool, literals), shared: map[string]int32{}}
	for _, l := range others {
		b.read(l)
	}
	b.readAll()
	for i := 0; i < len(t.Actions) && m.Spend(64); i++ {
		b.action(i)
	}
	b.operator(b.conjuncts(nil, &t.Goal), []int32{g.Goal}, NoAction, 0)
	if m.Err() != nil {
		return nil, m.Err()
	}
	g.Readers, g.Achievers = g.Needs.Inverse(g.Facts), g.Gives.Inverse(g.Facts)
	return g, nil
}

// Holding lists the facts of a state, in the buffer's memory.
func (g *Graph) Holding(buffer []int32, s State) []int32 {
	facts := append(buffer[:0], g.Truth)
	for _, l := range g.Literals {
		if s.Holds(l) {
			facts = append(facts, int32(l))
		}
	}
	return facts
}

type builder struct {
	*Graph
	task   *task.Task
	meter  *meter.Meter
	isRead []bool           // by literal
	shared map[string]int32 // the facts of subformulas
}

func (b *builder) read(l task.Literal) {
	if b.meter.Add(4); !b.isRead[l] {
		b.isRead[l], b.Literals = true, append(b.Literals, l)
	}
}

// readAll finds the literals to track, and adds the operators that derive some of them.
func (b *builder) readAll() {
	t := b.task
	t.Goal.Each(b.read)
	for i := 0; i < len(t.Actions) && b.meter.Spend(8); i++ {
		t.Actions[i].Pre.Each(b.read)
		for j := range t.Actions[i].Effects {
			t.Actions[i].Effects[j].Cond.Each(b.read)
		}
	}
	if len(t.Axioms) > 0 {
		b.derive()
	}
	slices.Sort(b.Literals)
}

func (b *builder) derive() {
	bodies := make([]*task.Formula, len(b.task.Atoms))
	reads := make([][]int32, len(bodies))
	for i := range b.task.Axioms {
		x := &b.task.Axioms[i]
		bodies[x.Head] = &x.Body
		x.Body.Each(func(l task.Literal) { reads[x.Head] = append(reads[x.Head], int32(l.Atom())) })
	}
	cycle := b.cycles(reads)
	for i := 0; i < len(b.Literals) && b.meter.Spend(8); i++ {
		head := b.Literals[i]
		if bodies[head.Atom()] == nil {
			continue
		}
		body := *bodies[head.Atom()]
		if !head.Value() {
			// Atoms that support only each other are false, though no operator could make the first of them so.
			negated := body.Not()
			body = negated.Map(func(l task.Literal) task.Formula {
				if cycle[l.Atom()] == cycle[head.Atom()] {
					return task.Const(true)
				}
				return l.Formula()
			})
		}
		body.Each(b.read)
		b.implies(&body, int32(head))
	}
}

// cycles gives each atom a number that it shares with just those that depend on it, and it on them.
func (b *builder) cycles(reads [][]int32) []int32 {
	cycle := make([]int32, len(reads))
	edges := func(atom, i int) (int, bool) {
		if i == len(reads[atom]) {
			return 0, false
		}
		return int(reads[atom][i]), true
	}
	b.meter.Stop(components.Walk(b.meter.Context(), len(reads), edges, func(members []int32, _ bool) {
		for _, atom := range members {
			cycle[atom] = members[0]
		}
	}))
	return cycle
}

func (b *builder) action(index int) {
	a := &b.task.Actions[index]
	var gives []int32
	done := int32(-1)
	for i := range a.Effects {
		e := &a.Effects[i]
		if e.Cond.IsTrue() {
			gives = b.changes(gives, e)
		} else if changes := b.changes(nil, e); len(changes) > 0 && b.meter.Spend(64) {
			if done < 0 {
				done = b.newFact()
				gives = append(gives, done)
			}
			cost := 0
			if b.task.HasCosts {
				cost = e.Cost
			}
			b.operator(b.conjuncts([]int32{done}, &e.Cond), changes, NoAction, cost)
		}
	}
	if len(gives) > 0 {
		b.operator(b.conjuncts(nil, &a.Pre), gives, int32(index), LeastCost(b.task, index))
	}
}

// changes appends the tracked literals that an effect can make true.
func (b *builder) changes(facts []int32, e *task.Effect) []int32 {
	for _, a := range e.Adds {
		if b.isRead[a.Is(true)] {
			facts = append(facts, int32(a.Is(true)))
		}
	}
	for _, a := range e.Dels {
		if b.isRead[a.Is(false)] {
			facts = append(facts, int32(a.Is(false)))
		}
	}
	return facts
}

// operator reorders the slices that it is given.
func (b *builder) operator(needs, gives []int32, action int32, cost int) {
	if len(needs) == 0 {
		needs = []int32{b.Truth}
	}
	slices.Sort(needs)
	slices.Sort(gives)
	b.Needs.Append(slices.Compact(needs))
	b.Gives.Append(slices.Compact(gives))
	b.Actions, b.Costs = append(b.Actions, action), append(b.Costs, cost)
	b.meter.Add(16 * (len(needs) + len(gives)))
}

func (b *builder) newFact() int32 {
	b.Facts++
	return int32(b.Facts - 1)
}

// implies adds operators that give a fact where a formula holds.
func (b *builder) implies(f *task.Formula, fact int32) {
	if f.Need != 1 {
		b.operator(b.conjuncts(nil, f), []int32{fact}, NoAction, 0)
		return
	}
	for _, l := range f.Literals {
		b.operator([]int32{int32(l)}, []int32{fact}, NoAction, 0)
	}
	for i := 0; i < len(f.Parts) && b.meter.Spend(8); i++ {
		b.implies(&f.Parts[i], fact)
	}
}

// conjuncts appends facts whose conjunction stands for a formula.
func (b *builder) conjuncts(facts []int32, f *task.Formula) []int32 {
	if f.IsTrue() {
		return facts
	} else if f.IsConjunction() {
		return b.operands(facts, f)
	}
	return append(facts, b.fact(f))
}

func (b *builder) operands(facts []int32, f *task.Formula) []int32 {
	facts = slices.Grow(facts, f.Operands())
	for _, l := range f.Literals {
		facts = append(facts, int32(l))
	}
	for i := 0; i < len(f.Parts) && b.meter.Spend(64); i++ {
		facts = append(facts, b.fact(&f.Parts[i]))
	}
	return facts
}

// fact returns the one that stands for a formula. Equal formulas share it.
func (b *builder) fact(f *task.Formula) int32 {
	operands := b.operands(nil, f)
	slices.Sort(operands)
	key := binary.AppendVarint(nil, int64(f.Need))
	for _, operand := range operands {
		key = binary.AppendUvarint(key, uint64(operand))
	}
	fact, isKnown := b.shared[string(key)]
	if !isKnown {
		fact = b.atLeast(f.Need, operands)
		b.shared[string(key)] = fact
	}
	return fact
}

// atLeast returns a new fact for so many of the operands.
func (b *builder) atLeast(need int, operands []int32) int32 {
	spare := len(operands) - need
	if need <= 0 {
		return b.Truth
	} else if need > 1 && spare > 0 && need*(spare+1) <= maxCounter {
		return b.count(need, operands)
	}
	fact := b.newFact()
	if spare == 0 {
		b.operator(operands, []int32{fact}, NoAction, 0)
	} else if spare > 0 {
		for _, operand := range operands {
			b.operator([]int32{operand}, []int32{fact}, NoAction, 0)
		}
	}
	return fact
}

// count is a sequential counter. In each round, row[skipped] says that so many operands hold, of the first that many
// plus skipped.
func (b *builder) count(need int, operands []int32) int32 {
	row := slices.Repeat([]int32{b.Truth}, len(operands)-need+1)
	for round := range need {
		for skipped, fewer := range row {
			row[skipped] = b.newFact()
			b.operator([]int32{fewer, operands[round+skipped]}, []int32{row[skipped]}, NoAction, 0)
			if skipped > 0 {
				b.operator([]int32{row[skipped-1]}, []int32{row[skipped]}, NoAction, 0)
			}
		}
	}
	return row[len(row)-1]
}
