package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

const runHelp = `moves           list the actions that are known to be executable, and the possible events
do ACTION       do one, or report an event, as in arrive(#1) or ask(Ada)=true; the word do may be left out
sensed VALUES   say what the action that is waiting sensed, as in true, #1 or 3,false
ask FORMULA     say whether a first-order formula is known
belief          show what is known, and the alternatives
goal            say whether the goal is known
undo            take the last step back
help            show this list
quit            end the run`

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Act step by step, at a prompt or on a pipe",
		Long: "Act step by step, at a prompt or on a pipe. Each line of input is one of:\n\n" + runHelp + `

With --json, each line gets one line of JSON in reply, and may itself be JSON.`,
		Example: `  ken run admissions.ken
  echo '{"do": "ask(Ada)", "sensed": [true]}' | ken run admissions.ken --json`,
		Args: takes(1, 1),
		RunE: a.action(func(ctx context.Context, args []string, limits ken.Limits) error {
			theory, err := a.loadTheory(ctx, limits, args[0])
			if err != nil {
				return err
			}
			run, err := await(ctx, waitForAnswer, func() (*ken.Run, error) { return theory.Start(ctx, limits) })
			if err != nil {
				return err
			}
			l := &loop{app: a, run: run}
			if a.flags.json || !isTerminal(a.stdin) || !isTerminal(a.stdout) {
				return l.serve(ctx, pipeLines(a.stdin))
			}
			return l.converse(ctx)
		}),
	}
	a.theoryFlags.define(command)
	return command
}

// loop answers the requests of one run.
type loop struct {
	*app
	run     *ken.Run
	waiting string // the action that waits for what it sensed
}

// serve answers lines until they end. A request that fails is reported, and the loop goes on.
func (l *loop) serve(ctx context.Context, read func() (string, error)) error {
	for {
		line, err := parallel.Await(ctx, read)
		if err == nil {
			err = l.answer(ctx, line)
		}
		_, isInput := errors.AsType[ken.InputErrors](err)
		_, isBroken := errors.AsType[brokenInput](err)
		_, isLimit := ken.LimitReached(err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case isInput && !isBroken || isLimit && !errors.Is(err, context.Canceled):
			l.fail(err)
		case err != nil:
			return err
		}
	}
}

// answer replies to one line. It returns io.EOF when asked to quit.
func (l *loop) answer(ctx context.Context, line string) error {
	if line = strings.TrimSpace(line); !l.flags.json && (line == "" || strings.HasPrefix(line, "//")) {
		return nil
	}
	actions, _, _ := l.run.Vocabulary()
	r, err := parseRequest(line, actions)
	switch {
	case err != nil:
		return err
	case r.Quit && l.flags.json:
		if err := printJSON(l.stdout, r); err != nil {
			return err
		}
		return io.EOF
	case r.Quit:
		return io.EOF
	case r.Help && l.flags.json:
		return printJSON(l.stdout, map[string]string{"help": runHelp})
	case r.Help:
		_, err := fmt.Fprintln(l.stdout, runHelp)
		return writing("standard output", err)
	}
	reply, err := await(ctx, waitForAnswer, func() (result.Result, error) { return l.carryOut(ctx, r) })
	if err != nil {
		return err
	}
	return l.print(reply)
}

func (l *loop) carryOut(ctx context.Context, r request) (result.Result, error) {
	switch {
	case r.Moves:
		return l.run.Moves(ctx)
	case r.Ask != "":
		return l.run.Ask(ctx, r.Ask)
	case r.Belief:
		return l.run.Belief(ctx)
	case r.Goal:
		return l.run.Goal(ctx)
	case r.Undo && l.waiting != "":
		return l.withdraw(ctx)
	case r.Undo:
		return l.run.Undo(ctx)
	case r.Do != "":
		return l.do(ctx, r.Do, r.Sensed)
	case l.waiting != "":
		return l.do(ctx, l.waiting, r.Sensed)
	}
	return nil, badLine("no action is waiting for what it sensed", "do the action first")
}

func (l *loop) do(ctx context.Context, action string, sensed []value) (result.Result, error) {
	step, err := l.run.Observe(ctx, action, seq.Map(sensed, func(v value) string { return string(v) })...)
	switch {
	case err != nil:
		return nil, err
	case step.Result == result.Undecided:
		l.waiting = step.Action
	case step.Result == result.Done || step.Action != l.waiting:
		l.waiting = ""
	}
	return step, nil
}

// withdraw undoes the action that is waiting, which has not yet changed the belief.
func (l *loop) withdraw(ctx context.Context) (result.Result, error) {
	now, err := l.run.Belief(ctx)
	if err != nil {
		return nil, err
	}
	undo := &result.Undo{Undone: l.waiting, Situation: *now, Before: *now}
	l.waiting = ""
	return undo, nil
}
