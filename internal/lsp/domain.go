package lsp

import (
	"cmp"
	"context"
	"io"
	"math"
	"os"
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
	for _, c := range a.candidates() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if h := c.heading(); h.IsProblem || h.Domain != heading.Domain || h.Domain == "" {
			continue
		}
		domain, err := a.openDomain(c, entry)
		if err == nil { // several domains may have the name, so a fault says which it was
			a.premises = []relatedInformation{{Location: location{URI: a.others[c.name].uri}, Message: "checked against this domain"}}
			_, err = ken.ParseTask(ctx, domain.Name, []byte(domain.Text), file.Name, []byte(a.revision.text))
		}
		return err
	}
	return cmp.Or(pddl.CheckAlone(ctx, file), error(&missingDomain{Heading: heading}))
}

func (a *analysis) openDomain(c candidate, entry textRange) (*source.File, error) {
	if c.open == nil {
		return a.open(c.name, entry)
	}
	a.note(c.name, otherFile{uri: c.open.uri, buffer: c.open.buffer, entry: entry})
	return c.open.decode()
}

// candidate is a file that may hold a problem's domain.
type candidate struct {
	name     string
	open     *revision // nil if it is only on disk
	distance int       // from the problem, by the names of their files
}

// candidates lists the PDDL files that are open or beside the problem, the likeliest first.
func (a *analysis) candidates() (found []candidate) {
	problem, isListed := a.revision, map[string]bool{}
	a.server.lock.Lock()
	a.needsDomain = true
	for _, d := range a.server.documents {
		if isListed[d.path] = true; d.kind == ken.PDDLKind && d.uri != problem.uri {
			found = append(found, candidate{name: d.name, open: d.current})
		}
	}
	a.server.lock.Unlock()
	folder := filepath.Dir(problem.name)
	if problem.path != "" {
		entries, _ := os.ReadDir(folder) // a folder that cannot be read has no domain
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); ken.KindOf(path) == ken.PDDLKind && !isListed[path] {
				found = append(found, candidate{name: path})
			}
		}
	}
	own := marksOf(problem.name)
	for i, c := range found {
		if found[i].distance = math.MaxInt; filepath.Dir(c.name) == folder {
			found[i].distance = distance(own, marksOf(c.name))
		}
	}
	slices.SortFunc(found, func(c, d candidate) int {
		return cmp.Or(cmp.Compare(c.distance, d.distance), cmp.Compare(c.name, d.name))
	})
	return found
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

// headingSize is as much of a file as is read to see what it is.
const headingSize = 32 << 10

// heading is empty if the file cannot be read.
func (c candidate) heading() pddl.Heading {
	var start []byte
	if c.open != nil {
		start = []byte(c.open.text[:min(len(c.open.text), headingSize)])
	} else if info, err := os.Stat(c.name); err != nil || !info.Mode().IsRegular() {
		return pddl.Heading{}
	} else if file, err := os.Open(c.name); err == nil {
		start, _ = io.ReadAll(io.LimitReader(file, headingSize))
		file.Close() //nolint:errcheck // only read
	}
	file, err := source.Decode(c.name, start)
	if err != nil { // perhaps only since a character has been cut in two
		file = &source.File{Name: c.name, Text: string(start)}
	}
	return pddl.ReadHeading(file)
}
