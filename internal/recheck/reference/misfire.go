package reference

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Misfire is a step whose precondition holds in a world, but whose statements cannot be run there.
type Misfire struct {
	Move   theory.Move
	Reason string // as in "would write 4 into Battery, whose sort is 0..3"
}

func (m *Misfire) String() string { return m.Move.String() + " " + m.Reason }

// Misfire finds a step, of any kind, that misfires in a world. An argument that is in no fact gets a new name.
func (s *Semantics) Misfire(w theory.World) *Misfire {
	present := individuals(w)
	for _, a := range s.theory.Actions {
		if !s.actions[a.Index].mayMisfire {
			continue
		}
		for m := range s.instances(w, nil, a, a.Pre) {
			strangers := slices.DeleteFunc(slices.Clone(m.Args), func(o theory.Object) bool { return slices.Contains(present, o) })
			m.Args = naming(strangers, present).Apply(m.Args)
			if misfire := s.misfires(w, m); misfire != nil {
				return misfire
			}
		}
	}
	return nil
}

// MisfireOf says how one step misfires in a world. It is nil if it does not, or if its precondition fails.
func (s *Semantics) MisfireOf(w theory.World, m theory.Move) *Misfire {
	if s.at(w, m).fails(m.Action.Pre) {
		return nil
	}
	return s.misfires(w, m)
}

// misfires is MisfireOf whatever the precondition.
func (s *Semantics) misfires(w theory.World, m theory.Move) *Misfire {
	if !s.actions[m.Action.Index].mayMisfire {
		return nil
	}
	return misfireAmong(s.changes(w, m, nil), m)
}

func misfireAmong(changes []change, m theory.Move) *Misfire {
	for _, c := range changes {
		if reason := c.fault(); reason != "" {
			return &Misfire{Move: m, Reason: reason}
		}
	}
	return nil
}

// fault says why a change cannot be made, if it cannot.
func (c change) fault() string {
	for _, f := range c.added {
		if stray := strayArgument(f.Fluent, f.Args); stray != "" {
			return fmt.Sprintf("would add %s, %s", f, stray)
		}
	}
	assigned := worldOf(slices.Clone(c.assigned))
	for _, f := range assigned {
		place := placeOf(f)
		value, sort := f.Args[len(place)], f.Fluent.Value().Sort
		if stray := strayArgument(f.Fluent, place); stray != "" {
			return fmt.Sprintf("would write into %s, %s", theory.Call(f.Fluent.Name, place), stray)
		}
		if !sort.Has(value) && (value != theory.Nothing || !f.Fluent.IsPartial) {
			return fmt.Sprintf("would write %s into %s, whose sort is %s", spellValue(value), theory.Call(f.Fluent.Name, place), spellSort(sort))
		}
		if rivals := factsOf(assigned, f.Fluent, place...); len(rivals) > 1 {
			return fmt.Sprintf("would give %s both %s and %s", theory.Call(f.Fluent.Name, place), value, rivals[1].Args[len(place)])
		}
	}
	return ""
}

// strayArgument describes the first argument that is outside its sort, if there is one.
func strayArgument(f *theory.Fluent, args []theory.Object) string {
	for i, o := range args {
		if sort := f.Params[i].Sort; !sort.Has(o) {
			return fmt.Sprintf("where %s is not in %s", spellValue(o), spellSort(sort))
		}
	}
	return ""
}

func spellValue(o theory.Object) string {
	if o == theory.Integer(theory.Infinity) {
		return "an infinite count"
	}
	return o.String()
}

func spellSort(s *theory.Sort) string {
	if s.Numeric {
		return fmt.Sprintf("%d..%d", s.Range.Low, s.Range.High)
	}
	return s.Name
}
