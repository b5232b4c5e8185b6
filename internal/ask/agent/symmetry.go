package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// reduction searches the graph of some questions up to a symmetry among constants, in turns with the search of their own
// group. It is a group too, with a copy of each question. Nothing is known of the symmetry until its first turn.
type reduction struct {
	group
	whole     *group
	originals []*question // like its questions
	warner    *warner

	// Once it has begun:
	real     view           // of the whole group, in whose terms evidence is
	classes  []theory.Class // that are demoted
	isPruned []bool         // by question
	// isFavourite says that the start is symmetric too, and so the whole graph is.
	isFavourite bool
}

const (
	// plainHeadStart is the work in which small graphs are settled without symmetry: about 40 ms.
	plainHeadStart = 1 << 20
	// Work on states with names takes up to namesHandicap times as long. An outsider gets an eighth of the time.
	namesHandicap    = 8
	outsiderHandicap = 8 * namesHandicap
	// maxReductions bounds those of one group.
	maxReductions = 4
)

const errNoSymmetry = limit.Reached("there is too little symmetry")

// reduce returns the searches that reduce the graph for the questions that want evidence. Questions that allow the
// same symmetry share one.
func (g *group) reduce(w *warner) []*verify.Search {
	if g.limits.Symmetry == limit.NeverSymmetry || g.start != nil {
		return nil
	}
	shared := map[string]*reduction{}
	for _, q := range g.questions {
		if q.goal.Checker == nil || q.goal.Settled == nil {
			continue
		}
		classes := q.mostSymmetry()
		if classes == nil {
			continue
		}
		key := fmt.Sprint(len(q.env.Fairness), classes)
		if shared[key] == nil {
			if len(g.reductions) < maxReductions {
				g.reductions = append(g.reductions, g.newReduction(w))
			}
			shared[key] = g.reductions[len(g.reductions)-1]
		}
		shared[key].take(q)
	}
	return seq.Map(g.reductions, func(r *reduction) *verify.Search { return &r.search })
}

// mostSymmetry returns the classes that a question allows at best: if the theory mentions no constant, and one instance
// of each forall that may be pruned stands for all.
func (q *question) mostSymmetry() []theory.Class {
	pruned := keepInstances(q.formula, func(instances []*property.Formula) []*property.Formula { return instances[:1] })
	return (&theory.Theory{Sorts: q.Theory.Sorts}).Unmentioned(q.allReadBy(pruned)...)
}

func (g *group) newReduction(w *warner) *reduction {
	r := &reduction{group: group{Model: g.Model, limits: g.limits}, whole: g, warner: w}
	r.search = verify.Search{Open: r.open, Again: r.startAgain, Share: r.share, From: plainHeadStart, Release: func() {
		w.misfires.note(r.system)
		r.system, r.starts, r.plain = nil, nil, nil
	}}
	if g.limits.Symmetry == limit.AlwaysSymmetry {
		r.search.From, g.search.Share = 0, g.shareBesideReductions
	}
	return r
}

// take adds a copy of a question, whose verdict becomes that of the original.
func (r *reduction) take(q *question) {
	own := &question{group: &r.group, property: q.property}
	own.goal.Moot = func() bool {
		return q.goal.Verdict != property.Unknown || q.proof != nil || q.goal.Moot != nil && q.goal.Moot()
	}
	own.goal.Decided = func() {
		if q.goal.Verdict, q.goal.Stats, q.reducedBy = own.goal.Verdict, own.goal.Stats, r; q.goal.Decided != nil {
			q.goal.Decided()
		}
	}
	own.goal.Settled = func(ctx context.Context, s *verify.Settlement) error {
		err := q.goal.Settled(ctx, s)
		if err != nil { // the whole graph may yet serve
			q.goal.Verdict, q.reducedBy = property.Unknown, nil
		}
		return err
	}
	q.reduced = own
	r.search.Goals, r.questions, r.originals = append(r.search.Goals, &own.goal), append(r.questions, own), append(r.originals, q)
}

// share gives a reduction its work in a round. With n names it can hardly finish in less than n³.
func (r *reduction) share(work int64) int64 {
	if !r.isFavourite {
		return work / outsiderHandicap
	} else if n := int64(len(r.demoted.Names)); work < n*n*n {
		return work / outsiderHandicap
	} else if r.search.SeemsToFinish(work) {
		return 4 * work / namesHandicap
	}
	return work / namesHandicap
}

// shareBesideReductions gives a group's own search its work in a round: little, if favourites have all its open questions.
func (g *group) shareBesideReductions(work int64) int64 {
	if g.limits.Symmetry == limit.AlwaysSymmetry && slices.ContainsFunc(g.reductions, func(r *reduction) bool { return r.search.IsLive() }) {
		return 0
	}
	for _, q := range g.questions {
		hasIt := func(r *reduction) bool { return r.isFavourite && r.search.IsLive() && slices.Contains(r.originals, q) }
		if q.goal.Verdict == property.Unknown && !slices.ContainsFunc(g.reductions, hasIt) {
			return work
		}
	}
	return work / outsiderHandicap
}

// open finds the symmetry, unless it has done so before, and returns the reduced graph.
func (r *reduction) open(ctx context.Context) (space.System, error) {
	system := r.whole.system
	if r.real.kept == nil {
		r.real = r.whole.view
	} else {
		system = nil // which may hold beliefs in another way by now
	}
	p, err := r.lower(ctx, &r.real)
	if err != nil {
		return nil, err
	}
	candidates := r.candidates(p.Theory)
	if !r.pays(candidates, nil) {
		return nil, errNoSymmetry
	}
	start, err := r.findStart(ctx, system)
	if err != nil {
		return nil, err
	}
	if r.demoted == nil {
		if err := r.demote(ctx, p.Theory, candidates, start); err != nil {
			return nil, err
		}
	}
	return r.openDemoted(ctx, start)
}

func (r *reduction) startAgain(ctx context.Context, stop error) bool {
	return r.changeRepresentation(ctx, &r.real, stop)
}

// candidates returns the classes of a lowered theory that the slice has facts about, given what else is read.
func (r *reduction) candidates(t *theory.Theory, read ...theory.Formula) []theory.Class {
	hasGame := slices.ContainsFunc(r.originals, func(q *question) bool { return q.formula.Has(property.Ensure) })
	return slices.DeleteFunc(t.Unmentioned(read...), func(c theory.Class) bool {
		isOfSort := func(v *theory.Variable) bool { return v.Sort == c.Sort }
		for _, f := range t.Fairness { // a game cannot follow objects for the strong fairness of events
			if hasGame && f.Strong && f.Pattern.Action.Kind != theory.Plain && slices.ContainsFunc(theory.FreeVariables(f.Pattern.Read()), isOfSort) {
				return true
			}
		}
		return !slices.ContainsFunc(r.Theory.Fluents, func(f *theory.Fluent) bool { return r.real.kept.Has(f) && slices.ContainsFunc(f.Params, isOfSort) })
	})
}

// leastSymmetry is how many permutations there must be for each member, since a state with names costs that much more.
const leastSymmetry = 12

// pays reports whether enough permutations of some classes keep some facts. It counts them along a chain of stabilisers,
// taking each cell of a refinement for an orbit. So a ring, which has only its rotations, does not pay.
func (r *reduction) pays(classes []theory.Class, facts []theory.Fact) bool {
	cells, enough := theory.Refine(classes, facts), 0
	if r.limits.Symmetry == limit.AlwaysSymmetry {
		return len(cells) > 0
	}
	for _, c := range cells {
		enough += leastSymmetry * len(c.Members)
	}
	for order := 1; len(cells) > 0; cells = theory.Refine(cells, facts) {
		if order *= len(cells[0].Members); order >= enough {
			return true
		}
		cells[0].Members = cells[0].Members[1:]
	}
	return false
}

// demote chooses the members to demote, and restates the questions. Those that rigid facts tell apart stay constants.
func (r *reduction) demote(ctx context.Context, t *theory.Theory, candidates []theory.Class, start *opening) error {
	known := start.known()
	rigid := slices.Clone(known)
	for _, f := range t.Fluents {
		if t.Changes(f) {
			rigid = slices.DeleteFunc(rigid, func(fact theory.Fact) bool { return fact.Fluent == f })
		}
	}
	if !r.pays(candidates, rigid) {
		return errNoSymmetry
	}
	p := &pruner{view: &r.real, classes: theory.Refine(candidates, known), keeps: func(s theory.Swap) bool { return start.isKeptBy(ctx, s) }}
	var formulas []*property.Formula
	var read []theory.Formula
	r.isPruned = nil
	for _, q := range r.originals {
		p.hasPruned = false
		f := p.prune(ctx, q.formula)
		formulas, read, r.isPruned = append(formulas, f), append(read, r.real.allReadBy(f)...), append(r.isPruned, p.hasPruned)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.classes = theory.Refine(r.candidates(t, read...), rigid); !r.pays(r.classes, rigid) {
		return errNoSymmetry
	}
	r.isFavourite = r.pays(r.classes, known) && start.mayBeSymmetric(ctx, theory.Refine(r.classes, known)[0])
	r.view, r.atoms = r.real, maps.Clone(r.whole.atoms)
	r.demoted, r.queries, r.patterns = t.Demote(r.classes), slices.Clip(r.queries), nil
	for i, q := range r.questions {
		r.restate(q, formulas[i])
	}
	r.actions = r.neededActions(r.kept, r.patterns)
	r.whole.search.Share = r.whole.shareBesideReductions
	r.watch()
	return nil
}

// restate gives a question a formula of the whole group, and the fairness that follows the demoted members.
func (r *reduction) restate(q *question, formula *property.Formula) {
	q.formula = formula.Copy(func(f *property.Formula) {
		if f.HasPattern() || f.IsQuantifier() {
			f.Index = r.pattern(r.real.patterns[f.Index])
		}
	})
	if q.env, q.goal.Limit = r.environment(r.fairnessFor(q.property)); q.goal.Limit == nil {
		q.goal.Checker = temporal.CompileIn(q.formula, q.env)
	}
}

// watch has the reduced graph reviewed in place of the whole one, also for the questions that another search has settled.
func (r *reduction) watch() {
	r.warner.watch(&r.group)
	review := r.search.Review
	r.search.Review = func(ctx context.Context, explorer *space.Explorer, graph *space.Graph) error {
		if r.whole.search.Review == nil {
			return nil
		}
		for i, q := range r.questions {
			q.goal.Verdict = cmp.Or(q.goal.Verdict, r.originals[i].verdict())
		}
		return review(ctx, explorer, graph)
	}
}

// explainVerdict builds the evidence for the question's verdict, from the graph that has settled it.
func (q *question) explainVerdict(ctx context.Context, s *verify.Settlement, options temporal.Options) (*result.Evidence, error) {
	r := q.reducedBy
	if r == nil {
		return q.explain(ctx, s, q.formula, options)
	} else if q.goal.Verdict == property.No || !r.isPruned[slices.Index(r.originals, q)] {
		return r.explain(ctx, s, q.reduced.formula, options)
	}
	e := &result.Evidence{Kind: result.WholeGraph} // a witness would show only some of the instances
	if s.Drawn > 0 {
		e.Drawing = evidence.Around(ctx, r.starts[:min(len(r.starts), s.Drawn)], nil, nil, s.Drawn)
	}
	return e, nil
}

// work returns how much the explicit searches have done for a question.
func (q *question) work() int64 {
	if q.reduced == nil {
		return q.search.Stats().Work
	}
	return q.search.Stats().Work + q.reduced.search.Stats().Work
}

// symmetric names what the reduction takes up to symmetry, sort by sort. A nil one has nothing.
func (r *reduction) symmetric() (sorts []string) {
	if r == nil {
		return nil
	}
	for _, sort := range r.Theory.Sorts {
		demoted := 0
		for _, c := range r.classes {
			if c.Sort == sort {
				demoted += len(c.Members)
			}
		}
		switch {
		case demoted == 0:
		case demoted < sort.Size():
			sorts = append(sorts, fmt.Sprintf("%d of the %d in %s", demoted, sort.Size(), sort.Name))
		case sort.Finite:
			sorts = append(sorts, sort.Name)
		default:
			sorts = append(sorts, "the constants of "+sort.Name)
		}
	}
	return sorts
}
