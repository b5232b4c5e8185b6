package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// warner looks for signs that a model does not say what was meant. It reads the graphs that the verdicts needed
// anyway, and speaks only where they leave no doubt.
type warner struct {
	online, offline findings
	specific        []result.Warning
	misfires        misfires
	stuckRuns       []programRun // of which there is a warning
	onlyMoves       bool         // and not dead ends
}

type programRun struct {
	program *theory.Program
	offline bool
}

// findings hold of every graph of a mode under no program, since each slice keeps all that decides the moves.
type findings struct {
	movesKnown bool
	neverMoves []*theory.Action
	deadEnd    string // where one is reached
}

func (w *warner) findings(g *group) *findings {
	if g.offline {
		return &w.offline
	}
	return &w.online
}

// watch adds to a group what its review will need, before its search begins.
func (w *warner) watch(g *group) {
	probes := make([][]modelcheck.Probe, len(g.questions))
	for i, q := range g.questions {
		probes[i] = append(modelcheck.Antecedents(q.formula), q.invariantProbes(q.formula)...)
	}
	var stuck *stuckCheck
	if g.view.program != nil && g.start == nil { // its trace is replayed from init
		stuck = newStuckCheck(g)
	}
	g.review = func(ctx context.Context, graph reviewed) error {
		r := &review{group: g, graph: graph}
		if graph.isWhole() {
			w.findings(g).findNeverMoves(r)
			w.findUnmatchedPatterns(r)
		}
		if run := (programRun{program: g.view.program, offline: g.offline}); stuck != nil && !slices.Contains(w.stuckRuns, run) {
			found, err := stuck.warnings(ctx, r)
			if found != nil {
				w.stuckRuns, w.specific = append(w.stuckRuns, run), append(w.specific, found...)
			}
			if err != nil {
				return err
			}
		}
		return w.warnOfVacuity(ctx, r, probes)
	}
	g.search.Review = func(ctx context.Context, explorer *space.Explorer, graph *space.Graph) error {
		return g.review(ctx, &explicitGraph{Explored: modelcheck.Explored{Graph: graph}, group: g, explorer: explorer})
	}
}

// invariantProbes lists the ways in which the atoms of a conjunction of invariants could be true for a poor reason.
func (q *question) invariantProbes(f *property.Formula) []modelcheck.Probe {
	if f.Op == property.And {
		return append(q.invariantProbes(f.Left), q.invariantProbes(f.Right)...)
	}
	if q.pinned != nil || f.Op != property.AllPaths || f.Left.Op != property.Globally {
		return nil
	}
	switch body := f.Left.Left; {
	case body.Op == property.Atom:
		if premise := premiseOf(q.queries[body.Index]); premise != nil {
			return []modelcheck.Probe{{
				Formula: q.atom("premise of "+body.Text, theory.Query{Formula: premise, Possible: true}),
				WarnIf:  modelcheck.TrueNowhere,
				Message: "the left side of the implication is never true, so it says nothing",
			}}
		}
	case body.Op == property.Not && body.Left.Op == property.Atom && !q.queries[body.Left.Index].Possible && !q.offline:
		bad := strings.TrimPrefix(body.Left.Text, "holds")
		return []modelcheck.Probe{{
			Formula: q.atom("possible"+bad, theory.Query{Formula: q.queries[body.Left.Index].Formula, Possible: true}),
			WarnIf:  modelcheck.TrueSomewhere,
			Message: fmt.Sprintf("this says only that the agent is never sure of %s; it can happen, so AG holds(!%s) is false", bad, bad),
		}}
	}
	return nil
}

// premiseOf returns `exists x. A` for a query holds(forall x. A -> B), and otherwise nil.
func premiseOf(query theory.Query) theory.Formula {
	if query.Possible || !query.Implication {
		return nil
	}
	var vars []*theory.Variable
	body := query.Formula
	for all, ok := body.(theory.Forall); ok; all, ok = body.(theory.Forall) {
		vars, body = append(vars, all.Vars...), all.Body
	}
	if cases, ok := body.(theory.Or); ok {
		if premise, ok := cases[0].(theory.Not); ok {
			return theory.Exists{Vars: vars, Body: premise.Body}
		}
	}
	return nil
}

type review struct {
	*group
	graph reviewed
}

// warnOfVacuity checks each true property for vacuity, and then looks for a dead end.
func (w *warner) warnOfVacuity(ctx context.Context, r *review, probes [][]modelcheck.Probe) error {
	passed := false
	for i, q := range r.questions {
		if q.verdict() != property.Yes {
			continue
		}
		passed = true
		messages, err := modelcheck.TryProbes(ctx, r.graph, q.env, probes[i])
		for _, message := range messages {
			w.warn(q, message)
		}
		if err != nil {
			return err
		}
	}
	if !passed || w.onlyMoves || r.pinned != nil || r.view.program != nil {
		return nil
	}
	return w.findings(r.group).findDeadEnd(ctx, r)
}

func (w *warner) warn(q *question, message string) {
	if warning := (result.Warning{Property: q.property.Name, Message: message}); !slices.Contains(w.specific, warning) {
		w.specific = append(w.specific, warning)
	}
}

// findNeverMoves is for a group whose whole graph has been explored.
func (f *findings) findNeverMoves(r *review) {
	if f.movesKnown || r.pinned != nil || r.view.program != nil {
		return
	}
	f.movesKnown = true
	for i, standIn := range r.standIns.On(r.kept, r.patterns) {
		if (standIn.Kind != theory.Hidden || r.offline) && r.graph.neverTakes(standIn) {
			f.neverMoves = append(f.neverMoves, r.Theory.Actions[i])
		}
	}
}

func (w *warner) findUnmatchedPatterns(r *review) {
	for _, q := range r.questions {
		for f := range q.formula.Subformulas() {
			if q.goal.Checker != nil && f.HasPattern() && r.pinned == nil && r.graph.neverMatches(f.Index) && !slices.Contains(w.findings(r.group).neverMoves, r.patterns[f.Index].Action) {
				message := "no move ever matches %[1]s, so [%[1]s] is always true and <%[1]s> always false"
				if f.Op == property.Does || f.Op == property.Enabled {
					message = "no step ever matches %[1]s, so `does %[1]s` and `enabled %[1]s` are always false"
				}
				w.warn(q, fmt.Sprintf(message, f.Text))
			}
		}
	}
}

func (f *findings) findDeadEnd(ctx context.Context, r *review) error {
	if f.deadEnd != "" || !r.graph.mayHaveDeadEnd() {
		return nil
	}
	live := property.Apply(&property.Formula{Op: property.True}, property.AllPaths, property.Globally, property.Diamond)
	isFalse, trace, err := r.graph.refute(ctx, live)
	if !isFalse {
		return err
	} else if err == nil {
		err = r.recheckWarning(ctx, "the trace to a dead end", func(ctx context.Context, plain *replay.Theory) error {
			return replayVerdict(ctx, plain, &theory.Property{Offline: r.offline, Formula: live}, trace, false)
		})
	}
	if f.deadEnd = somewhere("AG <-> true"); err == nil {
		f.deadEnd = r.whereItLeads(trace, "AG <-> true")
	}
	return err
}

// recheckWarning replays what a warning rests on, if that takes only a moment.
func (r *review) recheckWarning(ctx context.Context, what string, recheck func(context.Context, *replay.Theory) error) error {
	return replay.OwnFault(what, limit.Within(ctx, time.Second, func(ctx context.Context) error {
		plain, err := r.plainSemantics(ctx)
		if err != nil {
			return err
		}
		return recheck(ctx, plain)
	}))
}

// whereItLeads lists the steps of a short trace. For a long one it gives the formula that has it as a counterexample.
func (m *Model) whereItLeads(trace *result.Evidence, formula string) string {
	switch steps := describe.Trace(trace); {
	case len(steps) > 8:
		return fmt.Sprintf("after %d steps (check '%s' to see them)", len(steps), formula)
	case len(steps) > 0 && m.isTask():
		return "after " + strings.Join(seq.Map(steps, m.toPDDL), "; ")
	case len(steps) > 0:
		return "after " + strings.Join(steps, "; ")
	}
	return "at the start"
}

// somewhere stands for whereItLeads if a limit has left a warning without its trace.
func somewhere(formula string) string {
	return fmt.Sprintf("somewhere (check '%s' to see how)", formula)
}

// warnings leaves out what is said of the offline graph if the same is said of the online one.
func (w *warner) warnings(notation planner.Notation) (warnings []result.Warning) {
	name := func(a *theory.Action) string { return strings.Trim(notation.Spell(a.Name, nil), "()") }
	add := func(format string, args ...any) {
		warnings = append(warnings, result.Warning{Message: fmt.Sprintf(format, args...)})
	}
	for _, action := range w.online.neverMoves {
		switch {
		case slices.Contains(w.misfires.actions, action): // which may be the cause, and has its own warning
		case action.Kind == theory.Plain:
			add("action %s is never a move: the agent never knows that its precondition holds", name(action))
		default:
			add("action %s never happens: it is possible in no world of any belief", name(action))
		}
	}
	for _, action := range w.offline.neverMoves {
		switch {
		case slices.Contains(w.online.neverMoves, action), slices.Contains(w.misfires.actions, action):
		case action.Kind == theory.Plain:
			add("action %s is never a move: its precondition holds in no reachable world", name(action))
		default:
			add("action %s never happens: it is possible in no reachable world", name(action))
		}
	}
	if where := w.online.deadEnd; where != "" {
		add("the agent reaches a dead end %s: with no move, every [-] is true there and paths stand still", where)
	} else if where := w.offline.deadEnd; where != "" {
		add("offline, there is a dead end %s: with no move, every [-] is true there and paths stand still", where)
	}
	return slices.Concat(w.misfires.warnings(), warnings, w.specific)
}
