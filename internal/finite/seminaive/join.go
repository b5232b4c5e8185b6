package seminaive

// joiner is one run of a plan.
type joiner struct {
	*solver
	*rule
	plan  plan
	fresh int // the atom that takes only new tuples, or anyAtom
}

func (s *solver) join(r *rule, p plan, fresh int) {
	if len(s.buffer) < len(r.values) {
		s.buffer = make([]int, len(r.values))
	}
	j := joiner{solver: s, rule: r, plan: p, fresh: fresh}
	for i := range p.steps {
		if x := p.steps[i].index; x != nil {
			for a := &r.body[p.steps[i].atom]; len(x.older) < a.known && s.meter.Spend(1); {
				x.add(a.relation.At(len(x.older)), s.buffer)
			}
		}
	}
	if s.meter.Err() == nil && j.passes(p.tests) {
		j.extend(0)
	}
	for i := range p.steps {
		p.steps[i].met = Tuples{}
	}
}

func (j *joiner) passes(tests []test) bool {
	for i := range tests {
		if !tests[i].holds(pick(j.buffer, j.values, tests[i].args)) {
			return false
		}
	}
	return true
}

// extend takes the steps from a depth on. It reports whether the head now holds, if that was bound before.
func (j *joiner) extend(depth int) bool {
	if depth == len(j.plan.steps) {
		if _, isNew := j.head.relation.Add(pick(j.buffer, j.values, j.head.args)); isNew {
			if j.room -= 1 + len(j.head.args); j.room < 0 {
				j.meter.Stop(j.tooLarge)
			}
		}
		return true
	} else if depth == j.plan.headSet && j.head.relation.Find(pick(j.buffer, j.values, j.head.args)) >= 0 {
		return true
	}
	st := &j.plan.steps[depth]
	if st.atom == noAtom {
		return j.tryValues(depth)
	}
	a := &j.body[st.atom]
	first, end := 0, a.known
	if st.atom == j.fresh {
		first = a.seen
	} else if st.atom < j.fresh {
		end = a.seen
	}
	newest := end - 1
	if st.index != nil {
		key := st.index.keys.Find(pick(j.buffer, j.values, st.key))
		if key < 0 {
			return false
		}
		newest = int(st.index.newest[key])
	} else if len(st.binds) == 0 {
		number := a.relation.Find(pick(j.buffer, j.values, st.key))
		return first <= number && number < end && j.goOn(depth)
	}
	for number := newest; number >= first && j.meter.Spend(1); number = st.older(number) {
		if number < end && j.bind(st, a.relation.At(number)) && j.passes(st.tests) {
			if holds := j.goOn(depth); st.isCheck || holds && depth >= j.plan.headSet {
				return holds
			}
		}
	}
	return false
}

// older returns the next tuple that a step must try.
func (st *step) older(number int) int {
	if st.index == nil {
		return number - 1
	}
	return int(st.index.older[number])
}

func (j *joiner) bind(st *step, tuple []int) bool {
	for _, b := range st.binds {
		if j.values[b.variable] = tuple[b.column]; !j.domains[b.variable].has(tuple[b.column]) {
			return false
		}
	}
	for _, b := range st.repeats {
		if j.values[b.variable] != tuple[b.column] {
			return false
		}
	}
	return true
}

// tryValues is extend for a step with no atom.
func (j *joiner) tryValues(depth int) bool {
	st := &j.plan.steps[depth]
	v := st.binds[0].variable
	for value, d := j.domains[v].Low, &j.domains[v]; value <= d.High && j.meter.Spend(1); value++ {
		if j.values[v] = value; d.has(value) && j.passes(st.tests) {
			if holds := j.goOn(depth); st.isCheck || holds && depth >= j.plan.headSet {
				return holds
			}
		}
	}
	return false
}

// goOn takes the steps after one that has matched.
func (j *joiner) goOn(depth int) bool {
	if st := &j.plan.steps[depth]; st.projects {
		if _, isNew := st.met.Add(pick(j.buffer, j.values, st.live)); !isNew {
			return false
		}
	}
	return j.extend(depth + 1)
}
