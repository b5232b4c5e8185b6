package report

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// plan writes one action a line and all else as comments, so that the text can be replayed.
func (p *page) plan(plan *result.Plan) {
	if plan.Result != result.Unsettled {
		defer p.comments(plan)
	}
	switch {
	case plan.Result == result.None:
		p.line("%s %s", p.paint(red, "no plan:"), whatFails(plan))
		p.line("%s", p.paint(dim, plan.Reason))
		p.warnings(plan.Warnings, "")
	case plan.Result == result.Unsettled:
		p.line("%s %s", p.paint(yellow, "unknown:"), plan.Reason)
		p.growthOfBeliefs(plan.Growth)
		p.warnings(plan.Warnings, "")
	case plan.Cyclic:
		p.line("a policy with cycles, which no fair path stays in for ever")
		p.policy(plan)
	case plan.Policy != nil:
		p.line("a policy of at most %s, %s", plural.Count(plan.Steps, "step"), optimality(plan))
		p.policy(plan)
	case plan.Steps == 0 && plan.Program != "":
		p.line("%s", p.paint(dim, "; the program can end at the start, so the plan is empty"))
	case plan.Steps == 0:
		p.line("%s", p.paint(dim, "; the goal is known at the start, so the plan is empty"))
	default:
		p.line("%s", p.paint(dim, "; a plan of "+plural.Count(plan.Steps, "step")+", "+optimality(plan)))
		steps := plan.AsPolicy()[:len(plan.Plan)]
		width := widestAction(steps)
		for _, step := range steps {
			p.action(step, width)
		}
	}
}

func whatFails(plan *result.Plan) string {
	if plan.Program == "" {
		return "no way of acting makes the goal known"
	}
	return "no way of running " + plan.Program + " is sure to end, with the goal known if there is one"
}

// action writes a step of a plan or a policy, and after a column of some width the line of the program that gives it.
func (p *page) action(step result.PolicyNode, width int) {
	if step.Line > 0 && step.Action != result.End {
		p.line("%-*s  %s", width, step.Action, p.paint(dim, fmt.Sprint("; line ", step.Line)))
	} else {
		p.line("%s", step.Action)
	}
}

func widestAction(steps []result.PolicyNode) (width int) {
	for _, step := range steps {
		if step.Line > 0 {
			width = max(width, len([]rune(step.Action)))
		}
	}
	return width
}

// comments writes the warnings beside a plan, and what a replay needs to read it by: the values of the params, the
// program, and a goal that was given in place of the file's.
func (p *page) comments(plan *result.Plan) {
	if plan.Result == result.Planned {
		for _, w := range plan.Warnings {
			p.line("%s %s", p.paint(yellow, "; warning:"), w.Message)
		}
	}
	if len(plan.Params) > 0 {
		p.line("%s", p.paint(dim, "; with "+settings(plan.Params)))
	}
	if plan.Program != "" {
		p.line("%s", p.paint(dim, "; planned with --program "+plan.Program))
	}
	for line := range strings.Lines(plan.Goal) {
		p.line("%s", p.paint(dim, "; planned with --goal "+strings.TrimSpace(line)))
	}
}

func optimality(plan *result.Plan) string {
	if plan.Optimal {
		return "and none is shorter"
	} else if plan.AtLeast > 0 {
		return fmt.Sprintf("not proved shortest: any takes at least %d; stopped: %s", plan.AtLeast, plan.Reason)
	}
	return "not proved shortest"
}

// policy shows the beliefs on the way if the policy is small and has no events or program, and otherwise only the actions.
func (p *page) policy(plan *result.Plan) {
	hasEvents := slices.ContainsFunc(plan.Policy, func(n result.PolicyNode) bool { return len(n.Events) > 0 })
	if plan.Evidence != nil && !hasEvents && plan.Program == "" && len(plan.Policy) <= maxSteps/2 && isToldInFull(plan.Evidence) {
		p.story(plan.Evidence, true, "the goal is known")
	} else {
		p.blocks(plan.Policy)
	}
}

func isToldInFull(e *result.Evidence) bool {
	steps := 0
	for _, node := range e.Nodes {
		for _, move := range node.Moves {
			steps += len(move.Outcomes)
		}
	}
	return steps <= maxSteps
}

func (p *page) bounds(b *result.Bounds) {
	width := 0
	for _, bound := range b.Fluents {
		width = max(width, len([]rune(bound.Fluent)))
	}
	p.line("%s: the most tuples in any reachable world", subject(b.Header))
	for _, bound := range b.Fluents {
		name := fmt.Sprintf("%-*s", width, bound.Fluent)
		switch {
		case bound.Tight:
			p.line("  %s  %d", name, bound.Most)
		case bound.Growth == nil:
			p.line("  %s  %s; stopped: %s", name, p.paint(yellow, fmt.Sprintf("at least %d", bound.Most)), bound.Reason)
		default:
			p.line("  %s  %s, to at least %d; stopped: %s", name, p.paint(yellow, "keeps growing"), bound.Most, bound.Reason)
			p.indented("    ", func() { p.growth(bound.Growth) })
		}
	}
	p.warnings(b.Warnings, "")
}

// growth writes the start of a long trace in full, and its end in brief.
func (p *page) growth(trace *result.Evidence) {
	const head, tail = 4, 3
	steps := describe.Trace(trace)
	if len(steps) <= head+tail {
		p.story(trace, true, "")
		return
	}
	start := *trace
	start.Nodes = slices.Clone(trace.Nodes[:head+1])
	start.Nodes[head].Moves = nil
	p.story(&start, true, "")
	p.line("… and %d more steps, ending %s", len(steps)-head, strings.Join(steps[len(steps)-tail:], "; "))
}

func (p *page) replay(r *result.Replay) {
	words := map[result.Verdict]string{result.True: "valid", result.False: "invalid", result.Unknown: "unknown"}
	if len(r.Params) > 0 {
		p.line("with %s", settings(r.Params))
	}
	if r.Program != "" {
		p.line("under the program %s", p.paint(bold, r.Program))
	}
	if r.Goal != "" {
		p.line("for the goal %s, in place of the file's", p.paint(bold, r.Goal))
	} else if r.FileGoal != "" {
		p.line("for the file's goal, %s", p.paint(bold, r.FileGoal))
	}
	for _, item := range r.Items {
		p.line("%s %s: %s", p.paint(verdictColour(item.Valid), fmt.Sprintf("%-7s", words[item.Valid])), item.Name, item.Reason)
	}
	if len(r.Unchecked) > 0 {
		p.line("%s", p.paint(dim, "not checked: "+strings.Join(r.Unchecked, ", ")))
	}
}
