package resolve

import (
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// copier instantiates the template of a def, with new bound variables. It builds arithmetic and comparisons anew,
// since what the arguments are decides how those are folded and checked.
type copier struct {
	*resolver
	def     *def
	call    source.Pos
	terms   map[*theory.Variable]theory.Term
	members map[*theory.Variable]*theory.Variable // the first copy made in each open class
	// argumentDepth is that of the deepest argument.
	argumentDepth int
}

func (c *copier) variables(vars []*theory.Variable) []*theory.Variable {
	copies := make([]*theory.Variable, len(vars))
	for i, v := range vars {
		copies[i] = c.variable(v)
		c.terms[v] = copies[i]
	}
	return copies
}

func (c *copier) variable(v *theory.Variable) *theory.Variable {
	open, isOpen := c.def.open[v]
	if !isOpen {
		return &theory.Variable{Name: v.Name, Sort: v.Sort}
	}
	fresh, root := c.inference.fresh(v.Name, open.pos), open.root
	c.inference.clues[fresh] = open.clues
	switch {
	case root == nil:
		fresh.Sort = theory.Integers
	case root.Sort != nil || c.inference.shared[root]:
		c.inference.unify(fresh, root)
	case c.members[root] != nil:
		c.inference.unify(fresh, c.members[root])
	default:
		c.members[root] = fresh
	}
	return fresh
}

func (c *copier) term(t theory.Term) theory.Term {
	switch t := t.(type) {
	case *theory.Variable:
		return c.argument(c.terms[t])
	case *theory.Apply:
		return &theory.Apply{Function: t.Function, Args: c.tuple(t.Args)}
	case *theory.Arithmetic:
		return c.arithmetic(c.call, t.Op, c.term(t.Left), c.term(t.Right))
	case *theory.Count:
		return &theory.Count{Vars: c.variables(t.Vars), Body: c.formula(t.Body)}
	case *theory.Sum:
		return c.sum(c.call, c.variables(t.Vars), c.term(t.Body))
	case *theory.Constant, theory.Number, theory.None:
	}
	return t
}

// argument accounts for one more occurrence of what stands for a variable.
func (c *copier) argument(t theory.Term) theory.Term {
	_, isVariable := t.(*theory.Variable)
	if _, isLiteral := theory.Literal(t); isVariable || isLiteral {
		return t
	} else if c.expansion.refused || !c.chargeCopy(c.call, sizeOf(t), c.def.depth+c.argumentDepth) {
		return c.faultyTerm()
	}
	return t
}

func (c *copier) tuple(terms []theory.Term) []theory.Term {
	return seq.Map(terms, func(t theory.Term) theory.Term {
		t = c.term(t)
		c.requireFinite(c.call, t)
		return t
	})
}

func (c *copier) formula(f theory.Formula) theory.Formula {
	switch f := f.(type) {
	case theory.Atom:
		return theory.Atom{Fluent: f.Fluent, Args: c.tuple(f.Args)}
	case theory.Does:
		return theory.Does{Action: f.Action, Args: c.tuple(f.Args)}
	case theory.Equal:
		return c.compare(c.call, c.term(f.Left), syntax.Exactly, c.term(f.Right))
	case theory.Less:
		if f.OrEqual {
			return c.compare(c.call, c.term(f.Left), syntax.AtMost, c.term(f.Right))
		}
		return c.compare(c.call, c.term(f.Left), syntax.Fewer, c.term(f.Right))
	case theory.Extension:
		return theory.Extension{Fluent: f.Fluent, Tuples: seq.Map(f.Tuples, c.tuple)}
	case theory.Not:
		return theory.Not{Body: c.formula(f.Body)}
	case theory.And:
		return theory.And(seq.Map(f, c.formula))
	case theory.Or:
		return theory.Or(seq.Map(f, c.formula))
	case theory.Iff:
		return theory.Iff{Left: c.formula(f.Left), Right: c.formula(f.Right)}
	case theory.Exists:
		return theory.Exists{Vars: c.variables(f.Vars), Body: c.formula(f.Body)}
	case theory.Forall:
		return theory.Forall{Vars: c.variables(f.Vars), Body: c.formula(f.Body)}
	case theory.AtLeast:
		return theory.AtLeast{N: f.N, Vars: c.variables(f.Vars), Body: c.formula(f.Body)}
	case theory.Bool:
	}
	return f
}
