package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/support/source"
)

// readDatalog reads a program. A file that has faults by itself may be a part of one, which declares what it lacks.
func (a *analysis) readDatalog(ctx context.Context, file *source.File) error {
	alone := datalog.Check(ctx, file.Exact(), programFiles{analysis: a})
	if _, isFaulty := errors.AsType[source.Errors](alone); !isFaulty {
		return alone
	}
	outermost, isPart := a.outermostIncluder(ctx)
	if !isPart {
		return alone
	}
	included := maps.Clone(a.others)
	program, err := a.adopt(outermost, textRange{}, "checked as a part of this program")
	if err == nil {
		err = datalog.Check(ctx, program.Exact(), programFiles{analysis: a})
	}
	if _, isReached := a.others[file.Name]; !isReached {
		a.premises = nil
		return alone
	} else if faults, ok := errors.AsType[source.Errors](err); ok {
		return slices.DeleteFunc(faults, func(fault *source.Error) bool {
			_, isIncluded := included[fault.File]
			return fault.File != file.Name && !isIncluded
		})
	}
	return err
}

// programSize is as much of a file as is searched for includes. What is longer is data.
const programSize = 256 << 10

// outermostIncluder follows the includes of the neighbours backwards from the document.
func (a *analysis) outermostIncluder(ctx context.Context) (outermost neighbour, isFound bool) {
	includers := map[string]neighbour{} // the first, by the path that it includes
	for _, n := range a.neighbours() {
		if ctx.Err() != nil {
			break
		}
		file := n.start(programSize)
		for line := range strings.Lines(file.Text) {
			directive := includeDirective.FindString(line)
			if directive == "" {
				continue
			}
			name, _, _ := strings.Cut(line[len(directive):], `"`)
			if path := beside(file, name); includers[path].name == "" {
				includers[path] = n
			}
		}
	}
	for path := a.revision.name; includers[path].name != ""; path = outermost.name {
		outermost, isFound = includers[path], true
		delete(includers, path) // lest a cycle be followed for ever
	}
	return outermost, isFound
}

// programFiles are those of a Datalog program.
type programFiles struct {
	datalog.Files // a check reads no facts
	analysis      *analysis
}

func (f programFiles) Include(from *source.File, name string) (*source.File, error) {
	return f.analysis.include(from, name, beside(from, name))
}
