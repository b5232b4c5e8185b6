package derive

// Known is what a caller knows of a goal already, as from a solver for more inferences or for fewer.
type Known struct {
	// Attained holds derivations that the caller has. Only better ones are looked for, so an answer may have no
	// derivation: then one of these is the best so far.
	Attained []Point
	// AtLeast holds lower bounds on the steps in so many cells. These and CellsAtLeast must be true.
	AtLeast      []Point
	CellsAtLeast int
}

// Point is a number of steps in a number of cells. For unlimited memory, Cells is math.MaxInt.
type Point struct{ Cells, Steps int }

// learn takes in what is known. No derivation has use for more cells than there are formulas.
func (p *problem) learn(known Known, formulas int) {
	for _, a := range known.Attained {
		p.found = p.found.with(&recipe{steps: a.Steps, cells: min(a.Cells, formulas)})
	}
	for _, bound := range known.AtLeast {
		cells := bound.Cells
		if cells >= formulas {
			cells = unlimited
		}
		p.stepsAtLeast[cells] = max(p.stepsAtLeast[cells], bound.Steps)
	}
	p.cellsAtLeast = max(p.cellsAtLeast, known.CellsAtLeast)
}

// isCallers reports whether a recipe only stands for a derivation in Known.Attained.
func (r *recipe) isCallers() bool { return r.last == nil && r.parts == nil }
