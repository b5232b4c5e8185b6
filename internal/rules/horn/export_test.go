package horn

import (
	"context"

	"ken.example/ken/internal/support/meter"
)

// Unlimited is a budget that is never spent.
const Unlimited = unlimited

// SetFirstTurn has bottom-up evaluation start after so much work, and every turn and budget end on the dot.
func (m *Model) SetFirstTurn(work int64) {
	m.turnEnd, m.meter = work, meter.New(context.Background(), meter.Options{Interval: 1})
}

// SetRoom lowers the limit on memory to so many terms.
func (m *Model) SetRoom(size int) { m.demand.room.size, m.closureRoom.size = size, size }
