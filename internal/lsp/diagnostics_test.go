package lsp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaultsOfEachLanguage(t *testing.T) {
	c := start(t, "{}")
	for _, test := range []struct {
		name, text, message string
		underlined          []string
	}{
		{name: "name.ken", text: "fluent Ready\ninit Ready\ngoal Raedy", underlined: []string{"Raedy"}, message: "\nhint: did you mean `Ready`?"},
		{name: "init.ken", text: "fluent P(x)\ninit exists x. P(x)", underlined: []string{"P"}, message: "bound"},
		{name: "end.ken", text: "fluent Ready\ninit Ready &", underlined: []string{""}, message: "expected"},
		{name: "goalless.kb", text: "A\nA -> B"},
		{name: "reasoner.kb", text: "reasoner clever\nA", underlined: []string{"clever"}, message: "hint: choose"},
		{name: "large.kb", text: "P(a, b, c, d, e, f, g, h)\nforall s, t, u, v, w, x, y, z. !P(s, t, u, v, w, x, y, z)\nproperty any: true", underlined: []string{"forall"}, message: "limit"},
		{name: "facts.dl", text: ".decl edge(x: number)\n.input edge"},
		{name: "relation.DL", text: ".decl a(x: number)\na(x) :- edge(x).", underlined: []string{"edge"}, message: "not declared"},
		{name: "list.pddl", text: "(define (domain d) (:predicates (p ?x)) (:action a :effect (p (f b))))", underlined: []string{"(f b)"}},
		{name: "objects.pddl", text: "(define (domain e) (:predicates (p ?x - t)) (:action a :effect (p of-the-problem)))"},
		{name: "formula.p", text: "fof(a, axiom, p & ).", underlined: []string{")"}},
		{name: "clause.cnf", text: "p cnf 1 1\n1 two 0", underlined: []string{"two"}},
		{name: "notes.txt", text: "( not for Ken"},
	} {
		if found := c.open(test.name, test.text).wantFaults(test.underlined...); len(found) > 0 {
			wantIn(t, found[0].Message, test.message)
		}
	}
}

func TestExamplesHaveNoFault(t *testing.T) {
	c := start(t, "{}")
	folder, _ := filepath.Abs("../../examples")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.*"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		d := c.openItem(textDocument{URI: fileURI(path), Text: string(text)})
		d.wantFaults()
		d.close()
	}
	if len(paths) == 0 {
		t.Error("there are no examples")
	}
}

func TestRangesAreThoseOfTheBuffer(t *testing.T) {
	c := start(t, "{}")
	const noise = "😀 e\u0301 ﬃ \u200b \u2028"
	for i, end := range []string{"\n", "\r\n", "\r"} {
		name := strings.Repeat("x", i+1)
		theory := "\ufefffluent Ready" + end + "init Ready" + end + "goal /* " + noise + " */ Cafe\u0301 ∧\u00a0ﬁt"
		c.open(name+".ken", theory).wantFaults("Cafe\u0301", "ﬁt")
	}
	// Only outside its strings is a program made plain.
	c.open("a.dl", "\ufeff.decl a(x: symbol)\r\n/* ﬃ */ a(\"😀 e\u0301 ﬃ\") :- ﬁt(\"\").").wantFaults("ﬁt")
}

func TestEditsAndClosing(t *testing.T) {
	c := start(t, "{}")
	d := c.open("a b#1.ken", "fluent Ready /* 😀 */, Done\r\ninit Ready & Done\r\n")
	d.wantFaults()
	for range 20 {
		d.replace("Done\r\ninit", "Gone\r\ninit")
		d.replace("Gone\r\ninit", "Done\r\ninit")
	}
	d.replace("Done", "Done & Lost")
	d.wantFaults("Lost")
	d.Text, d.Version = "goal ?", d.Version+1
	c.notify("textDocument/didChange", didChangeParams{documentParams: d.params(), ContentChanges: []contentChange{{Text: d.Text}}})
	d.wantFaults("?")
	c.unread = nil
	d.close()
	if p := decoded[publishDiagnosticsParams](c, c.next("textDocument/publishDiagnostics")); p.URI != d.URI || p.Diagnostics == nil || len(p.Diagnostics) > 0 {
		t.Errorf("closing gave %+v", p)
	}
}

func TestDocumentsThatAreNoLocalFiles(t *testing.T) {
	c := start(t, "{}")
	c.openItem(textDocument{URI: "untitled:Untitled-1", LanguageID: "kb", Text: "reasoner clever"}).wantFaults("clever")
	c.openItem(textDocument{URI: "file:///C%3A/My%20Models/a.kb", LanguageID: "ken", Text: "reasoner clever"}).wantFaults("clever")
}

const (
	lampDomain  = "(define (domain Lamp)\n (:predicates (lit))\n (:action light :effect (lit)))"
	lampProblem = "; (:domain no)\n(define (problem p) (:domain lamp) (:init) (:goal (lit)))"
)

func TestProblemFollowsItsDomain(t *testing.T) {
	c := start(t, `{"capabilities": {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}}`)
	wantIn(t, string(c.next("client/registerCapability")), "pddl")
	c.save("domain.pddl", "(define (domain other))")
	problem := c.open("p.pddl", lampProblem)
	if note := problem.wantFaults("lamp")[0]; note.Severity != informationSeverity {
		t.Errorf("a missing domain gave %+v", note)
	}
	c.save("my lamp.pddl", lampDomain)
	c.notify("workspace/didChangeWatchedFiles", json.RawMessage(`{"changes": []}`))
	problem.wantFaults()

	domain := c.open("my lamp.pddl", strings.ReplaceAll(lampDomain, "(lit)", "(on)"))
	if used := problem.wantFaults("lit")[0].RelatedInformation[0].Location.URI; used != domain.URI {
		t.Errorf("it was checked against %s", used)
	}
	domain.replace("(on)", "(on")
	fault := problem.wantFaults("lamp")[0]
	wantIn(t, fault.Message, "my lamp.pddl:1:1: this ( is never closed")
	if at := fault.RelatedInformation[0].Location; at.URI != domain.URI || domain.under(at.Range) != "(" {
		t.Errorf("the fault is at %+v", at)
	}
	domain.close()
	problem.wantFaults()
}

func TestProblemPrefersItsOwnDomain(t *testing.T) {
	c := start(t, "{}")
	domainOf := map[string]string{
		"p1": "p1-domain", "p10": "domain_p10", "p3": "domain", "p-4-2": "d-4-2", "p-2-4": "d-2-4", "red_instance": "red_domain", "red-7": "red_domain",
	}
	for _, domain := range domainOf {
		c.save(domain+".pddl", strings.ReplaceAll(lampDomain, "(lit)", "("+domain+")"))
	}
	for problem, domain := range domainOf {
		d := c.open(problem+".pddl", strings.ReplaceAll(lampProblem, "(lit)", "("+domain+")"))
		d.wantFaults()
		d.close()
	}
}

func TestProgramFollowsItsIncludes(t *testing.T) {
	c := start(t, "{}")
	program := c.open("main.dl", "// see outer.dl\n#include \"outer.dl\"\nedge(1).")
	wantIn(t, program.wantFaults(`"outer.dl"`)[0].Message, "cannot read")
	c.save("outer.dl", `#include "inner.h"`)
	c.save("inner.h", ".decl edge(x: number)")
	c.notify("textDocument/didSave", program.params())
	program.wantFaults()

	inner := c.open("inner.h", ".decl edge(x: number)\nedge(x) :- a(x).\nedge(x) :- b(x).")
	fault := program.wantFaults("outer.dl")[0]
	wantIn(t, fault.Message, "inner.h:2:12: ", "1 more error")
	if at := fault.RelatedInformation[1].Location; at.URI != inner.URI || inner.under(at.Range) != "b" {
		t.Errorf("the second fault is at %+v", at)
	}
	inner.close()
	program.wantFaults()
}

func TestIncludedFileIsCheckedInItsProgram(t *testing.T) {
	c := start(t, "{}")
	const whole = ".decl edge(x: number)\n#include \"outer.dl\"\nedge(x) :- elsewhere(x)."
	c.save("whole.dl", whole)
	c.save("outer.dl", `.include "facts.dl"`)
	c.save("broken.dl", "/*\n#include \"loose.dl\"\n*/")
	c.open("loose.dl", "edge(1).").wantFaults("edge")
	facts := c.open("facts.dl", "edge(1).")
	facts.wantFaults()
	facts.replace("edge(1).", "edge(1). egde(2).")
	wantIn(t, facts.wantFaults("egde")[0].RelatedInformation[0].Location.URI, "whole.dl")
	c.open("whole.dl", ".decl egde(x: number)\n"+whole)
	facts.wantFaults()

	c.save("there.dl", `#include "back.dl"`)
	c.open("back.dl", `#include "there.dl"`).wantFaults("there.dl")
}
