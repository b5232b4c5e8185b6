package ground

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// builder makes one system. Its steps are the actions of the grounder's task until they are pruned.
type builder struct {
	*Supply
	supposer
	keeper    keeper
	moves     []theory.Move // by step
	patterns  [][]int       // by step
	shortages []shortage
}

// keeper holds the objects that are no constants in the atoms of a system: roles.go and pool.go each have one.
type keeper interface {
	// statesOf makes room for the initial worlds, and returns the true rows of each.
	statesOf(worlds []theory.World) [][]*row
	// open makes the names ready, once the initial states and the static fluents are known.
	open()
	// ground calls addStep on every instance of the actions.
	ground(actions []instances)
	// confine restates a step, whose precondition is supposed, without the atoms of ghosts. It returns the conditions
	// under which the step must be left out.
	confine(step *task.Action) (unless []task.Formula)
	// spell puts atoms of the system in place of any others that were read.
	spell(s *task.System)
}

type shortage struct {
	stock stock
	when  task.Formula
}

// instances is a compiled action.
type instances struct {
	action *theory.Action
	// each calls visit on the instances that are wanted and may be possible, with the precondition supposed.
	each func(wanted func() bool, visit func(*task.Action))
	// addStep is a visit that adds the instance to the system.
	addStep func(*task.Action)
}

func always() bool { return true }

func (s *Supply) newBuilder(m *meter.Meter) *builder {
	b := &builder{Supply: s, supposer: supposer{grounder: newGrounder(m, s.problem.Theory, errSystemTooLarge)}}
	if b.keeper = (&pool{builder: b}); s.naming == task.ByRoles {
		b.keeper = newRoles(b)
	}
	return b
}

func (b *builder) build() *task.System {
	for i := range b.schemas {
		b.markChanged(&b.schemas[i].rule)
	}
	b.listEnvelopes()
	b.keeper.open()
	for _, t := range b.tables {
		if b.problem.Kept.Has(t.fluent) { // even an unknown fact that nothing reads tells states apart
			b.forEachUnknown(t, func(r *row) { b.atom(r) })
		}
	}
	b.keeper.ground(seq.Map(b.schemas, b.compile))
	system := &task.System{Naming: b.naming, Misfires: b.misfires()}
	for _, q := range b.problem.Queries {
		system.Queries = append(system.Queries, b.formula(theory.Normal(q), nil)())
	}
	b.finish(system)
	return system
}

func (b *builder) forEachUnknown(t *table, visit func(*row)) {
	ifUnknown := func(r *row) {
		if r.start == property.Unknown {
			visit(r)
		}
	}
	if !t.closed {
		b.forEachTuple(t, ifUnknown)
	}
	for _, r := range t.possible {
		ifUnknown(r)
	}
}

func (b *builder) compile(a schema) instances {
	possible := theory.Conjoin(a.pre, theory.Negation(a.misfire))
	b.picked = mostPicked(&a.rule)
	precondition, effects := b.condition(a.Params, possible, nil), b.rule(&a.rule, a.Params)
	var wanted func() bool
	var visit func(*task.Action)
	var step task.Action
	finish := func() {
		b.draws, b.skipped = nil, nil
		effects(&step, task.Effect{})
		for i := 0; i < len(step.Effects) && b.meter.Spend(10); i++ {
			step.Effects[i].Cond = b.simplify(step.Effects[i].Cond)
		}
		if b.meter.Spend(30) {
			visit(&step)
		}
	}
	join := b.join(a.Params, possible, nil, reach{copies: 1}, func() {
		if wanted() {
			step = task.Action{Pre: precondition(), Effects: step.Effects[:0]}
			b.suppose(step.Pre, finish)
		}
	})
	matchers := b.matchers(a.Action)
	return instances{
		action: a.Action,
		each:   func(w func() bool, v func(*task.Action)) { wanted, visit = w, v; join() },
		addStep: func(step *task.Action) {
			if unless := task.AtLeast(1, b.keeper.confine(step)...); !unless.IsTrue() && b.running() {
				step.Pre = task.All(step.Pre, unless.Not())
				b.addSteps(*step, b.move(a.Action), matchers, nil)
			}
		},
	}
}

// addShortage records that a step lacks objects where it is possible and a condition holds.
func (b *builder) addShortage(stock stock, step *task.Action, when task.Formula) {
	if !when.IsFalse() {
		b.shortages = append(b.shortages, shortage{stock: stock, when: b.both(step.Pre, when)})
	}
}

// matcher grounds the condition for the present instance of an action to match a pattern.
type matcher struct {
	pattern int
	matches func() task.Formula
}

func (b *builder) matchers(a *theory.Action) (all []matcher) {
	for number, p := range b.problem.Patterns {
		if p.Action == a.Original() {
			all = append(all, matcher{pattern: number, matches: b.formula(p.MatchedBy(a), a.Params)})
		}
	}
	return all
}

// addSteps adds a step for each set of patterns that an instance may match.
func (b *builder) addSteps(step task.Action, move theory.Move, matchers []matcher, matched []int) {
	if len(matchers) > 0 {
		b.bothWays(b.simplify(matchers[0].matches()), func(holds bool, supposed task.Formula) {
			part, matched := step, matched
			if !supposed.IsTrue() {
				part.Pre = task.All(step.Pre, supposed)
			}
			if holds {
				matched = append(slices.Clip(matched), matchers[0].pattern)
			}
			b.addSteps(part, move, matchers[1:], matched)
		})
		return
	}
	step.Effects = slices.Clone(step.Effects)
	b.task.Actions, b.moves, b.patterns = push(b.task.Actions, step), push(b.moves, move), push(b.patterns, matched)
	b.size += 2 + step.Pre.Operands()/4
}

// push is an append that doubles even a long list, and so copies it less often.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (b *builder) misfires() (all []task.Misfire) {
	for _, a := range b.schemas {
		if a.misfire == theory.Bool(false) {
			continue
		}
		when := b.formula(theory.Some(a.Params, theory.Conjoin(a.pre, a.misfire)), nil)()
		if i := slices.IndexFunc(all, func(m task.Misfire) bool { return m.Action == a.Original() }); i >= 0 {
			all[i].When = task.AtLeast(1, all[i].When, when)
		} else {
			all = append(all, task.Misfire{Action: a.Original(), When: when})
		}
	}
	return all
}

// finish moves the steps to a system, less what relaxed reachability rules out, and numbers the atoms that can change
// or are unknown.
func (b *builder) finish(s *task.System) {
	b.keeper.spell(s)
	reachable := b.reachable()
	image, numbers, cells := make([]task.Formula, len(reachable)), make([]task.Atom, len(b.rows)), map[*cell]int{}
	for i, r := range b.rows {
		is, isNot := task.Atom(i).Is(true), task.Atom(i).Is(false)
		if !reachable[is] || !reachable[isNot] || r.table.fluent != nil && !b.problem.Kept.Has(r.table.fluent) {
			image[is], image[isNot], numbers[i] = task.Const(reachable[is]), task.Const(reachable[isNot]), -1
			continue
		}
		atom := task.Atom(len(s.Facts))
		image[is], image[isNot], numbers[i] = atom.Is(true).Formula(), atom.Is(false).Formula(), atom
		s.Facts = append(s.Facts, b.factsOf(r))
		switch r.start {
		case property.Yes:
			s.True = append(s.True, atom)
		case property.Unknown:
			s.Open = append(s.Open, atom)
		case property.No:
		}
		if c := cellOf(r); c != nil {
			if _, isKnown := cells[c]; !isKnown {
				cells[c], s.Cells = len(s.Cells), append(s.Cells, nil)
			}
			s.Cells[cells[c]] = append(s.Cells[cells[c]], atom)
		}
	}
	s.Fixed = b.fixed(numbers)
	b.rewriteAll(s, func(l task.Literal) task.Formula { return image[l] }, func(a task.Atom) (task.Atom, bool) { return numbers[a], numbers[a] >= 0 })
	s.Constraints = slices.DeleteFunc(b.task.Constraints, func(f task.Formula) bool { return f.IsTrue() })
	b.moveSteps(s)
}

// fixed returns the facts that always hold, given the rows that have atoms in the system.
func (b *builder) fixed(numbers []task.Atom) (world theory.World) {
	add := func(r *row) {
		if r.start == property.Yes && (r.literal == nil || numbers[b.atom(r)] < 0) {
			world = append(world, b.factsOf(r)...)
		}
	}
	for _, t := range b.tables {
		if b.meter.Add(10 * len(t.rows)); b.problem.Kept.Has(t.fluent) {
			for _, r := range t.rows {
				add(r)
			}
		}
	}
	for _, r := range b.rows {
		if r.table == counters {
			add(r)
		}
	}
	slices.SortFunc(world, theory.Fact.Compare)
	return world
}

// rewriteAll replaces each literal that is read and each atom that is changed.
func (b *builder) rewriteAll(s *task.System, read func(task.Literal) task.Formula, changed func(task.Atom) (task.Atom, bool)) {
	replace := func(l task.Literal) task.Formula {
		f := read(l)
		b.meter.Add(1)
		b.size += len(f.Literals) / 4
		return f
	}
	rewrite := func(f *task.Formula) {
		if b.running() {
			*f = f.Map(replace)
		}
	}
	for i := range b.task.Actions {
		step := &b.task.Actions[i]
		if rewrite(&step.Pre); !step.Pre.IsFalse() {
			step.Effects = b.rewriteEffects(step.Effects, func(f *task.Formula) { *f = f.Map(replace) }, changed)
		}
	}
	for i := range b.task.Constraints {
		rewrite(&b.task.Constraints[i])
	}
	for i := range b.shortages {
		rewrite(&b.shortages[i].when)
	}
	for i := range s.Queries {
		rewrite(&s.Queries[i])
	}
	for i := range s.Misfires {
		rewrite(&s.Misfires[i].When)
	}
}

// moveSteps gives a system its steps and shortages. It leaves out a repeated shortage, and a repeated step with no effect.
func (b *builder) moveSteps(s *task.System) {
	type likeness struct {
		action *theory.Action
		stock  stock
		key    string
	}
	seen := map[likeness]bool{}
	isNew := func(l likeness) bool {
		before := len(seen)
		seen[l] = true
		return len(seen) > before
	}
	s.Steps = make([]task.Step, 0, len(b.task.Actions))
	for i, a := range b.task.Actions {
		if len(a.Effects) == 0 {
			a.Choices = nil
		}
		if !a.Pre.IsFalse() && (len(a.Effects) > 0 || isNew(likeness{action: b.moves[i].Action, key: string(appendKey(appendInts(nil, b.patterns[i]), &a.Pre))})) {
			s.Steps = append(s.Steps, task.Step{Move: b.moves[i], Pre: a.Pre, Effects: a.Effects, Choices: a.Choices, Patterns: b.patterns[i]})
		}
	}
	b.short = nil
	for _, short := range b.shortages {
		if !short.when.IsFalse() && isNew(likeness{stock: short.stock, key: string(appendKey(nil, &short.when))}) {
			s.Shortages, b.short = append(s.Shortages, short.when), append(b.short, short.stock)
		}
	}
}

func appendInts[T ~int | ~int32](key []byte, list []T) []byte {
	key = binary.AppendUvarint(key, uint64(len(list)))
	for _, n := range list {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return key
}

func appendKey(key []byte, f *task.Formula) []byte {
	key = appendInts(appendInts(key, []int{f.Need, len(f.Parts)}), f.Literals)
	for i := range f.Parts {
		key = appendKey(key, &f.Parts[i])
	}
	return key
}
