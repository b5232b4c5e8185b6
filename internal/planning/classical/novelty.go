package classical

import (
	"math/bits"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// The novelty of a state, among those before it in its class (Lipovetzky and Geffner, ECAI 2012).
const (
	newLiteral = iota
	newPair
	notNovel
)

// novelties looks only at the literals that a step makes true, and pairs each with the atoms of the state after it. So a
// test costs a few operations on whole states, and the tables grow no faster than the search.
type novelties struct {
	*problem
	negated bitset.Set       // the atoms whose falsity matters
	rows    map[uint64]int32 // by class and literal
	seen    sets             // by row, the atoms that were true with the literal
}

func newNovelties(p *problem) *novelties {
	n := &novelties{problem: p, negated: bitset.New(len(p.task.Atoms)), rows: map[uint64]int32{}, seen: sets{size: len(p.task.Atoms)}}
	for _, l := range p.graph.Literals {
		if !l.Value() {
			n.negated.Add(int(l.Atom()))
		}
	}
	return n
}

// record returns the novelty of a state, and notes it.
func (n *novelties) record(class uint32, state, before forward.State) int {
	novelty := notNovel
	for i, word := range state {
		for changed := (word ^ before[i]) & (word | n.negated[i]); changed != 0; changed &= changed - 1 {
			atom := task.Atom(i<<6 | bits.TrailingZeros64(changed))
			key := uint64(class)<<32 | uint64(atom.Is(state.Has(atom)))
			n.meter.Add(48 + len(state))
			if row, isKnown := n.rows[key]; !isKnown {
				n.rows[key], novelty = n.seen.add(bitset.Set(state)), newLiteral
			} else if seen := n.seen.at(row); !seen.Includes(bitset.Set(state)) {
				seen.AddAll(bitset.Set(state))
				novelty = min(novelty, newPair)
			}
		}
	}
	return novelty
}

// sets numbers sets of the integers below a size, in blocks that never move.
type sets struct {
	size   int
	blocks []bitset.Set
	count  int32
}

const blockSets = 1 << 8

func (s *sets) words() int { return (s.size + 63) / 64 }

func (s *sets) at(i int32) bitset.Set {
	return s.blocks[i/blockSets][int(i%blockSets)*s.words():][:s.words()]
}

// add copies a set. Nil is the empty one.
func (s *sets) add(set bitset.Set) int32 {
	if s.count%blockSets == 0 {
		s.blocks = append(s.blocks, make(bitset.Set, blockSets*s.words()))
	}
	copy(s.at(s.count), set)
	s.count++
	return s.count - 1
}
