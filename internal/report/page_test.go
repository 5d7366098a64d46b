package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

// TestPageInABrowser looks at what the page's script makes of the data.
func TestPageInABrowser(t *testing.T) {
	path := testenv.Write(t, "report.html", write(t, static(t), report.Options{Format: "html"}))
	dom := testenv.Run(t, "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--user-data-dir="+t.TempDir(), "--dump-dom", "file://"+path)
	shown := regexp.MustCompile(`(?s)<script.*?</script>`).ReplaceAllString(dom, "")
	for _, want := range []string{`id="finding-1"`, `id="finding-2"`, "größe", "<svg", "&lt;/script&gt;&lt;b&gt;"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the page does not show %s", want)
		}
	}
	if strings.Contains(shown, "<b>{0}") {
		t.Error("a source line became markup")
	}
}
