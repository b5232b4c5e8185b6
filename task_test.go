package ken_test

import (
	"fmt"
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
