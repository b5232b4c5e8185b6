package lsp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

const lamp = `fluent Lit
init !Lit
action light { add Lit }
property dark: AG holds(!Lit)
property can: EF holds(Lit)
`

// endless has a property whose counterexample is beyond any search.
const endless = `sort Digit = 0..999
fluent a: Digit, b: Digit, c: Digit, d: Digit
init a = 0 & b = 0 & c = 0 & d = 0
action tick {
  when a < 999 { a := a + 1 }
  when a = 999 & b < 999 { a := 0  b := b + 1 }
  when a = 999 & b = 999 & c < 999 { a := 0  b := 0  c := c + 1 }
  when a = 999 & b = 999 & c = 999 & d < 999 { a := 0  b := 0  c := 0  d := d + 1 }
}
property never: AG holds(d < 999)
`

func (d *tab) check(property string) json.RawMessage {
	return d.send("workspace/executeCommand", command{Command: checkCommand, Arguments: []string{d.URI, property}})
}

func (d *tab) verdict(property string) verdict {
	d.t.Helper()
	return decoded[verdict](d.client, d.response(d.check(property)).Result)
}

// wantLenses compares the titles up to their reasons.
func (d *tab) wantLenses(want ...string) {
	d.t.Helper()
	got := seq.Map(ask[[]codeLens](d.client, "textDocument/codeLens", d.params()), func(l codeLens) string {
		title, _, _ := strings.Cut(l.Command.Title, ":")
		return title
	})
	if !slices.Equal(got, want) {
		d.t.Errorf("the lenses are %q, want %q", got, want)
	}
}

func TestVerdictLastsUntilAnEdit(t *testing.T) {
	c := start(t, modernClient)
	c.save("lamp.ken", "not what is checked")
	d := c.open("lamp.ken", lamp)
	d.wantLenses("Check", "Check")
	lens := ask[[]codeLens](c, "textDocument/codeLens", d.params())[0]
	if v := ask[verdict](c, "workspace/executeCommand", lens.Command); v.Verdict != result.False || d.under(lens.Range) != "dark" {
		t.Errorf("%+v gave %+v", lens, v)
	}
	wantIn(t, c.shown(), "dark: false", "1 step: light")
	wantIn(t, string(c.next("window/logMessage")), "1. light")
	d.wantLenses("false", "Check")

	c.unread = nil
	d.replace("add Lit", "del Lit")
	c.next("workspace/codeLens/refresh")
	d.wantLenses("Check", "Check")
	if v := d.verdict("can"); v.Verdict != result.False {
		t.Errorf("the new text gave %+v", v)
	}
}

func TestCheckBlocksNothingAndCanBeStopped(t *testing.T) {
	c := start(t, "{}")
	d := c.open("endless.ken", endless)
	d.wantFaults()
	first := d.check("never")
	d.wantLenses("Checking…")
	c.notify("$/cancelRequest", cancelParams{ID: first})
	c.wantRefusal(first, codeRequestCancelled)

	second, third := d.check("never"), d.check("never")
	c.wantRefusal(second, codeRequestCancelled)
	d.wantLenses("Checking…")
	d.replace("d < 999", "d < 998")
	c.wantRefusal(third, codeContentModified)
	d.wantLenses("Check")
	if c.hasReceived("window/showMessage") || c.hasReceived("workspace/codeLens/refresh") {
		t.Errorf("it also sent %+v", c.unread)
	}
}

func TestLimitsAndSettings(t *testing.T) {
	c := start(t, `{"initializationOptions": {"timeout": "20ms"}}`)
	d := c.open("endless.ken", endless)
	d.check("never")
	wantIn(t, c.shown(), "never: unknown", "out of time after 20ms")
	c.notify("workspace/didChangeConfiguration", json.RawMessage(`{"settings": {"ken": {"timeout": "soon"}}}`))
	wantIn(t, c.shown(), "not changed", `"soon"`)
	c.notify("workspace/didChangeConfiguration", json.RawMessage(`{"settings": {"ken": {"memory": "32MiB"}}}`))
	d.check("never")
	wantIn(t, c.shown(), "never: unknown", "memory")
}

func TestBaseSaysItsCells(t *testing.T) {
	c := start(t, "{}")
	d := c.open("a.kb", "A\nA -> B\nproperty both: EF (believes(A) & believes(B))\ngoal B\n")
	d.verdict("both")
	wantIn(t, c.shown(), "both: true with 2 cells (the fewest that derive the goal)")
	d.wantLenses("true with 2 cells")
	d.replace("goal B", "")
	d.verdict("both")
	wantIn(t, c.shown(), "both: true with 3 cells (the default")
	c.notify("workspace/didChangeConfiguration", json.RawMessage(`{"settings": {"ken": {"cells": 1}}}`))
	d.verdict("both")
	wantIn(t, c.shown(), "both: false with 1 cell (the setting")
}

func TestTextWithAFaultGetsNoVerdict(t *testing.T) {
	d := start(t, "{}").open("lamp.ken", lamp+"goal Lost")
	if got := d.response(d.check("can")); string(got.Result) != "null" {
		t.Errorf("got %+v", got)
	}
	wantIn(t, d.shown(), "can cannot be checked: lamp.ken:6:6: ")
	d.wantLenses("Check", "Check")
}
