package ground

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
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
	action *theory.Action
	slots  []*int
	// tests has the conjuncts of the precondition, by how many of the first parameters they need.
	tests [][]func() task.Formula
	// follows has for each parameter the last one before it with which it can be swapped, or -1.
	follows []int
	ground  func() *task.Action
}

// Lister yields the initial worlds on some fluents, maybe with repeats, until yield returns false.
type Lister func(ctx context.Context, kept theory.FluentSet, yield func(theory.World) bool) error

const (
	maxListedFacts = 1 << 21 // in all the worlds together

	errManyWorlds = limit.TooLarge("the initial worlds are too many to list")
)

// NewCatalogue takes a theory that IsFinite. It fails with a limit.TooLarge if that has more than so many initial worlds.
func NewCatalogue(m *meter.Meter, t *theory.Theory, goal theory.Formula, worlds Lister, most int) (*Catalogue, error) {
	g, kept := newGrounder(m, t, errFrameTooLarge), t.Slice(goal)
	c := &Catalogue{g: g, numbers: map[string]int{}, tested: map[string]task.Formula{}}
	rules := seq.Map(t.Actions, func(a *theory.Action) *theory.Rule { return new(t.Rule(a, kept)) })
	for _, rule := range rules {
		g.markChanged(rule)
	}
	rows, err := g.listWorlds(t, kept, worlds, most)
	if err != nil {
		return nil, err
	}
	c.peers = newPeers(t.Unmentioned(goal), c.fill(rows))
	for i, a := range t.Actions {
		c.entries = append(c.entries, g.entry(a, rules[i]))
	}
	c.Goal = g.formula(theory.Normal(goal), nil)()
	return c, m.Err()
}

// listWorlds returns the rows of each initial world, but for those of the static fluents that init leaves in no doubt.
func (g *grounder) listWorlds(t *theory.Theory, kept theory.FluentSet, list Lister, most int) (worlds [][]*row, err error) {
	opening, err := Open(g.meter.Context(), t, kept, nil)
	if err != nil {
		return nil, err
	}
	varies, isConstrained, free := slices.Clone(opening.Left), make([]bool, len(opening.Open)), 0
	opening.Constraint.Each(func(l task.Literal) { isConstrained[l.Atom()] = true })
	for i, f := range opening.Open {
		if varies[f.Fluent.Index] = true; kept.Has(f.Fluent) && !isConstrained[i] {
			free++
		}
	}
	if free >= bits.Len(uint(most)) {
		return nil, errManyWorlds
	}
	for i, table := range g.tables {
		varies[i] = kept[i] && (varies[i] || !table.static)
	}
	for _, f := range opening.Known {
		if kept.Has(f.Fluent) && !varies.Has(f.Fluent) {
			g.listFact(f, nil).start = property.Yes
		}
	}
	facts := 0
	err = list(g.meter.Context(), varies, func(w theory.World) bool {
		worlds, facts = append(worlds, seq.Map(w, func(f theory.Fact) *row { return g.listFact(f, nil) })), facts+len(w)
		return len(worlds) <= most && facts <= maxListedFacts
	})
	if err == nil && (len(worlds) > most || facts > maxListedFacts) {
		err = errManyWorlds
	}
	return worlds, err
}

// fill closes the tables on the initial worlds, and returns the facts that always hold.
func (c *Catalogue) fill(worlds [][]*row) (fixed []*row) {
	g, occurrences := c.g, map[*row]int{}
	for _, r := range slices.Concat(worlds...) {
		occurrences[r]++
	}
	for _, t := range g.tables {
		if t.closed = true; !t.static {
			continue
		}
		for _, r := range t.possible {
			if r.start == property.Yes || occurrences[r] == len(worlds) {
				r.start, fixed = property.Yes, append(fixed, r)
			} else {
				r.start = property.Unknown
				g.atom(r)
			}
		}
	}
	c.Rigid = task.Atom(len(g.rows))
	for _, world := range worlds {
		atoms := seq.Map(slices.DeleteFunc(world, func(r *row) bool { return r.start == property.Yes }), g.atom)
		slices.Sort(atoms)
		c.Worlds = append(c.Worlds, atoms)
	}
	return fixed
}

func (g *grounder) entry(a *theory.Action, rule *theory.Rule) *entry {
	pre := a.Possible()
	e := &entry{action: a, tests: make([][]func() task.Formula, len(a.Params)+1), follows: swappable(a, pre, rule)}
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
