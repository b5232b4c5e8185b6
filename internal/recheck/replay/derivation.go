package replay

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

// Derivation checks that every step follows the reasoner's rules within the given cells, and that every
// branch ends with the goal held.
func Derivation(ctx context.Context, b *kb.Base, d kb.Derivation, cells int) error {
	c := deriver{Base: b, cells: cells, known: make([]bool, len(b.Formulas))}
	c.meter = meter.New(ctx, meter.Options{Interval: 1024, PollFirst: true})
	for _, f := range b.Known {
		c.known[f] = true
	}
	return c.run(d, valuation{}, 1)
}

// valuation is a memory: the formulas held, with their values. The rule reasoner holds only true ones.
type valuation map[kb.ID]bool

// deriver follows derivations.
type deriver struct {
	*kb.Base
	meter meter.Meter
	cells int
	known []bool
}

// run follows a branch, whose first step has the given number.
func (c *deriver) run(d kb.Derivation, memory valuation, number int) error {
	for i := range d {
		if !c.meter.Spend(1) {
			return c.meter.Err()
		}
		step := &d[i]
		outcomes, err := c.outcomes(step, memory)
		if err == nil {
			err = c.makeRoom(step, memory)
		}
		switch {
		case err != nil:
			return AtStep(number+i, err)
		case len(outcomes) == 1 && len(step.Cases) == 0:
			write(memory, step.Writes, outcomes[0])
			continue
		case len(step.Cases) != len(outcomes) || i != len(d)-1:
			return AtStep(number+i, invalidf("it has %d outcomes, and each needs a case that ends the branch", len(outcomes)))
		}
		for j, values := range outcomes {
			if err := c.run(step.Cases[j], write(maps.Clone(memory), step.Writes, values), number+i+1); err != nil {
				return err
			}
		}
		return nil
	}
	if !memory[c.Goal] {
		return invalidf("after step %d the goal is not held", number+len(d)-1)
	}
	return nil
}

func write(memory valuation, formulas []kb.ID, values []bool) valuation {
	for i, f := range formulas {
		memory[f] = values[i]
	}
	return memory
}

// makeRoom removes what a step overwrites, and checks that what it writes then fits in the cells.
func (c *deriver) makeRoom(step *kb.Step, memory valuation) error {
	if len(step.Overwrites) > len(step.Writes) {
		return Invalid("it overwrites more formulas than it writes")
	}
	for _, f := range step.Overwrites {
		if !memory.has(f) || c.Classical && slices.Contains(step.Writes, f) {
			return invalidf("it cannot overwrite %s", c.Text(f))
		}
		delete(memory, f)
	}
	needed := len(memory)
	for _, f := range step.Writes {
		if !memory.has(f) {
			needed++
		}
	}
	if needed > c.cells {
		return invalidf("it needs %d cells, and there are %d", needed, c.cells)
	}
	return nil
}

var justTrue = [][]bool{{true}}

// outcomes returns the values that a step may write, in the order of its cases.
func (c *deriver) outcomes(step *kb.Step, memory valuation) ([][]bool, error) {
	premises := step.Premises
	for _, f := range premises {
		if !memory.has(f) {
			return nil, invalidf("its premise %s is not in memory", c.Text(f))
		}
	}
	if len(premises) == 0 && step.Rule != kb.RuleRead {
		premises = slices.Sorted(maps.Keys(memory))
	}
	if len(step.Writes) == 0 {
		return nil, Invalid("it writes nothing")
	}
	if c.Classical {
		return c.classicalOutcomes(step, premises, memory)
	}
	if len(step.Writes) > 1 || !c.infers(step.Rule, premises, step.Writes[0]) {
		return nil, c.unjustified(step)
	}
	return justTrue, nil
}

func (c *deriver) unjustified(step *kb.Step) error {
	return invalidf("the rule %s does not give %s from what is in memory", step.Rule, c.Text(step.Writes[0]))
}

func (c *deriver) infers(rule string, premises []kb.ID, conclusion kb.ID) bool {
	f := c.Formulas[conclusion]
	switch rule {
	case kb.RuleRead:
		return c.known[conclusion]
	case kb.RuleTrue:
		return f.Op == kb.True
	case kb.RuleAnd:
		return f.Op == kb.And && slices.Contains(premises, f.Left) && slices.Contains(premises, f.Right)
	case kb.RuleMP:
		return slices.ContainsFunc(premises, func(p kb.ID) bool {
			g := c.Formulas[p]
			return g.Op == kb.Implies && g.Right == conclusion && slices.Contains(premises, g.Left)
		})
	}
	return slices.ContainsFunc(c.Schemas, func(s kb.Schema) bool {
		substitution := map[kb.ID]kb.ID{}
		return s.Name == rule && c.matches(s, s.Conclusion, conclusion, substitution) && c.allMatch(s, s.Premises, premises, substitution)
	})
}

// matches reports whether a formula is an instance of a schema's pattern, and extends the substitution for
// the schema's atoms to make it so.
func (c *deriver) matches(s kb.Schema, pattern, formula kb.ID, substitution map[kb.ID]kb.ID) bool {
	p, f := s.Patterns[pattern], c.Formulas[formula]
	if p.Op.IsConstant() {
		return p.Op == f.Op
	} else if p.Op != kb.Atom {
		return p.Op == f.Op && c.matches(s, p.Left, f.Left, substitution) && (p.Op == kb.Not || c.matches(s, p.Right, f.Right, substitution))
	}
	if _, fixed := substitution[pattern]; !fixed {
		substitution[pattern] = formula
	}
	return substitution[pattern] == formula
}

func (c *deriver) allMatch(s kb.Schema, patterns, premises []kb.ID, substitution map[kb.ID]kb.ID) bool {
	return len(patterns) == 0 || slices.ContainsFunc(premises, func(f kb.ID) bool {
		wider := maps.Clone(substitution)
		return c.matches(s, patterns[0], f, wider) && c.allMatch(s, patterns[1:], premises, wider)
	})
}

// contradicts reports whether the memory gives one of the formulas the other value. The classical reasoner
// drops such an outcome, by the rule Recall.
func (v valuation) contradicts(formulas []kb.ID, values []bool) bool {
	for i, f := range formulas {
		if v.gives(f, !values[i]) {
			return true
		}
	}
	return false
}

func (c *deriver) classicalOutcomes(step *kb.Step, premises []kb.ID, memory valuation) ([][]bool, error) {
	for _, outcomes := range c.applications(step, premises, memory) {
		outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(values []bool) bool { return memory.contradicts(step.Writes, values) })
		unlisted := func(values []bool) bool {
			return !slices.ContainsFunc(step.Outcomes, func(listed []bool) bool { return slices.Equal(listed, values) })
		}
		switch {
		case len(outcomes) > 0 && step.Outcomes == nil:
			return outcomes, nil
		case len(outcomes) > 0 && len(outcomes) == len(step.Outcomes) && !slices.ContainsFunc(outcomes, unlisted):
			return step.Outcomes, nil
		}
	}
	return nil, c.unjustified(step)
}

// applications lists the outcomes, before Recall, of each way in which the rule writes these formulas.
func (c *deriver) applications(step *kb.Step, premises []kb.ID, memory valuation) (ways [][][]bool) {
	written := step.Writes[0]
	single := len(step.Writes) == 1
	switch f := c.Formulas[written]; {
	case step.Rule == kb.RuleRead && single && c.known[written]:
		return [][][]bool{justTrue}
	case step.Rule == kb.RuleSplit && single && !memory.has(written):
		return [][][]bool{{{true}, {false}}}
	case step.Rule == kb.RuleMake && single && f.Op.IsConstant():
		return [][][]bool{{{f.Op == kb.True}}}
	case step.Rule == kb.RuleMake && single && f.Op != kb.Atom:
		if slices.Contains(premises, f.Left) && (f.Op == kb.Not || slices.Contains(premises, f.Right)) {
			return [][][]bool{{{truthTable(f.Op, memory[f.Left], memory[f.Right])}}}
		}
	}
	for _, p := range premises {
		switch f := c.Formulas[p]; {
		case f.Op.IsConstant():
			if step.Rule == kb.RuleExC && single && written == c.Goal && memory[p] != (f.Op == kb.True) {
				ways = append(ways, justTrue)
			}
		case step.Rule == kb.RuleElim && f.Op != kb.Atom:
			ways = append(ways, rows(f, memory[p], step.Writes))
		case step.Rule == kb.RuleExC && single && written == c.Goal && f.Op == kb.Not:
			if slices.Contains(premises, f.Left) && memory[p] == memory[f.Left] {
				ways = append(ways, justTrue)
			}
		}
	}
	return ways
}

// rows lists the values of writes that give f a value, if writes are exactly its operands.
func rows(f kb.Formula, value bool, writes []kb.ID) (outcomes [][]bool) {
	left, right := slices.Index(writes, f.Left), slices.Index(writes, f.Right)
	if f.Op == kb.Not {
		right = left
	}
	if left < 0 || right < 0 || len(writes) != len(slices.Compact([]int{left, right})) {
		return nil
	}
	for row := range 1 << len(writes) {
		values := []bool{row&1 == 0, row&2 == 0}[:len(writes)]
		if truthTable(f.Op, values[left], values[right]) == value {
			outcomes = append(outcomes, values)
		}
	}
	return outcomes
}

func truthTable(op kb.Op, left, right bool) bool {
	//exhaustive:enforce
	switch op {
	case kb.True, kb.False:
		return op == kb.True
	case kb.Not:
		return !left
	case kb.And:
		return left && right
	case kb.Or:
		return left || right
	case kb.Implies:
		return !left || right
	case kb.Iff:
		return left == right
	case kb.Atom: // it is no connective
	}
	return false
}

// Countermodel checks that literals, such as A and !B, make all that is known true and the goal false.
func Countermodel(b *kb.Base, literals []string) error {
	values := map[string]bool{}
	for _, literal := range literals {
		atom, isNegative := strings.CutPrefix(literal, "!")
		if value, given := values[atom]; given && value == isNegative {
			return invalidf("the countermodel gives %s both values", atom)
		}
		values[atom] = !isNegative
	}
	// Operands come first. An atom that has no value may have either.
	possible := make([][]bool, len(b.Formulas))
	for id, f := range b.Formulas {
		if value, given := values[f.Name]; f.Op == kb.Atom && given {
			possible[id] = []bool{value}
		} else if f.Op == kb.Atom {
			possible[id] = []bool{false, true}
		} else {
			possible[id] = possibleValues(f, possible)
		}
	}
	for _, f := range b.Known {
		if slices.Contains(possible[f], false) {
			return invalidf("the countermodel does not make %s true", b.Text(f))
		}
	}
	if slices.Contains(possible[b.Goal], true) {
		return Invalid("the countermodel does not make the goal false")
	}
	return nil
}

func possibleValues(f kb.Formula, possible [][]bool) (values []bool) {
	if f.Op.IsConstant() {
		return []bool{f.Op == kb.True}
	} else if f.Op == kb.Not {
		f.Right = f.Left
	}
	for _, left := range possible[f.Left] {
		for _, right := range possible[f.Right] {
			if value := truthTable(f.Op, left, right); !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}
