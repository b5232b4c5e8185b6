package navigate

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
)

const (
	termWords     = "none count sum min max abs"
	formulaWords  = "forall exists true false " + termWords
	temporalWords = "holds possible AG AF AX EG EF EX A E G F X ensure mu nu true false"
)

// The keywords that can start each role, in a theory and in a knowledge base.
var (
	theoryStarters = map[syntax.Role]string{
		syntax.ADeclaration: "sort const param fluent rigid derived def action exogenous hidden next init goal property offline program fair strongly",
		syntax.AStatement:   "add del when forall either cost",
		syntax.ACommand:     "do test if while choose pick repeat loop parallel priority",
		syntax.AFormula:     formulaWords,
		syntax.ACondition:   "holds possible " + formulaWords,
		syntax.ATemporal:    temporalWords + " forall exists enabled does",
		syntax.ATerm:        termWords,
		syntax.ASort:        "Object",
	}
	baseStarters = map[syntax.Role]string{
		syntax.ADeclaration: "forall goal rule property reasoner",
		syntax.AProposition: "true false",
		syntax.ABelief:      "believes disbelieves true false",
		syntax.ATemporal:    "believes disbelieves " + temporalWords,
		syntax.AReasoner:    "rules classical",
	}
	// sequels come after the first word of a declaration.
	sequels = map[string]string{"exogenous": "action", "hidden": "action", "offline": "property", "strongly": "fair"}
	// separators come between the blocks of a statement or a command.
	separators = map[string]string{"when": "else", "if": "else", "priority": "else", "either": "or", "choose": "or", "parallel": "and"}
)

// keywords lists those that could stand at the cursor.
func (c *cursor) keywords() []string {
	starters := theoryStarters
	if c.isBase {
		starters = baseStarters
	}
	words := c.continuations()
	if c.wanted == syntax.ATerm && c.isFixed() {
		words += " min max abs"
	} else {
		words += " " + starters[c.wanted]
	}
	if !c.isBase {
		words += " " + c.wordsOfThisDeclaration()
	}
	if c.isAtMargin() && c.wanted < syntax.NewSort { // the declaration before may be unfinished
		words += " " + starters[syntax.ADeclaration]
	}
	return strings.Fields(words)
}

// wordsOfThisDeclaration are those that start what is wanted only in some places.
func (c *cursor) wordsOfThisDeclaration() string {
	switch isFormula := c.wanted == syntax.AFormula; {
	case isFormula && c.isAfter("senses"):
		return "after"
	case isFormula && c.isIn("init"):
		return "unknown"
	case isFormula && c.isIn("next"):
		return "does"
	case isFormula && c.mayBeTemporal():
		return "unknown done " + theoryStarters[syntax.ATemporal]
	case c.wanted == syntax.ATemporal && (c.isIn("def") || c.before.is(2, "of") || c.before.is(3, "of")):
		return "done"
	case c.wanted == syntax.AnAction && c.isAfter("fair"):
		return "forall"
	}
	return ""
}

// continuations are the keywords that go on with what comes before.
func (c *cursor) continuations() string {
	last := len(c.before) - 1
	entry, depth := c.entry()
	words := ""
	if c.wanted == syntax.AStatement && depth == 1 {
		words = "pre senses"
	}
	switch isOpen := c.wanted == syntax.NoRole; {
	case last < 0:
	case last == 0 && !c.isBase:
		return sequels[c.before[0].Text]
	case c.isAfter("}"):
		return separators[entry] + " " + words
	case c.isAfter("else") && entry != "priority":
		return entry
	case isOpen && c.before[last].Role == syntax.NewProperty && !c.isBase:
		return "of"
	case isOpen && slices.Contains([]string{"forall", "either", "pick"}, entry) && !c.isAfter(")"):
		return "where"
	case (isOpen || c.wanted == syntax.ADeclaration) && c.isIn("property", "offline") && !c.isAtMargin():
		return "U W R"
	}
	return words
}

// entry returns the first word of the latest statement or command of the block that the cursor is in, and the number of
// blocks around the cursor.
func (c *cursor) entry() (word string, depth int) {
	closed := 0
	for _, m := range slices.Backward(c.before) {
		switch {
		case m.Text == "}":
			closed++
		case m.Text == "{" && closed > 0:
			closed--
		case m.Text == "{":
			depth++
		case word == "" && closed == 0 && depth == 0 && (m.Wanted == syntax.AStatement || m.Wanted == syntax.ACommand):
			word = m.Text
		}
	}
	return word, depth
}
