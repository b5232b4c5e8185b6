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

// HasCycle reports whether a branch leads back into a policy.
func HasCycle(policy []result.PolicyNode) bool {
	_, isCyclic, _ := longestBranch(policy)
	return isCyclic
}

// longestBranch searches depth first, on a stack of its own, since a file decides how deep that gets.
func longestBranch(policy []result.PolicyNode) (steps int, isCyclic bool, err error) {
	if len(policy) == 0 {
		return 0, false, invalidf("the policy has no node 0")
	}
	type visit struct {
		node     int
		branches []result.Outcome
		done     int // of the branches
	}
	var path []visit
	depths, entered, left := make([]int, len(policy)), make([]bool, len(policy)), make([]bool, len(policy))
	enter := func(node int) {
		if entered[node], left[node] = true, isEnd(policy[node]); !left[node] {
			path = append(path, visit{node: node, branches: policy[node].Branches()})
		}
	}
	for enter(0); len(path) > 0; {
		at := &path[len(path)-1]
		if at.done == len(at.branches) {
			left[at.node], path = true, path[:len(path)-1]
			continue
		}
		to := at.branches[at.done].To
		if to < 0 || to >= len(policy) {
			return 0, isCyclic, invalidf("the policy has no node %d", to)
		} else if !entered[to] {
			enter(to)
			continue
		}
		steps := 1 + depths[to]
		if node := policy[at.node]; node.Action == result.End && at.done < len(node.Outcomes) {
			steps--
		}
		depths[at.node], isCyclic = max(depths[at.node], steps), isCyclic || !left[to]
		at.done++
	}
	return depths[0], isCyclic, nil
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
