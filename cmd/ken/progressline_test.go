package main

import (
	"testing"
	"time"

	"ken.example/ken"
)

func TestProgressSpeaksOfStatesNodesOrTheBestDerivation(t *testing.T) {
	for want, p := range map[string]ken.Progress{
		"3,000 states, 1,500 a second, 7 queued":                {States: 3000, Queue: 7},
		"best so far (Ctrl-C shows it): 239 steps with 3 cells": {States: 3000, Steps: 239, Cells: 3},
		"working symbolically":                                  {Symbolic: true},
		"working symbolically, on diagrams of 1,200 nodes":      {Symbolic: true, Nodes: 1200},
	} {
		if got := workDone(p, 2*time.Second); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
