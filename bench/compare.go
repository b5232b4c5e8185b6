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

// benchCompare times this tree against another build of Ken, in turns, on the cases of explore. It chooses no engine,
// so it shows what a user gets.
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
			runs, err := inTurns(ctx, comparisonTime, c.contestant(ken, folder, new(graphSize)), c.contestant(other, folder, new(graphSize)))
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

// inTurns runs the contestants one after another, and changes in each round which goes first. The period ends the
// rounds that are optional.
func inTurns(ctx context.Context, period time.Duration, contestants ...contestant) ([][]measure, error) {
	runs, start := make([][]measure, len(contestants)), time.Now()
	for round := 0; round < fewestComparisons || round < mostComparisons && time.Since(start) < period; round++ {
		for turn := range contestants {
			i := (round + turn) % len(contestants)
			m, err := contestants[i](ctx)
			if err != nil {
				return runs, err
			}
			runs[i] = append(runs[i], m)
		}
	}
	return runs, nil
}
