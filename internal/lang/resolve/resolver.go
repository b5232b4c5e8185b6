package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
)

// resolver reads one input. Where that is at fault it reports an error, and goes on with a
// placeholder that causes no more of them.
type resolver struct {
	*Module
	errs      source.Collector
	faults    int             // counts the errors met, including those reported before or held back
	unread    map[string]bool // names that a declaration with a syntax error may have declared
	inference inference
	expansion expansion
	surroundings
	waiting

	isFile    bool                          // whether the input is the theory's own text
	changed   map[*theory.Fluent]source.Pos // the first add or del of each
	faultyPre map[*theory.Action]bool
	settable  map[theory.Interval]bool // the ranges whose ends are not both literals, so that a param may move them
	asking    asking

	declared declarations
	bound    map[int]*theory.Variable // by the offset of the name; nil unless Analyse wants it
}

// declarations has the place of each name in the theory's file.
type declarations struct {
	// A function, and a def of a term, is among both terms and relations.
	sorts, terms, relations, actions namespace
}

// surroundings say where the formula being read stands, and what it has referred to so far.
type surroundings struct {
	place place
	scope map[string]*theory.Variable
	uses  *uses
	// unboundHint replaces the usual advice for a name that is not declared.
	unboundHint string
}

// place decides whether does and unknown are allowed.
type place uint8

const (
	elsewhere place = iota
	inInit
	inNext
	inDef
)

// uses records what formulas refer to, through their defs too.
type uses struct {
	fluents       map[*theory.Fluent]bool
	does, unknown bool
	partial       bool // an error hides some of them
}

func newSurroundings(p place) surroundings {
	return surroundings{place: p, scope: map[string]*theory.Variable{}, uses: &uses{fluents: map[*theory.Fluent]bool{}}}
}

func newResolver(m *Module) *resolver {
	return &resolver{
		Module:       m,
		inference:    newInference(),
		faultyPre:    map[*theory.Action]bool{},
		settable:     map[theory.Interval]bool{},
		surroundings: newSurroundings(elsewhere),
		changed:      map[*theory.Fluent]source.Pos{},
	}
}

func (r *resolver) errorf(at source.Place, format string, args ...any) source.Report {
	r.faults++
	return r.errs.Errorf(at, format, args...)
}

// undeclared reports that name is not among the candidates, and returns the one that was probably meant.
func (r *resolver) undeclared(name syntax.Name, what, advice string, candidates func() []string) string {
	if r.unread[name.Text] || r.errs.Full() {
		r.faults++
		return ""
	}
	if actual := r.describe(name.Text); actual != "" {
		r.errorf(name.Pos, "`%s` is %s, not %s", name.Text, actual, what).WithHint(source.DidYouMean(name.Text, candidates()))
		return ""
	}
	names := candidates()
	r.errorf(name.Pos, "`%s` is not declared as %s", name.Text, what).WithHint(cmp.Or(source.DidYouMean(name.Text, names), advice))
	return source.Suggest(name.Text, names)
}

// describe says what a name stands for, if anything.
func (r *resolver) describe(name string) string {
	switch {
	case r.scope[name] != nil:
		return "a variable"
	case r.constants[name] != nil:
		return "a constant"
	case r.params[name] != nil:
		return "a param"
	case r.fluents[name] != nil && r.fluents[name].IsFunction:
		return "a function"
	case r.fluents[name] != nil:
		return "a fluent"
	case r.defs[name] != nil:
		return "a def"
	case r.actions[name] != nil:
		return "an action"
	case r.programs[name] != nil:
		return "a program"
	case r.sorts[name] != nil:
		return "a sort"
	}
	return ""
}

func namesOf[T any](table map[string]T) []string { return slices.Collect(maps.Keys(table)) }

// foreignSorts has advice on the sorts of other languages, by their names in lower case.
var foreignSorts = map[string]string{
	"int": numbersHint, "integer": numbersHint, "nat": numbersHint, "number": numbersHint, "byte": numbersHint,
	"bool": truthHint, "boolean": truthHint,
}

const (
	numbersHint = "a sort of numbers is a range: write one such as `0..9` here"
	truthHint   = "a fluent with no sort is true or false: leave the sort out"
)

func (r *resolver) sort(written syntax.SortExpr) *theory.Sort {
	name, isName := written.(*syntax.Name)
	if !isName {
		return r.inlineRange(written.(*syntax.Range))
	} else if s := r.sorts[name.Text]; s != nil {
		return s
	} else if r.params[name.Text] != nil {
		r.errorf(name.Pos, "`%s` is a param, not a sort", name.Text).WithHint("write a range, such as `1.." + name.Text + "`")
		return faultySort
	}
	advice := cmp.Or(foreignSorts[strings.ToLower(name.Text)], "declare it: `sort "+name.Text+"`")
	r.undeclared(*name, "a sort", advice, func() []string { return namesOf(r.sorts) })
	return faultySort
}

func (r *resolver) action(name syntax.Name) *theory.Action {
	a := r.actions[name.Text]
	if a == nil {
		r.undeclared(name, "an action", "", func() []string { return namesOf(r.actions) })
	}
	return a
}

// fluent looks up a fluent and records its use. A misspelt one counts as used too, so that init is
// not also blamed for leaving it out.
func (r *resolver) fluent(name syntax.Name, defsToo bool) *theory.Fluent {
	if f := r.fluents[name.Text]; f != nil {
		if f.IsDerived() && r.place == inInit {
			r.refuseInInit(f, name)
		}
		r.uses.fluents[f] = true
		return f
	}
	advice := "declare it with `fluent` or `rigid`"
	if name.Text == "done" {
		advice = "`done` is a temporal formula of a program, as in `property p of main: AF done`, and cannot stand in holds(…) or a goal"
	}
	meant := r.undeclared(name, "a fluent", advice, func() []string {
		if defsToo {
			return append(namesOf(r.fluents), namesOf(r.defs)...)
		}
		return namesOf(r.fluents)
	})
	r.excuseMention(name.Text)
	r.excuseMention(meant)
	return nil
}

// excuseMention counts a name that is in error as a use of whatever it might have meant.
func (r *resolver) excuseMention(name string) {
	if f := r.fluents[name]; f != nil {
		r.uses.fluents[f] = true
	}
	r.uses.partial = r.uses.partial || r.defs[name] != nil || r.unread[name]
}

// variables creates the variables of one binder.
func (r *resolver) variables(decls []syntax.Variable) []*theory.Variable {
	vars := make([]*theory.Variable, len(decls))
	seen := make(map[string]bool, len(decls))
	for i, d := range decls {
		name := d.Name.Text
		switch {
		case r.constants[name] != nil:
			r.errorf(d.Pos, "`%s` is a constant, so it cannot name a variable", name).
				WithHint("use another name, and compare it with the constant if that is what you mean")
		case r.scope[name] == nil && (r.params[name] != nil || r.isApplied(name)):
			r.errorf(d.Pos, "`%s` is %s, so it cannot name a variable", name, r.describe(name)).WithHint("use another name")
		case seen[name]:
			r.errorf(d.Pos, "variable `%s` is listed twice", name)
		}
		seen[name] = true
		if d.Sort == nil {
			vars[i] = r.inference.fresh(name, d.Pos)
		} else {
			vars[i] = &theory.Variable{Name: name, Sort: r.sort(d.Sort)}
		}
		if r.bound != nil && r.bound[d.Name.Offset] == nil { // later ones are copies
			r.bound[d.Name.Offset] = vars[i]
		}
	}
	return vars
}

// bind brings vars into scope until the function that it returns is called.
func (r *resolver) bind(vars []*theory.Variable) (unbind func()) {
	hidden := make([]*theory.Variable, len(vars))
	for i, v := range vars {
		hidden[i], r.scope[v.Name] = r.scope[v.Name], v
	}
	return func() {
		for i, v := range slices.Backward(vars) {
			r.scope[v.Name] = hidden[i]
			if hidden[i] == nil {
				delete(r.scope, v.Name)
			}
		}
	}
}

func (r *resolver) checkArity(name syntax.Name, given, needed int) bool {
	if given != needed {
		r.errorf(name.Pos, "`%s` takes %s, not %d", name.Text, countOrNo(needed, "argument"), given)
	}
	return given == needed
}

// checkSort makes a term fit a parameter of owner.
func (r *resolver) checkSort(written syntax.Term, term theory.Term, owner string, param *theory.Variable) {
	if r.inference.unify(term, param) {
		r.inference.place(term, param)
		return
	}
	has, needs := r.inference.sortOf(term), r.inference.sortOf(param)
	wanted := "sort " + needs.Name
	if needs == theory.Integers {
		wanted = "a number"
	}
	e := r.errorf(written.Extent(), "`%s` is %s, but `%s` needs %s here", format.Term(written), r.sortPhrase(term), owner, wanted)
	if r.isConstantNone(term) {
		e.WithHint(hiddenNoneHint)
	} else if has == r.object || needs == r.object {
		e.WithHint("what is declared with no sort is an Object, and sorts do not overlap")
	}
}

// countOrNo is plural.Count, with "no" for 0.
func countOrNo(n int, noun string) string {
	if n == 0 {
		return "no " + noun + "s"
	}
	return plural.Count(n, noun)
}

// lineOf is for messages that point to a second place.
func (r *resolver) lineOf(pos source.Pos) int {
	if r.errs.Full() || pos.File == nil {
		return 0 // the message is dropped, and finding a line is slow
	}
	return pos.Line()
}
