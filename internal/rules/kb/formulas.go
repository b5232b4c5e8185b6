package kb

import (
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/support/seq"
)

// MaxDepth limits the height of a formula's tree, in which each link of a chain is a level.
const MaxDepth = 10_000

// Formulas is a table of formulas, indexed by ID. Operands come before the formulas that they are in.
type Formulas []Formula

// Builder fills a table. The zero Builder is empty.
type Builder struct {
	Formulas
	atoms     map[string]ID
	compounds map[compound]ID
}

type compound struct {
	op          Op
	left, right ID
}

// NewBuilder returns an empty Builder with room for about so many atoms, and as many other formulas.
func NewBuilder(atoms int) Builder {
	return Builder{Formulas: make(Formulas, 0, 2*atoms), atoms: make(map[string]ID, atoms), compounds: make(map[compound]ID, atoms)}
}

// AtomName spells an atom in the one way that all readers do.
func AtomName(predicate string, args []string) string {
	if len(args) == 0 {
		return predicate
	}
	return predicate + "(" + strings.Join(args, ", ") + ")"
}

// Atom returns the atom with a name, adding it if it is new.
func (b *Builder) Atom(name string) ID {
	id, known := b.atoms[name]
	if !known {
		if b.atoms == nil {
			b.atoms = map[string]ID{}
		}
		id = b.add(Formula{Op: Atom, Left: None, Right: None, Name: name})
		b.atoms[name] = id
	}
	return id
}

// Constant returns the formula `true` or `false`, adding it if it is new.
func (b *Builder) Constant(value bool) ID {
	if value {
		return b.Compound(True, None, None)
	}
	return b.Compound(False, None, None)
}

// Compound returns the formula with these operands, adding it if it is new.
func (b *Builder) Compound(op Op, left, right ID) ID {
	key := compound{op: op, left: left, right: right}
	id, known := b.compounds[key]
	if !known {
		if b.compounds == nil {
			b.compounds = map[compound]ID{}
		}
		id = b.add(Formula{Op: op, Left: left, Right: right})
		b.compounds[key] = id
	}
	return id
}

// Import adds some formulas of another table, with their subformulas, and returns their IDs here.
func (b *Builder) Import(from Formulas, roots ...ID) []ID {
	wanted := make([]bool, len(from)+1) // by ID plus one, which gives None a place
	for _, id := range roots {
		wanted[id+1] = true
	}
	for id, f := range slices.Backward(from) {
		if wanted[id+1] {
			wanted[f.Left+1], wanted[f.Right+1] = true, true
		}
	}
	here := slices.Repeat([]ID{None}, len(wanted))
	for id, f := range from {
		if wanted[id+1] && f.Op == Atom {
			here[id+1] = b.Atom(f.Name)
		} else if wanted[id+1] {
			here[id+1] = b.Compound(f.Op, here[f.Left+1], here[f.Right+1])
		}
	}
	return seq.Map(roots, func(id ID) ID { return here[id+1] })
}

func (b *Builder) add(f Formula) ID {
	b.Formulas = append(b.Formulas, f)
	return ID(len(b.Formulas) - 1)
}

// Text spells a formula, with just the parentheses that its tree needs. No two have the same text.
func (fs Formulas) Text(id ID) string {
	if f := fs[id]; f.Op == Atom {
		return f.Name
	}
	var text strings.Builder
	fs.write(&text, id, Iff)
	return text.String()
}

var symbols = [...]string{And: " & ", Or: " | ", Implies: " -> ", Iff: " <=> "}

// write adds parentheses if the connective binds more loosely than the loosest allowed. The values of Op are in
// that order.
func (fs Formulas) write(text *strings.Builder, id ID, loosest Op) {
	switch f := fs[id]; {
	case f.Op > loosest:
		text.WriteByte('(')
		fs.write(text, id, Iff)
		text.WriteByte(')')
	case f.Op == Atom:
		text.WriteString(f.Name)
	case f.Op.IsConstant():
		text.WriteString(strconv.FormatBool(f.Op == True))
	case f.Op == Not:
		text.WriteByte('!')
		fs.write(text, f.Left, Not)
	default:
		left, right := f.Op-1, f.Op-1
		switch f.Op {
		case And, Or:
			left = f.Op
		case Implies:
			right = f.Op
		}
		fs.write(text, f.Left, left)
		text.WriteString(symbols[f.Op])
		fs.write(text, f.Right, right)
	}
}
