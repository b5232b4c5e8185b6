package main

import "fmt"

// elevator has a controller that serves any call, and else parks at the bottom.
func elevator(floors int) string {
	return fmt.Sprintf(`sort Floor = 1..%d
fluent At: Floor, Called(f: Floor), Open
init At = 1 & Called = {} & !Open
exogenous action press(f) { pre !Called(f)  add Called(f) }
action up    { pre At < %[1]d & !Open  At := At + 1 }
action down  { pre At > 1 & !Open  At := At - 1 }
action open  { pre !Open  add Open  del Called(At) }
action close { pre Open  del Open }
program go(f: Floor) { while At != f { if At < f { do up } else { do down } } }
program serve(f: Floor) { do go(f)  do open  do close }
program eager {
  priority { loop { pick f where Called(f) { do serve(f) } } }
  else     { loop { test At != 1  do down } }
}
`, floors)
}

// elevatorByHand weaves that controller into the actions. Target and Open are its program counter.
func elevatorByHand(floors int) string {
	return fmt.Sprintf(`sort Floor = 1..%d
fluent At: Floor, Called(f: Floor), Open, Target: Floor?
init At = 1 & Called = {} & !Open & Target = none
def Idle := Target = none & !Open
exogenous action press(f) { pre !Called(f)  add Called(f) }
action start_up(f)   { pre Idle & Called(f) & At < f  At := At + 1  Target := f }
action start_down(f) { pre Idle & Called(f) & At > f  At := At - 1  Target := f }
action up    { pre At < Target  At := At + 1 }
action down  { pre At > Target  At := At - 1 }
action open  { pre Idle & Called(At) | Target = At  add Open  del Called(At)  Target := none }
action close { pre Open  del Open }
action park  { pre Idle & Called = {} & At > 1  At := At - 1 }
`, floors)
}

// dishWorld is that of Claßen's dish robot, without the robot's own actions.
func dishWorld(dishes, rooms int) string {
	return fmt.Sprintf(`sort Dish = 1..%d
sort Room = 1..%d
fluent Dirty(d: Dish): Room?, OnRobot(d: Dish)
init Dirty = {} & OnRobot = {}
exogenous action request(d, r) { pre Dirty(d) = none & !OnRobot(d)  Dirty(d) := r }
strongly fair forall r. enter(r)
`, dishes, rooms)
}

const dishIsFetched = "AG (holds(Dirty(1) != none) -> AF holds(OnRobot(1)))\n"

func dishRobot(dishes, rooms int) string {
	return dishWorld(dishes, rooms) + `action load(d, r) { pre Dirty(d) = r  Dirty(d) := none  add OnRobot(d) }
action unload(d) { pre OnRobot(d)  del OnRobot(d) }
action enter(r: Room)
action to_kitchen
program control {
  loop {
    while OnRobot(_) { do unload(_) }
    pick r { do enter(r)  while exists d. Dirty(d) = r { do load(_, r) } }
    do to_kitchen
  }
}
property fetched of control: ` + dishIsFetched
}

// dishRobotByHand keeps the room that it is clearing as its program counter.
func dishRobotByHand(dishes, rooms int) string {
	return dishWorld(dishes, rooms) + `fluent In: Room?
init In = none
action load(d) { pre In != none & Dirty(d) = In  Dirty(d) := none  add OnRobot(d) }
action unload(d) { pre In = none & OnRobot(d)  del OnRobot(d) }
action enter(r) { pre In = none & OnRobot = {}  In := r }
action to_kitchen { pre In != none & !exists d. Dirty(d) = In  In := none }
property fetched: ` + dishIsFetched
}
