// Package seq has what package slices lacks.
package seq

import "slices"

// Map returns f of each item. The result is nil if there are none.
func Map[T, U any](items []T, f func(T) U) []U {
	if len(items) == 0 {
		return nil
	}
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Range returns the integers from first up to, but not including, end.
func Range[N ~int | ~int32 | ~uint32](first, end N) []N {
	numbers := make([]N, end-first)
	for i := range numbers {
		numbers[i] = first + N(i)
	}
	return numbers
}

// Merge returns the items of two sorted lists in order. It is fastest if the first is short.
func Merge[S ~[]T, T any](few, many S, compare func(T, T) int) S {
	merged := make(S, 0, len(few)+len(many))
	for _, item := range few {
		before, _ := slices.BinarySearchFunc(many, item, compare)
		merged, many = append(append(merged, many[:before]...), item), many[before:]
	}
	return append(merged, many...)
}
