package page_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// tab is a page in a real browser. Any console message, exception or request fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

// required makes a test fail that lacks Chromium or axe-core, and would be skipped.
var required = os.Getenv("KEN_REQUIRE_BROWSER") != ""

var errNoBrowser = errors.New("these tests need Chromium on PATH")

// closeBrowser is replaced once the browser has started.
var closeBrowser = func() {}

// browser starts the one that all tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
		if os.Geteuid() == 0 {
			options = append(options, chromedp.NoSandbox)
		}
		ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stopBrowser := chromedp.NewContext(ctx)
		closeBrowser = func() {
			stopBrowser()
			stopAllocator()
		}
		return ctx, chromedp.Do(ctx)
	}
	return nil, errNoBrowser
})

func TestMain(m *testing.M) {
	m.Run()
	closeBrowser()
}

// open shows a result in a new tab.
func open(t *testing.T, r result.Result, input ken.Input) tab {
	shared, err := browser()
	if errors.Is(err, errNoBrowser) && !required {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	var html bytes.Buffer
	path := filepath.Join(t.TempDir(), "report.html")
	if err := ken.WriteHTML(&html, r, input); err != nil || os.WriteFile(path, html.Bytes(), 0o666) != nil {
		t.Fatal("cannot write the page: ", err)
	}
	ctx, closeTab := chromedp.NewContext(shared)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(func() {
		cancel()
		closeTab()
	})
	err = chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("exception: %v", event.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			t.Errorf("console.%s: %s", event.Type, event.Args[0].Value)
		case *cdplog.EventEntryAdded:
			t.Errorf("log: %s", event.Entry.Text)
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; !strings.HasSuffix(url, "/report.html") && !strings.HasPrefix(url, "data:") {
				t.Errorf("request for %s", url)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(desktopWidth, 900), chromedp.Navigate("file://"+path))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func evaluate[T any](p tab, format string, args ...any) T {
	p.Helper()
	return must.Get(chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...))))(p)
}

// expect checks that the elements that match a selector have some text among them.
func (p tab) expect(selector, want string) {
	p.Helper()
	got := evaluate[string](p, `[...document.querySelectorAll(%q)].map(n => n.textContent).join("\n")`, selector)
	if !strings.Contains(got, want) {
		p.Errorf("%s has %.300q, want %q in it", selector, got, want)
	}
}

func (p tab) count(selector string) int {
	return evaluate[int](p, `document.querySelectorAll(%q).length`, selector)
}
