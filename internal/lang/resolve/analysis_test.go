package resolve

import (
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/support/source"
)

func TestABrokenTheoryStillTiesUsesToDeclarations(t *testing.T) {
	a := Analyse(&source.File{Text: `sort Loc = {Dock}
fluent At(l: Loc), Seen(x)
def Here := At(Dock)
action go(l) { pre Here & Nowhere  add 1  del At(l) }
next Seen(y) :=
  does go(_) & exists l.
  Seen(l) & y = l
init At = {Dock} & Seen = {} &
property p: mu Z.
  holds(Here) | <go(Dock)> Z | holds(Here)`})
	var got []string
	for _, use := range a.Uses {
		name, declared := use.At.File.Text[use.At.Offset:use.At.End], use.Declaration
		if declared.File.Text[declared.Offset:declared.End] != name {
			t.Errorf("%s on line %d is tied to another name", name, use.At.Line())
		}
		got = append(got, fmt.Sprintf("%s:%d>%d", name, use.At.Line(), declared.Line()))
	}
	want := "Loc:2>1 At:3>2 Dock:3>1 Here:4>3 At:4>2 l:4>4 Seen:5>2 go:6>4 Seen:7>2 l:7>6 y:7>5 l:7>6 " +
		"Here:10>3 go:10>4 Dock:10>1 Z:10>9 Here:10>3"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
	if faults, _ := a.Err.(source.Errors); len(faults) != 3 { //nolint:errorlint // it is not wrapped
		t.Errorf("want 3 errors, got %v", a.Err)
	}
	if sort := a.Module.Theory.Actions[0].Params[0].Sort; sort.Name != "Loc" {
		t.Errorf("the parameter of go is of sort %s", sort.Name)
	}
}

func TestParamsFunctionsAndQuantifiersAreIndexed(t *testing.T) {
	a := Analyse(&source.File{Text: `param N = 2
sort Loc = {Dock}
fluent X(l: Loc): 0..N, Seen(o)
def Total := sum(l. X(l))
def Knows(l) := holds(X(l) = N)
exogenous action go(l) { X(l) := Total }
fair forall l. go(l)
init unknown X & Seen = {}
property p: forall l.
  Knows(l) & enabled go(l) & forall o. holds(Seen(o)) & forall
  o. holds(Seen(o))`})
	var got []string
	for _, use := range a.Uses {
		got = append(got, fmt.Sprintf("%s:%d>%d", use.At.File.Text[use.At.Offset:use.At.End], use.At.Line(), use.Declaration.Line()))
	}
	want := "Loc:3>2 N:3>1 X:4>3 l:4>4 X:5>3 l:5>5 N:5>1 X:6>3 l:6>6 Total:6>4 go:7>6 l:7>7 X:8>3 Seen:8>3 " +
		"Knows:10>5 l:10>9 go:10>6 l:10>9 Seen:10>3 o:10>10 Seen:11>3 o:11>11"
	if a.Err != nil || strings.Join(got, " ") != want {
		t.Errorf("%v\ngot  %s\nwant %s", a.Err, strings.Join(got, " "), want)
	}
}

func TestProgramsAreIndexed(t *testing.T) {
	a := Analyse(&source.File{Text: `action take(x)
program fetch(x) {
  do take(x) }
program main { pick y {
  do fetch(y)  do fetch(y) } }
property p of main: AF done`})
	var got []string
	for _, use := range a.Uses {
		got = append(got, fmt.Sprintf("%s:%d>%d", use.At.File.Text[use.At.Offset:use.At.End], use.At.Line(), use.Declaration.Line()))
	}
	want := "take:3>1 x:3>2 fetch:5>2 y:5>4 fetch:5>2 y:5>4 main:6>4"
	if a.Err != nil || strings.Join(got, " ") != want {
		t.Errorf("%v\ngot  %s\nwant %s", a.Err, strings.Join(got, " "), want)
	}
}
