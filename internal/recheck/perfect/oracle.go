package perfect

import (
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/meter"
)

// Oracle says whether atoms follow, by resolution with tables (Tamaki and Sato, "OLD resolution with tabulation",
// 1986). It ends if the model is finite, and often if it is not. It adds to the program's Constants.
type Oracle struct {
	program *ruleset.Program
	meter   meter.Meter
	heads   *heads
	// unread has the facts of each relation until it is first needed.
	unread [][]int32
	known  *store
	// asked has the patterns whose rules have been started. Once the agenda of their stratum and of all below it is
	// empty, known has all their instances that follow.
	asked   patterns[struct{}]
	waiting patterns[*attempt]
	agenda  [][]job // of each stratum
}

// attempt is a rule of which some premises have been matched.
type attempt struct {
	rule *ruleset.Rule
	// values come from the premises matched, and wanted from the pattern asked for. Only the first go into
	// arithmetic, or else asking for p(1) could ask for p(2), p(3) and so on, though the model is finite.
	values, wanted []ruleset.Term
	premises       []ruleset.Atom // those left; an attempt that waits does so for the first
	comparisons    []ruleset.Comparison
}

// job is to go on with an attempt, with an atom of known for its first premise, or from the start.
type job struct {
	*attempt
	atom int32
}

const start = -1

// NewOracle returns an oracle that does at most so much work, for all questions together.
func NewOracle(p *ruleset.Program, work int64) *Oracle {
	o := &Oracle{
		program: p, meter: newMeter(context.Background(), work), heads: indexHeads(p),
		unread: make([][]int32, len(p.Relations)), known: newStore(len(p.Relations)),
	}
	for i, fact := range p.Facts {
		o.unread[fact.Relation] = append(o.unread[fact.Relation], int32(i))
	}
	for _, r := range p.Relations {
		o.agenda = append(o.agenda, make([][]job, max(0, r.Stratum+1-len(o.agenda)))...)
	}
	return o
}

// Follows reports whether an atom follows or, if it has variables, some instance of it. Each variable stands for `_`.
// After an error it works no more, and answers only from what it already knows.
func (o *Oracle) Follows(ctx context.Context, pattern ruleset.Atom) (bool, error) {
	if o.meter.Err() == nil {
		o.meter.Resume(ctx)
	}
	if o.follows(pattern) {
		return true, nil
	} else if !o.heads.derives(pattern.Relation) && len(o.unread[pattern.Relation]) == 0 {
		return false, nil
	}
	return false, o.meter.Err()
}

// follows works on no stratum above that of the pattern. So when a rule asks about an absent atom, no job that
// could give that atom is half done.
func (o *Oracle) follows(pattern ruleset.Atom) bool {
	o.ask(pattern)
	for busy := o.heads.derives(pattern.Relation); busy && !o.known.matches(pattern); {
		busy = false
		for stratum := range o.program.Relations[pattern.Relation].Stratum + 1 {
			jobs := o.agenda[stratum]
			o.agenda[stratum] = nil
			for _, j := range jobs {
				if !o.meter.Spend(1) {
					return false
				}
				o.resume(j)
				busy = true
			}
		}
	}
	return o.known.matches(pattern)
}

// ask sees to it that all that follows and matches a pattern will be known.
func (o *Oracle) ask(pattern ruleset.Atom) {
	o.read(pattern.Relation)
	if !o.heads.derives(pattern.Relation) || o.asked.covers(pattern) {
		return
	}
	o.asked.add(pattern, struct{}{})
	for i := range o.heads.candidates(pattern) {
		rule := &o.program.Rules[i]
		o.meter.Add(1)
		if wanted, ok := unify(unbound(*rule), rule.Head, pattern); ok {
			if _, hold := settle(o.program.Constants, slices.Clone(wanted), rule.Comparisons); hold {
				o.schedule(job{attempt: &attempt{rule: rule, values: unbound(*rule), wanted: wanted, premises: rule.Body, comparisons: rule.Comparisons}, atom: start})
			}
		}
	}
}

func (o *Oracle) read(relation int) {
	for rest := &o.unread[relation]; len(*rest) > 0 && o.meter.Spend(0); *rest = (*rest)[1:] {
		o.known.add(o.program.Facts[(*rest)[0]])
		if len(*rest)%1024 == 0 {
			o.meter.Poll() // facts are no work, since there is an end to them
		}
	}
}

func (o *Oracle) schedule(j job) {
	stratum := o.program.Relations[j.rule.Head.Relation].Stratum
	o.agenda[stratum] = append(o.agenda[stratum], j)
	o.meter.Add(1)
}

func (o *Oracle) resume(j job) {
	var fits bool
	a := *j.attempt
	if j.atom != start {
		if a.values, fits = unify(a.values, a.premises[0], o.known.atoms[j.atom]); !fits {
			return
		}
		a.premises = a.premises[1:]
	}
	o.meter.Add(len(a.comparisons) + len(a.premises))
	if a.comparisons, fits = settle(o.program.Constants, a.values, a.comparisons); !fits {
		return
	}
	both := slices.Clone(a.values)
	for v, wanted := range a.wanted {
		if both[v] == ruleset.Unbound {
			both[v] = wanted
		} else if wanted != ruleset.Unbound && wanted != both[v] {
			return
		}
	}
	switch {
	case len(a.premises) > 0:
		o.matchNext(a, both)
	case len(a.comparisons) > 0:
		o.meter.Stop(ErrOverflow)
	default:
		o.conclude(a.rule, a.values)
	}
}

// matchNext matches one more premise with all that is known, and with all that will be.
func (o *Oracle) matchNext(a attempt, values []ruleset.Term) {
	next, least := 0, math.MaxInt
	for i, premise := range a.premises {
		if cost := o.cost(premise.In(values)); cost < least {
			next, least = i, cost
		}
	}
	a.premises = slices.Concat(a.premises[next:next+1], a.premises[:next], a.premises[next+1:])
	pattern := a.premises[0].In(values)
	o.ask(pattern)
	if o.heads.derives(pattern.Relation) {
		o.waiting.add(pattern, &a)
	}
	for _, atom := range o.known.candidates(pattern) {
		if !o.meter.Spend(1) {
			return
		} else if covers(pattern, o.known.atoms[atom]) {
			o.resume(job{attempt: &a, atom: atom})
		}
	}
}

// cost guesses how many atoms will match a pattern. It only orders the premises.
func (o *Oracle) cost(pattern ruleset.Atom) int {
	o.read(pattern.Relation)
	cost := len(o.known.candidates(pattern))
	if o.heads.derives(pattern.Relation) {
		free := 0
		for _, t := range pattern.Args {
			if isVariable(t) {
				free++
			}
		}
		cost += 2 << min(4*free, 20)
		if free > 0 && free == len(pattern.Args) {
			cost += 1 << 24
		}
	}
	return cost
}

func (o *Oracle) conclude(rule *ruleset.Rule, values []ruleset.Term) {
	isBlocked := slices.ContainsFunc(rule.Absent, func(a ruleset.Atom) bool { return o.follows(a.In(values)) })
	if head := rule.Head.In(values); !isBlocked && o.meter.Err() == nil && o.known.add(head) {
		for a := range o.waiting.covering(head) {
			o.schedule(job{attempt: a, atom: int32(len(o.known.atoms) - 1)})
		}
	}
}
