package task

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// maxUnfolded bounds the literals that unfolding reads or puts in the place of derived atoms.
const maxUnfolded = 1 << 23

// ErrTooDeep is the error of Unfolded past that bound.
const ErrTooDeep = limit.TooLarge("the definitions of the derived facts unfold to more than 8,388,608 literals")

// Unfolded returns an equivalent task with no axioms, in which each derived atom is replaced by its definition. Actions
// and the other atoms keep their numbers. Recursion may take exponential room (Thiébaux, Hoffmann and Nebel, "In defense
// of PDDL axioms", AIJ 2005), so it can fail with ErrTooDeep.
func (t *Task) Unfolded(ctx context.Context) (*Task, error) {
	if len(t.Axioms) == 0 {
		return t, nil
	}
	u := unfolder{definitions: make([]*definition, len(t.Atoms))}
	u.meter = meter.New(ctx, meter.Options{Interval: 1 << 12, Limit: maxUnfolded, OverLimit: func() error { return ErrTooDeep }})
	for i := range t.Axioms {
		u.definitions[t.Axioms[i].Head] = &definition{body: &t.Axioms[i].Body}
	}
	plain := *t
	plain.Axioms, plain.Goal, plain.Actions = nil, u.formula(&t.Goal), slices.Clone(t.Actions)
	for last := len(t.Atoms) - 1; last >= 0 && u.definitions[last] != nil; last-- {
		plain.Atoms = plain.Atoms[:last]
	}
	for i := range plain.Actions {
		a := &plain.Actions[i]
		a.Pre, a.Effects, a.Senses = u.formula(&a.Pre), slices.Clone(a.Effects), slices.Clone(a.Senses)
		for j := range a.Effects {
			a.Effects[j].Cond = u.formula(&a.Effects[j].Cond)
		}
		a.Effects = slices.DeleteFunc(a.Effects, func(e Effect) bool { return e.Cond.IsFalse() })
		for j := range a.Senses {
			a.Senses[j].Formula = u.formula(&a.Senses[j].Formula)
		}
	}
	if !u.meter.Poll() {
		return nil, u.meter.Err()
	}
	return &plain, nil
}

type unfolder struct {
	meter       meter.Meter
	definitions []*definition // by atom
	depth       int           // how many definitions are being unfolded
	outermost   int           // the least depth of one that the present one has met again
}

type definition struct {
	body     *Formula
	depth    int      // from 1, while it is being unfolded
	unfolded *Formula // once it is known in any context
	size     int
}

func (u *unfolder) formula(f *Formula) Formula {
	return f.Map(func(l Literal) Formula {
		d := u.definitions[l.Atom()]
		if d == nil {
			u.meter.Add(min(u.depth, 1))
			return l.Formula()
		} else if l.Value() {
			return u.unfold(d)
		}
		return new(u.unfold(d)).Not()
	})
}

// unfold takes an atom to be false inside its own definition, since no shortest proof of it uses it.
func (u *unfolder) unfold(d *definition) Formula {
	switch {
	case !u.meter.Spend(1 + d.size):
		return Const(false)
	case d.unfolded != nil:
		return *d.unfolded
	case d.depth > 0:
		u.outermost = min(u.outermost, d.depth)
		return Const(false)
	}
	before := u.outermost
	u.depth++
	d.depth, u.outermost = u.depth, math.MaxInt
	f := u.formula(d.body)
	if u.outermost >= d.depth {
		d.unfolded = &f
		f.Each(func(Literal) { d.size++ })
		u.meter.Add(d.size)
	}
	u.depth--
	d.depth, u.outermost = 0, min(before, u.outermost)
	return f
}
