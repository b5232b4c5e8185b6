package kbfile

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
)

// maxGroundAtoms limits the occurrences of atoms in all instances of forall formulas.
const maxGroundAtoms = 3_000_000

func (r *reader) checkVariables(known *syntax.Known) {
	if len(known.Vars) == 0 {
		return
	}
	bound := map[string]bool{}
	for _, v := range known.Vars {
		if bound[v.Text] {
			r.errs.Errorf(v.Pos, "variable `%s` is listed twice", v.Text)
		}
		bound[v.Text] = true
	}
	eachAtom(known.Body, func(a syntax.Atom) {
		if bound[a.Name.Text] && len(a.Args) == 0 {
			r.errs.Errorf(a.Pos, "variable `%s` stands for a constant, not a formula", a.Name.Text).
				WithHint("for any formula, write an inference rule such as `rule left: P & Q |- P`")
		}
	})
}

// ground fills in K and the goal.
func (r *reader) ground(ctx context.Context, tree *items, constants []string) error {
	if err := r.groundFully(ctx, tree, constants); err != nil {
		return err
	}
	if len(tree.Goals) > 0 {
		r.base.Goal = intern(&r.omega, tree.Goals[0].Body, nil)
	}
	return nil
}

// fits reports whether all the instances are few enough to be made, and records a fault if not.
func (r *reader) fits(tree *items, constants []string) bool {
	size := 0.0
	for _, known := range tree.Known {
		if size += groundSize(known, constants); size > maxGroundAtoms {
			r.errs.Errorf(known.Pos, "over %d constants, the instances of `forall` pass the limit of %d atoms", len(constants), maxGroundAtoms).
				WithHint("use fewer variables; the limit is lifted for rules from atoms to an atom, in a file with no `property`, `rule` or `reasoner classical`")
			return false
		}
	}
	return true
}

func (r *reader) groundFully(ctx context.Context, tree *items, constants []string) error {
	if !r.fits(tree, constants) {
		return r.errs.Err()
	}
	values := map[string]string{}
	for _, known := range tree.Known {
		clear(values)
		if err := r.instantiate(ctx, known, usedVariables(known), constants, values); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) instantiate(ctx context.Context, known *syntax.Known, free, constants []string, values map[string]string) error {
	if len(free) == 0 {
		r.know(intern(&r.omega, known.Body, values), known.Pos)
		return ctx.Err()
	}
	for _, constant := range constants {
		values[free[0]] = constant
		if err := r.instantiate(ctx, known, free[1:], constants, values); err != nil {
			return err
		}
	}
	return nil
}

// groundSize counts the atoms in the instances of a forall formula.
func groundSize(known *syntax.Known, constants []string) float64 {
	if len(known.Vars) == 0 {
		return 0
	}
	atoms := 0.0
	eachAtom(known.Body, func(syntax.Atom) { atoms++ })
	return atoms * math.Pow(float64(len(constants)), float64(len(usedVariables(known))))
}

func variablesOf(known *syntax.Known) []string {
	return seq.Map(known.Vars, func(v syntax.Name) string { return v.Text })
}

func usedVariables(known *syntax.Known) []string {
	if len(known.Vars) == 0 {
		return nil
	}
	used := map[string]bool{}
	eachArgument(known.Body, func(name string) { used[name] = true })
	return slices.DeleteFunc(variablesOf(known), func(v string) bool { return !used[v] })
}

// constantsOf lists the constants of K, in the order of the text, and then those of the goal.
func constantsOf(tree *items) []string {
	var constants []string
	seen := map[string]bool{}
	collect := func(e syntax.Expr, variables []string) {
		eachArgument(e, func(name string) {
			if !seen[name] && !slices.Contains(variables, name) {
				seen[name] = true
				constants = append(constants, name)
			}
		})
	}
	for _, known := range tree.Known {
		collect(known.Body, variablesOf(known))
	}
	if len(tree.Goals) > 0 {
		collect(tree.Goals[0].Body, nil)
	}
	return constants
}

func eachArgument(e syntax.Expr, visit func(string)) {
	eachAtom(e, func(a syntax.Atom) {
		for _, arg := range a.Args {
			visit(wordOf(arg))
		}
	})
}
