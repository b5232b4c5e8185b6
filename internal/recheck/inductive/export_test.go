package inductive

// HasStepsAboveTheLevels reports whether some step starts at the level of the fixed facts.
func (inv *Invariant) HasStepsAboveTheLevels() bool { return inv.relations[0] != never }
