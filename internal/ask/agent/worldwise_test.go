package agent

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestOraclesNeverContradictABelief(t *testing.T) {
	eachGuessingGame(t, func(t *testing.T, m *Model, random *rand.Rand) {
		texts := make([]string, 30)
		for i := range texts {
			texts[i] = transferable(random, 4, nil)
		}
		checkOracles(t, m, texts...)
	})
}

// The agent is stuck from the start, though each world has a move.
func TestOraclesAllowForDeadEnds(t *testing.T) {
	m := load(t, `
fluent Hit, Twice
action a1 { pre Hit add Twice }
action a2 { pre !Hit add Twice }
init unknown Hit & !Twice`)
	checkOracles(t, m, "AX holds(Twice)", "EX possible(!Twice)", "AF holds(Twice)", "EF holds(Twice)", "<-> true", "<<->> true")
}

// checkOracles asks the offline graph about every belief, and not only the first.
func checkOracles(t *testing.T, m *Model, texts ...string) {
	g := wholeGroup(m)
	var formulas []*property.Formula
	for _, text := range texts {
		formulas = append(formulas, g.adopt(must.Get(m.Property(text, text))(t)))
	}
	system := must.Get(m.listedSystem(t.Context(), &g.view, upTo(0)))(t)
	offline, worlds := exploreSome(t, system.Offline(), 1000)
	online, beliefs := exploreSome(t, system, 30)
	worldsOf := worldsOfBeliefs(t, system, online.Store(), offline.Store())
	check := func(f *property.Formula, graph *space.Graph) *temporal.Result {
		return must.Get(temporal.Compile(f).Check(t.Context(), temporal.NewModel(graph)))(t)
	}
	for _, f := range formulas {
		truths := check(f, beliefs)
		for _, value := range []bool{true, false} {
			advice := check(worldwise{g.queries, map[*property.Formula]*property.Formula{}}.translate(f, value), worlds)
			for b, members := range worldsOf {
				if truths.At(b) == property.Definite(!value) && verify.AtAll(advice, members) == property.Yes {
					t.Fatalf("%s is taken to be %v of belief %d", f, value, b)
				}
			}
		}
	}
}

// worldsOfBeliefs finds the offline states of each belief, as those that an oracle is asked about.
func worldsOfBeliefs(t *testing.T, system *belief.System, online, offline *space.Store) map[space.State][]space.State {
	worlds, b := map[space.State][]space.State{}, space.State(1)
	note := func(world []byte) bool {
		w := offline.Find(world)
		if worlds[b] = append(worlds[b], w); w == space.Chaos {
			t.Fatalf("belief %d has a world that is not reachable offline", b)
		}
		return true
	}
	abstract := system.Abstract(belief.Abstraction{Oracles: []func([]byte) bool{note}})
	for labeller := abstract.NewExpander(); int(b) <= online.Len(); b++ {
		if err := labeller.Label(t.Context(), online.Key(b), make([]property.Truth, abstract.Atoms())); err != nil {
			t.Fatal(err)
		}
	}
	return worlds
}

// transferable writes a formula about a guessing game, mostly of the operators that oracles translate.
// Forms that would bind the variables wrongly hide them from their operands.
func transferable(random *rand.Rand, depth int, variables []string) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	open := func() string { return transferable(random, depth-1, variables) }
	closed := func() string { return transferable(random, depth-1, nil) }
	if depth == 0 || random.IntN(5) == 0 {
		if len(variables) > 0 && random.IntN(2) == 0 {
			return pick(variables...)
		}
		return pick("holds", "possible") + "(" + pick("Hit", "!Hit", "Twice", "!Twice", "Held(_)", "Hit <=> Twice") + ")"
	}
	switch random.IntN(8) {
	case 0, 1:
		return "(" + open() + pick(" & ", " | ") + open() + ")"
	case 2:
		return "(" + closed() + " -> " + open() + ")"
	case 3, 4:
		return pick("[-] ", "<-> ", "[a1] ", "<a2> ", "<<->> ", "ensure ") + open()
	case 5:
		variable := fmt.Sprint("Z", depth)
		return "(" + pick("mu ", "nu ") + variable + ". " + transferable(random, depth-1, append([]string{variable}, variables...)) + ")"
	case 6:
		return fmt.Sprintf(pick("A(G %s | X %s)", "AG(%s -> X %s)", "E(F %s & X %s)", "!E(%s U %s)"), closed(), closed())
	}
	return pick("!", "AG ", "EF ", "AX ", "EX ", "AF ", "EG ") + closed()
}

// The translation of X uses its operand twice, which must not double the work at each level.
func TestOraclesCopeWithManySteps(t *testing.T) {
	m := load(t, "fluent P\naction a { add P }\ninit P\nproperty far: "+strings.Repeat("AX ", 60)+"holds(P)")
	if got := must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t).Properties[0]; got.Verdict != result.True {
		t.Errorf("got %v", got.Verdict)
	}
}
