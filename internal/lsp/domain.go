package lsp

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ken.example/ken"
	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/support/source"
)

// missingDomain says why a problem has hardly been checked.
type missingDomain struct{ pddl.Heading }

func (m *missingDomain) Error() string {
	if m.Domain == "" {
		return "only the parentheses are checked, since this problem names no :domain"
	}
	return "only the parentheses are checked, since no domain " + m.Domain + " is open or beside this file"
}

func (m *missingDomain) diagnostic(b buffer) diagnostic {
	return diagnostic{Range: b.readAs(m.At.File).between(m.At.Offset, m.At.End), Severity: informationSeverity, Source: "ken", Message: m.Error()}
}

// readPDDL reads a problem with its domain, and a domain alone.
func (a *analysis) readPDDL(ctx context.Context, file *source.File) error {
	heading := pddl.ReadHeading(file)
	if !heading.IsProblem {
		return pddl.CheckAlone(ctx, file)
	}
	entry := a.revision.readAs(file).between(heading.At.Offset, heading.At.End)
	for _, n := range likeliestFirst(a.neighbours(), file.Name) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if h := pddl.ReadHeading(n.start(headingSize)); h.IsProblem || h.Domain != heading.Domain || h.Domain == "" {
			continue
		}
		domain, err := a.adopt(n, entry, "checked against this domain")
		if err == nil {
			_, err = ken.ParseTask(ctx, domain.Name, []byte(domain.Text), file.Name, []byte(a.revision.text))
		}
		return err
	}
	return cmp.Or(pddl.CheckAlone(ctx, file), error(&missingDomain{Heading: heading}))
}

// headingSize is as much of a file as is read to see what it is.
const headingSize = 32 << 10

// likeliestFirst sorts the files that may hold a problem's domain.
func likeliestFirst(files []neighbour, problem string) []neighbour {
	own, distances := marksOf(problem), map[string]int{}
	for _, n := range files {
		if distances[n.name] = math.MaxInt; filepath.Dir(n.name) == filepath.Dir(problem) {
			distances[n.name] = distance(own, marksOf(n.name))
		}
	}
	slices.SortStableFunc(files, func(m, n neighbour) int { return cmp.Compare(distances[m.name], distances[n.name]) })
	return files
}

var (
	namePart  = regexp.MustCompile(`\pL+|\pN+`)
	roleWords = []string{"d", "dom", "domain", "p", "pb", "prob", "problem", "pfile", "instance", "task"}
)

// marksOf returns the parts of a file's name that tell its task from others. Many benchmarks give each problem a domain
// of its own, all of one name, and only pair the files: p01 with p01-domain, p-4-2 with d-4-2, a_instance with a_domain.
func marksOf(path string) []string {
	stem := strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return slices.DeleteFunc(namePart.FindAllString(stem, -1), func(part string) bool { return slices.Contains(roleWords, part) })
}

// distance counts the marks that follow the common start. One of the domain's suggests that it is another problem's,
// which weighs more than all that it lacks.
func distance(problem, domain []string) int {
	common := 0
	for common < min(len(problem), len(domain)) && problem[common] == domain[common] {
		common++
	}
	return len(problem) - common + (len(domain)-common)*(len(problem)+1)
}
