package contingent

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/testkit/testtask"
)

func (s *space) contains(set worlds, w testtask.World) bool {
	known := newLiterals(s.task)
	for atom := range task.Atom(len(s.task.Atoms)) {
		known.add(atom.Is(w>>atom&1 != 0))
	}
	return s.within(&belief{worlds: worlds{known: known, rest: dd.True}}, set)
}

func TestSubpoliciesWorkThroughoutTheirDomains(t *testing.T) {
	branching := 0
	for seed := range uint64(5000) {
		problem := randomTask(rand.New(rand.NewPCG(seed, 1)))
		s := newSolver(t.Context(), problem, quiet)
		if start := s.initial(); start != nil {
			s.solve(start)
		}
		for _, n := range append(slices.Concat(s.filed...), s.unfiled...) {
			policy := s.policy(n)
			if len(policy[0].Next) > 1 {
				branching++
			}
			for w := range testtask.World(1) << len(problem.Atoms) {
				if s.contains(n.domain, w) && !works(problem, policy, 0, 0, testtask.Belief{w}) {
					t.Fatalf("seed %d: %v does not work in world %b", seed, policy, w)
				}
			}
		}
	}
	if branching < 100 {
		t.Errorf("only %d nodes branch", branching)
	}
}

func TestADomainGoesBeyondTheBeliefThatItWasMadeFor(t *testing.T) {
	const bothKeysFit = 0b0111
	s := newSolver(t.Context(), locks(1, false), quiet)
	start := s.initial()
	if !s.solve(start) || s.contains(start.worlds, bothKeysFit) || !s.contains(start.node.domain, bothKeysFit) {
		t.Error("the domain lacks a world in which the policy works")
	}
}
