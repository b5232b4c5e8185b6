package theory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// Pinned lowers the quantifiers across states of one property, after Calvanese, De Giacomo, Montali and Patrizi
// ("First-order μ-calculus over generic transition systems and applications to the situation calculus", Information
// and Computation 259, 2018).
//
// Each variable becomes a pin: a function with no arguments, whose value is the object chosen. Being in a fact, that
// object stays in the state and keeps its identity under renaming. An action of kind Pin sets it, so the engines
// try the constants, the names in use and one new name, as they do for any argument. A quantifier is then a modality
// over that action.
type Pinned struct {
	// Theory has the pins after the fluents of the original, and their actions after its actions.
	Theory *Theory
	// Property reads the pins. The Index of a ForAll or an Exists is the pattern that matches its action.
	Property *Property
	Pins     []*Fluent // by quantifier
	Actions  []*Action // likewise
}

// WithPins lowers a property that has Variables.
func (t *Theory) WithPins(p *Property) *Pinned {
	pinned := &Pinned{Theory: new(*t), Property: new(*p)}
	values := Substitution{}
	for i, v := range p.Variables {
		pin := &Fluent{Name: v.Name, Index: len(t.Fluents) + i, Params: []*Variable{new(*v)}, IsFunction: true, IsPartial: true, IsAuxiliary: true}
		pinned.Pins, values[v] = append(pinned.Pins, pin), &Apply{Function: pin}
		pinned.Actions = append(pinned.Actions, &Action{Name: v.Name, Index: len(t.Actions) + i, Kind: Pin, Params: []*Variable{new(*v)}, Pre: Bool(false)})
	}
	pinned.Theory.Fluents, pinned.Theory.Actions = slices.Concat(t.Fluents, pinned.Pins), slices.Concat(t.Actions, pinned.Actions)
	pinned.define(p.Formula, nil, recursesAcrossQuantifier(p.Formula))
	pinned.lower(p, values)
	return pinned
}

// recursesAcrossQuantifier reports whether a quantifier may be met again while its own pin, or a sibling's, is set.
func recursesAcrossQuantifier(f *property.Formula) bool {
	for g := range f.Subformulas() {
		if g.IsQuantifier() && !g.IsClosed() {
			return true
		}
	}
	return false
}

// define writes the action of each quantifier in f. It needs the pins of the quantifiers around it, and clears the
// others. Unless there is recursion those are clear already, and asking for that spares the graph useless edges.
func (p *Pinned) define(f *property.Formula, around []*Fluent, recursive bool) {
	if f == nil {
		return
	}
	if f.IsQuantifier() {
		a, own := p.Actions[f.Index], p.Pins[f.Index]
		var pre And
		a.Effects = []Effect{Assign{Place: &Apply{Function: own}, Value: a.Params[0]}}
		for _, pin := range p.Pins {
			place := &Apply{Function: pin}
			isClear := Equal{Left: place, Right: None{}}
			switch {
			case slices.Contains(around, pin):
				pre = append(pre, Not{Body: isClear})
			case !recursive:
				pre = append(pre, isClear)
			case pin != own:
				a.Effects = append(a.Effects, Assign{Place: place, Value: None{}})
			}
		}
		a.Pre, around = pre, append(slices.Clip(around), own)
	}
	p.define(f.Left, around, recursive)
	p.define(f.Right, around, recursive)
}

// lower restates a property over the pins, which are the values of its variables.
func (p *Pinned) lower(from *Property, values Substitution) {
	to := p.Property
	to.Atoms, to.Patterns, to.Variables = nil, nil, nil
	for _, q := range from.Atoms {
		to.Atoms = append(to.Atoms, Query{Formula: values.Formula(q.Formula), Possible: q.Possible, WellDefined: q.WellDefined, Done: q.Done})
	}
	for _, pattern := range from.Patterns {
		to.Patterns = append(to.Patterns, pattern.with(values))
	}
	for _, a := range p.Actions {
		to.Patterns = append(to.Patterns, a.Whole())
	}
	to.Formula = from.Formula.Copy(func(f *property.Formula) {
		if f.IsQuantifier() {
			f.Index += len(from.Patterns)
		}
	})
}

// Unpin takes the pins out of a belief. It also returns them, as facts in the order of the quantifiers.
// A nil Pinned has none.
func (p *Pinned) Unpin(b Belief) (Belief, []Fact) {
	if p == nil {
		return b, nil
	}
	isPin := func(f Fact) bool { return f.Fluent.Index >= p.Pins[0].Index }
	first := slices.IndexFunc(b.Worlds[0], isPin)
	if first < 0 {
		return b, nil
	}
	pins, rest := b.Worlds[0][first:], Belief{Names: b.Names, Factors: b.Factors}
	for _, w := range b.Worlds {
		rest.Worlds = append(rest.Worlds, slices.Clip(w[:len(w)-len(pins)]))
	}
	return rest, pins
}
