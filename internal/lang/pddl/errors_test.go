package pddl

import (
	"strings"
	"testing"
)

type fault struct{ domain, problem, want string }

var (
	goodDomain  = domainOf("(:predicates (p) (q) (at ?x))")
	goodProblem = problemOf("(:objects home) (:goal (and))")
)

func inDomain(sections, want string) fault {
	return fault{domainOf(sections + "\n(:predicates (p) (q) (at ?x))"), goodProblem, want}
}

func inProblem(sections, want string) fault {
	return fault{goodDomain, problemOf(sections + "\n(:objects home) (:goal (p))"), want}
}

// Each line of want starts one fault.
var faults = []fault{
	{goodProblem, goodDomain, "d:1:9: the domain and the problem are swapped"},
	{goodDomain, goodDomain, "p:1:9: both files are domains"},
	{goodProblem, goodProblem, "d:1:9: both files are problems"},
	{"fluent P", "; nothing", "d:1:1: this file is not PDDL\np:1:10: this file is empty"},
	{goodDomain, "(go a)", "p:1:1: expected (define (problem NAME) …), found (go …)"},
	{"(define domain)", goodProblem, "d:1:9: expected (domain NAME)"},
	{goodDomain + "\n" + goodProblem, goodProblem, "d:3:1: this file holds a second definition, after the domain / the domain and the problem each"},
	{goodDomain + "\n(:action a)", goodProblem, "d:3:1: (:action …) comes after the end of the domain / a ) before"},
	{goodDomain + "\n)", goodProblem, "d:3:1: this ) closes nothing"},
	{strings.Repeat("(", 1000), goodProblem, "d:1:251: parentheses nest more than 250 deep"},
	{goodDomain, problemOf(""), "p:1:9: this problem has no :goal"},
	inDomain("(:action a :effect (and (p))", "d:2:1: this ( is never closed"),
	inDomain("(:functions (f) - t) (:durative-action a) (:axiom)", "d:2:19: a function of type t needs object fluents\nd:2:23: :durative-action needs durative actions\nd:2:44: :axiom needs axioms"),
	inDomain("(:action a :precondition (< (f) 1) :effect (increase (f) 1))", "d:2:27: < needs numeric conditions\nd:2:45: an increase of (f …) needs numeric fluents"),
	inDomain("(:action a :observe (probabilistic 0.5 (p)))", "d:2:22: probabilistic needs probabilities"),
	inDomain("(:action a :observe (and (p) (q)))", "d:2:21: it is not clear"),
	inDomain("(:action a :effect (and (at ?x) (att home) (at hom) (at)))",
		"d:2:29: the variable ?x is not bound\nd:2:34: there is no predicate att\nd:2:48: there is no object hom / did you mean `home`?\nd:2:54: at takes 1 argument, not 0"),
	inDomain("(:action a :parameters (?x ?x) :effect (at x))", "d:2:28: ?x is in this list twice\nd:2:44: there is no object x / did you mean `?x`?"),
	inDomain("(:action a :effect (and (forall (?x) (p)) (at ?x)))", "d:2:47: the variable ?x is not bound"),
	inDomain("(:action a :precondition (oneof (p)) :effect (or (p)))", "d:2:27: oneof cannot be used in a condition\nd:2:47: or cannot be used in an effect"),
	inDomain("(:action a :effect (oneof))", "d:2:20: this oneof has nothing"),
	inDomain("(:action a :effect (when (p)))", "d:2:21: when takes 2 arguments, not 1"),
	inDomain("(:action a :effects (p))", "d:2:12: expected :parameters, :precondition, :effect or :observe, found :effects / did you mean `:effect`?"),
	inDomain("(:action a :effect (p) :effect (q))", "d:2:24: this action has :effect twice"),
	inDomain("(:action a :effect)", "d:2:12: expected a list"),
	inDomain("(:action a) (:action A) (:action)", "d:2:22: there is already an action a\nd:2:25: this action has no name"),
	inDomain("(:predicates (p ?x) (r x) s)", "d:2:24: expected a variable\nd:2:27: expected a predicate\nd:3:15: p is already declared"),
	inDomain("(:types a -) (:constant c) x", "d:2:11: expected a type\nd:2:15: there is no section :constant / did you mean `:constants`?\nd:2:28: expected a section"),
	inProblem("(:init (= (f) 0) (at 9 (p))) (:metric minimize (f))", "p:2:12: there is no function f\np:2:19: at needs timed initial literals\np:2:48: this metric needs numeric fluents"),
	inDomain("(:action a :effect (and (decrease (total-cost) 1) (increase (total-cost) (* 2 3))))", "d:2:26: decrease needs numeric fluents\nd:2:75: * needs arithmetic"),
	inDomain("(:action a :effect (increase (total-cost) -1))", "d:2:43: this is a negative action cost"),
	inDomain("(:action a :effect (increase (total-cost) 1e3))", "d:2:43: expected a number"),
	inDomain("(:action a :effect (increase (total-cost) 0.0000000001))", "d:2:43: this cost has more than 9 decimal places"),
	inDomain("(:action a :effect (and (increase (total-cost) 0.5) (increase (total-cost) 99999999999999999999)))", "d:2:76: this cost is above the limit of 100000000 "),
	inDomain("(:action a :effect (increase (total-cost) (total-cost)))", "d:2:43: a cost that depends on (total-cost)"),
	inProblem("(:functions (f)) (:init (= (f) 1) (= (f) 1.0) (= (f) 2) (= (total-cost) 1))", "p:2:47: :init gives (f) two values\np:2:73: (total-cost) must start at 0"),
	inProblem("(:metric maximize (total-cost)) (:metric minimize (total-cost))", "p:2:10: Ken cannot maximize\np:2:33: there is already a :metric"),
	inProblem("(:metric minimize (+ (is-violated a) 1))", "p:2:19: this metric needs preferences"),
	inDomain("(:derived (p) (imply (q) (at home))) (:derived (q) (p))", "d:2:22: p depends on itself through a negation"),
	inDomain("(:derived (p) (q)) (:action a :effect (not (p))) (:init (p))", "d:2:44: p is derived, so it cannot be in an effect\nd:2:57: p is derived, so it cannot be in :init"),
	inDomain("(:derived (at) (q)) (:derived p) (:derived () (q))", "d:2:12: at takes 1 argument, not 0\nd:2:22: :derived takes 2\nd:2:44: expected a predicate"),
	inDomain("(:action a :precondition (p)) (:action a :precondition (not (q)))", "d:2:40: there is already an action a for the same arguments"),
	inDomain("(:variable v (p)) (:action a :sensing (p)) (:sensor s :observe (p))",
		"d:2:2: :variable needs multivalued variables\nd:2:30: :sensing needs sensing models\nd:2:55: expected :parameters, :condition or :sense"),
	inDomain("(:types s) (:predicates (is ?x - s)) (:action a :parameters (?x) :effect (is hurt))", "d:2:78: there is no object hurt"),
	inDomain("(:types s) (:predicates (is ?x - s)) (:init (is healthy) (is helthy))", "d:2:62: there is no object helthy / did you mean `healthy`?"),
	inProblem("(:init (p) (not (p)))", "p:2:12: :init says both"),
	inProblem("(:init (or (exists (?x) (at ?x))))", "p:2:13: exists cannot be used in :init"),
	inProblem("(:init (oneof (p) (or (q))))", "p:2:20: or cannot be used in a oneof"),
	inProblem("(:init (oneof (and (p) (q)) (not (p))))", "p:2:29: a oneof of conjunctions that uses not is ambiguous"),
	inProblem("(:goal (q))", "p:3:17: there is already a :goal"),
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		_, err := readTexts(t.Context(), c.domain, c.problem)
		got, want := strings.Split(describe(err), "\n"), strings.Split(c.want, "\n")
		same := len(got) == len(want)
		for i := 0; same && i < len(want); i++ {
			same = strings.HasPrefix(got[i], want[i])
		}
		if !same {
			t.Errorf("got\n%s\nwant\n%s", describe(err), c.want)
		}
	}
}
