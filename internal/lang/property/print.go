package property

import (
	"slices"
	"strconv"
	"strings"
)

// String spells f with the fewest parentheses that keep its shape when it is read back.
func (f *Formula) String() string {
	var p printer
	p.print(f, bindsIff, true)
	return p.String()
}

type binding int

const (
	bindsIff binding = iota
	bindsImplies
	bindsOr
	bindsAnd
	bindsUntil
	bindsPrefix
)

// infixes gives how tightly each infix operator binds, and how tightly its operands must.
var infixes = map[Op]struct {
	symbol           string
	own, left, right binding
}{
	Iff:       {symbol: " <=> ", own: bindsIff, left: bindsImplies, right: bindsImplies},
	Implies:   {symbol: " -> ", own: bindsImplies, left: bindsOr, right: bindsImplies},
	Or:        {symbol: " | ", own: bindsOr, left: bindsOr, right: bindsAnd},
	And:       {symbol: " & ", own: bindsAnd, left: bindsAnd, right: bindsUntil},
	Until:     {symbol: " U ", own: bindsUntil, left: bindsPrefix, right: bindsUntil},
	Release:   {symbol: " R ", own: bindsUntil, left: bindsPrefix, right: bindsUntil},
	WeakUntil: {symbol: " W ", own: bindsUntil, left: bindsPrefix, right: bindsUntil},
}

var (
	words = map[Op]string{True: "true", False: "false", Not: "!", Force: "<<->> ", Ensure: "ensure ", Mu: "mu ", Nu: "nu ",
		Enabled: "enabled ", Does: "does ", ForAll: "forall ", Exists: "exists "}
	pathLetters = map[Op]string{SomePath: "E", AllPaths: "A", Next: "X", Finally: "F", Globally: "G"}
)

type printer struct {
	strings.Builder
	bound []string // the fixpoint variables in scope
}

// print writes f where an operator must bind at least as tightly as need. A binder reaches to the
// right, so it goes bare only if it is last before a closing parenthesis or the end.
func (p *printer) print(f *Formula, need binding, last bool) {
	infix, isInfix := infixes[f.Op]
	if isInfix && infix.own < need || slices.Contains([]Op{Mu, Nu, ForAll, Exists, Expansion}, f.Op) && !last {
		p.WriteByte('(')
		p.print(f, bindsIff, true)
		p.WriteByte(')')
		return
	}
	//exhaustive:enforce
	switch f.Op {
	case True, False:
		p.WriteString(words[f.Op])
	case Atom, Var, Expansion:
		p.WriteString(f.Text)
	case Instance:
		p.print(f.Left, need, last)
	case Enabled, Does:
		p.WriteString(words[f.Op] + f.Text)
	case ForAll, Exists:
		p.WriteString(words[f.Op] + f.Text + ". ")
		p.print(f.Left, bindsIff, true)
	case And, Or, Implies, Iff, Until, Release, WeakUntil:
		p.print(f.Left, infix.left, false)
		p.WriteString(infix.symbol)
		p.print(f.Right, infix.right, last)
	case Mu, Nu:
		p.WriteString(words[f.Op] + f.Text + ". ")
		p.bound = append(p.bound, f.Text)
		p.print(f.Left, bindsIff, true)
		p.bound = p.bound[:len(p.bound)-1]
	case Not, Force, Ensure:
		p.WriteString(words[f.Op])
		p.print(f.Left, bindsPrefix, last)
	case Diamond:
		p.WriteString("<" + f.pattern() + "> ")
		p.print(f.Left, bindsPrefix, last)
	case Box:
		p.WriteString("[" + f.pattern() + "] ")
		p.print(f.Left, bindsPrefix, last)
	case SomePath, AllPaths, Next, Finally, Globally:
		p.print(p.pathWord(f), bindsPrefix, last)
	}
}

func (f *Formula) pattern() string {
	if f.Index == AnyMove {
		return "-"
	}
	return f.Text
}

// pathWord writes the letter of f together with the X, F and G that follow it, and returns their operand.
func (p *printer) pathWord(f *Formula) *Formula {
	word, operand := pathLetters[f.Op], f.Left
	for operand.Op == Next || operand.Op == Finally || operand.Op == Globally {
		word, operand = word+pathLetters[operand.Op], operand.Left
	}
	times := 1
	for len(word) == 2 && operand.Op == f.Op && operand.Left.Op == f.Left.Op && f.Left.Op == Next {
		times, operand = times+1, operand.Left.Left
	}
	p.WriteString(word)
	if times > 1 {
		p.WriteString("^" + strconv.Itoa(times))
	} else if slices.Contains(p.bound, word) {
		p.WriteString("^1") // tells the operator from the variable
	}
	if _, bracketed := infixes[operand.Op]; !bracketed || word != "E" && word != "A" {
		p.WriteByte(' ')
	}
	return operand
}
