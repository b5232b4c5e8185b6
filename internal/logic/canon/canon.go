// Package canon finds exact canonical forms of structures over interchangeable objects: two structures get the same
// bytes just when one is a renaming of the other.
//
// The method is individualisation-refinement (McKay and Piperno, "Practical graph isomorphism, II", Journal of
// Symbolic Computation, 2014). Colour refinement splits the objects into cells, by how they are related to objects
// of each colour (refine.go). While a cell has several, the search individualises each in turn, giving it a colour
// of its own, and refines again. The least leaf of that tree is the canonical form. Node invariants, and the
// automorphisms found on the way, prune the tree (search.go).
//
// This version is for millions of small structures, and differs from nauty in two ways. Colours are hashes, and
// only steer the search: a collision costs time, since whether two labellings agree is always decided by comparing
// their encodings. And it never branches on a cell of twins: objects of which every permutation is an automorphism,
// so that any order of them will do.
package canon

import (
	"bytes"
	"math/bits"
)

// Label is an object's number, before or after renaming.
type Label = uint16

// Structure is anything made of the objects 0 to n-1.
type Structure interface {
	// Refine adds to next[v] a hash of the way that v is related to objects of each colour. The hash
	// must not depend on how the objects are numbered.
	Refine(colours, next []uint64)
	// Encode appends the structure with each object v renamed to labels[v]. It must lose nothing,
	// not even what the initial colours stand for.
	Encode(dst []byte, labels []Label) []byte
}

// Symmetry classifies the renamings that map a structure to itself.
type Symmetry uint8

const (
	// Rigid structures have none but the identity.
	Rigid Symmetry = iota
	// OnlyTwins means that they are exactly the permutations within classes of twins.
	OnlyTwins
	// General is anything else.
	General
)

// Form is a canonical form. Its slices are valid until the Labeller is used again.
type Form struct {
	Bytes    []byte
	Labels   []Label // the renaming that gives Bytes
	Symmetry Symmetry
	// Cell[v] is v's cell after the first refinement. It is independent of the numbering, and so equal
	// for objects in one orbit; objects in one cell need not be in one orbit.
	Cell []Label
	// Twin[v] says that the objects in v's cell can be permuted at will. Unless the Symmetry is
	// General, their labels are consecutive from Cell[v]. It is nil for a Rigid structure.
	Twin []bool
	// Automorphisms holds those that the search met, one after another. They need not swap twins.
	Automorphisms []Label
}

// Labeller holds the scratch space of a search, so that labelling allocates nothing. The zero value
// is ready to use.
type Labeller struct {
	structure Structure
	levels    []*level
	best      leaf
	form      Form

	automorphisms []Label // one after another, each of n labels
	next, sorted  []uint64
	trial         []Label
	unmatched     []Label
	encoding      []byte
	trialEncoding []byte
}

// Label returns the canonical form of s. Objects start with the given colours: give one a colour of
// its own to pin it.
func (l *Labeller) Label(s Structure, colours []uint64) *Form {
	l.structure = s
	root := l.level(0, len(colours))
	copy(root.colours, colours)
	if l.refine(root) {
		l.encoding = s.Encode(l.encoding[:0], root.cell)
		l.form = Form{Bytes: l.encoding, Labels: root.cell, Cell: root.cell}
		return &l.form
	}
	l.best.invariants, l.automorphisms = l.best.invariants[:0], l.automorphisms[:0]
	l.search(0)
	l.form = Form{Bytes: l.best.encoding, Labels: l.best.labels, Symmetry: General, Cell: root.cell, Twin: root.twin, Automorphisms: l.automorphisms}
	if len(l.best.path) == 0 {
		l.form.Symmetry = OnlyTwins
	}
	return &l.form
}

// Mix scrambles a hash, so that sums of mixed values are good hashes of multisets.
func Mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	return hi ^ lo
}

// isAutomorphism reports whether labels give the same encoding as the one in l.encoding, so that the two labellings
// differ by an automorphism.
func (l *Labeller) isAutomorphism(labels []Label) bool {
	l.trialEncoding = l.structure.Encode(l.trialEncoding[:0], labels)
	return bytes.Equal(l.trialEncoding, l.encoding)
}

func resize[T Label | uint64 | bool](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, max(2*n, 128)) // whole cache lines, shared with no other worker
	}
	return s[:n]
}
