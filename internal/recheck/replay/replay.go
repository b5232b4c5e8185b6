// Package replay checks what Ken has found, before it is printed and again for `ken replay`. It trusts
// nothing of the engines, and nothing of the evidence but the claims that it lists as not shown. Every
// check returns nil, an Invalid that says what is wrong, or the error of a limit.
//
// Evidence is a small graph of beliefs and steps. Its steps are taken anew (walk.go), and the property is
// model-checked (verdict.go) on the part of the true graph that they reveal (seen.go). That works for any agent that
// is a State: a theory, run by package reference (theory.go, belief.go, naming.go), or a memory-bounded
// reasoner, whose rules are applied here (reasoner.go). A theory's beliefs are listed or bundled (form.go), and either
// way compared with what is shown of them (described.go, facts.go). Plans and policies are run on beliefs (plan.go, policy.go),
// after a look at their branches alone (outline.go), and world by world if they retry (cyclic.go). Derivations are run
// on a table of the formulas held (derivation.go).
// Under a program a step may fit several remainders (program.go), and each is tried (guess.go).
// Evidence that has passed can be given notes on what its steps do not show (explain.go, lasso.go).
//
// A saved result is read from JSON (saved.go), or from a printed plan (text.go) or policy (policytext.go).
// A Report has a line for each of its claims, or lists the claim as not checked (report.go), as it does source lines
// that have moved (lines.go). A claim about all plans or all states has no evidence, so the caller searches again, and
// the answers are compared (search.go).
package replay

import (
	"context"
	"errors"
	"fmt"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/result"
)

// State is a state of an agent under the plain semantics.
type State interface {
	// Number is equal for states that are the same up to renaming. Numbers count up from 0.
	Number() int
	// Is reports whether the state is the belief described.
	Is(result.Belief) bool
	// As returns an outcome under the names that a branch of evidence gives it, if it is the belief described and
	// was reached by sensing what the branch says.
	As(branch result.Outcome, described result.Belief) (State, bool)
	// Do returns all the outcomes of an action, or an Invalid if it is no move or event.
	Do(action string) ([]State, error)
	// Moves lists the moves and events that match a pattern, which may be property.AnyMove or property.AnyEvent.
	Moves(pattern int) []string
	// Matches reports whether a move is an instance of one of the property's patterns.
	Matches(action string, pattern int) bool
	// Enabled reports whether one of those patterns is enabled.
	Enabled(pattern int) bool
	// Atom is the value of one of the property's atoms.
	Atom(index int) property.Truth
	// Decides reports whether the state has the world, and that is a witness of possible(φ) or a counterexample
	// to holds(φ). The world lists only the facts that the described belief does not know.
	Decides(described result.Belief, world []string, atom int) bool
}

// Invalid is the error that says what is wrong with evidence.
type Invalid string

func (e Invalid) Error() string { return string(e) }

func invalidf(format string, args ...any) error { return Invalid(fmt.Sprintf(format, args...)) }

// OwnFault turns an Invalid into the report that evidence of Ken's own has failed its replay.
func OwnFault(what string, err error) error {
	if invalid, ok := errors.AsType[Invalid](err); ok {
		return fmt.Errorf("%s fails its self-check: %s", what, string(invalid))
	}
	return err
}

// RunUntilCancelled runs a replay, but returns as soon as the context ends. The plain semantics polls the
// context only now and then, and its answers after that are meaningless, so they are discarded.
func RunUntilCancelled(ctx context.Context, replay func() error) error {
	_, err := parallel.Await(ctx, func() (struct{}, error) { return struct{}{}, replay() })
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
