package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ken.example/ken"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

const runHelp = `moves           list the actions that are known to be executable, and the possible events
do ACTION       do one, or report an event, as in arrive(#1) or ask(Ada)=true; the word do may be left out
sensed VALUES   say what the action that is waiting sensed, as in true, #1 or 3,false; in PDDL also (not (held a))
ask FORMULA     say whether a first-order formula is known, or for which values of its free variables
tell FORMULA    add to what is known
plan [FORMULA]  plan from here, for the file's goal or this one
next            say what the last plan wants now, or else the program
end             end the program
belief          show what is known, and the alternatives
goal            say whether the goal is known
undo            take back the last step, or what was last told
save FILE       write the run to a file, for --resume
at LINE ACTION  do a move that comes from this line of the program
within 2s …     give a request a time limit
help            show this list
quit            end the run`

func (a *app) runCommand() *cobra.Command {
	var resume string
	var cyclic bool
	command := &cobra.Command{
		Use:   "run FILE | DOMAIN PROBLEM",
		Short: "Act step by step, at a prompt or on a pipe",
		Long: "Act step by step, at a prompt or on a pipe. Each line of input is one of:\n\n" + runHelp + `

With --json, each line gets one line of JSON in reply, and may itself be JSON.`,
		Example: `  ken run admissions.ken
  ken run admissions.ken --resume monday.json
  ken run domain.pddl problem.pddl
  echo '{"do": "ask(Ada)", "sensed": [true]}' | ken run admissions.ken --json`,
		Args: takesModel,
		RunE: a.action(func(ctx context.Context, args []string, limits ken.Limits) error {
			model, err := a.loadModel(ctx, limits, args)
			if err != nil {
				return err
			}
			run, err := await(ctx, waitForAnswer, func() (*ken.Run, error) { return begin(ctx, model, resume, limits) })
			if err != nil {
				return err
			}
			l := &loop{app: a, run: run, files: args, cyclic: cyclic}
			if a.flags.json || !isTerminal(a.stdin) || !isTerminal(a.stdout) {
				return l.serve(ctx, pipeLines(a.stdin))
			}
			return l.converse(ctx)
		}),
	}
	a.theoryFlags.define(command)
	command.Flags().BoolVar(&cyclic, "cyclic", false, "allow every plan of the run to be a policy that retries")
	command.Flags().StringVar(&resume, "resume", "", "go on with the run that was saved in this `file`")
	return command
}

// loop answers the requests of one run.
type loop struct {
	*app
	run     *ken.Run
	files   []string // of the model
	cyclic  bool
	waiting string // the action that waits for what it sensed
	line    int    // that was given with it
	isEvent bool   // whether it is one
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
		reason, isLimit := ken.LimitReached(err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case isLimit && l.flags.json && !errors.Is(err, context.Canceled):
			nameFlags(&reason)
			if err := printJSON(l.stdout, stoppedReport{errorReport{ken.InputErrors{{Message: "stopped: " + reason}}}, reason}); err != nil {
				return err
			}
		case isInput && !isBroken || isLimit && !errors.Is(err, context.Canceled):
			l.fail(err)
		case err != nil:
			return err
		}
	}
}

// stoppedReport is the reply to a request that has met a limit.
type stoppedReport struct {
	errorReport
	Stopped string `json:"stopped"`
}

// answer replies to one line. It returns io.EOF when asked to quit.
func (l *loop) answer(ctx context.Context, line string) error {
	if line = strings.TrimSpace(line); !l.flags.json && (line == "" || strings.HasPrefix(line, "//")) {
		return nil
	}
	actions, _, _ := l.run.Vocabulary()
	r, err := parseRequest(line, actions)
	if l.waiting != "" && strings.HasPrefix(line, "(") {
		if _, _, noAction := l.run.Identify(line); noAction != nil {
			r = parseSensed(line) // literals of PDDL
		}
	}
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
	timed := ctx
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeoutCause(ctx, time.Duration(r.Timeout), limit.Reached(fmt.Sprintf("the request took more than its %v", time.Duration(r.Timeout))))
		defer cancel()
	}
	// Only the end of the whole run may leave the work behind, since the next request needs the run to itself.
	reply, err := await(ctx, waitForAnswer, func() (result.Result, error) { return l.carryOut(timed, r) })
	if err != nil {
		return err
	}
	return l.print(reply)
}

func (l *loop) carryOut(ctx context.Context, r request) (result.Result, error) {
	if err := l.checkWaiting(r); err != nil {
		return nil, err
	}
	switch {
	case r.Moves:
		return l.run.Moves(ctx)
	case r.Ask != "":
		return l.run.Ask(ctx, r.Ask)
	case r.Tell != "":
		return l.run.Tell(ctx, r.Tell)
	case r.Plan.isAsked:
		return l.run.Plan(ctx, ken.RunPlanOptions{Goal: r.Plan.goal, Optimal: r.Optimal, Cyclic: r.Cyclic || l.cyclic})
	case r.Next:
		return l.run.Next(ctx)
	case r.Save != "":
		return l.save(ctx, r.Save)
	case r.Belief:
		return l.run.Belief(ctx)
	case r.Goal:
		return l.run.Goal(ctx)
	case r.Undo && l.waiting != "":
		return l.withdraw(ctx)
	case r.Undo:
		return l.run.Undo(ctx)
	case r.Do != "":
		return l.do(ctx, r.Do, r.Line, r.Sensed)
	case l.waiting != "":
		return l.do(ctx, l.waiting, l.line, r.Sensed)
	}
	return nil, badLine("no action is waiting for what it sensed", "do the action first")
}

func (l *loop) do(ctx context.Context, action string, line int, sensed []value) (result.Result, error) {
	step, err := l.run.ObserveAt(ctx, line, action, seq.Map(sensed, func(v value) string { return string(v) })...)
	switch {
	case err != nil:
		return nil, err
	case step.Result == result.Undecided:
		l.waiting, l.line, l.isEvent = step.Action, line, step.Event
	case step.Result == result.Done || step.Action != l.waiting:
		l.waiting = ""
	}
	return step, nil
}

// checkWaiting refuses a request that would go on as if the waiting action had not happened. Only a move may take the
// place of a move, which the agent is free to think better of.
func (l *loop) checkWaiting(r request) error {
	if l.waiting == "" {
		return nil
	}
	overtakes := r.Tell != "" || r.Plan.isAsked || r.Next || r.Save != ""
	if r.Do != "" {
		action, isEvent, err := l.run.Identify(r.Do)
		if err != nil {
			return err
		}
		overtakes = action != l.waiting && (isEvent || l.isEvent)
	}
	if overtakes {
		return badLine(l.waiting+" is waiting for what it sensed", "give the value first, with `sensed`, or `undo` the action")
	}
	return nil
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
