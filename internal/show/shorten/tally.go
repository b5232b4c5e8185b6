package shorten

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// addChoices says which values each function may have.
func (s *search) addChoices() {
	for _, group := range s.groups(func(f theory.Fact) (theory.Fact, bool) { return omit(f, len(f.Args)-1), f.Fluent.IsFunction }) {
		c := s.tally(group, nil)
		c.IsChoice = true
		for _, fact := range group {
			s.rivals[fact] = group
		}
		s.add(c)
	}
}

// addTight adds the tallies that are exact or allow one fact at most, and returns the others that say more than a clause.
func (s *search) addTight() (loose []Constraint) {
	try := func(c Constraint) {
		if c.Least == c.Most || c.Most == 1 && len(c.Terms) > 2 {
			s.add(c)
		} else {
			loose = append(loose, c)
		}
	}
	// If a fluent has at most one fact, so has each row. Any other count of it may follow from those of the rows.
	var totals []Constraint
	for _, group := range s.groups(func(f theory.Fact) (theory.Fact, bool) { return theory.Fact{Fluent: f.Fluent}, true }) {
		if c := s.tally(group, nil); c.Most == 1 {
			try(c)
		} else {
			totals = append(totals, c)
		}
	}
	arity := len(slices.MaxFunc(s.factor.Facts, func(f, g theory.Fact) int { return len(f.Args) - len(g.Args) }).Args)
	for i := arity - 1; i >= 0 && s.said != s.whole; i-- {
		for _, row := range s.groups(func(f theory.Fact) (theory.Fact, bool) { return omit(f, i), len(f.Args) > max(1, i) }) {
			if s.Err() == nil {
				try(s.tally(row, nil))
			}
		}
	}
	for _, c := range totals {
		try(c)
	}
	if s.said == s.whole {
		return nil
	}
	all := seq.Range(0, len(s.factor.Facts))
	return slices.DeleteFunc(append(loose, s.tally(all, nil), s.tally(all, s.usual())), isAtMostAClause)
}

func isAtMostAClause(c Constraint) bool { return c.Least+len(c.Terms)-c.Most <= 1 }

// omit takes an argument out of a fact that has it.
func omit(f theory.Fact, arg int) theory.Fact {
	if arg >= 0 && arg < len(f.Args) {
		f.Args = slices.Concat(f.Args[:arg], f.Args[arg+1:])
	}
	return f
}

// groups returns the places of the facts that share each key, if they are several. A fact may have no key.
func (s *search) groups(key func(theory.Fact) (theory.Fact, bool)) (all [][]int) {
	var places []int
	keys := make([]theory.Fact, len(s.factor.Facts))
	for i, f := range s.factor.Facts {
		if k, ok := key(f); ok {
			places, keys[i] = append(places, i), k
		}
	}
	slices.SortFunc(places, func(i, j int) int { return cmp.Or(keys[i].Compare(keys[j]), i-j) })
	for len(places) > 0 {
		n := 1
		for n < len(places) && keys[places[n]].Equal(keys[places[0]]) {
			n++
		}
		if n > 1 {
			all = append(all, places[:n])
		}
		places = places[n:]
	}
	return all
}

// tally returns the tightest bounds on how many of some facts are true or, for those that are negated, false.
func (s *search) tally(group []int, isNegated []bool) Constraint {
	f := s.factor
	s.Spend(1 + (len(f.Decisions)+len(f.Facts))/16)
	c := Constraint{Terms: make([]Term, len(group))}
	all := make([]Literal, len(group))
	before := make([]int, len(f.Facts)+1) // how many of the group come before each fact
	for i, fact := range group {
		all[i] = Literal{Fact: fact, Value: isNegated == nil || !isNegated[fact]}
		c.Terms[i], before[fact+1] = all[i:i+1:i+1], 1
	}
	for i := range f.Facts {
		before[i+1] += before[i]
	}
	type span struct{ least, most int }
	spans := make([]span, f.Root()+1)
	for i, d := range f.Decisions {
		own := span{least: len(group)}
		for value, b := range [2]theory.Branch{d.IfFalse, d.IfTrue} {
			if b == theory.Reject {
				continue
			}
			here := 0
			if before[d.Fact+1] > before[d.Fact] && all[before[d.Fact]].Value == (value == 1) {
				here = 1
			}
			skipped := before[f.At(b).Fact] - before[d.Fact+1]
			own = span{least: min(own.least, here+spans[b].least), most: max(own.most, here+skipped+spans[b].most)}
		}
		spans[theory.FirstDecision+theory.Branch(i)] = own
	}
	c.Least, c.Most = spans[f.Root()].least, spans[f.Root()].most+before[f.At(f.Root()).Fact]
	return c
}

// usual says which facts are true in most cases. A tally of few among many counts their negations.
func (s *search) usual() []bool {
	f := s.factor
	accepts, reaches := make([]float64, f.Root()+1), make([]float64, f.Root()+1) // the chances of a random assignment
	accepts[theory.Accept], reaches[f.Root()] = 1, 1
	for i, d := range f.Decisions {
		accepts[theory.FirstDecision+theory.Branch(i)] = (accepts[d.IfFalse] + accepts[d.IfTrue]) / 2
	}
	lead := make([]float64, len(f.Facts))
	for i, d := range slices.Backward(f.Decisions) {
		half := float64(reaches[theory.FirstDecision+theory.Branch(i)] / 2) // converted, so that no machine fuses operations
		reaches[d.IfFalse] += half
		reaches[d.IfTrue] += half
		lead[d.Fact] += float64(half * (accepts[d.IfTrue] - accepts[d.IfFalse]))
	}
	return seq.Map(lead, func(x float64) bool { return x > 0 })
}
