package property

import "slices"

// IsQuantifier reports whether f is a ForAll or an Exists.
func (f *Formula) IsQuantifier() bool { return f.Op == ForAll || f.Op == Exists }

// Has reports whether any of the operators occurs in f.
func (f *Formula) Has(ops ...Op) bool {
	for g := range f.Subformulas() {
		if slices.Contains(ops, g.Op) {
			return true
		}
	}
	return false
}

// IsAboutPaths reports whether f has a path operator under nothing but connectives.
func (f *Formula) IsAboutPaths() bool {
	if f != nil && slices.Contains([]Op{Not, And, Or, Implies, Iff, Expansion, Instance}, f.Op) {
		return f.Left.IsAboutPaths() || f.Right.IsAboutPaths()
	}
	return f != nil && slices.Contains([]Op{Next, Finally, Globally, Until, Release, WeakUntil, Does}, f.Op)
}
