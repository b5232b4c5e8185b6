package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Saved is a result read back, from JSON or from the text of a plan. At most one of its results is set.
type Saved struct {
	Check      *result.Check
	Graph      *result.Graph
	Plan       *result.Plan
	Bounds     *result.Bounds
	Derivation *result.Derivation
	Tradeoff   *result.Tradeoff
	Stated     Stated
	// Params has the values of the theory's params that the result was found with, if it says.
	Params map[string]int
	// Program names the one that the result was found under, if it says.
	Program string
	// Outcomes is how a PDDL task was read for the result. It is empty for a text that leaves it to the task.
	Outcomes result.Outcomes
	// IsText says that the file is not JSON.
	IsText bool
	// Actions lists those of the plan, or of the policy if it is text, with their places.
	Actions []source.Excerpt

	file    *source.File
	lengths []printedLength
	remarks []string // what else the text of a plan says besides its steps
}

// Stated decodes some fields of a result as pointers, to tell an absent field, which claims nothing, from 0 or false.
// Counts that may be of any size are left raw.
type Stated struct {
	Steps        *int64           `json:"steps"`
	Size         *int64           `json:"size"`
	Overwrites   *int64           `json:"overwrites"`
	Cells        *int64           `json:"cells"`
	Worlds       *json.RawMessage `json:"worlds"`
	States       *json.RawMessage `json:"states"`
	Transitions  *json.RawMessage `json:"transitions"`
	Classical    *bool            `json:"classical"`
	Alternatives *bool            `json:"single_alternatives"`
	Initial      StatedInitial    `json:"initial"`
	Properties   []StatedProperty `json:"properties"`
	Curve        []StatedPoint    `json:"curve"`
	Matches      StatedMatches    `json:"matches"`
}

// StatedMatches is the Stated of a result.Matches.
type StatedMatches struct {
	Count *int64 `json:"count"`
}

// StatedInitial is the Stated of a result.Initial.
type StatedInitial struct {
	Worlds   *json.RawMessage `json:"worlds"`
	Unknowns *bool            `json:"unknown_individuals"`
}

// StatedProperty is the Stated of a result.Property.
type StatedProperty struct {
	Offline *bool            `json:"offline"`
	States  *json.RawMessage `json:"states"`
}

// StatedPoint is the Stated of a result.Point.
type StatedPoint struct {
	WithOverwrites *int `json:"with_overwrites"`
}

// Contradicts reports whether a field is stated, and has another value than the actual one.
func Contradicts[T comparable](stated *T, actual T) bool { return stated != nil && *stated != actual }

// Read decodes saved evidence. It tells results apart by their fields, and ignores those that it
// does not know.
func Read(file *source.File) (*Saved, error) {
	s := &Saved{file: file}
	text, isJSON := strings.TrimSpace(file.Text), strings.EqualFold(filepath.Ext(file.Name), ".json")
	if text == "" && isJSON {
		return nil, file.Errorf("is empty, but should be the JSON of a result").Alone()
	} else if !strings.HasPrefix(text, "{") {
		return s, s.readText()
	}
	var fields struct {
		Stated
		Format                                    int
		Params                                    map[string]int
		Command, Program                          string
		Result                                    *result.Found
		Minimized                                 *string
		Outcomes                                  *result.Outcomes
		Plan, Policy, Bounds, Fluents, Derivation json.RawMessage
	}
	if err := decode(file, &fields); fields.Format > result.Format {
		return nil, file.Errorf("is in format %d, and this Ken reads formats up to %d", fields.Format, result.Format).Alone()
	} else if err != nil {
		return nil, err
	}
	s.Stated, s.Params, s.Program = fields.Stated, fields.Params, fields.Program
	if err := checkWord(file, "outcomes", fields.Outcomes, result.OutcomesSeen, result.OutcomesUnseen); err != nil {
		return nil, err
	}
	s.Outcomes = *cmp.Or(fields.Outcomes, new(result.OutcomesUnseen)) // the only reading there was, before results recorded one
	found := *cmp.Or(fields.Result, new(result.Found))
	switch {
	case fields.Properties != nil:
		return s, s.decodeCheck()
	case fields.Derivation != nil || fields.Command == "derive" && (found == result.None || found == result.Listed):
		return s, cmp.Or(decode(file, &s.Derivation),
			checkWord(file, "result", fields.Result, result.Derived, result.Listed, result.None, result.Unsettled),
			checkWord(file, "minimized", fields.Minimized, "steps", "size"))
	case fields.Curve != nil || fields.Command == "tradeoff":
		return s, decode(file, &s.Tradeoff)
	case s.Stated.Transitions != nil || fields.Command == "graph":
		return s, decode(file, &s.Graph)
	case fields.Bounds != nil || fields.Command == "bounds" && fields.Fluents != nil:
		return s, decode(file, &s.Bounds)
	case fields.Plan != nil || fields.Policy != nil || fields.Command == "plan" && found == result.None:
		return s, cmp.Or(s.decodePlan(), checkWord(file, "result", fields.Result, result.Planned, result.None, result.Unsettled))
	case found == result.Unsettled:
		return nil, s.errUnsettled()
	}
	return nil, s.errNothing()
}

// Copy returns what was saved in values of its own, which the caller may change.
func (s *Saved) Copy() (*Saved, error) { return Read(s.file) }

// checkWord refuses a field that is present and holds none of the words.
func checkWord[T ~string](file *source.File, field string, stated *T, words ...T) error {
	if stated == nil || slices.Contains(words, *stated) {
		return nil
	}
	pos := source.Pos{File: file, Offset: max(strings.Index(file.Text, `"`+field+`"`), 0)}
	return pos.Errorf("this is not a result of Ken: %q is %q, and must be one of %q", field, *stated, words).Alone()
}

func (s *Saved) decodePlan() error {
	if err := decode(s.file, &s.Plan); err != nil {
		return err
	}
	if s.Plan.Outcomes == "" && slices.ContainsFunc(s.Plan.Policy, result.PolicyNode.HasWhen) {
		s.Outcomes = result.OutcomesSeen
	}
	offset := 0
	for _, action := range s.Plan.Plan {
		offset += strings.Index(s.file.Text[offset:], `"`+action+`"`) + 1 // it stays put if the action has escapes
		s.Actions = append(s.Actions, source.Excerpt{Text: action, Pos: source.Pos{File: s.file, Offset: offset}})
	}
	return nil
}

// decodeCheck locates a fault in a property, which decodes itself and so knows only its own text.
func (s *Saved) decodeCheck() error {
	err := json.Unmarshal([]byte(s.file.Text), &s.Check)
	var raw struct{ Properties []json.RawMessage }
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && decode(s.file, &raw) == nil {
		if i := slices.IndexFunc(raw.Properties, func(p json.RawMessage) bool { return json.Unmarshal(p, new(result.Property)) != nil }); i >= 0 {
			fault.Offset += int64(strings.Index(s.file.Text, string(raw.Properties[i])))
		}
	}
	return located(s.file, err)
}

func decode[T any](file *source.File, into *T) error {
	return located(file, json.Unmarshal([]byte(file.Text), into))
}

// located turns an error of decoding, which may be nil, into a fault in the file.
func located(file *source.File, err error) error {
	if err == nil {
		return nil
	}
	pos := source.Pos{File: file}
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		pos.Offset = int(max(fault.Offset-1, 0))
		if r, _ := utf8.DecodeRuneInString(file.Text[pos.Offset:]); r >= utf8.RuneSelf && r != utf8.RuneError {
			err = fmt.Errorf("JSON has no place for %#U here", r) // its own message names only the first byte
		}
	} else if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		pos.Offset, err = int(max(fault.Offset-1, 0)), fmt.Errorf("%q cannot be a JSON %s", strings.TrimPrefix(fault.Field, "Stated."), fault.Value)
	}
	return pos.Errorf("this is not a result of Ken: %v", err).Alone()
}

func (s *Saved) errNothing() error {
	return s.file.Errorf("holds no verdict, plan or derivation for this kind of file").Alone()
}

func (s *Saved) errUnsettled() error {
	return s.file.Errorf("holds no verdict, plan or derivation: its answer was unknown").Alone()
}
