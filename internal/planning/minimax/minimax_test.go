package minimax_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/planning/minimax"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

var seeds = flag.Int("seeds", 100, "how many random theories of each kind to try")

type sample struct {
	*resolve.Module
	semantics *reference.Semantics
	initial   theory.Belief
}

func load(t *testing.T, text string) sample {
	t.Helper()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(text)
		}
	})
	s := sample{Module: must.Get(resolve.Theory(&source.File{Name: "test.ken", Text: text}))(t)}
	s.semantics = must.Get(reference.New(s.Theory, s.Theory.Slice(s.Theory.Goal)))(t)
	s.initial = must.Get(s.semantics.Initial(t.Context()))(t)
	return s
}

func catalogue(t *testing.T, th *theory.Theory) (*ground.Catalogue, *meter.Meter) {
	m := new(meter.New(t.Context(), meter.Options{Interval: 1 << 12}))
	worlds := must.Get(initial.Analyse(t.Context(), th))(t).Worlds
	return must.Get(ground.NewCatalogue(m, th, th.Goal, worlds, minimax.MaxWorlds))(t), m
}

func (s sample) search(t *testing.T) *minimax.Search {
	return must.Get(minimax.New(catalogue(t, s.Theory)))(t)
}

// provedDepth returns that of the policy found, which must be valid.
func (s sample) provedDepth(t *testing.T, search *minimax.Search) int {
	t.Helper()
	policy, actions := search.Policy(theory.Call)
	nodes := make([]certify.Node, len(policy))
	for i, node := range policy {
		for _, edge := range node.Next {
			text := actions[node.Action].Name
			if len(edge.Sensed) > 0 {
				text = result.Observation(actions[node.Action].Observation(edge.Sensed)).After(text)
			}
			move, sensed, err := s.Step(text)
			if err != nil {
				t.Fatal(err)
			}
			nodes[i].Move, nodes[i].Next = move, append(nodes[i].Next, certify.Edge{Sensed: sensed, To: edge.To})
		}
	}
	if failure := must.Get(certify.Policy(t.Context(), s.Theory, s.Theory.Goal, nodes))(t); failure != nil {
		t.Fatalf("the policy %v fails: %+v", nodes, failure)
	}
	var depth func(node int) int
	depth = func(node int) (most int) {
		for _, edge := range policy[node].Next {
			most = max(most, 1+depth(edge.To))
		}
		return most
	}
	return depth(0)
}

const noPolicy = -1

func leastDepth(g *reference.Graph, goal theory.Formula) int {
	var won []bool
	for _, b := range g.Beliefs {
		won = append(won, reference.Knows(b, goal))
	}
	for depth := 0; ; depth++ {
		before := slices.Clone(won)
		forces := func(m reference.Move) bool {
			return !slices.ContainsFunc(m.Outcomes, func(o int) bool { return !before[o] })
		}
		for i := range won {
			won[i] = won[i] || slices.ContainsFunc(g.States[i].Moves, forces)
		}
		if before[g.Starts[0]] {
			return depth
		} else if slices.Equal(before, won) {
			return noPolicy
		}
	}
}

// compare returns the least depth, unless the theory is too large for the reference.
func compare(t *testing.T, text string) (want int, isCompared bool) {
	s := load(t, text)
	if len(s.initial.Worlds) == 0 || len(s.initial.Worlds) > 32 || !ground.Suits(s.Theory, s.Theory.Goal) {
		return 0, false
	}
	graph := must.Get(s.semantics.Explore(t.Context(), []theory.Belief{s.initial}, false, 150))(t)
	if !graph.Complete {
		return 0, false
	}
	want, greedy := leastDepth(graph, s.Theory.Goal), s.search(t)
	if isUnsolvable := greedy.Greedy(math.MaxInt64); isUnsolvable && want != noPolicy || greedy.HasPolicy() && s.provedDepth(t, greedy) < want {
		t.Errorf("the greedy search is wrong about a least depth of %d", want)
	} else if want == noPolicy {
		if !isUnsolvable {
			t.Error("it is not proved that there is no policy")
		}
		return want, true
	}
	for _, search := range []*minimax.Search{greedy, s.search(t)} {
		for work := int64(1); work < 1<<12; work *= 2 { // a search that is broken off must leave nothing wrong behind
			search.Improve(want+3, work)
		}
		search.Improve(want+3, math.MaxInt64)
		if !search.HasPolicy() || search.AtLeast() != want || s.provedDepth(t, search) != want {
			t.Errorf("got a bound of %d, want that and a policy of depth %d", search.AtLeast(), want)
		}
	}
	return want, true
}

func compareAll(t *testing.T, deepPercent int, write func(*rand.Rand, int) string) {
	deep := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if depth, isCompared := compare(t, write(rand.New(rand.NewPCG(uint64(seed), 0)), seed)); isCompared && depth >= 2 {
				deep++
			}
		})
	}
	if t.Logf("%d theories need two steps or more", deep); 100*deep < deepPercent**seeds {
		t.Error("that is too few")
	}
}

func TestLeastDepthsOfRandomTheories(t *testing.T) {
	compareAll(t, 1, func(r *rand.Rand, seed int) string {
		return randomtheory.Generate(r, randomtheory.Options{Senses: true, FiniteSorts: true, Either: seed&1 != 0, Numbers: seed&2 != 0}).Text
	})
}

// These have deep policies, and symmetries that are whole or just broken.
func TestLeastDepthsOfRandomPuzzles(t *testing.T) {
	compareAll(t, 30, func(r *rand.Rand, seed int) string {
		pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
		sort, one, last := "{A, B, C, D}", "A", "D"
		questions := []string{
			"senses Bad(x)", "senses Bad(x) | Bad(y)", "senses Bad(x) & !Bad(y)", "senses Bad(x) <=> Bad(y)", "senses Bad(x) | Bad(LAST)",
			"pre x != y senses count(k. Bad(k) & (k = x | k = y))", "senses count(k. Bad(k) & k = x) - count(k. Bad(k) & k = y)",
			"pre x != ONE senses Bad(x) | Bad(y)", "pre Link(x, y) senses Bad(y)", "senses exists k. Marked(k) & Bad(k)", "senses Best = x",
			"pre !Marked(x) senses Bad(x) | Bad(y) add Marked(x)", "senses after Lit when Bad(x) | Bad(y) { add Lit } else { del Lit }",
			"senses after Lit either { when Bad(x) { add Lit } } or { del Lit }", "pre Marked(x) senses Best", "senses Lit",
			"pre x != y senses count(k. Bad(k) & k = x)", "pre x != y senses after Lit when Bad(y) { add Lit } else { del Lit }",
		}
		if seed&1 != 0 {
			sort, one, last = "1..4", "1", "4"
			questions = append(questions, "senses Best < x", "senses Bad(x + 1)", "senses exists k: 2..4. k = x & Bad(k)", "senses Bad(x) & x + y = 7")
		}
		text := fmt.Sprintf(`sort S = %s
			rigid Bad(k: S), Link(j: S, k: S), Best: S
			fluent Marked(k: S), Lit, Won
			action ask(x: S, y: S) { %s }
			action other(x: S, y: S) { %s }
			action end(x: S) { %s }
			init Link = {(ONE, LAST), (LAST, ONE)} & Marked = {} & !Won & Bad(Best) & %s & %s
			goal %s`, sort, pick(questions...),
			pick(pick(questions...), pick(questions...), "del Marked(_) add Marked(x)", "pre Marked = {} add Marked(x) add Marked(y)", "either { add Lit } or { del Lit }", "del Lit"),
			pick("pre Bad(x) add Won", "when Bad(x) { add Won }", "senses Bad(x) when Bad(x) { add Won }", "when Bad(x) { add Won } else { add Lit }",
				"del Won when Best = x { add Won }", "pre !Bad(x) add Won del Lit", "add Marked(x) add Won"),
			pick("count(Bad) = 1", "count(Bad) = 1", "count(Bad) = 1 & !Bad(ONE)", "count(Bad) = 2 & Best = LAST", "count(Bad) = 3"),
			pick("!Lit", "!Lit", "unknown Lit", "(Lit <=> Bad(ONE))"),
			pick("Won", "Won", "Won & !Lit", "Won | Bad(LAST)", "Won & forall k. Marked(k) -> Bad(k)"))
		if seed&6 == 0 {
			text += pick(" action pool(x: S, y: S, z: S) { senses count(k. Bad(k) & k = x) + count(k. Bad(k) & k = y) + count(k. Bad(k) & k = z) }",
				" action pool(x: S, y: S, z: S) { pre Bad(x) | Bad(z) | !Bad(y) senses Bad(x) | Bad(z) }")
		}
		return strings.NewReplacer("ONE", one, "LAST", last).Replace(text)
	})
}

// These have functions, misfires and picks, and parameters of which only some can be swapped.
func TestLeastDepthsOfRandomPuzzlesThatChange(t *testing.T) {
	compareAll(t, 20, func(r *rand.Rand, _ int) string {
		pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
		body := func() string {
			return pick("senses Key = x | Key = z", "senses Key = x senses Key = y", "senses Key = At", "senses At", "senses At = none",
				"pre x != y senses Key = y | At = z", "senses count(k: S. k = Key & (k = x | k = z)) - count(k: S. k = Key & k = y)",
				"pre At != none senses Key = x", "pre Tries = 1 senses Key", "senses after At = x") + " " +
				pick("", "", "At := x", "At := x At := z", "At := none", "Tries := Tries + 1", "either k: S where k != Key { At := k }",
					"either { At := x } or { At := y }", "when At = x { At := y } when At = y { At := x }", "when Key = z { Tries := Tries + 1 }")
		}
		return fmt.Sprintf(`sort S = %s
			rigid Key: S
			fluent At: S?, Tries: 0..2, Won
			action ask(x: S, y: S, z: S) { %s }
			action other(x: S, y: S, z: S) { %s }
			action end(x: S) { %s }
			init unknown Key & Tries = 0 & !Won & %s
			goal %s`, pick("{A, B, C}", "1..3"), body(), body(),
			pick("pre Key = x add Won", "At := x", "when Key = x { add Won } Tries := Tries + 1", "pre At = x & Key != x add Won"),
			pick("At = none", "unknown At", "At != Key"), pick("Won", "Won", "At = Key", "Won | At = Key", "Won & Tries < 2"))
	})
}

// The action has 30^20 instances, and counting alone shows that two weighings are too few.
func TestSymmetryAndCountingSpareTheSearch(t *testing.T) {
	var params, distinct, sum []string
	for i := range 20 {
		for _, earlier := range params {
			distinct = append(distinct, fmt.Sprintf("%s != c%d", earlier, i))
		}
		params, sum = append(params, fmt.Sprint("c", i)), append(sum, fmt.Sprintf("%c Excess(c%d)", "+-"[i/10], i))
	}
	s := load(t, fmt.Sprintf(`sort Coin = 1..30
		rigid Excess(c: Coin): 0..1
		fluent Won
		action weigh(%s) { pre %s senses 0 %s }
		action name(c) { pre Excess(c) = 1 add Won }
		init count(c. Excess(c) = 1) = 1 & !Won
		goal Won`, strings.Join(params, ", "), strings.Join(distinct, " & "), strings.Join(sum, " ")))
	search := s.search(t)
	if search.AtLeast() != 5 || !search.IsPuzzle() {
		t.Fatalf("got a bound of %d, want 5 for a puzzle", search.AtLeast())
	}
	if search.Greedy(search.Effort()); !search.HasPolicy() || s.provedDepth(t, search) != 5 {
		t.Error("want a policy of depth 5")
	}
}

// Telling 14,400 answers apart would take twenty times the work that a survey is allowed.
func TestASurveyIsBrokenOffWithinAMove(t *testing.T) {
	module := must.Get(resolve.Theory(&source.File{Name: "test.ken", Text: `
		rigid A: 1..120, B: 1..120
		action read { senses 120 * A + B }
		init unknown A & unknown B
		goal A = B`}))(t)
	c, m := catalogue(t, module.Theory)
	if _, err := minimax.New(c, m); !errors.Is(err, limit.ErrTooLarge) || m.Spent() > 1<<26 {
		t.Errorf("got error %v after %d units of work", err, m.Spent())
	}
}
