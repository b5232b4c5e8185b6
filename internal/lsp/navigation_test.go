package lsp

import (
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/support/seq"
)

// doors has a fault, and characters that decoding respells before and within the names.
const doors = "\ufeffsort Door = {Front, Back}\r\n" +
	"// Ajar *or* wide.\r\n" +
	"fluent /* 😀 ﬃ */ Cafe\u0301(d: Door)\r\n" +
	"init Caf\u00e9 = {}\r\n" +
	"action open(d: Door) { add\u00a0Cafe\u0301(d) }\r\n" +
	"goal Missing\r\n"

const modernClient = `{"capabilities": {
	"workspace": {"workspaceEdit": {"documentChanges": true}, "codeLens": {"refreshSupport": true}},
	"textDocument": {"hover": {"contentFormat": ["markdown"]}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}
}}`

func TestHover(t *testing.T) {
	for client, want := range map[string]string{"{}": "\n\nAjar *or* wide.", modernClient: "\n```\n\nAjar \\*or\\* wide."} {
		d := start(t, client).open("doors.ken", doors)
		h := ask[hover](d.client, "textDocument/hover", d.at("Cafe"))
		if wantIn(t, h.Contents.Value, "d: Door", want); d.under(h.Range) != "Cafe\u0301" {
			t.Errorf("it is about %q", d.under(h.Range))
		}
		if got := ask[*hover](d.client, "textDocument/hover", positionParams{documentParams: d.params(), Position: position{Line: 99}}); got != nil {
			t.Errorf("past the end there is %+v", got)
		}
	}
}

func TestDefinitionAndReferences(t *testing.T) {
	d := start(t, "{}").open("doors.ken", doors)
	if got := ask[location](d.client, "textDocument/definition", d.at("Cafe")); got.URI != d.URI || got.Range.Start.Line != 2 || d.under(got.Range) != "Cafe\u0301" {
		t.Errorf("it is defined at %+v", got)
	}
	p := d.at("Cafe")
	for _, want := range [][]string{{"Caf\u00e9", "Cafe\u0301"}, {"Cafe\u0301", "Caf\u00e9", "Cafe\u0301"}} {
		got := seq.Map(ask[[]location](d.client, "textDocument/references", p), func(l location) string { return d.under(l.Range) })
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		p.Context.IncludeDeclaration = true
	}
}

func TestRename(t *testing.T) {
	want := strings.NewReplacer("Cafe\u0301", "Open", "Caf\u00e9", "Open").Replace(doors)
	for _, client := range []string{"{}", modernClient} {
		d := start(t, client).open("doors.ken", doors)
		p := d.at("Cafe")
		if got := d.under(ask[textRange](d.client, "textDocument/prepareRename", p)); got != "Cafe\u0301" {
			t.Errorf("it would rename %q", got)
		}
		p.NewName = "Open"
		edit := ask[workspaceEdit](d.client, "textDocument/rename", p)
		edits := edit.Changes[d.URI]
		if client == modernClient && edit.DocumentChanges[0].TextDocument == d.params().TextDocument {
			edits = edit.DocumentChanges[0].Edits
		}
		if got := d.after(edits); got != want {
			t.Errorf("got %q", got)
		}
		p.NewName = "no name"
		d.wantRefusal(d.send("textDocument/rename", p), codeRequestFailed)
	}
}

func TestCompletion(t *testing.T) {
	d := start(t, "{}").open("doors.ken", doors)
	d.replace("Missing", "/* 😀 ﬃ */ Cafe\u0301(Fro)")
	items := ask[[]completionItem](d.client, "textDocument/completion", d.at(")\r\n"))
	i := slices.IndexFunc(items, func(item completionItem) bool { return item.Label == "Front" })
	if i < 0 {
		t.Fatalf("got %+v", items)
	}
	wantIn(t, d.after([]textEdit{items[i].TextEdit}), "*/ Cafe\u0301(Front)\r\n")
}

func TestOutline(t *testing.T) {
	d := start(t, modernClient).open("doors.ken", doors)
	sort := ask[[]documentSymbol](d.client, "textDocument/documentSymbol", d.params())[0]
	if d.under(sort.SelectionRange) != "Door" || len(sort.Children) != 2 || d.under(sort.Children[1].Range) != "Back" {
		t.Errorf("got %+v", sort)
	}
	d = start(t, "{}").open("doors.ken", doors)
	back := ask[[]symbolInformation](d.client, "textDocument/documentSymbol", d.params())[2]
	if back.ContainerName != "Door" || d.under(back.Location.Range) != "Back" {
		t.Errorf("got %+v", back)
	}
}

func TestOtherLanguagesHaveNoNavigation(t *testing.T) {
	d := start(t, "{}").open("lamp.pddl", lampDomain)
	for _, method := range []string{"hover", "definition", "rename", "completion", "documentSymbol", "codeLens", "formatting"} {
		if got := d.response(d.send("textDocument/"+method, d.at("lit"))); string(got.Result) != "null" {
			t.Errorf("%s gave %+v", method, got)
		}
	}
}

func TestFormatting(t *testing.T) {
	c := start(t, "{}")
	for text, want := range map[string]string{
		"fluent A\r\ninit   A∧A\r\ngoal A": "fluent A\r\ninit A & A\r\ngoal A\r\n",
		"fluent A\ninit   A\n":             "fluent A\ninit A\n",
		"fluent   A\ninit (\n":             "fluent   A\ninit (\n",
	} {
		d := c.open("a.ken", text)
		if got := d.after(ask[[]textEdit](c, "textDocument/formatting", d.params())); got != want {
			t.Errorf("%q became %q", text, got)
		}
		d.close()
	}
}
