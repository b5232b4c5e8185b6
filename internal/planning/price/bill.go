package price

import (
	"context"
	"math/bits"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/sat"
)

// bill is a sum of costs: those that every run pays, and a binary number for the rest.
type bill struct {
	circuit *sat.Circuit
	fixed   int
	digits  []sat.Lit // the lowest first
	ceiling int       // no run makes the digits say more
}

// charge adds the cost of an effect where a condition holds and its branches are taken.
func (b *bill) charge(e *task.Effect, fires sat.Lit, branches [][]sat.Lit) {
	c := b.circuit
	for _, branch := range e.Branches {
		fires = c.And(fires, branches[branch.Choice][branch.Number])
	}
	if fires == sat.True {
		b.fixed += e.Cost
		return
	}
	carry := sat.False
	for i := 0; e.Cost>>i > 0 || carry != sat.False; i++ {
		if i == len(b.digits) {
			b.digits = append(b.digits, sat.False)
		}
		digit, added := b.digits[i], sat.False
		if e.Cost>>i&1 == 1 {
			added = fires
		}
		differ := c.Iff(digit, added).Not()
		b.digits[i], carry = c.Iff(differ, carry).Not(), c.Or(c.And(digit, added), c.And(differ, carry))
	}
	b.ceiling += e.Cost
	b.digits = b.digits[:min(len(b.digits), bits.Len(uint(b.ceiling)))]
}

// most returns the greatest sum, and leaves the circuit with only the models that have it.
func (b *bill) most(ctx context.Context) (int, error) {
	sum := b.fixed
	for i, digit := range slices.Backward(b.digits) {
		canBeSet, err := b.circuit.Solve(ctx, digit)
		if err != nil {
			return 0, err
		} else if canBeSet {
			sum += 1 << i
		}
		b.circuit.Require(digit.Is(canBeSet))
	}
	return sum, nil
}
