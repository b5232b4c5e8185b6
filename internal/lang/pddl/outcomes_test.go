package pddl

import (
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

func TestOutcomes(t *testing.T) {
	const (
		fond         = "(:requirements :non-deterministic)"
		toss         = "(:action a :effect (and (r) (oneof (p) (not (q)))))"
		seen, unseen = result.OutcomesSeen, result.OutcomesUnseen
	)
	for _, c := range []struct {
		domain, problem string
		chosen, want    result.Outcomes
		senses          string
	}{
		{domain: fond + toss, want: seen, senses: "p q"},
		{domain: toss, problem: fond, want: seen, senses: "p q"},
		{domain: toss, want: unseen},
		{domain: fond + toss, problem: "(:init (unknown (r)))", want: unseen},
		{domain: fond + toss + "(:action b :observe (r))", want: unseen},
		{domain: fond + toss, chosen: unseen, want: unseen},
		{domain: fond + "(:action a :effect (p))", chosen: seen},
		{domain: "(:action a :effect (oneof (p) (q) (not (p))) :observe ((r) (q)))", chosen: seen, want: seen, senses: "r q p"},
		{domain: fond + "(:action a :parameters (?x) :effect (oneof (s ?x ?x) (forall (?x - t) (when (p) (s ?x ?x)))))", want: seen, senses: "s(x, x) s(b, b) s(c, c)"},
		{domain: fond + "(:action a :parameters (?x) :effect (forall (?y ?z - t) (oneof (s ?x ?y) (and))))", want: seen, senses: "s(x, b) s(x, c)"},
	} {
		domain := &source.File{Text: domainOf("(:types t) (:predicates (p) (q) (r) (s ?x ?y))" + c.domain)}
		task, err := Read(t.Context(), domain, &source.File{Text: problemOf("(:objects b c - t d) (:goal ())" + c.problem)}, c.chosen)
		if err != nil {
			t.Fatal(err)
		}
		checkText(t, task)
		senses := strings.Join(seq.Map(task.Module.Theory.Actions[0].Senses, func(s theory.Sense) string { return s.Text }), " ")
		if task.Outcomes != c.want || senses != c.senses {
			t.Errorf("%s %s: got %q and %q, want %q and %q", c.domain, c.problem, task.Outcomes, senses, c.want, c.senses)
		}
	}
}

func TestTooManyAtomsToSeeAreRefused(t *testing.T) {
	_, err := readTexts(t.Context(), domainOf("(:requirements :non-deterministic) (:predicates (p ?x ?y ?z))\n(:action a :effect (oneof (and) (forall (?x ?y ?z) (p ?x ?y ?z))))"),
		problemOf("(:objects"+numbered(" o%d", 200)+") (:goal ())"))
	if got := describe(err); !strings.HasPrefix(got, "d:3:52: to see their outcomes") {
		t.Errorf("got %s", got)
	}
}
