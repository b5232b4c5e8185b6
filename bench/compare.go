package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

// A comparison gets at least three rounds, and more while they are quick.
const (
	fewestComparisons, mostComparisons = 3, 15
	comparisonTime                     = 30 * time.Second
)

// benchCompare times this tree against another build of Ken, in turns, on the cases of explore.
func benchCompare(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name the other binary")
	}
	other, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	cases, err := chooseCases(args[1:])
	if err != nil {
		return err
	}
	return withKen(ctx, func(ken, folder string) error {
		const row = "%-17s %7v %9s %9s %6s\n"
		fmt.Printf(row, "case", "rounds", "this", "other", "ratio")
		for _, c := range cases {
			runs, err := inTurns(ctx, c.contestant(ken, folder, new(graphSize)), c.contestant(other, folder, new(graphSize)))
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			fmt.Printf(row, c.name, len(runs[0]), median(runs[0]).seconds(), median(runs[1]).seconds(), fmt.Sprintf("%.3f", medianRatio(runs[0], runs[1])))
		}
		return nil
	})
}

// contestant is a command to time.
type contestant func(context.Context) (measure, error)

// contestant runs the case with a build of Ken, and notes the size of its graph.
func (c exploreCase) contestant(ken, folder string, size *graphSize) contestant {
	return func(ctx context.Context) (m measure, err error) {
		m, *size, err = c.runKen(ctx, ken, folder)
		return m, err
	}
}

// inTurns runs two contestants alternately, and changes in each round which goes first.
func inTurns(ctx context.Context, first, second contestant) (runs [2][]measure, err error) {
	start := time.Now()
	for round := 0; round < fewestComparisons || round < mostComparisons && time.Since(start) < comparisonTime; round++ {
		for _, i := range []int{round % 2, 1 - round%2} {
			m, err := [...]contestant{first, second}[i](ctx)
			if err != nil {
				return runs, err
			}
			runs[i] = append(runs[i], m)
		}
	}
	return runs, nil
}
