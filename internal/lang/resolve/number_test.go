package resolve_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

const numbers = `
	param N = 3
	sort Small = 0..N
	fluent X: Small, Y: -5..5, P(n: Small), Seen(o), Age(o): 0..9?
	def Twice(n) := 2 * n
	def Few(n) := count(Seen) <= n
	def Size := count(Seen)
	def Same(a, b) := a = b
	init X = 0 & Y = 0 & P = {} & Seen = {} & Age = {}
`

func TestTermsThatAreTheSame(t *testing.T) {
	m := mustLoad(t, numbers)
	for _, pair := range [][2]string{
		{"X = 1 + 2 * 3 - 4 - 1", "X = 2"},
		{"X = -7 / 2 & Y = -7 % 2 & Y = 7 % -2", "X = -4 & Y = 1 & Y = -1"},
		{"X = min(N, 2) * max(N, 2) * abs(-N)", "X = 18"},
		{"X = 1 / 0 & X = none + Y", "X = none & X = none"},
		{"-X * Y + X % 2 - Y = 0", "((((0 - X) * Y) + (X % 2)) - Y) = 0"},
		{"(X) + 1 > Y | ((X >= (Y)))", "Y < X + 1 | Y <= X"},
		{"P(1) |-X < 0", "P(1) | 0 - X < 0"},
		{"Twice(X + 1) = Twice(N)", "2 * (X + 1) = 6"},
		{"Few(N - 1) & 2 >= Size", "!count(Seen) >= 3 & !count(Seen) > 2"},
		{"count(Seen) > -1", "true"},
		{"P != {1, N}", "!(P = {(1), 1 + 2})"},
		{"exists n. P(n) & n > Y + 1", "exists n: Small. P(n) & n > Y + 1"},
		{"exists n. n < Y", "exists n: -5..5. n < Y"},
		{"exists n. Same(n, X)", "exists n: Small. n = X"},
	} {
		a, errA := m.Sentence(pair[0])
		b, errB := m.Sentence(pair[1])
		if errA != nil || errB != nil || !reflect.DeepEqual(a, b) {
			t.Errorf("%q and %q differ: %v, %v", pair[0], pair[1], errA, errB)
		}
	}
}

func TestStatementsThatAreTheSame(t *testing.T) {
	m := mustLoad(t, numbers+`
		action a { forall n where P(n) { del P(n) }  when X = 0 { X := 1 } else when X = 1 { X := 2 } else { X := 0 } }
		action b { forall n { when P(n) { del P(n) } }  when X = 0 { X := 1 } else { when X = 1 { X := 2 } else { X := 0 } } }`)
	if a := m.Theory.Actions; !reflect.DeepEqual(a[0].Effects, a[1].Effects) {
		t.Errorf("got %#v", a[0].Effects)
	}
}

func TestRangesAreInferredFromPlaces(t *testing.T) {
	m := mustLoad(t, numbers+`
		action compared(a, b) { pre P(a) & b = Y & a != b }
		action assigned(n, o) { Age(o) := n }
		action equalRanges(n) { pre X = n & Q(n) }
		action passed(n)
		action own(n) { pre n = Y }
		fluent Q(n: 0..3)  init Q = {}
		next P(n) := does own(n)
		next Q(n) := does passed(n)`)
	checkWellFormed(t, m.Theory)
	var got []string
	for _, a := range m.Theory.Actions {
		got = append(got, seq.Map(a.Params, func(v *theory.Variable) string { return v.Sort.Name })...)
	}
	if got := strings.Join(got, " "); got != "Small -5..5 0..9 Object Small 0..3 -5..5" {
		t.Errorf("got sorts %s", got)
	}
}

func TestEqualInlineRangesAreOneSort(t *testing.T) {
	m := mustLoad(t, "param N = 2  fluent X: 0..2, Y: 0..N  init X = Y  property p: holds(exists n: 1..N. n = X)")
	must.Get(m.Sentence("exists n: 7..9. n = X"))(t)
	names := seq.Map(m.Theory.Sorts, func(s *theory.Sort) string { return s.Name })
	if got := strings.Join(names, " "); got != "Object 0..2 1..2" || m.Fluent("X").Value().Sort != m.Fluent("Y").Value().Sort {
		t.Errorf("got sorts %s", got)
	}
}

func TestSettingsReplaceParams(t *testing.T) {
	file := &source.File{Text: "param Area = Side * Side  param Side = 2  sort Cell = 1..Area"}
	th := must.Get(resolve.Theory(file, resolve.Setting{Name: "Side", Value: -3}))(t).Theory
	if !maps.Equal(th.Params, map[string]int{"Side": -3, "Area": 9}) || th.Sorts[1].Size() != 9 {
		t.Errorf("got %v, and %d cells", th.Params, th.Sorts[1].Size())
	}
	_, err := resolve.Theory(file, resolve.Setting{Name: "Side", Value: 0})
	checkOneError(t, err, "1..0 is empty")
	_, err = resolve.Theory(file, resolve.Setting{Name: "Sied", Value: 1})
	if checkOneError(t, err, "no param `Sied`"); !strings.Contains(errorsOf(t, err)[0].Hint, "`Side`") {
		t.Errorf("the hint is %q", errorsOf(t, err)[0].Hint)
	}
	if params := mustLoad(t, "action a").Theory.Params; params != nil {
		t.Errorf("got %v", params)
	}
}

func TestANameIsSensedAsARelationIfThereIsOne(t *testing.T) {
	m := mustLoad(t, numbers+`
		const Open  fluent Open  init Open
		action a(o) { senses Open  senses Few(1)  senses o  senses (X)  senses Size  senses Age(o)  senses abs(Y)  senses N }`)
	for i, s := range m.Theory.Actions[0].Senses {
		if isFormula := i < 2; (s.Formula != nil) != isFormula || (s.Term == nil) != isFormula {
			t.Errorf("%s is sensed as %#v", s.Text, s)
		}
	}
}

func TestQuestionsHaveTerms(t *testing.T) {
	m := mustLoad(t, numbers)
	if q := must.Get(m.Question("Age(#2) + 1 > X", nil))(t); len(q.Names) != 1 || q.Names[0].Index != 2 || q.Vars[0].Sort != q.Names[0].Sort {
		t.Errorf("got %+v", q)
	}
	_, err := m.Question("X = #1", nil)
	checkOneError(t, err, "a number is needed")
}
