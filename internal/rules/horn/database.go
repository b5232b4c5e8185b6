package horn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// database derives just the facts that have been asked about. A query is a row of a magic relation, with the
// values of the bound columns. A rule fires only for a head that matches a query, and makes queries in turn for
// the atoms of its body.
type database struct {
	meter     meter.Meter // once it stops, everything unwinds
	rules     []ruleset.Rule
	constants *ruleset.Constants
	relations map[int]*relation
	delta     []*relation // the relation of each row that is derived and not yet propagated, oldest first
	derived   int
}

type literal struct {
	relation *relation
	args     []ruleset.Term
}

// clause is a rewritten rule.
type clause struct {
	head literal
	body []literal
	from *ruleset.Rule
	rule int
}

// trigger is a place in a body that a new row may fill.
type trigger struct {
	*clause
	place int
}

func newDatabase(ctx context.Context, p *ruleset.Program) *database {
	d := &database{meter: meter.New(ctx, meter.Options{Interval: 1024, PollFirst: true}), rules: p.Rules, constants: p.Constants, relations: map[int]*relation{}}
	for _, fact := range p.Facts {
		if r := d.relation(fact.Relation); d.meter.Spend(1) && r.add(fact.Args) {
			r.reveal()
			r.given++
		}
	}
	for i, rule := range p.Rules {
		r := d.relation(rule.Head.Relation)
		r.rules.add(rule.Head.Args, i)
		r.defining = append(r.defining, i)
	}
	return d
}

func (d *database) relation(number int) *relation {
	if d.relations[number] == nil {
		d.relations[number] = newRelation()
	}
	return d.relations[number]
}

func (d *database) literals(atoms []ruleset.Atom) []literal {
	return seq.Map(atoms, func(a ruleset.Atom) literal { return literal{relation: d.relation(a.Relation), args: a.Args} })
}

// follows reports whether a row can be derived. If so, the premises of all its proofs have been too.
func (d *database) follows(r *relation, args []ruleset.Term) bool {
	if row, found := r.find(args); found && int(row) >= r.given {
		return true // it was derived in answer to a query, and those are answered in full
	}
	if len(r.defining) > 0 {
		d.derive(d.magic(r, every(args)), args)
		d.saturate()
	}
	_, found := r.find(args)
	return found
}

func (d *database) derive(r *relation, args []ruleset.Term) {
	if !r.add(args) {
		return
	}
	d.delta = append(d.delta, r)
	if d.derived++; d.derived > maxDerived {
		d.meter.Stop(limit.Reached(fmt.Sprintf("grounding the goal takes more than %d derived facts", maxDerived)))
	}
}

// saturate propagates the delta until there is none: each row is joined with those that came before it.
func (d *database) saturate() {
	for ; len(d.delta) > 0 && d.meter.Spend(1); d.delta = d.delta[1:] {
		r := d.delta[0]
		row := r.reveal()
		for t := range r.triggers.matching(row) {
			values := unboundValues(t.from.Variables)
			if _, ok := bind(t.body[t.place].args, row, values); !ok {
				continue
			}
			headVaries := slices.ContainsFunc(t.head.args, func(arg ruleset.Term) bool { return arg.In(values) == unbound })
			d.join(slices.Concat(t.body[:t.place], t.body[t.place+1:]), t.from.Comparisons, values, func() bool {
				r := t.head.relation
				d.derive(r, substitute(t.head.args, values))
				if len(r.defining) > 0 && r.given+len(r.supports) < len(r.rows) {
					r.supports = append(r.supports, ruleset.Instance{Rule: t.rule, Values: slices.Clone(values)})
				}
				return headVaries
			})
		}
	}
}

// magic returns the magic relation of r for an adornment, and rewrites the rules of r for it if it is new.
func (d *database) magic(r *relation, bound columns) *relation {
	if r.magic[bound] == nil {
		r.magic[bound] = newRelation()
		for _, i := range r.defining {
			if d.meter.Spend(1) {
				d.rewrite(i, literal{relation: r.magic[bound], args: pick(d.rules[i].Head.Args, bound)})
			}
		}
	}
	return r.magic[bound]
}

// rewrite guards a rule with a query, and adds a magic rule for each derived atom of its body. Information passes
// sideways to the best-bound atom first.
func (d *database) rewrite(index int, query literal) {
	rule := &d.rules[index]
	known := make([]bool, rule.Variables)
	body := append([]literal{query}, d.literals(rule.Body)...)
	for done := 1; done < len(body); done++ {
		for _, t := range body[done-1].args {
			if t < 0 {
				known[^t] = true
			}
		}
		for i := done + 1; i < len(body); i++ {
			if body[i].priority(known) > body[done].priority(known) {
				body[i], body[done] = body[done], body[i]
			}
		}
		if next := body[done]; len(next.relation.defining) > 0 {
			bound := next.bound(known)
			head := literal{relation: d.magic(next.relation, bound), args: pick(next.args, bound)}
			install(&clause{head: head, body: body[:done], from: rule})
		}
	}
	head := literal{relation: d.relation(rule.Head.Relation), args: rule.Head.Args}
	install(&clause{head: head, body: body, from: rule, rule: index})
}

// install has new rows trigger a clause. Old rows cannot fire it, since its magic relation is still empty.
func install(c *clause) {
	for place, l := range c.body {
		if place == 0 || len(l.relation.defining) > 0 {
			l.relation.triggers.add(l.args, trigger{clause: c, place: place})
		}
	}
}

func (l literal) bound(known []bool) (bound columns) {
	for i, t := range l.args {
		if t >= 0 || known[^t] {
			bound |= 1 << i
		}
	}
	return bound
}

// priority favours atoms that are bound, and among equals those that make no further query.
func (l literal) priority(known []bool) int {
	priority := 2
	switch l.bound(known) {
	case every(l.args):
		priority = 4
	case 0:
		priority = 0
	}
	if len(l.relation.defining) == 0 {
		priority++
	}
	return priority
}

const unbound = ruleset.Unbound

// orders has the results of cmp.Compare that each comparison allows.
var orders = map[ruleset.Order][]int{"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

func holds(order ruleset.Order, a, b ruleset.Constant) bool {
	return slices.Contains(orders[order], cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Symbol, b.Symbol)))
}

func unboundValues(n int) []ruleset.Term { return slices.Repeat([]ruleset.Term{unbound}, n) }

// bind matches args to a row, and returns the columns whose variables it gave a value, even on failure.
func bind(args, row, values []ruleset.Term) (fresh columns, ok bool) {
	for i, t := range args {
		if value := t.In(values); value == unbound {
			values[^t] = row[i]
			fresh |= 1 << i
		} else if value != row[i] {
			return fresh, false
		}
	}
	return fresh, true
}

// join calls emit for each way to extend values over the body, until one call returns false. It always
// goes on with the atom that has the fewest matching rows, and so reorders body.
func (d *database) join(body []literal, tests []ruleset.Comparison, values []ruleset.Term, emit func() bool) bool {
	if !d.meter.Spend(1) {
		return false
	}
	for _, t := range tests {
		if left, right := t.Left.Term.In(values), t.Right.Term.In(values); left != unbound && right != unbound && !holds(t.Order, d.constants.Value(left), d.constants.Value(right)) {
			return true
		}
	}
	if len(body) == 0 {
		return emit()
	}
	rows := body[0].relation.lookup(body[0].args, values)
	for i := 1; i < len(body) && len(rows) > 1; i++ {
		if fewer := body[i].relation.lookup(body[i].args, values); len(fewer) < len(rows) {
			rows = fewer
			body[0], body[i] = body[i], body[0]
		}
	}
	more, first := true, body[0]
	for i := 0; i < len(rows) && more; i++ {
		fresh, ok := bind(first.args, first.relation.rows[rows[i]], values)
		more = !ok || d.join(body[1:], tests, values, emit)
		for column, t := range first.args {
			if fresh.has(column) {
				values[^t] = unbound
			}
		}
	}
	return more
}
