package main

import (
	"strings"
	"testing"

	"ken.example/ken"
)

func TestCompletion(t *testing.T) {
	theory, err := ken.Load(t.Context(), "../../examples/admissions.ken")
	if err != nil {
		t.Fatal(err)
	}
	run, err := theory.Start(t.Context(), ken.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"mo": "moves", "a": "ask at", "tell Ad": "Ada Admitted", "do ": "ask welcome", "ask(A": "Ada", "ask(Ada)=t": "true",
		"ask ¬A": "Ada Admitted", "ask Admitted(A": "Ada", "sensed ": "false true",
	} {
		if _, got, _ := (&loop{run: run}).complete(line, len([]rune(line))); strings.Join(got, " ") != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}
