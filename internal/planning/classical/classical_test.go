package classical

import (
	"errors"
	"flag"
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/testkit/testtask"
)

var seeds = flag.Uint64("seeds", 1000, "how many random tasks to try")

func goOn(int, int) error { return nil }

// randomTask is one with any kind of formula or, for longer plans and more mutexes, one with variables.
func randomTask(seed uint64) *task.Task {
	r := rand.New(rand.NewPCG(seed, 0))
	if seed%2 == 0 {
		return variablesTask(r)
	}
	return testtask.Random(r, testtask.Options{Axioms: r.IntN(2) == 0, Costs: r.IntN(2) == 0, Strips: r.IntN(4) == 0})
}

// variablesTask has an atom for each value of a few variables, and actions that change one or two of those.
func variablesTask(r *rand.Rand) *task.Task {
	const variables, values = 4, 3
	t := &task.Task{Atoms: make([]string, variables*values), HasCosts: r.IntN(3) > 0}
	atom := func(variable int) task.Atom { return task.Atom(variable*values + r.IntN(values)) }
	for v := range variables {
		t.True, t.Goal = append(t.True, atom(v)), task.All(t.Goal, task.AtLeast(min(1, r.IntN(5)), atom(v).Is(r.IntN(8) > 0).Formula()))
	}
	for range 15 + r.IntN(25) {
		order := r.Perm(variables)
		a := task.Action{Pre: task.AtLeast(r.IntN(2), atom(order[2]).Is(r.IntN(4) > 0).Formula())}
		for i, v := range order[:1+r.IntN(2)] {
			from := atom(v)
			e := task.Effect{Adds: []task.Atom{atom(v)}, Dels: []task.Atom{from}, Cost: r.IntN(4)}
			if i > 0 && r.IntN(4) == 0 {
				e.Cond = from.Is(true).Formula()
			} else {
				a.Pre = task.All(a.Pre, from.Is(true).Formula())
			}
			a.Effects = append(a.Effects, e)
		}
		t.Actions = append(t.Actions, a)
	}
	return t
}

func TestAgreesWithThePlainSemantics(t *testing.T) {
	solved := uint64(0)
	for seed := range *seeds {
		problem := randomTask(seed)
		least, exists := testtask.Cheapest(problem)
		plan, found, err := Solve(t.Context(), problem, goOn)
		if err != nil || found != exists || found && !testtask.IsValid(problem, plan) {
			t.Fatalf("seed %d: got %v, %v, %v; a plan exists: %v", seed, plan, found, err, exists)
		} else if !found {
			continue
		}
		solved++
		plan, atLeast, err := Improve(t.Context(), problem, plan, goOn)
		if err != nil || atLeast != least || !testtask.IsValid(problem, plan) || testtask.Cost(problem, plan) != least {
			t.Fatalf("seed %d: got %v, at least %d, %v; want a cost of %d", seed, plan, atLeast, err, least)
		}
	}
	if solved < *seeds/4 || solved > *seeds*9/10 {
		t.Errorf("%d of %d tasks have a plan", solved, *seeds)
	}
}

// On small tasks the search that goes first ends within its turn, and would leave the others untested.
func TestEachSearchIsRightAlone(t *testing.T) {
	for seed := range *seeds {
		problem := randomTask(seed)
		least, exists := testtask.Cheapest(problem)
		p, err := newProblem(problem, new(meter.New(t.Context(), meter.Options{Interval: 64})), int(seed%3/2*longPairing+seed%50*500))
		if err != nil {
			t.Fatal(err)
		} else if p.space.IsGoal(p.start) {
			continue
		}
		run := func(s search) (cost int) {
			plan := p.original(p.race(s))
			if (s.result() != nil) != exists || exists && !testtask.IsValid(problem, plan) {
				t.Fatalf("seed %d: %T found %v; a plan exists: %v", seed, s, plan, exists)
			}
			return testtask.Cost(problem, plan)
		}
		marks := newLandmarks(p)
		for _, s := range []search{newGreedy(p, marks, false), newGreedy(p, marks, true), newWidth(p)} {
			if first := run(s); exists {
				if plan := p.original(p.polish(s.result(), []search{newWidth(p)})); !testtask.IsValid(problem, plan) || testtask.Cost(problem, plan) > first {
					t.Fatalf("seed %d: polishing made %v of %v", seed, plan, s.result())
				}
			}
		}
		for _, heuristic := range []*lmCut{nil, newLMCut(p)} {
			s := newAStar(p, heuristic, least+1+int(seed%7/3*100))
			if cost := run(s); exists && (cost != least || s.atLeast != least) {
				t.Fatalf("seed %d: A* found a cost of %d, at least %d; want %d", seed, cost, s.atLeast, least)
			}
		}
	}
}

func TestPairsKeepEveryPlan(t *testing.T) {
	dropped, refused := 0, 0
	for seed := range *seeds {
		problem := randomTask(seed)
		pairs, kept := findPairs(problem, newMeter(t.Context(), goOn), longPairing)
		isKept := map[int]bool{}
		for _, action := range kept {
			isKept[action] = true
		}
		worlds, isAlive := testtask.Distances(problem), map[testtask.World]bool{}
		for before := -1; before < len(isAlive); {
			before = len(isAlive)
			for w := range worlds {
				for action := range problem.Actions {
					for _, step := range testtask.Steps(problem, w, action) {
						if !isAlive[step.To] && !step.To.Satisfies(problem.Goal) {
							continue
						} else if isAlive[w] = true; !isKept[action] || !pairs.admit(forward.State{uint64(step.To)}, forward.State{0}) {
							t.Fatalf("seed %d: a plan does action %d in %b", seed, action, w)
						}
					}
				}
			}
		}
		if len(isAlive) > 0 {
			dropped += len(problem.Actions) - len(kept)
			for w := range worlds {
				if !pairs.admit(forward.State{uint64(w)}, forward.State{0}) {
					refused++
				}
			}
		}
	}
	if dropped < 250 || refused < 250 {
		t.Errorf("only %d actions and %d states were ruled out", dropped, refused)
	}
}

// gripper has a robot with two hands, and balls to take to the other room. Its plan carries one at a time.
func gripper(balls int) (t *task.Task, plan task.Plan) {
	const rooms, hands, places = 2, 2, 4
	t = &task.Task{Atoms: make([]string, places*(1+balls)), True: []task.Atom{0, rooms, rooms + 1}}
	add := func(stays, dels, adds []task.Atom) {
		a := task.Action{Effects: []task.Effect{{Adds: adds, Dels: dels}}}
		for _, atom := range append(stays, dels...) {
			a.Pre = task.All(a.Pre, atom.Is(true).Formula())
		}
		t.Actions = append(t.Actions, a)
	}
	add(nil, []task.Atom{0}, []task.Atom{1})
	add(nil, []task.Atom{1}, []task.Atom{0})
	for ball := task.Atom(places); int(ball) < len(t.Atoms); ball += places {
		t.True, t.Goal = append(t.True, ball), task.All(t.Goal, (ball+1).Is(true).Formula())
		plan = append(plan, len(t.Actions), 0, len(t.Actions)+1, 1)
		for hand := task.Atom(rooms); hand < rooms+hands; hand++ {
			add([]task.Atom{0}, []task.Atom{ball, hand}, []task.Atom{ball + hand})
			add([]task.Atom{1}, []task.Atom{ball + hand}, []task.Atom{ball + 1, hand})
		}
	}
	return t, plan
}

func TestClaimsHoldWhenStopped(t *testing.T) {
	const balls, least = 10, 29
	problem, known := gripper(balls)
	stop := errors.New("stop")
	for allowed, err := 0, stop; err != nil; allowed = 2*allowed + 1 {
		calls := 0
		report := func(int, int) error {
			if calls++; calls > allowed {
				return stop
			}
			return nil
		}
		plan, found, solveErr := Solve(t.Context(), problem, report)
		if found == errors.Is(solveErr, stop) || found && !testtask.IsValid(problem, plan) {
			t.Fatalf("after %d reports: %v, %v, %v", calls, plan, found, solveErr)
		}
		calls = 0
		var atLeast int
		plan, atLeast, err = Improve(t.Context(), problem, known, report)
		if !testtask.IsValid(problem, plan) || atLeast > least || err == nil && (atLeast != least || len(plan) != least) {
			t.Fatalf("after %d reports: %d steps, at least %d, %v", calls, len(plan), atLeast, err)
		}
	}
}
