package describe

import (
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// Threads says where each thread is in what is left of a program. Once those of a parallel have all run out, it is the
// thread around them that has a place.
func Threads(left theory.Command) []result.Thread { return threadsOf("", left) }

func threadsOf(name string, left theory.Command) (threads []result.Thread) {
	if pending, ok := left.(theory.Sequence); ok && len(pending) > 0 {
		if p, ok := pending[0].(*theory.Parallel); ok && len(nextLines(p)) > 0 {
			for i, thread := range p.Threads {
				threads = append(threads, threadsOf(innerName(name, p, i), thread)...)
			}
			return threads
		}
	}
	lines := nextLines(left)
	slices.Sort(lines)
	return []result.Thread{{Name: name, Lines: slices.Compact(lines)}}
}

func innerName(outer string, p *theory.Parallel, thread int) string {
	if outer != "" {
		outer += ", "
	}
	if p.Members != nil {
		return outer + p.Members[thread]
	}
	return outer + strconv.Itoa(thread+1)
}

// nextLines returns those of the commands with which c can begin.
func nextLines(c theory.Command) (lines []int) {
	var branches []theory.Command
	switch c := c.(type) {
	case *theory.Do:
		return []int{c.Line}
	case *theory.Test:
		return []int{c.Line}
	case theory.Sequence:
		for _, part := range c {
			if len(lines) > 0 && isBar(part) {
				break
			}
			first := nextLines(part)
			lines = append(lines, first...)
			if _, isOptional := part.(*theory.Repeat); !isOptional && len(first) > 0 {
				break
			}
		}
	case theory.Choose:
		branches = c
	case *theory.Parallel:
		branches = c.Threads
	case *theory.Pick:
		return nextLines(c.Body)
	case *theory.Repeat:
		return nextLines(c.Body)
	}
	for _, branch := range branches {
		lines = append(lines, nextLines(branch)...)
	}
	return lines
}

// isBar reports whether a command is `test false`, which keeps a loop from ending.
func isBar(c theory.Command) bool {
	test, ok := c.(*theory.Test)
	if !ok {
		return false
	}
	is, ok := test.Cond.(theory.Known)
	return ok && is.Formula == theory.Bool(false)
}
