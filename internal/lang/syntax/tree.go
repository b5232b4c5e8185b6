// Package syntax reads theories, knowledge bases, formulas and ground actions into trees. It checks nothing
// that needs a declaration.
//
// A tree is faithful to its text: every node has a span, declarations keep their order, parentheses are nodes,
// and each comment is attached to a declaration, a statement or a block. Only the choice among spellings, such
// as `∧` for `&`, is lost. A tree can also be built by a program, with empty spans or those of another language.
//
// The parser is a recursive descent (parser.go) with panic-mode recovery: after an error it skips to the next
// statement, command or declaration. tree.go, command.go, expr.go and term.go define the nodes, and build.go helps to
// build them. token.go and lexer.go cut up the text. declaration.go, statement.go, program.go, formula.go,
// arithmetic.go, temporal.go and connective.go have the grammar of theories, base.go that of knowledge bases, and
// fragment.go that of what is given on a command line.
// context.go tells unreserved keywords from names, and slip.go has hints for the habits of other languages.
// survey.go records for an editor how each token was read.
package syntax

import (
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Node is any part of a tree.
type Node interface{ Extent() source.Span }

// File is a theory or a knowledge base. After a syntax error it holds what could be read.
type File struct {
	// Source is the text that the tree was parsed from. It is nil if the tree was built.
	Source       *source.File
	IsBase       bool
	Declarations []Declaration
	// Closing are the comments after the last declaration.
	Closing []Comment

	// Unread has the names in text that could not be read and may have declared them.
	Unread map[string]bool
	// InitUnread says that such text may have been part of init.
	InitUnread bool
}

// All returns the declarations of one kind, in the order of the text.
func All[D Declaration](f *File) (found []D) {
	for _, d := range f.Declarations {
		if d, ok := d.(D); ok {
			found = append(found, d)
		}
	}
	return found
}

// Item is what every declaration, statement and command has.
type Item struct {
	source.Span
	// Spaced says that a blank line comes directly before it.
	Spaced bool
	// Leading comments come before it, Inner ones between its tokens but in none of its blocks, and Trailing
	// ones after it on its last line.
	Leading, Inner, Trailing []Comment
}

// Common returns the part that every item has.
func (i *Item) Common() *Item { return i }

// Comment is a `// …` or a `/* … */`.
type Comment struct {
	source.Span
	Text string // with its delimiters
	// StartsLine says that nothing comes before it on its line, and Spaced that a blank line does.
	StartsLine, Spaced bool
	// Continues says that it is a Trailing comment, which stands directly under the one before and goes on with it.
	Continues bool
}

// Name is a word at its place. As a term, it is a constant, a variable, a param, a function, a def or none.
type Name struct {
	source.Span
	Text string
}

// Variable is the declaration of a variable, with its sort if one is written.
type Variable struct {
	source.Span
	Name Name
	Sort SortExpr
}

// Head is a name with its parameters.
type Head struct {
	source.Span
	Name   Name
	Params []Variable // nil if there are no parentheses
	// Value is the sort of a function's value, and nil for anything else. Partial says that it has a `?`, at PartialPos.
	Value      SortExpr
	Partial    bool
	PartialPos source.Pos
}

// Declaration is a top-level item of a theory or a knowledge base.
//
//sumtype:decl
type Declaration interface {
	Node
	Common() *Item
	declaration()
}

// The declarations of a theory. A knowledge base has Goal and Property too.
type (
	Param struct {
		Item
		Name  Name
		Value Term
	}
	// Sort is finite if it has Members or a Range.
	Sort struct {
		Item
		Name    Name
		Finite  bool
		Members []Name
		Range   *Range
	}
	Constants struct {
		Item
		Names []Name
		Sort  SortExpr
	}
	Fluents struct {
		Item
		Rigid bool
		Heads []Head
	}
	Def struct {
		Item
		Head Head
		Body Expr
	}
	// Derived is a relation with the formula of which it is the least fixpoint.
	Derived struct {
		Item
		Head Head
		Body Expr
	}
	// Axiom is a successor state axiom, which is written with `next`.
	Axiom struct {
		Item
		Head Head
		Body Expr
	}
	Action struct {
		Item
		Kind theory.ActionKind
		Head Head
		Body *Block // nil if there are no braces
	}
	Program struct {
		Item
		Head Head
		Body Commands
	}
	Fairness struct {
		Item
		Strong   bool
		Vars     []Variable
		Patterns []Atom
	}
	Init struct {
		Item
		Body Expr
	}
	Goal struct {
		Item
		Body Expr
	}
	Property struct {
		Item
		Name    Name
		Offline bool
		Program *Name // nil if there is no `of`
		Body    Expr
	}
)

// The declarations that only a knowledge base has. Their formulas are made of Atom, Bool, Not, Paren and Chain.
type (
	// Known is a formula of K or, if it has variables, stands for its ground instances.
	Known struct {
		Item
		Vars []Name
		Body Expr
	}
	Reasoner struct {
		Item
		Name Name
	}
	// Schema is an inference rule.
	Schema struct {
		Item
		Name       Name
		Premises   []Expr
		Conclusion Expr
	}
)

func (*Param) declaration()     {}
func (*Fairness) declaration()  {}
func (*Sort) declaration()      {}
func (*Constants) declaration() {}
func (*Fluents) declaration()   {}
func (*Def) declaration()       {}
func (*Derived) declaration()   {}
func (*Axiom) declaration()     {}
func (*Action) declaration()    {}
func (*Program) declaration()   {}
func (*Init) declaration()      {}
func (*Goal) declaration()      {}
func (*Property) declaration()  {}
func (*Known) declaration()     {}
func (*Reasoner) declaration()  {}
func (*Schema) declaration()    {}

// Entry is a Statement or a Command.
type Entry interface {
	Node
	Common() *Item
}

// Block is the body of an action, or of a statement in one.
type Block = Braces[Statement]

// Braces is statements or commands in braces.
type Braces[S Entry] struct {
	source.Span
	Statements []S
	// Inline says that all of it is on one line or, in a tree that is built, asks for that if it fits.
	Inline bool
	// Opening comments follow the `{` on its line, and Closing ones the last statement.
	Opening, Closing []Comment
}

// Statement is a part of an action.
//
//sumtype:decl
type Statement interface {
	Entry
	statement()
}

// The statements.
type (
	Pre struct {
		Item
		Body Expr
	}
	Senses struct {
		Item
		After bool
		Body  Expr
		Text  string // Body as it was written, on one line; empty in a tree that was built
	}
	// Change is an add or a del.
	Change struct {
		Item
		Add  bool
		Atom Atom
	}
	Assign struct {
		Item
		Place Atom
		Value Term
	}
	Cost struct {
		Item
		Amount Term
	}
	// When has at most one of Else and ElseWhen. The comments of an ElseWhen belong to the first When.
	When struct {
		Item
		Cond     Expr
		Then     Block
		Else     *Block
		ElseWhen *When
	}
	ForEach struct {
		Item
		Vars  []Variable
		Where Expr // nil if there is none
		Body  Block
	}
	// EitherOf is `either x where φ { … }`.
	EitherOf ForEach
	Either   struct {
		Item
		Branches []Block
	}
)

func (*Pre) statement()      {}
func (*Senses) statement()   {}
func (*Change) statement()   {}
func (*Assign) statement()   {}
func (*Cost) statement()     {}
func (*EitherOf) statement() {}
func (*When) statement()     {}
func (*ForEach) statement()  {}
func (*Either) statement()   {}

// Move is a ground action, with what it sensed if that is given.
type Move struct {
	Action    Atom
	Sensed    []Expr // each a Bool, or what AsExpr makes of a term
	SensedPos source.Pos
}
