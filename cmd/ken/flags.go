package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

type commonFlags struct {
	json       bool
	timeout    time.Duration
	maxStates  int
	maxObjects int
	workers    int
	memory     string
	engine     engineFlag   // only some commands have it
	symmetry   symmetryFlag // likewise
}

const (
	maxWorkers = 1024
	minMemory  = 16 << 20
)

func (f *commonFlags) define(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&f.json, "json", false, "print JSON, and nothing else, on standard output")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop after this `time`, such as 30s, and answer from what was explored")
	flags.Var(decimalIn(&f.maxStates, 0), "max-states", "stop a graph at `N` states, and answer from what was explored")
	flags.Var(decimalIn(&f.maxObjects, 64), "max-objects", "leave unexplored a state with more than `N` non-constant objects")
	flags.Var(decimalIn(&f.workers, 0), "workers", "use `N` cores (default all)")
	flags.StringVar(&f.memory, "memory", "", "stop at this `size`, such as 4GiB (default half of what is allowed)")
}

func (f *commonFlags) limits() (ken.Limits, error) {
	limits := ken.Limits{Workers: f.workers, MaxStates: f.maxStates, MaxObjects: f.maxObjects, Memory: ken.DefaultMemory(), Engine: ken.Engine(f.engine)}
	limits.Symmetry = ken.Symmetry(f.symmetry)
	switch {
	case f.timeout < 0 || f.maxStates < 0:
		return limits, errors.New("--timeout and --max-states cannot be negative")
	case f.maxObjects < 1:
		return limits, errors.New("--max-objects must be at least 1")
	case f.workers < 0 || f.workers > maxWorkers:
		return limits, fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case f.memory == "":
		return limits, nil
	case strings.Contains(f.memory, ","): // ParseBytes would drop it
		return limits, fmt.Errorf("--memory takes no comma, and got %q: write a fraction with a point, as in 0.5GiB", f.memory)
	}
	bytes, err := humanize.ParseBytes(f.memory)
	if err != nil || bytes < minMemory || bytes > math.MaxInt64/2 {
		return limits, fmt.Errorf("--memory needs a size of at least %s, such as 4GiB, and got %q", humanize.IBytes(minMemory), f.memory)
	}
	limits.Memory = int64(bytes)
	return limits, nil
}

// engineFlag is the flag --engine.
type engineFlag ken.Engine

// factored forces a way to hold beliefs. Its results are those of the explicit engine.
const factored = "factored"

func (e *engineFlag) define(command *cobra.Command) {
	command.Flags().Var(e, "engine", "for benchmarks and tests: use only the engine with this `name`, explicit, symbolic or factored")
	names := []string{string(result.Explicit), string(result.Symbolic), factored}
	_ = command.RegisterFlagCompletionFunc("engine", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (e *engineFlag) String() string { return "" }
func (e *engineFlag) Type() string   { return "engine" }

func (e *engineFlag) Set(name string) error {
	switch result.Engine(name) {
	case result.Explicit:
		*e = engineFlag(ken.ExplicitOnly)
	case result.Symbolic:
		*e = engineFlag(ken.SymbolicOnly)
	case factored:
		*e = engineFlag(ken.Factored)
	default:
		return errors.New("it needs explicit, symbolic or factored")
	}
	return nil
}

// symmetryFlag is the flag --symmetry.
type symmetryFlag ken.Symmetry

func (s *symmetryFlag) define(command *cobra.Command) {
	command.Flags().Var(s, "symmetry", "for benchmarks and tests: force symmetry among constants `on` or off")
	_ = command.RegisterFlagCompletionFunc("symmetry", cobra.FixedCompletions([]string{"on", "off"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (s *symmetryFlag) String() string { return "" }
func (s *symmetryFlag) Type() string   { return "symmetry" }

func (s *symmetryFlag) Set(value string) error {
	switch value {
	case "on":
		*s = symmetryFlag(ken.AlwaysSymmetry)
	case "off":
		*s = symmetryFlag(ken.NeverSymmetry)
	default:
		return errors.New("it needs on or off")
	}
	return nil
}

// decimal is a flag for a whole number. The flag package's own would read 010 as eight.
type decimal int

func decimalIn(target *int, byDefault int) *decimal {
	*target = byDefault
	return (*decimal)(target)
}

func (d *decimal) String() string { return strconv.Itoa(int(*d)) }
func (d *decimal) Type() string   { return "int" }

func (d *decimal) Set(text string) error {
	n, err := strconv.Atoi(text)
	if errors.Is(err, strconv.ErrRange) {
		return errors.New("it is out of range")
	} else if err != nil {
		return errors.New("it needs a whole number, in decimal digits")
	}
	*d = decimal(n)
	return nil
}

// takes accepts from least to most arguments, and otherwise shows how the command is used.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}
