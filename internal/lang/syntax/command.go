package syntax

// Commands are the body of a program, or of a command in one.
type Commands = Braces[Command]

// Command is a part of a program.
//
//sumtype:decl
type Command interface {
	Entry
	command()
}

// The commands. A condition is a first-order formula in which a Query may stand for any subformula.
type (
	// Do takes an action or calls a program.
	Do struct {
		Item
		Call Atom
	}
	Test struct {
		Item
		Cond Expr
	}
	// If has at most one of Else and ElseIf. The comments of an ElseIf belong to the first If.
	If struct {
		Item
		Cond   Expr
		Then   Commands
		Else   *Commands
		ElseIf *If
	}
	While struct {
		Item
		Cond Expr
		Body Commands
	}
	Choose struct {
		Item
		Branches []Commands
	}
	Pick struct {
		Item
		Vars  []Variable
		Where Expr // nil if there is none
		Body  Commands
	}
	// Repeat is `repeat` or, if Forever, `loop`.
	Repeat struct {
		Item
		Forever bool
		Body    Commands
	}
	// Parallel is `parallel` or, if Prioritised, `priority`.
	Parallel struct {
		Item
		Prioritised bool
		Threads     []Commands
	}
	// ParallelFor is `parallel x, y { … }`.
	ParallelFor struct {
		Item
		Vars []Variable
		Body Commands
	}
)

func (*Do) command()          {}
func (*Test) command()        {}
func (*If) command()          {}
func (*While) command()       {}
func (*Choose) command()      {}
func (*Pick) command()        {}
func (*Repeat) command()      {}
func (*Parallel) command()    {}
func (*ParallelFor) command() {}
