package agent

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Next says what the last policy wants now or, if there is none, the program. It takes no step.
func (r *Run) Next(ctx context.Context) (out *result.Next, err error) {
	switch {
	case r.aim != nil:
		out, err = r.nextOfPolicy(ctx)
	case r.view.control != nil:
		out, err = serve(ctx, r, r.nextOfProgram)
	default:
		err = badRequest("ask for a `plan` first, or run under a program", "there is no policy or program to follow")
	}
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	out.Warnings = append(out.Warnings, r.warnings()...)
	return out, nil
}

// advise puts a step into a reply.
func (r *Run) advise(out *result.Next, s step) {
	out.Advice, out.Action, out.Line = result.Act, r.now.outside.spell(r.model.spellMove(s.Move)), s.line
	out.Senses, out.New = senses(s.Action), r.newNames(s.Args)
	if !s.Action.Ends {
		out.Call = &result.Call{Name: r.model.spellName(s.Action.Name), Args: r.now.outside.values(s.Args)}
		for i, arg := range out.Call.Args {
			out.Call.Args[i].Word = r.model.spellName(arg.Word)
		}
	}
}

func (r *Run) nextOfProgram(ctx context.Context) (*result.Next, error) {
	options, err := r.options(ctx)
	if err != nil {
		return nil, err
	}
	out := new(result.Next)
	if moves := slices.DeleteFunc(slices.Clone(options), option.isEvent); len(moves) > 0 {
		r.now.advised = new(r.schedule(moves))
		r.advise(out, r.now.advised.step())
		return out, nil
	}
	standing, err := r.standing(ctx)
	switch {
	case err != nil:
		return nil, err
	case standing.Done:
		out.Advice = result.Finished
	case len(options) > 0:
		var isStuck bool
		err := r.adapt(ctx, func() (err error) {
			isStuck, err = r.staysBlocked(ctx)
			return err
		})
		_, err = limit.Stop(ctx, err) // a limit of size ends only the search
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		if out.Advice = result.Wait; isStuck {
			out.Advice, out.Reason = result.Stuck, "the program has no move, and no events lead to one"
		}
	default:
		out.Advice = result.Stuck
	}
	out.Obstacles = standing.Obstacles
	return out, nil
}

// maxLookahead is how many outcomes of events staysBlocked tries. One with n times the present worlds counts as n.
const maxLookahead = 1000

// staysBlocked reports whether a breadth-first search has met every belief that events lead to, and none has a move.
func (r *Run) staysBlocked(ctx context.Context) (bool, error) {
	var queue []option
	seen := map[string]bool{}
	isBlocked := func(s online.State) (bool, error) {
		key, _ := r.now.agent.Key(s)
		if seen[string(key)] {
			return true, nil
		}
		seen[string(key)] = true
		moves, err := r.now.agent.Moves(ctx, s, freshAfter(r.now.fresh, s.Names()), false)
		options := seq.Map(moves, func(m theory.Move) option { return option{Move: m, from: s} })
		queue = append(queue, options...)
		return !slices.ContainsFunc(options, func(o option) bool { return !o.isEvent() }), cmp.Or(err, context.Cause(ctx))
	}
	for _, s := range r.now.states {
		if blocked, err := isBlocked(s); !blocked || err != nil {
			return false, err
		}
	}
	for tried := 0.0; len(queue) > 0; queue = queue[1:] {
		outcomes, err := r.now.agent.Do(ctx, queue[0].from, queue[0].Move, r.now.fresh)
		if err != nil {
			return false, err
		}
		for _, o := range outcomes {
			times, _ := new(big.Int).Quo(o.State.Worlds(), r.now.state().Worlds()).Float64()
			if tried += max(1, times); tried > maxLookahead {
				return false, nil
			} else if blocked, err := isBlocked(o.State); !blocked || err != nil {
				return false, err
			}
		}
	}
	return true, context.Cause(ctx)
}

// schedule returns the first move that serves the requirement that has waited longest or, if none serves any, the first.
//
// A requirement waits from when it is found enabled until it is served, even if it is disabled in between. Only
// finitely many are ahead of it, and each goes to the back when it is served. So the run is strongly fair to all.
func (r *Run) schedule(moves []option) option {
	waiting := map[requirement]int{}
	maps.Copy(waiting, r.now.waiting)
	best, earliest := moves[0], r.now.steps+1
	for _, o := range moves {
		for _, q := range r.requirements(o.step().Move) {
			if _, waits := waiting[q]; !waits {
				waiting[q] = r.now.steps
			}
			if waiting[q] < earliest {
				best, earliest = o, waiting[q]
			}
		}
	}
	r.now.waiting = waiting
	return best
}

// requirement is one of fairness to the agent's moves.
type requirement struct {
	fairness int    // a place in the theory's
	values   string // of the variables in its pattern, as the engine spells them, with spaces between
}

// isAbout reports whether the requirement has no names but some.
func (q requirement) isAbout(names []theory.Object) bool {
	for value := range strings.FieldsSeq(q.values) {
		index, isName := indexOf(value)
		if isName && !slices.ContainsFunc(names, func(o theory.Object) bool { return o.Index == index }) {
			return false
		}
	}
	return true
}

// requirements lists those that a move serves.
func (r *Run) requirements(move theory.Move) (served []requirement) {
	for i, f := range r.model.Theory.Fairness {
		if values, ok := match(f.Pattern, move); ok {
			served = append(served, requirement{fairness: i, values: strings.Join(values, " ")})
		}
	}
	return served
}

// match reports whether a move is an instance of a pattern, and spells the values that its variables then have.
func match(p theory.Pattern, move theory.Move) (values []string, _ bool) {
	if p.Action != move.Action {
		return nil, false
	}
	for i, arg := range p.Args {
		if arg == nil {
			continue
		}
		want, isLiteral := theory.Literal(arg)
		if !isLiteral {
			want = move.Args[slices.Index(p.Args, arg)]
			values = append(values, want.String())
		}
		if move.Args[i] != want || !isLiteral && !theory.SortOf(arg).Has(want) {
			return nil, false
		}
	}
	return values, true
}
