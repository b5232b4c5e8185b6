package forward

import (
	"math/bits"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// The novelty of a state, among those before it in its class (Lipovetzky and Geffner, ECAI 2012).
const (
	NewLiteral = iota
	NewPair
	NotNovel
)

// Novelties looks only at the literals that a step makes true, and pairs each with the atoms of the state after it. So a
// test costs a few operations on whole states, and the tables grow no faster than the search.
type Novelties struct {
	meter   *meter.Meter
	negated bitset.Set       // the atoms whose falsity matters
	rows    map[uint64]int32 // by class and literal
	seen    Sets             // by row, the atoms that were true with the literal
}

// NewNovelties takes the atoms whose becoming false counts as a change. Becoming true always does.
func NewNovelties(negated bitset.Set, m *meter.Meter) *Novelties {
	return &Novelties{meter: m, negated: negated, rows: map[uint64]int32{}, seen: Sets{Size: 64 * len(negated)}}
}

// Record returns the novelty of a state, and notes it.
func (n *Novelties) Record(class uint32, state, before State) int {
	novelty := NotNovel
	for i, word := range state {
		for changed := (word ^ before[i]) & (word | n.negated[i]); changed != 0; changed &= changed - 1 {
			atom := task.Atom(i<<6 | bits.TrailingZeros64(changed))
			key := uint64(class)<<32 | uint64(atom.Is(state.Has(atom)))
			n.meter.Add(48 + len(state))
			if row, isKnown := n.rows[key]; !isKnown {
				n.rows[key], novelty = n.seen.Add(bitset.Set(state)), NewLiteral
			} else if seen := n.seen.At(row); !seen.Includes(bitset.Set(state)) {
				seen.AddAll(bitset.Set(state))
				novelty = min(novelty, NewPair)
			}
		}
	}
	return novelty
}
