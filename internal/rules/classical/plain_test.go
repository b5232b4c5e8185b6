package classical

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/rules/kb"
)

// alternative has 'T', 'F' or '-' for each formula.
type alternative string

func blank(b *kb.Base) alternative { return alternative(slices.Repeat([]byte{'-'}, len(b.Formulas))) }

var marks = map[bool]byte{true: 'T', false: 'F'}

func truth(op kb.Op, l, r bool) bool {
	return [...]bool{kb.True: true, kb.Not: !l, kb.And: l && r, kb.Or: l || r, kb.Implies: !l || r, kb.Iff: l == r}[op]
}

// plainSteps lists the steps from w, without overwrites, straight from the table of rules.
func plainSteps(b *kb.Base, w alternative) (steps []kb.Step) {
	add := func(rule string, premises, writes []kb.ID, rows ...[]bool) {
		rows = slices.DeleteFunc(rows, func(row []bool) bool {
			return w[writes[0]] == marks[!row[0]] || len(row) > 1 && w[writes[1]] == marks[!row[1]]
		})
		if len(rows) > 0 {
			steps = append(steps, kb.Step{Rule: rule, Premises: premises, Writes: writes, Outcomes: rows})
		}
	}
	for i, f := range b.Formulas {
		self := []kb.ID{kb.ID(i)}
		if slices.Contains(b.Known, self[0]) {
			add(kb.RuleRead, nil, self, []bool{true})
		}
		if w[i] == '-' {
			add(kb.RuleSplit, nil, self, []bool{true}, []bool{false})
		}
		if f.Op.IsConstant() {
			add(kb.RuleMake, nil, self, []bool{f.Op == kb.True})
			if w[i] == marks[f.Op == kb.False] {
				add(kb.RuleExC, self, []kb.ID{b.Goal}, []bool{true})
			}
		}
		if f.Left == kb.None {
			continue
		}
		if f.Op == kb.Not {
			if f.Right = f.Left; w[i] != '-' && w[i] == w[f.Left] {
				add(kb.RuleExC, []kb.ID{f.Left, self[0]}, []kb.ID{b.Goal}, []bool{true})
			}
		}
		operands := slices.Compact([]kb.ID{f.Left, f.Right})
		if w[f.Left] != '-' && w[f.Right] != '-' {
			add(kb.RuleMake, operands, self, []bool{truth(f.Op, w[f.Left] == 'T', w[f.Right] == 'T')})
		}
		var rows [][]bool
		for _, row := range [][]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
			if w[i] == marks[truth(f.Op, row[0], row[1])] && (len(operands) == 2 || row[0] == row[1]) {
				rows = append(rows, row[:len(operands)])
			}
		}
		add(kb.RuleElim, self, operands, rows...)
	}
	return steps
}

// results returns where a step leads, or nil if its overwrites are not allowed or not enough.
func results(w alternative, step kb.Step, cells int) (next []alternative) {
	for _, row := range step.Outcomes {
		v := []byte(w)
		for _, id := range step.Overwrites {
			if v[id] == '-' || slices.Contains(step.Writes, id) || len(step.Overwrites) > len(step.Writes) {
				return nil
			}
			v[id] = '-'
		}
		for i, id := range step.Writes {
			v[id] = marks[row[i]]
		}
		next = append(next, alternative(v))
		if len(slices.DeleteFunc(v, func(mark byte) bool { return mark == '-' })) > cells {
			return nil
		}
	}
	return next
}

// plainSizes finds the least size within each depth, by value iteration over all the reachable
// alternatives.
func plainSizes(b *kb.Base, cells int) (sizes []int) {
	all, number := []alternative{blank(b)}, map[alternative]int{blank(b): 0}
	var actions [][][]int
	for i := 0; i < len(all); i++ {
		w, choices := all[i], [][]kb.ID{nil}
		for x := range kb.ID(len(w)) {
			for y := range x + 1 {
				if w[x] != '-' && w[y] != '-' {
					choices = append(choices, slices.Compact([]kb.ID{x, y}))
				}
			}
		}
		actions = append(actions, nil)
		for _, step := range plainSteps(b, w) {
			for _, step.Overwrites = range choices {
				var action []int
				for _, v := range results(w, step, cells) {
					if _, seen := number[v]; !seen {
						number[v], all = len(all), append(all, v)
					}
					action = append(action, number[v])
				}
				if action != nil {
					actions[i] = append(actions[i], action)
				}
			}
		}
	}
	size := make([]int, len(all))
	for i, w := range all {
		if w[b.Goal] != 'T' {
			size[i] = infinite
		}
	}
	for {
		sizes = append(sizes, size[0])
		deeper := slices.Clone(size)
		for i := range all {
			for _, action := range actions[i] {
				sum := 1
				for _, j := range action {
					sum += size[j]
				}
				deeper[i] = min(deeper[i], sum)
			}
		}
		if slices.Equal(deeper, size) {
			return sizes
		}
		size = deeper
	}
}

func plainCosts(b *kb.Base, cells int) costs {
	sizes := plainSizes(b, cells)
	if depth := slices.IndexFunc(sizes, func(size int) bool { return size < infinite }); depth >= 0 {
		return costs{depth, slices.Min(sizes)}
	}
	return costs{infinite, infinite}
}

// valid checks a derivation step by step.
func valid(b *kb.Base, w alternative, d kb.Derivation, cells int) bool {
	for i, step := range d {
		next := results(w, step, cells)
		if next == nil || !slices.ContainsFunc(plainSteps(b, w), func(s kb.Step) bool {
			return s.Rule == step.Rule && slices.Equal(s.Premises, step.Premises) && slices.Equal(s.Writes, step.Writes) &&
				slices.EqualFunc(s.Outcomes, step.Outcomes, slices.Equal)
		}) {
			return false
		}
		if w = next[0]; len(next) > 1 {
			return i == len(d)-1 && slices.EqualFunc(next, step.Cases, func(v alternative, c kb.Derivation) bool {
				return valid(b, v, c, cells)
			})
		}
	}
	return w[b.Goal] == 'T'
}

// refutes reports whether values of the atoms make K true and the goal false.
func refutes(b *kb.Base, atom func(kb.ID) bool) bool {
	values := make([]bool, len(b.Formulas))
	for i, f := range b.Formulas {
		if f.Op == kb.Atom {
			values[i] = atom(kb.ID(i))
		} else {
			values[i] = truth(f.Op, f.Left != kb.None && values[f.Left], f.Right != kb.None && values[f.Right])
		}
	}
	return !values[b.Goal] && !slices.ContainsFunc(b.Known, func(id kb.ID) bool { return !values[id] })
}

// follows goes through the truth table of a random base, whose atoms come first.
func follows(b *kb.Base, atoms int) bool {
	for row := range 1 << atoms {
		if refutes(b, func(id kb.ID) bool { return row>>id&1 == 1 }) {
			return false
		}
	}
	return true
}

// randomBase grows formulas from the atoms and, at times, the constants. Those that are in no other are K, or the goal.
func randomBase(random *rand.Rand, atoms, formulas int) *kb.Base {
	var table kb.Builder
	for i := range atoms {
		table.Atom(string(rune('A' + i)))
	}
	for _, value := range []bool{false, true} {
		if len(table.Formulas) < formulas && random.IntN(4) == 0 {
			table.Constant(value)
		}
	}
	used := make([]bool, formulas)
	operand := func() kb.ID {
		id := random.IntN(len(table.Formulas))
		if used[id] {
			id = random.IntN(atoms)
		}
		used[id] = true
		return kb.ID(id)
	}
	for len(table.Formulas) < formulas {
		if op := kb.Not + kb.Op(random.IntN(5)); op == kb.Not {
			table.Compound(op, operand(), kb.None)
		} else {
			table.Compound(op, operand(), operand())
		}
	}
	b := &kb.Base{Formulas: table.Formulas, Goal: kb.ID(max(random.IntN(formulas), random.IntN(formulas))), Classical: true}
	if falsum := slices.IndexFunc(b.Formulas, func(f kb.Formula) bool { return f.Op == kb.False }); falsum >= 0 && random.IntN(2) == 0 {
		b.Goal = kb.ID(falsum)
	}
	for id := range kb.ID(formulas) {
		if id != b.Goal && !used[id] || random.IntN(4*formulas) == 0 {
			b.Known = append(b.Known, id)
		}
	}
	return b
}

func cost(d kb.Derivation, m kb.Measure) int {
	if d == nil {
		return infinite
	}
	return costs{d.Depth(), d.Size()}[m]
}

// checkHonest fails unless the answer is valid and its bounds enclose the optimum.
func checkHonest(t *testing.T, b *kb.Base, a kb.Answer, m kb.Measure, optimum int) {
	t.Helper()
	if a.Derivation != nil && !valid(b, blank(b), a.Derivation, a.Cells) {
		t.Fatalf("%+v: invalid derivation %+v", b, a)
	}
	if a.AtLeast > optimum || optimum < infinite && (a.Impossible || a.CellsAtLeast > a.Cells) {
		t.Fatalf("%+v: measure %d has optimum %d, but got %+v", b, m, optimum, a)
	}
}

func checkOptimal(t *testing.T, b *kb.Base, a kb.Answer, m kb.Measure, optimum int) {
	t.Helper()
	checkHonest(t, b, a, m, optimum)
	if cost(a.Derivation, m) != optimum || a.Impossible != (optimum == infinite) || !a.Impossible && a.AtLeast != optimum {
		t.Fatalf("%+v: measure %d has optimum %d, but got %d in %+v", b, m, optimum, cost(a.Derivation, m), a)
	}
}
