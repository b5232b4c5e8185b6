package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// obstacles says where and why a program that has not ended gives the agent no move, most telling first.
func obstacles(ctx context.Context, c *theory.Controlled, agent online.Agent, s online.State) ([]result.Obstacle, error) {
	d := &diagnosis{passed: map[written]bool{}}
	d.satisfies = func(cond theory.Condition) (truth bool) {
		if d.err == nil {
			truth, d.err = agent.Satisfies(ctx, s, cond)
		}
		return truth
	}
	left, values := c.Left(agent.Belief(s).Worlds[0])
	if d.follow(left, approach{values: values}); d.err != nil {
		return nil, d.err
	}
	for i, f := range d.findings {
		if f.cause == unmet && d.passed[f.about] {
			d.findings[i].cause = byDesign
		}
	}
	slices.SortStableFunc(d.findings, func(a, b finding) int { return cmp.Compare(a.cause, b.cause) })
	var found []result.Obstacle
	told := map[written]bool{}
	for _, f := range d.findings {
		if o := (result.Obstacle{Line: f.about.line, Reason: f.reason}); !told[f.about] && (f.cause != byDesign || found == nil) {
			found, told[f.about] = append(found, o), true
		}
	}
	return found, nil
}

// cause ranks findings.
type cause uint8

const (
	ignorance    cause = iota // a condition or an argument is not known
	inexecutable              // the program gets as far as an action
	unmet                     // a condition is known to fail
	byDesign                  // as the arm of an if that is not taken, or the end of a loop
)

// written identifies a condition, or what stops a do. Both arms of an if or a while have the same.
type written struct {
	line int
	text string
}

type finding struct {
	about  written
	cause  cause
	reason string
}

// diagnosis follows what is left of a program as far as it can go without a step.
type diagnosis struct {
	satisfies func(theory.Condition) bool
	err       error
	findings  []finding
	passed    map[written]bool
}

// approach is how a command is reached: with some variables picked, past some tests of them.
type approach struct {
	values theory.Substitution
	picked []*theory.Variable
	tests  theory.AllOf
}

func (a approach) past(c theory.Condition) approach {
	a.tests = append(slices.Clip(a.tests), c)
	return a
}

// allows reports whether the variables can be picked so that c is true too.
func (d *diagnosis) allows(a approach, c theory.Condition) bool {
	return d.satisfies(theory.Quantify(a.picked, a.past(c).tests))
}

// follow notes what stops each way into a command. It returns the condition for the command to end.
func (d *diagnosis) follow(c theory.Command, a approach) theory.Condition {
	each := func(c theory.Command) theory.Condition { return d.follow(c, a) }
	switch c := c.(type) {
	case *theory.Do:
		d.explainDo(c, a)
	case *theory.Test:
		if is, ok := c.Cond.(theory.Known); ok && c.Callee != "" {
			is.Formula = a.values.Formula(is.Formula)
			d.explainArgument(is, c.Callee, c.Line, a)
		} else {
			d.explain(c.Cond, true, c.Line, a)
		}
		return a.values.Condition(c.Cond)
	case theory.Sequence:
		var all theory.AllOf
		for _, part := range c {
			ends := each(part)
			if !d.allows(a, ends) {
				return theory.AnyOf{}
			} else if theory.Mentions(theory.Read(ends), a.picked) { // or else it is simply true
				all, a = append(all, ends), a.past(ends)
			}
		}
		return all
	case theory.Choose:
		return theory.AnyOf(seq.Map(c, each))
	case *theory.Pick:
		values, vars := a.values.Apart(c.Vars)
		a.values, a.picked = values, slices.Concat(a.picked, vars)
		return theory.Quantify(vars, each(c.Body))
	case *theory.Repeat:
		each(c.Body)
		return theory.AllOf{}
	case *theory.Parallel:
		return theory.AllOf(seq.Map(c.Threads, each))
	}
	return theory.AnyOf{}
}

// explain notes the parts of a condition that keep it from having the wanted value, or that it has.
func (d *diagnosis) explain(c theory.Condition, wanted bool, line int, a approach) {
	as := func(c theory.Condition) theory.Condition {
		if !wanted {
			c = theory.Unless{Cond: c}
		}
		return a.values.Condition(c)
	}
	var parts []theory.Condition
	needsAll := wanted
	switch c := c.(type) {
	case theory.Known:
		if about := (written{line: line, text: c.Text}); d.allows(a, as(c)) {
			d.passed[about] = true
		} else {
			cause, reason := d.whyNot(c, wanted, a)
			d.findings = append(d.findings, finding{about: about, cause: cause, reason: fmt.Sprintf("`%s` %s", c.Text, reason)})
		}
		return
	case theory.Unless:
		d.explain(c.Cond, !wanted, line, a)
		return
	case theory.AllOf:
		parts = c
	case theory.AnyOf:
		parts, needsAll = c, !wanted
	case theory.ForSome: // no program has one
	}
	isMet := d.allows(a, as(c))
	for _, part := range parts {
		allowed := d.allows(a, as(part))
		if allowed == isMet {
			d.explain(part, wanted, line, a)
		}
		if needsAll && !allowed {
			return
		} else if needsAll {
			a = a.past(as(part))
		}
	}
}

// whyNot completes a sentence whose subject is the formula of a condition that does not have the wanted value.
func (d *diagnosis) whyNot(c theory.Known, wanted bool, a approach) (cause, string) {
	f := a.values.Formula(c.Formula)
	picked := slices.DeleteFunc(theory.FreeVariables(f), func(v *theory.Variable) bool { return !slices.Contains(a.picked, v) })
	some := strings.Join(seq.Map(picked, func(v *theory.Variable) string { return "`" + v.Name + "`" }), " and ")
	if theory.Mentions(theory.Read(a.tests), picked) {
		some += " that gets this far"
	}
	isDecided := d.allows(a, theory.AnyOf{theory.Known{Formula: f}, theory.Known{Formula: theory.Not{Body: f}}})
	state, truth := "known", !wanted != c.IsNegation
	if c.Possible {
		state = "possible"
	} else if c.IsNegation {
		state = "known to be false"
	}
	switch {
	case c.Formula == theory.Bool(!wanted):
		return byDesign, fmt.Sprint("is never ", !truth)
	case !isDecided && picked == nil:
		return ignorance, "is not known either way"
	case !isDecided:
		return ignorance, "is not known either way for any " + some
	case picked == nil:
		return unmet, fmt.Sprint("is known to be ", truth)
	case wanted:
		return unmet, fmt.Sprintf("is %s for no %s", state, some)
	}
	return unmet, fmt.Sprintf("is %s for every %s", state, some)
}

// explainDo notes why a do has no step: the first argument without a value, or else its action.
func (d *diagnosis) explainDo(do *theory.Do, a approach) {
	for i, param := range do.Action.Params {
		value := new(*param)
		is := theory.Known{Formula: theory.Equal{Left: value, Right: a.values.Term(do.Args[i])}, Text: do.ArgTexts[i]}
		if a.picked = append(slices.Clip(a.picked), value); !d.explainArgument(is, do.Action.Name, do.Line, a) {
			return
		}
		a = a.past(is)
	}
	d.note(do.Line, inexecutable, fmt.Sprintf("`%s` is not known to be executable", do.Text))
}

// explainArgument reports whether a picked parameter can be known to equal its argument, and notes why if not.
func (d *diagnosis) explainArgument(is theory.Known, callee string, line int, a approach) bool {
	if d.allows(a, is) {
		return true
	} else if d.allows(a, theory.Known{Formula: is.Formula, Possible: true}) {
		d.note(line, ignorance, fmt.Sprintf("the value of `%s` is not known", is.Text))
	} else {
		d.note(line, inexecutable, fmt.Sprintf("`%s` has no value that `%s` can take", is.Text, callee))
	}
	return false
}

// note records a finding about a do, to be told once for its line.
func (d *diagnosis) note(line int, cause cause, reason string) {
	d.findings = append(d.findings, finding{about: written{line: line, text: reason}, cause: cause, reason: reason})
}
