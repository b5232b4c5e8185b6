package page_test

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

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

func openCheck(browser context.Context, t *testing.T, theory *ken.Theory) tab {
	return open(browser, t, must.Get(theory.Check(t.Context(), ken.CheckOptions{Illustrate: true, Limits: ken.Limits{MaxObjects: 12}}))(t), theory)
}

func openTask(browser context.Context, t *testing.T, example string, options ken.PlanOptions) tab {
	stem := "../../../examples/" + example
	task := must.Get(ken.LoadTask(t.Context(), stem+"-domain.pddl", stem+"-problem.pddl"))(t)
	return open(browser, t, must.Get(task.Plan(t.Context(), options))(t), task)
}

func openDerivation(browser context.Context, t *testing.T, base *ken.Base) tab {
	return open(browser, t, must.Get(base.Derive(t.Context(), ken.DeriveOptions{}))(t), base)
}

const hostile = `</script><img src=x onerror="console.error(1)"> '&amp; \N <!--`

func TestInBrowser(t *testing.T) {
	browser := newBrowser(t)

	t.Run("trace", func(t *testing.T) {
		p := openCheck(browser, t, theory(t, "factory"))
		p.click(".menu button", "always_knows_what_shipped")
		p.expect(".action", "At the start")
		p.click(".forward", "")
		p.expect(".fact.doubted", "At(I3, ShipDock)")
		p.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowLeft))
		p.expect(".place", "step 2 of 3")
		p.click(".steps button", "ship")
		p.expect(".worlds", "Shipped(I3)")
		p.expect(".extent", "around the evidence")
		p.expect(".source .keyword", "action")
		p.inspect()
	})

	t.Run("huge counts", func(t *testing.T) {
		factory := theory(t, "factory")
		huge := new(big.Int).Lsh(big.NewInt(1), 2000)
		graph := must.Get(factory.Graph(t.Context(), ken.GraphOptions{Draw: 5, Limits: ken.Limits{MaxStates: 100}}))(t)
		graph.SetCounts(big.NewInt(1), huge, new(big.Int).Lsh(big.NewInt(1), 60))
		graph.Complete = true
		p := open(browser, t, graph, factory)
		p.expect("h2", "About 1.1e602 beliefs and about 1.2e18 transitions")
		p.expect(".extent", "of about 1.1e602 found")

		check := must.Get(factory.Check(t.Context(), ken.CheckOptions{Properties: []string{"always_knows_what_shipped"}, Illustrate: true}))(t)
		check.Properties[0].SetStates(huge)
		open(browser, t, check, factory).expect(".extent", "of about 1.1e602 found")
	})

	t.Run("large belief", func(t *testing.T) {
		lamps := must.Get(ken.Parse(t.Context(), "lamps.ken", []byte(`fluent On(l: 1..70)
			action look { senses On(1) | On(2) }
			init unknown On
			property sure: AG (holds(On(1) | On(2)) -> holds(On(1)))`)))(t)
		p := openCheck(browser, t, lamps)
		p.expect(".free", "On(_)")
		p.expect(".belief", "about 1.2e21 possible worlds")
		p.click(".forward", "")
		p.expect(".constraints", "On(1) | On(2)")
		p.expect(".action ~ *", "because of the possible world with On(2)")
		p.inspect()
	})

	t.Run("lasso", func(t *testing.T) {
		p := openCheck(browser, t, theory(t, "fading"))
		p.click(".menu button", "can_stay_alert")
		p.click(".steps button:last-child", "")
		p.expect(".loop", "with #2 in place of #1")
		p.inspect()
	})

	t.Run("policy", func(t *testing.T) {
		bomb := theory(t, "bomb")
		p := open(browser, t, must.Get(bomb.Plan(t.Context(), ken.PlanOptions{Goal: "Armed = {} & count(Wet) = 1", Illustrate: true}))(t), bomb)
		p.expect(".steps", "xray(P2)")
		p.click(".branch", "xray(P1)=true")
		p.expect(".fact.gained", "Armed(P1)")
		p.expect(".place", "step 1 of 2")
		p.do(chromedp.KeyEvent(kb.ArrowLeft))
		p.inspect()
	})

	t.Run("pddl", func(t *testing.T) {
		p := openTask(browser, t, "dark", ken.PlanOptions{Illustrate: true})
		p.click(".forward", "")
		p.expect(".worlds", "(")
		p.expect(".source .keyword", ":action")
		p.inspect()
	})

	t.Run("retries", func(t *testing.T) {
		p := openTask(browser, t, "shelf", ken.PlanOptions{Illustrate: true})
		p.expect("header", "outcomes seen")
		p.expect("main", "It may retry")
		p.click(".branch", "(not (held")
		p.expect(".loop", "as at the start")
		p.inspect()
	})

	t.Run("costs", func(t *testing.T) {
		p := openTask(browser, t, "cables", ken.PlanOptions{Optimal: true, Illustrate: true})
		p.expect("main", "3 steps and cost 9, and none is cheaper")
		p.inspect()
	})

	t.Run("graph", func(t *testing.T) {
		game := theory(t, "shell-game")
		p := open(browser, t, must.Get(game.Graph(t.Context(), ken.GraphOptions{Draw: ken.MaxPageStates}))(t), game)
		p.expect(".extent", "All 5 beliefs")
		p.clickState(1)
		p.expect(".picked", "Left(#")
		p.inspect()
	})

	t.Run("unknown", func(t *testing.T) {
		p := openCheck(browser, t, must.Get(ken.Parse(t.Context(), "count.ken", []byte(`rigid Secret(x)
fluent Counted
action up(x) { when Secret(x) { add Counted } }
action down(x) { when Secret(x) { del Counted } }
action stop { pre false }
init count(Secret) = 1 & !Counted
property can_count_down: AG EF holds(!Counted)
property sure: AG holds(Counted -> Secret(_))`)))(t))
		p.expect("main", "The beliefs keep growing")
		p.inspect()
	})

	t.Run("timeline", func(t *testing.T) {
		p := openDerivation(browser, t, base(t, "business-rules"))
		p.click(".timeline tbody tr:nth-child(3)", "")
		p.do(chromedp.KeyEvent(kb.ArrowRight))
		p.expect(".place", "step 4 of 31")
		p.expect(".timeline tbody tr:last-child .written", "N & C")
		p.inspect()
	})

	t.Run("cases", func(t *testing.T) {
		p := openDerivation(browser, t, base(t, "cases"))
		p.expect(".case summary", "B is false")
		p.inspect()
	})

	t.Run("tradeoff", func(t *testing.T) {
		rules := base(t, "business-rules")
		p := open(browser, t, must.Get(rules.Tradeoff(t.Context(), ken.TradeoffOptions{}))(t), rules)
		p.expect(".chart rect title", "3 cells: 59 steps")
		p.expect(".chart rect title", "27 cells: 27 steps")
		p.expect(".chart .legend", "without overwrites")
		p.inspect()
	})

	t.Run("long curve", func(t *testing.T) {
		chain := must.Get(ken.ParseBase("chain.dl", []byte(".decl n(x: number)\nn(0).\nn(x + 1) :- n(x), x < 500.")))(t)
		p := open(browser, t, must.Get(chain.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: "n(500)", All: true}))(t), chain)
		p.expect("p", "and needs 2 cells")
		p.expect(".chart rect title", "1,001 cells: 1,001 steps")
		p.expect("p.soft", "22 of 1,000 rows")
		p.inspect()
	})

	t.Run("absent atoms", func(t *testing.T) {
		program := must.Get(ken.ParseBase("seats.dl", []byte(".decl seat, taken, free(s: symbol)\nseat(\"<b>\").\nfree(s) :- seat(s), !taken(s).")))(t)
		p := open(browser, t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `free("<b>")`}))(t), program)
		p.expect(".fact.doubted", `taken("<b>")`)
		p.expect(".timeline .absent", `absent: taken("<b>")`)
		p.inspect()
	})

	t.Run("why not, and matches", func(t *testing.T) {
		program := must.Get(ken.ParseBase("/home/someone/seats.dl", []byte(".decl taken, free, sit(s: symbol)\ntaken(\"<b>\").\nfree(\"<b>\") :- !taken(_).\nsit(s) :- free(s).")))(t)
		p := open(browser, t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `sit("<b>")`}))(t), program)
		p.expect(".misses .misses li", `seats.dl:3 is blocked by taken("<b>"), a fact at seats.dl:2`)
		if evaluate[bool](p, `document.documentElement.outerHTML.includes("someone")`) {
			t.Error("the page shows the input's folder")
		}
		p.inspect()
		p = open(browser, t, must.Get(program.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: `taken(_)`}))(t), program)
		p.expect(".fact", `taken("<b>")`)
	})

	t.Run("names stay text", func(t *testing.T) {
		title := strings.ReplaceAll(hostile, "/", "")
		name := strings.ReplaceAll(strings.ReplaceAll(hostile, `"`, ""), `\`, "")
		program := must.Get(ken.ParseBase("/home/someone/"+title+".dl", []byte(".decl p(x: symbol)\np(\""+name+"\").\n// "+hostile)))(t)
		p := open(browser, t, must.Get(program.Derive(t.Context(), ken.DeriveOptions{Goal: `p("` + name + `")`}))(t), program)
		p.expect("h1", title)
		p.expect(".written", name)
		p.expect(".source", hostile)
		if p.count("img") > 0 {
			t.Error("a name became an element")
		}
		if evaluate[bool](p, `document.documentElement.outerHTML.includes("someone")`) {
			t.Error("the page shows the input's folder")
		}
	})

	t.Run("long derivation", func(t *testing.T) {
		chain := "a0\ngoal a5000\n"
		for i := range 5000 {
			chain += fmt.Sprintf("a%d -> a%d\n", i, i+1)
		}
		p := openDerivation(browser, t, must.Get(ken.ParseBase("chain.kb", []byte(chain)))(t))
		p.click("input[type=range]", "")
		p.expect(".place", "of 10,001")
		if p.expect(".written", "a25"); p.count("*") > 10_000 {
			t.Errorf("%d elements", p.count("*"))
		}
	})

	t.Run("many worlds", func(t *testing.T) {
		p := openCheck(browser, t, must.Get(ken.Parse(t.Context(), "lock.ken", []byte(`sort Digit = {D0, D1, D2, D3, D4, D5, D6, D7, D8, D9}
sort Wheel = {W1, W2, W3}
fluent Code(w: Wheel, d: Digit), Tried
action try { add Tried }
init !Tried & forall w. count(d. Code(w, d)) = 1
property untouched: AG holds(!Tried | !Code(W1, D9))`)))(t))
		p.click(".forward", "")
		p.expect(".belief", "1,000 possible worlds")
		p.click(".turn", "Later")
		if p.count("*") > 2000 {
			t.Errorf("%d elements", p.count("*"))
		}
		p.inspect()
	})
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
