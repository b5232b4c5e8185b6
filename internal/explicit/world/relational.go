package world

import (
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/scratch"
)

// relational is the Structure of any program. It presents a world to package canon as a hypergraph: the slots are
// the vertices, and each fact about several of them is an edge.
type relational struct {
	colours []uint64 // which facts each object is in, leaving out the other objects in them
	slots   []Slot   // by object

	codec
	facts  []Tuple
	links  []link
	linked []Slot // the objects of every link, one link after another
	object []Slot // by slot

	after    []Tuple
	labeller canon.Labeller
	_        scratch.Pad
}

// link is a fact about several objects.
type link struct {
	hash uint64
	size int
}

func (s *relational) Load(facts []Tuple, slots int) ([]uint64, []Slot) {
	s.facts, s.links, s.linked = facts, s.links[:0], s.linked[:0]
	s.colours = append(s.colours[:0], make([]uint64, slots)...)
	s.object = append(s.object[:0], make([]Slot, slots)...)
	for rest := facts; len(rest) > 0; {
		rest = s.loadRelation(rest)
	}

	s.slots = s.slots[:0]
	for slot, mark := range s.object {
		if n := len(s.slots); mark == occurs {
			s.object[slot], s.colours[n] = Slot(n), s.colours[slot]
			s.slots = append(s.slots, Slot(slot))
		}
	}
	s.colours = s.colours[:len(s.slots)]
	if len(s.slots) < slots {
		for i, slot := range s.linked {
			s.linked[i] = s.object[slot]
		}
	}
	return s.colours, s.slots
}

// occurs marks a slot that is in a fact, until the objects are numbered.
const occurs = 1

// loadRelation takes in the facts of the first fluent, and returns the others.
func (s *relational) loadRelation(facts []Tuple) []Tuple {
	layout := s.program.Facts
	size := layout.leading(facts, layout.Index(facts[0]))
	table, open := facts[:size], layout.Open(facts[0])
	switch {
	case len(open) == 1 && open[0].constants == 0:
		s.loadSingles(table, open[0])
	case len(open) == 2 && open[0].constants+open[1].constants == 0:
		s.loadPairs(table, open[0], open[1])
	case len(open) > 0:
		s.loadAny(table, open)
	}
	return facts[size:]
}

// nextPlace turns the hash of one place in a fact into that of the next.
const nextPlace = 0x9e3779b97f4a7c15

// loadAny colours the slots in the facts of one fluent, and records the links. Each fact is hashed with its slots
// blanked out, so that their numbering plays no part.
func (s *relational) loadAny(table []Tuple, open []Field) {
	colours, object, links, linked := s.colours, s.object, s.links, s.linked
	for _, blank := range table {
		start := len(linked)
		for i := range open {
			field := &open[i]
			if slot, ok := field.Slot(blank); ok {
				blank, linked = blank-field.place(uint64(slot)), append(linked, slot)
			}
		}
		hash := canon.Mix(uint64(blank))
		for _, slot := range linked[start:] {
			colours[slot] += hash
			object[slot], hash = occurs, hash*nextPlace
		}
		if size := len(linked) - start; size > 1 {
			links = append(links, link{hash: hash, size: size})
		} else {
			linked = linked[:start]
		}
	}
	s.links, s.linked = links, linked
}

// loadSingles is loadAny for one field that always holds a slot.
func (s *relational) loadSingles(table []Tuple, field Field) {
	for _, fact := range table {
		slot := field.value(fact)
		s.colours[slot] += canon.Mix(uint64(field.without(fact)))
		s.object[slot] = occurs
	}
}

// loadPairs is loadAny for two such fields.
func (s *relational) loadPairs(table []Tuple, first, second Field) {
	colours, object, links, linked := s.colours, s.object, s.links, s.linked
	rest := first.without(second.without(^Tuple(0)))
	for _, fact := range table {
		from, to, hash := first.value(fact), second.value(fact), canon.Mix(uint64(fact&rest))
		colours[from] += hash
		hash *= nextPlace
		colours[to] += hash
		object[from], object[to] = occurs, occurs
		links, linked = append(links, link{hash: hash * nextPlace, size: 2}), append(linked, Slot(from), Slot(to))
	}
	s.links, s.linked = links, linked
}

func (s *relational) Refine(colours, next []uint64) {
	rest := s.linked
	for _, l := range s.links {
		objects := rest[:l.size]
		rest = rest[l.size:]
		hash := l.hash
		for _, v := range objects {
			hash = hash*nextPlace + colours[v]
		}
		for _, v := range objects {
			hash = canon.Mix(hash)
			next[v] += hash
		}
	}
}

func (s *relational) Encode(dst []byte, labels []canon.Label) []byte {
	for object, slot := range s.slots {
		s.object[slot] = labels[object]
	}
	return s.encode(dst, s.facts, s.object, len(labels))
}

func (s *relational) successor(w *World, d *delta, slots int) []byte {
	s.after = d.applyTo(s.after[:0], w.Facts)
	form, _ := Canonical(&s.labeller, s, s.after, slots)
	return form.Bytes
}
