package pddl

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/support/source"
)

// Published files use types that they never declare, so a misspelt type would pass for a new one and silently
// change the task. A type is therefore accepted only if :types has it, or both an object and a variable do.

// role is a set of ways in which a type is mentioned.
type role uint8

const (
	declared role = 1 << iota
	asSupertype
	ofObject
	ofVariable
)

type typeUse struct {
	first node
	roles role
}

func (t *typeUse) isKnown() bool {
	return t.first.word == rootType || t.roles&(declared|asSupertype) != 0 || t.roles == ofObject|ofVariable
}

// mention records a use of some types, and returns their names.
func (r *reader) mention(as role, types ...node) []string {
	names := make([]string, len(types))
	for i, t := range types {
		if r.types.byName[t.word] == nil {
			r.types.add(t.word, &typeUse{first: t})
		}
		r.types.byName[t.word].roles |= as
		names[i] = t.word
	}
	return names
}

func (r *reader) checkTypes() {
	known, unknown := []string{rootType}, []string(nil)
	var ranged []string
	for _, t := range r.types.all {
		if t.isKnown() {
			known = append(known, t.first.word)
		} else {
			unknown = append(unknown, t.first.word)
		}
		if t.isKnown() && t.roles&ofVariable != 0 && t.first.word != rootType {
			ranged = append(ranged, t.first.word)
		}
	}
	for _, t := range r.types.all {
		switch name := t.first.word; {
		case r.errs.Full():
			return
		case !t.isKnown():
			hint := cmp.Or(source.DidYouMean(name, known), source.DidYouMean(name, unknown), "declare it in :types")
			r.errorf(t.first, "there is no type %s", name).WithHint(hint)
		case t.roles == asSupertype && name != rootType:
			if meant := source.Suggest(name, ranged); meant != "" && !areSiblings(name, meant) {
				r.errorf(t.first, "the supertype %s is neither declared nor used", name).
					WithHint("did you mean `" + meant + "`? If not, list " + name + " in :types")
			}
		}
	}
}

// areSiblings reports whether two names are alike by design, as t1 and t2 or zone-a and zone-b are.
func areSiblings(a, b string) bool {
	stem := func(name string) string {
		if at := strings.LastIndexAny(name, "-_"); at >= 0 && at == len(name)-2 {
			return name[:at]
		}
		return strings.TrimRight(name, "0123456789")
	}
	const shortestWord = 4
	return len(a) < shortestWord || stem(a) == stem(b)
}

const maxMismatches = 10

func (r *reader) mismatch(at source.Pos, format string, args ...any) {
	if len(r.mismatches) < maxMismatches {
		r.mismatches = append(r.mismatches, at.Errorf(format, args...))
	}
}

// noteArguments notes the first argument of an atom that cannot have the type that its predicate declares.
func (r *reader) noteArguments(at node, atom formula) {
	for i, t := range atom.terms {
		wanted := r.rangeOf(atom.predicate, i)
		fits := func(o *term) bool { return wanted.has[o.name] }
		types, values := t.types, []*term{t}
		if t.over != nil {
			types, values = t.over.types, t.over.members
		}
		if len(values) > 0 && r.implied.byName[t.name] == nil && !slices.ContainsFunc(values, fits) {
			r.mismatch(at.span.Pos, "in (%s), %s has type %s, but argument %d of %s has type %s",
				key(atom), t.name, either(types), i+1, atom.predicate.name, either(wanted.types))
			return
		}
	}
}

// noteUnusable notes the actions that no object fits, and the objects that fit no action.
func (r *reader) noteUnusable() {
	for _, a := range r.actions {
		if i := slices.IndexFunc(a.params, func(v *term) bool { return len(v.over.members) == 0 }); i >= 0 {
			r.mismatch(a.params[i].span.Pos, "no object has type %s, so %s can never be done", either(a.params[i].over.types), a.name)
		}
	}
	for _, o := range r.objects.all {
		if !o.inAction {
			r.mismatch(o.span.Pos, "%s has type %s, which fits no variable of any action", o.name, either(o.types))
		}
	}
}

func either(types []string) string { return strings.Join(distinct(types), " or ") }
