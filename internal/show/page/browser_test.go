package page_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

var screenshots = flag.String("screenshots", "", "save pictures of each page in this folder")

// tab is a page in a real browser. Any console message, exception or request fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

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

// open shows a result in a new tab. Without a browser it skips the test, unless KEN_REQUIRE_BROWSER is set.
func open(t *testing.T, r result.Result, input ken.Input) tab {
	shared, err := browser()
	if errors.Is(err, errNoBrowser) && os.Getenv("KEN_REQUIRE_BROWSER") == "" {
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
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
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
	p.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("file://"+path))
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

// inspect checks that the page fits a wide and a narrow window, and saves pictures if it is asked to.
func (p tab) inspect() {
	p.Helper()
	for _, width := range []int64{1200, 400} {
		p.do(chromedp.EmulateViewport(width, 700), chromedp.Sleep(30*time.Millisecond))
		for _, scheme := range []string{"light", "dark"} {
			if *screenshots == "" {
				break
			}
			media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
			must.Get(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media))(p)
			p.do(chromedp.Sleep(400 * time.Millisecond))
			name := fmt.Sprintf("%s-%d-%s.png", filepath.Base(p.Name()), width, scheme)
			if err := os.WriteFile(filepath.Join(*screenshots, name), must.Get(chromedp.Run(p.ctx, chromedp.FullScreenshot(100)))(p), 0o666); err != nil {
				p.Fatal(err)
			}
		}
		if evaluate[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
			p.Errorf("the page is wider than a window of %d", width)
		}
	}
}
