package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

// model is a theory or a PDDL task.
type model interface {
	agent
	subject
	Properties() []string
	Plan(context.Context, ken.PlanOptions) (*result.Plan, error)
	Bounds(context.Context, ken.Limits) (*result.Bounds, error)
	Progress(context.Context, ken.ProgressOptions) (*result.Progression, error)
	Start(context.Context, ken.Limits) (*ken.Run, error)
	Resume(context.Context, string, []byte, ken.Limits) (*ken.Run, error)
}

// loadModel reads a theory from one path, or a task from two, within the limits.
func (a *app) loadModel(ctx context.Context, limits ken.Limits, paths []string) (model, error) {
	return load(ctx, limits, func(ctx context.Context) (model, error) { return a.readModel(ctx, paths) })
}

func (a *app) readModel(ctx context.Context, paths []string) (model, error) {
	if len(paths) == 1 {
		return a.theoryFlags.loadTheory(ctx, paths[0])
	}
	return a.loadTask(ctx, paths)
}

func (a *app) loadTask(ctx context.Context, paths []string) (*ken.Task, error) {
	task, err := a.theoryFlags.loadTask(ctx, paths[0], paths[1])
	if err == nil {
		a.outcomes.Store(new(task.Outcomes()))
	}
	return task, err
}

// takesModel accepts one file, or two that may be a domain and a problem.
func takesModel(command *cobra.Command, args []string) error {
	if len(args) == 2 && ken.KindOf(args[0]) != ken.PDDLKind && ken.KindOf(args[0]) != ken.UnknownKind {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return takes(1, 2)(command, args)
}

// countFiles says how many of some arguments, which actions may follow, name the model. It goes by their extensions.
func countFiles(args []string) int {
	if len(args) > 1 && (ken.KindOf(args[0]) == ken.PDDLKind || ken.KindOf(args[1]) == ken.PDDLKind) {
		return 2
	}
	return 1
}
