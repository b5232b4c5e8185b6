package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ken.example/ken"
)

// settings is the flag --set, which may repeat.
type settings []ken.Setting

var errNoParams = ken.InputErrors{{Message: "only a .ken theory has params to set", Hint: "leave out --set"}}

func (a *app) setFlag(command *cobra.Command) {
	command.Flags().Var(&a.settings, "set", "replace a param of the theory, as in `N=5`; may repeat")
}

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
