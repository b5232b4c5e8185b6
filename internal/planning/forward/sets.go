package forward

import "ken.example/ken/internal/support/bitset"

// Sets numbers sets of the integers below Size, from 0. They lie in blocks that never move, so growing copies none.
type Sets struct {
	Size   int
	blocks []bitset.Set
	count  int32
}

const blockSets = 1 << 8

func (s *Sets) words() int { return (s.Size + 63) / 64 }

// At returns a set, which stays valid.
func (s *Sets) At(i int32) bitset.Set {
	words := s.words()
	return s.blocks[i/blockSets][int(i%blockSets)*words:][:words:words]
}

// Add copies a set, and returns its number. Nil is the empty one.
func (s *Sets) Add(set bitset.Set) int32 {
	if s.count%blockSets == 0 {
		s.blocks = append(s.blocks, make(bitset.Set, blockSets*s.words()))
	}
	copy(s.At(s.count), set)
	s.count++
	return s.count - 1
}
