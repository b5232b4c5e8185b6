package main

import (
	"context"
	"fmt"
	"slices"
)

// duel is a case, and what its time is compared with: its peer, or else another case.
type duel struct {
	exploreCase
	rival     exploreCase
	sameGraph bool // the two cases must have as many states
}

func duels() []duel {
	graph := func(name, theory string) exploreCase {
		return exploreCase{name: name, command: "graph", theory: theory}
	}
	check := func(name, theory string) exploreCase {
		return exploreCase{name: name, command: "check", theory: theory}
	}
	return []duel{
		{exploreCase: graph("lock-functions", filterLock(6)), rival: graph("with relations", relationalLock(6)), sameGraph: true},
		{exploreCase: graph("line-functions", functionalLine(6)), rival: graph("with relations", line(6)), sameGraph: true},
		{exploreCase: check("wide-counter", counter(1_000_000, 1000)), rival: check("over 0..1000", counter(1000, 1000)), sameGraph: true},
		{exploreCase: check("strong-fairness", latches(20, "AG (holds(On(1)) -> AF holds(!On(1)))")),
			rival: check("an invariant", latches(20, "AG holds(count(On) <= 20)")), sameGraph: true},
		{exploreCase: exploreCase{name: "elevator", command: "graph", theory: elevator(10), flags: []string{"--program", "eager"}},
			rival: graph("by hand", elevatorByHand(10)), sameGraph: true},
		{exploreCase: exploreCase{name: "tall-elevator", command: "graph", theory: elevator(14), flags: []string{"--program", "eager"}},
			rival: graph("by hand", elevatorByHand(14)), sameGraph: true},
		{exploreCase: check("dish-robot", dishRobot(6, 5)), rival: check("by hand", dishRobotByHand(6, 5))},
		{exploreCase: exploreCase{name: "symmetric-lock", command: "check", theory: filterLock(6), flags: []string{"--symmetry", "on"}},
			rival: check("no symmetry", filterLock(6))},
		{exploreCase: exploreCase{name: "wide-lock", command: "check", theory: filterLock(7), flags: []string{"--symmetry", "on"}},
			rival: check("6, no symmetry", filterLock(6))},
		{exploreCase: exploreCase{name: "fair-lock", command: "check", theory: filterLock(6), peer: new(spinFilterLock(6))}},
	}
}

// benchAgents times numbers, functions, fairness and programs, each beside something that does the same without them. The
// arguments choose cases by name.
func benchAgents(ctx context.Context, names []string) error {
	return withKen(ctx, func(ken, folder string) error {
		const row = "%-16s %10v %7v %9s  %-15s %9s %6s\n"
		fmt.Printf(row, "case", "states", "rounds", "time", "against", "its time", "ratio")
		for _, d := range duels() {
			if len(names) > 0 && !slices.Contains(names, d.name) {
				continue
			}
			var size, rivalSize graphSize
			against, rival := d.rival.name, d.rival.explicit().contestant(ken, folder, &rivalSize)
			if d.peer != nil {
				against, rival = d.peer.name, func(ctx context.Context) (measure, error) { return d.peer.run(ctx, folder, size.States) }
			}
			runs, err := inTurns(ctx, comparisonTime, d.explicit().contestant(ken, folder, &size), rival)
			if err != nil {
				return fmt.Errorf("%s: %w", d.name, err)
			} else if d.sameGraph && size != rivalSize {
				return fmt.Errorf("%s has %+v, and its rival %+v", d.name, size, rivalSize)
			}
			fmt.Printf(row, d.name, size.States, len(runs[0]), median(runs[0]).seconds(), against, median(runs[1]).seconds(),
				fmt.Sprintf("%.3f", medianRatio(runs[0], runs[1])))
		}
		return nil
	})
}
