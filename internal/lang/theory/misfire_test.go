package theory_test

import (
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/testtheory"
)

const numbers = `
	sort Seat = 0..4
	sort Item
	fluent X: 0..1000000, Y: 0..100, Z: 0..100, Age(s: Seat): 0..3, Best: Seat?, Slot(i: Item): Seat?, Taken(s: Seat), Flag
	init X = 0 & Y = 0 & Z = 0 & Best = none & Slot = {} & Taken = {} & !Flag & forall s. Age(s) = 0
	action act(a: Seat, b: Seat, i: Item) { `

func TestGuardsRuleMisfiresOut(t *testing.T) {
	for body, mayMisfire := range map[string]bool{
		"X := X + 1":                                                   true,
		"pre X < 1000000  X := X + 1":                                  false,
		"pre X <= 1000000  X := X + 1":                                 true,
		"pre X != 0  X := X - 1":                                       false,
		"when X = 0 { X := 5 } else { X := X - 1 }":                    false,
		"pre Y >= Z  Y := Y - Z":                                       false,
		"pre Y + Z <= 100  Y := Y + Z":                                 false,
		"Y := Y - min(Y, Z)":                                           false,
		"Y := Y / Z":                                                   true,
		"pre Z > 0  Y := Y / Z":                                        false,
		"add Taken(Best)":                                              true,
		"del Taken(Best)":                                              false,
		"Best := Slot(i)":                                              false,
		"pre Slot(i) != none  add Taken(Slot(i))":                      false,
		"pre Slot(i) = a  add Taken(Slot(i))":                          false,
		"pre Best < 4  add Taken(Best + 1)":                            false,
		"pre !(Best >= 4)  add Taken(Best + 1)":                        true,
		"pre Age(a + 1) = 0  Age(a + 1) := 1":                          false,
		"pre count(Taken) < 3  Age(a) := count(Taken) + 1":             false,
		"X := count(Slot) + 1":                                         true,
		"X := count(Slot) * count(Slot) / 100000":                      true,
		"X := 5 / (count(Slot) - 100000) + 5":                          true,
		"X := sum(j. Slot(j))":                                         true,
		"pre sum(j. 99 * Slot(j)) < 9  X := sum(j. 99 * Slot(j)) + 1":  false,
		"X := min(count(Slot), 9)":                                     false,
		"pre count(Slot) < 9  X := count(Slot) * count(Slot)":          false,
		"Age(a) := 0  Age(b) := 1":                                     true,
		"pre a != b  Age(a) := 0  Age(b) := 1":                         false,
		"pre Taken(a) & !Taken(b)  Age(a) := 0  Age(b) := 1":           false,
		"Age(a) := Age(b)  Age(b) := Age(a)":                           false,
		"Age(a) := 0  Age((a + 1) % 5) := 1":                           false,
		"Best := none  Best := a":                                      true,
		"when Flag { Y := 1 }  when !Flag { Y := 2 }":                  false,
		"either { Y := 1 } or { Y := 2 }":                              false,
		"either s: Seat { Best := s }":                                 false,
		"forall s: Seat where Taken(s) { Best := s }":                  true,
		"forall s: Seat where Taken(s) { Best := a }":                  false,
		"forall s: Seat where s > 0 { Age(s - 1) := Age(s) }":          false,
		"forall s: Seat { either { Age(s) := 1 } or { Age(s) := 2 } }": false,
		"forall s: Seat { either { Age(a) := 1 } or { Age(a) := 2 } }": true,
	} {
		th := testtheory.Parse(t, numbers+body+" }")
		if got := theory.Misfire(th.Actions[0]) != theory.Bool(false); got != mayMisfire || (th.WellDefined() != nil) != mayMisfire {
			t.Errorf("%s: may misfire is %v", body, got)
		}
	}
}

func TestASliceKeepsWhatMayMisfire(t *testing.T) {
	for body, want := range map[string]string{
		"when Flag { Y := Z }":                          "",
		"when Flag { Y := Z + 1 }":                      "Z Flag",
		"X := count(Slot) + 1":                          "Slot",
		"when Y < 100 { Y := Y + 1 }":                   "Y",
		"when Flag { del Taken(Best) }":                 "",
		"when Flag { add Taken(Best) }":                 "Best Flag",
		"when Flag { Y := Z } else { Y := 0 }":          "",
		"when Flag { Y := Z }  Y := 0":                  "Z Flag",
		"when Flag { Age(0) := 1 }  Age(1) := 2":        "",
		"forall s: Seat where Taken(s) { Age(s) := 0 }": "",
		"forall s: Seat where Taken(s) { Age(a) := 0 }": "Taken",
		"senses Age(Best)":                              "Age Best",
	} {
		th := testtheory.Parse(t, numbers+body+" }")
		var got []string
		for i, kept := range th.Slice() {
			if kept {
				got = append(got, th.Fluents[i].Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: keeps %v", body, got)
		}
	}
}
