package world

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
)

// pattern is an action pattern of a property, such as move(A, _). A move matches its literals if move&mask == value.
type pattern struct {
	number      int
	mask, value Tuple
	holes       []patternHole
}

// patternHole is an argument that is a variable or a pin.
type patternHole struct {
	field, first *Field         // its own, and that of the variable's first occurrence
	pin          *theory.Fluent // nil for a variable
}

// packPattern reports false if no move can match.
func (p *Program) packPattern(number int, from theory.Pattern) (pattern, bool) {
	fields := p.Moves.relations[from.Action.Index].fields
	packed := pattern{number: number}
	for i, arg := range from.Args {
		field := &fields[i]
		if arg == nil {
			continue
		}
		if o, isLiteral := theory.Literal(arg); !isLiteral {
			hole := patternHole{field: field, first: &fields[slices.Index(from.Args, arg)]}
			if pin, ok := arg.(*theory.Apply); ok {
				hole.pin = pin.Function
			}
			packed.holes = append(packed.holes, hole)
		} else if field.Sort.Has(o) {
			packed.mask |= field.place(field.mask)
			packed.value |= field.place(uint64(field.Sort.Place(o)))
		} else {
			return packed, false
		}
	}
	return packed, true
}

// Matches appends the patterns that a move matches. If the program HasPins, that takes Machine.AppendMatches.
func (p *Program) Matches(dst []int, move Tuple) []int { return p.matchesIn(dst, move, nil) }

// AppendMatches appends the patterns that a move matches in the loaded world. A variable matches any slot, the same at
// each occurrence.
func (m *Machine) AppendMatches(dst []int, move Tuple) []int {
	return m.program.matchesIn(dst, move, m.facts)
}

func (p *Program) matchesIn(dst []int, move Tuple, facts []Tuple) []int {
	patterns := p.actions[p.Moves.Index(move)].patterns
	for i := range patterns {
		if each := &patterns[i]; move&each.mask == each.value && (each.holes == nil || p.fillsHoles(each.holes, move, facts)) {
			dst = append(dst, each.number)
		}
	}
	return dst
}

func (p *Program) fillsHoles(holes []patternHole, move Tuple, facts []Tuple) bool {
	for _, h := range holes {
		arg := h.field.value(move)
		if h.pin == nil {
			if arg < h.field.constants || arg != h.first.value(move) {
				return false
			}
		} else if pinned := p.Facts.table(facts, h.pin.Index); len(pinned) == 0 || p.Facts.value(h.pin).value(pinned[0]) != arg {
			return false
		}
	}
	return true
}

// HasPins reports whether a pattern reads a pin, so that what a move matches depends on the world.
func (p *Program) HasPins() bool { return slices.ContainsFunc(p.Patterns, hasArgument[*theory.Apply]) }

// Follows reports whether a pattern has a variable, whose objects must be followed from state to state.
func (p *Program) Follows() bool {
	return slices.ContainsFunc(p.Patterns, hasArgument[*theory.Variable])
}

func hasArgument[T theory.Term](p theory.Pattern) bool {
	return slices.ContainsFunc(p.Args, func(arg theory.Term) bool {
		_, ok := arg.(T)
		return ok
	})
}

// kindOf returns the kind of an action's steps in the graph of single worlds.
func kindOf(a *theory.Action) space.Kind {
	//exhaustive:enforce
	switch a.Kind {
	case theory.Exogenous, theory.Hidden:
		return space.Event
	case theory.Pin:
		return space.Choice
	case theory.Plain:
	}
	return space.Move
}
