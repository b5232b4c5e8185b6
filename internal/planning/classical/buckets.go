package classical

// buckets is a priority queue for small keys, first in and first out among equals.
type buckets[T any] struct {
	byKey [][]T
	least int
	size  int
}

func (b *buckets[T]) push(key int, item T) {
	if key >= len(b.byKey) {
		b.byKey = append(b.byKey, make([][]T, key+1-len(b.byKey))...)
	}
	b.byKey[key] = append(b.byKey[key], item)
	b.least, b.size = min(b.least, key), b.size+1
}

// top returns the first item, which must exist.
func (b *buckets[T]) top() *T {
	for len(b.byKey[b.least]) == 0 {
		b.least++
	}
	return &b.byKey[b.least][0]
}

func (b *buckets[T]) pop() T {
	item := *b.top()
	b.byKey[b.least], b.size = b.byKey[b.least][1:], b.size-1
	return item
}
