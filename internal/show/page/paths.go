package page

import (
	"path/filepath"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// withoutFolders returns a result whose explanation names files without saying where they are kept.
func withoutFolders(r result.Result) result.Result {
	if d, ok := r.(*result.Derivation); ok && d.Missing != nil {
		bare := *d
		bare.Missing = bareMissing(*d.Missing)
		return &bare
	} else if t, ok := r.(*result.Tradeoff); ok && t.Missing != nil {
		bare := *t
		bare.Missing = bareMissing(*t.Missing)
		return &bare
	}
	return r
}

func bareMissing(m result.Missing) *result.Missing {
	m.Causes = seq.Map(m.Causes, bareCause)
	m.Lookalikes = seq.Map(m.Lookalikes, func(l result.Lookalike) result.Lookalike {
		l.File = filepath.Base(l.File)
		return l
	})
	return &m
}

func bareCause(c result.Cause) result.Cause {
	c.FactFiles = seq.Map(c.FactFiles, filepath.Base)
	c.Misses = seq.Map(c.Misses, func(m result.Miss) result.Miss {
		m.Rule = barePlace(m.Rule)
		if b := m.Blocker; b != nil {
			m.Blocker = &result.Blocker{Fact: b.Fact, From: barePlace(b.From), Derived: b.Derived}
		}
		if m.Premise != nil {
			m.Premise = new(bareCause(*m.Premise))
		}
		return m
	})
	return c
}

func barePlace(p result.Place) result.Place {
	_, p.File = filepath.Split(p.File)
	return p
}
