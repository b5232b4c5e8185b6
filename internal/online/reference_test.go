package online_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/initial"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/factored"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

// Each theory is about one way in which names and unknown individuals can meet.
var theories = map[string]string{
	"sensed individuals, which may be the same, and may leave": `
		const C: Object
		fluent Left: Object?, Right: Object?
		action look { senses Left  senses Right }
		action take { senses Left  senses after Left  Left := Right  Right := none }
		action put(x) { pre Right = none  Right := x  senses Left }
		init unknown Left & unknown Right`,
	"a sensed sort that no action has a parameter of": `
		sort Person
		sort Room
		fluent Guest: Person?, In: Room?, N: -1..1
		action peep { senses Guest  senses N = 0  senses N  senses In }
		action swap { either p: Person { Guest := p } }
		init unknown Guest & unknown In & unknown N`,
	"newcomers, of which one is sensed": `
		fluent P(x), F: Object?
		action tag(x) { pre P = {}  either { add P(x) } or { } }
		action draw { either x { F := x }  either y where P = {} { add P(y) }  senses after F }
		action reset { del P(_)  F := none }
		init P = {} & F = none`,
	"a newcomer that may be an argument": `
		fluent P(x), Q(x)
		action both(x) { pre P = {}  add P(x)  either y, z { add Q(y)  add Q(z) } }
		action clear { del P(_)  del Q(_) }
		init P = {} & Q = {}`,
	"events whose arguments only choose worlds": `
		sort Side = {L, R}
		fluent At(x), Lit(s: Side), Heard
		exogenous action call(x) { pre At(x)  add Heard }
		exogenous action absent(x) { pre !At(x) & !Heard  add Heard }
		exogenous action flash(s) { pre Lit(s)  senses Heard }
		exogenous action leave(x) { pre At(x)  del At(x) }
		fair forall x. call(x), leave(x)
		init count(At) <= 2 & count(Lit) >= 1 & !Heard`,
	"hidden actions on names and unknown individuals": `
		fluent In(x), Listed(x)
		hidden action enter(x) { pre count(In) < 2  add In(x) }
		hidden action leave(x) { pre In(x) & !Listed(x)  del In(x) }
		action list(x) { pre Listed = {}  add Listed(x)  senses In(x) }
		action strike(x) { pre Listed(x)  del Listed(x) }
		fair forall x. strike(x)
		init In = {} & Listed = {}`,
	"a hidden choice, and a misfire": `
		fluent Owner: Object?, N: 0..2
		hidden action steal { pre N = 1  either x { Owner := x } }
		action up { N := N + 1 }
		exogenous action down { N := N - 1  senses Owner }
		init Owner = none & N <= 1`,
	"twins that are followed": `
		fluent Live(t), Set(t)
		action spawn(t) { pre !Live(t) & count(Live) < 3  add Live(t) }
		action flip(t) { pre Live(t)  when Set(t) { del Set(t) } else { add Set(t) } }
		action greet(s, t) { pre Live(s) & Live(t) }
		exogenous action kill(t) { pre Set(t)  del Live(t)  del Set(t)  either { } or { del Set(_) } }
		fair forall s, t. flip(t), greet(s, t), greet(t, t), greet(_, t), kill(t)
		init Live = {} & Set = {}`,
}

func TestStepsAgreeWithReference(t *testing.T) {
	for name, text := range theories {
		t.Run(name, func(t *testing.T) { compareAllModes(t, testtheory.Parse(t, text), 40) })
	}
}

var seeds = flag.Int("seeds", 40, "how many random theories to try")

func TestRandomTheoriesAgreeWithReference(t *testing.T) {
	for seed := range uint64(*seeds) {
		r := rand.New(rand.NewPCG(seed, 18))
		coin := func() bool { return r.IntN(2) == 0 }
		sample := randomtheory.Generate(r, randomtheory.Options{Unknowns: coin(), Either: coin(), Senses: true, FiniteSorts: coin(), Numbers: coin(), Environment: coin()})
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { compareAllModes(t, testtheory.Parse(t, sample.Text), 6) }) {
			t.Fatal(sample.Text)
		}
	}
}

// mode is an engine, and the graph that it is asked for.
type mode string

const (
	listedOnline   mode = "listed"
	listedOffline  mode = "offline"
	factoredOnline mode = "factored"
)

func (m mode) open(t *testing.T, th *theory.Theory, patterns []theory.Pattern) online.System {
	init, kept := must.Get(initial.Analyse(t.Context(), th))(t), th.AllFluents()
	limits := limit.Limits{Workers: 1, Memory: 1 << 16}.WithDefaults() // so that caches are often emptied
	if m == factoredOnline {
		start := must.Get(factored.Initial(t.Context(), th, kept, init.Worlds, init.Unknowns(), func() error { return nil }))(t)
		return factored.NewSystem(factored.Problem{Theory: th, Kept: kept, Actions: th.Actions, Patterns: patterns, Start: start, MaxObjects: limits.MaxObjects})
	}
	program := must.Get(world.NewPacking(th, init.Worlds).NewProgram(t.Context(), kept, th.Actions, patterns))(t)
	return belief.NewSystem(program, nil, m == listedOffline, limits)
}

func compareAllModes(t *testing.T, th *theory.Theory, states int) {
	for _, m := range []mode{listedOnline, listedOffline, factoredOnline} {
		for _, follows := range slices.Compact([]bool{false, len(th.Fairness) > 0}) {
			t.Run(fmt.Sprintf("%s,follows=%v", m, follows), func(t *testing.T) { newComparison(t, th, m, follows).walk(t, states) })
		}
	}
}

// comparison holds an agent to the reference, and the graph of its system to the agent.
type comparison struct {
	offline   bool
	patterns  []theory.Pattern
	system    online.System
	agent     online.Agent
	semantics *reference.Semantics
	graph     *space.Graph
	store     *space.Store
}

func newComparison(t *testing.T, th *theory.Theory, m mode, follows bool) *comparison {
	c := &comparison{offline: m == listedOffline, patterns: seq.Map(th.Actions, (*theory.Action).Whole), semantics: must.Get(reference.New(th, th.AllFluents()))(t)}
	for _, fairness := range th.Fairness {
		isFinite := func(arg theory.Term) bool {
			v, isVariable := arg.(*theory.Variable)
			return isVariable && v.Sort.Finite
		}
		if follows && !slices.ContainsFunc(fairness.Pattern.Args, isFinite) {
			c.patterns = append(c.patterns, fairness.Pattern)
		}
	}
	c.system = m.open(t, th, c.patterns)
	c.agent = c.system.NewAgent()
	return c
}

// walk goes breadth first through some states.
func (c *comparison) walk(t *testing.T, states int) {
	explorer := must.Get(space.NewExplorer(t.Context(), c.system, space.Options{Workers: 1}))(t)
	for explorer.Stats().Queue > 0 && explorer.Stats().States <= 3*states {
		if err := explorer.Step(t.Context(), 3*states, 1<<12); err != nil {
			t.Fatal(err)
		}
	}
	c.graph, c.store = must.Get(explorer.Graph(t.Context()))(t), explorer.Store()
	queue := must.Get(c.agent.Starts(t.Context()))(t)
	if !c.offline {
		want := must.Get(c.semantics.Close(must.Get(c.semantics.Initial(t.Context()))(t)))(t)
		if got := c.listed(queue[0]); !reference.Equal(got, want) {
			t.Fatalf("the first belief is %v, want %v", got, want)
		}
	}
	var table reference.Table
	numbers := map[string]int{}
	for ; len(queue) > 0 && len(numbers) < states; queue = queue[1:] {
		s := queue[0]
		if s.Worlds().Int64() > 60 || len(s.Names()) > 4 {
			continue
		}
		if b := c.listed(s); len(reference.Reduce(b).Worlds) != len(b.Worlds) {
			t.Fatalf("%v has a world twice", b)
		}
		key, _ := c.agent.Key(s)
		number := table.Intern(c.listed(s))
		if n, seen := numbers[string(key)]; seen && n != number || !seen && number != len(numbers) {
			t.Fatalf("the key of %v does not follow isomorphism", c.listed(s))
		} else if !seen {
			if again, _ := c.agent.Key(c.agent.Decode(key)); !slices.Equal(again, key) {
				t.Fatalf("the key of %v decodes to another belief", c.listed(s))
			}
			numbers[string(key)] = number
			queue = append(queue, c.expand(t, s)...)
		}
	}
}

// expand checks every step of a state, and returns where they lead.
func (c *comparison) expand(t *testing.T, s online.State) (next []online.State) {
	b, fresh := c.listed(s), 1
	for _, name := range b.Names {
		fresh = max(fresh, name.Index+1)
	}
	moves, want := must.Get(c.agent.Moves(t.Context(), s, fresh, true))(t), c.semantics.Moves(b, c.offline)
	if slices.SortFunc(want, theory.Move.Compare); fmt.Sprint(moves) != fmt.Sprint(want) {
		t.Fatalf("%v has the steps %v, want %v", b, moves, want)
	}
	edges := map[string]bool{}
	for _, move := range moves {
		outcomes := must.Get(c.agent.Do(t.Context(), s, move, fresh))(t)
		c.checkOutcomes(t, s, move, outcomes)
		label := must.Get(c.agent.Label(t.Context(), s, move))(t)
		for _, o := range outcomes {
			c.checkEdge(t, s, move, label, o)
			key, _ := c.agent.Key(o.State)
			edges[fmt.Sprint(c.store.Find(key), label, o.Trail)], next = true, append(next, o.State)
		}
	}
	key, _ := c.agent.Key(s)
	from := c.store.Find(key)
	targets, marks := c.graph.Edges(from)
	if from == space.Chaos || slices.Contains(targets, space.Chaos) {
		return next
	}
	explored := map[string]bool{}
	for i, to := range targets {
		explored[fmt.Sprint(to, c.graph.Label(marks[i]), c.graph.Trail(from, i))] = true
	}
	if !maps.Equal(explored, edges) {
		t.Fatalf("%v has the edges\n%v\nbut the agent takes\n%v", b, explored, edges)
	}
	return next
}

func (c *comparison) checkOutcomes(t *testing.T, s online.State, move theory.Move, outcomes []online.Outcome) {
	b := c.listed(s)
	if c.offline {
		var got, want reference.Table
		for _, each := range must.Get(c.semantics.Successors(b, move, true))(t) {
			want.Intern(each)
		}
		for _, o := range outcomes {
			if _, found := want.FindWith(c.listed(o.State), nil); !found {
				t.Fatalf("%v in %v cannot lead to %v", move, b, c.listed(o.State))
			}
			got.Intern(c.listed(o.State))
		}
		if len(got.Beliefs) != len(want.Beliefs) {
			t.Fatalf("%v in %v leads to %v, want %v", move, b, got.Beliefs, want.Beliefs)
		}
		return
	}
	want, _, err := c.semantics.Do(b, move)
	if _, tooLarge := errors.AsType[limit.TooLarge](err); tooLarge {
		return
	} else if err != nil || len(outcomes) != len(want) {
		t.Fatalf("%v in %v has %d outcomes, want %v, %v", move, b, len(outcomes), want, err)
	}
	for _, o := range want {
		got := must.Get(c.agent.Observe(t.Context(), s, move, o.Sensed))(t)
		if got == nil || !reference.Equal(c.listed(got), o.Belief) {
			t.Fatalf("%v=%v in %v does not lead to %v", move, o.Sensed, b, o.Belief)
		}
	}
	for _, o := range outcomes {
		if !must.Get(c.agent.Same(t.Context(), o.State, must.Get(c.agent.Observe(t.Context(), s, move, o.Sensed))(t)))(t) {
			t.Fatalf("observing %v=%v in %v is not that outcome", move, o.Sensed, b)
		}
	}
}

// checkEdge works out a label and a trail from their definitions.
func (c *comparison) checkEdge(t *testing.T, s online.State, move theory.Move, label space.Label, o online.Outcome) {
	_, before := c.agent.Key(s)
	_, after := c.agent.Key(o.State)
	var want space.Label
	var trail space.Trail
	if move.Action.Kind != theory.Plain {
		want.Kind = space.Event
	}
	for i, p := range c.patterns {
		if !reference.Matches(p, move, nil) {
			continue
		}
		bound, instance := reference.Bindings{}, space.Instance{Pattern: i}
		inSource, declared := true, false
		for j, arg := range p.Args {
			if v, isVariable := arg.(*theory.Variable); isVariable && slices.Index(p.Args, arg) == j {
				n := slices.Index(before, move.Args[j])
				bound[v], instance.Objects = move.Args[j], append(instance.Objects, uint16(n))
				inSource, declared = inSource && n >= 0, declared || move.Args[j].Kind == theory.Declared
			}
		}
		if !inSource || declared {
			continue
		}
		instance.Unsure = !c.semantics.Enabled(c.listed(s), p, bound)
		if len(bound) > 0 {
			trail.Instances = append(trail.Instances, instance)
		} else if want.Patterns = append(want.Patterns, i); instance.Unsure {
			want.Unsure = append(want.Unsure, i)
		}
	}
	if slices.ContainsFunc(c.patterns, theory.Pattern.HasVariable) {
		trail.Renaming = seq.Map(before, func(name theory.Object) uint16 {
			if n := slices.Index(after, name); n >= 0 {
				return uint16(n)
			}
			return space.Gone
		})
	}
	if fmt.Sprint(label, o.Trail) != fmt.Sprint(want, trail) {
		t.Fatalf("%v in %v has %v and %v, want %v and %v", move, c.listed(s), label, o.Trail, want, trail)
	}
}

func (c *comparison) listed(s online.State) theory.Belief {
	b := c.agent.Belief(s)
	return theory.Belief{Names: b.Names, Worlds: slices.Collect(b.Each())}
}
