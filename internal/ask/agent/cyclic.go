package agent

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/almostsure"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// mayNeedRetries reports whether anything but the initial world is left to chance. Otherwise each world has one run, and
// there is a strong cyclic policy only if there is an ordinary one.
func (m *Model) mayNeedRetries(goal theory.Formula) bool {
	return m.Theory.Has(theory.Exogenous) || m.Theory.Has(theory.Hidden) || m.hasEitherOn(m.sliceUnder(m.program, goal))
}

// planCyclic looks for a strong cyclic policy on the graph of listed beliefs, and has the plain semantics recheck it. It
// gives up after maxWork, in the units of space.Stats.
func (m *Model) planCyclic(ctx context.Context, out *result.Plan, goal theory.Formula, limits limit.Limits, maxWork int64) (err error) {
	ctx, proofCtx, stop := limits.WatchSearch(ctx)
	defer stop()

	p := m.canAchieve(goal)
	s := &cyclicSearch{group: m.newGroup(m.slice(p), false, limits), numbers: map[string]int{}}
	s.queries, s.view.program = slices.Concat(subgoals(goal), p.Atoms[1:]), m.program
	out.Result, out.StrongCyclic = result.Unsettled, true
	nodes, err := s.solve(ctx, maxWork)
	if err == nil && nodes != nil {
		err = s.accept(proofCtx, out, nodes, goal)
	}
	explored := plural.Count(len(s.keys), "belief") + s.remark()
	switch {
	case err != nil:
		if out.Reason, err = limit.Stop(ctx, limit.Cause(proofCtx, replay.OwnFault("the policy", err))); len(s.keys) > 0 {
			out.Reason += ", after " + explored
		}
	case s.open == 0:
		out.Reason = "settled on the whole graph of " + explored
	default:
		out.Reason = "settled after " + explored
	}
	var seen misfires
	seen.note(s.system)
	if out.Warnings = append(seen.warnings(), asWarnings(s.notes)...); s.isSettled && nodes == nil {
		out.Result, out.Warnings = result.None, append(out.Warnings, asWarnings(m.unfairActions())...)
	}
	return err
}

// maxSubgoals bounds the parts into which a goal is split.
const maxSubgoals = 256

// subgoals splits a goal at its conjunctions, and at each forall over finite sorts. The search is guided by how many of the
// parts are not yet known.
func subgoals(goal theory.Formula) (queries []theory.Query) {
	for parts := []theory.Formula{theory.Normal(goal)}; len(parts) > 0; parts = parts[1:] {
		room := maxSubgoals - len(queries) - len(parts)
		if all, isForall := parts[0].(theory.Forall); isForall && all.Vars[0].Sort.Finite && all.Vars[0].Sort.Size() <= room {
			x, body := all.Vars[0], all.Body
			if len(all.Vars) > 1 {
				body = theory.Forall{Vars: all.Vars[1:], Body: body}
			}
			for i := range x.Sort.Size() {
				parts = append(parts, theory.Substitution{x: x.Sort.Member(i).Term()}.Formula(body))
			}
		} else if and, isAnd := parts[0].(theory.And); isAnd && len(and) <= room {
			parts = append(parts, and...)
		} else {
			queries = append(queries, theory.Query{Formula: parts[0]})
		}
	}
	return queries
}

// unfairActions says that a run cannot count on the environment, if the theory's author may think that it can.
func (m *Model) unfairActions() (notes []string) {
	note := func(kind theory.ActionKind, noun string) {
		if m.Theory.Has(kind) && !slices.ContainsFunc(m.Theory.Fairness, func(f theory.Fairness) bool { return f.Pattern.Action.Kind == kind }) {
			notes = append(notes, fmt.Sprintf("no %s is declared `fair`, so none need ever happen", noun))
		}
	}
	note(theory.Exogenous, "event")
	note(theory.Hidden, "hidden action")
	return notes
}

// cyclicSearch builds the graph of a group's beliefs together with the runs of their worlds.
type cyclicSearch struct {
	*group
	work   meter.Meter
	tracer *belief.Tracer
	graph  almostsure.Graph

	keys      []string // by belief
	numbers   map[string]int
	open      int // how many beliefs are neither goals nor expanded
	isSettled bool
	notes     []string // on the policy
}

const (
	// workToList is about that of listing an initial world, and of taking a few steps in it.
	workToList = 1 << 8
	// workPerPoll is a few milliseconds.
	workPerPoll = 1 << 16
)

// solve returns a policy, or nil if there is none.
func (s *cyclicSearch) solve(ctx context.Context, maxWork int64) (nodes []almostsure.Node, err error) {
	s.work = meter.New(ctx, meter.Options{Interval: min(workPerPoll, maxWork), Limit: max(maxWork, 1), OverLimit: func() error { return limit.ErrSlow }})
	s.representation = representation{maxListed: int(min(max(maxWork/workToList, 1), world.MaxWorlds))}
	ofEnvironment := slices.DeleteFunc(slices.Clone(s.Theory.Fairness), func(f theory.Fairness) bool { return f.Pattern.Action.Kind == theory.Plain })
	if _, err := s.environment(ofEnvironment); err != nil { // which makes them the patterns of the group
		return nil, err
	}
	s.actions = s.neededActions(s.kept, s.patterns)
	listed, err := s.listedSystem(ctx, &s.view, s.limits)
	if err != nil {
		return nil, err
	}
	s.system, s.tracer = listed, listed.NewTracer(&s.work)
	root, err := s.tracer.Root(ctx)
	if err != nil {
		return nil, err
	}
	s.number(&root)
	nodes, err = s.graph.Solve(func(b int) error { return s.expand(ctx, b) }, &s.work)
	s.isSettled = err == nil
	return nodes, err
}

// number adds a belief to the graph if it is new.
func (s *cyclicSearch) number(o *belief.Outcome) int {
	n, isKnown := s.numbers[string(o.Key)]
	if !isKnown {
		key := string(o.Key)
		n, s.keys = s.graph.AddBelief(o.Worlds, o.Unknown), append(s.keys, key)
		if s.numbers[key] = n; o.Unknown > 0 {
			s.open++
		}
	}
	return n
}

// expand is an almostsure.Expand.
func (s *cyclicSearch) expand(ctx context.Context, from int) error {
	const beliefsPerReport = 64
	if len(s.keys) > s.limits.MaxStates || from%beliefsPerReport == 0 {
		if err := s.limits.Report(len(s.keys), s.open, 0); err != nil {
			return err
		}
	}
	key := []byte(s.keys[from])
	err := s.tracer.Steps(ctx, key, func(step *belief.Step) error {
		if step.IsEvent {
			s.graph.AddStep(from, almostsure.Event)
		} else {
			s.graph.AddStep(from, almostsure.Move)
		}
		for i := range step.Outcomes {
			s.addOutcome(s.number(&step.Outcomes[i]), step.Outcomes[i].Links)
		}
		return nil
	})
	if err != nil {
		return err
	}
	hidden, err := s.tracer.Hidden(ctx, key)
	if hidden != nil {
		s.graph.AddStep(from, almostsure.Hidden)
		s.addOutcome(from, hidden)
	}
	if err == nil {
		s.open--
	}
	return err
}

func (s *cyclicSearch) addOutcome(to int, links []belief.Link) {
	s.graph.AddOutcome(to)
	for _, l := range links {
		s.graph.AddLink(l.From, l.To)
	}
}

// accept makes a policy the result, once it is proved.
func (s *cyclicSearch) accept(ctx context.Context, out *result.Plan, nodes []almostsure.Node, goal theory.Formula) error {
	s.work = meter.New(ctx, meter.Options{Interval: workPerPoll})
	w, err := s.write(ctx, nodes)
	if err != nil {
		return err
	}
	policy := w.policy
	if steps, _ := replay.Depth(policy); steps == 0 { // it has a cycle, so folding cannot cost it a bound on its steps
		policy = fold(policy)
	}
	if err := s.checkCyclic(ctx, policy, goal); err != nil {
		return err
	}
	_, isKen := s.notation.(kenNotation)
	if isKen && len(nodes) <= maxShownNodes {
		e := w.evidence()
		if err := s.replaySteps(ctx, e, false); err == nil {
			out.Evidence = e
		} else if _, err := limit.Stop(ctx, err); err != nil {
			return err
		}
	}
	if out.SetPolicy(policy); out.Cyclic && w.guess != "" {
		s.notes = append(s.notes, "each time that the policy comes to "+w.guess+", it needs names that have never been used")
	}
	if out.Optimal = out.Steps == 0 && !out.Cyclic; !isKen && s.limits.Drawn > 0 {
		s.illustrate(ctx, out, goal, s.limits)
	}
	return nil
}

// checkCyclic rechecks, on the plain semantics, a strong cyclic policy in the model's notation.
func (m *Model) checkCyclic(ctx context.Context, policy []result.PolicyNode, goal theory.Formula) error {
	kept, policy := m.sliceUnder(m.program, goal), slices.Clone(policy)
	for i, node := range policy {
		if slices.ContainsFunc(node.Branches(), func(o result.Outcome) bool { return o.When != nil }) {
			kept = m.Theory.AllFluents()
		}
		if _, isKen := m.notation.(kenNotation); isKen || node.Action == "" {
			continue
		}
		move, _, err := m.notation.Move(node.Action)
		if err != nil {
			return replay.Invalid(node.Action + " is not an action of the task")
		}
		policy[i].Action = move.String()
		if policy[i].Outcomes, err = m.inKenNotation(node.Outcomes); err != nil {
			return err
		}
	}
	plain, err := m.newPlain(ctx, kept)
	if err != nil {
		return err
	}
	return plain.RunUntilCancelled(ctx, func(plain *replay.Theory) error { return plain.CyclicPolicy(ctx, policy, goal) })
}
