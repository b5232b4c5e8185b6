package world

import (
	"context"
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// unread is a parameter that no precondition, guard, effect or sensed formula reads, so that its value matters only to the
// patterns that a move matches.
type unread struct {
	param  int
	listed []theory.Term // the declared objects that some pattern names
	first  theory.Object // of the others, for which it stands
}

// unreadParams is given the patterns that name the action.
func unreadParams(a *theory.Action, lowered *action, patterns []theory.Pattern) (found []unread) {
	if len(a.Params) == 0 {
		return nil
	}
	reads := theory.And{a.Pre, theory.Read(a.Guard), lowered.misfire}
	for _, sense := range a.Senses {
		reads = append(reads, sense.Read())
	}
	lowered.rule.Walk(func(r *theory.Rule) {
		reads = append(reads, r.Cond)
		for _, atom := range slices.Concat(r.Adds, r.Dels) {
			reads = append(reads, atom)
		}
	})
	read := theory.FreeVariables(reads)
	for i, param := range a.Params {
		u, isRead := unread{param: i}, slices.Contains(read, param)
		for _, p := range patterns {
			if arg := p.Args[i]; arg != nil && !isPlain(arg, param.Sort) {
				isRead = true
			} else if _, isLiteral := theory.Literal(arg); isLiteral && !slices.Contains(u.listed, arg) {
				u.listed = append(u.listed, arg)
			}
		}
		if !isRead && param.Sort.Size()-len(u.listed) > 1 {
			for u.first = range u.alike(param.Sort) {
				break
			}
			found = append(found, u)
		}
	}
	return found
}

// alike yields the declared objects that no pattern names.
func (u unread) alike(sort *theory.Sort) iter.Seq[theory.Object] {
	return func(yield func(theory.Object) bool) {
		for place := range sort.Size() {
			if o := sort.Member(place); !slices.Contains(u.listed, o.Term()) && !yield(o) {
				return
			}
		}
	}
}

// condition rules out the objects that another stands for.
func (u unread) condition(a *theory.Action) theory.Formula {
	param := a.Params[u.param]
	is := func(t theory.Term) theory.Formula { return theory.Equal{Left: param, Right: t} }
	if param.Sort.Finite {
		return theory.Disjoin(seq.Map(append([]theory.Term{u.first.Term()}, u.listed...), is)...)
	}
	var others theory.Or
	for o := range u.alike(param.Sort) {
		if o != u.first {
			others = append(others, is(o.Term()))
		}
	}
	return theory.Negation(others)
}

// Variants lists the moves that a move found by a machine stands for, itself included. They differ only
// in arguments that cannot matter.
func (p *Program) Variants(ctx context.Context, move theory.Move) ([]theory.Move, error) {
	const bytesPerMove, bytesPerArg = 32, 24
	moves := []theory.Move{move}
	for _, u := range p.actions[move.Action.Index].unread {
		if move.Args[u.param] != u.first {
			continue
		}
		sort := move.Action.Params[u.param].Sort
		if count := len(moves) * min(sort.Size()-len(u.listed), maxMoves+1); count > maxMoves {
			return nil, errManyMoves
		} else if count > longList {
			if err := limit.Afford(ctx, int64(count)*int64(bytesPerMove+bytesPerArg*len(move.Args))); err != nil {
				return nil, err
			}
		}
		for _, m := range moves {
			for o := range u.alike(sort) {
				if o != u.first {
					variant := theory.Move{Action: m.Action, Args: slices.Clone(m.Args)}
					variant.Args[u.param] = o
					moves = append(moves, variant)
				}
			}
		}
	}
	return moves, nil
}
