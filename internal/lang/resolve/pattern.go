package resolve

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// pattern reports false after an error.
func (r *resolver) pattern(e syntax.Atom) (theory.Pattern, bool) {
	faults, action := r.faults, r.action(e.Name)
	if action == nil || len(e.Args) > 0 && !r.checkArity(e.Name, len(e.Args), len(action.Params)) {
		return theory.Pattern{}, false
	}
	args := make([]theory.Term, len(action.Params))
	for i, arg := range e.Args {
		if syntax.IsWildcard(arg) {
			continue
		}
		args[i] = r.term(arg)
		switch args[i].(type) {
		case *theory.Constant, *theory.Variable, theory.Number:
			r.checkSort(arg, args[i], action.Name, action.Params[i])
		case theory.None, *theory.Apply, *theory.Arithmetic, *theory.Count, *theory.Sum:
			r.errorf(arg.Extent(), "`%s` cannot stand in a pattern", format.Term(arg)).
				WithHint("an argument is a constant, a number, a param, a variable or `_`; in a property, bind a variable and compare it in holds(…)")
		}
	}
	return theory.Pattern{Action: action, Args: args}, r.faults == faults
}

func (r *resolver) fairness(d *syntax.Fairness) {
	r.surroundings = newSurroundings(elsewhere)
	faults, vars := r.faults, r.variables(d.Vars)
	r.bind(vars)
	first := len(r.Theory.Fairness)
	for _, e := range d.Patterns {
		r.unboundHint = r.fairToEachHint(e)
		if pattern, ok := r.pattern(e); ok {
			r.checkCanMatch(e, pattern)
			r.Theory.Fairness = append(r.Theory.Fairness, theory.Fairness{Strong: d.Strong, Pattern: pattern, Pos: e.Pos})
		}
	}
	if r.settle(); r.faults > faults {
		return
	}
	for _, f := range r.Theory.Fairness[first:] {
		for _, v := range vars {
			if !v.Sort.Finite && slices.Contains(f.Pattern.Args, theory.Term(v)) {
				r.checkFairTo(f, v)
			}
		}
	}
}

// checkCanMatch refuses a number outside its range.
func (r *resolver) checkCanMatch(e syntax.Atom, pattern theory.Pattern) {
	for i, arg := range e.Args {
		if s := pattern.Action.Params[i].Sort; r.isAlwaysOutside(arg, pattern.Args[i], s) {
			r.errorf(arg.Extent(), "%d is outside %d..%d, so `%s` matches nothing", pattern.Args[i], s.Range.Low, s.Range.High, format.Formula(e)).
				WithHint("write a number of that range, or `_` for any")
		}
	}
}

// isAlwaysOutside reports whether a term is a number outside a range, and no value of a param could put it inside.
func (r *resolver) isAlwaysOutside(written syntax.Term, t theory.Term, s *theory.Sort) bool {
	n, isNumber := t.(theory.Number)
	return isNumber && s.Numeric && !s.Range.Has(int(n)) && isLiteral(written) && !r.settable[s.Range]
}

func (r *resolver) fairToEachHint(e syntax.Atom) string {
	var vars []string
	for _, arg := range e.Args {
		if name, ok := arg.(syntax.Name); ok && !r.DeclaresTerm(name.Text) && !slices.Contains(vars, name.Text) {
			vars = append(vars, name.Text)
		}
	}
	return "write `fair forall " + strings.Join(vars, ", ") + ". " + format.Formula(e) + "` to be fair to each, or `_` for one requirement of all that match"
}

// checkFairTo checks a requirement that is made for each of infinitely many objects. Only finitely many may be
// enabled at once, or no path could meet them all.
func (r *resolver) checkFairTo(f theory.Fairness, v *theory.Variable) {
	a, hint := f.Pattern.Action, "write `_` for `"+v.Name+"`, which makes one requirement of all that match"
	if f.Strong && a.Kind != theory.Plain {
		r.errorf(f.Pos, "`%s` is not the agent's, so it cannot be strongly fair to each `%s` of the infinite sort %s", a.Name, v.Name, v.Sort.Name).
			WithHint(hint)
		return
	}
	if r.faultyPre[a] {
		return
	}
	args := theory.Substitution{}
	for i, arg := range f.Pattern.Args {
		args[a.Params[i]] = arg
	}
	if !refutes(args.Formula(a.Pre), v, nil, nil) {
		r.errorf(f.Pos, "`%s` could be enabled for infinitely many `%s`, so no path could be fair to each", a.Name, v.Name).
			WithHint(hint + ", or confine it in `pre` to an object in some fact")
	}
}
