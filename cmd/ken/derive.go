package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

const baseFiles = `FILE is a knowledge base (.kb), a Datalog program (.dl), a propositional TPTP problem
(.p, .tptp, .ax) or a DIMACS formula (.cnf, .dimacs).`

// baseFlags are those of every command that reads a knowledge base for a goal.
type baseFlags struct{ goal, facts string }

func (f *baseFlags) define(command *cobra.Command) {
	command.Flags().StringVar(&f.goal, "goal", "", "use this `formula` in place of the file's goal")
	f.defineFacts(command)
}

func (f *baseFlags) defineFacts(command *cobra.Command) {
	command.Flags().StringVar(&f.facts, "facts", "", "the `folder` of a Datalog program's .facts files")
}

func (f *baseFlags) load(path string) (*ken.Base, error) {
	base, err := ken.LoadBase(path)
	if err == nil {
		base.Facts = f.facts
	}
	return base, err
}

func checkCells(command *cobra.Command, cells int) error {
	if command.Flags().Changed("cells") && cells < 1 {
		return errors.New("--cells must be at least 1")
	}
	return nil
}

func (a *app) deriveCommand() *cobra.Command {
	var flags baseFlags
	var options ken.DeriveOptions
	var minimize string
	command := &cobra.Command{
		Use:   "derive FILE",
		Short: "Find a shortest derivation in N cells, or in the fewest that work",
		Long:  "Find a shortest derivation in N cells, or in the fewest that work.\nA goal with _ for an argument lists the facts that follow and match it.\n\n" + baseFiles,
		Example: `  ken derive business-rules.kb --cells 4
  ken derive family.dl --goal 'ancestor("ann", "eve")'
  ken derive family.dl --goal 'ancestor("ann", _)'
  ken derive rain.p
  ken derive pigeons.cnf --cells 4`,
		Args: takes(1, 1),
		PreRunE: func(command *cobra.Command, _ []string) error {
			if options.MinimizeSize = minimize == "size"; !options.MinimizeSize && minimize != "steps" {
				return errors.New("--minimize must be steps or size")
			}
			return checkCells(command, options.Cells)
		},
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			base, err := flags.load(args[0])
			if err != nil {
				return nil, err
			}
			a.input, options.Limits, options.Goal = base, limits, flags.goal
			return base.Derive(ctx, options)
		}),
	}
	flags.define(command)
	a.htmlFlag(command)
	command.Flags().Var(decimalIn(&options.Cells, 0), "cells", "hold at most `N` formulas (default the fewest that work)")
	command.Flags().StringVar(&minimize, "minimize", "steps", "`steps` on the longest branch, or size of the whole tree")
	return command
}

func (a *app) tradeoffCommand() *cobra.Command {
	var flags baseFlags
	var all bool
	command := &cobra.Command{
		Use:     "tradeoff FILE",
		Short:   "Give the shortest derivation's length for each size of memory",
		Long:    "Give the shortest derivation's length for each size of memory.\n\n" + baseFiles,
		Example: "  ken tradeoff business-rules.kb --all --csv curve.csv",
		Args:    takes(1, 1),
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			base, err := flags.load(args[0])
			if err != nil {
				return nil, err
			}
			a.input = base
			return base.Tradeoff(ctx, ken.TradeoffOptions{Limits: limits, Goal: flags.goal, All: all})
		}),
	}
	flags.define(command)
	a.htmlFlag(command)
	command.Flags().BoolVar(&all, "all", false, "go on past the shortest derivation, until more memory saves no overwrite")
	a.outputFlag(command, "csv", "write the curve to this `file`", func(w io.Writer, r result.Result) error {
		return ken.WriteCSV(w, r.(*result.Tradeoff))
	})
	return command
}
