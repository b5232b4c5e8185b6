package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// request is one line of a run. It asks for one thing, though Sensed may go with Do.
type request struct {
	Do     string   `json:"do,omitempty"`
	Sensed []value  `json:"sensed,omitempty"`
	Ask    string   `json:"ask,omitempty"`
	Tell   string   `json:"tell,omitempty"`
	Plan   planning `json:"plan,omitzero"`
	Save   string   `json:"save,omitempty"`
	Next   bool     `json:"next,omitempty"`
	Moves  bool     `json:"moves,omitempty"`
	Belief bool     `json:"belief,omitempty"`
	Goal   bool     `json:"goal,omitempty"`
	Undo   bool     `json:"undo,omitempty"`
	Help   bool     `json:"help,omitempty"`
	Quit   bool     `json:"quit,omitempty"`

	Line    int       `json:"line,omitempty"`    // with Do
	Optimal bool      `json:"optimal,omitempty"` // with Plan
	Cyclic  bool      `json:"cyclic,omitempty"`  // likewise
	Timeout timeLimit `json:"timeout,omitempty"`
}

// planning asks for a plan. In JSON it is a goal, or true for the file's.
type planning struct {
	isAsked bool
	goal    string
}

func (p *planning) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &p.isAsked) == nil {
		return nil
	} else if p.isAsked = true; json.Unmarshal(text, &p.goal) != nil {
		return fmt.Errorf(`"plan" cannot take %s`, text)
	}
	return nil
}

// timeLimit is written as in "2s".
type timeLimit time.Duration

func (t *timeLimit) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d <= 0 {
		return fmt.Errorf("%q is not a time limit such as 2s or 500ms", text)
	}
	*t = timeLimit(d)
	return nil
}

// value spells what was sensed. In JSON it is a string, a number, a truth value, or a name as replies give it.
type value string

func (v *value) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '"':
		return json.Unmarshal(text, (*string)(v))
	case '{':
		var name result.Value
		if json.Unmarshal(text, &name) == nil && (name.Kind == result.Name || name.Kind == result.Numbered) {
			*v = value(name.String())
			return nil
		}
		fallthrough
	case 'n', '[':
		return fmt.Errorf(`"sensed" cannot take %s`, text)
	}
	*v = value(text)
	return nil
}

var commandWords = []string{"moves", "do", "sensed", "ask", "tell", "plan", "next", "end", "belief", "goal", "undo", "save", "at", "within", "help", "quit"}

var bareRequests = map[string]request{
	"moves": {Moves: true}, "belief": {Belief: true}, "show": {Belief: true}, "goal": {Goal: true},
	"undo": {Undo: true}, "help": {Help: true}, "?": {Help: true}, "quit": {Quit: true}, "exit": {Quit: true},
}

var hyphenated = regexp.MustCompile(`^\pL+-\pL`)

const seeHelp = "`help` lists the commands"

func badLine(message, hint string) error { return ken.InputErrors{{Message: message, Hint: hint}} }

// parseRequest reads a command, a bare action or a JSON object. Where an action has a command's name,
// it is the action if `(` or `=` follows at once, or nothing does and it is not among the bareRequests.
func parseRequest(line string, actions []string) (request, error) {
	if strings.HasPrefix(line, "{") {
		return decodeRequest(line)
	} else if r, ok := bareRequests[line]; ok {
		return r, nil
	}
	rest := strings.TrimLeftFunc(line, inName)
	word, operand := line[:len(line)-len(rest)], strings.TrimSpace(rest)
	isAction := slices.Contains(actions, word)
	switch {
	case line == "":
		return request{}, badLine("the line is empty", seeHelp)
	case hyphenated.MatchString(line): // as only a PDDL action is
	case isAction && (strings.HasPrefix(rest, "(") || strings.HasPrefix(operand, "=") || rest == ""):
	case operand == "" && slices.Contains([]string{"do", "ask", "sensed", "tell", "save", "at", "within"}, word):
		return request{}, badLine(fmt.Sprintf("`%s` needs something after it", word), seeHelp)
	case word == "do":
		return request{Do: operand}, nil
	case word == "ask":
		return request{Ask: operand}, nil
	case word == "tell":
		return request{Tell: operand}, nil
	case word == "plan":
		return request{Plan: planning{isAsked: true, goal: operand}}, nil
	case word == "save":
		return parseSave(operand)
	case line == "next":
		return request{Next: true}, nil
	case line == "end":
	case word == "at" || word == "within":
		return parsePrefixed(word, operand, actions)
	case word == "sensed":
		return parseSensed(operand), nil
	case word == "true" || word == "false" || word == "none" || strings.ContainsAny(line[:1], `"#-0123456789`):
		return parseSensed(line), nil
	case !isAction && slices.Contains(commandWords, word):
		return request{}, badLine(fmt.Sprintf("`%s` takes nothing after it", word), seeHelp)
	case !isAction && word != "" && rest == "" && source.Suggest(word, commandWords) != "":
		return request{}, badLine(fmt.Sprintf("`%s` is no command or action", word), source.DidYouMean(word, slices.Concat(commandWords, actions)))
	}
	return request{Do: line}, nil
}

// parsePrefixed reads what follows `at` or `within`: a line or a time, and then a request.
func parsePrefixed(word, operand string, actions []string) (request, error) {
	first, rest, _ := strings.Cut(operand, " ")
	rest = strings.TrimSpace(rest)
	if inner, _, _ := strings.Cut(rest, " "); rest == "" || inner == "within" || inner == word {
		return request{}, badLine(fmt.Sprintf("`%s %s` needs a request after it", word, first), "as in `within 2s plan`, or `at 12 open`")
	}
	r, err := parseRequest(rest, actions)
	if err != nil {
		return r, err
	} else if word == "within" {
		if err := r.Timeout.UnmarshalText([]byte(first)); err != nil {
			return r, badLine(err.Error(), "")
		}
	} else if r.Line, err = strconv.Atoi(first); err != nil || r.Line < 1 || r.Do == "" {
		return r, badLine("`at` takes a line of the program, and then an action", "as in `at 12 open`")
	}
	return r, nil
}

// parseSave reads a path, which may be in double quotes. A backslash in it is no escape.
func parseSave(path string) (request, error) {
	if len(path) > 1 && path[0] == '"' && path[len(path)-1] == '"' {
		path = path[1 : len(path)-1]
	}
	if path == "" {
		return request{}, badLine("`save` needs the name of a file", seeHelp)
	}
	return request{Save: path}, nil
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '#'
}

// sensedValue matches up to a comma that is in no string.
var sensedValue = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^,])*,`)

func parseSensed(text string) (r request) {
	for _, word := range sensedValue.FindAllString(text+",", -1) {
		r.Sensed = append(r.Sensed, value(strings.TrimSpace(strings.TrimSuffix(word, ","))))
	}
	return r
}

func decodeRequest(line string) (r request, _ error) {
	const hint = `a request is one object, such as {"do": "ask(Ada)", "sensed": [true]}, {"ask": "P"} or {"moves": true}`
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&r)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return r, badLine(fmt.Sprintf("%q cannot take this %s", mismatch.Field, mismatch.Value), hint)
	} else if err != nil {
		return r, badLine("bad request: "+strings.TrimPrefix(err.Error(), "json: "), hint)
	}
	asked := []bool{r.Do != "" || len(r.Sensed) > 0, r.Ask != "", r.Tell != "", r.Plan.isAsked, r.Save != "", r.Next, r.Moves, r.Belief, r.Goal, r.Undo, r.Help, r.Quit}
	switch {
	case decoder.InputOffset() < int64(len(line)):
		return r, badLine("there is text after the object", hint)
	case len(slices.DeleteFunc(asked, func(is bool) bool { return !is })) != 1:
		return r, badLine("a request must ask for exactly one thing", hint)
	case r.Line < 0 || r.Line > 0 && r.Do == "":
		return r, badLine(`"line" is a line of the program, and goes with "do"`, hint)
	case r.Cyclic && !r.Plan.isAsked:
		return r, badLine(`"cyclic" goes with "plan"`, hint)
	case r.Optimal && !r.Plan.isAsked:
		return r, badLine(`"optimal" goes with "plan"`, hint)
	}
	return r, nil
}
