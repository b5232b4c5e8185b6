package main

import (
	"context"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

func (a *app) replayCommand() *cobra.Command {
	var flags baseFlags
	command := &cobra.Command{
		Use:   "replay FILE [PROBLEM] EVIDENCE",
		Short: "Recheck a saved --json result, or a plan or a policy as text",
		Example: `  ken plan factory.ken > factory.plan
  ken replay factory.ken factory.plan`,
		Args: takes(2, 3),
		RunE: a.question(func(ctx context.Context, args []string, limits ken.Limits) (result.Result, error) {
			subject, err := load(ctx, limits, func(ctx context.Context) (subject, error) { return a.loadSubject(ctx, args[:len(args)-1], &flags) })
			if err != nil {
				return nil, err
			}
			saved, err := load(ctx, limits, func(context.Context) (*ken.Saved, error) { return ken.LoadSaved(args[len(args)-1]) })
			if err != nil {
				return nil, err
			}
			return subject.Replay(ctx, saved, ken.ReplayOptions{Limits: limits, Goal: flags.goal})
		}),
	}
	a.theoryFlags.define(command)
	a.flags.engine.define(command)
	flags.define(command)
	return command
}

// subject is anything that evidence can be about.
type subject interface {
	Replay(context.Context, *ken.Saved, ken.ReplayOptions) (*result.Replay, error)
}

func (a *app) loadSubject(ctx context.Context, paths []string, flags *baseFlags) (subject, error) {
	if len(paths) == 1 && ken.KindOf(paths[0]).IsBase() {
		if err := a.theoryFlags.refuse(); err != nil {
			return nil, err
		}
		return flags.load(paths[0])
	}
	return a.readModel(ctx, paths)
}
