package fond

import (
	"iter"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// partial is a partial state: all the states that agree with a witness on some atoms, none of them derived.
type partial struct {
	witness forward.State
	fixed   bitset.Set
}

// around returns the partial state that fixes nothing yet.
func around(witness forward.State) partial {
	return partial{witness: witness, fixed: make(bitset.Set, len(witness))}
}

func (p *partial) clone() *partial { return &partial{witness: p.witness, fixed: slices.Clone(p.fixed)} }

func (p *partial) covers(s forward.State) bool {
	for i, fixed := range p.fixed {
		if (s[i]^p.witness[i])&fixed != 0 {
			return false
		}
	}
	return true
}

// has reports whether a literal holds in all of p's states.
func (p *partial) has(l task.Literal) bool { return p.fixed.Has(int(l.Atom())) && p.witness.Holds(l) }

// add fixes a literal, which must hold in the witness.
func (p *partial) add(l task.Literal) { p.fixed.Add(int(l.Atom())) }

// changes yields the literals that hold in a state and did not in an earlier one.
func changes(before, after forward.State) iter.Seq[task.Literal] {
	changed := partial{witness: after, fixed: make(bitset.Set, len(after))}
	for i := range after {
		changed.fixed[i] = before[i] ^ after[i]
	}
	return changed.literals()
}

func (p *partial) literals() iter.Seq[task.Literal] {
	return func(yield func(task.Literal) bool) {
		for a := range p.fixed.All() {
			if atom := task.Atom(a); !yield(atom.Is(p.witness.Has(atom))) {
				return
			}
		}
	}
}
