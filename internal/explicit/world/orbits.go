package world

import (
	"slices"

	"ken.example/ken/internal/logic/canon"
)

// manyMoves is where labelling a world once more starts to pay for itself.
const manyMoves = 48

// dropSymmetricMoves removes moves that an automorphism of the world maps to a smaller move. They have the
// same outcomes up to renaming, and the least of each kind stays.
func (e *expander) dropSymmetricMoves() {
	if len(e.moves) < manyMoves || len(e.world.Sorts) < 2 {
		return
	}
	form, _ := Canonical(&e.labeller, e.structure, e.world.Facts, len(e.world.Sorts))
	if form.Symmetry == canon.Rigid {
		return
	}
	e.moves = slices.DeleteFunc(e.moves, func(move Tuple) bool {
		for image := range slices.Chunk(form.Automorphisms, len(form.Labels)) {
			if e.rename(move, func(s Slot) Slot { return image[s] }) < move {
				return true
			}
		}
		return e.skipsTwin(move, form)
	})
}

// skipsTwin reports whether swapping an argument with the twin before it gives a smaller move. Twins are as in
// package canon, which does not list their swaps among the automorphisms.
func (e *expander) skipsTwin(move Tuple, form *canon.Form) bool {
	for _, field := range e.Program.Moves.Open(move) {
		s, ok := field.Slot(move)
		if !ok || s == 0 || int(s) >= len(form.Twin) || !form.Twin[s] || form.Cell[s-1] != form.Cell[s] {
			continue
		}
		swap := func(t Slot) Slot {
			if t == s || t == s-1 {
				return 2*s - 1 - t
			}
			return t
		}
		if e.rename(move, swap) < move {
			return true
		}
	}
	return false
}

func (e *expander) rename(move Tuple, image func(Slot) Slot) Tuple {
	for _, field := range e.Program.Moves.Open(move) {
		if s, ok := field.Slot(move); ok && int(s) < len(e.world.Sorts) {
			move = field.WithSlot(move, image(s))
		}
	}
	return move
}
