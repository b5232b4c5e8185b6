package temporal_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
)

const atoms, patterns = 3, 2

// After the patterns of moves come those of events, of a quantifier, and with one and two variables.
const (
	firstEvent, secondEvent = patterns, patterns + 1
	quantifier              = patterns + 2
	unary, binary           = patterns + 3, patterns + 4
)

// labels are those of all systems, by number.
var labels = []space.Label{
	{},
	{Patterns: []int{0}},
	{Patterns: []int{1}},
	{Patterns: []int{0, 1}},
	{Kind: space.Event},
	{Kind: space.Event, Patterns: []int{firstEvent}},
	{Kind: space.Event, Patterns: []int{secondEvent}},
	{Kind: space.Event, Patterns: []int{firstEvent}, Unsure: []int{firstEvent}},
	{Kind: space.Event, Patterns: []int{firstEvent, secondEvent}, Unsure: []int{secondEvent}},
	{Kind: space.Choice, Patterns: []int{quantifier}},
}

type formula = *property.Formula

// system is a transition system in its plainest form. Its state 0 is Chaos.
type system []state

type state struct {
	atoms      []property.Truth
	moves      []move
	unexplored bool
	objects    int
}

type move struct {
	mark     space.Mark // its place in labels, and MayMove
	outcomes []outcome
}

func (m move) label() space.Label { return labels[m.mark&space.EveryPattern] }

func (m move) matches(pattern int) bool {
	return pattern == property.AnyMove && m.label().Kind != space.Choice || slices.Contains(m.label().Patterns, pattern)
}

type outcome struct {
	to    int
	mark  space.Mark // MayOutcome
	trail space.Trail
}

func to(targets ...int) move {
	var m move
	for _, t := range targets {
		m.outcomes = append(m.outcomes, outcome{to: t})
	}
	return m
}

// anything is the move of an unexplored state.
func anything() move {
	_, marks := new(space.Graph).Edges(space.Chaos)
	return move{marks[0] &^ space.MayOutcome, []outcome{{mark: space.MayOutcome}}}
}

func (sys system) graph() *space.Graph { return sys.graphBefore(len(sys)) }

// graphBefore leaves the states from one on unexpanded.
func (sys system) graphBefore(unexpanded int) *space.Graph {
	g := &space.Graph{States: len(sys), Exact: unexpanded == len(sys)}
	for range sys[len(sys)-1].atoms {
		g.Holds, g.Fails = append(g.Holds, bitset.New(len(sys))), append(g.Fails, bitset.New(len(sys)))
	}
	for s, st := range sys {
		for a, truth := range st.atoms {
			switch truth {
			case property.Yes:
				g.Holds[a].Add(s)
			case property.No:
				g.Fails[a].Add(s)
			case property.Unknown:
				g.Exact = false
			}
		}
		if st.unexplored {
			st.moves = append(slices.Clone(st.moves), anything())
		}
		var targets []space.State
		var marks []space.Mark
		var trails []space.Trail
		for _, m := range st.moves {
			for number := space.Mark(g.Labels()); number <= m.mark&space.EveryPattern && m.mark&space.EveryPattern != space.EveryPattern; number++ {
				g.Mark(labels[number])
			}
			for i, o := range m.outcomes {
				mark := m.mark | o.mark
				g.Exact = g.Exact && mark&(space.MayMove|space.MayOutcome) == 0
				if i > 0 {
					mark |= space.SameMove
				}
				targets, marks = append(targets, space.State(o.to)), append(marks, mark)
				trails = append(trails, o.trail)
			}
		}
		if s > 0 && s < unexpanded {
			g.Append(targets, marks)
			g.Follow(trails)
		}
	}
	return g
}

func randomMove(rng *rand.Rand, n int) move {
	m := move{mark: space.Mark(rng.IntN(patterns + 1))}
	for range 1 + rng.IntN(2)*rng.IntN(3) {
		m.outcomes = append(m.outcomes, outcome{to: 1 + rng.IntN(n)})
	}
	return m
}

// randomSystem has dead ends and, now and then, a state with very many moves.
func randomSystem(rng *rand.Rand, n int) system {
	sys := make(system, n+1)
	for s := 1; s <= n; s++ {
		for range atoms {
			sys[s].atoms = append(sys[s].atoms, property.Definite(rng.IntN(2) == 0))
		}
		moves := []int{0, 1, 1, 1, 2, 2, 3}[rng.IntN(7)]
		if rng.IntN(40) == 0 {
			moves = 70
		}
		for range moves {
			sys[s].moves = append(sys[s].moves, randomMove(rng, n))
		}
	}
	return sys
}

// blur returns a system that says less than sys, of which sys is a completion.
func blur(rng *rand.Rand, sys system) system {
	sometimes := func() bool { return rng.IntN(8) == 0 }
	blurred := make(system, len(sys))
	for s := 1; s < len(sys); s++ {
		st := state{atoms: slices.Clone(sys[s].atoms), unexplored: sometimes()}
		if sometimes() {
			st.atoms[rng.IntN(atoms)] = property.Unknown
		}
		for _, m := range sys[s].moves {
			if st.unexplored && rng.IntN(3) > 0 {
				continue
			}
			m.outcomes = slices.Clone(m.outcomes)
			if sometimes() {
				m.mark |= space.MayMove
			}
			for i := range m.outcomes {
				if sometimes() {
					m.outcomes[i].mark = space.MayOutcome
				}
			}
			if sometimes() {
				m.outcomes = append(m.outcomes, outcome{to: rng.IntN(len(sys)), mark: space.MayOutcome})
			}
			st.moves = append(st.moves, m)
		}
		if sometimes() {
			extra := randomMove(rng, len(sys)-1)
			extra.mark |= space.MayMove
			st.moves = append(st.moves, extra)
		}
		blurred[s] = st
	}
	return blurred
}

func atom(i int) formula {
	return &property.Formula{Op: property.Atom, Index: i, Text: fmt.Sprint("p", i)}
}

// apply puts prefix operators, outermost first, on a formula.
func apply(f formula, ops ...property.Op) formula {
	for _, op := range slices.Backward(ops) {
		f = &property.Formula{Op: op, Left: f, Index: property.AnyMove}
	}
	return f
}

func join(op property.Op, left, right formula) formula {
	return &property.Formula{Op: op, Left: left, Right: right}
}

func fixpoint(op property.Op, body func(z formula) formula) formula {
	f := &property.Formula{Op: op, Text: "Z"} // every variable shadows the ones around it
	f.Left = body(&property.Formula{Op: property.Var, Binder: f, Text: f.Text})
	return f
}

type generator struct {
	*rand.Rand
	events   bool // it also uses what only an environment gives meaning to
	noEnsure bool
}

func (g generator) pick(ops ...property.Op) property.Op { return ops[g.IntN(len(ops))] }

func (g generator) formula() formula {
	switch g.IntN(3) {
	case 0:
		return g.alternating(2+g.IntN(3), g.pick(property.Mu, property.Nu), nil)
	case 1:
		return apply(g.path(3, 1), g.pick(property.SomePath, property.AllPaths))
	}
	return g.state(5, nil, nil)
}

func (g generator) modal(f formula) formula {
	f = apply(f, g.pick(property.Diamond, property.Box, property.Force))
	if f.Op != property.Force && g.IntN(3) == 0 {
		f.Index = g.pattern()
		f.Text = fmt.Sprint("a", f.Index)
	}
	if g.events && g.IntN(4) == 0 {
		f.Op, f.Index = g.pick(property.ForAll, property.Exists), quantifier
	}
	return f
}

func (g generator) pattern() int {
	if g.events {
		return g.IntN(quantifier)
	}
	return g.IntN(patterns)
}

// about returns an enabled or a does.
func about(op property.Op, pattern int) formula {
	return &property.Formula{Op: op, Index: pattern, Text: fmt.Sprint("a", pattern)}
}

// expansion returns a quantifier over a sort of two members.
func expansion(op property.Op, first, second formula) formula {
	instance := func(text string, f formula) formula {
		return &property.Formula{Op: property.Instance, Left: f, Text: text}
	}
	body := join(op, instance("x = 0", first), instance("x = 1", second))
	return &property.Formula{Op: property.Expansion, Left: body, Text: "(" + body.String() + ")"}
}

// alternating nests fixpoints whose variables all occur in the innermost body.
func (g generator) alternating(depth int, op property.Op, vars []formula) formula {
	if depth > 0 {
		return fixpoint(op, func(z formula) formula {
			return g.alternating(depth-1, property.Mu+property.Nu-op, append(vars, z))
		})
	}
	outer := g.pick(property.And, property.Or)
	body := g.state(1, nil, nil)
	for i, z := range vars {
		arm := join(property.And+property.Or-outer, g.state(1, nil, nil), g.modal(z))
		if i > 0 {
			arm = join(outer, body, arm)
		}
		body = arm
	}
	return body
}

// state may use the even variables here, and the odd ones under one more negation.
func (g generator) state(depth int, even, odd []formula) formula {
	if depth == 0 || g.IntN(12) == 0 {
		if len(even) > 0 && g.IntN(3) > 0 {
			z := *even[g.IntN(len(even))]
			return &z
		}
		if g.IntN(10) == 0 {
			return &property.Formula{Op: g.pick(property.True, property.False)}
		}
		if g.events && g.IntN(6) == 0 {
			return about(property.Enabled, g.pattern())
		}
		return atom(g.IntN(atoms))
	}
	same := func() formula { return g.state(depth-1, even, odd) }
	switch g.IntN(14) {
	case 0:
		return apply(g.state(depth-1, odd, even), property.Not)
	case 1:
		return join(property.Implies, g.state(depth-1, odd, even), same())
	case 2:
		return join(property.Iff, g.state(depth-1, nil, nil), g.state(depth-1, nil, nil))
	case 3, 4, 5:
		if g.events && g.IntN(4) == 0 {
			return expansion(g.pick(property.And, property.Or), same(), same())
		}
		return join(g.pick(property.And, property.Or), same(), same())
	case 6, 7, 8:
		return g.modal(same())
	case 9:
		if !g.noEnsure {
			return apply(same(), property.Ensure)
		}
	case 10:
		return apply(g.path(2, depth-1), g.pick(property.SomePath, property.AllPaths))
	}
	return fixpoint(g.pick(property.Mu, property.Nu), func(z formula) formula {
		return g.state(depth-1, append(slices.Clone(even), z), odd)
	})
}

func (g generator) path(depth, stateDepth int) formula {
	switch {
	case depth == 0 && g.events && g.IntN(4) == 0:
		return about(property.Does, g.pattern())
	case depth > 0 && g.events && g.IntN(10) == 0:
		return join(property.WeakUntil, g.path(depth-1, stateDepth), g.path(g.IntN(depth), stateDepth))
	case depth > 0 && g.events && g.IntN(12) == 0:
		return expansion(g.pick(property.And, property.Or), g.path(depth-1, stateDepth), g.path(g.IntN(depth), stateDepth))
	case depth == 0:
		return g.state(g.IntN(stateDepth+1), nil, nil)
	case g.IntN(8) == 0:
		return apply(g.path(depth-1, stateDepth), property.Globally, property.Finally)
	case g.IntN(2) == 0:
		return apply(g.path(depth-1, stateDepth), g.pick(property.Not, property.Next, property.Finally, property.Globally))
	}
	op := g.pick(property.And, property.And, property.Or, property.Implies, property.Iff, property.Until, property.Release)
	return join(op, g.path(depth-1, stateDepth), g.path(g.IntN(depth), stateDepth))
}

// eachCase runs a test on seeded random systems and formulas.
func eachCase(cases, maxStates int, test func(seed int, rng *rand.Rand, sys system, f formula)) {
	for seed := range cases {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		test(seed, rng, randomSystem(rng, 1+rng.IntN(maxStates)), generator{Rand: rng}.formula())
	}
}

func check(t testing.TB, f formula, g *space.Graph) *temporal.Result {
	t.Helper()
	checker := temporal.Compile(f)
	result, err := checker.Check(t.Context(), temporal.NewModel(g))
	if err != nil {
		t.Fatalf("%v: %v", f, err)
	}
	return result
}

func prove(t testing.TB, r *temporal.Result, s int, opts temporal.Options) *temporal.Proof {
	t.Helper()
	proof, err := r.Prove(t.Context(), space.State(s), opts)
	if err != nil {
		t.Fatal(err)
	}
	return proof
}
