package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ken.example/ken"
)

// theoryFlags change the theory that a command is about.
type theoryFlags struct {
	settings settings
	program  string
}

var errNoTheory = ken.InputErrors{{Message: "only a .ken theory has params and programs", Hint: "leave out --set and --program"}}

func (f *theoryFlags) define(command *cobra.Command) {
	command.Flags().Var(&f.settings, "set", "replace a param of the theory, as in `N=5`; may repeat")
	command.Flags().StringVar(&f.program, "program", "", "have the agent follow the program with this `name`")
}

func (f *theoryFlags) areGiven() bool { return len(f.settings) > 0 || f.program != "" }

func (f *theoryFlags) load(ctx context.Context, path string) (*ken.Theory, error) {
	theory, err := ken.Load(ctx, path, f.settings...)
	if err != nil || f.program == "" {
		return theory, err
	}
	return theory.Under(f.program)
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
