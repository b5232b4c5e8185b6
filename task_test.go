package ken_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestParseTaskAgreesWithLoadTask(t *testing.T) {
	const domainPath, problemPath = "examples/dark-domain.pddl", "examples/dark-problem.pddl"
	domain, problem := must.Get(os.ReadFile(domainPath))(t), must.Get(os.ReadFile(problemPath))(t)
	savedOnWindows := "\ufeff" + strings.ReplaceAll(string(problem), "\n", "\r\n")
	parsed := must.Get(ken.ParseTask(t.Context(), "domain", domain, "problem", []byte(savedOnWindows)))(t)
	if loaded := must.Get(ken.LoadTask(t.Context(), domainPath, problemPath))(t); parsed.Convert() != loaded.Convert() {
		t.Errorf("got\n%s\nwant\n%s", parsed.Convert(), loaded.Convert())
	}
	if plan := must.Get(parsed.Plan(t.Context(), ken.PlanOptions{}))(t); plan.Result != result.Planned {
		t.Errorf("got %v", plan.Result)
	}
}

func TestFaultsOfATaskAreInItsFiles(t *testing.T) {
	const domain = "(define (domain d) (:predicates (p) (q) (r) (s ?x)))"
	for init, want := range map[string]string{
		"(t)":                                   "problem:2:2: there is no predicate t",
		"(p) (q)\n(oneof (p) (q))":              "problem:3:1: this :init contradicts itself",
		"(not (p)) (not (q))\n (or (p) (q))":    "problem:3:2: this :init contradicts itself",
		"(s a) (s b)\n(oneof (s a) (s b))":      "problem:3:1: this :init contradicts itself",
		"(or (p))\n(or (not (p)))\n(or (q))":    "problem:3:1: this :init contradicts itself",
		"(r)\n(oneof (and (p) (q)) (r))\n(p)":   "problem:3:1: this :init contradicts itself",
		"(oneof (p) (q))\n(or (p))\n(or (q))\n": "problem:4:1: this :init contradicts itself",
	} {
		problem := fmt.Sprintf("(define (problem p) (:objects a b) (:goal (p)) (:init\n%s))", init)
		if _, err := ken.ParseTask(t.Context(), "domain", []byte(domain), "problem", []byte(problem)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", init, err, want)
		}
	}
}

func TestThePuzzlesHaveShortestPolicies(t *testing.T) {
	for name, steps := range map[string]int{"coins": 4, "mastermind": 5} {
		plan := must.Get(example(t, name).Plan(t.Context(), ken.PlanOptions{}))(t)
		if plan.Steps != steps || !plan.Optimal {
			t.Errorf("%s: got %d steps, optimal %v; want %d", name, plan.Steps, plan.Optimal, steps)
		}
	}
}

func TestAnUnknownReadingIsRefused(t *testing.T) {
	_, err := ken.LoadTask(t.Context(), "examples/shelf-domain.pddl", "examples/shelf-problem.pddl", ken.WithOutcomes("heard"))
	if err == nil || !strings.Contains(err.Error(), "seen or unseen") {
		t.Errorf("got %v", err)
	}
}

func TestARunFollowsAPolicyThroughAnyOutcomes(t *testing.T) {
	task := must.Get(ken.LoadTask(t.Context(), "examples/shelf-domain.pddl", "examples/shelf-problem.pddl"))(t)
	longest := 0
	for seed := range uint64(10) {
		random, run := rand.New(rand.NewPCG(seed, 0)), must.Get(task.Start(t.Context(), ken.Limits{}))(t)
		if plan := must.Get(run.Plan(t.Context(), ken.RunPlanOptions{}))(t); !plan.Cyclic || plan.Outcomes != result.OutcomesSeen {
			t.Fatalf("got %+v", plan)
		}
		for next := must.Get(run.Next(t.Context()))(t); next.Advice != result.Finished; next = must.Get(run.Next(t.Context()))(t) {
			choices := must.Get(run.Do(t.Context(), next.Action))(t).Choices()
			step := must.Get(run.Do(t.Context(), choices[random.IntN(len(choices))]))(t)
			if longest = max(longest, step.Steps); next.Replanned || step.Result != result.Done || step.Steps > 1000 {
				t.Fatalf("seed %d: %+v came to %+v", seed, next, step)
			}
		}
		if goal := must.Get(run.Goal(t.Context()))(t); goal.Known != result.KnownTrue {
			t.Errorf("seed %d: at the end the goal is %s", seed, goal.Known)
		}
	}
	if longest <= 4 {
		t.Error("no run had to retry")
	}
}

func TestThePlanOfARunCostsWhatTheTaskSays(t *testing.T) {
	const domain = `(define (domain d) (:predicates (p) (q)) (:functions (total-cost))
  (:action go-on :effect (and (p) (increase (total-cost) 0.25)))
  (:action stop :precondition (p) :effect (and (q) (increase (total-cost) 1.5))))`
	const problem = `(define (problem p) (:init) (:goal (q)) (:metric minimize (total-cost)))`
	task := must.Get(ken.ParseTask(t.Context(), "domain", []byte(domain), "problem", []byte(problem)))(t)
	plan := must.Get(must.Get(task.Start(t.Context(), ken.Limits{}))(t).Plan(t.Context(), ken.RunPlanOptions{Optimal: true}))(t)
	if fmt.Sprint(plan.Plan) != "[(go-on) (stop)]" || plan.Cost == nil || *plan.Cost != 1.75 {
		t.Errorf("got %+v", plan)
	}
}
