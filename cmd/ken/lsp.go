package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ken.example/ken/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor, by the Language Server Protocol",
		Long: `Serve an editor, by the Language Server Protocol on standard input and output. The editor starts this command.

It reports errors as you type, in every language that Ken reads. In .ken and .kb files it also gives hover, definitions,
references, renaming, completion, an outline, formatting, and a lens that checks each property.

A check from a lens stops at --timeout, by default 10s, and at --memory, by default 1GiB. The editor's settings override both.`,
		Example: "  ken lsp\n  ken lsp --timeout 1m --memory 4GiB",
		Args:    takes(0, 0),
		// This is no action, since the limits are those of each check and not of the session.
		RunE: func(command *cobra.Command, _ []string) error {
			limits, err := a.flags.limits()
			if err != nil {
				return err
			}
			a.started = true
			settings := lsp.DefaultSettings()
			if a.flags.memory == "" {
				limits.Memory = settings.Memory
			}
			limits.Workers = cmp.Or(limits.Workers, settings.Workers)
			settings.Limits, settings.Timeout = limits, cmp.Or(a.flags.timeout, settings.Timeout)
			err = lsp.Serve(command.Context(), a.stdin, a.stdout, lsp.Options{Version: currentVersion().Version, Settings: settings})
			if err != nil {
				a.code = exitNo // as the protocol says
			}
			if err != nil && !errors.Is(err, context.Canceled) {
				fmt.Fprintln(a.stderr, "ken:", err)
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, which is the only way; some editors pass this")
	return command
}
