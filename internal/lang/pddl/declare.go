package pddl

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// rootType is the type of every object.
const rootType = "object"

var sections = []string{
	":requirements", ":domain", ":types", ":constants", ":objects", ":predicates", ":functions", ":derived", ":action", ":sensor",
	":init", ":goal", ":metric", ":hidden", ":length",
}

// declare records the names that a section declares.
func (r *reader) declare(section node) {
	if !isSection(section) {
		r.errorf(section, "expected a section such as (:action …) or (:init …), found %s", section)
		return
	}
	key, body := section.items[0], section.items[1:]
	switch key.word {
	case ":requirements":
		r.requirements(body)
	case ":types":
		for _, t := range r.typedList(body, false) {
			r.mention(declared, t.node)
			for _, parent := range r.mention(asSupertype, t.types...) {
				r.subtypes[parent] = append(r.subtypes[parent], t.word)
			}
		}
	case ":constants", ":objects":
		for _, o := range r.typedList(body, false) {
			types := r.mention(ofObject, o.types...)
			if known := r.objects.byName[o.word]; known != nil {
				known.types = slices.Concat(known.types, types)
			} else {
				r.objects.add(o.word, &term{name: o.word, span: o.span, types: types})
			}
		}
	case ":predicates":
		for _, p := range body {
			r.declareSymbol(&r.predicates, p, "predicate such as (at ?x)")
		}
	case ":functions":
		r.declareFunctions(body)
	default:
		if !slices.Contains(sections, key.word) && !r.refuses(key) {
			r.errorf(key, "there is no section %s", key).WithHint(source.DidYouMean(key.word, sections))
		}
	}
}

// requirements notes or refuses those that change what a task means. Any other only allows a construct, which is
// read or refused where it is used.
func (r *reader) requirements(items []node) {
	for _, item := range items {
		r.isNondeterministic = r.isNondeterministic || item.word == ":non-deterministic"
		if item.word == ":open-world" || item.word == ":true-negation" {
			r.errorf(item, "%s makes every atom that :init leaves out unknown, which Ken does not support", item).
				WithHint("remove it, and write (unknown …) in :init for each atom that may be either")
		}
	}
}

func (r *reader) declareSymbol(symbols *table[*predicate], n node, example string) {
	if n.head() == "" || !isName(n.head()) {
		r.errorf(n, "expected a %s, found %s", example, n)
		return
	}
	p := &predicate{span: n.span, name: n.head()}
	for _, param := range r.typedList(n.items[1:], true) {
		p.params = append(p.params, param.word)
		p.types = append(p.types, r.mention(ofVariable, param.types...))
	}
	p.classes = make([]class, len(p.params))
	if known := symbols.byName[p.name]; known == nil {
		symbols.add(p.name, p)
	} else if len(known.params) != len(p.params) {
		r.errorf(n.items[0], "%s is already declared with another number of arguments", p.name)
	}
}

func isName(word string) bool { return word != "" && word[0] != '?' && word[0] != ':' }

type typedName struct {
	node
	types []node
}

// typedList reads `a b - t c - (either u v) d`, whose names are all variables or all not.
func (r *reader) typedList(items []node, variables bool) []typedName {
	var names []typedName
	typed := 0
	for i := 0; i < len(items); i++ {
		item := items[i]
		switch {
		case strings.HasPrefix(item.word, "-"):
			types := []node{{span: item.span, word: item.word[1:]}}
			if item.word == "-" {
				i++
				if i == len(items) {
					r.errorf(item, "expected a type after -")
					return names
				}
				types = r.typeNames(items[i])
			}
			for ; typed < len(names); typed++ {
				names[typed].types = types
			}
			continue
		case item.isList() || !variables && !isName(item.word):
			r.errorf(item, "expected a name, found %s", item)
			continue
		case variables && (item.word[0] != '?' || item.word == "?"):
			r.errorf(item, "expected a variable such as ?x, found %s", item)
		}
		names = append(names, typedName{node: item, types: []node{{word: rootType}}})
	}
	return names
}

func (r *reader) typeNames(n node) []node {
	words := []node{n}
	if n.head() == "either" && len(n.items) > 1 {
		words = n.items[1:]
	}
	for _, w := range words {
		if !isName(w.word) {
			r.errorf(w, "expected a type, found %s", w)
			return []node{{word: rootType}}
		}
	}
	return words
}

// extent finds the objects of some types and of their subtypes.
func (r *reader) extent(types []string) *extent {
	key := strings.Join(types, " ")
	if e := r.extents[key]; e != nil {
		return e
	}
	within := map[string]bool{}
	for queue := slices.Clone(types); len(queue) > 0; queue = queue[1:] {
		if !within[queue[0]] {
			within[queue[0]] = true
			queue = append(queue, r.subtypes[queue[0]]...)
		}
	}
	e := &extent{types: types, within: within, has: map[string]bool{}}
	for _, o := range r.objects.all {
		if e.covers(o.types) {
			e.members = append(e.members, o)
			e.has[o.name] = true
		}
	}
	r.extents[key] = e
	return e
}

// rangeOf returns the objects of the type that a predicate declares for an argument.
func (r *reader) rangeOf(p *predicate, i int) *extent {
	if p.ranges == nil {
		p.ranges = seq.Map(p.types, r.extent)
	}
	return p.ranges[i]
}

// bind brings a list of variables into scope, until leave is called.
func (r *reader) bind(list node) (vars []*term, leave func()) {
	if !list.isList() {
		r.errorf(list, "expected variables in parentheses, found %s", list)
	}
	hidden := map[string]*term{}
	for _, name := range r.typedList(list.items, true) {
		if _, twice := hidden[name.word]; twice {
			r.errorf(name.node, "%s is in this list twice", name.word)
			continue
		}
		v := &term{name: name.word, span: name.span, over: r.extent(r.mention(ofVariable, name.types...))}
		v.over.span = cmp.Or(v.over.span, v.span)
		for _, o := range v.over.members {
			o.inAction = o.inAction || r.inAction
		}
		vars = append(vars, v)
		hidden[v.name], r.scope[v.name] = r.scope[v.name], v
		if slices.Contains(r.borrowed, v.name) {
			v.name += " inner" // no PDDL name has a space, so this captures nothing
		}
	}
	return vars, func() {
		for name, outer := range hidden {
			r.scope[name] = outer
			if outer == nil {
				delete(r.scope, name)
			}
		}
	}
}

// rename gives variables that are in scope the names of others, so that two bodies can be joined. It holds until
// restore is called.
func (r *reader) rename(vars, like []*term) (restore func()) {
	for i, v := range vars {
		v.name = like[i].name
		r.borrowed = append(r.borrowed, v.name)
	}
	return func() { r.borrowed = nil }
}
