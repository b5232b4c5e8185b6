package datalog

import (
	"context"

	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/source"
)

// Source returns the query as a knowledge base, in which `h :- a, b, c.` is `a & b & c -> h`.
func (q *Query) Source() anytime.Source {
	return anytime.Source{Program: q.Program, Omega: q.Omega, Goal: q.Goal, Atoms: q.Atoms, WhyNot: q.WhyNot}
}

// Base grounds every instance that can fire and that leads to the goal.
func Base(ctx context.Context, file *source.File, goal string, files Files) (*kb.Base, error) {
	q, err := Read(ctx, file, goal, files)
	if err != nil {
		return nil, err
	}
	return anytime.Whole(ctx, q.Source())
}
