package pddl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

func readTexts(ctx context.Context, domain, problem string) (*Task, error) {
	return Read(ctx, &source.File{Name: "d", Text: domain}, &source.File{Name: "p", Text: problem}, "")
}

// The sections start on line 2.
func domainOf(sections string) string  { return "(define (domain d)\n" + sections + ")" }
func problemOf(sections string) string { return "(define (problem p)\n" + sections + ")" }

func mustRead(t *testing.T, domain, problem string) *Task {
	t.Helper()
	task, err := readTexts(t.Context(), domainOf(domain), problemOf(problem))
	if err != nil {
		t.Fatal(err)
	}
	checkText(t, task)
	return task
}

var lowerings = []struct{ name, domain, problem, want string }{
	{"bare sections in any order", "(:action go :effect (P)) (:predicates (p))",
		"(:goal (p)) (:requirements :strips) (:domain other) (:hidden (p))", "fluent p action go { add p } init !p def solved := p goal solved"},
	{"empty parts", "(:action a :parameters () :precondition () :effect ()) (:action b :precondition (and) :effect (and))",
		"(:init) (:goal (and))", "action a { } action b { } def solved := true"},
	{"tight and undeclared types", "(:predicates (at ?i -pos)) (:action go :parameters (?i -pos?j - pos) :effect (and (at ?j) (not (at ?i))))",
		"(:objects a b -pos) (:init (and (at a)) (not (at b))) (:goal (at b))",
		"sort pos = {a, b} fluent at(i: pos) action go(i: pos, j: pos) { add at(j) del at(i) } init at = {a}"},
	{"an argument of another type", "(:types s t u) (:predicates (p ?x - s))", "(:objects a - s b - t c - u) (:init (p a) (p b)) (:goal (p b))",
		"sort s_or_t = {a, b} sort u = {c} rigid p(x: s_or_t)"},
	{"objects shared between the files", "(:types t) (:constants a - t) (:predicates (p ?x)) (:action go :effect (p b))",
		"(:objects a b - t) (:goal (p a))", "sort t = {a, b} fluent p(x: t) action go { add p(b) }"},
	{"one name for everything", "(:types n) (:predicates (n ?n - n)) (:action n :parameters (?n - n) :precondition (= n ?n) :effect (n n))",
		"(:objects n - n) (:goal (n n))", "action n(n_2: n) { pre n = n_2 add n(n) }"},
	{"awkward names", "(:predicates (next ?x ?x) (solved))", "(:objects a-b a_b 1st μ é ﬁ fi) (:goal (and (solved) (next a-b a_b)))",
		"{a_b, a_b_2, n1st, μ, é, n__, fi} rigid next_(x1: object, x2: object) rigid solved init next_ = {} init !solved def solved_2"},
	{"names that look like operators", "(:predicates (μ) (ν ?μ) (ag)) (:action μ :precondition (μ) :effect (ν μ))",
		"(:objects μ) (:goal (and (μ) (ν μ) (ag) (= μ μ)))", "& ag &"},
	{"subtypes", "(:types car van - vehicle) (:predicates (on ?v)) (:action a :parameters (?v - vehicle) :effect (forall (?w - van) (on ?w)))" +
		"(:action b :parameters (?c - car) :precondition (exists (?w - van) (on ?w)) :effect (on ?c))",
		"(:objects c1 - car v1 - van) (:goal (forall (?c - car) (on ?c)))",
		"action a(v: vehicle) { forall w: vehicle { when is_van(w) { add on(w) } } } " +
			"action b(c: vehicle) { pre is_car(c) & (exists w: vehicle. is_van(w) & on(w)) add on(c) } " +
			"init on = {} init is_van = {v1} init is_car = {c1} def solved := forall c: vehicle. is_car(c) -> on(c)"},
	{"either and cyclic types", "(:types s - t t - s v) (:action a :parameters (?y - (either s u)))",
		"(:objects a - t b - u c - v d - (either v u)) (:goal ())", "init is_s_or_u = {a, b, d}"},
	{"empty types", "(:types none) (:predicates (p ?x) (q)) (:action a :parameters (?x - none) :effect (q)) (:action b :effect (forall (?x - none) (p ?x)))",
		"(:goal (or (q) (exists (?x - none) (p ?x)) (not (forall (?x - none) (p ?x)))))", "rigid q action b { } init !q def solved := q | !true"},
	{"equality across sorts", "(:types s t)", "(:objects a - s b - t) (:goal (and (= a b) (not (= a b)) (not (= a a))))", "solved := false & true & a != a"},
	{"precedence", "(:predicates (p) (q))", "(:goal (imply (imply (p) (q)) (not (and (p) (or (p) (q))))))", "(p -> q) -> !(p & (p | q))"},
	{"nondeterminism", "(:predicates (p) (q)) (:action a :effect (when (p) (oneof (q) (and) (oneof (not (p))))))",
		"(:goal (q))", "when p { either { add q } or { } or { del p } }"},
	{"sensing", "(:predicates (p) (q)) (:action a :observe (p)) (:action b :observe ((p) (not (p)))) (:action c :observe ((p) (q)))",
		"(:goal (q))", "action a { senses after p } action b { senses after p } action c { senses after p senses after q }"},
	{"counts", "(:predicates (p ?x) (q ?x ?y))", "(:objects a b) (:init (oneof (p a) (p b)) (oneof (q a a) (q a b)) (q b b)) (:goal ())",
		"init forall x, y. q(x, y) -> x = a & y = a | x = a & y = b | x = b & y = b init q(b, b) init count(p) = 1 init count(y. q(a, y)) = 1"},
}

func TestLowering(t *testing.T) {
	for _, c := range lowerings {
		t.Run(c.name, func(t *testing.T) {
			if text := mustRead(t, c.domain, c.problem).Text(); !strings.Contains(strings.Join(strings.Fields(text), " "), c.want) {
				t.Errorf("want %s in\n%s", c.want, text)
			}
		})
	}
}

func TestExamples(t *testing.T) {
	domains, _ := filepath.Glob("../../../examples/*-domain.pddl")
	if len(domains) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range domains {
		domain, err1 := os.ReadFile(path)
		problem, err2 := os.ReadFile(strings.TrimSuffix(path, "domain.pddl") + "problem.pddl")
		task, err3 := readTexts(t.Context(), string(domain), string(problem))
		if err := errors.Join(err1, err2, err3); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		checkText(t, task)
	}
}

func TestLongAndDeep(t *testing.T) {
	var objects, atoms strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&objects, " o%d", i)
		fmt.Fprintf(&atoms, " (%c o%d)", 'p'+i%2, i)
	}
	task := mustRead(t, "(:predicates (p ?x) (q ?x))", "(:objects"+objects.String()+") (:init (oneof"+atoms.String()+")) (:goal ())")
	if len(task.Text()) > 30*atoms.Len() {
		t.Errorf("a oneof of %d bytes became %d", atoms.Len(), len(task.Text()))
	}
	nest := func(open string) string {
		return strings.Repeat(open, maxNesting-3) + "(p)" + strings.Repeat(")", maxNesting-3)
	}
	mustRead(t, "(:predicates (p)) (:action a :parameters (?y) :effect "+nest("(forall (?x - t) ")+")",
		"(:objects a - t b) (:goal "+nest("(forall (?x - t) ")+")")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := readTexts(ctx, domainOf(""), problemOf("(:goal ())")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMove(t *testing.T) {
	task := mustRead(t, "(:types van - vehicle) (:predicates (at ?v ?p)) (:action next) (:action tow :parameters (?v - vehicle))"+
		"(:action drive-to :parameters (?v - van ?p - place) :effect (at ?v ?p))", "(:objects V-1 - van bike - vehicle Dock - place) (:goal ())")
	const drive = "(drive-to v-1 dock)"
	for text, want := range map[string]string{
		drive:                                 drive,
		"0.001: ( DRIVE-TO V-1 Dock ) [1.00]": drive,
		"step  3: DRIVE-TO V-1 DOCK":          drive,
		"(drive-to v-1 dock) (1) ; go (now":   drive,
		"(next )":                             "(next)",
		"1: (drive-too v-1 dock)":             "action:1:5: there is no action drive-too / did you mean `drive-to`?",
		"(drive-to v-1 dok)":                  "action:1:15: there is no object dok / did you mean `dock`?",
		"(drive-to bike dock)":                "action:1:11: bike is not of type van, which drive-to needs for ?v",
		"(drive-to v-1)":                      "action:1:2: drive-to takes 2 arguments, not 1",
		"(next) (next)":                       "action:1:1: expected one action, such as (move a b)",
		"":                                    "action:1:1: expected one action, such as (move a b)",
		"(next":                               "action:1:1: this ( is never closed",
	} {
		move, err := task.Move(text)
		got := describe(err)
		if err == nil {
			got = task.Spell(move.Action.Name, move.Args)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// describe writes each fault on a line, with its hint.
func describe(err error) string {
	faults, _ := errors.AsType[source.Errors](err)
	return strings.Join(seq.Map(faults, func(e *source.Error) string { return strings.TrimSuffix(e.Error()+" / "+e.Hint, " / ") }), "\n")
}

// FuzzRead checks that a fault is always found in the PDDL, never in the theory made from it.
func FuzzRead(f *testing.F) {
	for _, c := range lowerings {
		f.Add(domainOf(c.domain), problemOf(c.problem), "0: (go a b) [1]")
	}
	for _, c := range faults {
		f.Add(c.domain, c.problem, "a")
	}
	f.Fuzz(func(t *testing.T, domain, problem, move string) {
		task, err := readTexts(t.Context(), domain, problem)
		if err != nil {
			if got := describe(err); got == "" || strings.Contains(got, "does not fit in a theory") {
				t.Fatal(err)
			}
			return
		}
		checkText(t, task)
		if m, err := task.Move(move); err == nil {
			if _, _, err := task.Module.Step(m.String()); err != nil {
				t.Fatal(err)
			}
		}
	})
}
