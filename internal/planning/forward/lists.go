package forward

// Lists holds many short lists of numbers in one array. The zero value has none.
type Lists struct {
	bounds []int32
	items  []int32
}

// Len returns the number of lists.
func (l *Lists) Len() int { return max(0, len(l.bounds)-1) }

// Size returns the number of items in all the lists.
func (l *Lists) Size() int { return len(l.items) }

// At returns one list.
func (l *Lists) At(i int32) []int32 { return l.items[l.bounds[i]:l.bounds[i+1]] }

// Append adds a copy of a list.
func (l *Lists) Append(items []int32) {
	if l.bounds == nil {
		l.bounds = []int32{0}
	}
	l.items = append(l.items, items...)
	l.bounds = append(l.bounds, int32(len(l.items)))
}

// Inverse returns, for each number below n, the lists that have it.
func (l *Lists) Inverse(n int) Lists {
	bounds, items := make([]int32, n+2), make([]int32, len(l.items))
	for _, item := range l.items {
		bounds[item+2]++
	}
	for i := range n {
		bounds[i+2] += bounds[i+1]
	}
	for i := range int32(l.Len()) {
		for _, item := range l.At(i) {
			items[bounds[item+1]] = i
			bounds[item+1]++
		}
	}
	return Lists{bounds: bounds[:n+1], items: items}
}
