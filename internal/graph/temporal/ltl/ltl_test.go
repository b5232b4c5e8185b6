package ltl_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/testkit/must"
)

type formula = *property.Formula

// word is a lasso: after its last position it goes on at loop. A position has one bit for each atom.
type word struct {
	labels []int
	loop   int
}

func (w word) next(i int) int {
	if i+1 == len(w.labels) {
		return w.loop
	}
	return i + 1
}

// satisfies evaluates a formula at a position, straight from the definitions.
func (w word) satisfies(f formula, i int) bool {
	left := func(i int) bool { return w.satisfies(f.Left, i) }
	right := func(i int) bool { return w.satisfies(f.Right, i) }
	not := func(p func(int) bool) func(int) bool { return func(i int) bool { return !p(i) } }
	anywhere := func(int) bool { return true }
	until := func(meanwhile, goal func(int) bool) bool {
		for at, steps := i, 0; steps < len(w.labels); at, steps = w.next(at), steps+1 {
			if goal(at) {
				return true
			} else if !meanwhile(at) {
				break
			}
		}
		return false
	}
	switch f.Op {
	case property.Atom:
		return w.labels[i]>>f.Index&1 == 1
	case property.Not:
		return !left(i)
	case property.And:
		return left(i) && right(i)
	case property.Or:
		return left(i) || right(i)
	case property.Implies:
		return !left(i) || right(i)
	case property.Iff:
		return left(i) == right(i)
	case property.Next:
		return left(w.next(i))
	case property.Finally:
		return until(anywhere, left)
	case property.Globally:
		return !until(anywhere, not(left))
	case property.Until:
		return until(left, right)
	case property.Release:
		return !until(not(left), not(right))
	default:
		return f.Op == property.True
	}
}

func (w word) has(letter ltl.Letter, i int) bool {
	return w.satisfies(letter.Formula, i) == letter.Holds
}

// config is a state of an automaton at a position of a word.
type config struct{ state, at int }

// steps returns where the transitions from a configuration lead, and which of those accept.
func (w word) steps(automaton []ltl.State, from config) (all, accepting []config) {
	if from.state == ltl.Done {
		return []config{from}, []config{from}
	}
	state := automaton[from.state]
	for _, t := range state.Transitions {
		if slices.ContainsFunc(t.Letters, func(l ltl.Letter) bool { return !w.has(l, from.at) }) {
			continue
		}
		to := config{state: t.To, at: w.next(from.at)}
		all = append(all, to)
		if t.Accepting || state.Safe {
			accepting = append(accepting, to)
		}
	}
	return all, accepting
}

func (w word) reach(automaton []ltl.State, from config) []config {
	found := []config{from}
	for i := 0; i < len(found); i++ {
		all, _ := w.steps(automaton, found[i])
		for _, to := range all {
			if !slices.Contains(found, to) {
				found = append(found, to)
			}
		}
	}
	return found
}

// isAccepted reports whether a run from a state reaches an accepting transition on a cycle.
func (w word) isAccepted(automaton []ltl.State, state int) bool {
	return slices.ContainsFunc(w.reach(automaton, config{state: state}), func(from config) bool {
		_, accepting := w.steps(automaton, from)
		return slices.ContainsFunc(accepting, func(to config) bool { return slices.Contains(w.reach(automaton, to), from) })
	})
}

// structure has the positions of a word as its states, with the given successors.
func (w word) structure(s *ltl.Search, successors func(int) []int) ltl.Structure {
	g := ltl.Structure{Graph: &space.Graph{States: len(w.labels)}, Steps: func(from space.State, buffer []ltl.Step) []ltl.Step {
		for edge, to := range successors(int(from)) {
			buffer = append(buffer, ltl.Step{To: space.State(to), Edge: edge})
		}
		return buffer
	}}
	for _, letter := range s.Letters {
		holds := bitset.New(len(w.labels))
		for i := range w.labels {
			if w.has(letter, i) {
				holds.Add(i)
			}
		}
		g.Holds = append(g.Holds, holds)
	}
	return g
}

const atoms = 3

func randomWord(rng *rand.Rand) word {
	w := word{labels: make([]int, 1+rng.IntN(5))}
	for i := range w.labels {
		w.labels[i] = rng.IntN(1 << atoms)
	}
	w.loop = rng.IntN(len(w.labels))
	return w
}

// randomFormula is rich in fairness and responses, which a search treats apart from the rest.
func randomFormula(rng *rand.Rand, depth int) formula {
	if depth == 0 {
		atom := rng.IntN(atoms)
		return &property.Formula{Op: property.Atom, Index: atom, Text: "pqr"[atom:][:1]}
	}
	const not, next, finally, globally = property.Not, property.Next, property.Finally, property.Globally
	operand := func() formula { return randomFormula(rng, rng.IntN(depth)) }
	switch rng.IntN(6) {
	case 0, 1:
		prefixes := [][]property.Op{{not}, {next}, {finally}, {globally}, {globally, finally}, {finally, globally}}
		return property.Apply(operand(), prefixes[rng.IntN(len(prefixes))]...)
	case 2:
		timings := [][]property.Op{{finally}, {next, finally}, {globally, finally}}
		answer := property.Apply(operand(), timings[rng.IntN(len(timings))]...)
		return property.Apply(&property.Formula{Op: property.Implies, Left: operand(), Right: answer}, globally)
	}
	ops := []property.Op{property.And, property.And, property.Or, property.Implies, property.Iff, property.Until, property.Release}
	return &property.Formula{Op: ops[rng.IntN(len(ops))], Left: operand(), Right: randomFormula(rng, depth-1)}
}

// eachCase calls test on a random formula and value, for each of some seeds.
func eachCase(test func(seed uint64, rng *rand.Rand, f formula, holds bool)) {
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		test(seed, rng, randomFormula(rng, 1+rng.IntN(3)), rng.IntN(2) == 0)
	}
}

func TestAutomataAcceptWhatTheirStatesSay(t *testing.T) {
	eachCase(func(seed uint64, rng *rand.Rand, f formula, holds bool) {
		automaton := ltl.Translate(ltl.Paths{Formula: f, Holds: holds})
		for range 8 {
			w := randomWord(rng)
			if got := w.isAccepted(automaton, 0); got != (w.satisfies(f, 0) == holds) {
				t.Fatalf("seed %d: the automaton for %v being %v says %v of %+v", seed, f, holds, got, w)
			}
			i := rng.IntN(len(automaton))
			if got, state := w.isAccepted(automaton, i), automaton[i]; got != w.satisfies(state.Accepts, 0) || got == w.satisfies(state.Rejects, 0) {
				t.Fatalf("seed %d: the state for %v, and against %v, says %v of %+v", seed, state.Accepts, state.Rejects, got, w)
			}
		}
	})
}

func TestCasesTogetherAreTheFormula(t *testing.T) {
	for _, small := range []ltl.Small{{}, {Conditions: 1, Transitions: 6}} {
		eachCase(func(seed uint64, rng *rand.Rand, f formula, holds bool) {
			cases := ltl.Split(ltl.Paths{Formula: f, Holds: holds}, small)
			for range 8 {
				w := randomWord(rng)
				got := slices.ContainsFunc(cases, func(c ltl.Case) bool {
					if c.Search == nil {
						return w.isAccepted(c.Automaton, 0)
					}
					g := w.structure(c.Search, func(i int) []int { return []int{w.next(i)} })
					return must.Get(c.Search.From(t.Context(), g))(t).Has(0)
				})
				if got != (w.satisfies(f, 0) == holds) {
					t.Fatalf("seed %d, %+v: the cases of %v being %v say %v of %+v", seed, small, f, holds, got, w)
				}
			}
		})
	}
}

func TestLassosArePathsThatSatisfyTheFormula(t *testing.T) {
	lassos := 0
	eachCase(func(seed uint64, rng *rand.Rand, f formula, holds bool) {
		w := randomWord(rng)
		shortcuts := rng.Perm(len(w.labels))
		successors := func(i int) []int { return []int{w.next(i), shortcuts[i]} }
		for _, c := range ltl.Split(ltl.Paths{Formula: f, Holds: holds}, ltl.Small{}) {
			if c.Search == nil {
				continue
			}
			g := w.structure(c.Search, successors)
			for start := range must.Get(c.Search.From(t.Context(), g))(t).All() {
				path, loop, err := c.Search.Lasso(t.Context(), g, space.State(start))
				if err != nil {
					t.Fatal(err)
				}
				found := word{loop: loop}
				for _, at := range path {
					found.labels = append(found.labels, w.labels[at.State])
				}
				for i, at := range path {
					if successors(int(at.State))[at.Edge] != int(path[found.next(i)].State) || !found.satisfies(at.Accepts, i) {
						t.Fatalf("seed %d: position %d of the lasso %+v for %v is wrong", seed, i, path, f)
					}
				}
				if int(path[0].State) != start || found.satisfies(f, 0) != holds {
					t.Fatalf("seed %d: %+v does not make %v %v from %d", seed, path, f, holds, start)
				}
				lassos++
			}
		}
	})
	if lassos < 1000 {
		t.Errorf("only %d lassos were found", lassos)
	}
}
