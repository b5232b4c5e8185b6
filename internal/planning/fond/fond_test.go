package fond

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/testkit/testtask"
)

var seeds = flag.Uint64("seeds", 1000, "how many random tasks of each kind to try")

func solve(t *testing.T, problem *task.Task) (task.Policy, bool) {
	t.Helper()
	policy, found, err := Solve(t.Context(), problem, nil)
	if err != nil {
		t.Fatal(err)
	}
	return policy, found
}

// tunings bring the means for hard tasks to bear on small ones.
var tunings = []tuning{usual, {largeTask: 1, maxListed: 1}, {largeTask: 1, patience: 1 << 10, maxListed: 3}}

func TestRandomTasksAgreeWithThePlainFixpoint(t *testing.T) {
	for name, generate := range map[string]func(*rand.Rand) *task.Task{
		"strips": func(r *rand.Rand) *task.Task {
			return testtask.Random(r, testtask.Options{Choices: true, Strips: true})
		},
		"adl": func(r *rand.Rand) *task.Task { return testtask.Random(r, testtask.Options{Choices: true}) },
		"axioms": func(r *rand.Rand) *task.Task {
			return testtask.Random(r, testtask.Options{Choices: true, Axioms: true})
		},
		"mazes":  randomMaze,
		"floods": randomFlood,
	} {
		t.Run(name, func(t *testing.T) {
			var solved, branching uint64
			for seed := range *seeds {
				problem := generate(rand.New(rand.NewPCG(seed, 0)))
				policy, found, err := tunings[seed%uint64(len(tunings))].solve(t.Context(), problem, nil)
				if err != nil {
					t.Fatal(err)
				} else if found != testtask.HasStrongCyclicPolicy(problem) {
					t.Fatalf("seed %d: found is %v", seed, found)
				} else if !found {
					continue
				} else if !testtask.IsStrongCyclic(problem, policy) {
					t.Fatalf("seed %d: %v is not strong cyclic", seed, policy)
				}
				if solved++; slices.ContainsFunc(policy, func(n task.Node) bool { return len(n.Next) > 1 }) {
					branching++
				}
			}
			if solved > *seeds*9/10 || branching < *seeds/20 {
				t.Errorf("of %d tasks, %d have a policy and %d of those branch", *seeds, solved, branching)
			}
		})
	}
}

// randomMaze has long plans, mutexes and deep dead ends, which plain random tasks seldom do. An agent moves between
// places, and its moves need, and may toggle, a few switches.
func randomMaze(r *rand.Rand) *task.Task {
	places, switches := 3+r.IntN(5), 2+r.IntN(3)
	b := &builder{}
	at, on := b.atoms("at", places), b.atoms("on", switches)
	literal := func() task.Literal { return on[r.IntN(switches)].Is(r.IntN(2) == 0) }
	b.True, b.Goal = []task.Atom{at[0]}, at[places-1].Is(true).Formula()
	if r.IntN(2) == 0 {
		b.Goal = task.All(b.Goal, literal().Formula())
	}
	for i := range (2 + r.IntN(3)) * places {
		from := i % places
		a := task.Action{Pre: at[from].Is(true).Formula(), Choices: []int{1 + r.IntN(3)}}
		for range r.IntN(3) {
			a.Pre = task.All(a.Pre, literal().Formula())
		}
		for branch := range a.Choices[0] {
			to := min(max(from+r.IntN(4)-1, 0), places-1)
			a.Effects = append(a.Effects, task.Effect{Branches: []task.Branch{{Number: branch}}, Adds: at[to : to+1], Dels: at[from : from+1]})
		}
		for range r.IntN(4) {
			e := setting(literal())
			switch r.IntN(4) {
			case 0:
				e.Cond = literal().Formula()
			case 1:
				e.Branches = []task.Branch{{Number: r.IntN(a.Choices[0])}}
			case 2:
				e.Branches, a.Choices = []task.Branch{{Number: r.IntN(a.Choices[0])}, {Choice: len(a.Choices)}}, append(a.Choices, 2)
			}
			a.Effects = append(a.Effects, e)
		}
		b.Actions = append(b.Actions, a)
	}
	return &b.Task
}

// randomFlood is a maze in which water spreads round a ring, through the switches, and some moves are fatal where it is.
func randomFlood(r *rand.Rand) *task.Task {
	b := &builder{Task: *randomMaze(r)}
	on := []task.Atom{task.Atom(len(b.Atoms) - 1), task.Atom(len(b.Atoms) - 2)}
	gates, drowned, wet := append(b.atoms("gate", 1), on...), b.atoms("drowned", 1), b.atoms("wet", 3)
	gate := func() task.Literal { return gates[r.IntN(len(gates))].Is(r.IntN(2) == 0) }
	for i, here := range wet {
		body := task.All(yes(wet[(i+1)%len(wet)]).Formula(), gate().Formula())
		if i == 0 {
			body = task.AtLeast(1, body, no(drowned[0]).Formula())
		}
		b.Axioms = append(b.Axioms, task.Axiom{Head: here, Body: body})
	}
	for i := range b.Actions {
		if a := &b.Actions[i]; r.IntN(2) == 0 {
			a.Effects = append(a.Effects, task.Effect{Cond: yes(wet[1+r.IntN(2)]).Formula(), Adds: drowned})
		}
	}
	b.act(nil, setting(gates[0].Is(r.IntN(2) == 0)))
	b.Goal = task.All(b.Goal, no(drowned[0]).Formula())
	return &b.Task
}

type builder struct{ task.Task }

func (b *builder) atoms(name string, count int) (atoms []task.Atom) {
	for i := range count {
		atoms, b.Atoms = append(atoms, task.Atom(len(b.Atoms))), append(b.Atoms, fmt.Sprint(name, i))
	}
	return atoms
}

// act adds an action, with a choice of two branches for each that its effects mention.
func (b *builder) act(pre []task.Literal, effects ...task.Effect) {
	a := task.Action{Pre: task.Formula{Need: len(pre), Literals: pre}, Effects: effects}
	for _, e := range effects {
		for _, branch := range e.Branches {
			for len(a.Choices) <= branch.Choice {
				a.Choices = append(a.Choices, 2)
			}
		}
	}
	b.Actions = append(b.Actions, a)
}

func setting(literals ...task.Literal) (e task.Effect) {
	for _, l := range literals {
		if l.Value() {
			e.Adds = append(e.Adds, l.Atom())
		} else {
			e.Dels = append(e.Dels, l.Atom())
		}
	}
	return e
}

func perhaps(choice, branch int, literals ...task.Literal) task.Effect {
	e := setting(literals...)
	e.Branches = []task.Branch{{Choice: choice, Number: branch}}
	return e
}

func yes(a task.Atom) task.Literal { return a.Is(true) }
func no(a task.Atom) task.Literal  { return a.Is(false) }

// road has a spare tyre at each place but the one given. Each move may end in a flat.
func road(length, bare int) *task.Task {
	b := &builder{}
	at, spare, flat := b.atoms("at", length+1), b.atoms("spare", length), b.atoms("flat", 1)[0]
	b.True, b.Goal = []task.Atom{at[0]}, yes(at[length]).Formula()
	for i := range length {
		if i != bare {
			b.True = append(b.True, spare[i])
		}
		b.act([]task.Literal{yes(at[i]), no(flat)}, setting(no(at[i]), yes(at[i+1])), perhaps(0, 1, yes(flat)))
		b.act([]task.Literal{yes(at[i]), yes(spare[i])}, setting(no(spare[i]), no(flat)))
	}
	return &b.Task
}

func TestAPolicyThatReachesExponentiallyManyStatesStaysSmall(t *testing.T) {
	const length = 100
	policy, found := solve(t, road(length, 0))
	if !found || len(policy) != 2*length {
		t.Fatalf("found is %v, with %d nodes", found, len(policy))
	}
	for _, n := range policy {
		if last := len(n.Next) - 1; last > 1 || last >= 0 && (len(n.Next[last].When) > 0 || len(n.Next[0].When) > 1) {
			t.Errorf("%v tests more than the tyre", n)
		}
	}
	if _, found := solve(t, road(length, length-1)); found {
		t.Error("a flat at the last place is fatal")
	}
}

func TestOutcomesThatMakeNoDifferenceAreNeverListed(t *testing.T) {
	b := &builder{}
	heads := b.atoms("heads", 60)
	var tosses []task.Effect
	for i, coin := range heads {
		tosses = append(tosses, perhaps(i, 0, no(coin)), perhaps(i, 1, yes(coin)))
	}
	b.act(nil, tosses...)
	b.Goal = task.All(yes(heads[3]).Formula(), yes(heads[31]).Formula(), yes(heads[59]).Formula())
	policy, found := solve(t, &b.Task)
	if !found || len(policy) != 2 || !slices.Equal(policy[0].Next[0].When, b.Goal.Literals) || policy[0].Next[1].To != 0 {
		t.Errorf("got %v", policy)
	}
}

// The relaxation sees no one coin as progress, so only listing the outcomes finds the one that is.
func TestARareOutcomeIsFound(t *testing.T) {
	b := &builder{}
	heads, won := b.atoms("heads", 7), b.atoms("won", 1)
	var tosses []task.Effect
	win := task.Effect{Adds: won}
	for i, coin := range heads {
		tosses = append(tosses, perhaps(i, 0, no(coin)), perhaps(i, 1, yes(coin)))
		win.Branches = append(win.Branches, task.Branch{Choice: i, Number: 1})
	}
	b.act(nil, append(tosses, win)...)
	b.Goal = yes(won[0]).Formula()
	if policy, found := solve(t, &b.Task); !found || !testtask.IsStrongCyclic(&b.Task, policy) {
		t.Errorf("got %v", policy)
	}
}

// One coin cannot pay for two things, though the relaxation thinks so. Forty switches make the states too many to list.
func TestADeadEndIsProvedWhateverHasNoBearingOnIt(t *testing.T) {
	b := &builder{}
	coin, bought := b.atoms("coin", 1)[0], b.atoms("bought", 2)
	b.True, b.Goal = []task.Atom{coin}, task.All(yes(bought[0]).Formula(), yes(bought[1]).Formula())
	holdings := b.atoms("held", 2)
	for i, held := range holdings {
		b.act([]task.Literal{yes(coin)}, setting(no(coin), yes(held)))
		b.act([]task.Literal{yes(held)}, perhaps(0, 1, yes(bought[i])))
		b.act([]task.Literal{yes(held)}, setting(no(held), no(bought[i]), yes(coin)))
	}
	for _, on := range b.atoms("on", 40) {
		b.act([]task.Literal{no(on)}, setting(yes(on)))
	}
	if _, found := solve(t, &b.Task); found {
		t.Error("found a policy")
	}
}

// A walk is fatal while water can reach the road. In the relaxation a recursive atom is false for free, so no operator
// needs the gate to be shut, and yet only that lifts the guard on the walk.
func TestAGuardMayNeedWhatARecursiveAxiomReads(t *testing.T) {
	b := &builder{}
	open, arrived, drowned := b.atoms("open", 1)[0], b.atoms("arrived", 1)[0], b.atoms("drowned", 1)[0]
	rain, wet := b.atoms("rain", 1)[0], b.atoms("wet", 2)
	b.True, b.Goal = []task.Atom{open, rain}, task.All(yes(arrived).Formula(), no(drowned).Formula())
	b.Axioms = []task.Axiom{
		{Head: wet[0], Body: task.AtLeast(1, yes(rain).Formula(), yes(wet[1]).Formula())},
		{Head: wet[1], Body: task.All(yes(wet[0]).Formula(), yes(open).Formula())},
	}
	b.act(nil, setting(yes(arrived)), task.Effect{Cond: yes(wet[1]).Formula(), Adds: []task.Atom{drowned}})
	b.act(nil, perhaps(0, 1, no(open)))
	if policy, found := solve(t, &b.Task); !found || !testtask.IsStrongCyclic(&b.Task, policy) {
		t.Errorf("found is %v, with %v", found, policy)
	}
}

func TestASureSequenceIsPreferredToRetries(t *testing.T) {
	b := &builder{}
	at := b.atoms("at", 4)
	b.True, b.Goal = at[:1], yes(at[3]).Formula()
	b.act([]task.Literal{yes(at[0])}, perhaps(0, 1, no(at[0]), yes(at[3])))
	for i := range 3 {
		b.act([]task.Literal{yes(at[i])}, setting(no(at[i]), yes(at[i+1])))
	}
	policy, _ := solve(t, &b.Task)
	if len(policy) != 4 || slices.ContainsFunc(policy, func(n task.Node) bool { return len(n.Next) > 1 }) {
		t.Errorf("got %v", policy)
	}
}

func TestBeingStoppedIsNoVerdict(t *testing.T) {
	enough := errors.New("enough")
	for polls, isStopped := 0, true; isStopped; polls++ {
		left := polls
		_, found, err := Solve(t.Context(), road(150, 0), func(int, int) error {
			if left--; left < 0 {
				return enough
			}
			return nil
		})
		if isStopped = left < 0; found == isStopped || isStopped != errors.Is(err, enough) {
			t.Fatalf("after %d polls: got %v, %v", polls, found, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Solve(ctx, road(2, 0), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
