package layout

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// claim says that a relation is a function in disguise: each of its rows along some argument, such as At(x, _), has
// at most one true atom.
type claim struct {
	fluent    *theory.Fluent
	atoms     []task.Atom
	arguments []int // the one claimed, and then those still to try
	rows      [][]task.Atom
}

// findFunctions gives such relations their value arguments, and makes cells of their rows. A row that is copied from
// another is exclusive only if that is, so all claims are assumed at once, and those that fail are given up until the
// rest are inductive together (Flanagan and Leino, "Houdini, an annotation assistant for ESC/Java", 2001).
func (g *grouper) findFunctions() {
	atoms := slices.DeleteFunc(seq.Range(0, task.Atom(len(g.relational))), func(a task.Atom) bool { return g.relational[a] == nil })
	var claims []*claim
	for _, atoms := range partition(atoms, func(a task.Atom) *theory.Fluent { return g.relational[a].Fluent }) {
		f := *g.relational[atoms[0]]
		arguments := reversed(seq.Range(0, len(f.Args)))
		slices.SortStableFunc(arguments, func(i, j int) int { return cmp.Compare(g.stays[f.Fluent][i], g.stays[f.Fluent][j]) })
		if len(arguments) > 1 { // A true claim may fail beside a false one about another relation.
			arguments = slices.Repeat(arguments, 2)
		}
		c := &claim{fluent: f.Fluent, atoms: atoms, arguments: arguments}
		g.stake(c)
		claims = append(claims, c)
	}
	for isSettled := false; !isSettled && g.m.Err() == nil; {
		isSettled = true
		for _, c := range claims {
			if slices.ContainsFunc(c.rows, g.mayHaveTwo) {
				c.arguments, isSettled = c.arguments[1:], false
				g.stake(c)
			}
		}
	}
}

// stake assumes a claim about its first argument, in place of any about another.
func (g *grouper) stake(c *claim) {
	c.rows = nil
	delete(g.value, c.fluent)
	g.local.setCell(c.atoms, noCell)
	if len(c.arguments) > 0 && g.m.Spend(4*len(c.atoms)) {
		g.value[c.fluent] = c.arguments[0]
		c.rows = partition(c.atoms, func(a task.Atom) string { return g.variable([]task.Atom{a}).place })
		for _, row := range c.rows {
			g.local.setCell(row, row[0])
		}
	}
}

// mayHaveTwo tests a row on the assumption that all others are exclusive.
func (g *grouper) mayHaveTwo(row []task.Atom) bool {
	g.local.setCell(row, noCell)
	states, ok := g.local.states(row, len(row)+1)
	g.local.setCell(row, row[0])
	return !ok || len(row) >= MaxStates || slices.ContainsFunc(states, func(state []task.Atom) bool { return len(state) > 1 })
}
