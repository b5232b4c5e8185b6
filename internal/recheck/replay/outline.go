package replay

import "ken.example/ken/result"

// Depth returns the steps of the longest branch of a policy, or 0 if it has a cycle. The ending of a program is no
// step. It is an Invalid if a branch, even one that is never taken, leaves the policy.
func Depth(policy []result.PolicyNode) (int, error) {
	steps, isCyclic, err := longestBranch(policy)
	if isCyclic {
		steps = 0
	}
	return steps, err
}

func longestBranch(policy []result.PolicyNode) (steps int, isCyclic bool, err error) {
	depths := map[int]int{}
	onPath := map[int]bool{}
	var visit func(node int) error
	visit = func(node int) error {
		switch _, isDone := depths[node]; {
		case node < 0 || node >= len(policy):
			return invalidf("the policy has no node %d", node)
		case onPath[node]:
			isCyclic = true
			return nil
		case isDone || isEnd(policy[node]):
			return nil
		}
		onPath[node] = true
		defer delete(onPath, node)
		for i, o := range policy[node].Branches() {
			if err := visit(o.To); err != nil {
				return err
			}
			steps := 1 + depths[o.To]
			if policy[node].Action == result.End && i < len(policy[node].Outcomes) {
				steps--
			}
			depths[node] = max(depths[node], steps)
		}
		return nil
	}
	err = visit(0)
	return depths[0], isCyclic, err
}

// Follows checks that evidence, which has passed Steps, takes the actions of a valid policy, and no event but its own.
func Follows(e *result.Evidence, policy []result.PolicyNode) error {
	type pair struct{ shown, planned int }
	seen := map[pair]bool{}
	for queue := []pair{{shown: e.Starts[0]}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		node, own := policy[at.planned], 0
		for _, move := range e.Nodes[at.shown].Moves {
			step, found := stepFor(node, move)
			if !found {
				return errOtherSteps
			} else if !move.Event {
				own++
			}
			for _, o := range move.Outcomes {
				next, found := step.On(o.Observation())
				if !found {
					return errOtherSteps
				}
				queue = append(queue, pair{shown: o.To, planned: next.To})
			}
		}
		if own > 1 || own == 0 && node.Action != "" {
			return errOtherSteps
		}
	}
	return nil
}

// stepFor returns the part of a node that is about a move or an event.
func stepFor(node result.PolicyNode, move result.Move) (result.PolicyNode, bool) {
	if !move.Event {
		return node, move.Action == node.Action
	}
	for _, event := range node.Events {
		if event.Action == move.Action {
			return result.PolicyNode{Outcomes: event.Outcomes}, true
		}
	}
	return node, false
}

const errOtherSteps = Invalid("they lie along other steps than those of the plan")
