package ruleset

// Comparison orders two numbers, or two symbols by their bytes. It fails if a side has no value.
type Comparison struct {
	Order       Order
	Left, Right Expr
}

// Order is the operator of a comparison, as it is written.
type Order string

const (
	Equal   Order = "="
	Unequal Order = "!="
	Less    Order = "<"
	AtMost  Order = "<="
	Greater Order = ">"
	AtLeast Order = ">="
)

// Expr is a Term or, if it has Operands, an Operator applied to them.
type Expr struct {
	Term     Term
	Operator Operator
	Operands []Expr
}

// Operator is a function on constants, as Soufflé writes it. Arithmetic is exact: it never wraps around.
type Operator string

const (
	Add       Operator = "+"
	Subtract  Operator = "-" // negation is subtraction from 0
	Multiply  Operator = "*"
	Divide    Operator = "/" // rounds towards 0, and has no value for a divisor of 0
	Remainder Operator = "%" // of Divide
	Power     Operator = "^"
	Min       Operator = "min"
	Max       Operator = "max"

	BitAnd     Operator = "band"
	BitOr      Operator = "bor"
	BitXor     Operator = "bxor"
	BitNot     Operator = "bnot"
	ShiftLeft  Operator = "bshl"
	ShiftRight Operator = "bshr"

	// These take any number but 0 as true, and give 0 or 1.
	And Operator = "land"
	Or  Operator = "lor"
	Xor Operator = "lxor"
	Not Operator = "lnot"

	ToNumber Operator = "to_number" // has no value for a symbol that spells no number
	ToString Operator = "to_string"
)
