package resolve

import (
	"cmp"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// Names gives the Index of the object that the outside world calls by a string, as n is that of #n. It is never
// asked about the name of a constant, and may be asked about a text that is then refused.
type Names func(string) int

// WithNames returns a module whose Step and Question also take strings such as "PX-17" for objects.
func (m *Module) WithNames(names Names) *Module {
	named := *m
	named.names = names
	return &named
}

// objectName is a numbered name or a string, which stands for an object that the theory does not declare.
type objectName struct {
	written syntax.Term
	index   int
}

func (m *Module) isObjectName(t syntax.Term) bool {
	quoted, isQuoted := t.(syntax.Quoted)
	_, isNumbered := t.(syntax.Numbered)
	return isNumbered || isQuoted && m.constants[quoted.Value] == nil
}

// objectName reads a term that isObjectName, and reports whether it could.
func (r *resolver) objectName(t syntax.Term) (objectName, bool) {
	if quoted, ok := t.(syntax.Quoted); !ok {
		if n, err := strconv.Atoi(t.(syntax.Numbered).Digits); err == nil && 1 <= n && n <= syntax.MaxNumber {
			return objectName{written: t, index: n}, true
		}
		r.errorf(t.Extent(), "numbered names run from #1 to #%d", syntax.MaxNumber)
	} else if r.names != nil {
		return objectName{written: t, index: r.names(quoted.Value)}, true
	} else {
		r.errorf(quoted.Pos, "`%s` is no constant, and only a run names other objects by strings", format.Term(t)).
			WithHint(cmp.Or(source.DidYouMean(quoted.Value, namesOf(r.constants)), "write a name such as `#1`"))
	}
	return objectName{}, false
}

// named resolves a name as a member of sort, given the sorts of the names used so far, by their indexes.
func (r *resolver) named(name objectName, sort *theory.Sort, sorts map[int]*theory.Sort) theory.Object {
	pos, text := name.written.Extent().Pos, format.Term(name.written)
	bare := strings.Trim(text, `#"`)
	switch other := sorts[name.index]; {
	case sort.Numeric:
		err := r.errorf(pos, "`%s` names an object, but a number is needed here", text)
		if _, notNumber := strconv.Atoi(bare); notNumber == nil {
			err.WithHint("write `" + bare + "`")
		}
	case sort.Finite:
		members := seq.Map(sort.Constants, func(c *theory.Constant) string { return c.Name })
		r.errorf(pos, "`%s` cannot be of sort %s, which has only its constants", text, sort.Name).
			WithHint(cmp.Or(source.DidYouMean(bare, members), "name one of them, such as `"+members[0]+"`"))
	case other != nil && other != sort:
		r.errorf(pos, "`%s` cannot be of both sorts %s and %s", text, other.Name, sort.Name).WithHint("use another name for one of them")
	}
	sorts[name.index] = sort
	return theory.Object{Sort: sort, Kind: theory.Named, Index: name.index}
}
