package result

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// Fact is a tuple of a fluent, in parts.
type Fact struct {
	Text   string  `json:"text"`
	Fluent string  `json:"fluent"`
	Args   []Value `json:"args"`
	// Value is that of a function. A relation has none.
	Value *Value `json:"value,omitempty"`
}

// Call is a ground action, in parts.
type Call struct {
	Name string  `json:"name"`
	Args []Value `json:"args"`
}

// ValueKind says how a Value is identified.
type ValueKind string

const (
	// Number is 3 in JSON too.
	Number ValueKind = "number"
	// Constant is one of the theory, and a string in JSON.
	Constant ValueKind = "constant"
	// Name is the outside world's, "PX-17". In JSON it is {"name": "PX-17"}.
	Name ValueKind = "name"
	// Numbered is a name such as #1, and {"numbered": 1} in JSON.
	Numbered ValueKind = "numbered"
	// Individual is an unknown individual such as ?1, and {"unknown": 1} in JSON.
	Individual ValueKind = "unknown"
	// Other is any other object than the constants, the belief's names and the other values of a Tuple. It is written
	// *1, and {"other": 1} in JSON.
	Other ValueKind = "other"
)

// Value is an object or a number. A Constant and a Name have a Word, and the other kinds an N.
type Value struct {
	Kind ValueKind
	Word string
	N    int
}

// String spells a value as requests and replies do.
func (v Value) String() string {
	switch v.Kind {
	case Constant:
		return v.Word
	case Name:
		return strconv.Quote(v.Word)
	case Numbered:
		return "#" + strconv.Itoa(v.N)
	case Individual:
		return "?" + strconv.Itoa(v.N)
	case Other:
		return "*" + strconv.Itoa(v.N)
	case Number:
	}
	return strconv.Itoa(v.N)
}

// MarshalJSON writes the form that the value's kind has.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case Number:
		return json.Marshal(v.N)
	case Constant:
		return json.Marshal(v.Word)
	case Name:
		return json.Marshal(map[ValueKind]string{Name: v.Word})
	case Numbered, Individual, Other:
	}
	return json.Marshal(map[ValueKind]int{v.Kind: v.N})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(text []byte) error {
	var tagged map[ValueKind]json.RawMessage
	switch {
	case bytes.HasPrefix(text, []byte(`"`)):
		*v = Value{Kind: Constant}
		return json.Unmarshal(text, &v.Word)
	case json.Unmarshal(text, &tagged) != nil:
		*v = Value{Kind: Number}
		return json.Unmarshal(text, &v.N)
	case len(tagged) == 1 && tagged[Name] != nil:
		*v = Value{Kind: Name}
		return json.Unmarshal(tagged[Name], &v.Word)
	}
	for _, kind := range []ValueKind{Numbered, Individual, Other} {
		if len(tagged) == 1 && tagged[kind] != nil {
			*v = Value{Kind: kind}
			return json.Unmarshal(tagged[kind], &v.N)
		}
	}
	return fmt.Errorf("%s is not a value", text)
}
