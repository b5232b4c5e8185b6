package pddl

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
)

// reader builds a model. It goes on after a fault, with a harmless placeholder for what it could not read.
type reader struct {
	model
	errs     source.Collector
	types    table[*typeUse]
	subtypes map[string][]string
	extents  map[string]*extent
	scope    map[string]*term
	implied  table[*term] // objects that are used but not declared
	// borrowed has the names that variables in scope have taken from those of another action or rule.
	borrowed            []string
	inAction, hasMetric bool
	isQuery             bool // the model is finished, and shared
	lacksProblem        bool // so any name may yet be an object
}

// definition is a file's (define (KIND NAME) SECTION…).
type definition struct {
	at         node
	kind, name string
	sections   []node
}

func newReader() *reader {
	r := &reader{subtypes: map[string][]string{}, extents: map[string]*extent{}, scope: map[string]*term{}}
	r.namesakes = map[string][]*action{}
	return r
}

func readModel(ctx context.Context, domainFile, problemFile *source.File) (*model, error) {
	r := newReader()
	domain, problem := r.definition(domainFile, "domain"), r.definition(problemFile, "problem")
	if domain != nil && problem != nil {
		r.checkRoles(domain, problem)
	}
	if err := r.errs.Err(); err != nil {
		return nil, err
	}
	r.domain, r.problem = domain.name, problem.name
	goals, err := r.readSections(ctx, slices.Concat(domain.sections, problem.sections))
	if err != nil {
		return nil, err
	}
	if len(goals) == 0 {
		r.errorf(problem.at, "this problem has no :goal")
	} else if len(goals) > 1 {
		r.errorf(goals[1], "there is already a :goal").WithHint("join the two with (and …)")
	}
	r.declareImplied()
	r.scaleCosts()
	if err := r.checkStrata(ctx); err != nil {
		return nil, err
	}
	if r.errs.Err() == nil { // or else some uses of a type may have been skipped
		r.checkTypes()
		r.noteUnusable()
	}
	return &r.model, r.errs.Err()
}

func (r *reader) readSections(ctx context.Context, sections []node) (goals []node, _ error) {
	// Declarations go first, since each file may use what either declares anywhere.
	for _, section := range sections {
		r.declare(section)
	}
	for _, section := range sections {
		if section.head() == ":derived" {
			r.declareDerived(section)
		}
	}
	for _, section := range sections {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.inAction = schemaKeys[section.head()] != nil || section.head() == ":derived"
		switch section.head() {
		case ":action", ":sensor":
			r.action(section)
		case ":derived":
			r.rule(section)
		case ":metric":
			r.metric(section)
		case ":init":
			r.initial(section.items[1:])
		case ":goal":
			goals = append(goals, section)
			if r.operands(section, 1) {
				r.goal, r.goalSpan = r.formula(section.items[1]), section.items[1].span
			}
		}
	}
	return goals, nil
}

// definition returns nil if the file does not hold exactly one.
func (r *reader) definition(file *source.File, role string) *definition {
	example := "(define (" + role + " NAME) …)"
	if text := uncommented(file.Text); !strings.HasPrefix(text, "(") {
		at := source.Pos{File: file, Offset: len(file.Text) - len(text)}
		if text == "" {
			r.errs.Errorf(at, "this file is empty, but should be a PDDL %s", role)
		} else {
			r.errs.Errorf(at, "this file is not PDDL").WithHint("a " + role + " is written " + example)
		}
		return nil
	}
	top, ok := r.lists(file, 0, len(file.Text))
	if !ok {
		return nil
	}
	if len(top) > 1 && top[0].head() == "in-package" { // for Lisp, in the files of 1998
		top = top[1:]
	}
	define := top[0]
	if define.head() != "define" || len(define.items) < 2 {
		r.errorf(define, "expected %s, found %s", example, define)
		return nil
	}
	title := define.items[1]
	if kind := title.head(); kind != "domain" && kind != "problem" || len(title.items) != 2 || title.items[1].isList() {
		r.errorf(title, "expected (%s NAME) after define", role)
		return nil
	}
	switch {
	case len(top) == 1:
		return &definition{at: title, kind: title.head(), name: title.items[1].word, sections: define.items[2:]}
	case top[1].head() == "define":
		r.errorf(top[1], "this file holds a second definition, after the %s", title.head()).
			WithHint("the domain and the problem each need a file of their own")
	default:
		r.errorf(top[1], "%s comes after the end of the %s", top[1], title.head()).WithHint("a ) before this point may be one too many")
	}
	return nil
}

// uncommented skips the blanks and comments that text starts with.
func uncommented(text string) string {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if !strings.HasPrefix(text, ";") {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}

func (r *reader) checkRoles(domain, problem *definition) {
	const order = "give the domain first, then the problem"
	switch {
	case domain.kind == "problem" && problem.kind == "domain":
		r.errorf(domain.at, "the domain and the problem are swapped").WithHint(order)
	case domain.kind == "problem":
		r.errorf(domain.at, "both files are problems, and there is no domain").WithHint(order)
	case problem.kind == "domain":
		r.errorf(problem.at, "both files are domains, and there is no problem").WithHint(order)
	}
}

func (r *reader) errorf(n node, format string, args ...any) source.Report {
	return r.errs.Errorf(n.span, format, args...)
}

func (r *reader) undeclared(name node, kind string, known iter.Seq[string]) {
	if !r.errs.Full() {
		r.errorf(name, "there is no %s %s", kind, name).WithHint(source.DidYouMean(name.word, slices.Collect(known)))
	}
}

// takes reports whether name got the number of arguments that it wants, and records an error if not.
func (r *reader) takes(name node, want, got int) bool {
	if want != got {
		r.errorf(name, "%s takes %s, not %d", name, plural.Count(want, "argument"), got)
	}
	return want == got
}

// operands checks how many items follow the head of a list.
func (r *reader) operands(list node, want int) bool {
	return r.takes(list.items[0], want, len(list.items)-1)
}

// unsupported gives the feature that each word of richer dialects belongs to.
var unsupported = func() map[string]string {
	features := map[string]string{}
	for feature, words := range map[string]string{
		"numeric fluents":      "decrease assign scale-up scale-down",
		"numeric conditions":   "< <= > >=",
		"arithmetic":           "+ - * /",
		"durative actions":     ":durative-action :duration",
		"processes and events": ":process :event",
		"axioms in a form other than (:derived …)": ":axiom",
		"multivalued variables":                    ":variable :obs-variable :observable :var-group",
		"sensing models":                           ":sensing :sensing-model :default-sensing",
		"finite-state controllers":                 ":sticky",
		"probabilities":                            "probabilistic",
		"rewards":                                  ":goal-reward",
		"trajectory constraints":                   ":constraints",
		"preferences":                              "preference",
	} {
		for word := range strings.FieldsSeq(words) {
			features[word] = feature
		}
	}
	return features
}()

// refuses reports a word that starts an unsupported construct.
func (r *reader) refuses(word node) bool {
	feature, found := unsupported[word.word]
	if found {
		r.refuse(word, feature)
	}
	return found
}

func (r *reader) refuse(word node, feature string) {
	r.errorf(word, "%s needs %s, which Ken does not support", word, feature)
}
