package describe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/shorten"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// wording puts a factored belief into words. It takes an unsure fact by its place among them all.
type wording struct {
	known, unsure theory.World
	texts         []string // like unsure
}

// shortList is the most items that are not worth abbreviating.
const shortList = 4

func (w wording) place(f theory.Fact) int {
	place, _ := slices.BinarySearchFunc(w.unsure, f, theory.Fact.Compare)
	return place
}

func (w wording) spelt(places []int) []string {
	return seq.Map(places, func(place int) string { return w.texts[place] })
}

func (w wording) constraint(c shorten.Constraint) result.Constraint {
	slices.SortStableFunc(c.Terms, func(a, b shorten.Term) int { return a[0].Fact - b[0].Fact })
	terms := seq.Map(c.Terms, func(t shorten.Term) []string {
		return seq.Map(t, func(l shorten.Literal) string {
			if l.Value {
				return w.texts[l.Fact]
			}
			return "!" + w.texts[l.Fact]
		})
	})
	return result.Constraint{Text: w.sentence(c), Terms: terms, Least: c.Least, Most: c.Most, Parity: c.Parity}
}

func (w wording) unstated(places []int) result.Constraint {
	slices.Sort(places)
	return result.Constraint{Text: "something with no short formula ties " + strings.Join(w.set(places), ", "), Unstated: w.spelt(places)}
}

func (w wording) literal(l shorten.Literal) string {
	text := w.texts[l.Fact]
	if l.Value {
		return text
	} else if place, value, ok := strings.Cut(text, " = "); ok && w.unsure[l.Fact].Fluent.IsFunction {
		return place + " != " + value
	}
	return "!" + text
}

func (w wording) conjunction(t shorten.Term) string {
	return strings.Join(seq.Map(t, w.literal), " & ")
}

func (w wording) sentence(c shorten.Constraint) string {
	n := len(c.Terms)
	places := make([]int, 0, n) // of the literals that are true facts
	var denied shorten.Term
	for _, l := range slices.Concat(c.Terms...) {
		if l.Value {
			places = append(places, l.Fact)
		} else {
			denied = append(denied, l)
		}
	}
	isFlat := len(places)+len(denied) == n
	switch {
	case c.IsChoice && strings.Contains(w.texts[places[0]], " = "):
		return w.choice(places, c.Least == 0)
	case c.Parity && n == 2 && c.Least == 0:
		return w.conjunction(c.Terms[0]) + " <=> " + w.conjunction(c.Terms[1])
	case c.IsDisjunction() && isFlat && len(denied) > 0 && len(places) > 0:
		premises := seq.Map(denied, func(l shorten.Literal) string { return w.texts[l.Fact] })
		return strings.Join(premises, " & ") + " -> " + strings.Join(w.spelt(places), " | ")
	case c.IsDisjunction() && (!isFlat || len(places) <= shortList):
		return strings.Join(seq.Map(c.Terms, w.conjunction), " | ")
	}
	items := append(w.set(places), seq.Map(denied, w.literal)...)
	amount, comparison := fmt.Sprint(c.Least, " to ", c.Most), ""
	switch {
	case c.Parity:
		amount = [...]string{"an even number", "an odd number"}[c.Least]
	case c.Least == c.Most:
		amount, comparison = fmt.Sprint("exactly ", c.Most), fmt.Sprint("= ", c.Most)
	case c.Least == 0:
		amount, comparison = fmt.Sprint("at most ", c.Most), fmt.Sprint("<= ", c.Most)
	case c.Most == n:
		amount, comparison = fmt.Sprint("at least ", c.Least), fmt.Sprint(">= ", c.Least)
	}
	if f := w.unsure[c.Terms[0][0].Fact].Fluent; comparison != "" && n > shortList && len(denied) == 0 && len(factsOf(w.known, f)) == 0 &&
		w.unsure[places[n-1]].Fluent == f && len(factsOf(w.unsure, f)) == n {
		if n == tuples(f.Params) {
			return "count(" + f.Name + ") " + comparison
		}
		return "count(" + f.Name + ") " + comparison + ", among " + strings.Join(items, ", ")
	}
	return amount + " of " + strings.Join(items, ", ")
}

// choice says which values a function may have at one place.
func (w wording) choice(places []int, mayBeNone bool) string {
	place, _, _ := strings.Cut(w.texts[places[0]], " = ")
	values := Runs(seq.Map(w.spelt(places), func(text string) string { return strings.TrimPrefix(text, place+" = ") }))
	if mayBeNone {
		values = append(values, theory.Nothing.String())
	}
	return place + " is one of " + strings.Join(values, ", ")
}

// set words some facts, which are in order, in a few items for each fluent.
func (w wording) set(places []int) (items []string) {
	for len(places) > 0 {
		n := 1
		for n < len(places) && w.unsure[places[n]].Fluent == w.unsure[places[0]].Fluent {
			n++
		}
		own := Runs(w.spelt(places[:n]))
		if pattern := w.pattern(places[:n]); pattern != "" && len(pattern) <= len(strings.Join(own, ", ")) {
			own = []string{pattern}
		}
		items, places = append(items, own...), places[n:]
	}
	return items
}

// pattern words many facts of a relation as in "Pit(_) except at A", if they are most of those that match.
func (w wording) pattern(places []int) string {
	first := w.unsure[places[0]]
	if len(places) <= shortList || first.Fluent.IsFunction || w.texts[places[0]] != first.String() {
		return ""
	}
	args := Strings(first.Args)
	var open []int
	var params []*theory.Variable
	for i, o := range first.Args {
		if slices.ContainsFunc(places, func(place int) bool { return w.unsure[place].Args[i] != o }) {
			args[i], open, params = "_", append(open, i), append(params, first.Fluent.Params[i])
		}
	}
	if tuples(params) >= 2*len(places) {
		return ""
	}
	var missing []string
	fact := theory.Fact{Fluent: first.Fluent, Args: slices.Clone(first.Args)}
	for tuple := range eachTuple(params) {
		for j, i := range open {
			fact.Args[i] = tuple[j]
		}
		if len(places) > 0 && w.unsure[places[0]].Equal(fact) {
			places = places[1:]
		} else if len(tuple) == 1 {
			missing = append(missing, tuple[0].String())
		} else {
			missing = append(missing, theory.Call("", tuple))
		}
	}
	text := first.Fluent.Name + "(" + strings.Join(args, ", ") + ")"
	if len(missing) > 0 {
		text += " except at {" + strings.Join(Runs(missing), ", ") + "}"
	}
	return text
}

// Runs abbreviates texts in a row that differ only in a number that counts up, as in "On(L3) … On(L9)".
func Runs(texts []string) (items []string) {
	if len(texts) <= shortList {
		return texts
	}
	for len(texts) > 0 {
		n := 1
		for n < len(texts) && isAhead(texts[0], texts[n], n) && isAhead(texts[n-1], texts[n], 1) {
			n++
		}
		if n < shortList {
			items, texts = append(items, texts[0]), texts[1:]
		} else {
			items, texts = append(items, texts[0]+" … "+texts[n-1]), texts[n:]
		}
	}
	return items
}

// isAhead reports whether one text becomes another if some number in it grows by so much.
func isAhead(from, to string, by int) bool {
	const digits = "0123456789"
	same := 0
	for same < min(len(from), len(to)) && from[same] == to[same] {
		same++
	}
	head := strings.TrimRight(from[:same], digits)
	tail := strings.TrimLeft(from[len(head):], digits)
	n, err := strconv.Atoi(from[len(head) : len(from)-len(tail)])
	return err == nil && to == head+strconv.Itoa(n+by)+tail && !strings.HasSuffix(head, "-")
}
