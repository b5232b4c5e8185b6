package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
)

// Plan checks that each action is a move whatever was sensed before, that no event can come before one, and that the
// goal is then known. After an action that picks an outcome, as ask(Ada)=true does, it follows only that one. Likewise
// if there are events among the actions, it takes them to be the only ones that happen.
func (t *Theory) Plan(ctx context.Context, actions []string, goal theory.Formula) error {
	start, err := t.startOnline(new(theory.Property))
	if err != nil {
		return err
	}
	s := &sequence{run: start.run, beliefs: []*belief{start}, isScenario: slices.ContainsFunc(actions, t.isEvent)}
	s.use(start.Names)
	for i, action := range actions {
		if err := s.take(ctx, action); err != nil {
			return atStep(i+1, err)
		}
	}
	for _, b := range s.beliefs {
		if err := b.reaches(goal); err != nil {
			return err
		}
	}
	return nil
}

// isEvent reports whether a step of a plan is an event.
func (t *Theory) isEvent(action string) bool {
	move, _, err := t.module.Step(action)
	return err == nil && move.Action.Kind == theory.Exogenous
}

// sequence is a plan that is being run.
type sequence struct {
	*run
	beliefs    []*belief // all that the agent may have by now
	isScenario bool
	lastName   int // the highest so far
}

func (s *sequence) use(objects []theory.Object) {
	for _, o := range objects {
		if o.Kind == theory.Named {
			s.lastName = max(s.lastName, o.Index)
		}
	}
}

func (s *sequence) take(ctx context.Context, action string) error {
	move, picked, err := s.module.Step(action)
	if err != nil {
		return errNoAction(action)
	}
	s.use(move.Args)
	var next []*belief
	for _, b := range s.beliefs {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		outcomes, err := s.outcomes(b, move, action)
		if err != nil {
			return err
		}
		for _, o := range outcomes {
			if picked == nil {
				next = addNew(next, s.withUnusedNames(o))
			} else if o, ok := o.sensing(describe.Strings(picked)); ok {
				next = addNew(next, o)
			}
		}
	}
	if next == nil {
		return invalidf("%s senses that in no world", action)
	}
	for _, b := range next {
		s.use(b.Sensed)
	}
	s.beliefs = next
	return nil
}

func (s *sequence) outcomes(b *belief, move theory.Move, action string) ([]*belief, error) {
	if !s.isScenario {
		if events := b.steps(property.AnyEvent); len(events) > 0 {
			return nil, invalidf("the event %s can come before %s, and the plan does not say what to do then", events[0], action)
		}
	}
	return b.do(move, action)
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

func atStep(step int, err error) error {
	if invalid, ok := errors.AsType[Invalid](err); ok {
		return Invalid(fmt.Sprintf("step %d: %s", step, invalid))
	}
	return err
}

// addNew appends a belief unless an equal one is there.
func addNew(beliefs []*belief, b *belief) []*belief {
	if slices.ContainsFunc(beliefs, b.equals) {
		return beliefs
	}
	return append(beliefs, b)
}

func (b *belief) equals(c *belief) bool { return reference.Equal(b.Belief, c.Belief) }

func (b *belief) reaches(goal theory.Formula) error {
	if err := b.semantics.Covers(goal); err != nil {
		return err
	}
	for _, w := range b.Worlds {
		if !reference.Holds(w, goal) {
			return invalidf("at the end the goal is not known: it is false in %s", describeWorld(w))
		}
	}
	return nil
}
