package world

import (
	"slices"
	"testing"
)

func TestClimbingWithFunctions(t *testing.T) {
	const items = `sort Item
		fluent Age(x: Item): 0..1?
		init Age = {}
		`
	const seats = `fluent Age(s: 1..3): 0..1?, Clock: 0..1000000000
		init Age = {} & Clock = 0
		`
	for _, c := range []struct {
		text  string
		most  []int
		grows bool
	}{
		{items + "action add_one(x) { pre count(Age) < 2  Age(x) := 0 }  action age(x) { pre Age(x) = 0  Age(x) := 1 }", []int{2}, false},
		{items + "action add_one { either x { Age(x) := 0 } }", []int{7}, true},
		{seats + "action sit(s: 1..3) { Age(s + 1) := 0 }", []int{2, 1}, false},
		// The clock makes the graph too large to finish, but a function is full with one value at each place.
		{seats + "action sit(s: 1..3) { Age(s) := 0  Clock := Clock + 1 }", []int{3, 1}, false},
	} {
		p := compile(t, c.text)
		got, err := Climb(t.Context(), p, p.Theory.Fluents[0], 6, nil)
		if !slices.Equal(got.Most, c.most) || got.Grows != c.grows || got.Tight[0] == c.grows || (err != nil) != c.grows {
			t.Errorf("%s: most %v, tight %v, grows %v, %v", c.text, got.Most, got.Tight, got.Grows, err)
		}
	}
}
