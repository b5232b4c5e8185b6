package bdd

import "slices"

// Var is a variable: any even number from 2, or the Next of one.
type Var int32

// Next stands for a variable after a step. The two are always neighbours in the order.
func (v Var) Next() Var { return v | 1 }

// level grows towards the root.
func (d *Diagrams) level(v Var) int32 { return 2*d.ranks[v/2] + int32(v&1) }

// IsPlaced reports whether a variable is in the order.
func (d *Diagrams) IsPlaced(v Var) bool { return int(v/2) < len(d.ranks) && d.ranks[v/2] > 0 }

// Place adds to the order those of some related variables that it lacks, each just above the one before it in the list,
// as in Fujii, Ootomo and Hori, "Interleaving based variable ordering methods for ordered binary decision diagrams"
// (ICCAD 1993). That changes no diagram.
func (d *Diagrams) Place(related []Var) {
	anchor := Var(0)
	if first := slices.IndexFunc(related, d.IsPlaced); first >= 0 {
		anchor = related[first]
	} else if len(d.order) > 0 {
		anchor = d.order[len(d.order)-1]
	}
	for _, v := range related {
		d.ranks = append(d.ranks, make([]int32, max(0, int(v/2)+1-len(d.ranks)))...)
		if !d.IsPlaced(v) {
			d.order = slices.Insert(d.order, int(d.ranks[anchor/2]), v)
			d.rank(int(d.ranks[anchor/2]))
		}
		anchor = v
	}
}

// Retire takes out of the order some variables that will not be met again.
func (d *Diagrams) Retire(isRetired func(Var) bool) {
	d.order = slices.DeleteFunc(d.order, isRetired)
	d.rank(0)
}

// rank numbers the order from 1, given that it is right below some place.
func (d *Diagrams) rank(from int) {
	for i := from; i < len(d.order); i++ {
		d.ranks[d.order[i]/2] = int32(i + 1)
	}
}
