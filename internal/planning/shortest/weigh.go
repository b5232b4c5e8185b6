package shortest

import (
	"math"
	"slices"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

const (
	maxCells  = 8_000_000     // of the tableau
	maxEffort = 1_000_000_000 // in cells updated
	tolerance = 1e-7
	maxWeight = 1e4 // keeps the error of a weighted sum small
)

// weigh partitions the cost of each action among the constraints, for the best bound on one belief, and returns
// those with a share, weighted. Rounding can weaken the bound but not break it, as the weights are scaled to fit
// at the end.
func weigh(m *meter.Meter, constraints []constraint, b belief, prices []int) ([]constraint, error) {
	actions := len(prices)
	// No coefficient of a free action is positive, so any weights suit it.
	share := func(s term) float64 { return float64(s.coefficient) / float64(max(1, prices[s.action])) }
	constraints = constraints[max(0, len(constraints)-maxCells/(actions+1)):]
	n := len(constraints)
	t := make(tableau, actions+1)
	for i := range t {
		t[i] = make([]float64, n+1)
		t[i][n] = 1
	}
	for j, d := range constraints {
		t[actions][j] = -float64(d.need(b))
		for _, s := range d.terms {
			t[s.action][j] = share(s)
		}
	}
	weights, err := t.maximize(m)
	if err != nil {
		return nil, err
	}
	var weighted []constraint
	loads := make([]float64, actions+1)
	loads[actions] = 1
	for j, d := range constraints {
		if d.weight = weights[j]; d.weight > tolerance && d.weight < maxWeight {
			weighted = append(weighted, d)
			for _, s := range d.terms {
				loads[s.action] += d.weight * share(s)
			}
		}
	}
	heaviest := slices.Max(loads)
	for i := range weighted {
		weighted[i].weight /= heaviest
	}
	return weighted, nil
}

// tableau is a linear program over x ≥ 0. Each row a, b says a·x ≤ b, with b ≥ 0; the last is the
// objective, negated.
type tableau [][]float64

// maximize runs the simplex method from x = 0, and returns where it is when it ends or has run too long.
func (t tableau) maximize(m *meter.Meter) ([]float64, error) {
	rows, n := len(t)-1, len(t[0])-1
	names := seq.Range(0, n+rows) // of the variables of the columns, then of the rows; those from n on are slack
	for i := range rows {
		t[i][n] += tolerance * math.Mod(float64(i)*math.Phi, 1) // breaks ties, on which the method can stall
	}
	for effort := 0; effort < maxEffort && n > 0; {
		least := slices.Min(t[rows][:n])
		column, row := slices.Index(t[rows], least), -1
		if !(least < -tolerance) {
			break
		}
		for i, r := range t[:rows] {
			if r[column] > tolerance && (row < 0 || r[n]/r[column] < t[row][n]/t[row][column]) {
				row = i
			}
		}
		if row < 0 {
			break
		}
		cells := t.pivot(row, column)
		names[column], names[n+row] = names[n+row], names[column]
		effort += cells
		if !m.Spend(cells / 16) {
			return nil, m.Err()
		}
	}
	x := make([]float64, n)
	for i, name := range names[n:] {
		if name < n {
			x[name] = t[i][n]
		}
	}
	return x, nil
}

// pivot swaps the variables of a row and a column, and returns how many cells that took.
func (t tableau) pivot(row, column int) (cells int) {
	source, scale := t[row], t[row][column]
	source[column] = 1
	for j := range source {
		source[j] /= scale
	}
	for i, r := range t {
		if factor := r[column]; i != row && factor != 0 {
			r[column] = 0
			for j, value := range source {
				r[j] -= factor * value
			}
			cells += len(r)
		}
	}
	return cells + len(t) + len(source)
}
