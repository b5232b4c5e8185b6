package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// goalComment starts each line of a goal that is not the file's.
const goalComment = "; planned with --goal "

// programComment starts the line that names the program.
const programComment = "; planned with --program "

var lineComment = regexp.MustCompile(`; line (\d{1,9})$`)

// lineOf returns the program's line that the comment on a step gives, or 0.
func lineOf(step source.Excerpt) (line int) {
	if match := lineComment.FindStringSubmatch(step.Text); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line
}

// readText reads what `ken plan` prints, or a plan with one action a line.
func (s *Saved) readText() error {
	s.IsText, s.Plan = true, &result.Plan{Result: result.Planned}
	err := s.readAnswer(s.readLines())
	s.readOutcomes()
	return err
}

func (s *Saved) readAnswer(lines []source.Excerpt) error {
	switch {
	case len(lines) > 0 && strings.HasPrefix(lines[0].Text, "unknown:"):
		return s.errUnsettled()
	case len(lines) > 0 && strings.HasPrefix(lines[0].Text, "no plan:"):
		s.Plan.Result, s.Plan.StrongCyclic = result.None, strings.Contains(lines[0].Text, "not even by retrying")
		s.Plan.NeedsRetries = strings.Contains(lines[0].Text, "without retrying")
		return nil
	case len(lines) > 0 && strings.HasPrefix(lines[0].Text, "a policy of "):
		return s.readPolicy(lines[1:])
	case len(lines) > 0 && strings.HasPrefix(lines[0].Text, "a policy with cycles"):
		s.Plan.Cyclic = true
		return s.readPolicy(lines[1:])
	case len(lines) > 0 && strings.HasPrefix(lines[0].Text, "a strong cyclic policy"):
		s.Plan.Cyclic, s.Plan.StrongCyclic = !heading.MatchString(lines[0].Text), true
		return s.readPolicy(lines[1:])
	case len(lines) > 0 && blockLabel.MatchString(lines[0].Text) && slices.ContainsFunc(lines, isJump): // else the labels are times
		return s.readPolicy(lines)
	}
	s.Plan.Plan = []string{}
	for _, line := range lines {
		action := bare(line)
		s.Plan.Plan = append(s.Plan.Plan, action.Text)
		s.Actions = append(s.Actions, action)
	}
	if numbers := seq.Map(lines, lineOf); slices.ContainsFunc(numbers, func(n int) bool { return n != 0 }) {
		s.Plan.Lines = numbers
	}
	return nil
}

func isJump(line source.Excerpt) bool { return jump.MatchString(bare(line).Text) }

var (
	emptyComment = regexp.MustCompile(`^; the (goal is known|program can end) at the start, so the plan is empty`)
	heading      = regexp.MustCompile(`^(?:;\s*a plan of|a (?:strong cyclic )?policy of( at most)?) (\d[\d,]*) steps?\b(?: and cost (\d+(?:\.\d+)?))?`)
	shortest     = regexp.MustCompile(`and none is shorter|any takes at least`)
	cheapest     = regexp.MustCompile(`and none is cheaper|any costs at least`)
	reading      = regexp.MustCompile(`(?m); outcomes are (seen|unseen)\s*$`)
)

// readOutcomes notes the reading of a PDDL task that the heading ends with. A heading of Ken's that names none is from when
// outcomes were always unseen, unless the text has retries or literals, which came later.
func (s *Saved) readOutcomes() {
	hasHeading := s.Plan.Result == result.None || len(s.lengths) > 0
	if match := reading.FindStringSubmatch(s.file.Text); match != nil {
		s.Outcomes, s.Plan.Outcomes = result.Outcomes(match[1]), result.Outcomes(match[1])
	} else if hasHeading && !s.Plan.StrongCyclic && !slices.ContainsFunc(s.Plan.Policy, result.PolicyNode.HasWhen) {
		s.Outcomes = result.OutcomesUnseen
	}
}

// printedLength is what the heading of a plan or a policy says of its steps.
type printedLength struct {
	steps  int64
	atMost bool
}

// readHeading notes the claims of a line, if it is a heading.
func (s *Saved) readHeading(line string) {
	if emptyComment.MatchString(line) {
		s.lengths = append(s.lengths, printedLength{steps: 0})
	} else if match := heading.FindStringSubmatch(line); match != nil {
		steps, _ := strconv.ParseInt(strings.ReplaceAll(match[2], ",", ""), 10, 64) // too many digits give the largest number
		s.lengths = append(s.lengths, printedLength{steps: steps, atMost: match[1] != ""})
		if match[3] != "" {
			cost, _ := strconv.ParseFloat(match[3], 64) // too many digits give infinity
			s.Plan.Cost = &cost
		}
		if shortest.MatchString(line) {
			s.remarks = []string{"whether it is shortest"}
		} else if cheapest.MatchString(line) {
			s.remarks = []string{"whether it is cheapest"}
		}
	}
}

const setting = `([^\s,=]+) = (-?\d+)`

var (
	paramsComment = regexp.MustCompile(`^; with ` + setting + `(?:(?:,| and) ` + setting + `)*$`)
	paramSetting  = regexp.MustCompile(setting)
)

// readParams notes the values in a line such as `; with N = 3 and W = 5`.
func (s *Saved) readParams(line string) {
	if !paramsComment.MatchString(line) {
		return
	}
	s.Params = map[string]int{}
	for _, match := range paramSetting.FindAllStringSubmatch(line, -1) {
		s.Params[match[1]], _ = strconv.Atoi(match[2]) // too many digits give the largest number
	}
}

// readLines returns those that hold more than a comment, and notes what the comments say.
func (s *Saved) readLines() (lines []source.Excerpt) {
	var goal []string
	offset := 0
	for line := range strings.Lines(s.file.Text) {
		if text, isGoal := strings.CutPrefix(strings.TrimSpace(line), goalComment); isGoal {
			goal = append(goal, text)
		} else if name, isProgram := strings.CutPrefix(strings.TrimSpace(line), programComment); isProgram {
			s.Program, s.Plan.Program = name, name
		}
		s.readHeading(strings.TrimSpace(line))
		s.readParams(strings.TrimSpace(line))
		if withoutComment(line) != "" {
			lines = append(lines, source.Excerpt{Text: strings.TrimRightFunc(line, unicode.IsSpace), Pos: source.Pos{File: s.file, Offset: offset}})
		}
		offset += len(line)
	}
	s.Plan.Goal = strings.Join(goal, "\n")
	return lines
}

// withoutComment cuts a line at // or a semicolon, and trims the spaces before that.
func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, "//")
	line, _, _ = strings.Cut(line, ";")
	return strings.TrimRightFunc(line, unicode.IsSpace)
}

// bare strips a line of its comment and its indentation.
func bare(line source.Excerpt) source.Excerpt {
	line.Text = withoutComment(line.Text)
	return line.From(len(line.Text) - len(strings.TrimSpace(line.Text)))
}
