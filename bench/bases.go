package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// chain is a0, a0 -> a1, a1 -> a2 and so on.
func chain(rules int) string {
	var text strings.Builder
	fmt.Fprintln(&text, "a0")
	for i := range rules {
		fmt.Fprintf(&text, "a%d -> a%d\n", i, i+1)
	}
	fmt.Fprintf(&text, "goal a%d\n", rules)
	return text.String()
}

// tree derives each node of a binary tree from its two children.
func tree(height int) string {
	var text strings.Builder
	for i := 1; i < 2<<height; i++ {
		if i < 1<<height {
			fmt.Fprintf(&text, "t%d & t%d -> ", 2*i, 2*i+1)
		}
		fmt.Fprintf(&text, "t%d\n", i)
	}
	fmt.Fprintln(&text, "goal t1")
	return text.String()
}

// pyramid derives each stone from the two that it rests on, which it shares with its neighbours.
func pyramid(height int) string {
	var text strings.Builder
	for row := 0; row <= height; row++ {
		for i := 0; i <= height-row; i++ {
			if row > 0 {
				fmt.Fprintf(&text, "p%d_%d & p%d_%d -> ", row-1, i, row-1, i+1)
			}
			fmt.Fprintf(&text, "p%d_%d\n", row, i)
		}
	}
	fmt.Fprintf(&text, "goal p%d_0\n", height)
	return text.String()
}

// layers gives each atom several rules, each on two random atoms of the layer below.
func layers(count, width, ways int, seed uint64) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range width {
		fmt.Fprintf(&text, "d0_%d\n", i)
	}
	for layer := 1; layer <= count; layer++ {
		for i := range width * ways {
			pair := random.Perm(width)
			fmt.Fprintf(&text, "d%d_%d & d%d_%d -> d%d_%d\n", layer-1, min(pair[0], pair[1]), layer-1, max(pair[0], pair[1]), layer, i/ways)
		}
	}
	fmt.Fprintf(&text, "goal d%d_0\n", count)
	return text.String()
}
