package agent

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

func (m *Model) replayCheck(ctx context.Context, out *replay.Report, saved *replay.Saved, limits limit.Limits) {
	if !out.Verdicts(func(p *result.Property, stated replay.StatedProperty) (string, error) {
		return m.replayProperty(ctx, out, p, stated, limits)
	}) {
		return
	}
	for _, p := range saved.Check.Properties {
		if p.Growth != nil && p.Growth.Trace != nil {
			out.SkipAllButSteps(p.Growth.Trace)
			out.Add("growth of "+p.Name, "its steps are possible", m.replaySteps(ctx, p.Growth.Trace, false))
		}
	}
	if initial := saved.Check.Initial; initial != nil {
		out.Add("initial worlds", "listed again, and they are as it says", limit.Cause(ctx, m.replaySummary(ctx, initial, saved.Stated.Initial)))
		if initial.Belief != nil {
			out.SkipWording(*initial.Belief)
		}
	}
}

// savedProperty returns the property that a saved verdict is about.
func (m *Model) savedProperty(saved *result.Property, stated replay.StatedProperty) (*theory.Property, error) {
	declared := m.Properties()
	if i := slices.IndexFunc(declared, func(p *theory.Property) bool { return p.Name == saved.Name }); i >= 0 {
		p, err := m.underProgram(declared[i])
		if err != nil {
			return nil, err
		}
		if saved.Formula != "" && (p.Formula.String() != saved.Formula || p.Offline != saved.Offline || nameOf(p.Program) != saved.Program) || replay.Contradicts(stated.Offline, p.Offline) {
			return nil, replay.Invalid("the property has changed since")
		}
		return p, nil
	}
	text := saved.Formula
	if saved.Program != "" {
		text = "of " + saved.Program + ": " + text
	}
	if saved.Offline {
		text = "offline " + text
	}
	p, err := m.Property(saved.Name, text)
	if err == nil {
		p, err = m.underProgram(p)
	}
	if faults, ok := errors.AsType[source.Errors](err); ok {
		return nil, replay.Invalid("it is not about this theory: " + faults[0].Message)
	} else if err == nil && nameOf(p.Program) != saved.Program {
		return nil, replay.Invalid("it does not say that it is of the program " + nameOf(p.Program))
	}
	return p, err
}

func (m *Model) replayProperty(ctx context.Context, out *replay.Report, saved *result.Property, stated replay.StatedProperty, limits limit.Limits) (string, error) {
	p, err := m.savedProperty(saved, stated)
	if err != nil {
		return "", err
	}
	how, err := replay.Property(saved, func(e *result.Evidence) error {
		open := m.plainFor
		if p.Offline && saved.Verdict == result.False {
			open = m.counterexamplePlain
		}
		plain, err := open(ctx, e)
		if err != nil {
			return err
		}
		return out.EvidenceDespiteLines(e, func(e *result.Evidence) error { return replayVerdict(ctx, plain, p, e, saved.Verdict == result.True) })
	}, func() (*result.Check, error) {
		check, err := m.Check(ctx, []*theory.Property{p}, limits)
		if err == nil && check.Properties[0].Certified {
			out.Certify(saved)
		}
		return check, err
	})
	if !slices.ContainsFunc(m.Properties(), func(own *theory.Property) bool { return own.Name == p.Name }) && saved.Name != saved.Formula {
		how += "; it is no property of the file, and stands for " + saved.Formula
	}
	return how, err
}

// replaySummary lists the initial worlds only as far as the summary speaks of them.
func (m *Model) replaySummary(ctx context.Context, saved *result.Initial, stated replay.StatedInitial) error {
	if saved.Differ != nil || stated.Unknowns != nil {
		var now result.Initial
		if err := m.findDifferences(ctx, &now); err != nil {
			return err
		}
		if saved.Differ != nil && !slices.Equal(slices.Sorted(slices.Values(saved.Differ)), slices.Sorted(slices.Values(now.Differ))) {
			return replay.Invalid(fmt.Sprintf("they differ in %v, not in %v", now.Differ, saved.Differ))
		} else if saved.Unknowns && !now.Unknowns {
			return replay.Invalid("none has an unknown individual")
		} else if replay.Contradicts(stated.Unknowns, now.Unknowns) {
			return replay.Invalid("one has an unknown individual")
		}
	}
	if stated.Worlds != nil {
		if err := m.recountWorlds(ctx, saved); err != nil {
			return err
		}
	}
	if saved.Belief == nil {
		return nil
	}
	return m.replayInitialBelief(ctx, *saved.Belief)
}

// mostRecounted is the most initial worlds that the engine lists to count them again.
const mostRecounted = 100_000

func (m *Model) recountWorlds(ctx context.Context, saved *result.Initial) error {
	judge := func(count *big.Int, isAll bool) error {
		switch order := count.Cmp(saved.ExactWorlds()); {
		case order > 0 && !saved.MoreWorlds && isAll:
			return replay.Invalid(fmt.Sprintf("there are %v", count))
		case order > 0 && !saved.MoreWorlds:
			return replay.Invalid(fmt.Sprintf("there are more than %d", saved.Worlds))
		case order < 0 || order == 0 && saved.MoreWorlds:
			return replay.Invalid(fmt.Sprintf("there are only %v", count))
		}
		return nil
	}
	if saved.Worlds > mostRecounted || saved.Belief != nil && saved.Belief.IsFactored() {
		return m.replayOnAllFluents(ctx, func(plain *replay.Theory) error {
			count, err := plain.CountInitial()
			if err != nil {
				return err
			}
			return judge(count, true)
		})
	}
	count := 0
	if err := m.packing.Each(ctx, m.Theory.AllFluents(), func(theory.World, bool) bool {
		count++
		return count <= saved.Worlds
	}); err != nil {
		return err
	}
	return judge(big.NewInt(int64(count)), false)
}

func (m *Model) replayInitialBelief(ctx context.Context, saved result.Belief) error {
	if !saved.IsFactored() && saved.Omitted <= mostRecounted {
		listed := max(1, len(saved.Alternatives)+saved.Omitted)
		worlds, _, err := m.packing.List(ctx, m.Theory.AllFluents(), listed+1)
		if err != nil {
			return err
		} else if len(worlds) != listed {
			return replay.ErrOtherStart
		}
		now := describe.Belief(theory.Belief{Worlds: worlds})
		if saved.Unsure == nil {
			now.Unsure = nil
		}
		if reflect.DeepEqual(now, saved) {
			return nil
		}
	}
	// The same worlds may be described in another order, or with other numbers for unknown individuals.
	return m.replayOnAllFluents(ctx, func(plain *replay.Theory) error { return plain.StartsAs(saved) })
}

func (m *Model) replayOnAllFluents(ctx context.Context, check func(*replay.Theory) error) error {
	plain, err := m.newPlain(ctx, m.Theory.AllFluents())
	if err != nil {
		return err
	}
	return plain.RunUntilCancelled(ctx, check)
}
