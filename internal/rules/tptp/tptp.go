// Package tptp reads a propositional problem in the fof and cnf languages of TPTP as a base of the classical reasoner.
//
// A file is a list of annotated formulas and includes (tptp.go). A recursive descent (lexer.go, parser.go) keeps the
// shape of each formula, and gives each ground atom one spelling (atom.go).
package tptp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
)

// maxIncludeDepth also ends a cycle that goes by ever new paths.
const maxIncludeDepth = 64

// Includer finds and reads the file that an include names in another. If there is none it returns nil.
type Includer func(from *source.File, name string) (*source.File, error)

// annotated is a formula with its name and role.
type annotated struct {
	name         string
	isConjecture bool
	id           kb.ID
}

// reader reads a problem, with all that it includes.
type reader struct {
	errs    source.Collector
	work    meter.Meter
	table   kb.Builder // also has the formulas that an include leaves out
	include Includer
	open    []string               // the files that are being read
	done    map[string][]annotated // by file
}

// Read reads a problem. The goal is the conjunction of its conjectures or, with none, `false`. Faults in the input
// are returned as source.Errors.
func Read(ctx context.Context, file *source.File, include Includer) (*kb.Base, error) {
	r := &reader{work: meter.New(ctx, meter.Options{Interval: 1 << 12}), include: include, done: map[string][]annotated{}}
	formulas := r.file(file)
	if err := r.work.Err(); err != nil {
		return nil, err
	} else if err := r.errs.Err(); err != nil {
		return nil, err
	}
	var known, conjectures []kb.ID
	for _, f := range distinct(formulas, func(f annotated) annotated { return annotated{isConjecture: f.isConjecture, id: f.id} }) {
		if f.isConjecture {
			conjectures = append(conjectures, f.id)
		} else {
			known = append(known, f.id)
		}
	}
	if len(conjectures) > kb.MaxDepth {
		return nil, file.Errorf("has more than %d conjectures", kb.MaxDepth).Alone()
	} else if len(conjectures) == 0 {
		conjectures = append(conjectures, r.table.Constant(false))
	}
	goal := conjectures[0]
	for _, next := range conjectures[1:] {
		goal = r.table.Compound(kb.And, goal, next)
	}
	var omega kb.Builder
	ids := omega.Import(r.table.Formulas, append(known, goal)...)
	return &kb.Base{Formulas: omega.Formulas, Known: ids[:len(known)], Goal: ids[len(known)], Classical: true}, nil
}

// distinct keeps the first formula with each key.
func distinct(formulas []annotated, key func(annotated) annotated) []annotated {
	seen := map[annotated]bool{}
	return slices.DeleteFunc(formulas, func(f annotated) bool {
		isRepeat := seen[key(f)]
		seen[key(f)] = true
		return isRepeat
	})
}

// file reads each file once, and lists no formula twice, however often it is included.
func (r *reader) file(file *source.File) []annotated {
	formulas, isDone := r.done[file.Name]
	if isDone {
		return formulas
	}
	r.open = append(r.open, file.Name)
	file = file.Exact()
	p := &parser{file: file, errs: &r.errs, work: &r.work, table: &r.table, token: tokenAt(file.Text, 0)}
	for p.token.kind != tEnd && !r.errs.Full() && r.work.Err() == nil {
		start := p.token.start
		if p.at("include") {
			formulas = append(formulas, r.included(p)...)
		} else {
			formulas = append(formulas, p.annotated())
		}
		p.expect(")", "`)`")
		p.expect(".", "`.`")
		p.resume(start)
	}
	r.open = r.open[:len(r.open)-1]
	r.done[file.Name] = distinct(formulas, func(f annotated) annotated { return f })
	return r.done[file.Name]
}

// resume goes on after a fault in the item that began at start, with the next that starts a line or follows a `.`.
func (p *parser) resume(start int) {
	atItem := func() bool {
		return p.token.start > start && slices.Contains([]string{"fof", "cnf", "include"}, p.token.text) &&
			(p.previous.text == "." || p.file.Text[p.token.start-1] == '\n')
	}
	for p.stopped && p.token.kind != tEnd && p.work.Err() == nil && !atItem() {
		p.advance()
	}
	p.stopped = false
}

// included reads an include, up to its last parenthesis, and returns the formulas that it selects.
func (r *reader) included(p *parser) []annotated {
	p.advance()
	p.expect("(", "`(`")
	if !p.atKind(tQuoted) {
		p.expected("the name of a file, in single quotes")
		return nil
	}
	name := strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(p.token.text[1 : len(p.token.text)-1])
	file, err := r.include(p.file, name)
	switch {
	case err != nil:
		r.work.Stop(err)
	case file == nil:
		p.fail("there is no file %s", name).WithHint("it is looked for beside this one, and then in the folder that the variable TPTP names")
	case slices.Contains(r.open, file.Name):
		p.fail("%s includes itself", file.Name)
	case len(r.open) == maxIncludeDepth:
		p.fail("includes are nested more than %d levels deep", maxIncludeDepth)
	default:
		p.advance()
		formulas := r.file(file)
		r.work.Spend(len(formulas))
		if p.accept(",") && !p.accept("*") {
			return p.selection(formulas, file)
		}
		return formulas
	}
	return nil
}

func (p *parser) selection(formulas []annotated, from *source.File) []annotated {
	isSelected := map[string]bool{}
	for _, f := range formulas {
		isSelected[f.name] = false
	}
	p.expect("[", "`[`")
	for more := true; more; more = p.accept(",") {
		pos, name := p.pos(), p.name()
		if _, exists := isSelected[name]; !exists && !p.stopped {
			p.errs.Errorf(pos, "%s has no formula `%.60s`", from.Name, name)
		}
		isSelected[name] = true
	}
	p.expect("]", "`,` or `]`")
	return slices.DeleteFunc(slices.Clone(formulas), func(f annotated) bool { return !isSelected[f.name] })
}

func (p *parser) name() string {
	if p.atKind(tNumber) {
		return p.integer()
	}
	return p.word("a name")
}

var (
	otherLanguages  = []string{"tff", "thf", "tcf", "tpi"}
	conjectureRoles = []string{"conjecture", "question"}
	assertedRoles   = []string{
		"axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "negated_conjecture", "plain",
		"interpretation", "fi_domain", "fi_functors", "fi_predicates", "unknown",
	}
)

// annotated reads an annotated formula, up to its last parenthesis.
func (p *parser) annotated() (f annotated) {
	if p.at(otherLanguages...) {
		p.refuse(fmt.Sprintf("the language `%s`", p.token.text))
	} else if !p.accept("fof") {
		p.expect("cnf", "`fof`, `cnf` or `include`")
	}
	p.expect("(", "`(`")
	f.name = p.name()
	p.expect(",", "`,` after the name")
	switch f.isConjecture = p.at(conjectureRoles...); {
	case f.isConjecture || p.at(assertedRoles...):
		p.advance()
	case p.at("type", "logic"):
		p.refuse(fmt.Sprintf("the role `%s`", p.token.text))
	case p.atKind(tWord):
		p.fail("there is no role `%.60s`", p.token.text).WithHint(source.DidYouMean(p.token.text, slices.Concat(conjectureRoles, assertedRoles)))
	default:
		p.expected("a role, such as `axiom` or `conjecture`")
	}
	if p.accept("-") { // a subrole
		p.skipTerm()
	}
	p.expect(",", "`,` after the role")
	f.id = p.formula().id
	if !p.at(",", ")") {
		p.expected("a connective or `)`")
	}
	for p.accept(",") { // the source, and useful information
		p.skipTerm()
	}
	return f
}

// skipTerm passes over a general term, which says nothing of the problem.
func (p *parser) skipTerm() {
	for open := 0; !p.stopped && (open > 0 || !p.at(",", ")", "]")); p.advance() {
		switch {
		case p.at("(", "["):
			open++
		case p.at(")", "]"):
			open--
		case p.at(".") || p.atKind(tEnd, tUnclosed):
			p.expected("the rest of the annotation")
		}
	}
}
