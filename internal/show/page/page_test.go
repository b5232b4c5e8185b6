package page_test

import (
	"bytes"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func theory(t *testing.T, name string) *ken.Theory {
	e := must.Get(ken.FindExample(name))(t)
	return must.Get(ken.Parse(t.Context(), e.Name, []byte(e.Text)))(t)
}

func base(t *testing.T, name string) *ken.Base {
	e := must.Get(ken.FindExample(name))(t)
	return must.Get(ken.ParseBase(e.Name, []byte(e.Text)))(t)
}

func openCheck(t *testing.T, theory *ken.Theory) tab {
	return open(t, must.Get(theory.Check(t.Context(), ken.CheckOptions{Illustrate: true, Limits: ken.Limits{MaxObjects: 12}}))(t), theory)
}

func openTask(t *testing.T, example string, options ken.PlanOptions) tab {
	stem := "../../../examples/" + example
	task := must.Get(ken.LoadTask(t.Context(), stem+"-domain.pddl", stem+"-problem.pddl"))(t)
	return open(t, must.Get(task.Plan(t.Context(), options))(t), task)
}

const hostile = `</script><img src=x onerror="console.error(1)"> '&amp; \N <!--`

func TestNamesStayText(t *testing.T) {
	title := strings.ReplaceAll(hostile, "/", "")
	name := strings.ReplaceAll(strings.ReplaceAll(hostile, `"`, ""), `\`, "")
	program := must.Get(ken.ParseBase("/home/someone/"+title+".dl", []byte(".decl p(x: symbol)\np(\""+name+"\").\n// "+hostile)))(t)
	p := open(t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `p("` + name + `")`}))(t), program)
	p.expect("h1", title)
	p.expect(".written", name)
	p.expect(".source", hostile)
	if p.count("img") > 0 {
		t.Error("a name became an element")
	}
	if evaluate[bool](p, `document.documentElement.outerHTML.includes("someone")`) {
		t.Error("the page shows the input's folder")
	}
}

func TestNamesStayTextInDOT(t *testing.T) {
	var dot bytes.Buffer
	state := result.DrawnState{Belief: result.Belief{Known: []string{`a"]; b\N &lt;`}}}
	if err := ken.WriteDOT(&dot, &result.Drawing{States: []result.DrawnState{state}}); err != nil {
		t.Fatal(err)
	}
	if want := `[label="a\"]; b\\N &amp;lt;\l"];`; !strings.Contains(dot.String(), want) {
		t.Errorf("got %s", dot.String())
	}
}
