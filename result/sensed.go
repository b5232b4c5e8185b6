package result

import (
	"slices"
	"strconv"
	"strings"
)

// Observation spells what one step sensed: a value for each `senses` of its action.
type Observation []string

// Observed returns the observation that is held as truth values, or else as spelt values.
func Observed(sensed []bool, values []string) Observation {
	for _, truth := range sensed {
		values = append(slices.Clip(values), strconv.FormatBool(truth))
	}
	return values
}

// Fields is the inverse of Observed: it returns truth values if all are such.
func (o Observation) Fields() (sensed []bool, values []string) {
	for _, value := range o {
		if value != "true" && value != "false" {
			return nil, o
		}
		sensed = append(sensed, value == "true")
	}
	return sensed, nil
}

// After spells an action with what it sensed, as in peep=#1.
func (o Observation) After(action string) string {
	if len(o) == 0 {
		return action
	}
	return action + "=" + strings.Join(o, ",")
}

// Observation returns what was sensed, from whichever field has it.
func (o Outcome) Observation() Observation { return Observed(o.Sensed, o.Values) }

// After spells an action with the literals of the outcome, as in (toss jam)=(broken jam), or with its case, or else
// with what it sensed.
func (o Outcome) After(action string) string {
	if len(o.Case) > 0 {
		return action + "; case " + strings.Join(o.Case, ", ")
	}
	if len(o.When) > 0 {
		return action + "=" + strings.Join(o.When, " ")
	}
	return o.Observation().After(action)
}

// Step spells an action with the truth values that it sensed, as in ask(Ada)=true.
func Step(action string, sensed []bool) string { return Observed(sensed, nil).After(action) }
