package describe

import (
	"cmp"
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// Threads says where each thread is in what is left of a program. Once those of a parallel may all end, the
// thread around them has a place.
func Threads(left theory.Command) []result.Thread { return threadsOf("", left) }

func threadsOf(name string, left theory.Command) (threads []result.Thread) {
	if pending, ok := left.(theory.Sequence); ok && len(pending) > 0 {
		if p, ok := pending[0].(*theory.Parallel); ok {
			if inner, isOptional := next(p); len(inner) > 0 {
				for i, thread := range p.Threads {
					threads = append(threads, threadsOf(innerName(name, p, i), thread)...)
				}
				if after, _ := next(pending[1:]); isOptional && len(after) > 0 {
					threads = append(threads, threadAt(name, after))
				}
				return threads
			}
		}
	}
	commands, _ := next(left)
	return []result.Thread{threadAt(name, commands)}
}

func threadAt(name string, commands []result.Command) result.Thread {
	slices.SortFunc(commands, func(a, b result.Command) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Text, b.Text)) })
	return result.Thread{Name: name, Next: slices.Compact(commands)}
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

// next returns the commands with which c can begin, and whether it can end with none.
func next(c theory.Command) (commands []result.Command, isOptional bool) {
	include := func(part theory.Command) bool {
		first, isOptional := next(part)
		commands = append(commands, first...)
		return isOptional
	}
	switch c := c.(type) {
	case *theory.Do:
		commands = []result.Command{{Line: c.Line, Text: "do " + c.Text}}
	case *theory.Test:
		commands = []result.Command{{Line: c.Line, Text: testText(c)}}
	case theory.Sequence:
		isOptional = !slices.ContainsFunc(c, func(part theory.Command) bool { return len(commands) > 0 && isBar(part) || !include(part) })
	case theory.Choose:
		for _, branch := range c {
			isOptional = include(branch) || isOptional
		}
	case *theory.Parallel:
		isOptional = true
		for _, thread := range c.Threads {
			isOptional = include(thread) && isOptional
		}
	case *theory.Pick:
		isOptional = include(c.Body)
	case *theory.Repeat:
		include(c.Body)
		isOptional = true
	}
	return commands, isOptional
}

// testText is the same for both arms of an if or a while.
func testText(test *theory.Test) string {
	cond := test.Cond
	for unless, ok := cond.(theory.Unless); ok; unless, ok = cond.(theory.Unless) {
		cond = unless.Cond
	}
	if test.Callee != "" {
		return "do " + test.Callee
	} else if is, ok := cond.(theory.Known); ok && is.Possible {
		return "test of possible(" + is.Text + ")"
	} else if ok && is.Text != "" {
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
