package theory

import (
	"encoding/binary"
	"slices"
)

// keyer gives two formulas or terms the same key only if they differ just in the names of bound variables. It numbers
// free variables as it meets them, so keys from two keyers are equal also if these are renamed.
type keyer struct {
	key         []byte
	free, bound []*Variable
}

// Same reports whether two terms are written alike, but for the names of bound variables.
func Same(a, b Term) bool {
	if a == b || isSimple(a) || isSimple(b) {
		return a == b
	}
	var k keyer
	return k.ofTerm(a) == k.ofTerm(b)
}

// isSimple reports whether t is a variable or a literal.
func isSimple(t Term) bool {
	_, isVariable := t.(*Variable)
	_, isLiteral := Literal(t)
	return isVariable || isLiteral
}

func (k *keyer) ofFormula(f Formula) string {
	k.key = k.key[:0]
	k.formula(f)
	return string(k.key)
}

func (k *keyer) ofTerm(t Term) string {
	k.key = k.key[:0]
	k.term(t)
	return string(k.key)
}

func (k *keyer) write(numbers ...int) {
	for _, n := range numbers {
		k.key = binary.AppendVarint(k.key, int64(n))
	}
}

func (k *keyer) sort(s *Sort) { k.write(s.Index, s.Range.Low, s.Range.High) }

func (k *keyer) bind(vars []*Variable) {
	k.write(len(vars))
	for _, v := range vars {
		k.sort(v.Sort)
	}
	k.bound = append(k.bound, vars...)
}

func (k *keyer) formula(f Formula) {
	switch f := f.(type) {
	case Bool:
		k.write('B', Truth(bool(f)).Index)
	case Atom:
		k.write('P', f.Fluent.Index)
	case Equal:
		k.write('=')
	case Less:
		k.write('<', Truth(f.OrEqual).Index)
	case Not:
		k.write('!')
	case And:
		k.write('&', len(f))
	case Or:
		k.write('|', len(f))
	case Iff:
		k.write('I')
	case Exists:
		k.write('E')
	case Forall:
		k.write('A')
	case AtLeast:
		k.write('#', f.N)
	case Extension:
		k.write('{', f.Fluent.Index, len(f.Tuples))
	case Does:
		k.write('D', f.Action.Index)
	}
	outer := k.bound
	k.bind(BoundBy(f))
	for _, operand := range Operands(f) {
		k.formula(operand)
	}
	for _, t := range Arguments(f) {
		k.term(t)
	}
	k.bound = outer
}

func (k *keyer) term(t Term) {
	outer := k.bound
	switch t := t.(type) {
	case *Constant:
		k.write('c', t.Sort.Index, t.Index)
	case *Variable:
		k.variable(t)
	case Number:
		k.write('n', int(t))
	case None:
		k.write('?')
	case *Apply:
		k.write('f', t.Function.Index)
	case *Arithmetic:
		k.write('+', int(t.Op))
	case *Count:
		k.write('k')
		k.bind(t.Vars)
		k.formula(t.Body)
	case *Sum:
		k.write('s')
		k.bind(t.Vars)
	}
	for _, part := range Subterms(t) {
		k.term(part)
	}
	k.bound = outer
}

func (k *keyer) variable(v *Variable) {
	if depth := slices.Index(k.bound, v); depth >= 0 {
		k.write('b', depth)
		return
	}
	if !slices.Contains(k.free, v) {
		k.free = append(k.free, v)
	}
	k.write('v', slices.Index(k.free, v))
	k.sort(v.Sort)
}
