package theory

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Demoted is a theory in which some Unmentioned members are names. The engines take states and arguments up to a renaming
// of names, and follow them for fairness, so they reduce it by symmetry without knowing of any.
//
// Each of their sorts becomes an infinite one, whose constants are the other members. A rigid fluent, its domain, holds of
// all the members, which keeps the names in every state. If the sort was finite, its variables are confined to the
// domain. So a total function stays total wherever it is read.
type Demoted struct {
	// Theory is numbered as the original is, with the domains after its fluents. It has no init, fairness or properties.
	Theory *Theory
	// Names are those of the demoted members, in order. They are numbered below 0, apart from all others.
	Names []Object

	lowering, raising translation
	lowered           map[member]Object
	domains           World
}

// Demote lowers some classes of Unmentioned members.
func (t *Theory) Demote(classes []Class) *Demoted {
	d := &Demoted{Theory: &Theory{Params: t.Params, Sorts: slices.Clone(t.Sorts)}, lowered: map[member]Object{}}
	d.lowering = translation{sorts: map[*Sort]*Sort{}, variables: map[*Variable]*Variable{}, domains: map[*Sort]*Fluent{}}
	domains := d.declare(t, classes)

	raised, raisedSorts := map[Object]Object{}, map[*Sort]*Sort{}
	for m, o := range d.lowered {
		raised[o], raisedSorts[o.Sort] = m.object, m.sort
	}
	d.lowering.object = func(o Object, sort *Sort) Object {
		if o.Kind != Declared {
			o.Sort = cmp.Or(d.lowering.sorts[o.Sort], o.Sort)
		}
		return cmp.Or(d.lowered[member{sort: sort, object: o}], o)
	}
	d.raising = translation{fluents: t.Fluents, actions: t.Actions, object: func(o Object, _ *Sort) Object {
		return cmp.Or(raised[o], Object{Sort: cmp.Or(raisedSorts[o.Sort], o.Sort), Kind: o.Kind, Index: o.Index})
	}}
	d.Theory.Fluents, d.Theory.Actions = d.lowering.dynamics(t)
	d.Theory.Fluents = slices.Concat(d.Theory.Fluents, domains)
	return d
}

// declare makes the new sorts and their members, and returns their domains.
func (d *Demoted) declare(t *Theory, classes []Class) (domains []*Fluent) {
	isDemoted := map[member]bool{}
	for _, c := range classes {
		for _, o := range c.Members {
			isDemoted[member{sort: c.Sort, object: o}] = true
		}
	}
	for _, old := range t.Sorts {
		if !slices.ContainsFunc(classes, func(c Class) bool { return c.Sort == old }) {
			continue
		}
		sort := &Sort{Name: old.Name, Index: old.Index}
		domain := &Fluent{Name: old.Name, Index: len(t.Fluents) + len(domains), Params: []*Variable{{Sort: sort}}, Rigid: true, IsAuxiliary: true}
		d.Theory.Sorts[old.Index], d.lowering.sorts[old], domains = sort, sort, append(domains, domain)
		if old.Finite {
			d.lowering.domains[sort] = domain
		}
		for place := range old.Size() {
			m := member{sort: old, object: old.Member(place)}
			if isDemoted[m] {
				d.lowered[m] = Object{Sort: sort, Kind: Named, Index: len(d.Names) - len(isDemoted)}
				d.Names = append(d.Names, d.lowered[m])
			} else {
				constant := &Constant{Name: m.object.String(), Sort: sort, Index: len(sort.Constants)}
				d.lowered[m], sort.Constants = constant.Object(), append(sort.Constants, constant)
			}
			d.domains = append(d.domains, Fact{Fluent: domain, Args: []Object{d.lowered[m]}})
		}
	}
	slices.SortFunc(d.domains, Fact.Compare)
	return domains
}

// has reports whether a member of an original sort is demoted. A nil Demoted has none.
func (d *Demoted) has(sort *Sort, o Object) bool {
	return d != nil && d.lowered[member{sort: sort, object: o}].Kind == Named
}

// Sentence lowers one. It reports false if the sentence tells demoted members apart.
func (d *Demoted) Sentence(f Formula) (Formula, bool) {
	s := newSurvey(f)
	for m := range s.isMentioned {
		if d.has(m.sort, m.object) {
			return nil, false
		}
	}
	for sort := range s.isCalculated {
		if d.lowering.sorts[sort] != nil {
			return nil, false
		}
	}
	return d.lowering.formula(f), true
}

// Pattern lowers one that mentions no demoted member.
func (d *Demoted) Pattern(p Pattern) Pattern {
	return Pattern{Action: d.lowering.action(p.Action), Args: mapArgs(p.Args, p.Action.Params, d.lowering.term)}
}

// Lower restates a belief of the original theory.
func (d *Demoted) Lower(b Belief) Belief {
	b = d.lowering.belief(b)
	b.Names = slices.Concat(d.Names, b.Names)
	for i, w := range b.Worlds {
		b.Worlds[i] = append(w, d.domains...)
	}
	return b
}

// Raise is the inverse of Lower.
func (d *Demoted) Raise(b Belief) Belief {
	b.Names = slices.DeleteFunc(slices.Clone(b.Names), func(o Object) bool { return o.Index < 0 })
	b.Worlds = seq.Map(b.Worlds, func(w World) World { return w[:len(w)-len(d.domains)] })
	return d.raising.belief(b)
}

// RaiseObject restates an object, such as one that was sensed, in the original theory.
func (d *Demoted) RaiseObject(o Object) Object { return d.raising.object(o, o.Sort) }

// RaiseMove restates a move in the original theory.
func (d *Demoted) RaiseMove(m Move) Move {
	return Move{Action: d.raising.action(m.Action), Args: seq.Map(m.Args, d.RaiseObject)}
}
