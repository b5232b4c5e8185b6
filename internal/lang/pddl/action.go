package pddl

import (
	"slices"
	"strings"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// schemaKeys has the keys of each section that becomes an action. A sensor of K-replanner (Bonet and Geffner, "Planning
// under Partial Observability by Classical Replanning", 2011) tells its atoms wherever its condition is known, so it
// is an action that only observes.
var schemaKeys = map[string][]string{
	":action": {":parameters", ":precondition", ":effect", ":observe"},
	":sensor": {":parameters", ":condition", ":sense"},
}

func (r *reader) action(section node) {
	kind := strings.TrimPrefix(section.head(), ":")
	if len(section.items) < 2 || !isName(section.items[1].word) {
		r.errorf(section, "this %s has no name", kind)
		return
	}
	name := section.items[1]
	fields, ok := r.fields(section.items[2:], kind, schemaKeys[section.head()])
	if !ok {
		return
	}
	params, leave := r.bind(fields.only(":parameters"))
	defer leave()
	for _, v := range params {
		v.isParameter = true
	}
	twin := r.twin(name.word, params)
	if twin != nil {
		defer r.rename(params, twin.params)()
	}
	a := &action{
		span: section.span, name: name.word, params: params, pre: r.formula(fields.only(":precondition", ":condition")),
		effects: r.effects(fields.only(":effect")), observed: r.observed(slices.Concat(fields[":observe"], fields[":sense"])),
	}
	if twin == nil {
		r.actions = append(r.actions, a)
		r.namesakes[a.name] = append(r.namesakes[a.name], a)
	} else if r.errs.Err() == nil && !twin.absorb(a) {
		r.errorf(name, "there is already an action %s for the same arguments, so a step of a plan could mean either", name).
			WithHint("rename one, or give both the same types and preconditions with opposite literals")
	}
}

// fields has the lists that follow each key of an action.
type fields map[string][]node

// only returns the list of whichever key there is, or else the empty list.
func (f fields) only(keys ...string) node {
	for _, key := range keys {
		if f[key] != nil {
			return f[key][0]
		}
	}
	return node{}
}

func (r *reader) fields(items []node, kind string, keys []string) (fields, bool) {
	found := fields{}
	for len(items) > 0 {
		key, end := items[0], min(2, len(items))
		for (key.word == ":observe" || key.word == ":sense") && end < len(items) && items[end].isList() {
			end++
		}
		switch {
		case r.refuses(key):
		case !slices.Contains(keys, key.word):
			hint, last := source.DidYouMean(key.word, keys), len(keys)-1
			if key.isList() {
				hint = "join several conditions or effects with (and …)"
			}
			r.errorf(key, "expected %s or %s, found %s", strings.Join(keys[:last], ", "), keys[last], key).WithHint(hint)
		case found[key.word] != nil:
			r.errorf(key, "this %s has %s twice", kind, key)
		case end == 1 || !items[1].isList():
			r.errorf(key, "expected a list in parentheses after %s", key)
		default:
			found[key.word], items = items[1:end], items[end:]
			continue
		}
		return nil, false
	}
	return found, true
}

// observed reads formulas, or lists of them.
func (r *reader) observed(lists []node) (observed []formula) {
	for _, n := range lists {
		items := n.items
		if n.head() != "" {
			items = []node{n}
		}
		for _, item := range items {
			if item.head() == "and" && len(item.items) > 2 {
				r.errorf(item, "it is not clear whether this observes each part or only the conjunction").
					WithHint("write ((p) (q)) to observe each, or (or (not (p)) (not (q))) for the conjunction")
			}
			observed = append(observed, r.formula(item).unsigned())
		}
	}
	return observed
}

// twin returns an earlier action that a step of a plan could not tell from one with this name and these parameters.
func (r *reader) twin(name string, params []*term) *action {
	for _, a := range r.namesakes[name] {
		if slices.EqualFunc(a.params, params, func(v, w *term) bool { return v.over.meets(w.over) }) {
			return a
		}
	}
	return nil
}

// absorb makes one action of two that are never both possible, and reports whether it could. Their parameters have the
// same names.
func (a *action) absorb(b *action) bool {
	if a.cases == nil {
		a.cases = []effect{a.asCase()}
	}
	excludes := func(earlier effect) bool { return haveOppositeLiterals(earlier.formula, b.pre) }
	sameTypes := slices.EqualFunc(a.params, b.params, func(v, w *term) bool { return v.over == w.over })
	if !sameTypes || len(a.observed)+len(b.observed) > 0 || slices.Contains(seq.Map(a.cases, excludes), false) {
		return false
	}
	a.cases = append(a.cases, b.asCase())
	a.pre, a.effects = join(or, a.pre, b.pre), a.cases
	return true
}

func (a *action) asCase() effect {
	return effect{span: a.span, kind: conditional, formula: a.pre, branches: [][]effect{a.effects}}
}

func haveOppositeLiterals(f, g formula) bool {
	return slices.ContainsFunc(f.conjuncts(), func(p formula) bool {
		return p.unsigned().op == atomic && slices.ContainsFunc(g.conjuncts(), func(q formula) bool {
			return q.unsigned().op == atomic && p.op != q.op && key(p.unsigned()) == key(q.unsigned())
		})
	})
}
