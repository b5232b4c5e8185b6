package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
)

// choices numbers those of an action. The options of a pick exclude each other, so the choices inside them share
// numbers; otherwise the outcomes would be exponential in the options.
type choices struct {
	spare []int  // used by earlier options of the picks around, and not yet by the present ones
	used  *[]int // by the options of the innermost pick, if there is one
}

func (c *choices) newChoice(a *task.Action, branches int) int {
	choice := len(a.Choices)
	if i := slices.IndexFunc(c.spare, func(spare int) bool { return a.Choices[spare] == branches }); i >= 0 {
		choice = c.spare[i]
		c.spare = slices.Delete(c.spare, i, i+1)
	} else {
		a.Choices = append(a.Choices, branches)
	}
	c.use(choice)
	return choice
}

func (c *choices) use(choice int) {
	if c.used != nil && !slices.Contains(*c.used, choice) {
		*c.used = append(*c.used, choice)
	}
}

// sharing runs the join of a pick, which must call release after each option.
func (c *choices) sharing(join func()) {
	var own []int
	outer := c.used
	c.used = &own
	join()
	c.spare, c.used = slices.DeleteFunc(c.spare, func(spare int) bool { return slices.Contains(own, spare) }), outer
	for _, choice := range own {
		c.use(choice)
	}
}

func (c *choices) release() {
	c.spare = append(slices.DeleteFunc(c.spare, func(spare int) bool { return slices.Contains(*c.used, spare) }), *c.used...)
}
