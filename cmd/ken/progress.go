package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

func (a *app) progressCommand() *cobra.Command {
	var options ken.ProgressOptions
	command := &cobra.Command{
		Use:   "progress FILE | DOMAIN PROBLEM [ACTION]...",
		Short: "Write the belief after some actions as init declarations",
		Example: `  ken progress factory-unknown-item.ken 'move(R1, I1, ShipDock)'
  ken progress admissions.ken 'ask(#1)=true' 'welcome(#1)' --theory > later.ken
  ken progress domain.pddl problem.pddl '(pick-up a)=(held a)'`,
		Args: takes(1, math.MaxInt),
		RunE: a.action(func(ctx context.Context, args []string, limits ken.Limits) error {
			files := countFiles(args)
			model, err := a.loadModel(ctx, limits, args[:files])
			if err != nil {
				return err
			}
			options.Limits, options.Actions = limits, args[files:]
			progression, err := await(ctx, waitForAnswer, func() (*result.Progression, error) { return model.Progress(ctx, options) })
			if err != nil {
				return err
			}
			a.code = answerCodes[progression.Answer()]
			if a.code != exitYes && !a.flags.json {
				// Standard output is often a theory in the making, where nobody would see this.
				nameFlags(&progression.Reason)
				return writing("standard error", ken.WriteText(a.stderr, progression, ken.TextOptions{}))
			}
			for i := 0; i < len(progression.Warnings) && !a.flags.json; i++ {
				fmt.Fprintln(a.stderr, "warning:", progression.Warnings[i].Message)
			}
			return a.print(progression)
		}),
	}
	a.theoryFlags.define(command)
	command.Flags().BoolVar(&options.Theory, "theory", false, "print the whole theory, with these in place of its own init declarations")
	return command
}
