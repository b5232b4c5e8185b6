// Package datalog reads a program in Soufflé's syntax as a rule base for one goal.
//
// A recursive descent (lexer.go, parser.go) reads directives and clauses, from each included file, into a tree
// (tree.go). Names are resolved (program.go), clauses are typed (typing.go, unsigned.go), unfolded (inline.go) and
// flattened to rules (rule.go), and relations get strata (strata.go). A fault in a clause, or a feature with no meaning
// as a rule base, is charged to its head, and is an error only if the goal (goal.go) depends on that (slice.go). Only
// then are fact files loaded (facts.go). A goal that does not follow is explained (whynot.go), and rows whose spelling
// may be the cause are pointed out (lookalike.go).
package datalog

import (
	"context"

	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// Files finds what a program refers to.
type Files interface {
	// Facts reads a file such as "edge.facts". The folder is the one that the program names, if any.
	Facts(folder, name string) (*source.File, error)
	// Include reads the file that another includes by a name.
	Include(from *source.File, name string) (*source.File, error)
}

// Query is a goal, with the part of a program that it depends on.
type Query struct {
	Program *ruleset.Program
	// Omega holds Goal and its subformulas, whose atoms are Atoms, as Program spells them.
	Omega *kb.Builder
	Goal  kb.ID
	Atoms []ruleset.Atom

	read *program
}

// Check returns, as source.Errors, each fault of a program that some goal would meet. It reads no facts.
func Check(ctx context.Context, file *source.File, files Files) error {
	p, err := readProgram(ctx, file, files)
	if err != nil {
		return err
	}
	for _, r := range p.relations {
		if r.unfolding != open { // which is at fault only as a goal
			p.report(r, "")
		}
	}
	return p.errs.Err()
}

// Read returns the part of a program that a goal depends on, with its facts loaded. Faults in the input are
// returned as source.Errors.
func Read(ctx context.Context, file *source.File, goal string, files Files) (*Query, error) {
	return readQuery(ctx, file, goal, files, false)
}

func readQuery(ctx context.Context, file *source.File, goal string, files Files, takesBlanks bool) (*Query, error) {
	p, err := readProgram(ctx, file, files)
	if err != nil {
		return nil, err
	}
	if goal == "" {
		return nil, p.noGoal(file)
	}
	goalFile, err := source.Decode("goal", []byte(goal))
	if err != nil {
		return nil, err
	}
	q := &Query{Program: &p.Program, Omega: &kb.Builder{}, read: p}
	q.Goal, q.Atoms = p.readGoal(goalFile, q.Omega, takesBlanks)
	if err := p.errs.Err(); err != nil {
		return nil, err
	}
	if err := p.slice(ctx, q.Atoms); err != nil {
		return nil, err
	}
	return q, nil
}

func readProgram(ctx context.Context, file *source.File, files Files) (*program, error) {
	tree, err := parse(ctx, file, files)
	if err != nil {
		return nil, err
	}
	return resolve(ctx, tree, files)
}

// Source returns the query as a knowledge base, in which `h :- a, b, c.` is `a & b & c -> h`.
func (q *Query) Source() anytime.Source {
	return anytime.Source{Program: q.Program, Omega: q.Omega, Goal: q.Goal, Atoms: q.Atoms, WhyNot: q.WhyNot}
}
