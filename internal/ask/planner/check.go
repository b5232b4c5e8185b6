package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Check proves a plan or a policy for every world. If it is wrong, the error is a replay.Invalid. A policy may have a cycle
// only if it branches on literals, and is then proved strong cyclic.
func (p *Problem) Check(ctx context.Context, plan *result.Plan) error {
	if plan.Policy != nil {
		return p.checkPolicy(ctx, plan.Policy)
	}
	steps, err := p.steps(plan.Plan)
	if err != nil {
		return err
	}
	failure, err := certify.Plan(ctx, p.Theory, p.Goal, steps)
	if failure == nil || failure.At == len(steps) {
		return p.explain(failure, err, "at the end", "")
	}
	return p.explain(failure, err, fmt.Sprintf("step %d:", failure.At+1), plan.Plan[failure.At])
}

func (p *Problem) checkPolicy(ctx context.Context, policy []result.PolicyNode) error {
	nodes, err := p.nodes(policy)
	if err != nil {
		return err
	}
	prove := certify.Policy
	if slices.ContainsFunc(policy, result.PolicyNode.HasWhen) {
		prove = certify.Controller
	}
	failure, err := prove(ctx, p.Theory, p.Goal, nodes)
	if failure == nil || len(policy) == 0 {
		return p.explain(failure, err, "the policy", "")
	}
	return p.explain(failure, err, fmt.Sprintf("node %d:", failure.At), policy[failure.At].Action)
}

// Cost returns the most that a run of a valid plan or policy with no cycle can cost, in the theory's whole numbers.
func (p *Problem) Cost(ctx context.Context, plan *result.Plan) (int, error) {
	steps, err := p.steps(plan.Plan)
	nodes := certify.Chain(steps)
	if plan.Policy != nil {
		nodes, err = p.nodes(plan.Policy)
	}
	if err != nil {
		return 0, err
	}
	cost, err := certify.Cost(ctx, p.Theory, nodes)
	return cost, p.explain(nil, err, "", "")
}

// CostsSoFar returns what a valid plan has cost after each step, up to one whose cost may differ between runs.
func (p *Problem) CostsSoFar(ctx context.Context, plan []string) ([]int, error) {
	steps, err := p.steps(plan)
	if err != nil {
		return nil, err
	}
	return certify.CostsSoFar(ctx, p.Theory, steps)
}

func (p *Problem) steps(actions []string) ([]certify.Step, error) {
	steps := make([]certify.Step, len(actions))
	for i, action := range actions {
		move, sensed, err := p.Move(action)
		if err != nil {
			return nil, replay.Invalid(fmt.Sprintf("step %d: %s is not an action here", i+1, action))
		}
		steps[i] = certify.Step{Move: move, Sensed: sensed}
	}
	return steps, nil
}

func (p *Problem) nodes(policy []result.PolicyNode) ([]certify.Node, error) {
	nodes := make([]certify.Node, len(policy))
	for i, node := range policy {
		if node.Action == "" {
			continue
		}
		move, picked, err := p.Move(node.Action)
		if err != nil || picked != nil {
			return nil, replay.Invalid(fmt.Sprintf("node %d: %s is not an action here", i, node.Action))
		}
		nodes[i].Move = move
		for _, o := range node.Outcomes {
			edge := certify.Edge{To: o.To}
			if edge.Sensed, err = p.sensed(node.Action, o); err != nil {
				return nil, replay.Invalid(fmt.Sprintf("node %d: %s is not an outcome here", i, o.Observation().After(node.Action)))
			}
			for _, text := range o.When {
				fact, holds, err := p.Literal(text)
				if err != nil {
					return nil, fmt.Errorf("%w: %s is no literal", certify.ErrUnseen, text) // the plain semantics reads any sentence
				}
				edge.When = append(edge.When, certify.Literal{Fact: fact, Holds: holds})
			}
			nodes[i].Next = append(nodes[i].Next, edge)
		}
	}
	return nodes, nil
}

// sensed reads the values on an outcome of an action. Only Ken's own notation has any but truth values.
func (p *Problem) sensed(action string, o result.Outcome) ([]theory.Object, error) {
	if len(o.Values) == 0 {
		return seq.Map(o.Sensed, theory.Truth), nil
	}
	_, sensed, err := p.Move(o.Observation().After(action))
	return sensed, err
}

// explain turns what certify returned into an error, which is nil if there is no failure.
func (p *Problem) explain(f *certify.Failure, err error, where, action string) error {
	if errors.Is(err, certify.ErrTooLarge) {
		return limit.Reached(err.Error())
	} else if f == nil {
		return err
	}
	what := map[certify.Kind]string{
		certify.Precondition: action + " is not known to be executable",
		certify.Misfire:      action + " misfires",
		certify.Goal:         "the goal is not known",
		certify.NoBranch:     "no branch follows " + result.Observation(seq.Map(f.Sensed, theory.Object.String)).After(action),
		certify.Impossible:   action + " senses that in no world",
		certify.BadMove:      action + " has arguments that do not fit",
		certify.BadIndex:     "has a branch that leads nowhere",
		certify.Cycle:        "leads back into the policy",
		certify.Trap:         "a run can come here in a world from which no run reaches the goal",
	}[f.Kind]
	var wrong []string
	for _, l := range f.Wrong[:min(len(f.Wrong), 3)] {
		wrong = append(wrong, fmt.Sprintf("%s is %t", p.fact(l.Fact), l.Holds))
	}
	if len(wrong) > 0 {
		what += ": " + strings.Join(wrong, " and ")
	}
	if f.IsUncertain {
		what += ", in the world that starts with " + p.world(f.World)
	}
	return replay.Invalid(where + " " + what)
}

func (p *Problem) fact(f theory.Fact) string { return ground.Spelling(p.Spell).Fact(f) }

func (p *Problem) world(facts []theory.Fact) string {
	if len(facts) == 0 {
		return "every uncertain fact false"
	}
	return strings.Join(seq.Map(facts, p.fact), ", ") + " and no other uncertain fact"
}
