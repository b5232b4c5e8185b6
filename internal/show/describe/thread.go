package describe

import (
	"cmp"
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
		if p, ok := pending[0].(*theory.Parallel); ok && len(next(p)) > 0 {
			for i, thread := range p.Threads {
				threads = append(threads, threadsOf(innerName(name, p, i), thread)...)
			}
			return threads
		}
	}
	commands := next(left)
	slices.SortFunc(commands, func(a, b result.Command) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text)) })
	return []result.Thread{{Name: name, Next: slices.Compact(commands)}}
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

// next returns the commands with which c can begin.
func next(c theory.Command) (commands []result.Command) {
	var branches []theory.Command
	switch c := c.(type) {
	case *theory.Do:
		return []result.Command{{Line: c.Line, Text: "do " + c.Text}}
	case *theory.Test:
		return []result.Command{{Line: c.Line, Text: testText(c)}}
	case theory.Sequence:
		for _, part := range c {
			if len(commands) > 0 && isBar(part) {
				break
			}
			first := next(part)
			commands = append(commands, first...)
			if _, isOptional := part.(*theory.Repeat); !isOptional && len(first) > 0 {
				break
			}
		}
	case theory.Choose:
		branches = c
	case *theory.Parallel:
		branches = c.Threads
	case *theory.Pick:
		return next(c.Body)
	case *theory.Repeat:
		return next(c.Body)
	}
	for _, branch := range branches {
		commands = append(commands, next(branch)...)
	}
	return commands
}

// testText is the same for both arms of an if or a while.
func testText(test *theory.Test) string {
	cond := test.Cond
	if unless, ok := cond.(theory.Unless); ok {
		cond = unless.Cond
	}
	if test.Callee != "" {
		return "do " + test.Callee
	} else if is, ok := cond.(theory.Known); ok && is.Text != "" {
		return "test of " + is.Text
	}
	return "a test"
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
