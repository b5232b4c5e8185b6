package ken

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ken.example/ken/internal/support/source"
)

// Kind is a language that Ken reads.
type Kind string

const (
	// UnknownKind is that of a file whose extension says nothing. It is read as whatever is asked for.
	UnknownKind Kind = ""
	TheoryKind  Kind = "an action theory"
	BaseKind    Kind = "a knowledge base"
	DatalogKind Kind = "a Datalog program"
	TPTPKind    Kind = "a TPTP problem"
	DIMACSKind  Kind = "a DIMACS formula"
	PDDLKind    Kind = "a PDDL file"
	SavedKind   Kind = "saved evidence"
)

var baseKinds = []Kind{BaseKind, DatalogKind, TPTPKind, DIMACSKind}

// IsBase reports whether LoadBase reads the language.
func (k Kind) IsBase() bool { return slices.Contains(baseKinds, k) }

// language is what messages need to know of a Kind.
type language struct {
	kind       Kind
	extensions []string // the usual one first
	use        string
	// mark is typical of the language. It only ever explains why a file was refused.
	mark *regexp.Regexp
}

const baseUse = "it goes with derive, tradeoff, and check or graph with a number of cells"

// languages has the surest marks first.
var languages = []language{
	{
		kind: SavedKind, extensions: []string{".json", ".plan"}, use: "it is the last argument of replay",
		mark: regexp.MustCompile(`^\s*\{\s*"`),
	},
	{
		kind: PDDLKind, extensions: []string{".pddl"}, use: "give a domain and then a problem, each in a file of its own, to plan, check, run or convert",
		mark: regexp.MustCompile(`(?im)^\s*\(\s*define\s*\(`),
	},
	{
		kind: DIMACSKind, extensions: []string{".cnf", ".dimacs"}, use: baseUse,
		mark: regexp.MustCompile(`(?m)^\s*p\s+cnf\s+\d`),
	},
	{
		kind: TPTPKind, extensions: []string{".p", ".tptp", ".ax"}, use: baseUse,
		mark: regexp.MustCompile(`(?m)^\s*((fof|cnf|tff|thf)\s*\([^,()]+,\s*[a-z_]+\s*,|include\s*\(\s*')`),
	},
	{
		kind: DatalogKind, extensions: []string{".dl"}, use: baseUse,
		mark: regexp.MustCompile(`(?m)^\s*\.decl\s`),
	},
	{
		kind: TheoryKind, extensions: []string{".ken"}, use: "it goes with check, graph, bounds, plan, progress and run",
		mark: regexp.MustCompile(`(?m)^\s*((fluent|rigid) +\pL|action .*\{|sort .*= *\{)`),
	},
	{
		kind: BaseKind, extensions: []string{".kb"}, use: baseUse,
		mark: regexp.MustCompile(`(?m)^(reasoner +\pL|(forall .*\. *)?\pL[\pL\w]*(\(.*\))? *(->|&|\|))`),
	},
}

// KindOf tells a file's language by its extension, in any letter case.
func KindOf(path string) Kind {
	extension := strings.ToLower(filepath.Ext(path))
	return findLanguage(func(l language) bool { return slices.Contains(l.extensions, extension) }).kind
}

// findLanguage returns one of UnknownKind if none matches.
func findLanguage(matches func(language) bool) language {
	if i := slices.IndexFunc(languages, matches); i >= 0 {
		return languages[i]
	}
	return language{}
}

// guessLanguage goes by the start of the text.
func guessLanguage(file *source.File) language {
	start := file.Text[:min(len(file.Text), 64<<10)]
	return findLanguage(func(l language) bool { return l.mark.MatchString(start) })
}

// readKind reads a file, unless its extension is that of another kind than those given.
func readKind(path string, kinds ...Kind) (*source.File, error) {
	file, err := read(path)
	named := KindOf(path)
	if err != nil || named == UnknownKind || slices.Contains(kinds, named) {
		return file, err
	}
	if guess := guessLanguage(file); slices.Contains(kinds, guess.kind) {
		return nil, file.Errorf("looks like %s, but is named like %s", guess.kind, named).WithHint(guess.renaming()).Alone()
	}
	return nil, wrongKind(file, kinds[0])
}

func wrongKind(file *source.File, needed Kind) error {
	named := findLanguage(func(l language) bool { return l.kind == KindOf(file.Name) })
	return file.Errorf("is %s, and %s is needed here", named.kind, needed).WithHint(named.use).Alone()
}

// blameKind replaces the faults found in a file with their cause, if that is that it is not of the kind
// that it was read as.
func blameKind(err error, file *source.File, readAs Kind) error {
	faults, ok := errors.AsType[source.Errors](err)
	if !ok || !slices.ContainsFunc(faults, func(e *source.Error) bool { return e.File == file.Name && e.Line > 0 }) {
		return err
	}
	guess := guessLanguage(file)
	if guess.kind == UnknownKind || guess.kind == readAs {
		return err
	}
	return file.Errorf("looks like %s, but was read as %s", guess.kind, readAs).WithHint(guess.renaming() + "; " + guess.use).Alone()
}

func (l language) renaming() string { return "its name should end in " + l.extensions[0] }

func refuseEmpty(file *source.File, kind Kind) error {
	if strings.TrimSpace(file.Text) != "" {
		return nil
	}
	return file.Errorf("is empty, but should be %s", kind).Alone()
}
