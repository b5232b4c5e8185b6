package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
)

// maxQuestions bounds how often the solver is asked about a valid plan. Small questions, each building on
// the last, are the easiest, but every one costs a pass over all the clauses.
const maxQuestions = 64

// risk is a way to fail that the circuit alone does not rule out. Its condition is exact provided that no
// earlier risk can come about.
type risk struct {
	kind   Kind
	at     int
	when   cdcl.Lit
	wrong  []Literal
	sensed []options
}

// require notes a risk for each conjunct of f that may be false where it is reached.
func (m *machine) require(kind Kind, at int, reached cdcl.Lit, f theory.Formula) {
	if f == nil {
		return
	}
	var known []change
	m.split(f, true, func(conjunct theory.Formula, value bool) bool {
		when := m.circuit.And(reached, m.eval(conjunct).Is(!value))
		if when == cdcl.False {
			return true
		}
		m.risks = append(m.risks, risk{kind: kind, at: at, when: when, wrong: m.blame(conjunct, !value)})
		if atom, ok := asAtom(conjunct); ok {
			if r := m.find(atom); r != nil && r.slot != noSlot {
				known = append(known, change{row: r, when: cdcl.True, add: value})
			}
		}
		return true
	})
	// Later risks count only if these facts are as required, so from here on they are constants.
	m.apply(known)
}

// blame lists literals that hold wherever f has a value.
func (m *machine) blame(f theory.Formula, value bool) (literals []Literal) {
	m.split(f, value, func(part theory.Formula, value bool) bool {
		if atom, ok := asAtom(part); ok && m.fit(atom.Fluent, atom.Args) {
			literals = append(literals, Literal{Fact: m.row(atom).fact(), Holds: value})
		}
		return true
	})
	return literals
}

// firstFailure returns the first risk that can come about, if any can. It asks about them in batches, and
// after a failure goes on with the risks before it.
func (m *machine) firstFailure() (*Failure, error) {
	if m.meter.Err() != nil {
		return nil, m.meter.Err()
	}
	var failure *Failure
	batch := len(m.risks)/maxQuestions + 1
	for safe, end := 0, len(m.risks); safe < end; {
		var conditions []cdcl.Lit
		for _, r := range m.risks[safe:min(safe+batch, end)] {
			conditions = append(conditions, r.when)
		}
		some := m.circuit.Or(conditions...)
		possible, err := m.circuit.Solve(m.meter.Context(), some)
		if err != nil {
			return nil, err
		}
		if possible {
			end = safe + slices.IndexFunc(conditions, m.circuit.Value)
			failure, batch = m.failure(m.risks[end:]), (batch+1)/2
		} else {
			m.circuit.Assert(some.Not())
			safe += len(conditions)
		}
	}
	return failure, nil
}

// failure describes the first of the risks, which comes about in the solver's model.
func (m *machine) failure(risks []risk) *Failure {
	f := &Failure{Kind: risks[0].kind, At: risks[0].at, IsUncertain: slices.ContainsFunc(m.rows, (*row).isOpen)}
	for _, r := range m.rows {
		if r.isOpen() && m.circuit.Value(r.start) {
			f.World = append(f.World, r.fact())
		}
	}
	for _, sensed := range risks[0].sensed {
		for _, o := range sensed {
			if m.circuit.Value(o.when) {
				f.Sensed = append(f.Sensed, o.object)
			}
		}
	}
	for _, r := range risks {
		if r.at == f.At && m.circuit.Value(r.when) {
			f.Wrong = append(f.Wrong, r.wrong...)
		}
	}
	slices.SortFunc(f.World, theory.Fact.Compare)
	slices.SortFunc(f.Wrong, func(a, b Literal) int { return a.Fact.Compare(b.Fact) })
	f.Wrong = slices.CompactFunc(f.Wrong, func(a, b Literal) bool { return a.Fact.Compare(b.Fact) == 0 })
	return f
}

// firstImpossible finds the first step that no run gets past. Each condition implies those before it.
func (m *machine) firstImpossible(after []cdcl.Lit) (*Failure, error) {
	low, high := 0, len(after)
	for step := high - 1; low < high; step = (low + high) / 2 {
		possible := after[step] == cdcl.True
		if !possible {
			var err error
			if possible, err = m.circuit.Solve(m.meter.Context(), after[step]); err != nil {
				return nil, err
			}
		}
		if possible {
			low = step + 1
		} else {
			high = step
		}
	}
	if low == len(after) {
		return nil, nil
	}
	return &Failure{Kind: Impossible, At: low}, nil
}
