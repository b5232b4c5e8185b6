package main

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

// agent is a theory, a task, or a reasoner with a size of memory.
type agent interface {
	ken.Input
	Check(context.Context, ken.CheckOptions) (*result.Check, error)
	Graph(context.Context, ken.GraphOptions) (*result.Graph, error)
}

// reasonerFlags make a knowledge base an agent.
type reasonerFlags struct {
	baseFlags
	cells int
}

func (f *reasonerFlags) define(command *cobra.Command) {
	command.Flags().Var(decimalIn(&f.cells, 0), "cells", "the reasoner of a knowledge base holds at most `N` formulas")
	command.Flags().StringVar(&f.goal, "goal", "", "give the reasoner of a knowledge base this `formula` as its goal")
	f.defineFacts(command)
}

func (a *app) loadAgent(ctx context.Context, limits ken.Limits, paths []string, flags reasonerFlags) (agent, error) {
	isModel := len(paths) > 1 || flags.cells == 0 && !ken.KindOf(paths[0]).IsBase()
	switch {
	case isModel && flags.cells != 0:
		return nil, ken.InputErrors{{Message: "only the reasoner of a knowledge base has cells", Hint: "leave out --cells"}}
	case isModel && flags != reasonerFlags{}:
		return nil, ken.InputErrors{{Message: "here --goal and --facts are for a knowledge base, with --cells", Hint: "leave them out"}}
	case isModel:
		return a.loadModel(ctx, limits, paths)
	}
	if err := a.theoryFlags.refuse(); err != nil {
		return nil, err
	}
	base, err := flags.load(paths[0])
	if err != nil {
		return nil, err
	}
	reasoner, err := base.WithCells(flags.cells)
	if err != nil {
		return nil, err
	}
	reasoner.Goal = flags.goal
	return reasoner, nil
}

func (a *app) checkCommand() *cobra.Command {
	var options ken.CheckOptions
	var html *output
	var flags reasonerFlags
	command := &cobra.Command{
		Use:   "check FILE | DOMAIN PROBLEM",
		Short: "Give each property's verdict",
		Example: `  ken check factory.ken
  ken check factory.ken --property can_clear
  ken check factory.ken --formula 'AG EF holds(Empty)'
  ken check business-rules.kb --cells 3
  ken check seats.dl --cells 2 --formula 'EF believes(free("b"))'
  ken check domain.pddl problem.pddl --formula 'AG EF holds(solved)'`,
		Args: takesModel,
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			agent, err := a.loadAgent(ctx, limits, args, flags)
			if err != nil {
				return nil, err
			}
			a.input, options.Limits, options.Illustrate = agent, limits, html.isWanted()
			options.OnVerdict = a.verdicts.add
			asked := len(options.Properties) + len(options.Formulas)
			if model, ok := agent.(model); ok && asked == 0 {
				asked = len(model.Properties())
			}
			a.verdicts.expect(asked)
			return agent.Check(ctx, options)
		}),
	}
	a.theoryFlags.define(command)
	a.flags.engine.define(command)
	a.flags.symmetry.define(command)
	html = a.htmlFlag(command)
	command.Flags().StringArrayVar(&options.Properties, "property", nil, "check only the property with this `name`; may repeat")
	_ = command.RegisterFlagCompletionFunc("property", completeProperty) // the flag exists
	command.Flags().StringArrayVar(&options.Formulas, "formula", nil, "check this `formula` in place of the file's properties; may repeat")
	flags.define(command)
	return command
}

func completeProperty(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(command.Context(), time.Second)
	defer cancel()
	if len(args) > 0 {
		if theory, err := ken.Load(ctx, args[0]); err == nil {
			return theory.Properties(), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// maxDOTStates is already far more than Graphviz can lay out.
const maxDOTStates = 100_000

func (a *app) graphCommand() *cobra.Command {
	var options ken.GraphOptions
	var dot, html *output
	var flags reasonerFlags
	command := &cobra.Command{
		Use:   "graph FILE | DOMAIN PROBLEM",
		Short: "Count the reachable beliefs and their transitions",
		Example: `  ken graph factory.ken
  ken graph shell-game.ken --dot shell-game.dot
  ken graph domain.pddl problem.pddl`,
		Args: takesModel,
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			agent, err := a.loadAgent(ctx, limits, args, flags)
			if err != nil {
				return nil, err
			}
			if a.input, options.Limits = agent, limits; dot.isWanted() {
				options.Draw = maxDOTStates
			} else if html.isWanted() {
				options.Draw = ken.MaxPageStates
			}
			return agent.Graph(ctx, options)
		}),
	}
	a.theoryFlags.define(command)
	a.flags.engine.define(command)
	command.Flags().BoolVar(&options.Offline, "offline", false, "build the graph of worlds in place of that of beliefs")
	html = a.htmlFlag(command)
	dot = a.outputFlag(command, "dot", "write the graph for Graphviz to this `file`", func(w io.Writer, r result.Result) error {
		return ken.WriteDOT(w, cmp.Or(r.(*result.Graph).Drawing, new(result.Drawing)))
	})
	flags.define(command)
	return command
}
