// Package randomtheory generates small random theories for property-based tests. It builds a syntax tree from the
// top down, with weighted choices among the productions, and prints it with package format. Every theory is well
// sorted, bounded and consistent by construction, so none has to be thrown away.
//
// This file declares the vocabulary; formula.go, action.go, program.go, init.go and property.go each generate one part
// of the language, number.go, derived.go and environment.go add to all of them, and build.go has shorthands that draw no random
// numbers. A new construct is a case in the switch of its part, such as literal, compound or temporal. Put it behind a
// field of Options, and draw no number while that is unset:
// then every seed of an existing test still gives the same theory.
package randomtheory

import (
	"fmt"
	"math/rand/v2"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Options says what a theory may use. Without Unknowns and Either its online graph is finite.
type Options struct {
	Unknowns    bool // unknown individuals
	Either      bool
	Senses      bool
	FiniteSorts bool // and no infinite ones
	Numbers     bool // params, ranges, functions and terms; with Either, `either x`; with Senses, sensed terms
	Environment bool // events, fairness, and what properties say of steps and objects; with Either, hidden actions
	Programs    bool // main and perhaps another, and properties of them
	Symmetry    bool // members of the main sort, which may be a range, that only init mentions
	Derived     bool // derived fluents, which are recursive and in several strata
	Costs       bool
}

// Sample is a valid, bounded theory whose init has a world. It has a goal, and online and offline
// properties.
type Sample struct {
	Tree *syntax.File
	Text string // the tree, printed
	// Unknowns is at least the number of objects, other than constants, in the facts of an initial world.
	Unknowns int
}

// Generate writes a theory that depends only on r and opts.
func Generate(r *rand.Rand, opts Options) Sample {
	g := &generator{r: r, opts: opts, tree: new(syntax.File)}
	g.declareSorts()
	if opts.Numbers {
		g.declareRanges()
	}
	g.declareFluents()
	if opts.Numbers {
		g.declareFunctions()
	}
	if opts.Derived {
		g.declareDerived()
	}
	g.declareDefs()
	g.declareActions()
	g.declareAxioms()
	if opts.Environment {
		g.declareFairness()
	}
	if opts.Programs {
		g.declarePrograms()
	}
	g.declareInitOfAll()
	g.declareProperties()
	g.declare(&syntax.Goal{Body: g.formula(nil, 1)})
	return Sample{Tree: g.tree, Text: format.File(g.tree), Unknowns: g.unknowns}
}

type sort struct {
	name      string
	finite    bool
	numeric   bool
	constants []syntax.Term
	spare     []syntax.Term // the members that only init may mention
}

// symbol is a fluent, def or action.
type symbol struct {
	name   string
	index  int // of a fluent
	params []*sort

	kind     theory.ActionKind // of an action
	hasPre   bool
	confined []int // its parameters that pre keeps to objects in facts
}

type variable struct {
	name syntax.Name
	sort *sort
}

type generator struct {
	r    *rand.Rand
	opts Options
	tree *syntax.File

	sorts                  []*sort // the common ones more than once
	fluents, defs, actions []symbol
	byEffects, byAxiom     []symbol // the fluents that change
	ranges                 []*sort
	functions              []function
	hasTermDef             bool
	programs               []string // those with no parameters
	hasEpistemicProgram    bool
	plainTerms             bool       // so none may be computed
	offline                bool       // of the property being generated
	mayEnd                 bool       // whether that property is of a program
	chosen                 []variable // bound across states around the part being generated
	inAxiom                bool       // so `does` may be used
	derived                int        // how many of the fluents are, at the end
	variables              int        // how many have been named
	unknowns               int        // see Sample.Unknowns
}

func (g *generator) declare(d syntax.Declaration) {
	g.tree.Declarations = append(g.tree.Declarations, d)
}

func (g *generator) oneIn(n int) bool { return g.r.IntN(n) == 0 }

// pick draws one of the choices. Repeating a choice gives it more weight.
func pick[T any](g *generator, choices ...T) T {
	return choices[g.r.IntN(len(choices))]
}

func (g *generator) declareSort(name string, finite bool, constants int) *sort {
	s := &sort{name: name, finite: finite}
	var names []syntax.Name
	for i := range constants {
		names = append(names, syntax.Name{Text: fmt.Sprintf("%c%d", name[0], i+1)})
		s.constants = append(s.constants, names[i])
	}
	g.sorts = append(g.sorts, s)
	if finite {
		g.declare(&syntax.Sort{Name: syntax.Name{Text: name}, Finite: true, Members: names})
		return s
	}
	if name != "Object" { // which every theory has
		g.declare(&syntax.Sort{Name: syntax.Name{Text: name}})
	}
	if constants > 0 {
		g.declare(&syntax.Constants{Names: names, Sort: &syntax.Name{Text: name}})
	}
	return s
}

func (g *generator) declareSorts() {
	finite := g.opts.FiniteSorts
	name := "Item"
	if !finite && g.oneIn(2) {
		name = "Object"
	}
	constants := pick(g, 0, 1, 1, 1, 2)
	if finite {
		constants = pick(g, 2, 2, 3)
	}
	var main *sort
	if g.opts.Symmetry {
		main = g.declareSymmetricSort(finite)
	} else {
		main = g.declareSort(name, finite, constants)
	}
	g.sorts = append(g.sorts, main, main)
	if !finite && g.oneIn(3) {
		g.declareSort("Key", false, pick(g, 0, 1))
	}
	if g.oneIn(2) || g.opts.Derived && !finite {
		g.declareSort("Loc", true, pick(g, 1, 2, 2, 3))
	}
}

func (g *generator) declareFluents() {
	for i := range pick(g, 2, 3, 3, 4) {
		params := g.newVariables(pick(g, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3))
		for j := 0; g.opts.Derived && i == 1 && j < len(params); j++ { // so that a definition has something to read
			params[j].sort = pick(g, g.finitePart().sorts...)
		}
		f := symbol{name: fmt.Sprint("P", i), index: i, params: sortsOf(params)}
		rigid := false
		switch kind := g.r.IntN(10); {
		case i == 1 || kind < 6:
			g.byEffects = append(g.byEffects, f)
		case kind < 8:
			g.byAxiom = append(g.byAxiom, f)
		default:
			rigid = pick(g, false, true, true)
		}
		g.fluents = append(g.fluents, f)
		g.declare(&syntax.Fluents{Rigid: rigid, Heads: []syntax.Head{head(f.name, params)}})
	}
}

func (g *generator) declareDefs() {
	for i := range pick(g, 0, 0, 1, 2) {
		params := g.newVariables(pick(g, 0, 1, 1, 2))
		name := fmt.Sprint("D", i)
		g.declare(&syntax.Def{Head: head(name, params), Body: g.formula(params, 1)})
		g.defs = append(g.defs, symbol{name: name, params: sortsOf(params)})
	}
}

func (g *generator) newVariable(s *sort) variable {
	g.variables++
	return variable{name: syntax.Name{Text: fmt.Sprint("v", g.variables)}, sort: s}
}

func (g *generator) newVariables(n int) []variable {
	vars := make([]variable, n)
	for i := range vars {
		vars[i] = g.newVariable(pick(g, g.sorts...))
	}
	return vars
}

// variablesFor makes one variable for each parameter.
func (g *generator) variablesFor(s symbol) []variable {
	return seq.Map(s.params, g.newVariable)
}

func sortsOf(vars []variable) (sorts []*sort) {
	for _, v := range vars {
		sorts = append(sorts, v.sort)
	}
	return sorts
}
