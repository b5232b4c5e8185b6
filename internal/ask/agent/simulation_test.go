package agent

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/testkit/must"
)

// Verdicts at the root hide most faults of an abstraction, so these tests check what makes it sound.

func TestAbstractionsSimulateRandomTheories(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) { checkSimulations(t, s.Model, 20) })
}

func TestAbstractionsSimulateGuessingGames(t *testing.T) {
	eachGuessingGame(t, func(t *testing.T, m *Model, _ *rand.Rand) { checkSimulations(t, m, 60) })
}

// A guessing game is a few of these, which all gather names or depend on which were tried.
var (
	guesses = []string{
		"(x) { when Secret(x) { add Hit } }",
		"(x) { when Secret(x) { when Hit { add Twice } else { add Hit } } }",
		"(x) { when Secret(x) { del Hit } else { del Twice } }",
		"(x) { either { del Held(_) add Held(x) } or { } }",
		"(x, y) { when Secret(x) { add Hit } when Secret(y) | Held(y) { add Twice } }",
	}
	otherMoves = []string{
		"(x) { senses Secret(x) }",
		"(x) { senses Secret(x) & Hit del Hit }",
		"(x) { when Held(x) { add Twice } senses after Twice }",
		"(x) { pre !Secret(x) add Twice }",
		"(x) { pre Secret(x) -> Hit del Held(_) add Held(x) }",
		"(x) { pre Secret(x) -> !Hit when Held(x) { add Hit } }",
		"(x) { pre Secret(x) | !Hit del Hit }",
		"(x) { pre Held(x) del Held(x) }",
		"(x) { del Held(_) add Held(x) }",
		"(x, y) { pre x != y & (Hit -> Secret(x) | Secret(y)) add Twice }",
		"(x, y) { when Held(x) { del Held(x) add Held(y) } }",
		" { senses Hit }",
		" { pre !Twice del Hit }",
		" { pre !Hit | !Twice either { add Twice } or { del Hit } }",
		" { del Held(_) forall x { when Secret(x) & Hit { add Held(x) } } }",
	}
	secrets = []string{"count(Secret) = 1", "count(Secret) = 1", "count(Secret) <= 1", "count(Secret) = 2"}
)

const gameAtoms = `
property atoms: holds(Hit) & holds(!Hit) & holds(Twice) & holds(!Twice) & holds(Hit -> Twice) & holds(Twice -> Hit)
  & possible(Hit & Twice) & holds(Held = {}) & holds(Held(_)) & possible(exists x. Held(x) & Secret(x))
  & holds(forall x. Held(x) -> Secret(x))
`

func eachGuessingGame(t *testing.T, test func(*testing.T, *Model, *rand.Rand)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			pick := func(from []string) string { return from[random.IntN(len(from))] }
			text := "rigid Secret(x)\nfluent Held(x), Hit, Twice\ninit !Hit & !Twice & Held = {} & " + pick(secrets) + gameAtoms
			for i, from := range [][]string{guesses, slices.Concat(guesses, otherMoves), otherMoves} {
				text += fmt.Sprintf("action a%d%s\n", i, pick(from))
			}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(text)
				}
			})
			test(t, load(t, text), random)
		})
	}
}

// wholeGroup returns an unsliced group with the atoms and patterns of all properties, and a pattern for each action.
func wholeGroup(m *Model) *group {
	g := m.newGroup(m.Theory.AllFluents(), false, upTo(0))
	for _, p := range m.Theory.Properties {
		if len(p.Variables) == 0 {
			g.adopt(p)
		}
	}
	for _, a := range m.Theory.Actions {
		g.pattern(a.Whole())
	}
	return g
}

// exploreSome stops at about so many states, or sooner if they are large.
func exploreSome(t *testing.T, system space.System, states int) (*space.Explorer, *space.Graph) {
	e, work := must.Get(space.NewExplorer(t.Context(), system, space.Options{}))(t), int64(states)<<8
	for s := e.Stats(); s.Queue > 0 && s.States <= states && s.Work < work; s = e.Stats() {
		if err := e.Step(t.Context(), states, work/8); err != nil {
			t.Fatal(err)
		}
	}
	return e, must.Get(e.Graph(t.Context()))(t)
}

func checkSimulations(t *testing.T, m *Model, states int) {
	system := must.Get(m.listedSystem(t.Context(), &wholeGroup(m).view, upTo(0)))(t)
	if !system.MayGrow() || !system.CanAbstract() {
		return
	}
	_, exact := exploreSome(t, system, states)
	for _, method := range []belief.Method{belief.Forgetting, belief.Generic} {
		for names := range 3 {
			_, abstract := exploreSome(t, system.Abstract(belief.Abstraction{Method: method, Names: names}), states)
			if s := (simulation{exact: exact, abstract: abstract, refuted: map[statePair]bool{}}); !s.relatesRoots() {
				t.Errorf("method %d with %d names does not simulate the beliefs", method, names)
			}
		}
	}
}

// simulation looks for the largest relation in which an abstract state stands for a belief: its definite atoms
// are the belief's, it has a move for each of the belief's, and each of its sure moves is one of them.
type simulation struct {
	exact, abstract  *space.Graph
	assumed, refuted map[statePair]bool
}

type statePair struct{ exact, abstract space.State }

// relatesRoots starts again until no pair that it assumed has been refuted since.
func (s *simulation) relatesRoots() bool {
	for {
		before := len(s.refuted)
		s.assumed = map[statePair]bool{}
		if related := s.relates(s.exact.Roots[0], s.abstract.Roots[0]); !related || len(s.refuted) == before {
			return related
		}
	}
}

func (s *simulation) relates(exact, abstract space.State) bool {
	pair := statePair{exact, abstract}
	if !s.assumed[pair] && !s.refuted[pair] {
		if s.assumed[pair] = true; !s.atomsAgree(pair) || !s.movesAgree(pair) {
			s.refuted[pair] = true
		}
	}
	return !s.refuted[pair]
}

func (s *simulation) atomsAgree(p statePair) bool {
	for atom := range s.exact.Holds {
		if truth := s.abstract.Atom(atom, p.abstract); truth != property.Unknown && truth != s.exact.Atom(atom, p.exact) {
			return false
		}
	}
	return true
}

func (s *simulation) movesAgree(p statePair) bool {
	exact, isKnown := movesOf(s.exact, p.exact)
	abstract, isAlsoKnown := movesOf(s.abstract, p.abstract)
	if !isKnown || !isAlsoKnown {
		return true
	}
	return every(exact, func(e graphMove) bool {
		return slices.ContainsFunc(abstract, func(a graphMove) bool { return s.standsFor(a, e) })
	}) && every(abstract, func(a graphMove) bool {
		return a[0].mark&space.MayMove != 0 || slices.ContainsFunc(exact, func(e graphMove) bool { return s.standsFor(a, e) })
	})
}

func (s *simulation) standsFor(abstract, exact graphMove) bool {
	matchesAlike := abstract[0].mark&space.EveryPattern == space.EveryPattern ||
		slices.Equal(s.abstract.Label(abstract[0].mark).Patterns, s.exact.Label(exact[0].mark).Patterns)
	return matchesAlike && every(exact, func(e edge) bool {
		return slices.ContainsFunc(abstract, func(a edge) bool { return s.relates(e.to, a.to) })
	}) && every(abstract, func(a edge) bool {
		return a.mark&space.MayOutcome != 0 || slices.ContainsFunc(exact, func(e edge) bool { return s.relates(e.to, a.to) })
	})
}

type edge struct {
	to   space.State
	mark space.Mark
}

type graphMove []edge

func movesOf(g *space.Graph, s space.State) (moves []graphMove, explored bool) {
	targets, marks := g.Edges(s)
	for i, mark := range marks {
		if mark&space.SameMove == 0 {
			moves = append(moves, nil)
		}
		moves[len(moves)-1] = append(moves[len(moves)-1], edge{targets[i], mark})
	}
	return moves, !slices.Contains(targets, space.Chaos)
}

func every[T edge | graphMove](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(each T) bool { return !test(each) })
}
