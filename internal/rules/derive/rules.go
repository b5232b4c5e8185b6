package derive

import (
	"slices"

	"ken.example/ken/internal/rules/kb"
)

// lists holds a list for each of a range of keys, as compressed sparse rows.
type lists[T any] struct {
	start []int32
	items []T
}

// group is a counting sort of pairs by their keys. It calls pairs twice.
func group[T any](keys int, pairs func(add func(key int32, item T))) lists[T] {
	start := make([]int32, keys+2)
	pairs(func(key int32, _ T) { start[key+2]++ })
	for key := range keys {
		start[key+2] += start[key+1]
	}
	items := make([]T, start[keys+1])
	pairs(func(key int32, item T) {
		items[start[key+1]] = item
		start[key+1]++
	})
	return lists[T]{start: start, items: items}
}

func (l lists[T]) of(key int32) []T { return l.items[l.start[key]:l.start[key+1]] }

// rules holds the inferences that are worth using: those that can fire before the goal is derived, do not assume
// their conclusion, and do not conclude a formula that could be read instead.
type rules struct {
	formulas     int
	goal         kb.ID
	byConclusion lists[*kb.Inference]
}

func (r *rules) ways(f kb.ID) []*kb.Inference { return r.byConclusion.of(int32(f)) }

func newRules(formulas int, inferences []kb.Inference, goal kb.ID) *rules {
	users := group(formulas, func(add func(int32, int32)) {
		for i := range inferences {
			for _, p := range inferences[i].Premises {
				add(int32(p), int32(i))
			}
		}
	})
	missing := make([]int32, len(inferences))
	read, follows := make([]*kb.Inference, formulas), make([]bool, formulas)
	queue := make([]kb.ID, 0, formulas)
	conclude := func(f kb.ID) {
		if !follows[f] && f != goal {
			queue = append(queue, f)
		}
		follows[f] = true
	}
	for i := range inferences {
		in := &inferences[i]
		missing[i] = int32(len(in.Premises))
		if missing[i] == 0 && !follows[in.Conclusion] {
			read[in.Conclusion] = in
			conclude(in.Conclusion)
		}
	}
	for next := 0; next < len(queue); next++ {
		for _, i := range users.of(int32(queue[next])) {
			if missing[i]--; missing[i] == 0 {
				conclude(inferences[i].Conclusion)
			}
		}
	}
	byConclusion := group(formulas, func(add func(int32, *kb.Inference)) {
		for i := range inferences {
			in := &inferences[i]
			f := in.Conclusion
			if read[f] == in || read[f] == nil && missing[i] == 0 && !slices.Contains(in.Premises, f) {
				add(int32(f), in)
			}
		}
	})
	return &rules{formulas: formulas, goal: goal, byConclusion: byConclusion}
}
