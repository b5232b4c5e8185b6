package report

import (
	"fmt"
	"slices"
	"strconv"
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
	heading := PlanHeading(plan)
	verdict, rest, _ := strings.Cut(heading, ": ")
	switch {
	case plan.Result == result.None:
		p.line("%s %s", p.paint(red, verdict+":"), rest)
		p.line("%s", p.paint(dim, plan.Reason))
		if plan.NeedsRetries {
			p.line("a policy that retries exists: ask for a cyclic one")
		}
		p.warnings(plan.Warnings, "")
	case plan.Result == result.Unsettled:
		p.line("%s %s", p.paint(yellow, verdict+":"), rest)
		p.growthOfBeliefs(plan.Growth)
		p.warnings(plan.Warnings, "")
	case plan.Policy != nil:
		p.line("%s", heading)
		p.policy(plan)
	default:
		p.line("%s", p.paint(dim, "; "+heading))
		steps := plan.AsPolicy()[:len(plan.Plan)]
		width := widestAction(steps)
		for _, step := range steps {
			p.action(step, width)
		}
	}
}

// PlanHeading sums a result up in a line, from which a replay reads what is claimed.
func PlanHeading(plan *result.Plan) (heading string) {
	switch {
	case plan.Result == result.None:
		heading = "no plan: " + whatFails(plan)
	case plan.Result == result.Unsettled:
		heading = "unknown: " + plan.Reason
	case plan.Cyclic && plan.StrongCyclic:
		heading = "a strong cyclic policy, which may retry and can always still reach the goal"
	case plan.Cyclic:
		heading = "a policy with cycles, which no fair path stays in for ever"
	case plan.StrongCyclic && hasEvents(plan.Policy): // it may count on them as an ordinary policy may not
		heading = "a strong cyclic policy of at most " + measures(plan)
	case plan.Policy != nil:
		heading = "a policy of at most " + measures(plan)
	case plan.Steps == 0 && plan.Program != "":
		heading = "the program can end at the start, so the plan is empty"
	case plan.Steps == 0:
		heading = "the goal is known at the start, so the plan is empty"
	default:
		heading = "a plan of " + measures(plan)
	}
	if plan.Outcomes != "" {
		heading += "; outcomes are " + string(plan.Outcomes)
	}
	return heading
}

func hasEvents(policy []result.PolicyNode) bool {
	return slices.ContainsFunc(policy, func(n result.PolicyNode) bool { return len(n.Events) > 0 })
}

func whatFails(plan *result.Plan) string {
	text := "no way of acting makes the goal known"
	if plan.Program != "" {
		text = "no way of running " + plan.Program + " is sure to end, with the goal known if there is one"
	}
	if plan.StrongCyclic {
		return text + ", not even by retrying"
	} else if plan.NeedsRetries {
		return text + " without retrying"
	}
	return text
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

// measures words the length and the cost of a plan, and what is proved of other plans.
func measures(plan *result.Plan) string {
	steps := plural.Count(plan.Steps, "step")
	if plan.Cost == nil {
		if plan.Optimal {
			return steps + ", and none is shorter"
		} else if plan.AtLeast > 0 {
			return fmt.Sprintf("%s, not proved shortest: any takes at least %d; stopped: %s", steps, plan.AtLeast, plan.Reason)
		}
		return steps + ", not proved shortest"
	}
	both := steps + " and cost " + decimal(*plan.Cost)
	if plan.Optimal {
		return both + ", and none is cheaper"
	} else if plan.CostAtLeast != nil {
		return fmt.Sprintf("%s, not proved cheapest: any costs at least %s; stopped: %s", both, decimal(*plan.CostAtLeast), plan.Reason)
	}
	return both + ", not proved cheapest"
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// policy shows the beliefs on the way if the policy is small and has no cycle, literals, events or program, and otherwise
// only the actions.
func (p *page) policy(plan *result.Plan) {
	needsBlocks := plan.Outcomes == result.OutcomesSeen || hasEvents(plan.Policy) || slices.ContainsFunc(plan.Policy, result.PolicyNode.HasWhen)
	if plan.Evidence != nil && !needsBlocks && !plan.Cyclic && plan.Program == "" && len(plan.Policy) <= maxSteps/2 && isToldInFull(plan.Evidence) {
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
	if r.Outcomes != "" {
		p.line("with outcomes %s", p.paint(bold, string(r.Outcomes)))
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
