package horn

import (
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
)

// evaluator answers queries by semi-naive evaluation, a row at a time and breadth first, so that it is fair to
// every proof and finds shallow ones first. It can be interrupted anywhere: the row in hand is then propagated anew.
type evaluator struct {
	*program
	room       *room
	isBottomUp bool // it has all rows of the relations below, and is asked for all rows of its own
	extents    map[*relation]*extent
	overflowed map[*ruleset.Comparison]bool

	// These belong to the queries that are being answered.
	topic  topic
	agenda []task
	active []*adornment
	gap    error // why some answers may be missing

	// denier decides absent atoms, so that their queries can be finished while those here are open.
	denier *evaluator
	space  [ruleset.MaxArity]term
}

// extent has the rows of a relation that an evaluator knows. The facts come first.
type extent struct {
	*relation
	table
	propagated int32
	triggers   patterns[*trigger]
	adornments []*adornment
	supports   []term  // for each derived row, the number of a rule and the values of its variables
	supportAt  []int32 // where each starts
}

// task is to take up the next query of an adornment or, if there is none, to propagate the next row of an extent.
type task struct {
	extent    *extent
	adornment *adornment
}

// topic tells a question that goes on from where it was interrupted from a new one.
type topic struct {
	relation    *relation
	bound       columns
	key         []term
	isInstances bool
}

func (p *program) newEvaluator(r *room) *evaluator {
	return &evaluator{program: p, room: r, extents: map[*relation]*extent{}, overflowed: map[*ruleset.Comparison]bool{}}
}

func (e *evaluator) extent(r *relation) *extent {
	x := e.extents[r]
	if x == nil {
		x = &extent{relation: r, table: table{rowSet: r.facts.rowSet, visible: r.facts.count}, propagated: r.facts.count}
		x.cells, x.slots = slices.Clone(x.cells), slices.Clone(x.slots)
		e.extents[r] = x
	}
	return x
}

// derive adds a row, with the instance of a rule that supports it.
func (e *evaluator) derive(x *extent, row []term, rule int, values []term) {
	if _, isNew := x.add(row); isNew {
		x.supportAt = append(x.supportAt, int32(len(x.supports)))
		x.supports = append(append(x.supports, term(rule)), values...)
		e.agenda = append(e.agenda, task{extent: x})
		e.meter.Add(2)
		e.charge(rowSize + len(row) + len(values))
	}
}

// support returns the instance that first derived a row, if there is one.
func (p *program) support(x *extent, row []term) (ruleset.Instance, bool) {
	if x == nil || x.find(row) < x.facts.count {
		return ruleset.Instance{}, false
	}
	support := x.supports[x.supportAt[x.find(row)-x.facts.count]:]
	rule := int(support[0])
	return ruleset.Instance{Rule: rule, Values: slices.Clone(support[1:][:p.rules[rule].Variables])}, true
}

func (e *evaluator) ask(a *adornment, query []term) {
	if a.isSubsumed(query) {
		return
	}
	if number, isNew := a.asked.add(query); isNew {
		if number == a.answered {
			e.active = append(e.active, a)
		}
		e.agenda = append(e.agenda, task{extent: a.extent, adornment: a})
		e.meter.Add(2)
		e.charge(querySize(len(query)))
	}
}

// saturate works until it has enough or all queries are answered in full. It returns an error if neither is so.
func (e *evaluator) saturate(enough func() bool) error {
	for len(e.agenda) > 0 && e.meter.Spend(1) {
		if enough != nil && enough() {
			return nil
		}
		e.charge(0) // once out of room, each attempt stops at once
		t := e.agenda[0]
		done := &t.extent.propagated
		if t.adornment != nil {
			done = &t.adornment.taken
			e.takeUp(t.adornment, t.adornment.asked.at(*done))
		} else {
			t.extent.visible = *done + 1
			e.fire(t.extent.triggers, t.extent.at(*done))
		}
		if e.meter.Err() == nil {
			*done++
			e.agenda = e.agenda[1:]
		}
	}
	if err := e.meter.Err(); err != nil {
		return err
	}
	gap := e.gap
	if gap == nil {
		for _, a := range e.active {
			a.answered = a.asked.count
		}
	}
	e.dropOpenQueries()
	return gap
}

// takeUp opens a query, unless another covers it, or it is ground and answered, or it can have no answer.
func (e *evaluator) takeUp(a *adornment, query []term) {
	x := a.extent
	switch {
	case a.isSubsumed(query), len(query) == x.arity && x.find(query) >= 0, x.envelope.excludes(a.bound, query):
	case x.whole != nil: // it has been closed since the query was planned, and the supports are in its closure
		rows := x.whole.by(a.bound, x.arity)
		for row, count := rows.lookup(query); count > 0 && e.meter.Spend(1); row, count = rows.after(row), count-1 {
			e.derive(x, x.whole.at(row), -1, nil)
		}
	case e.rewrite(a):
		a.open.add(query)
		a.open.visible = a.open.count
		e.fire(a.deriving, query)
		e.fire(a.asking, query)
	}
}

// dropOpenQueries forgets the queries that have not been answered in full, so that one that is hard or endless does
// not hold up later ones. The rows that they gave are true, and stay.
func (e *evaluator) dropOpenQueries() {
	for _, t := range e.agenda {
		t.extent.visible, t.extent.propagated = t.extent.count, t.extent.count
	}
	for _, a := range e.active {
		e.room.used -= int(a.asked.count-a.answered) * querySize(a.asked.width)
		a.asked.truncate(a.answered)
		a.taken = a.answered
		a.open.clear()
	}
	e.agenda, e.active, e.gap = nil, e.active[:0], nil
}

func (e *evaluator) turnTo(t topic) {
	if old := e.topic; t.relation == nil || t.relation != old.relation || t.bound != old.bound ||
		t.isInstances != old.isInstances || !slices.Equal(t.key, old.key) {
		e.dropOpenQueries()
		t.key = append(old.key[:0], t.key...)
		e.topic = t
	}
}

// exists reports whether some row follows that has a key in the bound columns.
func (e *evaluator) exists(r *relation, bound columns, key []term) (bool, error) {
	if r.whole != nil {
		return r.whole.has(bound, r.arity, key), nil
	}
	x := e.extent(r)
	a, found := x.adornment(bound), func() bool { return x.has(bound, r.arity, key) }
	if found() || a.isAnswered(key) {
		return found(), nil
	}
	e.turnTo(topic{relation: r, bound: bound, key: key})
	e.ask(a, key)
	if err := e.saturate(found); !found() {
		return false, err
	}
	return true, nil
}

// isAbsent reports whether it is certain that no row with a key follows.
func (e *evaluator) isAbsent(r *relation, bound columns, key []term) bool {
	e.meter.Add(1)
	if r.whole != nil {
		return !r.whole.has(bound, r.arity, key)
	}
	if e.denier == nil {
		e.denier = e.newEvaluator(e.room)
	}
	found, err := e.denier.exists(r, bound, key)
	if e.gap == nil && e.meter.Err() == nil {
		e.gap = err
	}
	return !found && err == nil
}

// room bounds the memory of evaluation by demand, or of that bottom-up. Its unit is a term, or 4 bytes.
type room struct {
	used, size int
	full       error // once it has been
}

const (
	roomSize     = 96 << 20
	rowSize      = 10 // besides its terms: for its slot, its place in indexes and on the agenda, and its support
	constantSize = 80 // more than it takes, since counting is slow and is what most often has no end
)

func querySize(width int) int { return 2 * (rowSize + width) }

// errFull stops the meter when an evaluator is out of room.
var errFull = errors.New("out of room")

func (e *evaluator) charge(size int) {
	if e.room.used += size; e.room.used <= e.room.size || e.meter.Err() != nil {
		return
	}
	largest, most := &relation{name: "a relation"}, int32(-1)
	for r, x := range e.extents {
		count := x.count - r.facts.count
		for _, a := range x.adornments {
			count += a.asked.count
		}
		if count > most || count == most && r.number < largest.number {
			largest, most = r, count
		}
	}
	e.room.full = limit.Reached(fmt.Sprintf("%s keeps growing, and grounding stops at %d MiB of derived facts", largest.name, e.room.size*4>>20))
	e.meter.Stop(errFull)
}
