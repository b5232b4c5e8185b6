package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
)

// Plan checks that each action is a move whatever was sensed before, that no event can come before one, and that the
// goal is then known. After an action that picks an outcome, as ask(Ada)=true does, it follows only that one. Likewise
// if there are events among the actions, it takes them to be the only ones that happen.
//
// A program must allow each move, by a `do` on its line if that is given and not 0, and then be able to end.
func (t *Theory) Plan(ctx context.Context, actions []string, goal theory.Formula, lines ...int) error {
	if len(lines) == 0 {
		lines = make([]int, len(actions))
	} else if len(lines) != len(actions) {
		return invalidf("it has %s, and %s", plural.Count(len(actions), "step"), plural.Count(len(lines), "line"))
	}
	return t.fromSomeStart(ctx, func(start *belief) error {
		s := &sequence{run: start.run, guesses: guesses{isForced: t.program == nil}, isScenario: slices.ContainsFunc(actions, t.isEvent)}
		s.spell(start.Names)
		s.reach(start)
		s.mentionedAfter = make([][]int, len(actions))
		for i := len(actions) - 1; i > 0 && !s.isForced; i-- {
			s.mentionedAfter[i-1] = slices.Compact(slices.Sorted(slices.Values(append(mentionedIn(actions[i:i+1]), s.mentionedAfter[i]...))))
		}
		for i, action := range actions {
			if err := s.take(ctx, action, lines[i]); err != nil {
				return err
			}
		}
		return s.finish(goal)
	})
}

// isEvent reports whether a step of a plan is an event.
func (t *Theory) isEvent(action string) bool {
	move, _, err := t.module.Step(action)
	return err == nil && move.Action.Kind == theory.Exogenous
}

// sequence is a plan that is being run.
type sequence struct {
	*run
	guesses
	steps          int       // taken so far
	beliefs        []guessed // all that the agent may have by now
	isScenario     bool
	lastName       int             // the highest so far
	spelt          []theory.Object // the names at the start and in the steps so far
	mentionedAfter [][]int         // by step, under a program: the names in later ones
}

// guessed is a belief with the number of its guess.
type guessed struct {
	*belief
	guess int
}

func (s *sequence) use(objects []theory.Object) {
	for _, o := range objects {
		if o.Kind == theory.Named {
			s.lastName = max(s.lastName, o.Index)
		}
	}
}

// spell notes objects that the plan names. Even once the agent has forgotten one, no unknown individual is sure to be it.
func (s *sequence) spell(objects []theory.Object) {
	s.use(objects)
	for _, o := range objects {
		if o.Kind == theory.Named && !slices.Contains(s.spelt, o) {
			s.spelt = append(s.spelt, o)
		}
	}
}

// reach adds a belief unless an equal one is there, and returns its guess.
func (s *sequence) reach(b *belief) int {
	if i := slices.IndexFunc(s.beliefs, func(other guessed) bool { return b.equals(other.belief) }); i >= 0 {
		return s.beliefs[i].guess
	}
	s.beliefs = append(s.beliefs, guessed{belief: b, guess: s.add(s.steps)})
	return len(s.list) - 1
}

func (s *sequence) take(ctx context.Context, action string, line int) error {
	before, isTaken := s.beliefs, false
	s.steps, s.beliefs = s.steps+1, nil
	move, picked, err := s.module.Step(action)
	if err != nil && before != nil {
		return AtStep(s.steps, errNoAction(action))
	}
	s.spell(move.Args)
	for _, b := range before {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		ways, err := s.ways(b.belief, move, picked, action, line)
		if err == nil {
			s.need(b.guess, ways...)
			isTaken = true
		} else if err := s.note(b.guess, AtStep(s.steps, err)); err != nil {
			return err
		}
	}
	if isTaken && s.beliefs == nil {
		return s.note(s.add(s.steps), AtStep(s.steps, invalidf("%s senses that in no world", action)))
	}
	for _, b := range s.beliefs {
		if s.use(b.Sensed); picked != nil {
			s.spell(b.Sensed)
		}
	}
	return nil
}

// ways takes a step from one belief, to the outcome that is picked or, if that is nil, to all.
func (s *sequence) ways(b *belief, move theory.Move, picked []theory.Object, action string, line int) ([]way, error) {
	if !s.isScenario {
		if err := b.isUndisturbed(action); err != nil {
			return nil, err
		}
	}
	steps, err := b.fitting(move, line, s.mentionedAfter[s.steps-1])
	if err != nil {
		return nil, err
	}
	return eachWay(steps, func(step reference.Step) (w way, err error) {
		outcomes, err := b.do(step, action)
		for _, o := range outcomes {
			if picked == nil {
				w = append(w, s.reachNamed(o))
			} else if o, ok := o.sensing(describe.Strings(picked)); ok {
				w = append(w, s.reach(o))
			}
		}
		return w, err
	})
}

// isUndisturbed fails if an event is possible before what a plan has next.
func (b *belief) isUndisturbed(next string) error {
	if events := b.steps(property.AnyEvent); len(events) > 0 {
		return invalidf("the event %s can come before %s, and the plan does not say what to do then", events[0], next)
	}
	return nil
}

// reachNamed is reach for an outcome whose new names the plan does not spell. A program's picks take numbers that the
// plan need not show, so under one any numbers will do that it has not yet spelt.
func (s *sequence) reachNamed(o *belief) int {
	if s.isForced {
		return s.reach(s.withUnusedNames(o))
	}
	learnt := slices.DeleteFunc(slices.Clone(o.Sensed), func(name theory.Object) bool { return !o.isNew(name) })
	slices.SortFunc(learnt, theory.Object.Compare)
	ways := seq.Map(namings(slices.Compact(learnt), slices.Concat(o.via.old, s.spelt), s.mentionedAfter[s.steps-1]), func(names reference.Renaming) way {
		return way{s.reach(o.withSensedNames(names))}
	})
	choice := s.add(s.steps)
	s.need(choice, ways...)
	return choice
}

// finish checks the last beliefs. One of them must be reached: a guess under which a picked outcome never comes has no
// fault, and shows nothing.
func (s *sequence) finish(goal theory.Formula) error {
	for _, b := range s.beliefs {
		if err := s.note(b.guess, b.finishes(goal, s.isScenario)); err != nil {
			return err
		}
	}
	if s.spreadFaults(); s.list[0].fault != nil {
		return s.list[0].fault
	}
	reached := s.reachable(0)
	if slices.ContainsFunc(s.beliefs, func(b guessed) bool { return slices.Contains(reached, b.guess) }) {
		return nil
	}
	var fault error = Invalid("the outcomes that it picks never all come about")
	for _, at := range s.list { // the last is of the latest step
		fault = cmp.Or(at.fault, fault)
	}
	return fault
}

// withUnusedNames numbers the new names that an outcome sensed on from the highest so far, as Ken does in its plans.
func (s *sequence) withUnusedNames(o *belief) *belief {
	names := reference.Renaming{}
	for _, name := range o.Sensed {
		if _, isNamed := names[name]; o.isNew(name) && !isNamed {
			names[name] = theory.Object{Sort: name.Sort, Kind: theory.Named, Index: s.lastName + 1 + len(names)}
		}
	}
	return o.withSensedNames(names)
}

// AtStep says of an Invalid which step is at fault.
func AtStep(step int, err error) error {
	if invalid, ok := errors.AsType[Invalid](err); ok {
		return Invalid(fmt.Sprintf("step %d: %s", step, invalid))
	}
	return err
}

func (b *belief) equals(c *belief) bool {
	return b.Left.Equal(c.Left) && reference.Equal(b.Belief, c.Belief)
}

func (b *belief) reaches(goal theory.Formula) error {
	if err := b.semantics.Covers(goal); err != nil {
		return err
	}
	if w, found := b.semantics.Find(b.Belief, reference.Test{Formula: goal}, false); found {
		return invalidf("at the end the goal is not known: it is false in %s", describeWorld(w))
	}
	return nil
}
