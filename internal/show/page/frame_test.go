package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

// The counterexample to stays_low has 12 steps, and a long line makes the source scroll.
var counter = `fluent Level: 0..12
action up { pre Level < 12  Level := Level + 1 }
init Level = 0
property in_range: AG holds(Level >= 0)
property stays_lower: AG holds(Level < 3)
property stays_low: AG holds(Level < 12)
// ` + strings.Repeat("wide ", 60) + strings.Repeat("\n", 1600) + "// the last line\n"

func TestFrame(t *testing.T) {
	shared := openCheck(t, must.Get(ken.Parse(t.Context(), "counter.ken", []byte(counter)))(t))
	run := func(name, fragment string, test func(p tab)) {
		t.Run(name, func(t *testing.T) {
			p := tab{T: t, ctx: shared.ctx}
			p.visit(fragment)
			test(p)
		})
	}
	expectPlace := func(p tab, property string, step int) {
		p.Helper()
		p.expect(".menu [aria-current=true]", property+" ")
		p.expect(".place", fmt.Sprintf("step %d of", step))
	}

	run("reload, Back and Forward", "", func(p tab) {
		p.press(kb.ArrowRight)
		p.expectAddress("property=stays_lower&step=1")
		p.click(".menu button", "stays_low ")
		expectPlace(p, "stays_low", 0)
		p.press(strings.Repeat(kb.ArrowRight, 9))
		p.reload()
		expectPlace(p, "stays_low", 9)
		p.back()
		expectPlace(p, "stays_lower", 1)
		p.forward()
		expectPlace(p, "stays_low", 9)
		p.paste("property=stays_low&step=4")
		expectPlace(p, "stays_low", 4)
	})

	run("bad addresses", "property=renamed&step=2", func(p tab) {
		expectPlace(p, "stays_lower", 0)
		for _, fragment := range []string{"step=-1&state=1e9&line=0", "%&=&step=1.5&branches=9.x", "property=__proto__&file=a&line=1", "line=99999"} {
			p.paste(fragment)
			expectPlace(p, "stays_lower", 0)
		}
	})

	run("fast steps spare the history", "property=stays_low", func(p tab) {
		entries := evaluate[int](p, `history.length`)
		// All in one task, so that no timer can fire between them.
		writes := evaluate[int](p, `{
			let writes = 0;
			const write = history.replaceState.bind(history), slider = document.querySelector(".scrubber input");
			history.replaceState = (...args) => { writes++; write(...args); };
			for (let i = 1; i <= 41; i++) { slider.value = i %% 12; slider.dispatchEvent(new Event("input")); }
			writes
		}`)
		p.expectAddress("step=5")
		if added := evaluate[int](p, `history.length`) - entries; writes > 30 || added != 0 {
			p.Errorf("%d writes and %d new entries", writes, added)
		}
		evaluate[bool](p, `for (let i = 0; i < 300; i++) address.push({state: i}); true`)
		p.expectAddress("state=299")
	})

	run("keyboard", "property=in_range", func(p tab) {
		p.tabTo(".menu button", "stays_lower")
		p.press(kb.Enter)
		p.expectFocus(".menu button", "stays_lower")
		p.tabTo(".forward", "")
		p.press(strings.Repeat(kb.Enter, 5))
		expectPlace(p, "stays_lower", 3)
		p.expectFocus(".forward[aria-disabled=true]", "")
		p.tabTo(".scrubber input", "")
		p.press(kb.ArrowLeft)
		expectPlace(p, "stays_lower", 2)
		p.tabTo(".listing .scroll", "")
		p.press(kb.ArrowRight)
		p.waitFor(`document.activeElement.scrollLeft > 0`)
		expectPlace(p, "stays_lower", 2)
		p.tabTo(".listing button", "more lines")
		p.press(kb.Enter)
		p.expect(".source", "the last line")
		p.expectFocus(".listing *", "")
	})

	run("a redraw keeps the focus", "", func(p tab) {
		got := evaluate[string](p, `{
			const row = el("div", {"aria-label": "row"}), buttons = names => names.map(name => el("button", name));
			document.querySelector("main").append(fill(row, buttons(["a", "b"])));
			row.lastChild.focus();
			[["b", "c"], ["d", "e"], []].map(names => (replace(row, buttons(names)), document.activeElement.ariaLabel ?? document.activeElement.textContent)).join()
		}`)
		if got != "b,d,row" {
			p.Errorf("the focus went to %.40s", got)
		}
	})

	run("link to a line", "property=stays_low&line=1607", func(p tab) {
		p.expectFocus(".line[aria-current]", "the last line")
		evaluate[bool](p, `document.querySelector("main").prepend(sourceLine(2)), true`)
		p.expect(".quoted .keyword", "pre")
		p.click(".quoted .link", "line 2")
		p.expectFocus(".line[aria-current]", "action up")
		p.back()
		p.expect(".line[aria-current]", "the last line")
	})

	run("highlighting", "", func(p tab) {
		for name, want := range map[string]string{
			"a.ken":  "derived·keyword Level-·  none·keyword //x·comment",
			"a.kb":   "believes·keyword action· 12·literal",
			"a.dl":   `.include·keyword "//\""·literal goal· :-·operator`,
			"a.PDDL": ":observe·keyword ?when·literal not-yet· ;x·comment",
			"a.p":    "fof·keyword $true·literal %x·comment",
			"a.cnf":  "c·comment",
		} {
			for piece := range strings.FieldsSeq(want) {
				text, kind, _ := strings.Cut(piece, "·")
				if got := evaluate[string](p, `tokenLines({name: %q, text: %q})[0][0].kind ?? ""`, name, text); got != kind {
					p.Errorf("in %s, %s is marked %q, want %q", name, text, got, kind)
				}
			}
		}
	})

	// This has the pairs of colours that axe-core cannot judge, as in drawings, or that no test puts on view.
	run("palette", "", func(p tab) {
		for _, scheme := range []string{"light", "dark"} {
			p.prefer(scheme)
			for _, fault := range evaluate[[]string](p, `{
				const luminance = name => getComputedStyle(document.body).getPropertyValue("--" + name).match(/\w\w/g)
					.map(hex => parseInt(hex, 16) / 255).map(c => c <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4)
					.reduce((sum, c, i) => sum + c * [.2126, .7152, .0722][i], .05);
				const contrast = (a, b) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));
				const below = (least, inks, grounds) => inks.split(" ").flatMap(ink => grounds.split(" ")
					.filter(ground => !(contrast(ink, ground) >= least)).map(ground => ink + " on " + ground + " has " + contrast(ink, ground)));
				[...below(4.5, "ink soft accent yes no doubt second keyword", "page card wash accent-wash yes-wash no-wash doubt-wash"),
					...below(3, "edge", "page card")]
			}`) {
				p.Errorf("in %s, %s", scheme, fault)
			}
		}
	})

	run("touch", "", func(p tab) {
		p.phone()
		p.tap(".menu button", "stays_low ")
		p.tap(".forward", "")
		expectPlace(p, "stays_low", 1)
		if evaluate[bool](p, `[...document.querySelectorAll(".menu button, .scrubber button")].some(n => Math.min(n.offsetWidth, n.offsetHeight) < 44)`) {
			p.Error("a button is too small for a finger")
		}
		p.visit("property=stays_low&step=9")
		p.waitFor(`scrollY > 0 && document.querySelector(".scrubber").getBoundingClientRect().top < innerHeight / 4`)
	})
}
