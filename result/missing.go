package result

// Missing says why a goal does not follow with any amount of memory.
type Missing struct {
	// Facts would make it follow, if they were all added. They are for the rule reasoner, and are left out if
	// they would just be a goal that some rule could conclude.
	Facts []string `json:"missing,omitempty"`
	// Countermodel lists literals that make the knowledge base true and the goal false. It is for the
	// classical reasoner.
	Countermodel []string `json:"countermodel,omitempty"`
	// Lookalikes are for a Datalog program.
	Lookalikes []Lookalike `json:"lookalikes,omitempty"`
	// Causes has one entry for each of the first few conjuncts of the goal that fail. It is for the rule reasoner.
	Causes []Cause `json:"causes,omitempty"`
}

// Cause says why a formula does not follow.
type Cause struct {
	// Formula may have `_` for an argument, and then it follows for no value. `_1` is the same value wherever it stands.
	Formula string `json:"formula"`
	// Rules counts those that could conclude it. If there are none, it fails just because it is no fact.
	Rules int `json:"rules"`
	// FactFiles are where the facts of its Datalog relation were looked for, if there are no Rules.
	FactFiles []string `json:"fact_files,omitempty"`
	// Circular says that it is what a cause further up sets out to explain.
	Circular bool `json:"circular,omitempty"`
	// Misses are for some of the rules, the nearest first. An explanation goes only so deep, so there may be none.
	Misses []Miss `json:"misses,omitempty"`
}

// Miss is how near a rule comes to concluding a formula. Exactly one of Comparison, Blocker and Premise is set.
type Miss struct {
	// Rule is where the rule is written. An inference of the reasoner that no line states has its name in By.
	Rule Place  `json:"rule,omitzero"`
	By   string `json:"by,omitempty"`
	// Given are premises that do follow.
	Given []string `json:"given,omitempty"`
	// Comparison is false, as in `9 < 5`.
	Comparison string `json:"comparison,omitempty"`
	// Evaluated is Comparison with its arithmetic worked out: `4 = 0` for `14 % 5 = 0`.
	Evaluated string `json:"evaluated,omitempty"`
	// Instead is what the rule concludes from Given, if Comparison is an equation that fixes an argument of its head.
	Instead string   `json:"instead,omitempty"`
	Blocker *Blocker `json:"blocker,omitempty"`
	// Premise does not follow.
	Premise *Cause `json:"premise,omitempty"`
}

// Blocker is a fact that follows, where a rule needs it to be absent.
type Blocker struct {
	Fact string `json:"fact"`
	// From is where the fact is stated or, if it is Derived, the rule that concludes it.
	From    Place `json:"from,omitzero"`
	Derived bool  `json:"derived,omitempty"`
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Lookalike is a fact that differs from what the goal needs only by quotes, padding, letter case, the
// encoding of accents, or invisible characters.
type Lookalike struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Found string `json:"found"`
	// Wanted is a fact or, if none comes so close, one symbol.
	Wanted string `json:"wanted"`
}
