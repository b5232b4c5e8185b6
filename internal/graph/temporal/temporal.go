// Package temporal checks the μ-calculus and CTL* on a graph that may be partial or uncertain, with
// three-valued verdicts, and explains the definite ones.
//
// A formula and its negation each become a system of equations in negation normal form, path
// quantifiers by way of Büchi automata. Where a system is surely true is the winning region of a
// parity game on pairs of an equation and a state, in which all doubt counts against the prover. The
// game is never built: it is a few bit sets for each equation, solved one strongly connected block of
// equations at a time. A block without alternation takes one attractor, which is linear in the graph.
//
// A path formula with much fairness, or with a large automaton, stays out of the game: it is one
// equation, which a search of the graph's components decides. Where that search falls short, the formula
// is played in the game after all, if its automata fit.
//
// In an environment with events or fairness (environment.go), the game still plays the finite part of a path, but
// searches find all that go on for ever. An ensure is then a game of its own (ensure.go, package rabin), and a
// block with a cycle through one is solved by iteration (iterate.go).
//
// compile.go writes the equations that system.go defines. solve.go and attract.go solve the game, on the
// indexes of model.go and selection.go and by the rules of turn.go; search.go calls the searches, and fallback.go
// stands in for them. prove.go writes a winning strategy down as a Proof, with the choices that choose.go and
// lasso.go make.
package temporal

import (
	"context"
	"slices"
	"sync"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
)

// Checker is a compiled formula. It never changes, and serves for any number of graphs.
type Checker struct {
	env          Environment
	equations    int
	holds, fails side
	// fallback is set if some path formula is split or searched. It returns the result of compileToAutomata.
	fallback func() *Checker
}

// side is the system of equations for a formula, or for its negation.
type side struct {
	root   *equation
	blocks []*block
}

// small says which path formulas are played in the game, by way of an automaton. A search costs less for
// all others, but only the game can follow a move of which no one outcome is sure.
var small = ltl.Small{Conditions: 2, Transitions: 1000}

// Compile prepares a closed state formula. It refuses none for its size: only Check meets a limit.
func Compile(f *property.Formula) *Checker { return CompileIn(f, Environment{}) }

// CompileIn is Compile for the graphs of an environment.
func CompileIn(f *property.Formula, env Environment) *Checker { return CompileGiven(f, env, nil) }

// Given maps some closed state subformulas, none of them a negation, to atoms of the graph that have their values.
// A proof claims them.
type Given map[*property.Formula]int

// CompileGiven is CompileIn for a formula of which some parts have been decided elsewhere.
func CompileGiven(f *property.Formula, env Environment, given Given) *Checker {
	isSplit := false
	c := compile(f, env, given, func(paths ltl.Paths) []ltl.Case {
		cases := ltl.Split(paths, small)
		isSplit = isSplit || len(cases) != 1 || cases[0].Automaton == nil
		return cases
	})
	if isSplit {
		c.fallback = sync.OnceValue(func() *Checker { return compileToAutomata(f, env, given) })
	}
	return c
}

func compile(f *property.Formula, env Environment, given Given, split splitter) *Checker {
	c := &compiler{env: env, given: given, compiled: map[Claim]*equation{}, facts: map[*property.Formula]facts{}, cases: map[Claim][]ltl.Case{}, split: split}
	c.survey(f, 0)
	holds, fails := c.compile(f, true, nil), c.compile(f, false, nil)
	blocks := partition(c.equations)
	for _, e := range c.equations {
		e.scope.kind = max(e.scope.kind, e.scopeKind())
		for _, operand := range e.operands {
			operand.users = append(operand.users, e)
		}
	}
	return &Checker{
		env:       env,
		equations: len(c.equations),
		holds:     side{root: holds, blocks: below(holds, blocks)},
		fails:     side{root: fails, blocks: below(fails, blocks)},
	}
}

// Bytes estimates the most memory that a Model and a Check of it need, beyond the graph itself. A product,
// an ensure with events, or the fallback, asks for its own.
func (c *Checker) Bytes(states, edges int) int64 {
	const (
		perEdge     = 4  // the predecessor index
		perState    = 5  // the rest of the Model
		perVertex   = 10 // frontiers and escapes, while a block is being solved
		alternating = 32 // those, and the search for cycles
	)
	busiest := 0
	for _, b := range slices.Concat(c.holds.blocks, c.fails.blocks) {
		if search := b.equations[0].search; search != nil {
			busiest = max(busiest, search.BytesPerState())
		}
		if len(b.levels) > 1 {
			busiest = max(busiest, alternating*len(b.equations))
		} else {
			busiest = max(busiest, perVertex*len(b.equations))
		}
	}
	solutions := (c.equations + 3) / 4 // two bits each
	return perEdge*int64(edges) + int64(states)*int64(perState+solutions+busiest)
}

// Result is the verdict of a formula in every state of a Model.
type Result struct {
	checker *Checker
	model   *Model
	columns []column
	// fallback, if set, answers for the states that the columns leave unknown.
	fallback *Result
}

// Check decides the formula wherever the model settles it. If a path formula is too large for this
// graph, the error is a limit.Reached.
func (c *Checker) Check(ctx context.Context, m *Model) (*Result, error) {
	r, err := c.check(ctx, m)
	if err != nil {
		return c.retry(ctx, m, err)
	}
	isUnknown := func(s space.State) bool { return r.At(s) == property.Unknown }
	if c.fallback != nil && slices.ContainsFunc(m.graph.Roots, isUnknown) && m.isAbstract() {
		r.fallback, err = c.checkByAutomata(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c *Checker) check(ctx context.Context, m *Model) (*Result, error) {
	r := &Result{checker: c, model: m, columns: make([]column, c.equations)}
	if err := r.solve(ctx, c.holds); err != nil {
		return nil, err
	}
	if !m.graph.Exact {
		if err := r.solve(ctx, c.fails); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// solve decides the blocks of a side that are not yet decided.
func (r *Result) solve(ctx context.Context, s side) error {
	columns := slices.Clone(r.columns) // an interrupted solver leaves nothing behind
	sv := r.newSolver(columns)
	for _, b := range s.blocks {
		if columns[b.equations[0].id].won[prover] != nil {
			continue
		}
		if err := sv.solve(ctx, b, false); err != nil {
			return err
		}
	}
	r.columns = columns
	return ctx.Err()
}

func (r *Result) wins(v vertex) bool { return r.columns[v.eq.id].won[prover].Has(int(v.state)) }

// At returns the verdict in a state. A definite one holds however the graph is completed.
func (r *Result) At(s space.State) property.Truth { return r.deciding(s).ownVerdict(s) }

// deciding returns the result that has the verdict in a state, and so its proof.
func (r *Result) deciding(s space.State) *Result {
	if r.fallback != nil && r.ownVerdict(s) == property.Unknown {
		return r.fallback
	}
	return r
}

func (r *Result) ownVerdict(s space.State) property.Truth {
	switch {
	case s == space.Chaos:
		return property.Unknown
	case r.wins(vertex{eq: r.checker.holds.root, state: s}):
		return property.Yes
	case r.model.graph.Exact || r.wins(vertex{eq: r.checker.fails.root, state: s}):
		return property.No
	}
	return property.Unknown
}
