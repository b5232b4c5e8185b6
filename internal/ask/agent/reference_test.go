package agent

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

var (
	firstSeed = flag.Int("seed", 0, "the first seed of the random theories")
	seeds     = flag.Int("seeds", 64, "how many random theories to try")

	allDerived = flag.Bool("derived", false, "try only theories with derived fluents, some of which have costs")
)

// sample is a random theory, under both semantics.
type sample struct {
	*Model
	random       *rand.Rand
	semantics    *reference.Semantics
	initial      theory.Belief
	replayStates int          // the most that a replay searches; 0 is no limit
	engine       limit.Engine // of a replay
}

func load(t *testing.T, text string) *Model {
	t.Helper()
	return must.Get(Load(t.Context(), &source.File{Name: "test.ken", Text: text}))(t)
}

func eachSample(t *testing.T, test func(*testing.T, *sample)) { eachSampleOf(t, false, test) }

func eachSampleOf(t *testing.T, finiteSorts bool, test func(*testing.T, *sample)) {
	try := func(name string, seed int, isDerived bool) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			options := randomtheory.Options{Unknowns: seed&1 != 0, Either: seed&2 != 0, Senses: seed&4 != 0, FiniteSorts: finiteSorts || seed%11 == 0}
			options.Numbers, options.Environment = seed&8 != 0, seed&16 != 0 && !finiteSorts
			options.Programs = seed&32 != 0 && !finiteSorts
			options.Derived, options.Costs = isDerived, isDerived && seed%3 == 0
			generated := randomtheory.Generate(random, options)
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(generated.Text)
				}
			})
			s := &sample{Model: load(t, generated.Text), random: random, replayStates: 60}
			s.semantics = must.Get(reference.New(s.Theory, s.Theory.AllFluents()))(t)
			s.initial = must.Get(s.semantics.Initial(t.Context()))(t)
			test(t, s)
		})
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		if !*allDerived {
			try(fmt.Sprint(seed), seed, false)
		}
		if *allDerived || seed%5 == 3 { // besides the others, since only the explicit engine takes these
			try(fmt.Sprint("derived", seed), seed, true)
		}
	}
}

// explore builds as much of the unsliced graph as the plain semantics can in a moment.
func (s *sample) explore(t *testing.T, offline bool) *reference.Graph {
	starts := reference.Starts(s.initial, offline)
	graph := must.Get(s.semantics.Explore(t.Context(), starts, offline, 12))(t)
	for most := 36; !graph.Complete && most < 400 && totalWorlds(graph) < 120; most *= 3 {
		graph = must.Get(s.semantics.Explore(t.Context(), starts, offline, most))(t)
	}
	return graph
}

func totalWorlds(g *reference.Graph) (worlds int) {
	for _, b := range g.Beliefs {
		worlds += len(b.Worlds) * max(1, len(b.Names)-2)
	}
	return worlds
}

func upTo(states int) limit.Limits { return limit.Limits{MaxStates: states}.WithDefaults() }

// eachEngine runs a test with each engine forced in turn. The test counts the cases that the engine settles, and all but
// the explicit one must settle so many for each hundred seeds.
func eachEngine(t *testing.T, floor int, test func(t *testing.T, engine limit.Engine, settled *atomic.Int64)) {
	t.Run("explicit", func(t *testing.T) { test(t, limit.ExplicitOnly, new(atomic.Int64)) })
	for i, engine := range []limit.Engine{limit.Factored, limit.SymbolicOnly} {
		t.Run([]string{"factored", "symbolic"}[i], func(t *testing.T) {
			var settled atomic.Int64
			t.Cleanup(func() {
				if t.Logf("it settles %d cases", settled.Load()); *seeds >= 64 && !*allDerived && int(settled.Load()) < floor**seeds/100 {
					t.Errorf("that is under %d for each hundred seeds", floor)
				}
			})
			test(t, engine, &settled)
		})
	}
}

// modes says whether to ask offline, in each round of a test. Offline there are no factors.
func modes(engine limit.Engine) []bool {
	if engine == limit.Factored {
		return []bool{false}
	}
	return []bool{false, true}
}

// forced returns limits that leave one engine alone.
func forced(engine limit.Engine, states int) limit.Limits {
	limits := upTo(states)
	if limits.Engine = engine; engine == limit.Factored {
		limits.MaxObjects = maxFactoredObjects
	}
	return limits
}

// maxFactoredObjects keeps out the beliefs that gather names and unknown individuals, on which factors are slow.
const maxFactoredObjects = 4

// mayDecline reports whether an engine has a right to give this reason for no answer, on a graph that is small.
func mayDecline(engine limit.Engine, reason string) bool {
	if engine == limit.Factored {
		return strings.HasPrefix(reason, limit.ErrObjects(maxFactoredObjects).Error()) || strings.HasPrefix(reason, errDerivedFactors.Error())
	}
	return engine == limit.SymbolicOnly && slices.Contains([]limit.Reached{errUncertain, errDerived, errFragment, errFollows, errByPool}, limit.Reached(reason))
}

func TestGraphsAgreeWithReference(t *testing.T) {
	eachEngine(t, 45, func(t *testing.T, engine limit.Engine, settled *atomic.Int64) {
		eachSample(t, func(t *testing.T, s *sample) {
			for _, offline := range modes(engine) {
				want := s.explore(t, offline)
				got := must.Get(s.Graph(t.Context(), offline, 0, forced(engine, len(want.States))))(t)
				if mayDecline(engine, got.Reason) {
					continue
				}
				isRight := got.Complete && got.States == len(want.States) && got.Transitions == int64(want.Transitions())
				if !want.Complete {
					isRight = got.States >= len(want.States) && got.Complete == (engine == limit.SymbolicOnly)
				}
				if settled.Add(1); !isRight || got.Worlds != len(s.initial.Worlds) {
					t.Errorf("got %+v, want %d worlds, %d states, %d transitions, complete %v",
						got, len(s.initial.Worlds), len(want.States), want.Transitions(), want.Complete)
				}
			}
		})
	})
}

func TestVerdictsAgreeWithReference(t *testing.T) {
	var plain sync.Map // the verdicts, which cost far more than any engine's
	eachEngine(t, 220, func(t *testing.T, engine limit.Engine, settled *atomic.Int64) {
		eachSample(t, func(t *testing.T, s *sample) {
			for _, offline := range modes(engine) {
				want := s.explore(t, offline)
				limits := forced(engine, len(want.States))
				properties := slices.DeleteFunc(slices.Clone(s.Properties()), func(p *theory.Property) bool { return p.Offline != offline })
				if want.Complete && slices.ContainsFunc(properties, func(p *theory.Property) bool { return len(p.Variables) > 0 || p.Program != nil }) {
					limits = forced(engine, 0) // chosen objects and programs make the graph larger, and leave it finite
				}
				for i, got := range must.Get(s.Check(t.Context(), properties, limits))(t).Properties {
					if mayDecline(engine, got.Reason) {
						continue
					}
					key := [2]string{s.file.Text, got.Name}
					if _, isKnown := plain.Load(key); !isKnown {
						plain.Store(key, modelcheck.Verdict(must.Get(want.Verdict(t.Context(), properties[i]))(t)))
					}
					stored, _ := plain.Load(key)
					expected := stored.(result.Verdict)
					if got.Verdict != expected && (want.Complete || got.Verdict != result.Unknown && expected != result.Unknown) {
						t.Errorf("%s is %v (%s), want %v", got.Name, got.Verdict, got.Reason, expected)
					} else if got.Verdict == expected && expected != result.Unknown {
						settled.Add(1)
					}
				}
			}
		})
	})
}

// A walk reaches deeper than the plain semantics can explore.
func TestWalksAgreeWithReference(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		limits := upTo(0)
		if s.random.IntN(2) == 0 {
			limits.Memory = 1 // every step empties the cache that the last belief came from
		}
		agent := must.Get(s.system(t.Context(), &view{kept: s.Theory.AllFluents()}, limits))(t).NewAgent()
		state, want := must.Get(agent.Starts(t.Context()))(t)[0], must.Get(s.semantics.Close(s.initial))(t)
		var table reference.Table
		numbers, keys := map[string]int{}, map[int]string{}
		for step := 0; step < 15 && state.Worlds().Int64() < 40; step++ {
			if !reference.Equal(agent.Belief(state), want) {
				t.Fatalf("step %d: got %v, want %v", step, agent.Belief(state), want)
			}
			key, _ := agent.Key(state)
			number := table.Intern(want)
			if n, seen := numbers[string(key)]; seen && n != number || keys[number] != "" && keys[number] != string(key) {
				t.Fatalf("step %d: the key does not follow isomorphism", step)
			}
			numbers[string(key)], keys[number] = number, string(key)

			fresh := 1
			for _, name := range want.Names {
				fresh = max(fresh, name.Index+1)
			}
			moves, wantMoves := must.Get(agent.Moves(t.Context(), state, fresh, true))(t), s.semantics.Moves(want, false)
			if slices.SortFunc(wantMoves, theory.Move.Compare); fmt.Sprint(moves) != fmt.Sprint(wantMoves) {
				t.Fatalf("step %d: moves %v, want %v", step, moves, wantMoves)
			}
			if len(moves) == 0 {
				return
			}
			move := moves[s.random.IntN(len(moves))]
			outcomes := must.Get(agent.Do(t.Context(), state, move, fresh))(t)
			wantOutcomes, _, _ := s.semantics.Do(want, move)
			chosen := outcomes[s.random.IntN(len(outcomes))]
			i := slices.IndexFunc(wantOutcomes, func(o reference.Outcome) bool { return slices.Equal(o.Sensed, chosen.Sensed) })
			if i < 0 || len(outcomes) != len(wantOutcomes) {
				t.Fatalf("step %d: %v has the wrong outcomes", step, move)
			}
			state, want = chosen.State, wantOutcomes[i].Belief
		}
	})
}
