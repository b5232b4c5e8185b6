package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

func terms(vars []variable) []syntax.Term {
	return seq.Map(vars, func(v variable) syntax.Term { return v.name })
}

func declarations(vars []variable) []syntax.Variable {
	return seq.Map(vars, func(v variable) syntax.Variable { return syntax.Declare(v.name.Text, v.sort.name) })
}

func head(name string, params []variable) syntax.Head {
	return syntax.Head{Name: syntax.Name{Text: name}, Params: declarations(params)}
}

func (s symbol) of(args ...syntax.Term) syntax.Atom {
	return syntax.Atom{Name: syntax.Name{Text: s.name}, Args: args}
}

// ofAnything has a wildcard for each parameter.
func (s symbol) ofAnything() syntax.Atom {
	return syntax.Call(s.name, slices.Repeat([]string{"_"}, len(s.params))...)
}

func (s symbol) count(comparison syntax.Comparison, n int) syntax.Expr {
	return compare(syntax.Count{Fluent: syntax.Name{Text: s.name}}, comparison, n)
}

func compare(t syntax.Term, comparison syntax.Comparison, n int) syntax.Expr {
	return syntax.Compare(source.Span{}, t, comparison, syntax.Number{Value: n})
}

// extension says that a fluent holds of exactly the tuples.
func (s symbol) extension(tuples []syntax.Tuple) syntax.Expr {
	switch {
	case len(s.params) > 0:
		return syntax.Extension{Fluent: syntax.Name{Text: s.name}, Tuples: tuples}
	case len(tuples) == 0:
		return not(s.of())
	}
	return s.of()
}

func not(e syntax.Expr) syntax.Expr { return syntax.Not{Body: e} }

func and(operands ...syntax.Expr) syntax.Expr { return syntax.And(nested(property.And, operands)...) }

func or(operands ...syntax.Expr) syntax.Expr { return syntax.Or(nested(property.Or, operands)...) }

func binary(op property.Op, left, right syntax.Expr) syntax.Expr {
	return syntax.Chain{Op: op, Operands: nested(op, []syntax.Expr{left, right})}
}

// nested puts parentheses around the operands that would otherwise read back as part of one flat chain.
func nested(op property.Op, operands []syntax.Expr) []syntax.Expr {
	operands = slices.Clone(operands)
	for i, operand := range operands {
		if chain, ok := operand.(syntax.Chain); ok && chain.Op == op && len(operands) > 1 {
			operands[i] = syntax.Paren{Body: chain}
		}
	}
	return operands
}

func exists(vars []variable, body syntax.Expr) syntax.Expr {
	if len(vars) == 0 {
		return body
	}
	return syntax.Quantified{Vars: declarations(vars), Body: body}
}

// forall needs at least one variable.
func forall(vars []variable, body syntax.Expr) syntax.Expr {
	return syntax.Quantified{Universal: true, Vars: declarations(vars), Body: body}
}

// block is on one line if it only adds and deletes.
func block(statements ...syntax.Statement) syntax.Block {
	isCompound := func(s syntax.Statement) bool {
		_, isChange := s.(*syntax.Change)
		return !isChange
	}
	return syntax.Block{Statements: statements, Inline: !slices.ContainsFunc(statements, isCompound)}
}

func del(atom syntax.Atom) syntax.Statement { return &syntax.Change{Atom: atom} }

func when(condition syntax.Expr, then syntax.Block) syntax.Statement {
	return &syntax.When{Cond: condition, Then: then}
}
