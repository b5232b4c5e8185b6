package lsp

import "ken.example/ken/internal/lang/navigate"

// icon is the nearest SymbolKind and CompletionItemKind, among those that every client knows.
type icon struct{ symbol, completion int }

var (
	classIcon     = icon{symbol: 5, completion: 7}
	constantIcon  = icon{symbol: 14, completion: 12}
	fieldIcon     = icon{symbol: 8, completion: 5}
	functionIcon  = icon{symbol: 12, completion: 3}
	methodIcon    = icon{symbol: 6, completion: 2}
	moduleIcon    = icon{symbol: 2, completion: 9}
	propertyIcon  = icon{symbol: 7, completion: 10}
	variableIcon  = icon{symbol: 13, completion: 6}
	namespaceIcon = icon{symbol: 3, completion: 14} // a keyword, in a completion
)

var icons = map[navigate.Kind]icon{
	navigate.Keyword: namespaceIcon, navigate.Section: namespaceIcon,
	navigate.Sort:     classIcon,
	navigate.Constant: constantIcon, navigate.Param: constantIcon,
	navigate.Fluent: fieldIcon, navigate.Function: fieldIcon, navigate.Predicate: fieldIcon,
	navigate.Derived: functionIcon, navigate.Def: functionIcon,
	navigate.Action: methodIcon, navigate.Rule: methodIcon,
	navigate.Program:  moduleIcon,
	navigate.Property: propertyIcon,
	navigate.Variable: variableIcon,
}

// outline returns a []documentSymbol or, to a client that knows no hierarchy, a []symbolInformation.
func outline(q query) (any, error) {
	if q.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return q.nested(q.Outline()), nil
	}
	return q.appendFlat([]symbolInformation{}, q.Outline(), ""), nil
}

func (q query) nested(headings []navigate.Heading) []documentSymbol {
	symbols := make([]documentSymbol, len(headings))
	for i, h := range headings {
		symbols[i] = documentSymbol{
			Name: h.Name, Detail: h.Detail, Kind: icons[h.Kind].symbol,
			Range: q.rangeOf(h.Span), SelectionRange: q.rangeOf(h.NameSpan), Children: q.nested(h.Children),
		}
	}
	return symbols
}

func (q query) appendFlat(symbols []symbolInformation, headings []navigate.Heading, container string) []symbolInformation {
	for _, h := range headings {
		symbols = append(symbols, symbolInformation{Name: h.Name, Kind: icons[h.Kind].symbol, Location: q.locationOf(h.Span), ContainerName: container})
		symbols = q.appendFlat(symbols, h.Children, h.Name)
	}
	return symbols
}
