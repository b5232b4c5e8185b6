package inductive

import (
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// space is the worlds that take one value at each of some levels. Level 0 has one value, the fixed facts, and is also
// the level of every fact and profile that no value has. So a step that changes any of those goes outside.
type space struct {
	*diagrams
	scope
	theory  *theory.Theory
	byRoles bool
	tuples  []*tuple   // by id; those without arguments come first, by Fluent.Index
	rows    [][]*tuple // by Fluent.Index, the facts that may hold
	columns map[column]map[object][]object

	bags    *bags
	states  [][]bag         // by level and value
	values  []map[bag]int32 // the inverse of states
	homes   map[bag]int32   // the level of each profile
	objects map[theory.Object]object
	names   [][]*name // by Sort.Index, in order
}

// name is an individual that is in some value.
type name struct {
	present ref   // it is in a fact
	profile bag   // by roles, where it is present
	elder   *name // by roles, the name before it with its profile, if that is present wherever it is
	object  object
}

// newSpace takes the facts of each value of each level.
func newSpace(m *meter.Meter, t *theory.Theory, levels [][][]theory.Fact, byRoles bool) (*space, error) {
	s := &space{
		diagrams: newDiagrams(m, seq.Map(levels, func(values [][]theory.Fact) int { return len(values) })),
		theory:   t, byRoles: byRoles, rows: make([][]*tuple, len(t.Fluents)), columns: map[column]map[object][]object{},
		bags: newBags(), homes: map[bag]int32{}, objects: map[theory.Object]object{}, names: make([][]*name, len(t.Sorts)),
	}
	s.known = seq.Map(t.Sorts, (*theory.Sort).Size)
	for _, f := range t.Fluents {
		s.tuples = append(s.tuples, &tuple{id: item(f.Index), fluent: f})
	}
	for level, values := range levels {
		if err := s.addLevel(int32(level), values); err != nil {
			return nil, s.unlessStopped(err)
		}
	}
	for _, names := range s.names {
		last := map[bag]*name{}
		for _, n := range names {
			if elder := last[n.profile]; byRoles && elder != nil && s.without(n.present, elder.present) == never {
				n.elder = elder
			}
			last[n.profile] = n
		}
	}
	return s, m.Err()
}

// unlessStopped returns a finding, unless it means nothing because the meter has stopped.
func (s *space) unlessStopped(finding error) error {
	if err := s.meter.Err(); err != nil {
		return err
	}
	return finding
}

func (s *space) addLevel(level int32, values [][]theory.Fact) error {
	s.states, s.values = append(s.states, nil), append(s.values, make(map[bag]int32, len(values)))
	var facts []*tuple
	where := map[*tuple][]int32{}
	for v, written := range values {
		if !s.meter.Spend(1 + len(written)) {
			return s.meter.Err()
		}
		local := make([]*tuple, len(written))
		for i, f := range written {
			if !s.isWellFormed(f) {
				return errors.New("a fact of the certificate is not of the theory")
			}
			fact := s.tupleOf(f.Fluent, seq.Map(f.Args, s.number))
			if fact.holds != never {
				return fmt.Errorf("%s is in two levels of the certificate", f)
			} else if s.byRoles && len(fact.individuals) > 1 {
				return fmt.Errorf("%s has two names, so objects cannot be counted by roles", f)
			} else if where[fact] == nil {
				facts = append(facts, fact)
			}
			local[i], where[fact] = fact, append(where[fact], int32(v))
		}
		items, profiles := s.itemsOf(local)
		for who, profile := range profiles {
			n := s.nameOf(who)
			if home, ok := s.homes[profile]; ok && home != level || n.present != never || n.profile != empty && n.profile != profile {
				return errors.New("a name of the certificate has two profiles, or a profile two levels")
			}
			n.profile, s.homes[profile] = profile, level
		}
		state := s.bags.of(items)
		if _, ok := s.values[level][state]; ok {
			return errors.New("a level of the certificate has the same value twice")
		}
		s.values[level][state], s.states[level] = int32(v), append(s.states[level], state)
	}
	for _, fact := range facts {
		fact.level, fact.holds = level, s.among(level, slices.Compact(where[fact]))
		s.rows[fact.fluent.Index] = append(s.rows[fact.fluent.Index], fact)
		if fact.fluent.IsFunction {
			place := s.tupleOf(fact.fluent, fact.args[:len(fact.args)-1])
			place.values = append(place.values, fact)
		}
		for _, who := range fact.individuals {
			s.nameOf(who).present = s.or(s.nameOf(who).present, fact.holds)
		}
	}
	return nil
}

func (s *space) isWellFormed(f theory.Fact) bool {
	return f.Fluent != nil && f.Fluent.Index < len(s.theory.Fluents) && s.theory.Fluents[f.Fluent.Index] == f.Fluent &&
		slices.EqualFunc(f.Args, f.Fluent.Params, func(o theory.Object, param *theory.Variable) bool {
			if sort := param.Sort; o.Kind == theory.Declared {
				return sort.Has(o) && sort.Place(o) >= 0 && sort.Place(o) < sort.Size()
			}
			return o.Sort == param.Sort && !o.Sort.Finite
		})
}

// number returns the object for one of the certificate, and makes it a name if it is new.
func (s *space) number(o theory.Object) object {
	if o.Kind == theory.Declared {
		return o.Index
	}
	number, ok := s.objects[o]
	if sort := o.Sort.Index; !ok {
		number = s.known[sort]
		s.objects[o], s.names[sort] = number, append(s.names[sort], &name{object: number})
		s.known[sort]++
	}
	return number
}

// nameOf returns nil for a spare, a constant or a number.
func (s *space) nameOf(who individual) *name {
	if place := who.object - who.sort.Size(); !who.sort.Finite && place >= 0 && place < len(s.names[who.sort.Index]) {
		return s.names[who.sort.Index][place]
	}
	return nil
}

// itemsOf returns what some facts are in local states and, by roles, the profile of each individual.
func (s *space) itemsOf(facts []*tuple) (items []item, profiles map[individual]bag) {
	var order []individual
	profiles = map[individual]bag{}
	for _, fact := range facts {
		if !s.isCounted(fact) {
			items = append(items, fact.id)
			continue
		}
		who := fact.individuals[0]
		if profiles[who] == empty {
			order = append(order, who)
		}
		profiles[who] = s.bags.edit(profiles[who], s.roleOf(fact), true)
	}
	for _, who := range order {
		items = append(items, profiles[who].asItem())
	}
	return items, profiles
}

func (s *space) levelOf(i item) int32 {
	if i < 0 {
		return s.homes[bag(^i)]
	}
	return s.tuples[i].level
}

// valueOf returns the value of a level that is a local state, or outside.
func (s *space) valueOf(level int32, state bag) int32 {
	if v, ok := s.values[level][state]; ok {
		return v
	}
	return outside
}
