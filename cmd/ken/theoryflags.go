package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/result"
)

// theoryFlags change the theory or the task that a command is about.
type theoryFlags struct {
	settings settings
	program  string
	outcomes outcomesFlag
}

var (
	errNoTheory = ken.InputErrors{{Message: "only a .ken theory has params and programs", Hint: "leave out --set and --program"}}
	errNoTask   = ken.InputErrors{{
		Message: "only a PDDL task can be read with --outcomes",
		Hint:    "leave it out; in a .ken theory, `senses` says what the agent sees",
	}}
)

func (f *theoryFlags) define(command *cobra.Command) {
	command.Flags().Var(&f.settings, "set", "replace a param of the theory, as in `N=5`; may repeat")
	command.Flags().StringVar(&f.program, "program", "", "have the agent follow the program with this `name`")
	f.outcomes.define(command)
}

// refuse returns an error if any of the flags is given.
func (f *theoryFlags) refuse() error {
	if f.outcomes != "" {
		return errNoTask
	}
	return f.refuseForTask()
}

func (f *theoryFlags) refuseForTask() error {
	if len(f.settings) > 0 || f.program != "" {
		return errNoTheory
	}
	return nil
}

func (f *theoryFlags) loadTheory(ctx context.Context, path string) (*ken.Theory, error) {
	theory, err := ken.Load(ctx, path, f.settings...)
	switch {
	case err != nil:
		return nil, err
	case f.outcomes != "":
		return nil, errNoTask
	case f.program == "":
		return theory, nil
	}
	return theory.Under(f.program)
}

func (f *theoryFlags) loadTask(ctx context.Context, domain, problem string) (*ken.Task, error) {
	if err := f.refuseForTask(); err != nil {
		return nil, err
	}
	return ken.LoadTask(ctx, domain, problem, ken.WithOutcomes(result.Outcomes(f.outcomes)))
}

// outcomesFlag is the flag --outcomes.
type outcomesFlag result.Outcomes

var readings = []string{string(result.OutcomesSeen), string(result.OutcomesUnseen)}

func (o *outcomesFlag) define(command *cobra.Command) {
	command.Flags().Var(o, "outcomes", "say whether the agent of a PDDL task sees which effect of a oneof happens: `seen|unseen`")
	_ = command.RegisterFlagCompletionFunc("outcomes", cobra.FixedCompletions(readings, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (o *outcomesFlag) String() string { return "" }
func (o *outcomesFlag) Type() string   { return "outcomes" }

func (o *outcomesFlag) Set(value string) error {
	if !slices.Contains(readings, value) {
		return errors.New("it needs seen or unseen")
	}
	*o = outcomesFlag(value)
	return nil
}

// settings is the flag --set, which may repeat.
type settings []ken.Setting

func (s *settings) String() string { return "" }
func (s *settings) Type() string   { return "setting" }

func (s *settings) Set(text string) error {
	for each := range strings.SplitSeq(text, ",") {
		name, digits, ok := strings.Cut(each, "=")
		setting := ken.Setting{Name: strings.TrimSpace(name)}
		if !ok || setting.Name == "" {
			return errors.New("it needs a param and a number, as in N=5")
		} else if slices.ContainsFunc(*s, func(earlier ken.Setting) bool { return earlier.Name == setting.Name }) {
			return fmt.Errorf("%s is set twice", setting.Name)
		} else if err := (*decimal)(&setting.Value).Set(strings.TrimSpace(digits)); err != nil {
			return err
		}
		*s = append(*s, setting)
	}
	return nil
}
