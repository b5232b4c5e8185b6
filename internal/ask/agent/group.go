package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// group is the properties that need the same slice of the theory, and the one graph on which they are checked.
type group struct {
	*Model
	view
	limits     limit.Limits
	atoms      map[string]int // the numbers of the queries, by texts that determine them
	questions  []*question
	reductions []*reduction // of its graph, by symmetry
	search     verify.Search
	system     online.System       // once the search has begun
	listed     *belief.System      // the first system that listed its beliefs, if any did
	starts     []evidence.Position // once there is evidence
	plain      *replay.Theory      // likewise
	plainErr   error
	growth     *result.Growth // if the search gave up
	review     func(context.Context, reviewed) error

	hasLargeBeliefs bool // once one has been too large to list cheaply
}

func (m *Model) newGroup(kept theory.FluentSet, offline bool, limits limit.Limits) *group {
	g := &group{Model: m, view: view{representation: forSearch(offline, limits), kept: kept, offline: offline, isDrawn: limits.Drawn > 0}, limits: limits, atoms: map[string]int{}}
	g.isFactored = g.isFactored || m.start != nil && len(m.start.belief.Factors) > 0
	g.search.Open = func(ctx context.Context) (_ space.System, err error) {
		g.system, err = m.system(ctx, &g.view, limits)
		if listed, isListed := g.system.(*belief.System); isListed && g.listed == nil {
			g.listed = listed
		}
		if err == nil && m.start != nil {
			return m.start.open(ctx, g)
		}
		return g.system, err
	}
	g.search.Again, g.search.GaveUp = g.startAgain, g.explainGrowth
	return g
}

// startAgain changes how beliefs are held, if that may help.
func (g *group) startAgain(ctx context.Context, stop error) bool {
	if !g.changeRepresentation(ctx, &g.view, stop) {
		return false
	}
	g.starts, g.hasLargeBeliefs = nil, true
	return true
}

// slice returns the fluents that a property needs.
func (m *Model) slice(p *theory.Property) theory.FluentSet {
	var sentences []theory.Formula
	for _, atom := range p.Atoms {
		sentences = append(sentences, atom.Formula)
	}
	return m.sliceUnder(p.Program, sentences...)
}

// question is a property whose atoms and patterns have been renumbered as those of its group.
type question struct {
	*group
	property        *theory.Property
	formula         *property.Formula
	env             temporal.Environment
	goal            verify.Goal
	needsExactGraph bool                      // it has a program, does, enabled or a pin, which the abstractions do not cover
	proof           *proof                    // from an abstraction
	accepts         func(property.Truth) bool // if set, which proofs are of use
	symbolic        attempt
	reduced         *question  // its copy in a reduction by symmetry, if it has one
	reducedBy       *reduction // if the verdict is that copy's
}

const errManyPatterns = limit.Reached("the properties have too many different action patterns")

// ask makes a property a goal of the group. If it is past a limit, it alone stays unknown.
func (g *group) ask(p *theory.Property) *question {
	patterns := len(g.patterns)
	g.view.program = p.Program // the same for all of the group
	q := &question{group: g, property: p, formula: g.adopt(p)}
	q.needsExactGraph = p.Program != nil || p.Formula.Has(property.Does, property.Enabled, property.ForAll, property.Exists)
	q.env, q.goal.Limit = g.environment(g.fairnessFor(p))
	g.search.Goals, g.questions = append(g.search.Goals, &q.goal), append(g.questions, q)
	if len(g.patterns) > space.MaxPatterns {
		q.goal.Limit = errManyPatterns
	}
	if q.goal.Limit != nil {
		g.patterns = g.patterns[:patterns]
		return q
	}
	q.goal.Checker = temporal.CompileIn(q.formula, q.env)
	return q
}

// adopt restates a property over the group's atoms and patterns, adding those that are new.
func (g *group) adopt(p *theory.Property) *property.Formula {
	if len(p.Variables) > 0 { // it is alone in the group, and its atoms may be spelt alike
		g.pinned = g.Theory.WithPins(p)
		p, g.queries = g.pinned.Property, g.pinned.Property.Atoms
	}
	return p.Formula.Copy(func(f *property.Formula) {
		if f.Op == property.Atom && g.pinned == nil {
			f.Index = g.atom(f.Text, p.Atoms[f.Index]).Index
		} else if f.HasPattern() || f.IsQuantifier() {
			f.Index = g.pattern(p.Patterns[f.Index])
		}
	})
}

// atom returns the atom with a text, which must determine the query.
func (g *group) atom(text string, query theory.Query) *property.Formula {
	if _, known := g.atoms[text]; !known {
		g.atoms[text], g.queries = len(g.queries), append(g.queries, query)
	}
	return &property.Formula{Op: property.Atom, Index: g.atoms[text], Text: text}
}

func (g *group) pattern(p theory.Pattern) int {
	same := func(q theory.Pattern) bool { return p.Action == q.Action && slices.Equal(p.Args, q.Args) }
	if !slices.ContainsFunc(g.patterns, same) {
		g.patterns = append(g.patterns, p)
	}
	return slices.IndexFunc(g.patterns, same)
}

// explain builds the evidence for a settled formula of the group.
func (g *group) explain(ctx context.Context, s *verify.Settlement, formula *property.Formula, options temporal.Options) (*result.Evidence, error) {
	starts, err := g.startPositions(ctx)
	if err != nil {
		return nil, err
	}
	e, err := evidence.Build(ctx, s, formula, starts, options)
	if err == nil && len(e.Nodes) > 0 {
		e.Fluents = g.fluentNames(g.kept)
	}
	return e, limit.Cause(ctx, err)
}

// plainSemantics returns the group's slice for replaying.
func (g *group) plainSemantics(ctx context.Context) (*replay.Theory, error) {
	if g.plain == nil && g.plainErr == nil {
		plain, err := g.newPlain(ctx, g.kept)
		if err != nil && ctx.Err() != nil {
			return nil, err // there may be more time later
		}
		if g.plain, g.plainErr = plain, err; err == nil {
			g.plain = g.start.replayFrom(plain.Under(g.view.program), &g.view)
		}
	}
	return g.plain, g.plainErr
}

// verdict is that of either engine on the group's own graph.
func (q *question) verdict() property.Truth { return cmp.Or(q.goal.Verdict, q.symbolic.verdict) }

// isProved reports whether the verdict comes from an abstraction.
func (q *question) isProved() bool { return q.goal.Verdict == property.Unknown && q.proof != nil }

// searches returns all that work on the group's questions, once the last has been asked. The warner gets to
// review the graph.
func (g *group) searches(w *warner) []*verify.Search {
	g.actions = g.neededActions(g.kept, g.patterns)
	g.search.Release = func() {
		w.misfires.note(g.system)
		g.system, g.listed, g.starts, g.plain = nil, nil, nil, nil
	}
	w.watch(g)
	searches := append(g.reduce(w), &g.search)
	if g.offline || g.start != nil { // the abstractions set out from init
		return searches
	}
	return append(searches, g.abstract()...)
}

// reason says how far the search went for a question, and why it ended.
func (q *question) reason() string {
	if q.isProved() {
		return q.proof.how + q.remark()
	}
	remark := q.remark()
	if sorts := q.reducedBy.symmetric(); sorts != nil {
		remark = " up to symmetry of " + strings.Join(sorts, " and of ") + remark
	}
	return modelcheck.Reason(&q.goal, q.noun(), remark)
}

// remark follows a count of the group's states.
func (g *group) remark() string {
	if ignored := g.ignored(); len(ignored) > 0 {
		return ", ignoring " + strings.Join(ignored, ", ")
	}
	return ""
}

// ignored lists a few of the fluents that slicing dropped.
func (g *group) ignored() (names []string) {
	const most = 4
	count := 0
	for i, kept := range g.kept {
		if kept {
			continue
		}
		if count++; count <= most+1 {
			names = append(names, g.Theory.Fluents[i].Name)
		}
	}
	if count > most+1 {
		names[most] = fmt.Sprintf("and %d more fluents", count-most)
	}
	return names
}
