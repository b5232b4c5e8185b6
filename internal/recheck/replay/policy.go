package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Policy checks that a policy has a branch for every outcome and event that can arise, names a move wherever there
// is one, and ends only with the goal known, and that no fair path stays in it for ever. Under a program, the agent must
// be able to choose what each move leaves, before its outcome, so that this is so and the program ends.
func (t *Theory) Policy(ctx context.Context, policy []result.PolicyNode, goal theory.Formula) error {
	return t.execute(ctx, policy, goal, withoutRetries)
}

// leniency says whether a policy may go on for ever, so long as some run ends.
type leniency bool

const withoutRetries, withRetries leniency = false, true

func (t *Theory) execute(ctx context.Context, policy []result.PolicyNode, goal theory.Formula, retries leniency) error {
	_, isCyclic, err := longestBranch(policy)
	if err != nil {
		return err
	}
	var mentioned []int
	if t.program != nil {
		mentioned = mentionedBy(policy)
	}
	return t.fromSomeStart(ctx, func(start *belief) error {
		if isCyclic && !start.view.HasEvents() && retries == withoutRetries {
			return Invalid("the policy has a cycle")
		}
		x := &execution{run: start.run, policy: policy, retries: retries, mentioned: mentioned, visitsOf: map[bucket][]int{}}
		x.isForced = t.program == nil
		x.reach(0, start, 0)
		for i := 0; i < len(x.visits); i++ {
			switch v := x.visits[i]; {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case isCyclic && x.isCrowded(v):
				return limit.Reached("a node of the policy is reached with too many beliefs")
			case isEnd(policy[v.node]):
				err = v.finishes(goal, false)
			default:
				err = AtStep(x.list[i].steps+1, x.leave(i))
			}
			if err := x.note(i, err); err != nil {
				return err
			}
		}
		if x.spreadFaults(); x.list[0].fault != nil {
			return x.list[0].fault
		} else if retries == withRetries {
			return x.someRunEnds(ctx)
		}
		return x.ends(ctx)
	})
}

// mentionedBy lists the numbers of the names in a policy.
func mentionedBy(policy []result.PolicyNode) []int {
	var texts []string
	for _, node := range policy {
		texts = append(texts, node.Action)
		for _, event := range node.Events {
			texts = append(texts, event.Action)
		}
		for _, o := range node.Branches() {
			texts = append(texts, o.Values...)
			for from, to := range o.Renaming {
				texts = append(texts, from, to)
			}
		}
	}
	return mentionedIn(texts)
}

// maxVisits is the most beliefs at one node of a policy with cycles, which could bring new ones for ever.
const maxVisits = 1000

// maxVisitsWithRetries is that for a whole policy with retries, in which one node often serves all the beliefs of a loop.
const maxVisitsWithRetries = 1 << 22

func (x *execution) isCrowded(v visit) bool {
	return len(x.visitsOf[x.bucketOf(v.node, v.belief)]) > maxVisits || len(x.visits) > maxVisitsWithRetries
}

func isEnd(node result.PolicyNode) bool { return node.Action == "" && len(node.Events) == 0 }

// execution is the graph of all that can happen under a policy. Its states have real names.
type execution struct {
	*run
	guesses   // by visit
	policy    []result.PolicyNode
	retries   leniency
	mentioned []int // the names in it, under a program
	visits    []visit
	visitsOf  map[bucket][]int
	states    []reference.State // by visit
	passages  []passage         // with retries
}

// bucket holds the visits of a node or, with retries, those of them that are the same up to renaming.
type bucket struct{ node, state int }

func (x *execution) bucketOf(node int, b *belief) bucket {
	if x.retries == withRetries {
		return bucket{node: node, state: b.Number()}
	}
	return bucket{node: node}
}

// visit is a belief at a node of the policy.
type visit struct {
	*belief
	node int
}

// branch is an outcome under the names of the node that it leads to.
type branch struct {
	*belief
	node int
}

// reach returns the number of a visit.
func (x *execution) reach(node int, b *belief, steps int) int {
	at := x.bucketOf(node, b)
	for _, i := range x.visitsOf[at] {
		if b.equals(x.visits[i].belief) {
			return i
		}
	}
	x.visitsOf[at] = append(x.visitsOf[at], len(x.visits))
	x.visits, x.states = append(x.visits, visit{belief: b, node: node}), append(x.states, reference.State{AllMoves: true})
	return x.add(steps)
}

// leave takes the action of a visit, and every event.
func (x *execution) leave(number int) error {
	v, node := x.visits[number], x.policy[x.visits[number].node]
	if node.Action == "" {
		if move, hasMove := v.someMove(); hasMove {
			return invalidf("it waits, but the agent has a move, such as %s, and must make one", move)
		}
	} else if _, _, err := x.take(number, result.Move{Action: node.Action, Line: node.Line, Outcomes: node.Outcomes}); err != nil {
		return err
	}
	var listed []theory.Move
	var branches [][]branch
	for _, event := range node.Events {
		if event.Event = true; v.rulesOut(event.Action) {
			continue
		}
		move, own, err := x.take(number, event)
		if err != nil {
			return err
		}
		listed, branches = append(listed, move), append(branches, own...)
	}
	for _, event := range v.steps(property.AnyEvent) {
		if slices.ContainsFunc(listed, func(m theory.Move) bool { return v.sameButForNewNames(m, event.Move) }) {
			continue
		} else if err := x.takeLike(number, event, branches); err != nil {
			return err
		}
	}
	return nil
}

// rulesOut reports whether an action is an event that is possible in no world, so that a branch for it is never taken.
func (b *belief) rulesOut(action string) bool {
	move, err := b.read(action)
	return err == nil && b.view.IsEvent(move.Action) && b.checkSorts(move.Args, action) == nil && !b.view.Allows(b.Belief, move)
}

// take takes a step that the policy lists, and returns the branches of each way to do so. An event has one.
func (x *execution) take(number int, step result.Move) (move theory.Move, ways [][]branch, err error) {
	if move, err = x.read(step.Action); err != nil {
		return move, nil, err
	} else if isEvent := x.view.IsEvent(move.Action); isEvent && !step.Event {
		return move, nil, invalidf("%s is an event, which the agent cannot choose", step.Action)
	} else if !isEvent && step.Event {
		return move, nil, invalidf("%s is no event", step.Action)
	}
	from := x.visits[number]
	steps, err := from.fitting(move, step.Line, x.mentioned)
	if err != nil {
		return move, nil, err
	}
	if ways, err = eachWay(steps, func(s reference.Step) ([]branch, error) { return from.branches(s, step) }); err == nil {
		x.link(number, move, ways...)
	}
	return move, ways, err
}

// branches sends each outcome of a step along its branch of those listed.
func (b *belief) branches(step reference.Step, listed result.Move) (branches []branch, err error) {
	outcomes, err := b.do(step, listed.Action)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		next, err := o.branchOf(listed)
		if err != nil {
			return nil, err
		}
		branches = append(branches, next)
	}
	return branches, nil
}

// branchOf finds the first branch of a step that is for this outcome. One that names no values is for any.
func (b *belief) branchOf(step result.Move) (branch, error) {
	for _, said := range step.Outcomes {
		next, ok := b, true
		if values := said.Observation(); len(values) > 0 {
			next, ok = b.sensing(values)
		}
		if ok && said.When != nil {
			var err error
			if ok, err = b.knowsWhether(said.When, step.Action); err != nil {
				return branch{}, err
			}
		}
		if ok {
			next, err := next.renamed(said.Renaming)
			return branch{belief: next, node: said.To}, err
		}
	}
	return branch{}, invalidf("no branch follows %s when it senses %v", step.Action, b.Sensed)
}

// knowsWhether reports whether some literals all hold after an action. It fails if that depends on the world.
func (b *belief) knowsWhether(literals []string, action string) (bool, error) {
	var all theory.And
	for _, text := range literals {
		literal, err := b.module.Sentence(text)
		if err != nil {
			return false, invalidf("a branch after %s tests %s, which is no literal of the theory", action, text)
		}
		all = append(all, literal)
	}
	if b.semantics.Covers(all) != nil {
		return false, limit.Reached("a branch tests a fluent that the goal does not need")
	}
	_, mayHold := b.semantics.Find(b.Belief, reference.Test{Formula: all}, true)
	if _, mayFail := b.semantics.Find(b.Belief, reference.Test{Formula: all}, false); mayHold && mayFail {
		return false, invalidf("a branch after %s tests %s, which is not known either way", action, strings.Join(literals, " & "))
	}
	return mayHold, nil
}

// sameButForNewNames reports whether two steps from a belief differ only in how they spell the names that it lacks.
func (b *belief) sameButForNewNames(m, n theory.Move) bool {
	if m.Action != n.Action {
		return false
	}
	isNew := func(o theory.Object) bool { return o.Kind == theory.Named && !slices.Contains(b.Names, o) }
	for i, o := range m.Args {
		p := n.Args[i]
		if o != p && (!isNew(o) || !isNew(p)) || slices.Index(m.Args, o) != slices.Index(n.Args, p) {
			return false
		}
	}
	return true
}

// takeLike takes an event that the policy does not list, by the branches of one whose outcomes are the same up to
// renaming. A policy may remember an object, so it prefers one that also does the same to each, and then one of the
// same action.
func (x *execution) takeLike(number int, event reference.Step, listed [][]branch) error {
	from := x.visits[number]
	outcomes, err := from.do(event, event.String())
	if err != nil {
		return err
	}
	sameAction := slices.DeleteFunc(slices.Clone(listed), func(like []branch) bool { return like[0].via.Move.Action != event.Action })
	for _, followed := range [][]theory.Object{from.Names, nil} {
		for _, like := range slices.Concat(sameAction, listed) {
			if branches := branchesLike(outcomes, like, followed); len(branches) == len(outcomes) {
				x.link(number, event.Move, branches)
				return nil
			}
		}
	}
	return invalidf("no branch follows the event %s", event)
}

// branchesLike sends each outcome, if it can, along a branch whose belief is the same by a renaming that respects
// what became of some objects, and what is left of the program.
func branchesLike(outcomes []*belief, like []branch, followed []theory.Object) (branches []branch) {
	fates := func(b *belief) []theory.Object {
		carried := seq.Map(followed, func(o theory.Object) theory.Object { return cmp.Or(b.Carry[o], theory.Nothing) })
		return append(carried, b.Left.Objects()...)
	}
	for _, o := range outcomes {
		for _, other := range like {
			if renaming, found := reference.IsomorphismWith(o.Belief, fates(o), other.Belief, fates(other.belief)); found {
				branches = append(branches, branch{belief: o.under(renaming), node: other.node})
				break
			}
		}
	}
	return branches
}

// link records the ways of taking a step.
func (x *execution) link(number int, move theory.Move, ways ...[]branch) {
	from, steps := reference.Place{State: number}, x.list[number].steps
	if move.Action != reference.End {
		steps++
	}
	x.need(number, seq.Map(ways, func(branches []branch) way {
		edge := x.view.Link(from, move)
		for _, next := range branches {
			x.view.AddOutcome(&edge, from, reference.Place{State: x.reach(next.node, next.belief, steps)}, next.Carry)
		}
		x.states[number].Moves = append(x.states[number].Moves, edge)
		if x.retries == withRetries {
			legs := seq.Map(branches, func(next branch) reference.Leg { return next.via.Leg })
			x.passages = append(x.passages, passage{from: number, outcomes: edge.Outcomes, legs: legs})
		}
		return edge.Outcomes
	})...)
}

// ends checks that the agent can make every fair path come to an end of the policy. A visit with a fault is a dead end.
// Only the fairness of events counts.
func (x *execution) ends(ctx context.Context) error {
	if !x.view.HasEvents() { // then there is no cycle, and nowhere to wait
		return nil
	}
	atEnd := func(state, _ int) property.Truth {
		return property.Definite(isEnd(x.policy[x.visits[state].node]) && x.list[state].fault == nil)
	}
	duties := make([][]reference.Duty, len(x.visits))
	for i, v := range x.visits {
		if x.list[i].fault != nil {
			x.states[i].Moves = nil
		} else {
			duties[i] = slices.DeleteFunc(x.view.Due(v.Point), func(d reference.Duty) bool { return !d.OfEvent })
		}
	}
	model := reference.Model{States: x.states, Events: true, Atom: atEnd, Due: func(state int) []reference.Duty { return duties[state] }}
	operators := []property.Op{property.Ensure}
	if x.isForced { // the same, and no game
		operators = []property.Op{property.AllPaths, property.Finally}
	}
	values, err := model.Check(ctx, property.Apply(&property.Formula{Op: property.Atom}, operators...))
	if err != nil {
		return limit.Cause(ctx, err)
	} else if values[0] != property.Yes {
		return Invalid("a fair path can follow the policy for ever, and never reach the goal")
	}
	return nil
}
