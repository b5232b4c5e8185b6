package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// foldLeaf computes what it can of a formula that has no operands, without a world.
func foldLeaf(f Formula) Formula {
	switch f := f.(type) {
	case Atom:
		args, inSorts := foldArgs(f.Args, f.Fluent)
		if !inSorts {
			return Bool(false)
		}
		return Atom{Fluent: f.Fluent, Args: args}
	case Equal:
		return foldEqual(fold(f.Left), fold(f.Right))
	case Less:
		f.Left, f.Right = fold(f.Left), fold(f.Right)
		left, isLeft := f.Left.(Number)
		right, isRight := f.Right.(Number)
		if f.Left == (None{}) || f.Right == (None{}) {
			return Bool(false)
		} else if isLeft && isRight {
			return Bool(left < right || f.OrEqual && left == right)
		}
		return f
	case Bool, Extension, Does, Not, And, Or, Iff, Exists, Forall, AtLeast:
	}
	return f
}

func foldEqual(left, right Term) Formula {
	_, isLeft := Literal(left)
	_, isRight := Literal(right)
	switch {
	case Same(left, right):
		return Bool(true)
	case isLeft && isRight, left == None{} && IsDefined(right), right == None{} && IsDefined(left):
		return Bool(false)
	}
	return Equal{Left: left, Right: right}
}

// fold computes the arithmetic on literals in a term, outside any Count or Sum. If there is none, it returns t itself.
func fold(t Term) Term {
	switch t := t.(type) {
	case *Apply:
		if args, inSorts := foldArgs(t.Args, t.Function); !inSorts {
			return None{}
		} else if !slices.Equal(args, t.Args) {
			return &Apply{Function: t.Function, Args: args}
		}
	case *Arithmetic:
		left, right := fold(t.Left), fold(t.Right)
		a, isLeft := left.(Number)
		b, isRight := right.(Number)
		switch {
		case isLeft && isRight:
			if value, defined := t.Op.Of(int(a), int(b)); defined {
				return Number(value)
			}
			return None{}
		case left == None{} || right == None{}:
			return None{}
		case left != t.Left || right != t.Right:
			return &Arithmetic{Op: t.Op, Left: left, Right: right}
		}
	case *Constant, *Variable, Number, None, *Count, *Sum:
	}
	return t
}

// foldArgs folds the arguments of a fluent, and reports false if one is then a literal outside its sort.
func foldArgs(args []Term, f *Fluent) ([]Term, bool) {
	if slices.ContainsFunc(args, func(t Term) bool { return !isSimple(t) }) {
		args = seq.Map(args, fold)
	}
	for i, arg := range args {
		if o, isLiteral := Literal(arg); isLiteral && !f.Params[i].Sort.Has(o) {
			return nil, false
		}
	}
	return args, true
}
