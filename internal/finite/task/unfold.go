package task

import (
	"context"
	"slices"

	"ken.example/ken/internal/support/components"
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
	u := unfolder{definitions: make([]*definition, len(t.Atoms)), known: map[situation]unfolding{}}
	u.meter = meter.New(ctx, meter.Options{Interval: 1 << 12, Limit: maxUnfolded, OverLimit: func() error { return ErrTooDeep }})
	if err := u.define(t.Axioms); err != nil {
		return nil, err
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
	known       map[situation]unfolding
}

type definition struct {
	body      *Formula
	recursion *recursion
	bit       uint64     // 0 after the first 64 of its recursion
	isOpen    bool       // it is being unfolded
	whole     *unfolding // what it comes to outside its recursion
}

// recursion is a strongly connected component of the definitions.
type recursion struct {
	size int
	open int    // how many are open
	bits uint64 // of those
}

// situation is all that an unfolding depends on, if each definition of its recursion has a bit. A dense recursion comes to
// one in many orders, so remembering it shows that the result is too large without the work of making it.
type situation struct {
	of   *definition
	open uint64
}

type unfolding struct {
	formula Formula
	price   int // of each use, in literals
}

// worthKeeping is the least price for which a situation is remembered.
const worthKeeping = 64

func (u *unfolder) define(axioms []Axiom) error {
	reads := make([][]Atom, len(u.definitions))
	for i, axiom := range axioms {
		u.definitions[axiom.Head] = &definition{body: &axioms[i].Body}
		axiom.Body.Each(func(l Literal) { reads[axiom.Head] = append(reads[axiom.Head], l.Atom()) })
	}
	edges := func(atom, i int) (int, bool) {
		if i == len(reads[atom]) {
			return 0, false
		}
		return int(reads[atom][i]), true
	}
	return components.Walk(u.meter.Context(), len(reads), edges, func(members []int32, _ bool) {
		if u.definitions[members[0]] != nil {
			r := &recursion{size: len(members)}
			for i, atom := range members {
				u.definitions[atom].recursion, u.definitions[atom].bit = r, 1<<i
			}
		}
	})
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
	r := d.recursion
	if !u.meter.Spend(1) || d.isOpen {
		return Const(false)
	} else if r.open == 0 {
		if d.whole == nil {
			d.whole = &unfolding{formula: u.expand(d)}
			d.whole.formula.Each(func(Literal) { d.whole.price++ })
		}
		u.meter.Add(d.whole.price)
		return d.whole.formula
	}
	here, spent := situation{of: d, open: r.bits}, u.meter.Spent()
	if known, ok := u.known[here]; ok {
		u.meter.Add(known.price)
		return known.formula
	}
	f := u.expand(d)
	if price := int(u.meter.Spent() - spent); price >= worthKeeping && r.size <= 64 {
		u.known[here] = unfolding{formula: f, price: price}
	}
	return f
}

// expand unfolds the body of a definition, which is open meanwhile.
func (u *unfolder) expand(d *definition) Formula {
	r, before := d.recursion, *d.recursion
	d.isOpen, r.open, r.bits = true, r.open+1, r.bits|d.bit
	u.depth++
	f := u.formula(d.body)
	u.depth--
	d.isOpen, *r = false, before
	return f
}
