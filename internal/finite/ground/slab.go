package ground

// slab cuts many short lists out of few allocations.
type slab[T any] struct {
	free []T
	size int // of the last allocation
}

const maxSlab = 1 << 10

func (s *slab[T]) clone(list []T) []T {
	if len(list) == 0 {
		return nil
	} else if len(list) > len(s.free) {
		s.size = min(2*s.size+8, maxSlab)
		s.free = make([]T, max(len(list), s.size))
	}
	cut := s.free[:len(list):len(list)]
	s.free = s.free[copy(cut, list):]
	return cut
}
