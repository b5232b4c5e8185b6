package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// stratum is some derived fluents, compiled. A world does not store their facts, so keys, symmetry and beliefs know
// nothing of them: a machine fills their tables whenever it is given other facts.
type stratum struct {
	rules       []derivation
	isRecursive bool
	sources     []*[]Tuple // the tables of the stored fluents on which it rests
	closedFor   []Tuple    // what those held when it was last closed
	isClosed    bool
}

// derivation is the definition of one fluent.
type derivation struct {
	table *[]Tuple
	find  test // appends to Machine.found the facts that follow and are not in the table, maybe with repeats
}

func (m *Machine) compileStratum(fluents []*theory.Fluent) stratum {
	p := m.program
	s := stratum{rules: seq.Map(fluents, m.compileDefinition)}
	for _, f := range fluents {
		for read := range theory.FluentsOf(f.Definition) {
			s.isRecursive = s.isRecursive || read.IsDerived() && read.Stratum == f.Stratum
		}
	}
	for i, isSource := range p.Theory.WithSources(fluents...) {
		if isSource && p.stored[i] {
			s.sources = append(s.sources, m.table(p.Theory.Fluents[i]))
		}
	}
	return s
}

func (m *Machine) compileDefinition(f *theory.Fluent) derivation {
	c, table := m.newCompiler(), m.table(f)
	head := c.fact(theory.Atom{Fluent: f, Args: theory.Terms(f.Params)}, f.Params)
	return derivation{table: table, find: c.search(normal(f.Definition), f.Params, nil, func() bool {
		fact := head.fill()
		if _, isKnown := slices.BinarySearch(*table, fact); !isKnown {
			m.found = append(m.found, fact)
		}
		return !m.meter.Spend(1)
	})}
}

// derive closes each stratum whose sources have changed, by naive iteration to the least fixpoint (Abiteboul, Hull and
// Vianu, "Foundations of Databases", 1995, chapter 15).
func (m *Machine) derive() {
	for i := range m.strata {
		s := &m.strata[i]
		if s.isUpToDate() {
			continue
		}
		for _, rule := range s.rules {
			*rule.table = (*rule.table)[:0]
		}
		for isOpen := true; isOpen; {
			isOpen = m.extend(s) && s.isRecursive
		}
		s.closedFor, s.isClosed = s.closedFor[:0], m.Err() == nil
		for _, source := range s.sources {
			s.closedFor = append(s.closedFor, *source...)
		}
	}
}

func (s *stratum) isUpToDate() bool {
	rest := s.closedFor
	for _, source := range s.sources {
		if len(rest) < len(*source) || !slices.Equal(rest[:len(*source)], *source) {
			return false
		}
		rest = rest[len(*source):]
	}
	return s.isClosed && len(rest) == 0
}

// extend applies each definition once, and reports whether that added a fact.
func (m *Machine) extend(s *stratum) (hasGrown bool) {
	for _, rule := range s.rules {
		m.found = m.found[:0]
		if rule.find(); len(m.found) > 0 {
			*rule.table, hasGrown = append(*rule.table, m.found...), true
			slices.Sort(*rule.table)
			*rule.table = slices.Compact(*rule.table)
		}
	}
	return hasGrown && m.Err() == nil
}
