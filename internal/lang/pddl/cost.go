package pddl

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// Action costs are those of the 2008 competition: effects increase (total-cost) by a number, or by a function that
// nothing changes.

const (
	totalCost = "total-cost"
	// maxPlaces keeps the scale of costs within the limit on a cost.
	maxPlaces = 9
)

// decimal is a number as it is written, less the zeros that end its fraction: digits over ten to the power of places.
type decimal struct {
	span           source.Span
	digits, places int
}

// times returns the number in a unit with at least its own places, or math.MaxInt if that is past the limit.
func (d decimal) times(places int) int {
	n := d.digits
	for i := d.places; i < places && n <= syntax.MaxNumber; i++ {
		n *= 10
	}
	if n > syntax.MaxNumber {
		return math.MaxInt
	}
	return n
}

// value is what :init gives a function at some objects.
type value struct {
	place  formula
	number decimal
}

func (r *reader) decimal(n node) (decimal, bool) {
	whole, fraction, _ := strings.Cut(n.word, ".")
	if digits := strings.TrimPrefix(whole, "-") + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" {
		r.errorf(n, "expected a number such as 2 or 0.5, found %s", n)
		return decimal{}, false
	}
	fraction = strings.TrimRight(fraction, "0")
	digits, _ := strconv.Atoi(whole + fraction) // too many give the largest number, and none give 0
	return decimal{span: n.span, digits: digits, places: len(fraction)}, true
}

// declareFunctions reads `(f ?x) (g) - number`.
func (r *reader) declareFunctions(items []node) {
	for i := 0; i < len(items); i++ {
		item := items[i]
		kind, isType := strings.CutPrefix(item.word, "-")
		if item.word == "-" && i+1 < len(items) {
			i++
			item, kind = items[i], items[i].word
		}
		switch {
		case !isType:
			r.declareSymbol(&r.functions, item, "function such as (total-cost)")
		case item.word == "-":
			r.errorf(item, "expected a type after -")
		case kind != "number":
			r.errorf(item, "a function of type %s needs object fluents, which Ken does not support", item).WithHint("use a predicate, or the type number")
		}
	}
}

// isNullary reports whether n is a function with no arguments, whose parentheses are optional.
func isNullary(n node, name string) bool {
	return n.word == name || n.head() == name && len(n.items) == 1
}

func (r *reader) metric(section node) {
	if !r.operands(section, 2) {
		return
	}
	switch direction, measure := section.items[1], section.items[2]; {
	case r.hasMetric:
		r.errorf(section, "there is already a :metric")
	case direction.word == "maximize":
		r.errorf(direction, "Ken cannot maximize a metric").WithHint("it can minimize (total-cost) or (total-time)")
	case direction.word != "minimize":
		r.errorf(direction, "expected minimize, found %s", direction)
	case isNullary(measure, totalCost):
		r.hasCosts = true
	case isNullary(measure, "total-time"): // each action takes one unit
	case measure.mentions("is-violated"):
		r.errorf(measure, "this metric needs preferences, which Ken does not support")
	default:
		r.errorf(measure, "this metric needs numeric fluents, which Ken does not support").WithHint("it can minimize (total-cost) or (total-time)")
	}
	r.hasMetric = true
}

// place reads a function with its arguments.
func (r *reader) place(n node) (formula, bool) {
	if !n.isList() {
		n.items = []node{n}
	} else if n.head() == "" {
		r.errorf(n, "expected a function such as (length a b), found %s", n)
		return formula{}, false
	}
	name, f := n.items[0], r.functions.byName[n.items[0].word]
	if f == nil {
		if !r.refuses(name) {
			r.undeclared(name, "function", maps.Keys(r.functions.byName))
		}
		return formula{}, false
	}
	terms, ok := r.terms(n.items[1:])
	return formula{span: n.span, op: valued, predicate: f, terms: terms}, r.takes(name, len(f.params), len(terms)) && ok
}

// initialValue reads (= (f a) 3).
func (r *reader) initialValue(n node) {
	if !r.operands(n, 2) {
		return
	} else if r.objects.byName[n.items[2].word] != nil && strings.Trim(n.items[2].word, "0123456789.") != "" {
		r.refuse(n.items[0], "object fluents")
		return
	}
	number, ok := r.decimal(n.items[2])
	if isNullary(n.items[1], totalCost) {
		if number.digits != 0 {
			r.errorf(n.items[2], "(total-cost) must start at 0")
		}
		return
	}
	place, isPlace := r.place(n.items[1])
	if !ok || !isPlace {
		return
	}
	values, name := &place.predicate.values, key(place)
	if known := values.byName[name]; known == nil {
		values.add(name, &value{place: place, number: number})
	} else if known.number.digits != number.digits || known.number.places != number.places {
		r.errorf(n, ":init gives (%s) two values", name)
	}
}

// increase reads (increase (total-cost) AMOUNT).
func (r *reader) increase(n node) []effect {
	if !r.operands(n, 2) {
		return nil
	}
	switch changed, amount := n.items[1], n.items[2]; {
	case !isNullary(changed, totalCost):
		r.errorf(n.items[0], "an increase of %s needs numeric fluents, which Ken does not support", changed).WithHint("only (total-cost) may change")
	case isNullary(amount, totalCost):
		r.errorf(amount, "a cost that depends on (total-cost) needs numeric fluents, which Ken does not support")
	case amount.isList() || r.functions.byName[amount.word] != nil:
		if place, ok := r.place(amount); ok {
			return []effect{{span: n.span, kind: payment, formula: place}}
		}
	default:
		if number, ok := r.decimal(amount); ok {
			return []effect{{span: n.span, kind: payment, number: number}}
		}
	}
	return nil
}

// scaleCosts finds the unit in which every cost is whole.
func (r *reader) scaleCosts() {
	var costs []decimal
	seen := map[*predicate]bool{}
	for _, a := range r.actions {
		walkEffects(a.effects, func(e effect) {
			if f := e.formula.predicate; e.kind == payment && f == nil {
				costs = append(costs, e.number)
			} else if e.kind == payment && !seen[f] {
				seen[f] = true
				for _, v := range f.values.all {
					costs = append(costs, v.number)
				}
			}
		})
	}
	for _, c := range costs {
		r.places = max(r.places, c.places)
	}
	for _, c := range costs {
		switch {
		case c.digits < 0:
			r.errs.Errorf(c.span.Pos, "this is a negative action cost, which Ken does not support")
		case c.places > maxPlaces:
			r.errs.Errorf(c.span.Pos, "this cost has more than %d decimal places", maxPlaces).WithHint("round it")
		case r.places <= maxPlaces && c.times(r.places) == math.MaxInt:
			r.errs.Errorf(c.span.Pos, "this cost is above the limit of %d", syntax.MaxNumber/scale(r.places)).
				WithHint("use a larger unit; each decimal place that any cost has divides the limit by ten")
		}
	}
}

func scale(places int) int { return decimal{digits: 1}.times(places) }

// payable says that each cost that effects would pay has a value.
func payable(effects []effect) formula {
	var parts []formula
	for _, e := range effects {
		if e.kind == change {
			continue
		}
		inner := payable(slices.Concat(e.branches...))
		switch {
		case e.kind == payment && e.formula.op == valued && !isAlwaysValued(e.formula):
			parts = append(parts, e.formula)
		case len(inner.conjuncts()) == 0:
		case e.kind == conditional:
			parts = append(parts, formula{op: imply, parts: []formula{e.formula, inner}})
		case e.kind == universal:
			parts = append(parts, formula{op: forall, terms: e.vars, parts: []formula{inner}})
		default:
			parts = append(parts, inner)
		}
	}
	return join(and, parts...)
}

// isAlwaysValued stops at the first instance with no value, so it takes no longer than reading the values did.
func isAlwaysValued(place formula) bool {
	for instance := range place.instances(variablesOf(place)) {
		if place.predicate.values.byName[key(instance)] == nil {
			return false
		}
	}
	return true
}
