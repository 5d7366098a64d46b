package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

//go:embed page
var pageFiles embed.FS

// pageScripts are joined in this order. The last one builds the page from what the others define.
var pageScripts = []string{"dom.js", "links.js", "summary.js", "source.js", "layout.js", "findings.js", "memory.js", "main.js"}

// pageFrame takes the hashes of the style and the script, the style, the data and the script.
// The policy lets nothing else run or load.
const pageFrame = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'">
<title>dsa</title>
<style>%s</style>
<body>
<noscript>This report needs JavaScript. dsa writes the same findings as text, JSON and SARIF.</noscript>
<script id="data" type="application/json">%s</script>
<script>%s</script>
</html>
`

func (r *Report) writeHTML(w io.Writer) error {
	data, err := json.Marshal(r.page()) // which escapes <, so no text can end the script element
	if err != nil {
		return err
	}
	style, err := joinPageFiles("style.css")
	if err != nil {
		return err
	}
	script, err := joinPageFiles(pageScripts...)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, pageFrame, policyHash(style), policyHash(script), style, data, script)
	return err
}

func joinPageFiles(names ...string) (string, error) {
	var joined strings.Builder
	for _, name := range names {
		text, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return "", err
		}
		joined.Write(text)
	}
	// Browsers turn CRLF into LF before they hash, and git may have done the reverse.
	return unixLineEnds(joined.String()), nil
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
