package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/result"
)

type exitCode int

const (
	exitYes exitCode = iota
	exitNo
	exitBadInput
	exitUnknown
	exitOwnFault
)

var answerCodes = map[result.Verdict]exitCode{result.True: exitYes, result.False: exitNo, result.Unknown: exitUnknown}

// app is one run of the command.
type app struct {
	stdin, stdout, stderr *os.File
	flags                 commonFlags
	theoryFlags           theoryFlags
	started               bool                            // the command line has been accepted
	printed               bool                            // standard output has had its result
	header                result.Header                   // of the result to come
	outcomes              atomic.Pointer[result.Outcomes] // of the task, once it is loaded
	outputs               []*output
	input                 ken.Input // what the result is about, once it is loaded
	verdicts              verdicts
	collector             collector
	code                  exitCode
}

func newApp(stdin, stdout, stderr *os.File) *app {
	return &app{stdin: stdin, stdout: stdout, stderr: stderr}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ken",
		Short: "Ken verifies agents with bounded beliefs or bounded memory",
		Long: `Ken verifies agents with bounded beliefs or bounded memory.

Exit codes: 0 yes, 1 no, 2 bad input or usage, 3 unknown (a limit was reached), 4 Ken's own fault.`,
		Example:       "  ken example factory > factory.ken\n  ken check factory.ken",
		Version:       currentVersion().Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.flags.define(root)
	root.AddCommand(
		a.checkCommand(), a.graphCommand(), a.boundsCommand(), a.progressCommand(), a.runCommand(), a.planCommand(),
		a.convertCommand(), a.deriveCommand(), a.tradeoffCommand(), a.replayCommand(), a.fmtCommand(),
		a.lspCommand(), a.exampleCommand(), a.versionCommand())
	return root
}

// namesCommand accepts the topics of help, which would otherwise succeed whatever it is asked about.
func namesCommand(help *cobra.Command, topic []string) error {
	_, rest, err := help.Root().Find(topic)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("there is no help on %q", strings.Join(topic, " "))
	}
	return err
}

func (a *app) run(ctx context.Context, args []string) exitCode {
	root := a.rootCommand()
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = namesCommand
	}
	root.SetArgs(args)
	var help bytes.Buffer // cobra does not report a failure to write it
	root.SetOut(&help)
	root.SetErr(a.stderr)
	command, err := root.ExecuteContextC(ctx)
	if _, err := help.WriteTo(a.stdout); err != nil {
		return a.fail(writing("standard output", err))
	}
	if err == nil {
		return a.code
	}
	if !a.started {
		a.flags.json = slices.Contains(args, "--json")
		err = ken.InputErrors{{Message: err.Error(), Hint: fmt.Sprintf("see `%s --help`", command.CommandPath())}}
	}
	return a.fail(err)
}

// action wraps the body of a command with what all commands need: time, memory and a progress line.
func (a *app) action(body func(context.Context, []string, ken.Limits) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		limits, err := a.flags.limits()
		if err != nil {
			return err
		}
		a.started = true
		if len(args) > 0 {
			a.header = result.NewHeader(command.Name(), args[0])
		}
		if len(args) > 1 && ken.KindOf(args[1]) == ken.PDDLKind {
			a.header.File = args[1] // a task goes by the name of its problem
		}
		ctx := command.Context()
		if a.flags.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, a.flags.timeout)
			defer cancel()
		}
		a.collector.pace()
		debug.SetMemoryLimit(limits.Memory)
		return parallel.Guard(func() error { return body(ctx, args, limits) })()
	}
}

// question is the action of a command that prints one result. Its files are written after that, so a
// failure to write one loses no answer.
func (a *app) question(ask func(context.Context, []string, ken.Limits) (result.Result, error)) func(*cobra.Command, []string) error {
	return a.action(func(ctx context.Context, args []string, limits ken.Limits) error {
		if err := checkOutputs(a.outputs, args); err != nil {
			return err
		}
		line := newProgressLine(a.stderr)
		limits.Progress = func(p ken.Progress) {
			a.collector.pace()
			line.update(p)
		}
		r, err := await(ctx, waitForAnswer, func() (result.Result, error) { return ask(ctx, args, limits) })
		line.clear()
		if reason, isLimit := ken.LimitReached(err); isLimit {
			if check := a.verdicts.salvage(a.headerSoFar(), reason); check != nil {
				r, err = check, nil
			}
		}
		if err != nil {
			return err
		}
		a.code = answerCodes[r.Answer()]
		err = a.print(r)
		a.printed = true
		return errors.Join(err, a.writeOutputs(r, args))
	})
}

// headerSoFar is that of a result which the command has to make up, since the question has been left running.
func (a *app) headerSoFar() result.Header {
	header := a.header
	if outcomes := a.outcomes.Load(); outcomes != nil {
		header.Outcomes = *outcomes
	}
	return header
}

// fail reports an error and returns its exit code.
func (a *app) fail(err error) exitCode {
	faults, isInput := errors.AsType[ken.InputErrors](err)
	code := exitBadInput
	if reason, isLimit := ken.LimitReached(err); isLimit {
		nameFlags(&reason)
		if r := unsettled(a.headerSoFar(), reason); r != nil && a.flags.json && !a.printed {
			a.printed = true
			if err := printJSON(a.stdout, r); err != nil {
				return a.fail(err)
			}
			return exitUnknown
		}
		faults, code = ken.InputErrors{{Message: "stopped: " + reason}}, exitUnknown
	} else if _, isWrite := errors.AsType[*writeError](err); isWrite {
		faults = ken.InputErrors{{Message: err.Error()}}
	} else if !isInput {
		faults, code = ken.InputErrors{{Message: "internal error: " + err.Error(), Hint: "this is a fault in Ken; please report it"}}, exitOwnFault
	}
	for _, fault := range faults {
		nameFlags(&fault.Hint)
	}
	if a.flags.json && !a.printed && printJSON(a.stdout, errorReport{faults}) == nil {
		return code
	}
	for _, fault := range faults {
		if fault.Line == 0 {
			fmt.Fprint(a.stderr, "ken: ")
		}
		fmt.Fprintln(a.stderr, fault.Render())
	}
	return code
}

type errorReport struct {
	Errors ken.InputErrors `json:"errors"`
}
