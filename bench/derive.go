package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// peerLimit is the time that Ken or a peer has for one base.
const peerLimit = 20 * time.Second

type baseCase struct {
	name, text string
	cells      int // 0 is the fewest that work
}

// benchDerive times `ken derive` on large bases, beside any solver given as a command, and then beside clingo if
// that is on the PATH. Given files, it times just those.
func benchDerive(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("derive", flag.ContinueOnError)
	seed := flags.Uint64("seed", rand.Uint64N(1e9), "of the random bases; a fresh one unless given")
	solver := flags.String("solver", "", "a `command` to time as well: it is given FILE CELLS, and must print the fewest steps")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		cases, err := readBases(flags.Args())
		if err != nil {
			return err
		}
		return timeBases(ctx, strings.Fields(*solver), cases)
	}
	fmt.Printf("seed %d\n", *seed)
	if err := timeBases(ctx, strings.Fields(*solver), fixedBases(), roomyLayers(*seed)); err != nil {
		return err
	}
	if _, err := exec.LookPath("clingo"); err == nil {
		return benchClingo(ctx)
	}
	fmt.Println("\nclingo (Debian's gringo) is not on the PATH")
	return nil
}

func fixedBases() []baseCase {
	return []baseCase{
		{name: "chain 100000", text: chain(100_000), cells: 0},
		{name: "tree 14", text: tree(14), cells: 0},
		{name: "pyramid 20", text: pyramid(20), cells: 21},
		{name: "pyramid 8", text: pyramid(8), cells: 0},
		{name: "layers 64 8 1", text: layers(64, 8, 1, 1), cells: 9},
		{name: "layers 32 8 2", text: layers(32, 8, 2, 1), cells: 6},
	}
}

// roomyLayers have memory to spare, so all their difficulty is in the choice of rules.
func roomyLayers(seed uint64) (cases []baseCase) {
	for i, shape := range []struct{ count, width, ways int }{
		{count: 80, width: 8, ways: 2},
		{count: 60, width: 9, ways: 2},
		{count: 50, width: 10, ways: 2},
		{count: 40, width: 12, ways: 2},
		{count: 60, width: 8, ways: 3},
		{count: 40, width: 10, ways: 3},
	} {
		cases = append(cases, baseCase{
			name:  fmt.Sprintf("layers %d %d %d", shape.count, shape.width, shape.ways),
			text:  layers(shape.count, shape.width, shape.ways, seed+uint64(i)),
			cells: 12,
		})
	}
	return cases
}

// readBases takes arguments of the form FILE[:CELLS].
func readBases(args []string) (cases []baseCase, err error) {
	for _, arg := range args {
		path, cells, _ := strings.Cut(arg, ":")
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		n, err := strconv.Atoi(cmp.Or(cells, "0"))
		if err != nil {
			return nil, fmt.Errorf("the cells in %s: %w", arg, err)
		}
		cases = append(cases, baseCase{name: path, text: string(text), cells: n})
	}
	return cases, nil
}

// timeBases prints a table for each group of cases, with its total.
func timeBases(ctx context.Context, solver []string, groups ...[]baseCase) error {
	return withKen(ctx, func(ken, folder string) error {
		for _, cases := range groups {
			table := newTable()
			fmt.Fprintln(table, "\nbase\tcells\tsteps\toptimal\tKen\tsolver\tits time ÷ Ken's")
			var total baseRun
			for _, c := range cases {
				r, err := c.run(ctx, ken, solver, filepath.Join(folder, "bench.kb"))
				if err != nil {
					return fmt.Errorf("%s: %w", c.name, err)
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%t\t%s\n", c.name, r.cells, r.steps, r.optimal, r.times())
				total = baseRun{ken: total.ken + r.ken, solver: total.solver + r.solver, solverLate: total.solverLate || r.solverLate}
			}
			fmt.Fprintf(table, "all\t\t\t\t%s\n", total.times())
			if err := table.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
}

// baseRun is Ken's answer for a base, and the wall times of the whole commands.
type baseRun struct {
	cells, steps string
	optimal      bool
	ken, solver  time.Duration
	solverLate   bool // it was stopped at peerLimit
}

func (r baseRun) times() string {
	if r.solver == 0 {
		return fmt.Sprintf("%.3f s\t\t", r.ken.Seconds())
	}
	over := ""
	if r.solverLate {
		over = "over "
	}
	return fmt.Sprintf("%.3f s\t%s%.3f s\t%s%.1f", r.ken.Seconds(), over, r.solver.Seconds(), over, r.solver.Seconds()/r.ken.Seconds())
}

var (
	derivedLine = regexp.MustCompile(`(?m)^derived .* in ([\d,]+) steps? with (\d+) cells?.*\n(.*)`)
	wholeNumber = regexp.MustCompile(`\d+`)
)

// run times Ken and then the solver, if any. That is told the least memory, which Ken may have to find.
func (c baseCase) run(ctx context.Context, ken string, solver []string, file string) (baseRun, error) {
	if err := os.WriteFile(file, []byte(c.text), 0o600); err != nil {
		return baseRun{}, err
	}
	words := []string{ken, "derive", file, "--timeout", peerLimit.String()}
	if c.cells > 0 {
		words = append(words, "--cells", strconv.Itoa(c.cells))
	}
	m, err := run(ctx, "", nil, words...)
	if err != nil {
		return baseRun{}, err
	}
	found := derivedLine.FindStringSubmatch(string(m.output))
	if found == nil {
		return baseRun{}, fmt.Errorf("no derivation: %.200s", m.output)
	}
	r := baseRun{steps: strings.ReplaceAll(found[1], ",", ""), cells: found[2], optimal: strings.HasSuffix(found[3], "none is shorter"), ken: m.wall}
	if len(solver) == 0 {
		return r, nil
	}
	limited, cancel := context.WithTimeout(ctx, peerLimit)
	defer cancel()
	m, err = run(limited, "", nil, slices.Concat(solver, []string{file, r.cells})...)
	switch {
	case limited.Err() != nil:
		r.solver, r.solverLate = peerLimit, true
		return r, ctx.Err()
	case err == nil && r.optimal && !slices.Contains(wholeNumber.FindAllString(string(m.output), -1), r.steps):
		return r, fmt.Errorf("the optimum by Ken is %s steps, but the solver prints: %.200s", r.steps, m.output)
	}
	r.solver = m.wall
	return r, err
}
