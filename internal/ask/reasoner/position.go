package reasoner

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/memory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// system is a memory.System whose states and moves can be put into words.
type system struct {
	*memory.System
	base  *kb.Base
	atoms []memory.Atom
}

func newSystem(ctx context.Context, b *kb.Base, options memory.Options) (*system, error) {
	s, err := memory.New(ctx, b, options)
	return &system{System: s, base: b, atoms: options.Atoms}, err
}

// Position returns the state with a key.
func (s *system) Position(key []byte) evidence.Position {
	return &position{system: s, key: slices.Clone(key)}
}

func (s *system) spellCells(a memory.Alternative) []string {
	cells := make([]string, len(a))
	for i, c := range a {
		cells[i] = describe.Cell(s.base, c.Formula(), c.Value())
	}
	return cells
}

var verbs = [...]string{
	memory.Idle: describe.DoNothing, memory.Forget: describe.Forget,
	memory.Read: kb.RuleRead, memory.Split: kb.RuleSplit, memory.Make: kb.RuleMake, memory.Elim: kb.RuleElim,
}

func (s *system) spellMove(mv *memory.Move) string {
	verb := verbs[mv.Kind]
	if mv.Kind == memory.Infer {
		verb = describe.Concluding(mv.Rule)
	}
	return describe.Reasoning(s.base.Formulas, verb, mv.Subject, mv.Overwrites()...)
}

// position is the evidence.Position of a reasoner.
type position struct {
	*system
	key []byte
}

func (p *position) Key() ([]byte, []string) { return p.key, nil }

func (p *position) Belief() result.Belief {
	return describe.Memory(seq.Map(memory.Alternatives(p.key), p.spellCells))
}

// Witness returns the first alternative that settles an atom, unless all do or none does.
func (p *position) Witness(_ context.Context, atom int) ([]string, error) {
	all := memory.Alternatives(p.key)
	deciding := slices.DeleteFunc(slices.Clone(all), func(a memory.Alternative) bool { return !p.atoms[atom].DecidedBy(a) })
	if len(deciding) == 0 || len(deciding) == len(all) {
		return nil, nil
	}
	cells := p.spellCells(deciding[0])
	slices.Sort(cells)
	return cells, nil
}

func (p *position) Moves(ctx context.Context, try func(evidence.Move) bool) (err error) {
	several := len(memory.Alternatives(p.key)) > 1
	p.Visit(p.key, func(mv *memory.Move, in memory.Alternative, to [][]byte) bool {
		found := evidence.Move{Action: p.spellMove(mv)}
		if several {
			found.Action = describe.Within(p.spellCells(in), found.Action)
		}
		for i, key := range to {
			outcome := evidence.Outcome{To: p.Position(key)}
			if len(to) > 1 {
				outcome.Case = p.spellCells(mv.Written(i))
			}
			found.Outcomes = append(found.Outcomes, outcome)
		}
		err = context.Cause(ctx)
		return err != nil || try(found)
	})
	return err
}
