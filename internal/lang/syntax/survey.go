package syntax

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
)

// Survey says how each token of a text was read. Unlike a tree it drops nothing that has an error, so it suits a text
// that is being written.
type Survey struct {
	Tree *File
	// Marks has one for each token. The end of the text, and of an item of a knowledge base, has an empty one.
	Marks    []Mark
	Parts    []Part
	Comments []Comment
	// Sorts has the sort that is written for a variable, a constant or a function, by the offset of its name.
	Sorts map[int]string
}

// Mark is a token, with what the parser made of it.
type Mark struct {
	Start, End int
	Text       string
	// Scope has the variables that could be used here.
	Scope *Binding
	// Wanted is the widest of what could start here, and Role the narrowest of what did.
	Wanted, Role Role
	// IsName says that the token was read as a name or, if IsSkipped, that it could be one.
	IsName bool
	// IsSkipped says that it was passed over after an error, and IsOpaque that there may be names inside it too.
	IsSkipped, IsOpaque bool
}

// Binding is a variable, by the index of the mark that declares it, and those that were in scope before it.
type Binding struct {
	Mark  int
	Outer *Binding
}

// Part is a declaration, or text that should have been one. It has the marks from First up to End.
type Part struct {
	First, End int
	IsBroken   bool
}

// Role is a place in the grammar.
type Role uint8

// The roles. Those from NewSort on declare a name.
const (
	NoRole Role = iota
	ADeclaration
	AStatement
	ACommand
	AFormula
	ACondition // of a command
	ATemporal
	ATerm
	ASort
	AFluent
	AnAction
	ACallee // an action or a program
	AProgram
	AProposition // of a knowledge base
	ABelief
	AReasoner

	NewSort
	NewConstant
	NewParam
	NewFluent
	NewDerived
	NewDef
	NewAction
	NewProgram
	NewProperty
	NewRule
	NewVariable
	NewFixpoint
)

// SurveyTheory is ParseTheory for an editor. It reads on even when errs is full.
func SurveyTheory(file *source.File, errs *source.Collector) *Survey {
	p := newParser(file, errs)
	s := p.startSurvey()
	s.Tree = p.theory()
	return s
}

// SurveyBase is the same for ParseBase.
func SurveyBase(file *source.File, errs *source.Collector) *Survey {
	p := startParser(file, errs, lexer{text: file.Text, base: true})
	s := p.startSurvey()
	s.Tree = p.knowledgeBase()
	return s
}

// MarkAt returns the index of the first mark that starts at an offset or after it.
func (s *Survey) MarkAt(offset int) int {
	i, _ := slices.BinarySearchFunc(s.Marks, offset, func(m Mark, offset int) int { return cmp.Compare(m.Start, offset) })
	return i
}

func (p *parser) startSurvey() *Survey {
	const bytesPerToken = 2 // in dense text, so that the marks are seldom moved
	p.survey = &Survey{Marks: make([]Mark, 0, len(p.file.Text)/bytesPerToken+1), Comments: slices.Clone(p.comments), Sorts: map[int]string{}}
	p.markToken()
	return p.survey
}

func (p *parser) givesUp() bool { return p.survey == nil && p.errs.Full() }

func (p *parser) markToken() {
	p.survey.Marks = append(p.survey.Marks, Mark{Start: p.token.start, End: p.token.end, Text: p.token.text})
}

// mark returns that of the token in hand.
func (p *parser) mark() *Mark { return &p.survey.Marks[len(p.survey.Marks)-1] }

// markPassing notes that the parser has left the token of the last mark.
func (p *parser) markPassing(k kind) {
	if m := p.mark(); p.failed {
		m.IsSkipped, m.IsName, m.IsOpaque = true, k == tName, k == tInvalid || k == tString || k == tOpenComment
	}
}

// unmark follows the parser back by one token, to the end of the declaration that had taken it.
func (p *parser) unmark() {
	if s := p.survey; s != nil {
		s.Marks = s.Marks[:len(s.Marks)-2]
		p.markToken()
		if s.Parts[len(s.Parts)-1].First == len(s.Marks) {
			s.Parts = s.Parts[:len(s.Parts)-1]
		}
		p.breakPart()
	}
}

// want notes what is to be read next.
func (p *parser) want(role Role) {
	if p.survey != nil && !p.failed {
		m := p.mark()
		m.Wanted, m.Role, m.Scope = cmp.Or(m.Wanted, role), role, p.scope
	}
}

// recast corrects the role of a name, by what has followed it.
func (p *parser) recast(n Node, role Role) {
	if p.survey != nil && n.Extent().End > n.Extent().Offset {
		p.survey.Marks[p.survey.MarkAt(n.Extent().Offset)].Role = role
	}
}

// markFixpointAfterLetter splits the mark of `μZ`, which is one token, into one for the binder and one for its variable.
func (p *parser) markFixpointAfterLetter(letter, variable string) {
	if s := p.survey; s != nil {
		m := p.mark()
		_, size := utf8.DecodeRuneInString(p.file.Text[m.Start:])
		m.End, m.Text = m.Start+size, letter
		s.Marks = append(s.Marks, Mark{Start: m.End, End: p.token.end, Text: variable})
		p.want(NewFixpoint)
	}
}

// bind brings the variable that has just been read into scope. Whatever reads its body restores p.scope.
func (p *parser) bind() {
	if p.survey != nil && !p.failed {
		p.scope = &Binding{Mark: len(p.survey.Marks) - 2, Outer: p.scope}
	}
}

// noteSort records the sort that has just been read for a name.
func (p *parser) noteSort(name Name, sort SortExpr) {
	if p.survey != nil && sort != nil {
		p.survey.Sorts[name.Offset] = p.textFrom(sort.Extent().Pos)
	}
}

// startPart begins a declaration at the token in hand.
func (p *parser) startPart() {
	p.scope = nil
	if p.want(ADeclaration); p.survey != nil {
		p.survey.Parts = append(p.survey.Parts, Part{First: len(p.survey.Marks) - 1})
	}
}

// endPart ends it before the token in hand.
func (p *parser) endPart() {
	if s := p.survey; s != nil {
		s.Parts[len(s.Parts)-1].End = len(s.Marks) - 1
	}
}

func (p *parser) breakPart() {
	if s := p.survey; s != nil {
		s.Parts[len(s.Parts)-1].IsBroken = true
	}
}

// IsName reports whether a text is spelt as a name is. It may still be reserved.
func IsName(text string) bool {
	l := lexer{text: text}
	t := l.next()
	return t.start == 0 && t.end == len(text) && (t.kind == tName || t.reserved())
}

// IsReserved reports whether a word can name nothing in a theory.
func IsReserved(word string) bool { return token{text: word}.reserved() }

// IsContextual reports whether a word is a keyword in some places, other than a temporal operator.
func IsContextual(word string) bool {
	return slices.Contains(declarationWords, word) || slices.Contains(commandWords, word) || slices.Contains(itemWords, word) ||
		slices.Contains(beliefWords, word) || slices.Contains([]string{"cost", "after", "where", "sum", "enabled", "of"}, word)
}

// IsTemporalOperator reports whether a name is read as an operator in a temporal formula.
func IsTemporalOperator(word string) bool {
	_, isInfix := pathInfixes[word]
	return isInfix || IsPathWord(word)
}

// InWord reports whether a character can be part of a name.
func InWord(r rune) bool { return inWord(r) }
