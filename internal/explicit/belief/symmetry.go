package belief

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/logic/canon"
)

// normalise reorders names so that equal worlds have equal lists. An automorphism of a shape permutes its names and
// leaves the world the same; this picks one list from each such orbit.
func (c *shapes) normalise(s *shape, names []name) {
	switch s.symmetry {
	case canon.OnlyTwins:
		for from := 0; from < len(names); {
			to := from + 1
			for to < len(names) && s.cell[to] == s.cell[from] {
				to++
			}
			slices.Sort(names[from:to])
			from = to
		}
	case canon.General:
		c.normaliseGeneral(s.general, names)
	}
}

// generalSymmetry normalises the names of a shape whose automorphisms are more than swaps of twins, such as a ring
// or a set of pairs. Only the order of the names matters, so the answers are cached by their ranks. As a
// canon.Structure, it is the shape with each slot coloured by the rank of its name.
type generalSymmetry struct {
	world.Structure
	colours []uint64
	ranks   []byte                   // of the names in the slots, two bytes each
	orders  map[string][]canon.Label // by ranks: where each slot's name belongs
	names   []name
}

func (c *shapes) newGeneralSymmetry(s *shape) *generalSymmetry {
	g := &generalSymmetry{Structure: c.program.NewStructure(), orders: map[string][]canon.Label{}}
	g.colours, _ = g.Load(s.Facts, len(s.Sorts))
	c.bytes += 600 + 48*len(s.Facts)
	return g
}

func (g *generalSymmetry) Encode(dst []byte, labels []canon.Label) []byte {
	dst = append(g.Structure.Encode(dst, labels), g.ranks...)
	ranks := dst[len(dst)-len(g.ranks):]
	for slot, label := range labels {
		copy(ranks[2*int(label):], g.ranks[2*slot:][:2])
	}
	return dst
}

func (c *shapes) normaliseGeneral(g *generalSymmetry, names []name) {
	g.names, g.ranks = append(g.names[:0], names...), g.ranks[:0]
	for _, n := range names {
		var rank uint16
		for _, other := range names {
			if other < n {
				rank++
			}
		}
		g.ranks = binary.LittleEndian.AppendUint16(g.ranks, rank)
	}
	order, known := g.orders[string(g.ranks)]
	if !known {
		order = c.normalOrder(g)
		g.orders[string(g.ranks)] = order
		c.bytes += 80 + 4*len(order)
	}
	for slot, to := range order {
		names[to] = g.names[slot]
	}
}

// normalOrder returns the automorphism that normalises names with the ranks in g. Labelling the shape with its
// ranks gives the same copy of it for all equivalent namings; labelling that copy without them maps it back to the
// shape.
func (c *shapes) normalOrder(g *generalSymmetry) []canon.Label {
	colours := slices.Clone(g.colours)
	for slot := range colours {
		colours[slot] += canon.Mix(uint64(binary.LittleEndian.Uint16(g.ranks[2*slot:])))
	}
	pinned := c.labeller.Label(g, colours)
	order := slices.Clone(pinned.Labels)

	var relabelled world.World
	c.structure.Decode(pinned.Bytes[:len(pinned.Bytes)-len(g.ranks)], &relabelled)
	back, _ := world.Canonical(&c.labeller, c.structure, relabelled.Facts, len(order))
	for slot, label := range order {
		order[slot] = back.Labels[label]
	}
	return order
}
