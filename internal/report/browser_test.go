package report_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

// A browser is one tab of a headless Chromium, used as a person would use it.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Tool(t, "chromium")),
		chromedp.Flag("headless", true),
		chromedp.DisableGPU,
		chromedp.NoFirstRun,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.StartTimeout(time.Minute),
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root with its sandbox
	}
	ctx, stopProcess := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stopProcess)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := &browser{t: t, ctx: ctx}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return b
}

// in returns the same tab for a subtest.
func (b *browser) in(t *testing.T) *browser { return &browser{t: t, ctx: b.ctx} }

// patience bounds the wait for something that never appears.
const patience = 30 * time.Second

func act[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func evaluate[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	return act(b, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
}

// open loads an address afresh, in a window of some width.
func (b *browser) open(address string, width int64) {
	b.t.Helper()
	act(b, chromedp.Steps(chromedp.EmulateViewport(width, 800), chromedp.Navigate("about:blank"), chromedp.Navigate(address)))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	act(b, chromedp.Click(chromedp.CSS(selector)))
}

// press types into an element. In a select, that chooses the option which starts so.
func (b *browser) press(selector, keys string) {
	b.t.Helper()
	act(b, chromedp.Steps(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys)))
}

func (b *browser) waitFor(selector string) {
	b.t.Helper()
	act(b, chromedp.WaitVisible(chromedp.CSS(selector)))
}

// texts returns what each visible element that matches says.
func (b *browser) texts(selector string) []string {
	b.t.Helper()
	const script = `[...document.querySelectorAll(%q)].filter((n) => n.checkVisibility()).map((n) => n.innerText)`
	return evaluate[[]string](b, script, selector)
}

// expect checks that the visible elements that match are as many as the texts, and each has its own.
func (b *browser) expect(selector string, want ...string) {
	b.t.Helper()
	got := b.texts(selector)
	matches := len(got) == len(want)
	for i := 0; matches && i < len(got); i++ {
		matches = strings.Contains(got[i], want[i])
	}
	if !matches {
		b.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// cardWith returns a selector for the card of a class whose heading has some text.
func (b *browser) cardWith(class, text string) string {
	b.t.Helper()
	const find = `[...document.querySelectorAll("details.%s")].find((n) => n.firstChild.textContent.includes(%q))?.id ?? ""`
	id := evaluate[string](b, find, class, text)
	if id == "" {
		b.t.Fatalf("no %s says %q", class, text)
	}
	return "#" + id
}

// openCard clicks a card open, unless it is.
func (b *browser) openCard(card string) {
	b.t.Helper()
	if !evaluate[bool](b, `document.querySelector(%q).open`, card) {
		b.click(card + " > summary")
	}
	b.waitFor(card + " > .body")
}
