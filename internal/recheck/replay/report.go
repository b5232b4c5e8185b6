package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Report collects the judgements of one replay.
type Report struct {
	result.Replay
	saved     *Saved
	fault     error // the first that is neither Invalid nor a limit
	certified []*result.Property
}

// NewReport starts the report on what was saved about a file.
func NewReport(file string, saved *Saved) *Report {
	return &Report{Replay: result.Replay{Header: result.NewHeader("replay", file), Unchecked: slices.Clone(saved.remarks)}, saved: saved}
}

// Add records an item that is valid for the given reason, unless there is a fault. It reports whether
// the item is valid.
func (r *Report) Add(name, reason string, fault error) bool {
	item := result.Replayed{Name: name, Valid: result.True, Reason: reason}
	if invalid, ok := errors.AsType[Invalid](fault); ok {
		item.Valid, item.Reason = result.False, string(invalid)
	} else if stop, isLimit := limit.Reason(fault); isLimit {
		item.Valid, item.Reason = result.Unknown, stop
	} else if r.fault == nil {
		r.fault = fault
	}
	r.Items = append(r.Items, item)
	return fault == nil
}

// Skip records a part of the result that is not checked, if the result has it.
func (r *Report) Skip(part string, isPresent bool) {
	if isPresent && !slices.Contains(r.Unchecked, part) {
		r.Unchecked = append(r.Unchecked, part)
	}
}

// Certify records that a new check has verified a certificate for a verdict that Verdicts is judging.
func (r *Report) Certify(p *result.Property) { r.certified = append(r.certified, p) }

// Count adds an invalid item if a result states a number that is not the one counted.
func (r *Report) Count(name string, stated *int64, counted int) {
	if Contradicts(stated, int64(counted)) {
		r.Add(name, "", invalidf("it says %d, and has %d", *stated, counted))
	}
}

// Length adds an invalid item for each thing that a plan or a policy wrongly says of its own steps.
func (r *Report) Length(counted int) {
	plan := r.saved.Plan
	_, isCyclic, _ := longestBranch(plan.AsPolicy())
	if plan.Cyclic && !isCyclic {
		r.Add("steps", "", Invalid("it says that it has a cycle, and has none"))
	} else if isCyclic && (len(r.saved.lengths) > 0 || plan.Optimal || !plan.Cyclic && r.saved.Stated.Steps != nil) {
		r.Add("steps", "", Invalid("it gives a length, and has a cycle"))
	}
	r.Count("steps", r.saved.Stated.Steps, counted)
	for _, said := range r.saved.lengths {
		if !said.atMost {
			r.Count("steps", &said.steps, counted)
		} else if said.steps < int64(counted) {
			r.Add("steps", "", invalidf("it says at most %d, and has a branch of %d", said.steps, counted))
		}
	}
}

// Result fails if nothing was judged.
func (r *Report) Result() (*result.Replay, error) {
	if r.fault != nil {
		return nil, r.fault
	} else if len(r.Items) == 0 {
		return nil, r.saved.errNothing()
	}
	return &r.Replay, nil
}

// Verdicts judges each definite verdict of a saved check, and reports whether it has one.
func (r *Report) Verdicts(recheck func(*result.Property, StatedProperty) (how string, fault error)) bool {
	var unknown []string
	for i, p := range r.saved.Check.Properties {
		if p.Verdict == result.Unknown {
			unknown = append(unknown, p.Name)
			continue
		}
		stated := r.saved.Stated.Properties[i]
		how, fault := recheck(&p, stated)
		r.Add(p.Name, how, fault)
		r.Skip("state counts", stated.States != nil)
		r.Skip("which abstraction gave a verdict", p.Abstraction != "")
		r.Skip("which engine gave a verdict", p.Engine != "")
		r.Skip("whether a verdict was certified", p.Certified && !slices.Contains(r.certified, &p))
		r.skipRemarks(p.Evidence)
	}
	r.Skip("warnings", len(r.saved.Check.Warnings) > 0)
	r.Skip(strings.Join(unknown, " and ")+" (saved as unknown)", unknown != nil)
	r.Skip("the properties that a limit left out", r.saved.Check.Reason != "")
	if len(r.Items) == 0 && unknown != nil {
		r.fault = r.saved.file.Errorf("holds no verdict: it leaves %s unknown", strings.Join(unknown, ", ")).Alone()
	}
	return len(r.Items) > 0
}

// SkipAllButSteps records what goes unchecked in evidence of which only the steps are followed.
func (r *Report) SkipAllButSteps(e *result.Evidence) {
	r.skipRemarks(e)
	r.Skip("the atoms at nodes", slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return len(n.Atoms) > 0 }))
}

// SkipWording records that a belief has texts for its constraints or free facts. Only the fields beside them are judged.
func (r *Report) SkipWording(b result.Belief) {
	r.Skip("the wording of large beliefs", len(b.FreeText) > 0 || slices.ContainsFunc(b.Constraints, func(c result.Constraint) bool { return c.Text != "" }))
}

// skipRemarks records the parts of evidence, which may be nil, that at most guide a replay.
func (r *Report) skipRemarks(e *result.Evidence) {
	if e == nil {
		return
	}
	r.Skip("remarks at nodes", slices.ContainsFunc(e.Nodes, func(n result.Node) bool {
		return n.Shows != "" || len(n.Claims) > 0 || len(n.Instances) > 0 || len(n.Exhausts) > 0 || n.Stays != nil
	}))
	r.Skip("why the program is stuck", slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return len(n.Stuck) > 0 }))
	r.Skip("where the threads are", slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return len(n.Belief.Threads) > 0 }))
	r.Skip("notes", len(e.Notes) > 0)
	for _, n := range e.Nodes {
		r.SkipWording(n.Belief)
	}
	r.Skip("the hidden actions behind a world", slices.ContainsFunc(e.Nodes, func(n result.Node) bool {
		return slices.ContainsFunc(n.Atoms, func(atom result.Claim) bool { return len(atom.Unseen) > 0 })
	}))
	r.Skip("nodes that no step leads to", countReachable(e) < len(e.Nodes))
}

// countReachable counts the nodes that evidence, which need not be valid, joins to its starts.
func countReachable(e *result.Evidence) int {
	reached := map[int]bool{}
	for queue := slices.Clone(e.Starts); len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; at >= 0 && at < len(e.Nodes) && !reached[at] {
			reached[at] = true
			if stays := e.Nodes[at].Stays; stays != nil {
				queue = append(queue, *stays)
			}
			for _, move := range e.Nodes[at].Moves {
				for _, o := range move.Outcomes {
					queue = append(queue, o.To)
				}
			}
		}
	}
	return len(reached)
}

// Property rechecks a saved verdict, and says how. Its evidence, if any, goes to steps. If there is none,
// or it has claims that it does not show, the property is checked again, since a claim taken on trust
// would pass on a theory that has changed.
func Property(saved *result.Property, steps func(*result.Evidence) error, again func() (*result.Check, error)) (how string, err error) {
	if e := saved.Evidence; e != nil && len(e.Nodes) > 0 {
		if err := steps(e); err != nil {
			return "", err
		}
		if !slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return len(n.Claims) > 0 }) {
			return fmt.Sprintf("its steps are possible, and show that it is %s", saved.Verdict), nil
		}
		how = "its steps are possible; the rest"
	}
	check, err := again()
	if err != nil {
		return "", err
	}
	how = fmt.Sprintf("%s rests on the whole graph, and a new check also finds it %s", cmp.Or(how, "it"), saved.Verdict)
	if check.Properties[0].Engine == result.Planner {
		how = fmt.Sprintf("planned again, which also finds it %s", saved.Verdict)
	}
	return how, Agree(saved.Verdict, check.Answer(), check.Properties[0].Reason)
}

// SameReasoner judges what a result says of whether its reasoner is the classical one.
func SameReasoner(stated *bool, isClassical bool) error {
	switch {
	case !Contradicts(stated, isClassical):
		return nil
	case isClassical:
		return Invalid("it is of the rule reasoner, and this is the classical one")
	}
	return Invalid("it is of the classical reasoner, and this is not")
}

// Graph judges the counts of a saved graph by counting again. Those of an incomplete one are lower bounds.
func (r *Report) Graph(ctx context.Context, limits limit.Limits, count func(context.Context, limit.Limits) (*result.Graph, error)) {
	saved, stated := r.saved.Graph, r.saved.Stated
	how := "counted again, and it is at least as large"
	if saved.Complete {
		how = "counted again, with the same result"
	}
	if stated.States != nil && saved.States >= 0 && saved.States < math.MaxInt/4 {
		limits.MaxStates = min(limits.MaxStates, 2*saved.States+1000) // the graph may now have no end
	}
	r.Skip("which engine gave the counts", saved.Engine != "")
	r.Add("graph", how, Search(ctx, saved.Complete, func(ctx context.Context) error {
		again, err := count(ctx, limits)
		if err != nil {
			return err
		} else if err := SameReasoner(stated.Alternatives, again.Alternatives); err != nil {
			return err
		}
		judge := func(noun string, stated *json.RawMessage, said, counted *big.Int) error {
			switch order := counted.Cmp(said); {
			case stated == nil, order == 0, order > 0 && !saved.Complete:
				return nil
			case again.Complete && saved.Complete:
				return invalidf("the number of %s is %d, not %d", noun, counted, said)
			case again.Complete:
				return invalidf("the number of %s is %d, not at least %d", noun, counted, said)
			case order > 0:
				return invalidf("the number of %s is at least %d, not %d", noun, counted, said)
			}
			return limit.Reached(again.Reason)
		}
		var unfinished error
		if saved.Complete && !again.Complete {
			unfinished = limit.Reached(again.Reason)
		}
		return Worst(judge("initial worlds", stated.Worlds, saved.ExactWorlds(), again.ExactWorlds()),
			judge("states", stated.States, saved.ExactStates(), again.ExactStates()),
			judge("transitions", stated.Transitions, saved.ExactTransitions(), again.ExactTransitions()), unfinished)
	}))
}
