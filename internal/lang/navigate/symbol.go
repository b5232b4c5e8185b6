package navigate

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
)

// symbol is something that has a name.
type symbol struct {
	name       string
	kind       Kind
	mark, part int       // where it is declared
	params     []*symbol // of a head
	isFixpoint bool
	// isImplicit says that it has no declaration but its first use, as is the way in a knowledge base.
	isImplicit bool
	// rival is what has the same name, if the two may not share it.
	rival *symbol
}

// namespace is a set of symbols whose names must differ. A function, and a def of a term, is in two.
type namespace uint8

const (
	sorts namespace = iota
	terms
	relations
	actions
	properties
	rules
)

type key struct {
	namespace namespace
	name      string
}

var (
	kindDeclaredBy = map[syntax.Role]Kind{
		syntax.NewSort: Sort, syntax.NewConstant: Constant, syntax.NewParam: Param, syntax.NewFluent: Fluent,
		syntax.NewDerived: Derived, syntax.NewDef: Def, syntax.NewAction: Action, syntax.NewProgram: Program,
		syntax.NewProperty: Property, syntax.NewRule: Rule, syntax.NewVariable: Variable, syntax.NewFixpoint: Variable,
	}
	namespaceOf = [...]namespace{
		Sort: sorts, Constant: terms, Param: terms, Fluent: relations, Function: relations, Derived: relations, Def: relations,
		Action: actions, Program: actions, Property: properties, Predicate: relations, Rule: rules,
	}
)

func (d *Document) declareAll() {
	for part, p := range d.parts {
		var head *symbol // whose parameters may come next
		for i := p.First; i < p.End; i++ {
			m := &d.marks[i]
			if m.Role == syntax.AFormula || m.Role == syntax.ATemporal || m.Text == "{" || m.Text == ":=" {
				head = nil
			}
			if m.Role == syntax.NewVariable && d.isMisreadAsVariable(i) {
				m.IsSkipped = true
			}
			if m.Role < syntax.NewSort || !m.IsName || m.IsSkipped {
				continue
			}
			kind := kindDeclaredBy[m.Role]
			if kind == Fluent && d.analysis.Survey.Sorts[m.Start] != "" {
				kind = Function
			}
			s := d.declare(kind, i, part)
			if s.isFixpoint = m.Role == syntax.NewFixpoint; kind != Variable {
				head = s
			} else if head != nil && d.marks.text(head.mark+1) == "(" {
				head.params = append(head.params, s)
			}
		}
	}
}

func (d *Document) declare(kind Kind, mark, part int) *symbol {
	s := &symbol{name: d.marks[mark].Text, kind: kind, mark: mark, part: part}
	d.declared, d.meaning[mark] = append(d.declared, s), s
	claim := func(in namespace) {
		if k := (key{namespace: in, name: s.name}); d.globals[k] == nil {
			d.globals[k] = s
		} else {
			s.rival = d.globals[k]
		}
	}
	if kind != Variable {
		claim(namespaceOf[kind])
	}
	if kind == Function || kind == Def && d.analysis.Defs[d.marks[mark].Start].IsTerm {
		claim(terms)
	}
	return s
}

func (d *Document) global(in namespace, name string) *symbol {
	return d.globals[key{namespace: in, name: name}]
}

// binder goes through the parts of a text, and ties each use of a name to its symbol.
type binder struct {
	*Document
	part     int
	isBroken bool // whether the declaration has a syntax error
	// locals has the variables met in this declaration, by name, whether or not they are still in scope.
	locals map[string][]*symbol
	// isRule says that the declaration is an inference rule, and isTemporal that it may have a temporal formula.
	isRule, isTemporal bool
	// skipped has the first place where each name may be declared in text that could not be read.
	skipped map[string]place
}

type place struct{ mark, part int }

func (d *Document) bindAll() {
	b := binder{Document: d, locals: map[string][]*symbol{}, skipped: map[string]place{}}
	b.findSkippedDeclarations()
	// Sound declarations come first, since those of a knowledge base tell what the names in the others are.
	for _, b.isBroken = range []bool{false, true} {
		for first, end := 0, 0; first < len(d.parts); first = end {
			for end++; end < len(d.parts) && d.goesOn(end); {
				end++
			}
			if b.isBroken == (d.parts[first].IsBroken || end > first+1) {
				b.bindDeclaration(first, end)
			}
		}
	}
}

// bindDeclaration takes the parts from first up to end, which are several only after an error.
func (b *binder) bindDeclaration(first, end int) {
	start := b.parts[first].First
	if len(b.locals) > 0 {
		b.locals = map[string][]*symbol{}
	}
	b.isRule = b.isBase && b.marks.is(start, "rule") && !b.marks[start].IsName
	b.isTemporal = b.marks.is(start, "property", "offline", "def")
	for b.part = first; b.part < end; b.part++ {
		for i := b.parts[b.part].First; i < b.parts[b.part].End; i++ {
			if b.marks[i].IsName {
				b.bind(i)
			}
		}
	}
}

func (b *binder) bind(i int) {
	m := &b.marks[i]
	switch s := b.meaning[i]; {
	case s != nil && s.kind == Variable:
		if b.addLocal(s); b.marks[i+1].IsSkipped && len(b.locals[s.name]) > 1 {
			b.doubts[i] = b.locals[s.name] // with an error straight after it, it may be a use
		}
	case s != nil:
	case m.Role == syntax.AReasoner && !m.IsSkipped:
	case m.IsSkipped, b.isBase && b.isBroken && b.inScope(m, false) == nil: // a lost bracket makes a constant of a predicate
		b.guess(i)
	default:
		s = b.lookUp(i)
		if locals := b.locals[m.Text]; len(locals) > 0 && b.isBroken && slices.Contains(locals[:len(locals)-1], s) {
			b.doubts[i] = locals // the error may have cut short the scope of the last
		}
		if b.meaning[i] = s; s == nil && (!b.isBuiltIn(i) || b.skipped[m.Text] != place{}) {
			b.guess(i)
		}
	}
}

func (b *binder) addLocal(s *symbol) {
	b.locals[s.name] = append(b.locals[s.name], s)
	if !b.isBase && !s.isFixpoint {
		s.rival = b.global(terms, s.name)
	}
}

// lookUp follows the rules of package resolve, for a name that the parser has read.
func (b *binder) lookUp(i int) *symbol {
	m, hasArguments := &b.marks[i], b.marks.text(i+1) == "("
	switch m.Role {
	case syntax.ASort:
		return b.global(sorts, m.Text)
	case syntax.AFluent:
		return b.global(relations, m.Text)
	case syntax.AnAction, syntax.ACallee, syntax.AProgram:
		return b.global(actions, m.Text)
	case syntax.ATemporal:
		if z := b.inScope(m, true); z != nil {
			return z
		} else if s := b.global(relations, m.Text); s != nil && (m.Text != "done" || hasArguments || b.canBeDone(s)) {
			return s
		}
		return nil
	case syntax.AProposition:
		if x := b.inScope(m, false); x != nil && !hasArguments {
			return x // which is an error
		}
		return b.implicit(i, Predicate)
	case syntax.AFormula:
		if s := b.global(relations, m.Text); s != nil {
			return s
		}
	}
	return b.term(i, hasArguments)
}

func (b *binder) term(i int, hasArguments bool) *symbol {
	m := &b.marks[i]
	if x := b.inScope(m, false); x != nil && !hasArguments {
		return x
	} else if b.isBase {
		return b.implicit(i, Constant)
	} else if s := b.global(terms, m.Text); s != nil && (!hasArguments || s.kind == Function || s.kind == Def) {
		return s
	}
	return nil
}

func (b *binder) inScope(m *syntax.Mark, isFixpoint bool) *symbol {
	if b.locals[m.Text] == nil {
		return nil
	}
	for v := m.Scope; v != nil; v = v.Outer {
		if s := b.meaning[v.Mark]; s != nil && s.name == m.Text && s.isFixpoint == isFixpoint {
			return s
		}
	}
	return nil
}

// implicit finds a predicate, a constant or a metavariable of a knowledge base, which its first use declares.
func (b *binder) implicit(i int, kind Kind) *symbol {
	name := b.marks[i].Text
	if b.isRule && kind == Predicate {
		if kind = Variable; b.locals[name] != nil {
			return b.locals[name][0]
		}
	} else if s := b.global(namespaceOf[kind], name); s != nil {
		return s
	}
	s := b.declare(kind, i, b.part)
	if s.isImplicit = true; kind == Variable {
		b.addLocal(s)
	}
	return s
}

// canBeDone reports whether the keyword done yields to a symbol of that name.
func (d *Document) canBeDone(s *symbol) bool {
	return len(s.params) == 0 && d.analysis.Defs[d.marks[s.mark].Start].IsTemporal
}

// isBuiltIn reports whether a name, if it has no declaration, is one of the language's own in its place.
func (d *Document) isBuiltIn(i int) bool {
	switch role, hasArguments := d.marks[i].Role, d.marks.text(i+1) == "("; d.marks[i].Text {
	case "Object":
		return role == syntax.ASort
	case "none":
		return !hasArguments && (role == syntax.ATerm || role == syntax.AFormula)
	case "min", "max", "abs":
		return hasArguments && (role == syntax.ATerm || role == syntax.AFormula)
	case "done":
		return !hasArguments && (role == syntax.ATemporal || role == syntax.AFormula)
	}
	return false
}
