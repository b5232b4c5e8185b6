package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// MaxUndo is how many steps a Run can take back.
const MaxUndo = 1000

// Run is an online execution, as in IndiGolog (De Giacomo, Lespérance, Levesque and Sardina, "IndiGolog: a high-level
// programming language for embedded reasoning agents", 2009). It serves one goroutine, and a call that fails changes
// nothing.
//
// It takes steps (run_do.go), which a program may limit (run_program.go) and whose outcomes literals may pick
// (run_literals.go), and is told formulas (run_tell.go); what contradicts the belief is explained (run_clash.go,
// run_refute.go). It answers questions (run_ask.go), plans (run_plan.go, origin.go), follows the policy (run_policy.go) or the
// program (run_next.go), and can be saved (run_save.go, run_resume.go). Objects may have the outside world's names
// (run_names.go). Beliefs are listed until one is large, and then factored (run_track.go).
type Run struct {
	model  *Model
	view   view
	limits limit.Limits
	now    moment
	shown  *result.Situation // of now, once it has been described
	past   []moment
	aim    *aim // of the policy that Next follows, if there is one

	trackers []*tracker
	narrator narrator
	misfires misfires
}

// moment is a point of a run. Its maps and slices are never changed, so moments share them.
type moment struct {
	*tracker
	// states has one for each remainder of the program that the steps so far fit. They agree on what is known.
	states  []online.State
	steps   int
	last    string // the step that led here
	fresh   int    // above every numbered name used so far
	outside lexicon

	cursor  *cursor             // nil if there is no policy, or it is spoiled
	waiting map[requirement]int // since which step
	options []option            // of the program, once they have been listed
	advised *option             // by Next
}

// Start begins a run at the initial belief.
func (m *Model) Start(ctx context.Context, limits limit.Limits) (*Run, error) {
	r := m.newRun(limits)
	if err := r.adapt(ctx, func() (err error) {
		r.now.states, err = r.now.agent.Starts(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	return r, nil
}

// newRun returns a run that has no tracker or state yet.
func (m *Model) newRun(limits limit.Limits) *Run {
	return &Run{model: m, view: view{kept: m.Theory.AllFluents(), program: m.program}, limits: limits, now: moment{fresh: 1}}
}

func badRequest(hint, format string, args ...any) error {
	return source.Pos{}.Errorf(format, args...).WithHint(hint).Alone()
}

// failure words an error of the engine in a request that has some outside names.
func failure(ctx context.Context, words lexicon, err error) error {
	if clash, ok := errors.AsType[*online.SortError](err); ok {
		hint := "use another number"
		if isOutside(clash.Now) {
			hint = "use another name"
		}
		return badRequest(hint, "%s", words.spell(clash.Error()))
	}
	return limit.Cause(ctx, err)
}

// same compares beliefs. Two that it cannot compare count as different.
func (r *Run) same(ctx context.Context) func(s, t online.State) bool {
	return func(s, t online.State) bool {
		isSame, err := r.now.agent.Same(ctx, s, t)
		return isSame && err == nil
	}
}

// state returns one that says what is known.
func (at *moment) state() online.State { return at.states[0] }

// names lists those of all the states.
func (at *moment) names() []theory.Object {
	names := slices.Concat(seq.Map(at.states, online.State.Names)...)
	slices.SortFunc(names, theory.Object.Compare)
	return slices.Compact(names)
}

// after returns the moment with some states, to which a request has led that used some objects. What concerns a name
// that the states and the policy have dropped goes with it.
func (at *moment) after(states []online.State, c *cursor, words lexicon, used ...theory.Object) moment {
	next := moment{tracker: at.tracker, states: states, steps: at.steps, cursor: c, waiting: maps.Clone(at.waiting)}
	names := next.names()
	maps.DeleteFunc(next.waiting, func(q requirement, _ int) bool { return !q.isAbout(names) })
	if c != nil {
		names = slices.AppendSeq(names, maps.Values(c.names))
	}
	next.fresh, next.outside = freshAfter(at.fresh, used, names), words.only(names)
	return next
}

// advance makes a moment the present one.
func (r *Run) advance(ctx context.Context, next moment) error {
	shown, err := r.situation(ctx, &next)
	if err != nil {
		return err
	}
	if len(r.past) == MaxUndo {
		r.past[0], r.past = moment{}, r.past[1:]
	}
	r.now.options = nil
	r.past, r.now, r.shown = append(r.past, r.now), next, shown
	return nil
}

// Undo takes back the last step, or what was last told.
func (r *Run) Undo(ctx context.Context) (*result.Undo, error) {
	if len(r.past) == 0 {
		hint := ""
		if r.now.steps > 0 {
			hint = fmt.Sprintf("only the last %d steps are kept, and none is saved", MaxUndo)
		}
		return nil, badRequest(hint, "there is no step to undo")
	}
	last := len(r.past) - 1
	before, err := r.Situation(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := r.situation(ctx, &r.past[last])
	if err != nil {
		return nil, err
	}
	undo := &result.Undo{Undone: r.now.last, Situation: *shown, Before: before}
	r.now, r.shown = r.past[last], shown
	r.past = slices.Delete(r.past, last, last+1)
	return undo, nil
}

// Situation describes the present belief.
func (r *Run) Situation(ctx context.Context) (_ result.Situation, err error) {
	if r.shown == nil {
		if r.shown, err = r.situation(ctx, &r.now); err != nil {
			return result.Situation{}, err
		}
	}
	return *r.shown, nil
}

func (r *Run) situation(ctx context.Context, at *moment) (*result.Situation, error) {
	b, picks, done := r.view.control.Strip(at.agent.Belief(at.state()))
	s := &result.Situation{Steps: at.steps}
	s.SetWorlds(at.state().Worlds())
	s.Belief, s.Facts, s.Unsure = r.narrator.belief(b, at.outside)
	for _, other := range at.states[1:] {
		_, its, _ := r.view.control.Strip(at.agent.Belief(other))
		picks = slices.DeleteFunc(picks, func(p theory.Fact) bool { return !slices.ContainsFunc(its, p.Equal) })
		s.Remainders = len(at.states)
	}
	s.Belief.Picked, s.Belief.Done = at.outside.picked(picks), done
	if goal := r.model.Theory.Goal; goal != nil {
		answer, err := at.inquire(at.state()).query(ctx, goal)
		if err != nil {
			return nil, limit.Cause(ctx, err)
		}
		s.Goal = answer.Known
	}
	return s, nil
}

// warnings returns those of the misfires that have been met since it was last called.
func (r *Run) warnings() []result.Warning {
	for _, t := range r.trackers {
		r.misfires.note(t.system)
	}
	return r.misfires.warnings()
}

// Vocabulary lists the words that requests can use.
func (r *Run) Vocabulary() (actions, objects, fluents []string) {
	t := r.model.Theory
	for _, a := range t.Actions {
		if a.Kind != theory.Hidden {
			actions = append(actions, a.Name)
		}
	}
	for _, sort := range t.Sorts {
		for _, c := range sort.Constants {
			objects = append(objects, c.Name)
		}
	}
	names := seq.Map(describe.Strings(r.now.names()), r.now.outside.spell)
	return actions, append(objects, names...), r.model.fluentNames(t.AllFluents())
}
