package temporal_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/testkit/must"
)

// scene is a system in an environment.
type scene struct {
	sys system
	env temporal.Environment
}

// randomScene has events and choices in most cases, and states in which the agent has no move.
func randomScene(rng *rand.Rand, n int) scene {
	kinds := []int{4, len(labels) - 1, len(labels), len(labels)}[rng.IntN(4)] // how many labels are in use
	sc := scene{sys: make(system, n+1), env: temporal.Environment{Events: kinds > 4}}
	for s := 1; s <= n; s++ {
		for range atoms {
			sc.sys[s].atoms = append(sc.sys[s].atoms, property.Definite(rng.IntN(3) > 0))
		}
		for range []int{0, 1, 2, 2, 3, 3, 4, 5}[rng.IntN(8)] {
			m := randomMove(rng, n)
			m.mark = space.Mark(rng.IntN(kinds))
			sc.sys[s].moves = append(sc.sys[s].moves, m)
		}
	}
	for range rng.IntN(4) {
		pattern := rng.IntN(quantifier)
		sc.env.Fairness = append(sc.env.Fairness, temporal.Requirement{Pattern: pattern, Strong: rng.IntN(2) == 0, OfEvent: pattern >= firstEvent})
	}
	return sc
}

func (sc scene) generator(rng *rand.Rand) generator {
	return generator{Rand: rng, events: true, noEnsure: slices.ContainsFunc(sc.env.Fairness, func(r temporal.Requirement) bool { return r.OfEvent })}
}

// naive leaves out the requirements that follow objects.
func (sc scene) naive() naive {
	nv := naive{sys: sc.sys, env: map[formula][]bool{}}
	for _, r := range sc.env.Fairness {
		if !r.PerObject {
			nv.duties = append(nv.duties, duty{
				strong:  r.Strong,
				enabled: func(st state) bool { return st.enables(r.Pattern) },
				taken:   func(at position) bool { return at.move.matches(r.Pattern) },
			})
		}
	}
	return nv
}

// results checks a formula as usual, and with searches alone.
func (sc scene) results(t *testing.T, f formula, g *space.Graph) []*temporal.Result {
	t.Helper()
	m := temporal.NewModel(g)
	return []*temporal.Result{
		must.Get(temporal.CompileIn(f, sc.env).Check(t.Context(), m))(t),
		must.Get(temporal.CompileToSearches(f, sc.env).Check(t.Context(), m))(t),
	}
}

// liveness returns a path formula whose letters need no steps to be shown.
func (g generator) liveness() formula {
	p, q := g.path(0, 0), g.path(0, 0)
	both := join(property.And, p, q)
	switch g.IntN(7) {
	case 0:
		return apply(both, property.Globally)
	case 1:
		return settles(p)
	case 2:
		return not(responds(p, not(q)))
	case 3:
		return join(property.And, often(not(p)), settles(q))
	case 4:
		return join(property.And, responds(p, not(q)), settles(g.path(0, 0)))
	}
	return g.path(2, 0)
}

func TestFairPathsAgreeWithNaiveSemantics(t *testing.T) {
	for seed := range 4000 {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		sc := randomScene(rng, 1+rng.IntN(7))
		gen := sc.generator(rng)
		f := gen.formula()
		if rng.IntN(3) == 0 {
			f = apply(gen.liveness(), property.SomePath)
		}
		want, inexact := sc.naive().eval(f), sc.sys.graph()
		inexact.Exact = false
		whole := slices.Concat(sc.results(t, f, sc.sys.graph()), sc.results(t, f, inexact))
		if !temporal.NeedsFairness(f) {
			whole = append(whole, scene{env: temporal.Environment{Events: sc.env.Events}}.results(t, f, sc.sys.graph())...)
		}
		for i, result := range slices.Concat(whole, sc.results(t, f, sc.sys.graphBefore(1+rng.IntN(len(sc.sys))))) {
			for s := 1; s < len(sc.sys); s++ {
				if got := result.At(space.State(s)); got != property.Definite(want[s]) && (i < len(whole) || got != property.Unknown) {
					t.Fatalf("seed %d, check %d: %v is %v in state %d", seed, i, f, got, s)
				}
			}
		}
	}
}

// Each step of a proof is an edge, a step that says it has all the matching ones has them, and claims are true.
func TestProofsInAnEnvironmentAreOfTheGraph(t *testing.T) {
	for seed := range 3000 {
		rng := rand.New(rand.NewPCG(uint64(seed), 3))
		sc := randomScene(rng, 1+rng.IntN(7))
		gen := sc.generator(rng)
		gen.noEnsure = true
		f, g := gen.formula(), sc.sys.graphBefore(len(sc.sys)-rng.IntN(2))
		for _, result := range sc.results(t, f, g) {
			if result.At(1) == property.Unknown {
				continue
			}
			proof := prove(t, result, 1, usual)
			for _, node := range proof.Nodes {
				for _, claim := range slices.Concat(node.Atoms, node.Enabled, node.Claims) {
					if sc.naive().eval(claim.Formula)[node.State] != claim.Holds {
						t.Fatalf("seed %d: false claim of %v in state %d", seed, claim.Formula, node.State)
					}
				}
				for _, step := range node.Steps {
					if node.Shows == nil || !sc.sys.hasStep(g, proof, node.State, step) {
						t.Fatalf("seed %d: the proof of %v has the node %+v", seed, f, node)
					}
				}
			}
		}
	}
}

func (sys system) hasStep(g *space.Graph, proof *temporal.Proof, s space.State, step temporal.Step) bool {
	targets, marks := g.Edges(s)
	for _, m := range step.Moves {
		if !(move{mark: marks[m.Edge]}).matches(step.Pattern) || step.Choice != (g.Label(m.Mark).Kind == space.Choice) ||
			slices.ContainsFunc(m.Outcomes, func(o temporal.Outcome) bool { return proof.Nodes[o.Node].State != targets[o.Edge] }) {
			return false
		}
	}
	matching := slices.DeleteFunc(slices.Clone(sys[s].moves), func(m move) bool { return !m.matches(step.Pattern) })
	canMove := slices.ContainsFunc(sys[s].moves, func(m move) bool { return m.label().Kind == space.Move })
	return (!step.Every || len(step.Moves) == len(matching)) && (step.Repeats == temporal.NoNode || !canMove && proof.Nodes[step.Repeats].State == s)
}

// line returns the positions of a proof that is one path, and whether it is. If that ends, its last position has no next.
func line(g *space.Graph, proof *temporal.Proof) (path []position, ok bool) {
	for _, node := range proof.Nodes {
		at := position{state: int(node.State)}
		switch steps := node.Steps; {
		case len(node.Claims) > 0 || len(steps) > 1:
			return nil, false
		case len(steps) == 0:
		case len(steps[0].Moves) == 0 && steps[0].Repeats != temporal.NoNode:
			at.next = []int{steps[0].Repeats}
		case len(steps[0].Moves) == 1 && len(steps[0].Moves[0].Outcomes) == 1 && steps[0].Repeats == temporal.NoNode:
			m := steps[0].Moves[0]
			at.move.mark, at.trail, at.next = m.Mark, g.Trail(node.State, m.Outcomes[0].Edge), []int{m.Outcomes[0].Node}
		default:
			return nil, false
		}
		path = append(path, at)
	}
	return path, true
}

// isWitness reports whether a path, however it goes on after any end, is fair and satisfies a formula.
func (nv naive) isWitness(path []position, f formula) bool {
	all, byState := nv.sys.positions()
	first := len(all)
	entries := func(node int) []int {
		if path[node].next == nil {
			return byState[path[node].state]
		}
		return []int{first + node}
	}
	for _, at := range path {
		if at.next != nil {
			at.next = entries(at.next[0])
		}
		all = append(all, at)
	}
	some := func(f formula) bool {
		starts := nv.somePath(f, all)
		return slices.ContainsFunc(entries(0), func(i int) bool { return starts[i] })
	}
	return some(f) && !some(not(f))
}

func TestWitnessesAreSingleFairPaths(t *testing.T) {
	witnesses := 0
	for seed := range 4000 {
		rng := rand.New(rand.NewPCG(uint64(seed), 4))
		sc := randomScene(rng, 1+rng.IntN(8))
		f, g := sc.generator(rng).liveness(), sc.sys.graphBefore(len(sc.sys)-rng.IntN(2))
		for i, result := range sc.results(t, apply(f, property.SomePath), g) {
			if result.At(1) != property.Yes {
				continue
			}
			proof := prove(t, result, 1, usual)
			path, isLine := line(g, proof)
			if !isLine && !g.Exact && slices.ContainsFunc(proof.Nodes, func(n temporal.Node) bool { return len(n.Claims) > 0 }) {
				continue // a tautology can hold of what is unexplored
			}
			if witnesses++; !isLine || !sc.naive().isWitness(path, f) {
				t.Fatalf("seed %d, check %d: %+v is no witness of %v", seed, i, proof.Nodes, f)
			}
		}
	}
	if witnesses < 2000 {
		t.Errorf("only %d witnesses were found", witnesses)
	}
}

func TestFairLassosIgnoreStateNumbers(t *testing.T) {
	for seed := range 1500 {
		rng := rand.New(rand.NewPCG(uint64(seed), 5))
		sc := randomSceneWithObjects(rng, 1+rng.IntN(20))
		f := apply(sc.generator(rng).liveness(), property.SomePath)
		renamed, rename := sc.sys.shuffled(rng)
		others := sc.results(t, f, renamed.graph())
		for i, result := range sc.results(t, f, sc.sys.graph()) {
			want := prove(t, result, 1, usual)
			for i, node := range want.Nodes {
				want.Nodes[i].State = space.State(rename(int(node.State)))
			}
			if got := prove(t, others[i], rename(1), usual); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: the proof of %v changes with the numbering", seed, f)
			}
		}
	}
}

func TestACounterexampleToAResponseIsOneLasso(t *testing.T) {
	const choice = space.Mark(9)
	p, q := atom(0), atom(1)
	yes, no := property.Yes, property.No
	// The choice leads to a request, which 3 and 4 never answer. A fair loop must take pattern 0 there.
	sc := scene{env: temporal.Environment{Fairness: []temporal.Requirement{{Pattern: 0}}}, sys: system{
		1: {atoms: []property.Truth{no, yes}, moves: []move{to(2)}},
		2: {atoms: []property.Truth{no, yes}, moves: []move{to(1), {choice, to(3).outcomes}}},
		3: {atoms: []property.Truth{yes, no}, moves: []move{to(3), {1, to(4).outcomes}}},
		4: {atoms: []property.Truth{no, no}, moves: []move{to(3)}},
	}}
	each := expansion(property.And, implies(q, apply(q, property.AllPaths, property.Finally)), implies(p, apply(q, property.AllPaths, property.Finally)))
	f := apply(&property.Formula{Op: property.ForAll, Index: quantifier, Left: each}, property.AllPaths, property.Globally)
	g := sc.sys.graph()
	proof := prove(t, sc.results(t, f, g)[0], 1, usual)
	path, _ := line(g, proof)
	var steps [][2]int
	for _, at := range path {
		steps = append(steps, [2]int{at.state, at.next[0]})
	}
	if proof.Holds || !slices.Equal(steps, [][2]int{{1, 1}, {2, 2}, {3, 3}, {4, 2}}) ||
		!proof.Nodes[1].Steps[0].Choice || !slices.Equal(proof.Nodes[2].Instances, []string{"x = 1"}) {
		t.Errorf("got %+v", proof.Nodes)
	}
}

func TestAPartialGraphShowsAFairCycle(t *testing.T) {
	sc := scene{sys: clique(3), env: temporal.Environment{Events: true, Fairness: []temporal.Requirement{{Pattern: 0, Strong: true}}}}
	sc.sys[1].moves[1].mark = 1
	for want, path := range map[property.Truth]formula{
		property.No:      apply(atom(2), property.Finally), // by way of states 1 and 2
		property.Unknown: often(join(property.Or, atom(0), atom(1))),
	} {
		if got := sc.results(t, apply(path, property.AllPaths), sc.sys.graphBefore(3))[0].At(1); got != want {
			t.Errorf("A %v is %v", path, got)
		}
	}
}

// Each move but one of the hub has a requirement, and the requirements fill several banks.
func TestHundredsOfRequirements(t *testing.T) {
	const n = 200
	g := clique(n).graphBefore(1)
	g.Exact = true
	env := temporal.Environment{}
	var targets []space.State
	var marks []space.Mark
	for s := 2; s <= n; s++ {
		targets, marks = append(targets, space.State(s)), append(marks, g.Mark(space.Label{Patterns: []int{s}}))
		env.Fairness = append(env.Fairness, temporal.Requirement{Pattern: s, Strong: true})
	}
	env.Fairness = env.Fairness[1:]
	g.Append(targets, marks)
	for range n - 1 {
		g.Append([]space.State{1}, []space.Mark{0})
	}
	for _, s := range []int{2, 3, 65, 66, 67, n} {
		result := scene{env: env}.results(t, apply(atom(s-1), property.AllPaths, property.Finally), g)[0]
		if proof := prove(t, result, 1, usual); proof.Holds != (s > 2) || s == 2 && len(proof.Nodes) != 2*len(env.Fairness) {
			t.Errorf("that state %d is reached is %v, by %d nodes", s, proof.Holds, len(proof.Nodes))
		}
	}
}

func TestNeedsFairness(t *testing.T) {
	p, q := atom(0), atom(1)
	for f, want := range map[formula]bool{
		apply(p, property.AllPaths, property.Globally, property.SomePath, property.Finally): false,
		apply(join(property.WeakUntil, p, about(property.Does, 0)), property.AllPaths):      false,
		apply(join(property.Until, p, apply(q, property.Next)), property.SomePath):          false,
		apply(join(property.Until, p, q), property.AllPaths):                                true,
		apply(p, property.SomePath, property.Finally, property.SomePath, property.Globally): true,
		apply(p, property.Diamond, property.Ensure):                                         true,
	} {
		if temporal.NeedsFairness(f) != want {
			t.Errorf("%v: want %v", f, want)
		}
	}
}
