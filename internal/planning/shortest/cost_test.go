package shortest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/testkit/testtask"
)

// runs gives the cost of the dearest run to each world of a belief.
type runs map[testtask.World]int

func startOf(t *task.Task) runs {
	r := runs{}
	for _, w := range testtask.Initial(t) {
		r[w] = 0
	}
	return r
}

// after is nil if the action cannot be done.
func (r runs) after(t *task.Task, action int) runs {
	next := runs{}
	for w, cost := range r {
		steps := testtask.Steps(t, w, action)
		if steps == nil {
			return nil
		}
		for _, step := range steps {
			next[step.To] = max(next[step.To], cost+step.Cost)
		}
	}
	return next
}

func (r runs) dearest() int { return slices.Max(slices.Collect(maps.Values(r))) }

func costOf(t *task.Task, plan task.Plan) int {
	r := startOf(t)
	for _, action := range plan {
		r = r.after(t, action)
	}
	return r.dearest()
}

// hasPlanBelow tries all that costs less than a bound.
func hasPlanBelow(t *task.Task, bound int) bool {
	seen := map[string]bool{}
	for queue := []runs{startOf(t)}; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		if r == nil || r.dearest() >= bound || seen[fmt.Sprint(r)] {
			continue
		} else if testtask.Belief(slices.Collect(maps.Keys(r))).Knows(t.Goal) {
			return true
		}
		seen[fmt.Sprint(r)] = true
		for action := range t.Actions {
			queue = append(queue, r.after(t, action))
		}
	}
	return false
}

func costedTask(seed uint64) *task.Task {
	r := rand.New(rand.NewPCG(seed, 2))
	t := randomTask(r)
	t.HasCosts = true
	for _, a := range t.Actions {
		for i := range a.Effects {
			if e := &a.Effects[i]; e.Cond.IsTrue() || seed%2 == 0 {
				e.Cost = r.IntN(3) * r.IntN(4) * (1 + 100_000*int(seed%5/4))
			}
		}
	}
	return t
}

func TestMinimisesTheDearestRun(t *testing.T) {
	improved := 0
	for seed := range uint64(1500) {
		problem := costedTask(seed)
		all := testtask.Plans(problem, 100)
		if len(all) == 0 || len(testtask.Initial(problem)) == 0 {
			continue
		}
		known := all[len(all)-1]
		p, err := newProver(newMeter(t.Context(), goOn), problem, known)
		if err != nil || p.cost != costOf(problem, known) {
			t.Fatalf("seed %d: %v costs %d, not %d; %v", seed, known, costOf(problem, known), p.cost, err)
		}
		plan, atLeast, err := Improve(t.Context(), problem, known, goOn)
		if err != nil || !testtask.IsValid(problem, plan) || costOf(problem, plan) != atLeast || hasPlanBelow(problem, atLeast) {
			t.Fatalf("seed %d: got %v, at least %d, %v", seed, plan, atLeast, err)
		}
		if atLeast < costOf(problem, all[0]) {
			improved++
		}
		if weighted := withoutDatabases(t, problem, known); weighted.atLeast != atLeast || weighted.cost != atLeast {
			t.Fatalf("seed %d: without databases %d, at least %d; want %d", seed, weighted.cost, weighted.atLeast, atLeast)
		}
	}
	if improved < 20 {
		t.Errorf("only %d cheapest plans are not shortest", improved)
	}
}
