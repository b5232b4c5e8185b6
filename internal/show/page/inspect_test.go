package page_test

// What is asked of every view: that it is accessible, and fits a phone.

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"ken.example/ken/internal/testkit/must"
)

var screenshots = flag.String("screenshots", "", "save pictures of each kind of view in this folder")

const axePath = "../../../node_modules/axe-core/axe.min.js"

// inspect checks what is on view on a desktop in light and on a phone in dark, and leaves the window as the latter.
func (p tab) inspect() {
	p.Helper()
	p.inspectInto(*screenshots, strings.TrimPrefix(filepath.Base(p.Name()), "Test"))
}

// inspectInto also saves pictures, unless the folder is "".
func (p tab) inspectInto(folder, name string) {
	p.Helper()
	for _, window := range []struct {
		name, scheme string
		resize       func()
	}{
		{name: "wide", scheme: "light", resize: p.desktop},
		{name: "narrow", scheme: "dark", resize: p.phone},
	} {
		p.prefer(window.scheme)
		window.resize()
		if folder != "" {
			p.picture(filepath.Join(folder, name+"-"+window.name+"-"+window.scheme+".png"))
		}
		if evaluate[bool](p, `document.documentElement.scrollWidth > document.documentElement.clientWidth`) {
			p.Errorf("%s overflows a %s window", name, window.name)
		}
		p.Run("accessible in "+window.scheme, func(t *testing.T) { tab{T: t, ctx: p.ctx}.audit() })
	}
}

func (p tab) prefer(scheme string) {
	p.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	must.Get(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media))(p)
}

func (p tab) picture(path string) {
	p.Helper()
	save(p.T, path, must.Get(chromedp.Run(p.ctx, chromedp.FullScreenshot(100)))(p))
}

func save(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// audit runs axe-core, with its rules for WCAG 2.2 AA and its best practices.
func (p tab) audit() {
	p.Helper()
	if evaluate[bool](p, `!window.axe`) {
		axe, err := os.ReadFile(axePath)
		if err != nil && required {
			p.Fatal(err)
		} else if err != nil {
			p.Skip("this needs axe-core: run npm ci")
		}
		evaluate[bool](p, "%s\ntrue", axe)
	}
	// The later lines of the source would take most of the time, and the test of the palette has their colours.
	faults := await[[]string](p, `axe.run({exclude: [".source .line:nth-child(n+4)"]}, {
		resultTypes: ["violations"], preload: false, rules: {"target-size": {enabled: true}},
	}).then(({violations}) => violations.map(({id, nodes}) =>
		id + ", in " + nodes.length + " such as " + nodes[0].html.slice(0, 200) + "\n" + nodes[0].failureSummary))`)
	for _, fault := range faults {
		p.Error(fault)
	}
}
