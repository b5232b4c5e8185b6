package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/result"
)

// Under returns the theory in which plans, policies and steps must follow a program, or none if that is nil.
func (t *Theory) Under(p *theory.Program) *Theory {
	under := *t
	under.program = p
	return &under
}

// isLeft reports whether a remainder is as a belief describes it.
func isLeft(left *reference.Remainder, described result.Belief) bool {
	var picked []string
	for v, o := range left.Values() {
		picked = append(picked, result.Picked{Variable: v.Name, Object: o.String()}.String())
	}
	return left.IsDone() == described.Done && areSame(picked, describe.Strings(described.Picked))
}

// areSame reports whether two lists differ only in their order.
func areSame(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// allowed lists the moves that the program allows.
func (b *belief) allowed() []reference.Step {
	if b.moves == nil {
		b.moves = new(b.semantics.Allowed(b.Belief, b.Left))
	}
	return *b.moves
}

// fitting lists the steps that a ground action may be: one for each remainder that it can leave by a `do` on the line,
// or on any if that is 0. A new name that it picks and does not spell may be any of the mentioned ones.
func (b *belief) fitting(move theory.Move, line int, mentioned []int) (steps []reference.Step, err error) {
	if b.Left == nil || move.Action.Kind != theory.Plain {
		return []reference.Step{{Move: move, Left: b.Left}}, nil
	}
	for _, s := range b.allowed() {
		if !b.sameButForNewNames(s.Move, move) || line != 0 && s.Line != line && s.Action != reference.End {
			continue
		}
		unspelt := slices.DeleteFunc(s.Left.Names(), func(o theory.Object) bool { return slices.Contains(slices.Concat(b.Names, s.Args), o) })
		for _, names := range namings(unspelt, slices.Concat(b.Names, move.Args), mentioned) {
			for i, arg := range s.Args {
				names[arg] = move.Args[i]
			}
			steps = append(steps, reference.Step{Move: move, Line: s.Line, Left: s.Left.Renamed(names)})
		}
	}
	if steps == nil {
		return nil, b.errNotAllowed(move)
	}
	return steps, nil
}

// namings lists the ways to give some new objects different names that are not in use: one that is mentioned, or else
// the first after all those.
func namings(objects, inUse []theory.Object, mentioned []int) (all []reference.Renaming) {
	if len(objects) == 0 {
		return []reference.Renaming{{}}
	}
	unmentioned := slices.Max(append(slices.Clip(mentioned), 0)) + 1
	for hasName(inUse, unmentioned) {
		unmentioned++
	}
	for _, n := range append(slices.Clip(mentioned), unmentioned) {
		if hasName(inUse, n) {
			continue
		}
		name := theory.Object{Sort: objects[0].Sort, Kind: theory.Named, Index: n}
		for _, names := range namings(objects[1:], append(slices.Clip(inUse), name), mentioned) {
			names[objects[0]], all = name, append(all, names)
		}
	}
	return all
}

// hasName reports whether one of the objects is the name with a number, in any sort.
func hasName(objects []theory.Object, number int) bool {
	return slices.ContainsFunc(objects, func(o theory.Object) bool { return o.Kind == theory.Named && o.Index == number })
}

var numberedName = regexp.MustCompile(`#([1-9]\d{0,8})\b`)

// mentionedIn lists the numbers of the names in some texts, in order and once each.
func mentionedIn(texts []string) (numbers []int) {
	for _, text := range texts {
		for _, match := range numberedName.FindAllStringSubmatch(text, -1) {
			n, _ := strconv.Atoi(match[1])
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// errNotAllowed says why a move fits no step of the program.
func (b *belief) errNotAllowed(move theory.Move) error {
	var others, lines []string
	for _, s := range b.allowed() {
		if b.sameButForNewNames(s.Move, move) {
			lines = append(lines, strconv.Itoa(s.Line))
		} else if s.Action == reference.End {
			others = append(others, "its ending")
		} else {
			others = append(others, s.String()+" at line "+strconv.Itoa(s.Line))
		}
	}
	refusal := "the program does not allow " + move.String() + " here"
	if move.Action == reference.End {
		refusal = "the program cannot end here"
	}
	switch {
	case lines != nil:
		return invalidf("the program does not allow %s at that line, but at line %s", move, someOf(lines))
	case b.Left.IsDone():
		return invalidf("%s: it has ended", refusal)
	case others == nil:
		return invalidf("%s: it has no step", refusal)
	}
	return invalidf("%s: it allows %s", refusal, someOf(others))
}

// someOf joins the first few different alternatives.
func someOf(texts []string) string {
	if texts = distinct(texts); len(texts) > mostNamed+1 {
		texts = append(texts[:mostNamed], strconv.Itoa(len(texts)-mostNamed)+" more")
	}
	return strings.Join(texts, " or ")
}

func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeated := seen[text]
		seen[text] = true
		return isRepeated
	})
}

// finishes checks the end of a plan: the program, if there is one, has ended or now does, and the goal is known. No
// event may be able to come before that ending, unless the plan is a scenario.
func (b *belief) finishes(goal theory.Formula, isScenario bool) error {
	if b.Left != nil && !b.Left.IsDone() {
		if _, err := b.fitting(theory.Move{Action: reference.End}, 0, nil); err != nil {
			return invalidf("it stops too soon, as %v", err)
		} else if err := b.isUndisturbed("the program ends"); err != nil && !isScenario {
			return err
		}
	}
	return b.reaches(goal)
}
