package perfect

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// store is a set of ground atoms, indexed by each argument.
type store struct {
	atoms      []ruleset.Atom
	number     map[string]int32
	ofRelation [][]int32
	with       map[argument][]int32
}

type argument struct {
	relation, column int32
	value            ruleset.Term
}

func newStore(relations int) *store {
	return &store{number: map[string]int32{}, ofRelation: make([][]int32, relations), with: map[argument][]int32{}}
}

const allColumns = ^uint64(0)

// appendKey encodes an atom, with `_` in all but some columns.
func appendKey(bytes []byte, a ruleset.Atom, columns uint64) []byte {
	bytes = binary.AppendUvarint(bytes, uint64(a.Relation))
	for i, t := range a.Args {
		if columns>>i&1 == 0 {
			t = ruleset.Unbound
		}
		bytes = binary.AppendVarint(bytes, int64(t))
	}
	return bytes
}

func key(a ruleset.Atom) string { return string(appendKey(make([]byte, 0, 32), a, allColumns)) }

// add reports whether the atom is new.
func (s *store) add(a ruleset.Atom) bool {
	k := key(a)
	if _, known := s.number[k]; known {
		return false
	}
	n := int32(len(s.atoms))
	s.atoms, s.number[k] = append(s.atoms, a), n
	s.ofRelation[a.Relation] = append(s.ofRelation[a.Relation], n)
	for i, t := range a.Args {
		at := argument{relation: int32(a.Relation), column: int32(i), value: t}
		s.with[at] = append(s.with[at], n)
	}
	return true
}

// candidates returns the numbers of some atoms, among which are all that match a pattern.
func (s *store) candidates(pattern ruleset.Atom) []int32 {
	if isGround(pattern) {
		if n, known := s.number[key(pattern)]; known {
			return []int32{n}
		}
		return nil
	}
	fewest := s.ofRelation[pattern.Relation]
	for i, t := range pattern.Args {
		if isVariable(t) {
			continue
		}
		if rows := s.with[argument{relation: int32(pattern.Relation), column: int32(i), value: t}]; len(rows) < len(fewest) {
			fewest = rows
		}
	}
	return fewest
}

// matches reports whether some atom has the constants of a pattern.
func (s *store) matches(pattern ruleset.Atom) bool {
	return slices.ContainsFunc(s.candidates(pattern), func(n int32) bool { return covers(pattern, s.atoms[n]) })
}

func covers(pattern, a ruleset.Atom) bool {
	return slices.EqualFunc(pattern.Args, a.Args, func(want, got ruleset.Term) bool { return isVariable(want) || want == got })
}

func isVariable(t ruleset.Term) bool { return t < 0 }

func isGround(a ruleset.Atom) bool { return !slices.ContainsFunc(a.Args, isVariable) }
