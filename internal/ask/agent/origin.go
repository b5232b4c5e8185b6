package agent

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// origin is a belief of a run from which a plan sets out, in place of the initial one.
//
// Its names are #1, #2…, which plans can spell. The graph is one of beliefs up to renaming, so those that the goal has
// are fixed: the theory gets a constant for each.
type origin struct {
	model  *Model
	belief theory.Belief // in the terms of that model, with the control facts of its program
	real   renaming      // to the names of the run
	fixed  []theory.Object
	stem   string           // of the constants, which go on with the number of their name
	kept   theory.FluentSet // by the search, once it has begun
}

func newOrigin(ctx context.Context, m *Model, b theory.Belief, inGoal []theory.Object) (_ *origin, err error) {
	o, own := &origin{model: new(*m), real: renaming{}, stem: "Aim"}, renaming{}
	all := slices.Concat(b.Names, inGoal)
	o.real.unify(own.apply(all, 1), all)
	o.fixed = own.apply(inGoal, 1)
	for strings.Contains(m.text().Text, o.stem) {
		o.stem += "m"
	}
	if len(o.fixed) > 0 {
		text := m.file.Text // whose lines stay where they are
		for _, name := range o.fixed {
			text += fmt.Sprintf("\nconst %s%d: %s", o.stem, name.Index, name.Sort.Name)
		}
		if o.model, err = m.withText(ctx, text); err != nil {
			return nil, err
		}
	}
	o.model.start = o
	restate := func(objects []theory.Object) []theory.Object { return seq.Map(own.apply(objects, 1), o.restate) }
	o.belief = b.Map(func(f theory.Fact) theory.Fact { return theory.Fact{Fluent: f.Fluent, Args: restate(f.Args)} })
	o.belief.Names = slices.DeleteFunc(restate(b.Names), func(name theory.Object) bool { return name.Kind != theory.Named })
	return o, nil
}

// restate moves an object, with the origin's name if it has one, into the origin's model.
func (o *origin) restate(object theory.Object) theory.Object {
	if slices.Contains(o.fixed, object) {
		return o.model.Constant(fmt.Sprint(o.stem, object.Index)).Object()
	} else if object.Sort != theory.Integers {
		object.Sort = o.model.Theory.Sorts[object.Sort.Index]
	}
	return object
}

// plan searches the graph. The goal may have the outside names in words.
func (o *origin) plan(ctx context.Context, a aim, words lexicon, limits limit.Limits) (*result.Plan, error) {
	goal, err := o.goal(a.Goal, words)
	if err != nil {
		return nil, err
	}
	out := &result.Plan{Goal: a.Goal, Result: result.Unsettled}
	err = o.model.planOnGraph(ctx, out, goal, a.Optimal, limits, math.MaxInt64)
	if a.Cyclic && out.Result == result.None && o.model.mayNeedRetries(goal) { // that search sets out only from an init
		out.Result = result.Unsettled
		out.Reason = "there is no plan without retries, and a run looks for one with them only over finite sorts, with no program, event or hidden action"
	}
	return inNotation(o.model, out), err
}

func (o *origin) goal(text string, words lexicon) (theory.Formula, error) {
	if text == "" {
		return o.model.goal("")
	}
	var known []theory.Object
	constants := map[int]theory.Term{}
	for _, name := range o.fixed {
		constant, index := o.restate(name), o.real[name.Index].Index
		known, constants[index] = append(known, theory.Object{Sort: constant.Sort, Kind: theory.Named, Index: index}), constant.Term()
	}
	q, err := o.model.WithNames(words.index).Question(text, known)
	if err != nil {
		return nil, err
	}
	values := theory.Substitution{}
	for i, v := range q.Vars {
		values[v] = constants[q.Names[i].Index]
	}
	return values.Formula(q.Formula), nil
}

// unfix puts names in place of the constants that stand for them in a text. A nil origin has none.
func (o *origin) unfix(text string) string {
	if o == nil || len(o.fixed) == 0 {
		return text
	}
	return strings.ReplaceAll(text, o.stem, "#")
}

// spell gives a text of a plan the names of the run, and new ones from fresh on.
func (o *origin) spell(text string, fresh int) string {
	return numbered.ReplaceAllStringFunc(o.unfix(text), func(name string) string {
		index, _ := indexOf(name)
		if known, ok := o.real[index]; ok {
			return known.String()
		}
		return theory.Object{Kind: theory.Named, Index: fresh + index - len(o.real) - 1}.String()
	})
}

// open returns a group's system with the origin as its root.
func (o *origin) open(ctx context.Context, g *group) (space.System, error) {
	lowered := g.Theory
	if g.view.control != nil {
		lowered = g.view.control.Theory
	}
	o.belief = o.belief.Map(func(f theory.Fact) theory.Fact { // each view lowers the program anew
		return theory.Fact{Fluent: lowered.Fluents[f.Fluent.Index], Args: f.Args}
	})
	agent := g.system.NewAgent()
	s, err := agent.State(ctx, o.belief)
	if err != nil {
		return nil, err
	}
	root := newPosition(agent, &g.view, s)
	root.fresh, g.starts, o.kept = len(o.real)+1, []evidence.Position{root}, g.kept
	return agent.From(s), nil
}

// replayFrom returns the plain semantics of a view from the origin on, or as it is if that is nil.
func (o *origin) replayFrom(plain *replay.Theory, v *view) *replay.Theory {
	if o == nil {
		return plain
	}
	if v.control != nil {
		at := v.describe(o.belief)
		plain = plain.Resume(at.Picked, at.Done)
	}
	return plain.From(v.original(o.belief))
}
