package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

const (
	maxRemainders     = 1024
	errManyRemainders = limit.Reached("the steps so far fit the program in more than 1,024 ways; give the line, or take the step that `next` gives")
)

// option is a ground action of the system, in one of the present states. Under a program, a move also says what is
// then left, and its arguments go on with the values that it picks.
type option struct {
	theory.Move
	from online.State
}

// step returns the option as a request would give it.
func (o option) step() step {
	if o.Action.Ends {
		return step{Move: theory.Move{Action: ending}}
	}
	return step{Move: o.Original(), line: o.Action.Line}
}

func (o option) isEvent() bool { return o.Action.Kind != theory.Plain }

// isControlled reports whether a step needs the leave of a program.
func (r *Run) isControlled(s step) bool { return r.view.control != nil && !s.isEvent() }

// options lists the moves and events of all the present states. The moves of a program are in its order.
func (r *Run) options(ctx context.Context) ([]option, error) {
	if r.now.options != nil {
		return r.now.options, nil
	}
	options := []option{}
	for _, s := range r.now.states {
		moves, err := r.now.agent.Moves(ctx, s, r.now.fresh, true)
		if err != nil {
			return nil, err
		}
		options = append(options, seq.Map(moves, func(m theory.Move) option { return option{Move: m, from: s} })...)
	}
	slices.SortStableFunc(options, func(a, b option) int { return a.Compare(b.Move) })
	r.now.options = options
	return options, nil
}

// ways returns the options that a step may be. Without a program there is one, which the system may still refuse.
func (r *Run) ways(ctx context.Context, s step) (ways []option, _ error) {
	if !r.isControlled(s) {
		return seq.Map(r.now.states, func(from online.State) option { return option{Move: s.Move, from: from} }), nil
	}
	if advised := r.now.advised; advised != nil {
		if way, fits := r.fit(*advised, s); fits {
			return []option{way}, nil
		}
	}
	options, err := r.options(ctx)
	for _, o := range options {
		if way, fits := r.fit(o, s); fits {
			ways = append(ways, way)
		}
	}
	return ways, err
}

// fit reports whether an option is a step, up to the choice of new names, and gives it those of the step.
func (r *Run) fit(o option, s step) (option, bool) {
	own := o.step()
	if own.Action != s.Action || s.line != 0 && s.line != own.line {
		return o, false
	}
	names := identity(o.from.Names())
	if !names.unify(own.Args, s.Args) {
		return o, false
	}
	o.Args = names.apply(o.Args, freshAfter(r.now.fresh, s.sensed))
	return o, true
}

// pickedOtherwise explains a step that has a new outside name where a listed option has a numbered one that was picked.
// The two cannot be made one: the run may have met the outside name since the pick, as another object, and dropped it.
func (r *Run) pickedOtherwise(s step, words lexicon) string {
	for _, o := range r.now.options {
		own := o.step()
		if own.Action != s.Action {
			continue
		}
		for _, pick := range r.picks(o.from) {
			name := pick.Args[0]
			i := slices.Index(own.Args, name)
			if i >= 0 && name.Kind == theory.Named && !isOutside(name) && isOutside(s.Args[i]) && !slices.Contains(o.from.Names(), s.Args[i]) {
				return fmt.Sprintf("`%s` was picked as %s at an earlier step, and cannot become %s; a pick takes an outside name only from the belief or from its first action",
					pick.Fluent.Name, name, words.value(s.Args[i]))
			}
		}
	}
	return ""
}

// remainders returns the distinct states to which a step leads, given the first and the other ways of taking it.
func (r *Run) remainders(ctx context.Context, first online.State, others []option, sensed []theory.Object) ([]online.State, error) {
	states := []online.State{first}
	for _, way := range others {
		s, err := r.now.agent.Observe(ctx, way.from, way.Move, sensed)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		if s != nil && !slices.ContainsFunc(states, func(t online.State) bool { return r.same(ctx)(s, t) }) {
			if states = append(states, s); len(states) > maxRemainders {
				return nil, errManyRemainders
			}
		}
	}
	return states, nil
}

// commonLine returns 0 if some options are of different lines.
func commonLine(options []option) int {
	line := options[0].step().line
	if slices.ContainsFunc(options, func(o option) bool { return o.step().line != line }) {
		return 0
	}
	return line
}

// picks returns the variables that are live in a state.
func (r *Run) picks(s online.State) []theory.Fact {
	_, variables, _ := r.view.control.Strip(r.now.agent.Belief(s))
	return variables
}

// standing says where the program is.
func (r *Run) standing(ctx context.Context) (*result.Standing, error) {
	now, err := r.Situation(ctx)
	if err != nil || now.Belief.Done {
		return &result.Standing{Done: true}, err
	}
	options, err := r.options(ctx)
	if err != nil {
		return nil, err
	}
	out, listed := new(result.Standing), map[result.Allowed]bool{}
	for _, o := range options {
		s := o.step()
		if allowed := (result.Allowed{Action: r.now.outside.spell(s.String()), Line: s.line}); !s.isEvent() && !listed[allowed] {
			out.Allows, listed[allowed] = append(out.Allows, allowed), true
		}
	}
	for i := 0; i < len(r.now.states) && out.Allows == nil; i++ {
		found, err := obstacles(ctx, r.view.control, r.now.agent, r.now.states[i])
		if err != nil {
			return nil, err
		}
		for _, o := range found {
			if o.Reason = r.now.outside.spell(o.Reason); !slices.Contains(out.Obstacles, o) {
				out.Obstacles = append(out.Obstacles, o)
			}
		}
	}
	return out, nil
}
