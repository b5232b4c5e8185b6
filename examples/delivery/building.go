package main

import (
	"fmt"
	"io"
)

// building is the real world, of which the robot knows only what it is told and senses.
type building struct {
	time, robot int
	due         []parcel
	depot       map[string]parcel
	held        parcel
}

type parcel struct {
	label      string
	room, time int
}

func newBuilding() *building {
	return &building{depot: map[string]parcel{}, due: []parcel{
		{label: "PX-17", room: 2, time: 1},
		{label: "PX-4", room: 3, time: 3},
		{label: "EXP 220/b", room: 1, time: 4},
		{label: "PX-90", room: 2, time: 40},
	}}
}

// tick lets time pass, and returns the label of a parcel that arrives. The depot has room for two.
func (b *building) tick() (label string, arrives bool) {
	b.time++
	if len(b.due) == 0 || b.due[0].time > b.time || len(b.depot) == 2 {
		return "", false
	}
	p := b.due[0]
	b.due, b.depot[p.label] = b.due[1:], p
	return p.label, true
}

// perform carries out an action, and returns what it senses.
func (b *building) perform(action call, out io.Writer) (sensed []int, _ error) {
	switch action.Name {
	case "left":
		b.robot--
	case "right":
		b.robot++
	case "load":
		p, isThere := b.depot[action.Args[0].Name]
		if !isThere || b.robot != 0 {
			return nil, fmt.Errorf("%s is not here", action.Args[0].Name)
		}
		b.held = p
		delete(b.depot, p.label)
	case "scan":
		return []int{b.held.room}, nil
	case "deliver":
		if b.robot != b.held.room {
			return nil, fmt.Errorf("%s is left in room %d", b.held.label, b.robot)
		}
		fmt.Fprintln(out, b.held.label, "is delivered to room", b.robot)
	}
	return nil, nil
}
