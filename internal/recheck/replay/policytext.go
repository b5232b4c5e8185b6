package replay

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

const (
	sensedValue  = `[^\s,;:=()!]+`
	sensedValues = `(` + sensedValue + `(?:,` + sensedValue + `)*)`
	destination  = `(?:done|go to (\d+)(, with .*)?)$`
)

var (
	blockLabel = regexp.MustCompile(`^\s*(\d+):`)
	jump       = regexp.MustCompile(`^(?:if (.+?), |otherwise,? )?` + destination)
	onSensed   = regexp.MustCompile(`^(?:([^=]*[^=\s!])=)?` + sensedValues + `$`)
	branchLine = regexp.MustCompile(`^if \S.*, `)
	lastAction = regexp.MustCompile(`^(if ` + sensedValues + `, )([^=]+), done$`)
	eventLine  = regexp.MustCompile(`^(on +)([^=:]+?)(?:=` + sensedValues + `)?: ` + destination)
	stepLine   = regexp.MustCompile(`^([│ ]*([├└]─ )?)(\d+)\. (.*?)(?:=` + sensedValues + `)?$`)
	sameBelief = regexp.MustCompile(`^[│ ]*the same belief as (?:at the start|after step (\d+))(.*); go on from there$`)
	inPlaceOf  = regexp.MustCompile(`(#\d+) in place of (#\d+)`)
)

// readPolicy reads the lines after the heading. A small policy is printed as a tree, and a large one as blocks.
func (s *Saved) readPolicy(lines []source.Excerpt) error {
	if len(lines) > 0 && blockLabel.MatchString(lines[0].Text) {
		return s.readBlocks(lines)
	}
	s.remarks = append(s.remarks, "the beliefs shown")
	return s.readTree(lines)
}

// block is some actions and then a line of jumps, or else `wait`. More lines of jumps may follow, and then lines for
// events, which belong to the last action.
type block struct{ steps, more, events []source.Excerpt }

func (b block) waits() bool {
	return len(b.steps) == 1 && bare(b.steps[0]).Text == "wait" && len(b.events) > 0
}

// readBlocks reads numbered blocks.
func (s *Saved) readBlocks(lines []source.Excerpt) error {
	var blocks []block
	var labels []string
	starts, nodes := blockStarts{}, 0
	for _, line := range lines {
		if label := blockLabel.FindStringSubmatch(line.Text); label != nil {
			if _, exists := starts[label[1]]; exists {
				return line.Pos.Errorf("there is already a block %s", label[1]).Alone()
			}
			starts[label[1]] = 0 // until all blocks are known
			blocks, labels = append(blocks, block{steps: []source.Excerpt{line.From(len(label[0]))}}), append(labels, label[1])
		} else if last := &blocks[len(blocks)-1]; last.events != nil || eventLine.MatchString(bare(line).Text) {
			last.events = append(last.events, bare(line))
		} else if last.more != nil || branchLine.MatchString(bare(last.steps[len(last.steps)-1]).Text) {
			last.more = append(last.more, line)
		} else {
			last.steps = append(last.steps, line)
		}
	}
	for i, b := range blocks {
		starts[labels[i]] = nodes
		nodes += max(len(b.steps)-1, 1)
	}
	starts[""] = nodes
	ends := []result.PolicyNode{{}} // where `done` leads, and then the actions that stand in jumps
	for _, b := range blocks {
		if err := cmp.Or(s.readSteps(b, starts, &ends), s.readEvents(b, starts)); err != nil {
			return err
		}
	}
	s.Plan.Policy = append(s.Plan.Policy, ends...)
	return nil
}

// blockStarts has the first node of each block by its label, and where `done` leads by the empty one.
type blockStarts map[string]int

// outcome reads a branch from its values, its label and its renaming.
func (starts blockStarts) outcome(line source.Excerpt, words []string) (result.Outcome, error) {
	to, exists := starts[words[1]]
	if !exists {
		return result.Outcome{}, bare(line).Pos.Errorf("there is no block %s", words[1]).Alone()
	}
	o := outcomeOn(words[0], to)
	o.Renaming = readRenaming(words[2])
	return o, nil
}

// readSteps adds the nodes of a block, of which there is at least one.
func (s *Saved) readSteps(b block, starts blockStarts, ends *[]result.PolicyNode) error {
	actions, jumps := b.steps[:len(b.steps)-1], b.steps[len(b.steps)-1]
	if len(actions) == 0 {
		if s.Plan.Policy = append(s.Plan.Policy, result.PolicyNode{}); b.waits() {
			return nil
		}
		return errNoJump(jumps)
	}
	for _, line := range actions {
		action, next := bare(line), []result.Outcome{{To: len(s.Plan.Policy) + 1}}
		if action.Text != result.End {
			s.Actions = append(s.Actions, action)
		}
		s.Plan.Policy = append(s.Plan.Policy, result.PolicyNode{Action: action.Text, Line: lineOf(line), Outcomes: next})
	}
	node := &s.Plan.Policy[len(s.Plan.Policy)-1]
	node.Outcomes = nil
	for _, line := range append([]source.Excerpt{jumps}, b.more...) {
		if match := lastAction.FindStringSubmatch(bare(line).Text); match != nil {
			s.Actions = append(s.Actions, source.Excerpt{Text: match[3], Pos: bare(line).From(len(match[1])).Pos})
			node.Outcomes = append(node.Outcomes, outcomeOn(match[2], starts[""]+len(*ends)))
			*ends = append(*ends, result.PolicyNode{Action: match[3], Outcomes: []result.Outcome{{To: starts[""]}}})
		} else if err := readJumps(node, line, starts); err != nil {
			return err
		}
	}
	return nil
}

func readJumps(node *result.PolicyNode, line source.Excerpt, starts blockStarts) error {
	text, _, _ := strings.Cut(line.Text, "//")
	for i, part := range strings.Split(text, ";") {
		part = strings.TrimSpace(part)
		if i > 0 && !strings.HasPrefix(part, "if ") && !strings.HasPrefix(part, "otherwise") {
			break // a comment
		}
		match := jump.FindStringSubmatch(part)
		if match == nil {
			return errNoJump(line)
		}
		values, when := "", []string(nil)
		if sensed := onSensed.FindStringSubmatch(match[1]); sensed == nil {
			when = readLiterals(match[1])
		} else if values = sensed[2]; sensed[1] != "" && sensed[1] != node.Action {
			return bare(line).Pos.Errorf("this branches on %s, but comes after %s", sensed[1], node.Action).Alone()
		}
		o, err := starts.outcome(line, []string{values, match[2], match[3]})
		if err != nil {
			return err
		}
		o.When = when
		node.Outcomes = append(node.Outcomes, o)
	}
	return nil
}

// readLiterals splits a condition at each `and` outside parentheses. A lone word, which would read as a sensed value,
// has `is true` after it.
func readLiterals(condition string) (literals []string) {
	const and = " and "
	depth, start := 0, 0
	for i := range len(condition) {
		switch {
		case condition[i] == '(':
			depth++
		case condition[i] == ')':
			depth--
		case depth == 0 && i >= start && strings.HasPrefix(condition[i:], and):
			literals, start = append(literals, condition[start:i]), i+len(and)
		}
	}
	if condition != "" {
		literals = append(literals, strings.TrimSuffix(condition[start:], " is true"))
	}
	return literals
}

// readEvents gives the last node the events of a block, which have a line for each outcome.
func (s *Saved) readEvents(b block, starts blockStarts) error {
	node := &s.Plan.Policy[len(s.Plan.Policy)-1]
	for _, line := range b.events {
		match := eventLine.FindStringSubmatch(line.Text)
		if match == nil {
			return line.Pos.Errorf("a block ends with its events, each on a line such as `on lose: go to 1`").Alone()
		}
		o, err := starts.outcome(line, match[3:])
		if err != nil {
			return err
		}
		i := slices.IndexFunc(node.Events, func(m result.Move) bool { return m.Action == match[2] })
		if i < 0 {
			i, node.Events = len(node.Events), append(node.Events, result.Move{Action: match[2], Event: true})
			s.Actions = append(s.Actions, source.Excerpt{Text: match[2], Pos: line.From(len(match[1])).Pos})
		}
		node.Events[i].Outcomes = append(node.Events[i].Outcomes, o)
	}
	return nil
}

func errNoJump(line source.Excerpt) error {
	return bare(line).Pos.Errorf("a block needs actions, and then a line such as `done` or `if true, go to 2; if false, go to 3`").Alone()
}

// readTree reads numbered steps. One goes on from the last step in its column or, if it starts a branch,
// in the column to its left. The lines between steps describe beliefs, or refer to an earlier one.
func (s *Saved) readTree(lines []source.Excerpt) error {
	policy := []result.PolicyNode{{}}
	reached := []int{0}            // the node after the last step of each column
	after := map[string]int{"": 0} // the node after each step, by its number
	var last *result.Outcome
	for _, line := range lines {
		if same := sameBelief.FindStringSubmatch(line.Text); same != nil {
			to, exists := after[same[1]]
			if !exists || last == nil {
				return line.Pos.Errorf("this refers to no earlier step").Alone()
			}
			last.To, last.Renaming = to, readRenaming(same[2])
			continue
		}
		step, isStep := readTreeStep(line)
		if !isStep {
			if strings.HasPrefix(line.Text, "from") || strings.HasPrefix(line.Text, " ") || strings.HasPrefix(line.Text, "│") {
				continue
			}
			return line.Pos.Errorf("expected a numbered step of the policy").WithHint("a policy that is not printed in full replays from the JSON of its result").Alone()
		}
		from := step.column
		if step.startsBranch {
			from--
		}
		if from >= len(reached) || !slices.Contains([]string{"", step.action.Text}, policy[reached[from]].Action) {
			return line.Pos.Errorf("this step does not fit into the branches above it").Alone()
		}
		node, next := &policy[reached[from]], len(policy)
		node.Action = step.action.Text
		node.Outcomes = append(node.Outcomes, outcomeOn(step.sensed, next))
		last = &node.Outcomes[len(node.Outcomes)-1]
		after[step.number] = next
		reached = append(reached[:step.column], next)
		policy = append(policy, result.PolicyNode{})
		s.Actions = append(s.Actions, step.action)
	}
	if last == nil {
		return s.file.Errorf("announces a policy, and has no step").Alone()
	}
	s.Plan.Policy = policy
	return nil
}

// treeStep is a line such as `├─ 2. look=true`.
type treeStep struct {
	column       int
	startsBranch bool
	number       string
	action       source.Excerpt
	sensed       string
}

func readTreeStep(line source.Excerpt) (step treeStep, ok bool) {
	const columnWidth = 3
	match := stepLine.FindStringSubmatch(withoutComment(line.Text))
	if match == nil {
		return treeStep{}, false
	}
	margin, number := match[1], match[3]
	return treeStep{
		column:       utf8.RuneCountInString(margin) / columnWidth,
		startsBranch: match[2] != "",
		number:       number,
		action:       source.Excerpt{Text: match[4], Pos: line.From(len(margin + number + ". ")).Pos},
		sensed:       match[5],
	}, true
}

// outcomeOn returns the branch for some values, which are separated by commas.
func outcomeOn(values string, to int) result.Outcome {
	o := result.Outcome{To: to}
	o.Sensed, o.Values = result.Observation(strings.FieldsFunc(values, func(r rune) bool { return r == ',' })).Fields()
	return o
}

func readRenaming(text string) map[string]string {
	renaming := map[string]string{}
	for _, pair := range inPlaceOf.FindAllStringSubmatch(text, -1) {
		renaming[pair[1]] = pair[2]
	}
	return renaming
}
