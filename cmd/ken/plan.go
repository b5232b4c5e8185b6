package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

func (a *app) planCommand() *cobra.Command {
	var options ken.PlanOptions
	var html *output
	command := &cobra.Command{
		Use:   "plan FILE | DOMAIN PROBLEM",
		Short: "Find a plan, or a policy, after which the goal is known",
		Example: `  ken plan factory.ken --optimal
  ken plan bomb.ken --goal 'Armed = {} & count(Wet) = 1'
  ken plan retry.ken --cyclic --dot retry.dot
  ken plan domain.pddl problem.pddl --timeout 10s`,
		Args: takes(1, 2),
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			subject, err := a.loadModel(ctx, limits, args)
			if err != nil {
				return nil, err
			}
			a.input, options.Limits, options.Illustrate = subject, limits, html.isWanted()
			return subject.Plan(ctx, options)
		}),
	}
	a.theoryFlags.define(command)
	html = a.htmlFlag(command)
	a.outputFlag(command, "dot", "write the plan or the policy for Graphviz to this `file`", func(w io.Writer, r result.Result) error {
		return ken.WritePlanDOT(w, r.(*result.Plan))
	})
	a.flags.symmetry.define(command)
	command.Flags().StringVar(&options.Goal, "goal", "", "plan for this `formula` in place of the file's goal")
	command.Flags().BoolVar(&options.Optimal, "optimal", false, "find a shortest plan or, if actions have costs, a cheapest")
	command.Flags().BoolVar(&options.Cyclic, "cyclic", false, "allow a policy that retries, as long as the goal can always still be reached")
	return command
}

type conversion struct {
	result.Header
	Theory string `json:"theory"`
	Reason string `json:"reason,omitempty"` // the limit that left no theory
}

func (c *conversion) Answer() result.Verdict {
	if c.Reason != "" {
		return result.Unknown
	}
	return result.True
}

func (a *app) convertCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "convert DOMAIN PROBLEM",
		Short:   "Print a PDDL task as a .ken theory",
		Example: "  ken convert domain.pddl problem.pddl > task.ken",
		Args:    takes(2, 2),
		RunE: a.action(func(ctx context.Context, args []string, limits ken.Limits) error {
			task, err := load(ctx, limits, func(ctx context.Context) (*ken.Task, error) { return a.loadTask(ctx, args) })
			if err != nil {
				return err
			}
			if a.flags.json {
				return printJSON(a.stdout, conversion{Header: a.headerSoFar(), Theory: task.Convert()})
			}
			_, err = io.WriteString(a.stdout, task.Convert())
			return writing("standard output", err)
		}),
	}
	a.theoryFlags.outcomes.define(command)
	return command
}

func (a *app) boundsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "bounds FILE | DOMAIN PROBLEM",
		Short:   "Give each fluent's tight bound, or show how it keeps growing",
		Example: "  ken bounds factory.ken",
		Args:    takesModel,
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			model, err := a.loadModel(ctx, limits, args)
			if err != nil {
				return nil, err
			}
			return model.Bounds(ctx, limits)
		}),
	}
	a.theoryFlags.define(command)
	return command
}
