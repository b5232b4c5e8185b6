package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "ken.example/ken/"

// mayImport lists what each group of packages may import beside itself, support and the result types. An entry
// is a group or a single package.
var mayImport = map[string][]string{
	"support":  {},
	"logic":    {},
	"lang":     {},
	"graph":    {"lang/property"},
	"rules":    {"lang", "logic", "graph/space"},
	"online":   {"lang", "graph/space"},
	"explicit": {"lang", "logic", "graph/space", "online"},
	"finite":   {"lang", "logic"},
	"planning": {"logic", "finite"},
	"symbolic": {"lang", "logic", "finite", "graph/space", "online"},
	"show":     {"lang", "rules/kb"},
	"recheck":  {"lang", "rules/kb", "rules/ruleset", "show/describe"},
	"ask":      {"lang", "graph", "rules", "online", "explicit", "finite", "symbolic", "planning", "show", "recheck"},
	"lsp":      {"lang", "rules", "show"},
	"testkit":  {"lang", "finite/task", "rules/ruleset"},
}

// imports returns, for each package of the module, a field of `go list` that lists packages. Tests are left out.
func imports(t *testing.T, field string) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		lists[words[0]] = words[1:]
	}
	return lists
}

// isIn reports whether a package is one of some groups or packages under internal.
func isIn(path string, places ...string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(path+"/", module+"internal/"+place+"/") })
}

func TestEachGroupImportsOnlyWhatItMay(t *testing.T) {
	for path, imported := range imports(t, "Imports") {
		below, isInternal := strings.CutPrefix(path, module+"internal/")
		group, _, _ := strings.Cut(below, "/")
		allowed, isListed := mayImport[group]
		if isInternal && !isListed {
			t.Errorf("%s is in no group", path)
		}
		for _, other := range imported {
			switch {
			case isIn(other, "testkit") && group != "testkit":
				t.Errorf("%s imports %s, which is only for tests", path, other)
			case isInternal && strings.HasPrefix(other, module+"internal/") && !isIn(other, append(allowed, group, "support")...):
				t.Errorf("%s may not import %s", path, other)
			}
		}
	}
}

// A fault that an engine shared with its recheck would go unseen.
func TestRecheckSharesNoEngineAndNoSolver(t *testing.T) {
	checked := 0
	for path, dependencies := range imports(t, "Deps") {
		isEngine := func(path string) bool {
			return isIn(path, "explicit", "finite", "symbolic", "planning", "graph", "logic") || isIn(path, "rules") && !isIn(path, "rules/kb", "rules/ruleset")
		}
		isSolverOfRecheck := func(path string) bool { return strings.Contains(path, "go-air/gini") }
		if isIn(path, "recheck") {
			if checked++; slices.ContainsFunc(dependencies, isEngine) {
				t.Errorf("%s depends on an engine", path)
			}
		} else if isEngine(path) && slices.ContainsFunc(dependencies, isSolverOfRecheck) {
			t.Errorf("%s depends on the solver that rechecks it", path)
		}
	}
	if checked == 0 {
		t.Error("no package of recheck was found")
	}
}
