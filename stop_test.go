package ken_test

import (
	"context"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

type stoppable func(context.Context, ken.Limits) (result.Result, error)

func stoppableQuestions(t *testing.T) map[string]stoppable {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	theory, err := ken.Load(t.Context(), "examples/shell-game.ken")
	must(err)
	factory, err := ken.Load(t.Context(), "examples/factory.ken")
	must(err)
	task, err := ken.LoadTask(t.Context(), "examples/fuses-domain.pddl", "examples/fuses-problem.pddl")
	must(err)
	rules, err := ken.LoadBase("examples/business-rules.kb")
	must(err)
	classical, err := ken.LoadBase("examples/cases.kb")
	must(err)
	reasoner, err := rules.WithCells(2)
	must(err)
	noSteps, err := ken.ParseSaved("empty.plan", nil)
	must(err)
	return map[string]stoppable{
		"check": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return theory.Check(ctx, ken.CheckOptions{Limits: l, Illustrate: true})
		},
		"graph": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return theory.Graph(ctx, ken.GraphOptions{Limits: l, Draw: 10})
		},
		"bounds": func(ctx context.Context, l ken.Limits) (result.Result, error) { return theory.Bounds(ctx, l) },
		"progress": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return theory.Progress(ctx, ken.ProgressOptions{Limits: l})
		},
		"plan": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return factory.Plan(ctx, ken.PlanOptions{Limits: l})
		},
		"replay": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return factory.Replay(ctx, noSteps, ken.ReplayOptions{Limits: l})
		},
		"plan a task": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return task.Plan(ctx, ken.PlanOptions{Limits: l})
		},
		"replay a task": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return task.Replay(ctx, noSteps, ken.ReplayOptions{Limits: l})
		},
		"derive": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return rules.Derive(ctx, ken.DeriveOptions{Limits: l})
		},
		"derive by cases": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return classical.Derive(ctx, ken.DeriveOptions{Limits: l})
		},
		"tradeoff": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return rules.Tradeoff(ctx, ken.TradeoffOptions{Limits: l})
		},
		"check a reasoner": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return reasoner.Check(ctx, ken.CheckOptions{Limits: l})
		},
		"graph of a reasoner": func(ctx context.Context, l ken.Limits) (result.Result, error) {
			return reasoner.Graph(ctx, ken.GraphOptions{Limits: l})
		},
	}
}

func TestAStoppedQuestionIsUnknownOrRight(t *testing.T) {
	for name, ask := range stoppableQuestions(t) {
		t.Run(name, func(t *testing.T) {
			whole, err := ask(t.Context(), ken.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			for _, last := range []int{0, 1, 2, 3, 5, 8} {
				ctx, cancel := context.WithCancel(t.Context())
				reports := 0
				report := func(ken.Progress) {
					if reports++; reports > last {
						cancel()
					}
				}
				report(ken.Progress{})
				r, err := ask(ctx, ken.Limits{Progress: report})
				cancel()
				if err != nil {
					t.Errorf("stopped at report %d: %v", last, err)
				} else if r.Answer() != result.Unknown && r.Answer() != whole.Answer() {
					t.Errorf("stopped at report %d: the answer is %v, and else %v", last, r.Answer(), whole.Answer())
				}
			}
		})
	}
}

func TestProgressTellsOfTheDerivationThatAStopWouldGive(t *testing.T) {
	ring := must.Get(ken.ParseBase("ring.dl", []byte(`.decl node(n: number)
		.decl path(from: number, to: number)
		node(0).
		node(n + 1) :- node(n), n < 39.
		path(n, (n + 1) % 40) :- node(n).
		path(x, z) :- path(x, y), path(y, z).`)))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var told ken.Progress
	stopOnceTold := func(p ken.Progress) {
		if p.Steps > 0 && told.Steps == 0 {
			told = p
			cancel()
		}
	}
	d := must.Get(ring.Derive(ctx, ken.DeriveOptions{Goal: "path(0, 20)", Cells: 8, Limits: ken.Limits{Progress: stopOnceTold}}))(t)
	if d.Result != result.Derived || d.Steps > told.Steps || d.Cells != told.Cells {
		t.Errorf("progress told of %d steps in %d cells, but the result is %s, with %d in %d", told.Steps, told.Cells, d.Result, d.Steps, d.Cells)
	}
}
