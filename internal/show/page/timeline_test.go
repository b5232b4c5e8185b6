package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"ken.example/ken"
)

// chain has a derivation of 2·links + 1 steps.
func chain(t *testing.T, reasoner string, links int) *ken.Base {
	var text strings.Builder
	fmt.Fprintf(&text, "reasoner %s\na0\ngoal a%d\n", reasoner, links)
	for i := range links {
		fmt.Fprintf(&text, "a%d -> a%d\n", i, i+1)
	}
	return parseBase(t, "chain.kb", text.String())
}

// expectStep also checks that what the step wrote has been scrolled clear of the table's edges and heads.
func (p tab) expectStep(step string) {
	p.Helper()
	p.expect(".place", "step "+step+" of")
	p.expect(".timeline [aria-current] th", step)
	if !evaluate[bool](p, `{
		const [entry, corner, region] = [".timeline [aria-current] .written", ".timeline th", ":has(> .timeline)"].map(s => document.querySelector(s).getBoundingClientRect());
		entry.left >= corner.right - 1 && entry.top >= corner.bottom - 1 && entry.right <= region.right + 1 && entry.bottom <= region.bottom + 1
	}`) {
		p.Errorf("what step %s wrote is out of view", step)
	}
}

func TestTimeline(t *testing.T) {
	p := openDerived(t, chain(t, "rules", 30), ken.DeriveOptions{Cells: 20})
	p.expect("main p", "61 steps, with 20 cells and 41 overwrites")
	for selector, want := range map[string]int{"tbody tr": 61, "th.cell": 20, "td.cell": 61 * 20, ".overwrite": 41} {
		if got := p.count(".timeline " + selector); got != want {
			t.Errorf("%d of %s, want %d", got, selector, want)
		}
	}

	p.click(".timeline tbody th", "39")
	p.expectStep("39")
	p.tabTo(".forward", "")
	p.press(kb.Enter, kb.ArrowRight)
	p.expectFocus(".forward", "")
	p.expectStep("41")
	p.reload()
	p.expectStep("41")
	p.back()
	p.expectStep("1")

	p.tabTo(".scroll:has(> .timeline)", "")
	p.press(kb.ArrowRight, kb.ArrowDown)
	p.waitFor(`document.activeElement.scrollLeft > 0 || document.activeElement.scrollTop > 0`)
	p.expect(".place", "step 1 of")

	p.visit("step=59")
	p.phone()
	p.expectStep("59")
	p.tap(".forward", "")
	p.expectStep("60")
	p.tap(".timeline tbody th", "57")
	p.expectStep("57")
	p.expectAddress("step=57")
	p.paste("step=62")
	p.expectStep("1")

	// The table runs past the foot of the window.
	evaluate[bool](p, `scrollTo(0, 0), true`)
	evaluate[bool](p, `Array.from({length: 29}, () => document.querySelector(".forward").click()), true`)
	p.expectStep("30")
	p.waitFor(`document.querySelector(".timeline [aria-current]").getBoundingClientRect().bottom <= innerHeight`)
}

func TestALargeTimelineIsBuiltAPageAtATime(t *testing.T) {
	p := openDerived(t, chain(t, "rules", 5000), ken.DeriveOptions{Cells: 101})
	p.expect(".page-of", "steps 1 to 60 of 10,001")
	p.expect(".page-of", "cells 1 to 100 of 101")
	if p.count(".timeline *") > 10_000 {
		t.Errorf("%d elements", p.count(".timeline *"))
	}
	p.paste("step=101")
	p.expectStep("101")
	p.expect(".page-of", "cells 101 to 101")
	p.click(".page-of button", "Earlier cells")
	p.expect(".timeline [aria-current]", "a48 -> a49")
	p.paste("step=9999")
	p.tabTo(".page-of button", "Earlier steps")
	p.press(kb.Enter)
	p.expectFocus(".page-of button", "Earlier steps")
	p.expectStep("9,960")
}
