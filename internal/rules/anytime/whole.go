package anytime

import (
	"context"
	"math"

	"ken.example/ken/internal/rules/kb"
)

// Whole grounds every instance that can fire and that leads to one of the source's Atoms. It stops at facts, since
// reading one does all that concluding it would. An implication in Omega is known if it is in K. The source
// need not have a Goal.
func Whole(ctx context.Context, s Source) (*kb.Base, error) {
	p := newPart(s)
	for id := kb.ID(0); int(id) < len(p.nodes); id++ {
		var err error
		if n := p.nodes[id]; n.atom != nil && !n.known {
			err = p.addAll(ctx, id)
		} else if p.formula(id).Op == kb.Implies && !n.known {
			_, err = p.follows(ctx, id)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.base(), nil
}

func (p *part) addAll(ctx context.Context, head kb.ID) error {
	instances, _, err := p.model.Instances(ctx, p.nodes[head].Atom, math.MaxInt64/2)
	if err != nil {
		return err
	} else if p.instances+len(instances) > maxInstances {
		return errTooManyInstances
	}
	for _, instance := range instances {
		if p.add(instance, head); ctx.Err() != nil {
			break
		}
	}
	return context.Cause(ctx)
}
