package fair

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// Environment says which paths of a graph are fair. In the zero Environment, all are. With any other, the graph
// must have no uncertain edge but those to Chaos.
type Environment struct {
	Events   bool // the graph may have events, of which only finitely many may come in a row
	Fairness []Requirement
}

// Constrains reports whether some paths may be unfair.
func (e Environment) Constrains() bool { return e.Events || len(e.Fairness) > 0 }

// FollowsObjects reports whether some requirement has threads.
func (e Environment) FollowsObjects() bool {
	return slices.ContainsFunc(e.Fairness, func(r Requirement) bool { return r.PerObject })
}

// Requirement asks that a step match a pattern infinitely often, if the pattern is enabled from some point on.
type Requirement struct {
	Pattern   int
	Strong    bool // it is enough that the pattern is enabled infinitely often
	OfEvent   bool // the pattern is of an event
	PerObject bool // there is one requirement for each thread of the pattern, which appears only in trails
}

// bank is up to 64 requirements, with one bit for each. The first bit of every bank is progress, a weak
// requirement that is always enabled and that any step but an event takes.
type bank struct {
	*System
	weak, strong   uint64
	takes, enables []uint64 // by Number of label
}

const (
	progress = 1
	bankSize = 63 // besides progress
)

// banks returns the requirements that follow no object.
func (s *System) banks() []*bank {
	if !s.Environment.Constrains() {
		return nil
	}
	plain := slices.DeleteFunc(slices.Clone(s.Environment.Fairness), func(r Requirement) bool { return r.PerObject })
	if len(plain) == 0 {
		return []*bank{s.newBank(nil)} // for progress alone
	}
	return seq.Map(slices.Collect(slices.Chunk(plain, bankSize)), s.newBank)
}

func (s *System) newBank(requirements []Requirement) *bank {
	labels := s.Space.Labels()
	b := &bank{System: s, weak: progress, takes: make([]uint64, labels+1), enables: make([]uint64, labels+1)}
	bits := map[int]uint64{} // by pattern
	for i, r := range requirements {
		bit := uint64(progress) << (i + 1)
		bits[r.Pattern] |= bit
		if r.Strong {
			b.strong |= bit
		} else {
			b.weak |= bit
		}
	}
	for number := range labels {
		label := s.Space.Label(space.Mark(number))
		if label.Kind == space.Move {
			b.takes[number] = progress
		}
		for _, pattern := range label.Patterns {
			b.takes[number] |= bits[pattern]
			if label.Enables(pattern) {
				b.enables[number] |= bits[pattern]
			}
		}
	}
	b.takes[labels] = b.weak | b.strong // every state has a fair path, so the unexplored have one too
	for number, isBarred := range s.Barred {
		if isBarred {
			b.takes[number] = 0
		}
	}
	return b
}

// enabled returns the requirements that are enabled at a vertex. That depends on its state alone.
func (b *bank) enabled(v Vertex) uint64 {
	_, marks := b.Space.Edges(b.State(v))
	if len(marks) > 1 && marks[len(marks)-1] == space.Unexplored { // only some of its steps are known
		return b.weak | b.strong
	}
	enabled := uint64(progress)
	for _, mark := range marks {
		enabled |= b.enables[Number(mark, len(b.enables)-1)]
	}
	return enabled
}

// taken returns the requirements that a step takes.
func (b *bank) taken(step Step) uint64 {
	if step.Edge == space.Stay {
		return progress
	}
	return b.takes[Number(b.mark(step), len(b.takes)-1)]
}

// discharged returns the requirements that a step takes, and the weak ones that are disabled where it begins.
func (b *bank) discharged(step Step) uint64 { return b.taken(step) | b.weak&^b.enabled(step.From) }

// neglected returns the requirements to which a path that takes all the edges of a component for ever is unfair.
func (b *bank) neglected(component []Vertex, inside bitset.Set) uint64 {
	open, ever := b.weak|b.strong, uint64(0)
	for _, v := range component {
		targets, marks := b.Edges(v)
		for i, mark := range marks {
			if takes := b.takes[Number(mark, len(b.takes)-1)]; takes&open != 0 && inside.Has(int(targets[i])) {
				open &^= takes
			}
		}
		if b.stays(v) {
			open &^= progress
		}
		enabled := b.enabled(v)
		open &= enabled | b.strong
		ever |= enabled
		if open == 0 {
			break
		}
	}
	return open & ever
}

// missed returns the requirements to which a loop is unfair.
func (b *bank) missed(loop []Step) uint64 {
	var discharged, ever uint64
	for _, step := range loop {
		discharged |= b.discharged(step)
		ever |= b.enabled(step.From)
	}
	return ever &^ discharged
}
