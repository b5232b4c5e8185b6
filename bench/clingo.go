package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"

	"ken.example/ken"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// benchClingo times Ken beside clingo, on the largest bases that clingo finishes.
func benchClingo(ctx context.Context) error {
	table := newTable()
	fmt.Fprintln(table, "\nbase\tcells\tsteps\tclingo\tKen\tratio")
	for _, family := range []struct {
		name   string
		member func(size int) string
	}{{name: "tree", member: tree}, {name: "pyramid", member: pyramid}} {
		row, err := raceClingo(ctx, family.name, family.member)
		if err != nil {
			return err
		}
		fmt.Fprintln(table, row)
	}
	return table.Flush()
}

// deriveHere times reading, search and self-check, inside this process.
func deriveHere(ctx context.Context, text string) (*result.Derivation, time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, peerLimit)
	defer cancel()
	start := time.Now()
	base, err := ken.ParseBase("bench.kb", []byte(text))
	if err != nil {
		return nil, 0, err
	}
	d, err := base.Derive(ctx, ken.DeriveOptions{})
	return d, time.Since(start), err
}

// raceClingo grows a family until clingo gives up, and returns the row of the last size before that.
func raceClingo(ctx context.Context, name string, family func(int) string) (row string, err error) {
	for size := 1; ; size++ {
		text := family(size)
		d, took, err := deriveHere(ctx, text)
		if err != nil {
			return "", err
		}
		steps, seconds, err := clingo(ctx, text, d.Cells)
		switch {
		case err != nil || steps == 0:
			return row, err
		case steps != d.Steps:
			return "", fmt.Errorf("%s %d: clingo takes %d steps, and Ken %d", name, size, steps, d.Steps)
		}
		row = fmt.Sprintf("%s %d\t%d\t%d\t%.2f s\t%.5f s\t%.0f", name, size, d.Cells, steps, seconds, took.Seconds(), seconds/took.Seconds())
	}
}

// backwards searches over the set of formulas still needed, as Ken does, one step longer at a time.
const backwards = `
#include <incmode>.
#program base.
need(G, 0) :- goal(G).
#program step(t).
{ use(I, t) : gives(I, F), need(F, t-1) } = 1.
made(F, t) :- use(I, t), gives(I, F).
need(F, t) :- need(F, t-1), not made(F, t).
need(P, t) :- use(I, t), takes(I, P).
:- cells(N), #count { F : need(F, t) } > N.
#program check(t).
#external query(t).
:- query(t), need(_, t).
#program base.
`

// clingo returns the length of a shortest derivation, or 0 if time ran out, and its own timing. It is
// told the least memory, which Ken has to find.
func clingo(ctx context.Context, text string, cells int) (steps int, seconds float64, err error) {
	base, err := kbfile.Read(ctx, &source.File{Text: text}, "", nil)
	if err != nil {
		return 0, 0, err
	}
	inferences, err := base.Inferences(ctx)
	if err != nil {
		return 0, 0, err
	}
	program := bytes.NewBufferString(backwards)
	fmt.Fprintf(program, "goal(%d). cells(%d).\n", base.Goal, cells)
	for i, inference := range inferences {
		fmt.Fprintf(program, "gives(%d, %d).\n", i, inference.Conclusion)
		for _, premise := range inference.Premises {
			fmt.Fprintf(program, "takes(%d, %d).\n", i, premise)
		}
	}
	command := exec.CommandContext(ctx, "clingo", "--outf=2", "--quiet=2", fmt.Sprint("--time-limit=", peerLimit.Seconds()))
	command.Stdin = program
	output, err := command.Output() // its exit code is never 0
	var report struct {
		Result string
		Calls  int
		Time   struct{ Total float64 }
	}
	if json.Unmarshal(output, &report) != nil {
		return 0, 0, fmt.Errorf("clingo (Debian's gringo) gave no result: %w", err)
	}
	if report.Result != "SATISFIABLE" {
		return 0, 0, nil
	}
	return report.Calls - 1, report.Time.Total, nil
}
