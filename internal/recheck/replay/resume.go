package replay

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// Resume returns the theory in which plans and policies begin in the middle of the program: at its end if it is done,
// and otherwise at some point, whichever suits them, that has these variables.
func (t *Theory) Resume(picked []result.Picked, done bool) *Theory {
	resumed := *t
	resumed.resumed = &result.Belief{Picked: picked, Done: done}
	return &resumed
}

// fromSomeStart succeeds if the replay does from one of the beliefs at which a plan may begin. Otherwise it returns
// the first fault.
func (t *Theory) fromSomeStart(ctx context.Context, replay func(*belief) error) error {
	start, err := t.startOnline(&theory.Property{Program: t.program})
	if err != nil {
		return err
	} else if t.program == nil || t.resumed == nil {
		return replay(start)
	} else if t.resumed.Done {
		return replay(start.with(reference.Ended()))
	}
	var fault error = Invalid("no point of the program has those variables")
	isFirst := true
	for left := range reference.Remainders(t.program, t.resumedValues) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if !isLeft(left, *t.resumed) {
			continue
		} else if err := replay(start.with(left)); !isInvalid(err) {
			return err
		} else if isFirst {
			fault, isFirst = err, false
		}
	}
	return fault
}

func (t *Theory) resumedValues(v *theory.Variable) (values []theory.Object) {
	for _, p := range t.resumed.Picked {
		if o, ok := t.object(p.Object, v.Sort); ok && p.Variable == v.Name && !slices.Contains(values, o) {
			values = append(values, o)
		}
	}
	return values
}

// with returns a start at which something else is left of the program.
func (b *belief) with(left *reference.Remainder) *belief {
	at := reference.Point{Belief: reference.Split(b.Belief, left.Names()), Chosen: b.Chosen, Left: left}
	return &belief{run: b.run, Arrival: reference.Arrival{Point: at}}
}
