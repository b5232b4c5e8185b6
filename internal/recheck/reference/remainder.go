package reference

import (
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Remainder is what is left of a program. It is never changed. A nil Remainder is that of an agent with no program.
type Remainder struct {
	pending []pending
	values  Bindings // of just the variables that are free in pending
	isDone  bool
}

// pending is a command that is yet to run, and no sequence.
type pending struct {
	*command
	threads [][]pending // what is left of each, if it is a Parallel
}

// command is one of a program, with a number that tells it from those that look the same.
type command struct {
	source theory.Command
	number int
	parts  []*command
	free   []*theory.Variable
	reads  theory.And // reads all that its conditions and arguments do
}

// Begin returns the whole of a program, which may be nil.
func Begin(p *theory.Program) *Remainder {
	if p == nil {
		return nil
	}
	return &Remainder{pending: newCommand(p.Body, new(0)).begin()}
}

func newCommand(source theory.Command, count *int) *command {
	*count++
	c := &command{source: source, number: *count}
	var parts []theory.Command
	var picked []*theory.Variable
	switch source := source.(type) {
	case *theory.Do:
		c.reads = theory.And{theory.Reading(source.Args...)}
	case *theory.Test:
		c.reads = theory.And{readBy(source.Cond)}
	case theory.Sequence:
		parts = source
	case theory.Choose:
		parts = source
	case *theory.Pick:
		parts, picked = []theory.Command{source.Body}, source.Vars
	case *theory.Repeat:
		parts = []theory.Command{source.Body}
	case *theory.Parallel:
		parts = source.Threads
	}
	for _, source := range parts {
		part := newCommand(source, count)
		c.parts, c.reads = append(c.parts, part), append(c.reads, part.reads)
	}
	if picked != nil {
		c.reads = theory.And{theory.Exists{Vars: picked, Body: c.reads}}
	}
	c.free = theory.FreeVariables(c.reads)
	return c
}

// readBy returns a formula with the fluents and the free variables of a condition.
func readBy(c theory.Condition) theory.Formula {
	var parts []theory.Condition
	switch c := c.(type) {
	case theory.Known:
		return c.Formula
	case theory.Unless:
		return readBy(c.Cond)
	case theory.ForSome:
		return theory.Exists{Vars: c.Vars, Body: readBy(c.Cond)}
	case theory.AllOf:
		parts = c
	case theory.AnyOf:
		parts = c
	}
	var read theory.And
	for _, part := range parts {
		read = append(read, readBy(part))
	}
	return read
}

// begin returns what is left of a command before its first step.
func (c *command) begin() (list []pending) {
	_, isSequence := c.source.(theory.Sequence)
	_, isParallel := c.source.(*theory.Parallel)
	whole := pending{command: c}
	for _, part := range c.parts {
		if isSequence {
			list = append(list, part.begin()...)
		} else if isParallel {
			whole.threads = append(whole.threads, part.begin())
		}
	}
	if isSequence {
		return list
	}
	return []pending{whole}
}

// appendFree adds the variables that are free in a list, in order of first occurrence.
func appendFree(free []*theory.Variable, list []pending) []*theory.Variable {
	for _, p := range list {
		for _, thread := range p.threads {
			free = appendFree(free, thread)
		}
		for _, v := range p.free {
			if p.threads == nil && !slices.Contains(free, v) {
				free = append(free, v)
			}
		}
	}
	return free
}

// newRemainder forgets the values that a list does not read.
func newRemainder(list []pending, values Bindings) *Remainder {
	r := &Remainder{pending: list, values: Bindings{}}
	for _, v := range appendFree(nil, list) {
		r.values[v] = values[v]
	}
	return r
}

// IsDone reports whether the agent has ended its program.
func (r *Remainder) IsDone() bool { return r != nil && r.isDone }

// Values returns those of the variables that are free in what is left.
func (r *Remainder) Values() Bindings {
	if r == nil {
		return nil
	}
	return maps.Clone(r.values)
}

// Names lists those among the values, which stay in the belief even if they are in no fact.
func (r *Remainder) Names() []theory.Object {
	return namesAmong(slices.Collect(maps.Values(r.Values())))
}

// Renamed applies a renaming to the values.
func (r *Remainder) Renamed(names Renaming) *Remainder {
	if r == nil {
		return nil
	}
	renamed := &Remainder{pending: r.pending, values: Bindings{}, isDone: r.isDone}
	for v, o := range r.values {
		renamed.values[v] = names.image(o)
	}
	return renamed
}

// Equal reports whether two remainders of a program have the same commands and values.
func (r *Remainder) Equal(other *Remainder) bool { return slices.Equal(r.Objects(), other.Objects()) }

// Objects spells a remainder as bound objects for IsomorphismWith: the numbers of its commands, and then its values.
func (r *Remainder) Objects() []theory.Object {
	if r == nil || r.isDone {
		return nil
	}
	objects := appendNumbers(nil, r.pending)
	for _, v := range appendFree(nil, r.pending) {
		objects = append(objects, r.values[v])
	}
	return objects
}

// appendNumbers ends each list with 0, which is the number of no command.
func appendNumbers(numbers []theory.Object, list []pending) []theory.Object {
	for _, p := range list {
		numbers = append(numbers, theory.Integer(p.number))
		for _, thread := range p.threads {
			numbers = appendNumbers(numbers, thread)
		}
	}
	return append(numbers, theory.Integer(0))
}
