package perfect_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
)

func TestOracleAgreesWithTheWholeModel(t *testing.T) {
	for seed := range uint64(600) {
		p := randomrules.Generate(seed, randomrules.Options{})
		model := must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t)
		var questions []ruleset.Atom
		for i := range uint64(10) {
			a := p.Goal(seed + i)
			if len(a.Args) > 0 && i%3 == 0 {
				a.Args[int(i)%len(a.Args)] = ruleset.Unbound
			}
			questions = append(questions, a, model.Facts[max(0, len(model.Facts)-1-int(i))])
		}
		shared := perfect.NewOracle(&p.Program, 1<<24)
		for _, a := range questions {
			for _, oracle := range []*perfect.Oracle{shared, perfect.NewOracle(&p.Program, 1<<24)} {
				if got := must.Get(oracle.Follows(t.Context(), a))(t); got != model.Follows(a) {
					t.Fatalf("seed %d: the oracle says %t of %s\n%s", seed, got, p.Spell(a), p.Text())
				}
			}
		}
	}
}

// program has the relations n and m, both of one number.
type program struct{ ruleset.Program }

const n, m = 0, 1

var x, y = ruleset.Variable(0), ruleset.Variable(1)

func newProgram() *program {
	return &program{Program: ruleset.Program{Relations: []ruleset.Relation{{Name: "n"}, {Name: "m", Stratum: 1}}, Constants: &ruleset.Constants{}}}
}

func (p *program) number(n int64) ruleset.Term {
	return p.Constants.Term(ruleset.Constant{IsNumber: true, Number: n})
}

func atom(relation int, t ruleset.Term) ruleset.Atom {
	return ruleset.Atom{Relation: relation, Args: []ruleset.Term{t}}
}

// addRule adds `head(y) :- n(x), y = x op operand.`
func (p *program) addRule(head int, op ruleset.Operator, operand int64) {
	value := ruleset.Expr{Operator: op, Operands: []ruleset.Expr{{Term: x}, {Term: p.number(operand)}}}
	p.Rules = append(p.Rules, ruleset.Rule{
		Head: atom(head, y), Body: []ruleset.Atom{atom(n, x)}, Variables: 2,
		Comparisons: []ruleset.Comparison{{Order: ruleset.Equal, Left: ruleset.Expr{Term: y}, Right: value}},
	})
}

func TestArithmeticIsExact(t *testing.T) {
	const none, overflow = "", "overflow"
	for _, c := range []struct {
		left  int64
		op    ruleset.Operator
		right int64
		want  string
	}{
		{-7, ruleset.Divide, 2, "m(-3)"}, {-7, ruleset.Remainder, 2, "m(-1)"}, {1, ruleset.Divide, 0, none}, {1, ruleset.Remainder, 0, none},
		{math.MinInt64, ruleset.Divide, -1, overflow}, {math.MaxInt64, ruleset.Add, 1, overflow}, {1 << 32, ruleset.Multiply, 1 << 31, overflow},
		{-2, ruleset.Power, 63, "m(-9223372036854775808)"}, {2, ruleset.Power, math.MaxInt64, overflow}, {0, ruleset.Power, 0, "m(1)"},
		{-1, ruleset.Power, -3, "m(-1)"}, {2, ruleset.Power, -1, "m(0)"}, {0, ruleset.Power, -1, none},
		{1, ruleset.ShiftLeft, 63, overflow}, {-5, ruleset.ShiftRight, 1, "m(-3)"}, {1, ruleset.ShiftLeft, -1, none},
		{-2, ruleset.BitAnd, 7, "m(6)"}, {2, ruleset.Xor, 3, "m(0)"}, {2, ruleset.Min, -3, "m(-3)"},
	} {
		p := newProgram()
		p.Facts = append(p.Facts, atom(n, p.number(c.left)))
		p.addRule(m, c.op, c.right)
		got := none
		if model, err := perfect.Evaluate(t.Context(), &p.Program, 100); errors.Is(err, perfect.ErrOverflow) {
			got = overflow
		} else if i := slices.IndexFunc(must.Get(model, err)(t).Facts, func(a ruleset.Atom) bool { return a.Relation == m }); i >= 0 {
			got = p.Spell(model.Facts[i])
		}
		if got != c.want {
			t.Errorf("%d %s %d gives %q, want %q", c.left, c.op, c.right, got, c.want)
		}
	}
}

func TestAnInfiniteModelShowsWhatFollowsButNotWhatDoesNot(t *testing.T) {
	p := newProgram()
	p.Facts = append(p.Facts, atom(n, p.number(0)))
	p.addRule(n, ruleset.Add, 2)
	oracle := perfect.NewOracle(&p.Program, 10_000)
	if !must.Get(oracle.Follows(t.Context(), atom(n, p.number(100))))(t) {
		t.Error("n(100) does not follow")
	}
	if _, err := oracle.Follows(t.Context(), atom(n, p.number(3))); !errors.Is(err, perfect.ErrWork) {
		t.Errorf("n(3) ends with %v", err)
	}
}
