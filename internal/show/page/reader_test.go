package page_test

// What a reader can do, with the events of a real mouse, finger and keyboard.

import (
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ken.example/ken/internal/testkit/must"
)

const (
	desktopWidth = 1200
	phoneWidth   = 390
)

// find is a script for the first element that matches a selector and has a text in it.
func find(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(n => n.textContent.includes(%q))`, selector, text)
}

// centre scrolls to an element, and returns its middle in the window.
func (p tab) centre(selector, text string) (x, y float64) {
	p.Helper()
	at := evaluate[[]float64](p, `{
		const node = %s;
		node?.scrollIntoView({block: "center", inline: "nearest"});
		const box = node?.getBoundingClientRect();
		box ? [box.x + box.width / 2, box.y + box.height / 2] : []
	}`, find(selector, text))
	if len(at) == 0 {
		p.Fatalf("no %s has %q in it", selector, text)
	}
	return at[0], at[1]
}

func (p tab) click(selector, text string) {
	p.Helper()
	p.do(chromedp.MouseClickXY(p.centre(selector, text)))
}

// phone makes the window that of a small touch screen.
func (p tab) phone() {
	p.Helper()
	p.do(chromedp.EmulateViewport(phoneWidth, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.frame()
}

func (p tab) desktop() {
	p.Helper()
	p.do(chromedp.EmulateViewport(desktopWidth, 900))
	p.frame()
}

// frame waits until the page has been laid out and drawn.
func (p tab) frame() {
	p.Helper()
	await[bool](p, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

func (p tab) touch(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
	p.Helper()
	params := input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)}
	must.Get(chromedp.Call(p.ctx, input.DispatchTouchEvent, params))(p)
}

// tapAt touches a point, and waits for the click that the browser makes of that.
func (p tab) tapAt(x, y float64) {
	p.Helper()
	p.frame()
	evaluate[bool](p, `window.tapped = new Promise(done => addEventListener("click", () => done(true), {capture: true, once: true})), true`)
	p.touch("touchStart", &input.TouchPoint{X: x, Y: y})
	p.touch("touchEnd")
	await[bool](p, `tapped`)
}

func (p tab) tap(selector, text string) {
	p.Helper()
	p.tapAt(p.centre(selector, text))
}

// swipe drags a finger from the middle of an element.
func (p tab) swipe(selector string, right, down float64) {
	p.Helper()
	x, y := p.centre(selector, "")
	p.frame()
	p.touch("touchStart", &input.TouchPoint{X: x, Y: y})
	for _, part := range []float64{.25, .5, .75, 1} {
		p.touch("touchMove", &input.TouchPoint{X: x + part*right, Y: y + part*down})
	}
	p.touch("touchEnd")
	p.frame()
}

// press types keys such as kb.Enter.
func (p tab) press(keys ...string) {
	p.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// tabTo presses Tab until an element has the focus.
func (p tab) tabTo(selector, text string) {
	p.Helper()
	for range p.count("button, a, input, select, summary, [tabindex]") + 2 {
		if p.hasFocus(selector, text) {
			return
		}
		p.press(kb.Tab)
	}
	p.Fatalf("Tab does not reach a %s with %q in it", selector, text)
}

func (p tab) hasFocus(selector, text string) bool {
	p.Helper()
	return evaluate[bool](p, `document.activeElement.matches(%q) && document.activeElement.textContent.includes(%q)`, selector, text)
}

func (p tab) expectFocus(selector, text string) {
	p.Helper()
	if !p.hasFocus(selector, text) {
		p.Errorf("the focus is on %.200s, want a %s with %q in it", evaluate[string](p, `document.activeElement.outerHTML`), selector, text)
	}
}

// waitFor waits until a script is true.
func (p tab) waitFor(script string, args ...any) {
	p.Helper()
	condition := fmt.Sprintf(script, args...)
	// chromedp.Poll may ask the page that was there before a reload.
	if !await[bool](p, `new Promise(done => {
		const giveUp = performance.now() + 30_000;
		const look = () => (%s) ? done(true) : performance.now() > giveUp ? done(false) : setTimeout(look, 20);
		look();
	})`, condition) {
		p.Fatalf("at %s, it never came true that %s", evaluate[string](p, `location.hash`), condition)
	}
}

func await[T any](p tab, script string, args ...any) T {
	p.Helper()
	return must.Get(chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise)))(p)
}

// expectAddress waits until the fragment has some keys, given as in "property=safe&step=9".
func (p tab) expectAddress(keys string) {
	p.Helper()
	p.waitFor(`[...new URLSearchParams(%q)].every(([key, value]) => new URLSearchParams(location.hash.slice(1)).get(key) === value)`, keys)
}

// settle waits until the URL has caught up with the reader.
func (p tab) settle() {
	p.Helper()
	p.waitFor(`address.isWritten()`)
}

func (p tab) reload() {
	p.Helper()
	p.settle()
	p.do(chromedp.Reload())
}

func (p tab) back()    { p.Helper(); p.travel(`history.back()`) }
func (p tab) forward() { p.Helper(); p.travel(`history.forward()`) }

// paste gives the open page another fragment.
func (p tab) paste(fragment string) {
	p.Helper()
	p.travel(fmt.Sprintf(`location.hash = %q`, fragment))
}

// visit loads the page anew from a link with a fragment.
func (p tab) visit(fragment string) {
	p.Helper()
	page := evaluate[string](p, `location.href.split("#")[0]`)
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(page+"#"+fragment))
}

func (p tab) travel(script string) {
	p.Helper()
	p.settle()
	await[bool](p, `new Promise(done => { addEventListener("popstate", () => done(true), {once: true}); %s })`, script)
}
