package pddl

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// What planners print around an action: "step 3:" or "0.001:" before it, and "[1]" or "(1)" after it.
const (
	numberPattern = `(\d+\.?\d*|\.\d+)`
	timePattern   = `(step\s+)?` + numberPattern + `\s*:`
	costPattern   = `(\[[^][]*\]|\(\s*` + numberPattern + `\s*\))`
)

var (
	stepNumber = regexp.MustCompile(`(?i)^\s*` + timePattern)
	stepCost   = regexp.MustCompile(costPattern + `\s*$`)
)

// Move reads a ground action such as (move r1 i1 dock). The parentheses are optional, and a step number,
// a cost and a comment are skipped. Its error is a source.Errors.
func (t *Task) Move(text string) (theory.Move, error) {
	var r reader
	move := t.move(&r, &source.File{Name: "action", Text: source.Plain(text)})
	if err := r.errs.Err(); err != nil {
		return theory.Move{}, err
	}
	return move, nil
}

func (t *Task) move(r *reader, file *source.File) theory.Move {
	line, _, _ := strings.Cut(file.Text, ";")
	start := len(stepNumber.FindString(line))
	words, ok := r.lists(file, start, len(line)-len(stepCost.FindString(line[start:])))
	if !ok {
		return theory.Move{}
	}
	if len(words) == 1 && words[0].isList() {
		words = words[0].items
	}
	if len(words) == 0 || slices.ContainsFunc(words, node.isList) {
		r.errs.Errorf(source.Pos{File: file, Offset: start}, "expected one action, such as (move a b)")
		return theory.Move{}
	}
	name, args := words[0], words[1:]
	if t.actions[name.word] == nil {
		r.undeclared(name, "action", maps.Keys(t.actions))
		return theory.Move{}
	}
	a := meant(t.actions[name.word], args)
	if !r.takes(name, len(a.params), len(args)) {
		return theory.Move{}
	}
	move := theory.Move{Action: t.schemas[a]}
	for i, arg := range args {
		constant, ok := t.constants[arg.word]
		if want := a.params[i].over; !ok {
			r.undeclared(arg, "object", maps.Keys(t.constants))
		} else if !want.has[arg.word] {
			r.errorf(arg, "%s is not of type %s, which %s needs for %s", arg.word, strings.Join(want.types, " or "), a.name, a.params[i].name)
		}
		move.Args = append(move.Args, constant)
	}
	return move
}

// meant returns the one action of a name that takes some arguments, or else the one to blame them on.
func meant(namesakes []*action, args []node) *action {
	nearest := namesakes[0]
	for _, a := range slices.Backward(namesakes) {
		if slices.EqualFunc(a.params, args, func(v *term, arg node) bool { return v.over.has[arg.word] }) {
			return a
		} else if len(a.params) == len(args) {
			nearest = a
		}
	}
	return nearest
}
