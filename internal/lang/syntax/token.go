package syntax

import "unicode/utf8"

type kind uint8

const (
	tEnd     kind = iota
	tLineEnd      // of an item of a knowledge base
	tInvalid
	tOpenComment // one that is never closed
	tName
	tNumber
	tNumbered // #1
	tString
	tWild

	tLParen
	tRParen
	tLBrace
	tRBrace
	tLBracket
	tRBracket
	tComma
	tColon
	tDot
	tDefine
	tRange
	tQuestion
	tCaret
	tTurnstile

	tMinus
	tPlus
	tTimes
	tSlash
	tPercent

	tEqual
	tNotEqual
	tLess
	tLessEqual
	tGreater
	tGreaterEqual

	tNot
	tAnd
	tOr
	tImplies
	tIff
	tDiamond // <->, which between two operands is tIff
	tForce

	tSort
	tConst
	tFluent
	tRigid
	tDef
	tAction
	tNext
	tInit
	tGoal
	tOffline
	tProperty

	tPre
	tSenses
	tAdd
	tDel
	tWhen
	tEither

	tElse
	tForall
	tExists
	tTrue
	tFalse
	tCount
	tDoes
	tUnknown
	tHolds
	tPossible
	tEnsure
	tMu
	tNu
)

func (k kind) startsDeclaration() bool { return tSort <= k && k <= tProperty }

// startsStatement leaves out forall, which also starts a formula.
func (k kind) startsStatement() bool { return tPre <= k && k <= tEither }

// joins reports whether k stands between two formulas.
func (k kind) joins() bool { return tAnd <= k && k <= tDiamond }

// computes reports whether k stands between two numbers.
func (k kind) computes() bool { return tMinus <= k && k <= tPercent }

// followsTerm reports whether k computes or compares.
func (k kind) followsTerm() bool { return tMinus <= k && k <= tGreaterEqual }

func (k kind) startsOperand() bool {
	return k == tName || k == tNot || k == tLParen || k == tForall || k == tExists || k == tHolds || k == tPossible
}

func (k kind) continuesLine() bool {
	return k.joins() || k == tNot || k == tComma || k == tColon || k == tDot || k == tTurnstile || k == tLParen
}

type token struct {
	kind       kind
	text       string
	start, end int
	startsLine bool
}

func (t token) reserved() bool {
	_, ok := keywords[t.text]
	return ok
}

var keywords = map[string]kind{
	"sort": tSort, "const": tConst, "fluent": tFluent, "rigid": tRigid, "def": tDef, "action": tAction,
	"next": tNext, "init": tInit, "goal": tGoal, "offline": tOffline, "property": tProperty,
	"pre": tPre, "senses": tSenses, "add": tAdd, "del": tDel, "when": tWhen, "else": tElse, "either": tEither,
	"forall": tForall, "exists": tExists, "true": tTrue, "false": tFalse, "count": tCount, "does": tDoes,
	"unknown": tUnknown, "holds": tHolds, "possible": tPossible, "ensure": tEnsure, "mu": tMu, "nu": tNu,
	"not": tNot, "and": tAnd, "or": tOr,
}

// longestSymbol is in characters.
const longestSymbol = 5

// lone has the commonest symbols, which start no longer one and so need no search.
var lone = [utf8.RuneSelf]kind{'(': tLParen, ')': tRParen, '{': tLBrace, '}': tRBrace, ',': tComma}

// symbols has the rest, and is matched after lookalikes are replaced.
var symbols = map[string]kind{
	"[": tLBracket, "]": tRBracket, ":": tColon, ".": tDot, ":=": tDefine, "≔": tDefine, "^": tCaret,
	"..": tRange, "?": tQuestion, "-": tMinus, "+": tPlus, "*": tTimes, "/": tSlash, "%": tPercent,
	"|-": tTurnstile, "⊢": tTurnstile,
	"=": tEqual, "!=": tNotEqual, "≠": tNotEqual, "\u0338=": tNotEqual,
	"<": tLess, "<=": tLessEqual, "≤": tLessEqual, "⩽": tLessEqual,
	">": tGreater, ">=": tGreaterEqual, "≥": tGreaterEqual, "⩾": tGreaterEqual,
	"!": tNot, "¬": tNot,
	"&": tAnd, "&&": tAnd, "∧": tAnd,
	"|": tOr, "||": tOr, "∨": tOr,
	"->": tImplies, "=>": tImplies, "→": tImplies, "⟶": tImplies, "⇒": tImplies, "⟹": tImplies, "⊃": tImplies,
	"<=>": tIff, "↔": tIff, "⟷": tIff, "⇔": tIff, "⟺": tIff, "≡": tIff,
	"<->": tDiamond, "<<->>": tForce, "⟪-⟫": tForce,
	"∀": tForall, "∃": tExists, "⊤": tTrue, "⊥": tFalse,
}
