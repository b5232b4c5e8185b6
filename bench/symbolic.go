package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ken.example/ken/result"
)

// family is a system that comes in any size.
type family struct {
	name   string
	theory func(int) string
	model  func(int) smvModel
	// NuSMV runs at the shared sizes, of which the last is about the largest that it finishes in 20 s.
	shared, alone []int
}

func families() []family {
	return []family{
		{name: "line", theory: line, model: smvLine, shared: []int{8, 12, 15}, alone: []int{100}},
		{name: "phils", theory: philosophers, model: smvPhilosophers, shared: []int{12, 25}, alone: []int{1000}},
		{name: "kanban", theory: kanban, model: smvKanban, shared: []int{5, 12}, alone: []int{50}},
		{name: "gripper", theory: gripper, model: smvGripper, shared: []int{16, 40}, alone: []int{200}},
		{name: "lock", theory: exclusiveLock, model: smvLock, shared: []int{4, 5}},
		{name: "links", theory: links, alone: []int{8}},
		{name: "blocks", theory: blocks, alone: []int{9}},
	}
}

type symbolicCase struct {
	name, theory string
	model        *smvModel // nil if Ken runs alone
}

// symbolicCases returns those with the given names, such as line-12, which may be of any size. With none it returns the usual ones.
func symbolicCases(names []string, hasPeer bool) ([]symbolicCase, error) {
	all := families()
	if len(names) == 0 {
		for _, f := range all {
			for _, size := range slices.Concat(f.shared, f.alone) {
				names = append(names, fmt.Sprint(f.name, "-", size))
			}
		}
	}
	var cases []symbolicCase
	for _, name := range names {
		prefix, digits, _ := strings.Cut(name, "-")
		size, err := strconv.Atoi(digits)
		i := slices.IndexFunc(all, func(f family) bool { return f.name == prefix })
		if err != nil || i < 0 || size < 2 {
			return nil, fmt.Errorf("there is no case %q", name)
		}
		c := symbolicCase{name: name, theory: all[i].theory(size)}
		if f := all[i]; hasPeer && f.model != nil && size <= slices.Max(f.shared) {
			c.model = new(f.model(size))
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// symbolicTime is how long a case gets further rounds for.
const symbolicTime = 4 * time.Second

// benchSymbolic times `ken check` on graphs that are too large to list, beside NuSMV if that is on the PATH. Each gets one core.
func benchSymbolic(ctx context.Context, names []string) error {
	_, missing := exec.LookPath("NuSMV")
	if missing != nil {
		fmt.Println("NuSMV is not on the PATH, so Ken runs alone")
	}
	cases, err := symbolicCases(names, missing == nil)
	if err != nil {
		return err
	}
	return withKen(ctx, func(ken, folder string) error {
		const row = "%-12s %10v %-17s %-17s %6v %9s %9s %8s\n"
		fmt.Printf(row, "case", "states", "verdicts", "engine", "rounds", "Ken", "NuSMV", "ratio")
		var logs, compared float64
		for _, c := range cases {
			found, runs, err := c.time(ctx, ken, folder)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			var peerTime, ratio string
			if c.model != nil {
				r := medianRatio(runs[1], runs[0])
				peerTime, ratio, logs, compared = median(runs[1]).seconds(), fmt.Sprintf("%.1f", r), logs+math.Log(r), compared+1
			}
			fmt.Printf(row, c.name, new(big.Float).SetInt(found.states).Text('e', 1), strings.Join(found.verdicts, " "), strings.Join(found.engines, "+"),
				len(runs[0]), fmt.Sprintf("%.3f s", median(runs[0]).wall.Seconds()), peerTime, ratio)
		}
		if compared > 0 {
			fmt.Printf("NuSMV takes %.1f times as long as Ken, in the geometric mean of %.0f cases\n", math.Exp(logs/compared), compared)
		}
		return nil
	})
}

// findings is what a check says. Its states are those of the largest graph that it needed.
type findings struct {
	verdicts, engines []string
	states            *big.Int
}

// time returns Ken's runs and NuSMV's. It fails unless they agree.
func (c symbolicCase) time(ctx context.Context, ken, folder string) (found findings, runs [][]measure, err error) {
	contestants := []contestant{func(ctx context.Context) (m measure, err error) {
		m, found, err = c.check(ctx, ken, folder)
		return m, err
	}}
	if c.model != nil {
		contestants = append(contestants, func(ctx context.Context) (measure, error) { // Ken has gone first
			return c.model.check(ctx, folder, found.verdicts)
		})
	}
	if runs, err = inTurns(ctx, symbolicTime, contestants...); err != nil || c.model == nil {
		return found, runs, err
	}
	var graph result.Graph
	if m, err := askKen(ctx, exploreCase{command: "graph", theory: c.theory}, ken, folder, nil, &graph); err != nil {
		return found, nil, err
	} else if !graph.Complete {
		return found, nil, errUnfinished(m)
	}
	found.states = graph.ExactStates()
	return found, runs, c.model.count(ctx, folder, found.states)
}

func (c symbolicCase) check(ctx context.Context, ken, folder string) (measure, findings, error) {
	var output struct {
		Reason     string
		Properties []struct { // without the evidence, which can be large
			Verdict  result.Verdict
			Engine   string
			Symmetry []string
			States   *big.Int
		}
	}
	question := exploreCase{command: "check", theory: c.theory, flags: []string{"--workers", "1"}}
	m, err := askKen(ctx, question, ken, folder, []string{"GOMAXPROCS=1"}, &output)
	found, settled := findings{states: new(big.Int)}, len(output.Properties) > 0 && output.Reason == ""
	for _, p := range output.Properties {
		found.verdicts, settled = append(found.verdicts, p.Verdict.String()), settled && p.Verdict != result.Unknown
		if p.Symmetry != nil {
			p.Engine = "symmetry"
		}
		if !slices.Contains(found.engines, p.Engine) {
			found.engines = append(found.engines, p.Engine)
		}
		if p.States.Cmp(found.states) > 0 {
			found.states = p.States
		}
	}
	if err == nil && !settled {
		err = errUnfinished(m)
	}
	m.output = nil
	return m, found, err
}

func (s *smvModel) run(ctx context.Context, folder string, flags ...string) (measure, error) {
	if err := errors.Join(os.WriteFile(filepath.Join(folder, "model.smv"), []byte(s.text), 0o666),
		os.WriteFile(filepath.Join(folder, "model.ord"), []byte(strings.Join(s.order, "\n")+"\n"), 0o666)); err != nil {
		return measure{}, err
	}
	return run(ctx, folder, nil, slices.Concat([]string{"NuSMV", "-dynamic", "-i", "model.ord"}, flags, []string{"model.smv"})...)
}

// check fails unless NuSMV gives the verdicts: that on the invariant, and then that on AG EF.
func (s *smvModel) check(ctx context.Context, folder string, verdicts []string) (measure, error) {
	m, err := s.run(ctx, folder, s.flags...)
	for i, kind := range []string{"invariant", "specification"} {
		if err == nil && !regexp.MustCompile(`(?m)^-- `+kind+` .* is `+verdicts[i]+`$`).Match(m.output) {
			err = fmt.Errorf("NuSMV does not find the %s %s:\n%.2000s", kind, verdicts[i], m.output)
		}
	}
	return m, err
}

var reachableStates = regexp.MustCompile(`reachable states: (\S+)`)

// count fails unless NuSMV finds so many states, to the six figures that it prints.
func (s *smvModel) count(ctx context.Context, folder string, states *big.Int) error {
	m, err := s.run(ctx, folder, "-r", "-is", "-ii")
	want := new(big.Float).SetInt(states).Text('g', 6)
	if found := reachableStates.FindSubmatch(m.output); err == nil && (found == nil || string(found[1]) != want) {
		err = fmt.Errorf("NuSMV does not count %s states:\n%.2000s", want, m.output)
	}
	return err
}
