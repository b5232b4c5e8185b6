package certify_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

// subject is a random theory with its reference semantics.
type subject struct {
	*reference.Semantics
	*rand.Rand
	theory  *theory.Theory
	initial theory.Belief
}

// recursive has theories whose derivations are deep, and differ from world to world.
var recursive = []string{
	`sort Node = 0..4
	fluent Wire(n: Node), Root: Node
	derived Live(n: Node) := n = Root | Live((n + 1) % 5) & Wire((n + 1) % 5)
	derived Dark(n: Node) := !Live(n) & (n = 0 | forall m: Node. m < n -> Dark(m) | Wire(m))
	init unknown Wire & Root >= 3
	action mend(n: Node) { pre !Dark(n) | n = 0  add Wire(n)  senses after Live(0) }
	action cut(n: Node) { when Live(n) { either { del Wire(n) } or { Root := n } }  senses count(Dark) }
	goal Live(0) | Dark(2)`,
	`sort Node = {A, B, C}
	fluent Edge(a: Node, b: Node)
	def Leaves(a: Node) := exists c: Node. Edge(a, c)
	derived Odd(a: Node, b: Node) := Edge(a, b) | Leaves(a) & exists c: Node. Even(c, b) & Edge(a, c)
	derived Even(a: Node, b: Node) := exists c: Node. Odd(a, c) & Odd(c, b)
	init count(Edge) = 3 & forall a: Node. !Edge(a, a)
	action turn(a: Node, b: Node) { when Edge(a, b) & !Even(a, b) { del Edge(a, b)  add Edge(b, a) }  senses after Odd(a, a) }
	action link(a: Node) { pre Leaves(a) | !Odd(A, a)  add Edge(a, A) }
	goal Even(A, A) | Odd(B, C)`,
}

// numeric has theories with the constructs of terms.
var numeric = []string{
	`fluent X: -1..2, F(i: 0..1): 0..2?, P(i: 0..2)
	init X <= 1 & F(0) = X + 1 & F(1) != 2 & P = {X + 1}
	action up { X := X + 1  senses after X / 2 }
	action copy(i: 0..1) { pre F(i) != none | P(i)  F(i) := F(X)  senses F(i) }
	action mark { add P(X)  del P(X - 1)  senses count(P) }
	action clash(i: 0..1) { when P(i) { F(i) := 1 }  F(X % 2) := X % 3 }
	action pick { either n: 0..2 where P(n) { X := n } }
	goal sum(i. F(i)) >= X`,
	`sort Jug = {A, B}
	rigid Size(j: Jug): 1..2
	fluent Level(j: Jug): 0..2, Held: Jug?, Was(n: 0..2)
	init Size = {(A, 1), (B, 2)} & sum(j. Level(j)) < 3 & unknown Held & Was = {}
	action grab { either j where Level(j) < Size(j) { Held := j } senses after Held = A }
	action fill { Level(Held) := Size(Held) }
	action drain(n: 0..2) { pre n <= max(Level(A), 1)  forall j where Level(j) >= n { Level(j) := Level(j) - n } }
	action swap { Level(A) := Level(B)  either { Level(B) := Level(A) } or { Held := none }  senses Level(Held) }
	next Was(n) := n = Level(A) | does drain(n)
	goal Was = {Level(A)} | abs(Level(A) - Level(B)) = count(j. j = Held)`,
}

func eachSubject(t *testing.T, check func(s subject) error) {
	t.Helper()
	for seed := range uint64(612) {
		s := subject{Rand: rand.New(rand.NewPCG(seed, 0))}
		text := randomtheory.Generate(s.Rand, randomtheory.Options{
			FiniteSorts: true, Unknowns: seed%3 > 0, Either: seed%2 == 0, Senses: seed%5 > 0, Derived: seed%7 > 3, Costs: seed%11 > 5,
		}).Text
		if seed >= 600 {
			text = recursive[int(seed)%len(recursive)]
		} else if seed >= 400 {
			text = numeric[int(seed)%len(numeric)]
		}
		s.theory = testtheory.Parse(t, text)
		var err error
		if s.Semantics, err = reference.New(s.theory, s.theory.AllFluents()); err != nil {
			t.Fatal(err)
		}
		if s.initial, err = s.Initial(t.Context()); err != nil {
			t.Fatal(err)
		}
		for range 6 {
			if err := check(s); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, text)
			}
		}
	}
}

// move is usually one that the belief allows.
func (s subject) move(b theory.Belief) theory.Move {
	if moves := s.Moves(b, false); len(moves) > 0 && s.IntN(8) > 0 {
		return moves[s.IntN(len(moves))]
	}
	m := theory.Move{Action: s.theory.Actions[s.IntN(len(s.theory.Actions))]}
	for _, p := range m.Action.Params {
		m.Args = append(m.Args, p.Sort.Member(s.IntN(p.Sort.Size())))
	}
	return m
}

func (s subject) goal() theory.Formula {
	return []theory.Formula{s.theory.Goal, theory.Not{Body: s.theory.Goal}}[s.IntN(2)]
}

func (s subject) sensed(m theory.Move) (values []theory.Object) {
	if s.IntN(3) > 0 {
		for _, sense := range m.Action.Senses {
			value := theory.Truth(s.IntN(2) == 0)
			if sense.Term != nil {
				value = []theory.Object{theory.Nothing, theory.Integer(0), theory.Integer(1), theory.Integer(2)}[s.IntN(4)]
			}
			values = append(values, value)
		}
	}
	return values
}

// step returns the worlds after a step, and whether it can be done.
func (s subject) step(b theory.Belief, step certify.Step) (next theory.Belief, ok bool) {
	outcomes, refusal, _ := s.Do(b, step.Move)
	for _, o := range outcomes {
		if step.Sensed == nil || slices.Equal(step.Sensed, o.Sensed) {
			next.Worlds = append(next.Worlds, o.Belief.Worlds...)
		}
	}
	return reference.Reduce(next), refusal == nil
}

// refusalKind says why a move cannot be made.
func refusalKind(b theory.Belief, m theory.Move) certify.Kind {
	args := map[*theory.Variable]theory.Term{}
	for i, o := range m.Args {
		args[m.Action.Params[i]] = o.Term()
	}
	if reference.Knows(b, theory.Substitute(m.Action.Pre, args)) {
		return certify.Misfire
	}
	return certify.Precondition
}

// judge returns the first failure, and the worlds in which it is met.
func (s subject) judge(b theory.Belief, goal theory.Formula, steps []certify.Step) (*certify.Failure, theory.Belief) {
	for i, step := range steps {
		next, ok := s.step(b, step)
		if !ok {
			return &certify.Failure{Kind: refusalKind(b, step.Move), At: i}, b
		} else if len(next.Worlds) == 0 {
			return &certify.Failure{Kind: certify.Impossible, At: i}, b
		}
		b = next
	}
	if !reference.Knows(b, goal) {
		return &certify.Failure{Kind: certify.Goal, At: len(steps)}, b
	}
	return nil, b
}

// world completes a failure's world with the facts that all initial worlds have.
func (s subject) world(f *certify.Failure) theory.Belief {
	for _, w := range s.initial.Worlds {
		stray := func(fact theory.Fact) bool {
			return !theory.World(f.World).Has(fact) && slices.ContainsFunc(s.initial.Worlds, func(v theory.World) bool { return !v.Has(fact) })
		}
		if !slices.ContainsFunc(w, stray) && !slices.ContainsFunc(f.World, func(fact theory.Fact) bool { return !w.Has(fact) }) {
			return theory.Belief{Worlds: []theory.World{w}}
		}
	}
	return theory.Belief{}
}

func alike(f, g *certify.Failure) bool {
	return f == g || f != nil && g != nil && f.Kind == g.Kind && f.At == g.At
}

func TestPlansAgreeWithReference(t *testing.T) {
	kinds, valid := map[certify.Kind]int{}, 0
	eachSubject(t, func(s subject) error {
		var steps []certify.Step
		for b, n := s.initial, s.IntN(6); len(steps) < n; {
			m := s.move(b)
			steps = append(steps, certify.Step{Move: m, Sensed: s.sensed(m)})
			b, _ = s.step(b, steps[len(steps)-1])
		}
		goal := s.goal()
		want, _ := s.judge(s.initial, goal, steps)
		got, err := certify.Plan(t.Context(), s.theory, goal, steps)
		if err != nil || !alike(got, want) {
			return fmt.Errorf("%v: got %v, %w; want %v", steps, got, err, want)
		} else if got == nil {
			valid++
			return nil
		} else if kinds[got.Kind]++; got.Kind == certify.Impossible {
			return nil
		}
		again, b := s.judge(s.world(got), goal, steps)
		if !alike(got, again) || !slices.ContainsFunc(b.Worlds, func(w theory.World) bool {
			return !slices.ContainsFunc(got.Wrong, func(l certify.Literal) bool { return s.WithDerived(w).Has(l.Fact) != l.Holds })
		}) {
			return fmt.Errorf("%v: the world does not show %v", steps, got)
		}
		return nil
	})
	if min(valid, kinds[certify.Precondition], kinds[certify.Misfire], kinds[certify.Goal], kinds[certify.Impossible]) < 50 {
		t.Errorf("too little variety: %d valid, failures %v", valid, kinds)
	}
}

// faults lists the failures that have no other before them in their own run.
func (s subject) faults(b theory.Belief, goal theory.Formula, nodes []certify.Node, at int) (all []*certify.Failure) {
	if nodes[at].Move.Action == nil {
		if !reference.Knows(b, goal) {
			all = append(all, &certify.Failure{Kind: certify.Goal, At: at})
		}
		return all
	}
	outcomes, refusal, _ := s.Do(b, nodes[at].Move)
	if refusal != nil {
		return []*certify.Failure{{Kind: refusalKind(b, nodes[at].Move), At: at}}
	}
	for _, o := range outcomes {
		if i := slices.IndexFunc(nodes[at].Next, func(e certify.Edge) bool { return e.Sensed == nil || slices.Equal(e.Sensed, o.Sensed) }); i < 0 {
			all = append(all, &certify.Failure{Kind: certify.NoBranch, At: at})
		} else {
			all = append(all, s.faults(o.Belief, goal, nodes, nodes[at].Next[i].To)...)
		}
	}
	return all
}

// policy has no cycle, and is often not valid.
func (s subject) policy() []certify.Node {
	nodes := make([]certify.Node, 2+s.IntN(5))
	for i := range len(nodes) - 1 {
		nodes[i].Move = s.move(s.initial)
		for range 1 + s.IntN(4) {
			nodes[i].Next = append(nodes[i].Next, certify.Edge{Sensed: s.sensed(nodes[i].Move), To: min(i+1+s.IntN(2), len(nodes)-1)})
		}
	}
	return nodes
}

func TestPoliciesAgreeWithReference(t *testing.T) {
	kinds, valid := map[certify.Kind]int{}, 0
	eachSubject(t, func(s subject) error {
		nodes, goal := s.policy(), s.goal()
		want := s.faults(s.initial, goal, nodes, 0)
		got, err := certify.Policy(t.Context(), s.theory, goal, nodes)
		if err == nil && got == nil && want == nil {
			valid++
			return nil
		}
		if err != nil || !slices.ContainsFunc(want, func(f *certify.Failure) bool { return alike(f, got) }) {
			return fmt.Errorf("%v: got %v, %w; want one of %d", nodes, got, err, len(want))
		}
		kinds[got.Kind]++
		return nil
	})
	if min(valid, kinds[certify.Precondition], kinds[certify.Goal], kinds[certify.NoBranch]) < 30 {
		t.Errorf("too little variety: %d valid, failures %v", valid, kinds)
	}
}

// lamps has 2^n worlds.
func lamps(t *testing.T, n int) *theory.Theory {
	t.Helper()
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("l", i)
	}
	return testtheory.Parse(t, "sort Lamp = {"+strings.Join(names, ", ")+`}
fluent On(l: Lamp)
init forall l: Lamp. On(l) | !On(l)
action look(l: Lamp) { senses On(l) }
action press(l: Lamp) { when On(l) { del On(l) } else { add On(l) } }
goal forall l: Lamp. On(l)`)
}

func TestSharedNodesAreNotUnfolded(t *testing.T) {
	th := lamps(t, 1000)
	var nodes []certify.Node
	for i, lamp := range th.Fluents[0].Params[0].Sort.Constants {
		args := []theory.Object{lamp.Object()}
		nodes = append(nodes,
			certify.Node{Move: theory.Move{Action: th.Actions[0], Args: args}, Next: []certify.Edge{{Sensed: []theory.Object{theory.True}, To: 2*i + 2}, {To: 2*i + 1}}},
			certify.Node{Move: theory.Move{Action: th.Actions[1], Args: args}, Next: []certify.Edge{{To: 2*i + 2}}})
	}
	nodes = append(nodes, certify.Node{})
	if f, err := certify.Policy(t.Context(), th, th.Goal, nodes); f != nil || err != nil {
		t.Fatalf("got %v, %v", f, err)
	}
	nodes[100].Next[1].To++
	if f, err := certify.Policy(t.Context(), th, th.Goal, nodes); f == nil || fmt.Sprint(f.Wrong) != "[{On(l50) false}]" {
		t.Fatalf("with one lamp left out: got %v, %v", f, err)
	}
}

func TestAWideRangeIsNotListed(t *testing.T) {
	th := testtheory.Parse(t, `sort N = 0..1000000000 fluent X: N, Y: N, Z: N init Y = X + 1 & X = 0 & Z < 3
		action up { pre exists n: N. n = X + 1 & n = Y  X := X + 1  Y := Y + 1 } goal X = 100000 & Z < 2`)
	f, err := certify.Plan(t.Context(), th, th.Goal, slices.Repeat([]certify.Step{{Move: theory.Move{Action: th.Actions[0]}}}, 100000))
	if f == nil || f.Kind != certify.Goal || fmt.Sprint(f.World) != "[Z = 2]" {
		t.Errorf("got %v, %v", f, err)
	}
}

func TestEventsAreRefused(t *testing.T) {
	th := testtheory.Parse(t, "fluent P init P exogenous action spoil { del P } goal P")
	if f, err := certify.Plan(t.Context(), th, th.Goal, nil); !errors.Is(err, certify.ErrEnvironment) {
		t.Errorf("got %v, %v", f, err)
	}
}

func TestFaultsOfForm(t *testing.T) {
	th := lamps(t, 1)
	press := theory.Move{Action: th.Actions[1], Args: []theory.Object{th.Fluents[0].Params[0].Sort.Constants[0].Object()}}
	for kind, node := range map[certify.Kind]certify.Node{
		certify.Cycle:    {Move: press, Next: []certify.Edge{{To: 0}}},
		certify.BadIndex: {Move: press, Next: []certify.Edge{{To: 2}}},
		certify.BadMove:  {Move: theory.Move{Action: press.Action}},
		certify.NoBranch: {Move: press},
	} {
		got, err := certify.Policy(t.Context(), th, th.Goal, []certify.Node{{Move: press, Next: []certify.Edge{{To: 1}}}, node})
		if !alike(got, &certify.Failure{Kind: kind, At: 1}) {
			t.Errorf("got %v, %v; want kind %d", got, err, kind)
		}
	}
}

func TestSatisfiable(t *testing.T) {
	for init, want := range map[string]bool{
		"P(a) & !P(b)":                     true,
		"P(a) & !P(a)":                     false,
		"P = {a} & P = {b}":                false,
		"P = {a} & !P(a)":                  false,
		"(forall x. P(x) -> x = a) & P(a)": true,
		"(forall x. P(x) -> x = a) & P(b)": false,
	} {
		if got, err := certify.Satisfiable(t.Context(), testtheory.Parse(t, "sort S = {a, b}\nfluent P(x: S)\ninit "+init)); got != want || err != nil {
			t.Errorf("%s: got %v, %v", init, got, err)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	th := lamps(t, 3)
	if f, err := certify.Plan(ctx, th, th.Goal, nil); f != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", f, err)
	}
}
