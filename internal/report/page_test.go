package report_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

const (
	wide   = 1200
	narrow = 375

	headings = ".finding > summary"
)

// addressOf writes a page and returns its address.
func addressOf(t *testing.T, r *report.Report) string {
	t.Helper()
	return "file://" + testenv.Write(t, "report.html", text(t, r))
}

func TestPageInABrowser(t *testing.T) {
	verdicts := compile(t, "testdata/page.cpp")
	pageWith := func(options report.Options) string {
		options.Format = "html"
		return addressOf(t, report.Static(verdicts, options))
	}
	page := pageWith(report.Options{})
	b := startBrowser(t)

	t.Run("links", func(t *testing.T) { testLinks(b.in(t), page) })
	t.Run("filters", func(t *testing.T) { testFilters(b.in(t), page) })
	t.Run("views agree", func(t *testing.T) { testViewsAgree(b.in(t), page) })
	t.Run("memory", func(t *testing.T) { testMemory(b.in(t), page) })
	t.Run("narrow", func(t *testing.T) { testNarrow(b.in(t), page) })
	t.Run("a cut list says so", func(t *testing.T) {
		b := b.in(t)
		b.open(pageWith(report.Options{Limit: 1}), wide)
		b.expect("#findings .cut", "the first 1 of 2 findings. --limit N")
	})
	t.Run("no default finding", func(t *testing.T) {
		b := b.in(t)
		b.open(pageWith(report.Options{Ignore: []string{"page.*"}}), wide)
		b.expect("#conclusion", "No findings. Suppressed: 2 in ignored files, 1 by a comment.")
		b.expect(headings)
	})
	t.Run("a crash", func(t *testing.T) {
		b := b.in(t)
		run := report.Run{Ended: &report.Ending{Status: 134, Signal: "aborted"}}
		b.open(addressOf(t, report.OfRun(verdicts.Names, run, report.Options{Format: "html"})), wide)
		b.expect(".alert", "The program crashed")
		b.expect("#conclusion", "No findings before the crash.")
	})
}

func testLinks(b *browser, page string) {
	b.open(page, wide)
	b.press("#kind", "W")
	labelled := b.cardWith("finding", "character-access")
	b.openCard(labelled)
	address := act(b, chromedp.Location())
	if address != page+labelled {
		b.t.Fatalf("opening %s leads to %s", labelled, address)
	}

	// The address opens the finding in a new window, where its label would hide it.
	b.open(address, wide)
	b.waitFor(labelled + " > .body")
	b.expect(labelled+" .aside", "used as characters")

	// So it does behind a filter.
	b.open(page, wide)
	b.press("#search", "zz")
	b.expect(headings)
	evaluate[string](b, `location.hash = %q`, labelled)
	b.waitFor(labelled + " > .body")

	b.expect("#stale-link")
	b.open(page+"#finding-0-1", wide)
	b.expect("#stale-link", "not on this page")
}

func testFilters(b *browser, page string) {
	b.open(page, wide)
	if shown := b.texts(headings); len(shown) != 2 {
		b.t.Errorf("the page starts with %q", shown)
	}
	b.press("#file", "testdata/page.h")
	b.expect(headings, "in ratio")
	b.expect("#status", "1 shown")

	// The filter finds a name that only the layout shows.
	b.open(page, wide)
	b.press("#search", "ROW ticket")
	b.expect(headings, "in redeem")

	b.open(page, wide)
	b.press("#search", "comment:")
	b.expect("#status", "0 shown, 1 more under All")
	b.press("#kind", "S")
	b.expect(headings, "in bits")
}

func testViewsAgree(b *browser, page string) {
	b.open(page, wide)
	card := b.cardWith("finding", "in redeem")
	b.openCard(card)
	b.expect(card+" > summary", "Ticket")
	b.expect(card+" .layout .title .name", "Ticket", "ATemplateWhoseName")
	b.expect(card+` .layout .clash[data-offset="8"]`, "the_member_that_lies_behind_the_end_of_the_object")
	b.expect(card+" .layout .end", "ends at byte 8")
	b.expect(card+" .hit", "static_cast<Entry *>")
	steps := strings.Join(b.texts(card+" .steps > li"), "\n")
	ticket := strings.Index(steps, "Ticket ticket")
	stored := strings.Index(steps, "slot.context = &ticket")
	used := strings.LastIndex(steps, "static_cast<Entry *>")
	if ticket < 0 || stored < ticket || used < stored {
		b.t.Errorf("the steps do not lead from the object to the cast:\n%s", steps)
	}

	// What lies at one offset lies at one height.
	card = b.cardWith("finding", "in ratio")
	b.openCard(card)
	b.expect(card+" .layout .clash", "level: int", "float")
	tops := evaluate[[]float64](b, `[...document.querySelectorAll("%s .clash")].map((n) => n.getBoundingClientRect().top)`, card)
	if len(tops) != 2 || tops[0] != tops[1] {
		b.t.Errorf("the conflicting members are at the heights %v", tops)
	}
	b.expect(card+" .hit", "</script><b>bold</b>")
}

func testMemory(b *browser, page string) {
	b.open(page, wide)
	cause := b.cardWith("group", "level")
	b.expect(cause+" .verdict", "unsafe")
	b.openCard(cause)
	b.click(cause + " .folded > summary")
	b.expect(cause+" .folded li", "gauge (Gauge, 4 bytes) is on the stack")

	// A type links to its own card, which links back.
	b.click(cause + " td a")
	gauge := b.cardWith("group[id^=type]", "Gauge")
	b.waitFor(gauge + " > .body")
	b.expect(cause)
	b.click(gauge + " td a")
	b.waitFor(cause)

	b.click("#glossary > summary")
	b.expect("#glossary dt .verdict", "safe", "unsafe", "unknown")
}

func testNarrow(b *browser, page string) {
	b.open(page, narrow)
	card := b.cardWith("finding", "in redeem")
	b.openCard(card)
	b.openCard(b.cardWith("group", ""))
	const tooWide = `[...document.querySelectorAll("html, .cell, .title, td, summary")]
		.filter((n) => n.scrollWidth > n.clientWidth + 1)`
	if clipped := evaluate[[]string](b, tooWide+`.map((n) => n.tagName + "." + n.className)`); len(clipped) > 0 {
		b.t.Errorf("these are wider than their room: %q", clipped)
	}

	// A source box scrolls, so the keyboard must reach it.
	b.press(card+" > summary", kb.Tab)
	if focused := evaluate[string](b, `document.activeElement.className`); focused != "source" {
		b.t.Errorf("the tab key leads to %q", focused)
	}
}
