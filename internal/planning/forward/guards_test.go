package forward

import (
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtask"
)

func TestAGuardStopsWhatAPreconditionWould(t *testing.T) {
	m, stopped := new(meter.New(t.Context(), meter.Options{Interval: 1 << 20})), 0
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		problem := testtask.Random(r, testtask.Options{})
		literals := seq.Range(0, task.Literal(2*len(problem.Atoms)))
		relax := func() *Relaxation {
			return NewRelaxation(problem, must.Get(NewGraph(problem, m, literals...))(t), m)
		}
		start, guarded := must.Get(NewSpace(problem, m))(t).Start(), relax()
		wasDead := guarded.Estimate(start) == DeadEnd
		for range 12 {
			action, clause := r.IntN(len(problem.Actions)), make([]task.Literal, r.IntN(3))
			for i := range clause {
				clause[i] = literals[r.IntN(len(literals))]
			}
			guarded.Guard(action, clause)
			pre := &problem.Actions[action].Pre
			*pre = task.All(*pre, task.Formula{Need: 1, Literals: clause})
			isDead := guarded.Estimate(start) == DeadEnd
			if isDead != (relax().Estimate(start) == DeadEnd) {
				t.Fatalf("seed %d: with guards, a dead end is %v", seed, isDead)
			} else if isDead && !wasDead {
				stopped++
			}
			wasDead = isDead
		}
	}
	if stopped < 50 {
		t.Errorf("guards made only %d dead ends", stopped)
	}
}
