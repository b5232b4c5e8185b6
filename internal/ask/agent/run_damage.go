package agent

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// placeOf returns a fact without its value, if it is a function's.
func placeOf(f theory.Fact) theory.Fact {
	if f.Fluent.IsFunction {
		f.Args = f.Args[:len(f.Args)-1]
	}
	return f
}

// isBelief reports whether no fact is given twice, and each world has one value of a function where it needs one and never two.
func isBelief(t *theory.Theory, b theory.Belief) bool {
	var unsure []theory.Fact // the places that the factors decide, which no two can share
	for _, factor := range b.Factors {
		own := map[string][]int{}
		for i, f := range factor.Facts {
			text := theory.Call(f.Fluent.Name, placeOf(f).Args)
			if slices.ContainsFunc(own[text], func(j int) bool { return factor.Facts[j].Equal(f) }) {
				return false
			} else if own[text] = append(own[text], i); len(own[text]) == 1 {
				unsure = append(unsure, placeOf(f))
			}
		}
		for _, values := range own {
			if f := factor.Facts[values[0]].Fluent; f.IsFunction {
				if least, most := trueFacts(factor, values); most > 1 || least == 0 && !f.IsPartial {
					return false
				}
			}
		}
	}
	return !slices.ContainsFunc(b.Worlds, func(w theory.World) bool { return !fills(t, append(seq.Map(w, placeOf), unsure...)) })
}

// trueFacts returns the least and the most of some facts of a factor, given in order, that are true together.
func trueFacts(f *theory.Factor, facts []int) (least, most int) {
	type bounds struct{ least, most int }
	below := make([]bounds, f.Root()+1)
	below[theory.Reject] = bounds{least: len(facts), most: -len(facts)}
	from := func(fact int, b theory.Branch) bounds { // a fact that is skipped is free
		first, _ := slices.BinarySearch(facts, fact)
		end, _ := slices.BinarySearch(facts, f.At(b).Fact)
		return bounds{least: below[b].least, most: below[b].most + end - first}
	}
	for i, d := range f.Decisions {
		low, high := from(d.Fact+1, d.IfFalse), from(d.Fact+1, d.IfTrue)
		if _, counts := slices.BinarySearch(facts, d.Fact); counts {
			high.least, high.most = high.least+1, high.most+1
		}
		below[theory.FirstDecision+theory.Branch(i)] = bounds{least: min(low.least, high.least), most: max(low.most, high.most)}
	}
	all := from(0, f.Root())
	return all.least, all.most
}

// fills reports whether some places are distinct, and include all those of each total function. It sorts them.
func fills(t *theory.Theory, places []theory.Fact) bool {
	slices.SortFunc(places, theory.Fact.Compare)
	counts := map[*theory.Fluent]int{}
	for i, f := range places {
		if counts[f.Fluent]++; i > 0 && places[i-1].Equal(f) {
			return false
		}
	}
	return !slices.ContainsFunc(t.Fluents, func(f *theory.Fluent) bool {
		if !f.IsFunction || f.IsPartial {
			return false
		}
		all := 1
		for _, param := range f.Params[:len(f.Params)-1] {
			all *= param.Sort.Size()
		}
		return counts[f] != all
	})
}
