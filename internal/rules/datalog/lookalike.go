package datalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

const maxLookalikes = 5

// gist is what a reader sees in a constant, whatever its quotes, padding, case and invisible characters.
func gist(c ruleset.Constant) ruleset.Constant {
	visible := strings.Map(func(r rune) rune {
		if source.Invisible(r) || unicode.Is(unicode.Quotation_Mark, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(source.Lookalike(r)))
	}, norm.NFKD.String(c.Symbol))
	c.Symbol = strings.Join(strings.Fields(visible), " ")
	return c
}

// isPlainer compares two constants with the same gist. Padding, quotes, invisible characters, typeset spaces
// and decomposed accents all take more bytes, while letter case leaves neither the plainer.
func isPlainer(c, other ruleset.Constant) bool { return len(c.Symbol) < len(other.Symbol) }

// nearMatches looks for the rows whose spelling keeps a goal from following.
type nearMatches struct {
	*program
	// twins has, for each constant of a failed atom, the others with its gist.
	twins map[ruleset.Term][]ruleset.Term
	// origins has, for a constant that only the data brings into the ground part, the fact that does so.
	origins map[ruleset.Term]ruleset.Atom
	found   []result.Lookalike
}

// lookalikes finds facts that resemble atoms that failed. If every row is quoted, say, no rule gets far
// enough to want a whole fact, so it then settles for a fact that resembles one of their symbols.
func (p *program) lookalikes(ctx context.Context, goals []ruleset.Atom, why whynot.Explanation) []result.Lookalike {
	twins := p.twins(ctx, why.Failed)
	if len(twins) == 0 {
		return nil
	}
	m := nearMatches{program: p, twins: twins, origins: origins(goals, p.Rules, why.Used)}
	var doubtful []ruleset.Term
	for _, a := range why.Failed {
		suspects := slices.DeleteFunc(slices.Clone(a.Args), func(t ruleset.Term) bool { return twins[t] == nil })
		doubtful = append(doubtful, suspects...)
		if len(suspects) > 0 && len(m.found) < maxLookalikes && ctx.Err() == nil {
			m.matchAtom(a)
		}
	}
	if len(m.found) == 0 {
		slices.Sort(doubtful)
		for _, t := range slices.Compact(doubtful) {
			if len(m.found) < maxLookalikes && ctx.Err() == nil {
				m.matchSymbol(t)
			}
		}
	}
	slices.SortStableFunc(m.found, func(a, b result.Lookalike) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return m.found
}

// origins gives the first fact with each constant, unless a goal or a rule spells that constant out.
func origins(goals []ruleset.Atom, rules []ruleset.Rule, facts []ruleset.Atom) map[ruleset.Term]ruleset.Atom {
	first := map[ruleset.Term]ruleset.Atom{}
	for _, f := range slices.Backward(facts) {
		for _, t := range f.Args {
			first[t] = f
		}
	}
	stated := slices.Clone(goals)
	for _, rule := range rules {
		stated = append(append(stated, rule.Head), rule.Body...)
	}
	for _, a := range stated {
		for _, t := range a.Args {
			delete(first, t)
		}
	}
	return first
}

// matchAtom looks for a fact that differs from an atom only by twins.
func (m *nearMatches) matchAtom(wanted ruleset.Atom) {
	alike := func(want, have ruleset.Term) bool { return want == have || slices.Contains(m.twins[want], have) }
	for _, f := range m.relations[wanted.Relation].facts {
		if !slices.EqualFunc(wanted.Args, f.Args, alike) {
			continue
		}
		mended := ruleset.Atom{Relation: f.Relation, Args: slices.Clone(f.Args)}
		for i, want := range wanted.Args {
			if want != f.Args[i] && !m.blameOrigin(want, f.Args[i]) {
				mended.Args[i] = want
			}
		}
		if !slices.Equal(mended.Args, f.Args) {
			m.note(f, m.Spell(mended))
		}
		return
	}
}

// matchSymbol looks for a fact, of any relation, that has a twin of a symbol.
func (m *nearMatches) matchSymbol(want ruleset.Term) {
	isTwin := func(have ruleset.Term) bool { return slices.Contains(m.twins[want], have) }
	for _, r := range m.relations {
		for _, f := range r.facts {
			if i := slices.IndexFunc(f.Args, isTwin); i >= 0 {
				if !m.blameOrigin(want, f.Args[i]) {
					m.note(f, m.Constants.Value(want).String())
				}
				return
			}
		}
	}
}

// blameOrigin handles two rows that fail to join, since one gives want and the other has its twin. It notes the
// first row unless its spelling is the plainer, and reports whether that row alone is at fault.
func (m *nearMatches) blameOrigin(want, twin ruleset.Term) (alone bool) {
	origin, fromData := m.origins[want]
	if !fromData || isPlainer(m.Constants.Value(want), m.Constants.Value(twin)) {
		return false
	}
	mended := ruleset.Atom{Relation: origin.Relation, Args: slices.Clone(origin.Args)}
	mended.Args[slices.Index(mended.Args, want)] = twin
	facts := m.relations[origin.Relation].facts
	row := slices.IndexFunc(facts, func(f fact) bool { return slices.Equal(f.Args, origin.Args) })
	m.note(facts[row], m.Spell(mended))
	return isPlainer(m.Constants.Value(twin), m.Constants.Value(want))
}

func (m *nearMatches) note(f fact, wanted string) {
	l := result.Lookalike{File: f.pos.File.Name, Line: f.pos.Line(), Found: m.Spell(f.Atom), Wanted: wanted}
	if len(m.found) < maxLookalikes && !slices.Contains(m.found, l) {
		m.found = append(m.found, l)
	}
}

// twins gives, for each constant of some atoms, the others that have its gist.
func (p *program) twins(ctx context.Context, atoms []ruleset.Atom) map[ruleset.Term][]ruleset.Term {
	wanted := map[ruleset.Constant][]ruleset.Term{}
	for _, a := range atoms {
		for _, t := range a.Args {
			if t < 0 || p.Constants.Value(t).IsNumber {
				continue
			}
			if seen := gist(p.Constants.Value(t)); !slices.Contains(wanted[seen], t) {
				wanted[seen] = append(wanted[seen], t)
			}
		}
	}
	twins := map[ruleset.Term][]ruleset.Term{}
	for i, c := range p.Constants.All() {
		if len(wanted) == 0 || ctx.Err() != nil {
			break
		}
		for _, t := range wanted[gist(c)] {
			if t != ruleset.Term(i) {
				twins[t] = append(twins[t], ruleset.Term(i))
			}
		}
	}
	return twins
}
