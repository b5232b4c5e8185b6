package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ken.example/ken/result"
)

type exploreCase struct {
	name, command, theory string
	flags                 []string
	peer                  *peer
	slow                  bool // run only if it is asked for
}

// explicit keeps the case from the symbolic engine and, unless it asks for that, from symmetry. Both would hide the cost
// of a state.
func (c exploreCase) explicit() exploreCase {
	c.flags = append(slices.Clip(c.flags), "--engine", "explicit")
	if c.command == "check" && !slices.Contains(c.flags, "--symmetry") {
		c.flags = append(c.flags, "--symmetry", "off")
	}
	return c
}

func exploreCases() []exploreCase {
	return []exploreCase{
		{name: "line-6", command: "graph", theory: line(6)},
		{name: "line-6-check", command: "check", theory: line(6), peer: new(rumurLine(6))},
		{name: "line-7", command: "graph", theory: line(7), peer: new(spinLine(7))},
		{name: "line-8", command: "graph", theory: line(8)},
		{name: "links-5", command: "graph", theory: links(5), peer: new(rumurLinks(5))},
		{name: "links-6", command: "graph", theory: links(6)},
		{name: "lamps-10", command: "graph", theory: lamps(10)},
		{name: "loans-6", command: "graph", theory: loans(6)},
		{name: "factory", command: "graph", theory: example("factory")},
		{name: "factory-unsorted", command: "graph", theory: example("factory-unsorted")},
		{name: "arrivals-check", command: "check", theory: example("factory-arrivals")},
		{name: "arrivals", command: "graph", theory: example("factory-arrivals"), slow: true},
	}
}

// benchExplore times Ken's explicit engine on every core and on one, beside a peer's compile and run. The arguments choose
// cases by name; a slow one runs only on every core.
func benchExplore(ctx context.Context, names []string) error {
	cases, err := chooseCases(names)
	if err != nil {
		return err
	}
	return withKen(ctx, func(ken, folder string) error {
		const row = "%-17s %10v %12v %9s %8s %5s %8s %9s %11s  %s\n"
		fmt.Printf(row, "case", "states", "transitions", "time", "one core", "gain", "ns each", "memory", "bytes/state", "peer")
		for _, c := range cases {
			t, err := c.explicit().time(ctx, ken, folder)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			all := median(t.all)
			var transitions, each, alone, gain, versus string
			if t.size.Transitions > 0 {
				transitions, each = fmt.Sprint(t.size.Transitions), fmt.Sprint(all.wall.Nanoseconds()/t.size.Transitions)
			}
			if t.oneCore != nil {
				alone, gain = median(t.oneCore).seconds(), fmt.Sprintf("%.2f", medianRatio(t.oneCore, t.all))
			}
			if t.peer != nil {
				m := median(t.peer)
				versus = fmt.Sprintf("%s %s, %s: %.1f times Ken's time", c.peer.name, m.seconds(), m.mebibytes(), medianRatio(t.peer, t.all))
			}
			perState := fmt.Sprintf("%.1f", float64(all.peak)/float64(t.size.States))
			fmt.Printf(row, c.name, t.size.States, transitions, all.seconds(), alone, gain, each, all.mebibytes(), perState, versus)
		}
		return nil
	})
}

func chooseCases(names []string) ([]exploreCase, error) {
	cases := exploreCases()
	for _, name := range names {
		if !slices.ContainsFunc(cases, func(c exploreCase) bool { return c.name == name }) {
			return nil, fmt.Errorf("there is no case %q", name)
		}
	}
	return slices.DeleteFunc(cases, func(c exploreCase) bool {
		return len(names) == 0 && c.slow || len(names) > 0 && !slices.Contains(names, c.name)
	}), nil
}

// timings has one measure of each contestant for each round.
type timings struct {
	size               graphSize
	all, oneCore, peer []measure
}

// A case gets up to five rounds, and starts none after a while.
const (
	maxRounds = 5
	roundsFor = 80 * time.Second
)

// time lets the contestants take turns, so that a machine whose speed drifts treats them alike.
func (c exploreCase) time(ctx context.Context, ken, folder string) (t timings, err error) {
	for start := time.Now(); len(t.all) < maxRounds && time.Since(start) < roundsFor; {
		m, size, err := c.runKen(ctx, ken, folder)
		if err != nil {
			return t, err
		}
		if t.all, t.size = append(t.all, m), size; c.slow {
			break
		}
		if m, size, err = c.runKen(ctx, ken, folder, "GOMAXPROCS=1"); err != nil {
			return t, err
		} else if size != t.size {
			return t, fmt.Errorf("one core gives %+v, and all give %+v", size, t.size)
		}
		if t.oneCore = append(t.oneCore, m); c.peer != nil {
			if m, err = c.peer.run(ctx, folder, size.States); err != nil {
				return t, err
			}
			t.peer = append(t.peer, m)
		}
	}
	return t, nil
}

type graphSize struct {
	States      int
	Transitions int64
}

// runKen also returns the size of the graph, which for a check is the largest that it needed.
func (c exploreCase) runKen(ctx context.Context, ken, folder string, env ...string) (measure, graphSize, error) {
	var output struct {
		graphSize
		Complete   bool
		Properties []result.Property
	}
	m, err := askKen(ctx, c, ken, folder, env, &output)
	settled := output.Complete || len(output.Properties) > 0
	for _, p := range output.Properties {
		output.States, settled = max(output.States, p.States), settled && p.Verdict != result.Unknown
	}
	if err != nil || !settled {
		return m, graphSize{}, cmp.Or(err, errUnfinished(m))
	}
	return m, output.graphSize, nil
}

// askKen runs a case, and decodes the JSON that Ken prints.
func askKen[T any](ctx context.Context, c exploreCase, ken, folder string, env []string, output *T) (measure, error) {
	if err := os.WriteFile(filepath.Join(folder, "bench.ken"), []byte(c.theory), 0o666); err != nil {
		return measure{}, err
	}
	m, err := run(ctx, folder, env, append([]string{ken, c.command, "bench.ken", "--json"}, c.flags...)...)
	if err == nil && json.Unmarshal(m.output, output) != nil {
		err = errUnfinished(m)
	}
	return m, err
}

func errUnfinished(m measure) error { return fmt.Errorf("ken did not finish: %.300s", m.output) }

// run fails unless the peer finds no error and, if it counts them, the same number of states.
func (p *peer) run(ctx context.Context, folder string, states int) (measure, error) {
	if err := os.WriteFile(filepath.Join(folder, p.file), []byte(p.model), 0o666); err != nil {
		return measure{}, err
	}
	m, err := run(ctx, folder, nil, "sh", "-c", p.script)
	if found := p.states.FindSubmatch(m.output); err == nil && (found == nil || len(found) > 1 && string(found[1]) != strconv.Itoa(states)) {
		err = fmt.Errorf("%s found an error, or did not count %d states:\n%s", p.name, states, strings.TrimSpace(string(m.output)))
	}
	return m, err
}
