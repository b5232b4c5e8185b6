package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
)

// request is one line of a run. It asks for one thing, though Sensed may go with Do.
type request struct {
	Do     string  `json:"do,omitempty"`
	Sensed []value `json:"sensed,omitempty"`
	Ask    string  `json:"ask,omitempty"`
	Moves  bool    `json:"moves,omitempty"`
	Belief bool    `json:"belief,omitempty"`
	Goal   bool    `json:"goal,omitempty"`
	Undo   bool    `json:"undo,omitempty"`
	Help   bool    `json:"help,omitempty"`
	Quit   bool    `json:"quit,omitempty"`
}

// value spells what was sensed. In JSON it is a string, a number or a truth value.
type value string

func (v *value) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '"':
		return json.Unmarshal(text, (*string)(v))
	case 'n', '[', '{':
		return fmt.Errorf(`"sensed" cannot take %s`, text)
	}
	*v = value(text)
	return nil
}

var commandWords = []string{"moves", "do", "sensed", "ask", "belief", "goal", "undo", "help", "quit"}

var bareRequests = map[string]request{
	"moves": {Moves: true}, "belief": {Belief: true}, "show": {Belief: true}, "goal": {Goal: true},
	"undo": {Undo: true}, "help": {Help: true}, "?": {Help: true}, "quit": {Quit: true}, "exit": {Quit: true},
}

const seeHelp = "`help` lists the commands"

func badLine(message, hint string) error { return ken.InputErrors{{Message: message, Hint: hint}} }

// parseRequest reads a command, a bare action or a JSON object. Where an action has a command's name,
// it is the action if `(` or `=` follows at once.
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
	case isAction && (strings.HasPrefix(rest, "(") || strings.HasPrefix(operand, "=") || rest == ""):
	case operand == "" && (word == "do" || word == "ask" || word == "sensed"):
		return request{}, badLine(fmt.Sprintf("`%s` needs something after it", word), seeHelp)
	case word == "do":
		return request{Do: operand}, nil
	case word == "ask":
		return request{Ask: operand}, nil
	case word == "sensed":
		return parseSensed(operand), nil
	case word == "true" || word == "false" || word == "none" || strings.ContainsAny(line[:1], "#-0123456789"):
		return parseSensed(line), nil
	case !isAction && slices.Contains(commandWords, word):
		return request{}, badLine(fmt.Sprintf("`%s` takes nothing after it", word), seeHelp)
	case !isAction && word != "" && rest == "" && source.Suggest(word, commandWords) != "":
		return request{}, badLine(fmt.Sprintf("`%s` is no command or action", word), source.DidYouMean(word, slices.Concat(commandWords, actions)))
	}
	return request{Do: line}, nil
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '#'
}

func parseSensed(text string) (r request) {
	for word := range strings.SplitSeq(text, ",") {
		r.Sensed = append(r.Sensed, value(strings.TrimSpace(word)))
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
	asked := []bool{r.Do != "" || len(r.Sensed) > 0, r.Ask != "", r.Moves, r.Belief, r.Goal, r.Undo, r.Help, r.Quit}
	switch {
	case decoder.InputOffset() < int64(len(line)):
		return r, badLine("there is text after the object", hint)
	case len(slices.DeleteFunc(asked, func(is bool) bool { return !is })) != 1:
		return r, badLine("a request must ask for exactly one thing", hint)
	}
	return r, nil
}
