package navigate

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// Candidate is a word that could be written.
type Candidate struct {
	Word               string
	Kind               Kind
	Signature, Comment string
}

// Complete returns the word being typed at an offset, which may be empty, and all that could stand in its place,
// the likeliest first. The editor is left to match them against what has been typed.
func (d *Document) Complete(offset int) (source.Span, []Candidate) {
	text := d.file.Text
	offset = min(max(offset, 0), len(text))
	word := source.Span{
		Pos: source.Pos{File: d.file, Offset: len(strings.TrimRightFunc(text[:offset], syntax.InWord))},
		End: len(text) - len(strings.TrimLeftFunc(text[offset:], syntax.InWord)),
	}
	c := d.cursorAt(word)
	if c == nil {
		return word, nil
	}
	symbols := c.symbols()
	if sort := c.wantedSort(); sort != "" {
		fits := func(s *symbol) bool { return strings.TrimSuffix(d.sortOf(s), "?") == sort }
		symbols = append(slices.DeleteFunc(slices.Clone(symbols), func(s *symbol) bool { return !fits(s) }), slices.DeleteFunc(symbols, fits)...)
	}
	var names, words []Candidate
	taken := map[string]bool{}
	for _, s := range symbols {
		if !taken[s.name] {
			taken[s.name], names = true, append(names, Candidate{Word: s.name, Kind: s.kind, Signature: d.signature(s), Comment: d.comment(s)})
		}
	}
	for _, w := range c.keywords() {
		if !taken[w] {
			taken[w], words = true, append(words, Candidate{Word: w, Kind: Keyword, Signature: builtIns[w].Signature, Comment: builtIns[w].Comment})
		}
	}
	if c.wanted == syntax.AStatement || c.wanted == syntax.ATemporal {
		return word, append(words, names...)
	}
	return word, append(names, words...)
}

// cursor is a place where a word is being typed.
type cursor struct {
	*Document
	word source.Span
	// before has the tokens of the declaration that come before the word. The first is the mark at base.
	before tokens
	base   int
	wanted syntax.Role
	scope  *syntax.Binding // by indexes into before
	// isLost says that an earlier error has hidden what is wanted, so that it was guessed.
	isLost bool
}

// cursorAt reads the declaration again with a plain name in place of the word, since half a word may be a keyword, and no
// word leaves no mark. It returns nil in a comment, a number or the like.
func (d *Document) cursorAt(word source.Span) *cursor {
	text, c, start := d.file.Text, &cursor{Document: d, word: word}, 0
	if part := d.partAt(d.analysis.Survey.MarkAt(word.Offset) - 1); part >= 0 {
		c.base = d.parts[d.headOf(part)].First
		start = d.marks[c.base].Start
	}
	if word.End > word.Offset && !syntax.IsName(text[word.Offset:word.End]) {
		return nil
	}
	rest, _, _ := strings.Cut(text[word.End:], "\n")
	read := syntax.SurveyTheory
	if d.isBase {
		read = syntax.SurveyBase
	}
	survey := read(&source.File{Text: text[start:word.Offset] + "x" + rest}, new(source.Collector))
	at := survey.MarkAt(word.Offset - start)
	if at == len(survey.Marks) || survey.Marks[at].Start != word.Offset-start || survey.Marks[at].Text != "x" {
		return nil
	}
	c.before, c.wanted, c.scope = survey.Marks[:at], survey.Marks[at].Wanted, survey.Marks[at].Scope
	switch {
	case c.follows("count", "("):
		c.wanted = syntax.AFluent
	case c.wanted == syntax.NoRole && at > 0 && c.before[at-1].IsSkipped:
		c.wanted, c.isLost = c.guessWanted(), true
	case c.wanted == syntax.NoRole && (c.isAtMargin() || c.isIn("fluent", "rigid", "const") && !c.isInParentheses()):
		c.wanted = syntax.ADeclaration
	}
	return c
}

// follows reports whether the word comes straight after these tokens.
func (c *cursor) follows(texts ...string) bool {
	for i, text := range texts {
		if c.before.text(len(c.before)-len(texts)+i) != text {
			return false
		}
	}
	return true
}

// isAfter reports whether the word comes straight after one of these tokens.
func (c *cursor) isAfter(texts ...string) bool { return c.before.is(len(c.before)-1, texts...) }

// isIn reports whether the declaration starts with one of these words.
func (c *cursor) isIn(words ...string) bool { return c.before.is(0, words...) }

func (c *cursor) isInParentheses() bool {
	open, _ := c.before.opener(len(c.before))
	return open >= 0
}

func (c *cursor) isAtMargin() bool { return c.word.Offset == 0 || c.file.Text[c.word.Offset-1] == '\n' }

func (c *cursor) isFirstOnLine() bool {
	before := strings.TrimRight(c.file.Text[:c.word.Offset], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// guessWanted goes by the token before, in text that the parser skips.
func (c *cursor) guessWanted() syntax.Role {
	open, _ := c.before.opener(len(c.before))
	startsEntry := c.isAfter("{", "}") || c.isFirstOnLine() && !c.isAfter("&", "|", "->", "<=>", ",", "(", ".", ":=", ":")
	switch {
	case c.isAtMargin():
		return syntax.ADeclaration
	case c.isAfter(binderWords...):
		return syntax.NewVariable
	case c.isAfter("do"):
		return syntax.ACallee
	case c.isAfter(actionWords...):
		return syntax.AnAction
	case c.isAfter("add", "del", "unknown"):
		return syntax.AFluent
	case c.isAfter(":") && !c.isBase:
		return syntax.ASort
	case startsEntry && c.isIn("action", "exogenous", "hidden"):
		return syntax.AStatement
	case startsEntry && c.isIn("program"):
		return syntax.ACommand
	case c.isAfter("=", "!=", "+", "*"), open > 0 && c.before[open-1].IsName && !syntax.IsContextual(c.before[open-1].Text) && !syntax.IsTemporalOperator(c.before[open-1].Text):
		return syntax.ATerm
	case c.isIn("property", "offline") && (open < 1 || !c.before.is(open-1, "holds", "possible", "believes", "disbelieves")):
		return syntax.ATemporal
	case c.isBase:
		return syntax.AProposition
	}
	return syntax.AFormula
}

// symbols lists the names that could stand at the cursor: variables from the innermost out, and then the rest.
func (c *cursor) symbols() (found []*symbol) {
	for _, s := range c.variables() {
		if s != nil && s.kind == Variable && c.takesVariable(s) {
			found = append(found, s)
		}
	}
	typed := c.nameAt(c.word.End)
	for _, s := range c.declared {
		// In a knowledge base, half a word declares itself.
		isOnlyTyped := s.mark == typed && (!s.isImplicit || !slices.Contains(c.meaning[typed+1:], s))
		isRecursive := c.parts[s.part].First == c.base && (s.kind == Param || s.kind == Def || s.kind == Program)
		if !isOnlyTyped && !isRecursive && c.takes(s) {
			found = append(found, s)
		}
	}
	return found
}

func (c *cursor) variables() (found []*symbol) {
	for v := c.scope; v != nil; v = v.Outer {
		found = append(found, c.symbolOf(v.Mark))
	}
	for i := len(c.before) - 1; i >= 0 && (c.isLost || c.isInRule()); i-- {
		found = append(found, c.symbolOf(i))
	}
	return found
}

// symbolOf returns the meaning of a token before the word.
func (c *cursor) symbolOf(i int) *symbol {
	if i < 0 {
		return nil
	}
	_, s := c.symbolAt(c.marks[c.base].Start + c.before[i].Start - c.before[0].Start)
	return s
}

func (c *cursor) isInRule() bool { return c.isBase && c.isIn("rule") && !c.before[0].IsName }

// isFixed reports whether a number must be made of literals and params here.
func (c *cursor) isFixed() bool {
	return !c.isBase && (c.isIn("param", "sort", "fluent", "rigid") || c.isAfter(".."))
}

func (c *cursor) takesVariable(s *symbol) bool {
	switch c.wanted {
	case syntax.ATemporal:
		return s.isFixpoint
	case syntax.AProposition:
		return s.isImplicit
	case syntax.ATerm, syntax.AFormula, syntax.ACondition:
		return !s.isFixpoint && !c.isFixed()
	}
	return false
}

// takes reports whether a symbol other than a variable could stand at the cursor.
func (c *cursor) takes(s *symbol) bool {
	def, isKnownDef := c.analysis.Defs[c.marks[s.mark].Start]
	isDef := func(is bool) bool { return s.kind == Def && (is || !isKnownDef) }
	keyword := c.marks[c.parts[s.part].First].Text
	isTerm := s.kind == Constant || s.kind == Param || s.kind == Function || isDef(def.IsTerm)
	switch c.wanted {
	case syntax.ADeclaration, syntax.AProposition:
		return s.kind == Predicate && (c.wanted == syntax.ADeclaration || !c.isInRule())
	case syntax.ASort:
		return s.kind == Sort || s.kind == Param
	case syntax.ATerm:
		return s.kind == Param || isTerm && !c.isFixed()
	case syntax.AFormula, syntax.ACondition:
		return isTerm || s.kind == Fluent || s.kind == Derived && !c.isIn("init") ||
			isDef(def.IsFirstOrder || c.wanted == syntax.ACondition || c.mayBeTemporal())
	case syntax.ATemporal:
		return isDef(def.IsTemporal)
	case syntax.AStatement:
		return s.kind == Function && keyword != "rigid"
	case syntax.AFluent:
		if c.isAfter("add", "del", "next") {
			return s.kind == Fluent && keyword != "rigid"
		}
		return s.kind == Fluent || s.kind == Function || s.kind == Derived && !c.isIn("init")
	case syntax.AnAction:
		return s.kind == Action
	case syntax.ACallee:
		return s.kind == Action && keyword == "action" || s.kind == Program
	case syntax.AProgram:
		return s.kind == Program && len(s.params) == 0
	}
	return false
}

// mayBeTemporal reports whether the cursor is in a def that could still turn out to be a temporal formula.
func (c *cursor) mayBeTemporal() bool {
	return c.isIn("def") && !slices.ContainsFunc(c.before, func(m syntax.Mark) bool { return m.Wanted == syntax.ATemporal })
}

// wantedSort is that of the parameter at the cursor, or of the other side of `=` or `:=`. It is empty if there is none.
func (c *cursor) wantedSort() string {
	last := len(c.before) - 1
	switch {
	case c.wanted != syntax.ATerm:
	case c.isAfter("(", ","):
		open, commas := c.before.opener(last + 1)
		if callee := c.symbolOf(open - 1); callee != nil && commas < len(callee.params) {
			return c.sortOf(callee.params[commas])
		}
	case c.isAfter("=", "!=", ":="):
		left := last - 1
		if c.before.text(left) == ")" {
			open, _ := c.before.opener(left)
			left = open - 1
		}
		if s := c.symbolOf(left); s != nil {
			return strings.TrimSuffix(c.sortOf(s), "?")
		}
	}
	return ""
}
