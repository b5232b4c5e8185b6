package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// ExactWorlds returns the count of worlds, however large.
func (i Initial) ExactWorlds() *big.Int { return join(i.Worlds, i.HugeWorlds) }

// SetWorlds sets Worlds and HugeWorlds.
func (i *Initial) SetWorlds(n *big.Int) { i.Worlds, i.HugeWorlds = split(n, math.MaxInt) }

// ExactWorlds returns the count of worlds, however large.
func (s Situation) ExactWorlds() *big.Int { return join(s.Worlds, s.HugeWorlds) }

// SetWorlds sets Worlds and HugeWorlds.
func (s *Situation) SetWorlds(n *big.Int) { s.Worlds, s.HugeWorlds = split(n, math.MaxInt) }

// ExactWorlds returns the count of worlds, however large.
func (p Progression) ExactWorlds() *big.Int { return join(p.Worlds, p.HugeWorlds) }

// SetWorlds sets Worlds and HugeWorlds.
func (p *Progression) SetWorlds(n *big.Int) { p.Worlds, p.HugeWorlds = split(n, math.MaxInt) }

// ExactHolds returns the count of worlds in which the formula is true, however large.
func (q Query) ExactHolds() *big.Int { return join(q.Holds, q.HugeHolds) }

// ExactWorlds returns the count of worlds, however large.
func (q Query) ExactWorlds() *big.Int { return join(q.Worlds, q.HugeWorlds) }

// SetCounts sets the two counts and their Huge fields.
func (q *Query) SetCounts(holds, worlds *big.Int) {
	q.Holds, q.HugeHolds = split(holds, math.MaxInt)
	q.Worlds, q.HugeWorlds = split(worlds, math.MaxInt)
}

// hugeField is where a count goes that does not fit the field with some key.
type hugeField struct {
	key  string
	huge **big.Int
}

// The JSON of each of these types is that of its fields, with any huge count in place of the largest int. A type that
// embeds a Situation needs methods of its own, or it would be written as just that.
type (
	// fieldsOnly, embedded beside another type, makes the names of that type's JSON methods ambiguous, and so hides them.
	fieldsOnly struct {
		MarshalJSON, UnmarshalJSON struct{} `json:"-"`
	}
	initialFields struct {
		*Initial
		fieldsOnly
	}
	situationFields struct {
		*Situation
		fieldsOnly
	}
	attemptFields struct {
		*Attempt
		fieldsOnly
	}
	undoFields struct {
		*Undo
		fieldsOnly
	}
	toldFields struct {
		*Told
		fieldsOnly
	}
	queryFields struct {
		*Query
		fieldsOnly
	}
	progressionFields struct {
		*Progression
		fieldsOnly
	}
	withWorlds interface {
		initialFields | situationFields | attemptFields | undoFields | toldFields | queryFields | progressionFields
	}
)

func worldsIn(huge **big.Int) hugeField { return hugeField{key: "worlds", huge: huge} }

// MarshalJSON writes the count with all its digits.
func (i Initial) MarshalJSON() ([]byte, error) {
	return writeExact(initialFields{Initial: &i}, worldsIn(&i.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (i *Initial) UnmarshalJSON(text []byte) error {
	return readExact(text, initialFields{Initial: i}, worldsIn(&i.HugeWorlds))
}

// MarshalJSON writes the count with all its digits.
func (s Situation) MarshalJSON() ([]byte, error) {
	return writeExact(situationFields{Situation: &s}, worldsIn(&s.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Situation) UnmarshalJSON(text []byte) error {
	return readExact(text, situationFields{Situation: s}, worldsIn(&s.HugeWorlds))
}

// MarshalJSON writes the count with all its digits.
func (s Attempt) MarshalJSON() ([]byte, error) {
	return writeExact(attemptFields{Attempt: &s}, worldsIn(&s.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Attempt) UnmarshalJSON(text []byte) error {
	return readExact(text, attemptFields{Attempt: s}, worldsIn(&s.HugeWorlds))
}

// MarshalJSON writes the count with all its digits.
func (u Undo) MarshalJSON() ([]byte, error) {
	return writeExact(undoFields{Undo: &u}, worldsIn(&u.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (u *Undo) UnmarshalJSON(text []byte) error {
	return readExact(text, undoFields{Undo: u}, worldsIn(&u.HugeWorlds))
}

// MarshalJSON writes the count with all its digits.
func (t Told) MarshalJSON() ([]byte, error) {
	return writeExact(toldFields{Told: &t}, worldsIn(&t.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Told) UnmarshalJSON(text []byte) error {
	return readExact(text, toldFields{Told: t}, worldsIn(&t.HugeWorlds))
}

// MarshalJSON writes the counts with all their digits.
func (q Query) MarshalJSON() ([]byte, error) {
	return writeExact(queryFields{Query: &q}, hugeField{key: "holds", huge: &q.HugeHolds}, worldsIn(&q.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (q *Query) UnmarshalJSON(text []byte) error {
	return readExact(text, queryFields{Query: q}, hugeField{key: "holds", huge: &q.HugeHolds}, worldsIn(&q.HugeWorlds))
}

// MarshalJSON writes the count with all its digits.
func (p Progression) MarshalJSON() ([]byte, error) {
	return writeExact(progressionFields{Progression: &p}, worldsIn(&p.HugeWorlds))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Progression) UnmarshalJSON(text []byte) error {
	return readExact(text, progressionFields{Progression: p}, worldsIn(&p.HugeWorlds))
}

// writeExact relies on each count coming before any object that has the same key. No string can match, as its quotes
// are escaped.
func writeExact[T withWorlds](fields T, counts ...hugeField) ([]byte, error) {
	text, err := marshal(&fields)
	for _, c := range counts {
		if *c.huge != nil {
			text = bytes.Replace(text, fmt.Appendf(nil, "%q:%d", c.key, math.MaxInt), fmt.Appendf(nil, "%q:%d", c.key, *c.huge), 1)
		}
	}
	return text, err
}

// readExact reads the text again, with the largest int for a count, if that did not fit.
func readExact[T withWorlds](text []byte, fields T, counts ...hugeField) error {
	for _, c := range counts {
		*c.huge = nil
	}
	for {
		err := json.Unmarshal(text, &fields)
		mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
		if !ok {
			return err
		}
		// Keys are in lower case, and the names of embedded types are not.
		path := slices.DeleteFunc(strings.Split(mismatch.Field, "."), func(part string) bool { return part != strings.ToLower(part) })
		mismatch.Field = strings.Join(path, ".")
		i := slices.IndexFunc(counts, func(c hugeField) bool { return c.key == mismatch.Field })
		digits, _ := strings.CutPrefix(mismatch.Value, "number ")
		n, isWhole := new(big.Int).SetString(digits, 10)
		if i < 0 || !isWhole || n.Sign() < 0 || !bytes.HasSuffix(text[:mismatch.Offset], []byte(digits)) {
			return err
		}
		*counts[i].huge = n
		text = slices.Concat(text[:int(mismatch.Offset)-len(digits)], fmt.Append(nil, math.MaxInt), text[mismatch.Offset:])
	}
}
