package temporal_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
)

var usual = temporal.Options{Branching: 30, MaxNodes: 1000}

// rebuild returns the partial system that a proof describes. Each claim becomes a new atom.
func rebuild(t *testing.T, g *space.Graph, proof *temporal.Proof) (system, []temporal.Claim) {
	var claims []temporal.Claim
	for _, node := range proof.Nodes {
		claims = append(claims, node.Claims...)
	}
	sys := make(system, g.States)
	for s := 1; s < len(sys); s++ {
		sys[s].atoms = append(make([]property.Truth, atoms), slices.Repeat([]property.Truth{property.No}, len(claims))...)
	}
	closed := map[[2]int]bool{} // by state and pattern
	for _, node := range proof.Nodes {
		st := &sys[node.State]
		for _, a := range node.Atoms {
			st.atoms[a.Formula.Index] = g.Atom(a.Formula.Index, node.State)
			if st.atoms[a.Formula.Index] != property.Definite(a.Holds) {
				t.Fatalf("%v has another value in state %d", a.Formula, node.State)
			}
		}
		for _, claim := range node.Claims {
			st.atoms[atoms+slices.Index(claims, claim)] = property.Yes
		}
		for _, step := range node.Steps {
			if step.Every {
				closed[[2]int{int(node.State), step.Pattern}] = true
			}
			for _, m := range step.Moves {
				st.moves = append(st.moves, rebuildMove(t, g, proof, node.State, m))
			}
		}
	}
	for s := 1; s < len(sys); s++ {
		for pattern := property.AnyMove; pattern < patterns; pattern++ {
			if !closed[[2]int{s, pattern}] && !closed[[2]int{s, property.AnyMove}] {
				sys[s].moves = append(sys[s].moves, move{space.MayMove | space.Mark(pattern+1), anything().outcomes})
			}
		}
	}
	return sys, claims
}

// rebuildMove replays a move with all its outcomes.
func rebuildMove(t *testing.T, g *space.Graph, proof *temporal.Proof, s space.State, m temporal.Move) move {
	targets, marks := g.Edges(s)
	for _, o := range m.Outcomes {
		if proof.Nodes[o.Node].State != targets[o.Edge] || m.Mark != marks[m.Edge] {
			t.Fatalf("state %d has no such move as %v", s, m)
		}
	}
	rebuilt := move{mark: m.Mark &^ space.MayOutcome}
	for edge := m.Edge; edge == m.Edge || edge < len(marks) && marks[edge]&space.SameMove != 0; edge++ {
		rebuilt.outcomes = append(rebuilt.outcomes, outcome{to: int(targets[edge]), mark: marks[edge] & space.MayOutcome})
	}
	return rebuilt
}

// assume rewrites a formula so that each claim is true wherever its atom is.
func assume(f formula, claims []temporal.Claim, copies map[formula]formula) formula {
	if f == nil {
		return nil
	}
	c := new(*f)
	copies[f] = c
	c.Binder = copies[f.Binder]
	c.Left, c.Right = assume(f.Left, claims, copies), assume(f.Right, claims, copies)
	if i := slices.Index(claims, temporal.Claim{Formula: f, Holds: true}); i >= 0 {
		c = join(property.Or, atom(atoms+i), c)
	}
	if i := slices.Index(claims, temporal.Claim{Formula: f, Holds: false}); i >= 0 {
		c = join(property.And, apply(atom(atoms+i), property.Not), c)
	}
	return c
}

func TestProofsSettleTheFormulaAlone(t *testing.T) {
	eachCase(5000, 15, func(seed int, rng *rand.Rand, sys system, f formula) {
		if rng.IntN(3) == 0 {
			sys = blur(rng, sys)
		}
		g := sys.graph()
		result := check(t, f, g)
		if result.At(1) == property.Unknown {
			return
		}
		proof := prove(t, result, 1, temporal.Options{Branching: 1 << rng.IntN(8), MaxNodes: 1 << rng.IntN(10)})
		for _, node := range proof.Nodes {
			if node.Shows == nil || node.State == space.Chaos {
				t.Fatalf("seed %d: %v has the node %v", seed, f, node)
			}
			for _, claim := range node.Claims {
				if check(t, claim.Formula, g).At(node.State) != property.Definite(claim.Holds) {
					t.Fatalf("seed %d: false claim of %v in state %d", seed, claim.Formula, node.State)
				}
			}
		}
		partial, claims := rebuild(t, g, proof)
		got := check(t, assume(f, claims, map[formula]formula{}), partial.graph()).At(1)
		if got != result.At(1) || got != property.Definite(proof.Holds) {
			t.Fatalf("seed %d: %v is %v, but %v by its proof %+v", seed, f, result.At(1), got, proof.Nodes)
		}
	})
}

// shuffled numbers the states anew.
func (sys system) shuffled(rng *rand.Rand) (renamed system, rename func(int) int) {
	order := rng.Perm(len(sys) - 1)
	rename = func(s int) int { return 1 + order[s-1] }
	renamed = make(system, len(sys))
	for s := 1; s < len(sys); s++ {
		st := state{atoms: sys[s].atoms, objects: sys[s].objects}
		for _, m := range sys[s].moves {
			m.outcomes = slices.Clone(m.outcomes)
			for i := range m.outcomes {
				m.outcomes[i].to = rename(m.outcomes[i].to)
			}
			st.moves = append(st.moves, m)
		}
		renamed[rename(s)] = st
	}
	return renamed, rename
}

func TestProofsIgnoreStateNumbers(t *testing.T) {
	eachCase(1500, 40, func(seed int, rng *rand.Rand, sys system, f formula) {
		renamed, rename := sys.shuffled(rng)
		want := prove(t, check(t, f, sys.graph()), 1, usual)
		for i, node := range want.Nodes {
			want.Nodes[i].State = space.State(rename(int(node.State)))
		}
		if got := prove(t, check(t, f, renamed.graph()), rename(1), usual); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the proof of %v changes with the numbering", seed, f)
		}
	})
}

// depth returns the most moves on a branch of a proof without loops.
func depth(proof *temporal.Proof, node int) int {
	deepest := 0
	for _, step := range proof.Nodes[node].Steps {
		for _, m := range step.Moves {
			for _, o := range m.Outcomes {
				deepest = max(deepest, 1+depth(proof, o.Node))
			}
		}
	}
	return deepest
}

func TestProofsOfGoalsAreShortest(t *testing.T) {
	p, q := join(property.And, atom(0), atom(1)), join(property.And, atom(2), apply(atom(0), property.Not))
	// within gives the formula for reaching a goal in n steps, of which the goal may use those left.
	within := func(op property.Op, goal func(n int) formula) func(int) formula {
		return func(n int) formula {
			f := goal(0)
			for i := 1; i <= n; i++ {
				f = join(property.Or, goal(i), apply(f, op))
			}
			return f
		}
	}
	justP := func(int) formula { return p }
	qThenP := func(n int) formula { return join(property.And, q, within(property.Diamond, justP)(n)) }
	tests := []struct {
		f       formula
		bounded func(int) formula
	}{
		{apply(p, property.Not, property.AllPaths, property.Globally, property.Not), within(property.Diamond, justP)},
		{fixpoint(property.Mu, func(z formula) formula { return join(property.Or, apply(z, property.Diamond), p) }), within(property.Diamond, justP)},
		{apply(p, property.Ensure), within(property.Force, justP)},
		{apply(join(property.And, q, apply(p, property.Finally)), property.SomePath, property.Finally), within(property.Diamond, qThenP)},
	}
	eachCase(400, 40, func(seed int, _ *rand.Rand, sys system, _ formula) {
		for _, test := range tests {
			result := check(t, test.f, sys.graph())
			if result.At(1) == property.No {
				continue
			}
			want := 0
			for !(naive{sys: sys}).eval(test.bounded(want))[1] {
				want++
			}
			if got := depth(prove(t, result, 1, usual), 0); got != want {
				t.Fatalf("seed %d: %v is shown in %d moves, want %d", seed, test.f, got, want)
			}
		}
	})
}

func TestLassosAreShort(t *testing.T) {
	// From state 1, the first moves lead round 2 to 6, and the last round 7 and 8.
	sys := system{{}}
	for _, moves := range [][]move{{to(2), to(7)}, {to(3)}, {to(4)}, {to(5)}, {to(6)}, {to(2)}, {to(8)}, {to(7)}} {
		sys = append(sys, state{atoms: []property.Truth{property.Yes, property.Definite(len(sys)%6 == 2)}, moves: moves})
	}
	for _, f := range []formula{
		apply(atom(0), property.SomePath, property.Globally),
		apply(atom(0), property.SomePath, property.Finally, property.Globally),
		apply(atom(1), property.SomePath, property.Globally, property.Finally),
		apply(atom(1), property.AllPaths, property.Finally, property.Globally, property.Not),
	} {
		var states []space.State
		nodes := prove(t, check(t, f, sys.graph()), 1, usual).Nodes
		for _, node := range nodes {
			states = append(states, node.State)
		}
		if !slices.Equal(states, []space.State{1, 7, 8}) || nodes[2].Steps[0].Moves[0].Outcomes[0].Node != 1 {
			t.Errorf("%v is shown by %+v", f, nodes)
		}
	}
}

func TestLargeInvariantsAreClaimed(t *testing.T) {
	f := apply(atom(1), property.AllPaths, property.Globally, property.SomePath, property.Finally)
	want := []temporal.Node{{State: 1, Shows: f, Claims: []temporal.Claim{{Formula: f, Holds: true}}}}
	if got := prove(t, check(t, f, ladder(20).graph()), 1, usual).Nodes; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
