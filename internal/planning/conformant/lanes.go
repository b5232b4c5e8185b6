package conformant

import (
	"math/bits"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
)

// lanes is a set of sampled worlds. Each world has one bit position, its lane, in all the sets of a sample, so they
// all have the same length.
type lanes = bitset.Set

func wordsFor(worlds int) int { return (worlds + 63) / 64 }

func fill(s lanes) {
	for i := range s {
		s[i] = ^uint64(0)
	}
}

// firstMissing returns the lowest lane that is not in s or, if s is full, the number of lanes.
func firstMissing(s lanes) int {
	for i, w := range s {
		if ^w != 0 {
			return 64*i + bits.TrailingZeros64(^w)
		}
	}
	return 64 * len(s)
}

func isFull(s lanes) bool { return firstMissing(s) == 64*len(s) }

// arena hands out sets that are freed together, last first.
type arena struct {
	words int
	sets  []lanes
	used  int
}

// take returns a set with any content.
func (a *arena) take() lanes {
	if a.used == len(a.sets) {
		block := make(lanes, 16*a.words)
		for ; len(block) > 0; block = block[a.words:] {
			a.sets = append(a.sets, block[:a.words:a.words])
		}
	}
	a.used++
	return a.sets[a.used-1]
}

func (a *arena) clone(s lanes) lanes {
	t := a.take()
	copy(t, s)
	return t
}

// release frees what was taken since used had this value.
func (a *arena) release(used int) { a.used = used }

// evaluate returns a new set of the lanes in which a formula holds, given those of each literal.
func (a *arena) evaluate(f *task.Formula, where func(task.Literal) lanes) lanes {
	result := a.take()
	used := a.used
	operand := func(i int) lanes {
		if i < len(f.Literals) {
			return where(f.Literals[i])
		}
		return a.evaluate(&f.Parts[i-len(f.Literals)], where)
	}
	switch {
	case f.IsTrue() || f.IsConjunction():
		fill(result)
		for i := range f.Need {
			result.KeepOnly(operand(i))
		}
	case f.Need == 1:
		clear(result)
		for i := range f.Operands() {
			result.AddAll(operand(i))
		}
	default:
		clear(result)
		reached := make([]lanes, f.Need) // by count less one, among the operands so far
		for count := range reached {
			reached[count] = a.clone(result)
		}
		for i := range f.Operands() {
			holds := operand(i)
			for count := f.Need - 1; count > 0; count-- {
				for w := range holds {
					reached[count][w] |= reached[count-1][w] & holds[w]
				}
			}
			reached[0].AddAll(holds)
		}
		copy(result, reached[f.Need-1])
	}
	a.release(used)
	return result
}
