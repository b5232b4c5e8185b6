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
	{"costs", "(:predicates (p ?x)) (:functions (total-cost) - number (p ?x) (unused) (fee) -number)" +
		"(:action a :parameters (?x) :effect (and (increase (total-cost) (fee)) (oneof (increase total-cost 2) (when (p ?x) (increase (total-cost) (p ?x))))))",
		"(:objects a b) (:init (= (total-cost) 0.0) (= (p a) 169009) (= (p b) 0) (= (unused) -0.5) (= (fee) 1)) (:goal ()) (:metric minimize (total-cost))",
		"rigid p_2(x: object) rigid p(x: object): 0..169009? rigid fee: 0..1? action a(x: object) { cost fee either { cost 2 } or { when p_2(x) { cost p(x) } } } " +
			"init p_2 = {} init p = {(a, 169009), (b, 0)} init fee = {1}"},
	{"decimal costs", "(:functions (f)) (:action a :effect (and (increase (total-cost) 2) (increase (total-cost) (f)) (increase (total-cost) .50)))",
		"(:init (= (f) 0.25)) (:goal ()) (:metric minimize (total-cost))",
		"multiplied by 100, to make them whole. rigid f: 0..25? action a { cost 200 cost f cost 50 }"},
	{"a cost with no value", "(:predicates (p ?x)) (:functions (cost ?x)) (:action a :effect (forall (?cost) (when (p ?cost) (increase (total-cost) (cost ?cost)))))",
		"(:objects a none) (:init (= (cost a) 1)) (:goal ()) (:metric minimize (total-cost))",
		"pre forall cost_2: object. p(cost_2) -> cost(cost_2) != none forall cost_2: object { when p(cost_2) { cost cost(cost_2) } }"},
	{"no metric", "(:functions (f ?x)) (:action a :parameters (?x) :effect (increase (total-cost) (f ?x))) (:action b :effect (increase (total-cost) 1))",
		"(:objects a b) (:init (= (f a) 1)) (:goal ())", "action a(x: object) { pre f(x) != none } action b { }"},
	{"total time", "(:functions) (:action a :effect (increase (total-cost) 1))", "(:goal ()) (:metric minimize (total-time))", "action a { }"},
	{"a metric and no increase", "(:action a) (:action b)", "(:goal ()) (:metric minimize (total-cost))", "action a { cost 0 } action b { }"},
	{"rules", "(:types s t u) (:predicates (e ?x ?y) (r ?x) (never)) (:derived (r ?x - s) (and)) (:derived (never) (exists (?z - u) (r ?z)))" +
		"(:derived (r ?y - t) (exists (?x) (and (r ?x) (e ?x ?y)))) (:derived (r ?z - u) (and)) (:derived (cut) (not (r b)))",
		"(:objects a - s b - t) (:goal (r b))",
		"derived r(x: object) := is_s(x) | (is_t(x) & (exists x_inner: object. r(x_inner) & e(x_inner, x))) derived never := false derived cut := !r(b)"},
	{"one name for several actions", "(:types s t) (:action a) (:action a :parameters (?x - s)) (:action a :parameters (?x - t))",
		"(:objects b - s c - t) (:goal ())", "action a { } action a_2(x: s) { } action a_3(x: t) { }"},
	{"actions that are never both possible", "(:predicates (p ?x) (q ?x ?y)) (:action a :parameters (?x) :precondition (p ?x) :effect (not (p ?x)))" +
		"(:action a :parameters (?y) :precondition (not (p ?y)) :effect (forall (?x) (q ?x ?y)))", "(:objects b) (:goal ())",
		"action a(x: object) { pre p(x) | !p(x) when p(x) { del p(x) } when !p(x) { forall x_inner: object { add q(x_inner, x) } } }"},
	{"sensors", "(:predicates (p ?x) (q)) (:sensor eye :parameters (?x) :condition (q) :sense (p ?x) (q))",
		"(:objects a b) (:init (invariant (p a) (p b))) (:goal ())", "action eye(x: object) { pre q senses after p(x) senses after q }"},
	{"implied objects", "(:types status) (:predicates (is ?s - status)) (:action a :effect (is well))",
		"(:init (is hurt)) (:goal (is well))", "sort status = {well, hurt}"},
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

func TestFilesOf1998(t *testing.T) {
	const header = "(in-package \"PDDL\")\n"
	if _, err := readTexts(t.Context(), header+goodDomain, header+problemOf("(:goal (p)) (:length (:serial 3))")); err != nil {
		t.Error(err)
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
		"(:action next :parameters (?v - van)) (:action next :parameters (?p - place))"+
		"(:action drive-to :parameters (?v - van ?p - place) :effect (at ?v ?p))", "(:objects V-1 - van bike - vehicle Dock - place) (:goal ())")
	const drive = "(drive-to v-1 dock)"
	for text, want := range map[string]string{
		drive:                                 drive,
		"0.001: ( DRIVE-TO V-1 Dock ) [1.00]": drive,
		"step  3: DRIVE-TO V-1 DOCK":          drive,
		"(drive-to v-1 dock) (1) ; go (now":   drive,
		"(next dock)":                         "(next dock)",
		"(next v-1)":                          "(next v-1)",
		"(next bike)":                         "action:1:7: bike is not of type van, which next needs for ?v",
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

func TestLiteral(t *testing.T) {
	task := mustRead(t, "(:types s t) (:predicates (is-at ?x - s) (un-used ?x))", "(:objects a - s b - t) (:goal (is-at a))")
	for text, want := range map[string]string{
		"(IS-AT a)":             "(is-at a) true, absent false",
		" (not (is-at a)) ":     "(is-at a) false, absent false",
		"(is-at b)":             "(is-at b) true, absent true",
		"(not (un-used a))":     "(un-used a) false, absent true",
		"(is-at c)":             "literal:1:8: there is no object c",
		"(is-at a) (is-at a)":   "literal:1:1: expected one literal",
		"(not (not (is-at a)))": "literal:1:7: not cannot be used in a literal",
	} {
		fact, holds, err := task.Literal(text)
		got := describe(err)
		if err == nil {
			got = fmt.Sprintf("%s %t, absent %t", task.Spell(fact.Fluent.Name, fact.Args), holds, fact.Fluent.Index == Absent)
		}
		if !strings.HasPrefix(got, want) {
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
