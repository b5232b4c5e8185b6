package reference

import (
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Duty is a requirement of fairness, with a value for each of its variables. It is due where its pattern is enabled,
// and fulfilled by a step that matches.
type Duty struct {
	Requirement     int             // in Theory.Fairness
	Values          []theory.Object // in the order of VariablesOf
	Strong, OfEvent bool
}

// Equal reports whether d and e are the same duty.
func (d Duty) Equal(e Duty) bool {
	return d.Requirement == e.Requirement && slices.Equal(d.Values, e.Values)
}

// In reports whether the duty is among some.
func (d Duty) In(duties []Duty) bool { return slices.ContainsFunc(duties, d.Equal) }

// Carried returns the duty under the names that a step gives its objects. If one of them is not carried, it has left
// the state. It need never return, so that ends the duty. A nil Renaming carries every object.
func (d Duty) Carried(carry Renaming) (next Duty, lasts bool) {
	if carry == nil {
		return d, true
	}
	for _, o := range d.Values {
		if _, isCarried := carry[o]; o.Kind == theory.Named && !isCarried {
			return d, false
		}
	}
	d.Values = carry.Apply(d.Values)
	return d, true
}

// Fairness yields the requirements that count, with their numbers. Those of hidden actions do so only offline.
func (v *View) Fairness() iter.Seq2[int, theory.Fairness] {
	return func(yield func(int, theory.Fairness) bool) {
		for i, f := range v.theory.Fairness {
			if (v.Property.Offline || f.Pattern.Action.Kind != theory.Hidden) && !yield(i, f) {
				return
			}
		}
	}
}

// VariablesOf lists those of a pattern, once each.
func VariablesOf(p theory.Pattern) (variables []*theory.Variable) {
	for _, arg := range p.Args {
		if x, ok := arg.(*theory.Variable); ok && !slices.Contains(variables, x) {
			variables = append(variables, x)
		}
	}
	return variables
}

// Fulfils lists the duties that a step matches.
func (v *View) Fulfils(m theory.Move) (duties []Duty) {
	for i, f := range v.Fairness() {
		if !Matches(f.Pattern, m, nil) {
			continue
		}
		d, isInstance := Duty{Requirement: i, Strong: f.Strong, OfEvent: v.IsEvent(m.Action)}, true
		for _, x := range VariablesOf(f.Pattern) {
			value := m.Args[slices.Index(f.Pattern.Args, theory.Term(x))]
			d.Values, isInstance = append(d.Values, value), isInstance && x.Sort.Has(value)
		}
		if isInstance {
			duties = append(duties, d)
		}
	}
	return duties
}

// Possible lists the duties that some step from a point fulfils.
func (v *View) Possible(p Point) (duties []Duty) {
	if len(v.theory.Fairness) == 0 {
		return nil
	}
	for _, s := range v.allSteps(p) {
		for _, d := range v.Fulfils(s.Move) {
			if !d.In(duties) {
				duties = append(duties, d)
			}
		}
	}
	return duties
}

// Due lists the duties that are known to be enabled at a point. That takes more than being possible only for an event
// online. A name that the belief lacks is in no fact of some world, and no duty is enabled for such an object.
func (v *View) Due(p Point) []Duty {
	isNew := func(o theory.Object) bool { return o.Kind == theory.Named && !slices.Contains(p.Names, o) }
	return slices.DeleteFunc(v.Possible(p), func(d Duty) bool {
		pattern, bound := v.theory.Fairness[d.Requirement].Pattern, Bindings{}
		for i, x := range VariablesOf(pattern) {
			bound[x] = d.Values[i]
		}
		return slices.ContainsFunc(d.Values, isNew) || d.OfEvent && !v.Property.Offline && !v.Enabled(p.Belief, pattern, bound)
	})
}
