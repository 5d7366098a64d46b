package ir_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

// lexeme matches a comment, or a piece of IR that white space must not split.
var lexeme = regexp.MustCompile(`;[^\n]*|(?s:/\*.*?\*/)|[%@$c]?"[^"]*":?|[!#^]?[^\s;"(){}\[\]<>,=*|/!]+("[^"]*")?|\S`)

// relay writes the tokens of text with a separator between them.
func relay(text, separator string) string {
	var out strings.Builder
	for _, token := range lexeme.FindAllString(text, -1) {
		if token[0] != ';' && token[0] != '/' {
			out.WriteString(token + separator)
		}
	}
	return out.String()
}

// checkVariants checks that text reads the same however it is laid out.
func checkVariants(t *testing.T, text string) {
	t.Helper()
	m := parse(t, text)
	checkModule(t, m)
	want := dump(m)
	for name, variant := range map[string]string{
		"one line":                relay(text, " "),
		"a line for each token":   "\uFEFF" + relay(text, "\r\n\t"),
		"comments between tokens": relay(text, " ; \" } !9 é\n/* ( ; */"),
	} {
		got := dump(parse(t, variant))
		expect(t, name+": length", len(got), len(want))
		for i := range min(len(got), len(want)) {
			expect(t, name, got[i], want[i])
			if t.Failed() {
				return
			}
		}
	}
}

func TestLayoutOfText(t *testing.T) {
	for path := range samples {
		t.Run(path, func(t *testing.T) { checkVariants(t, testenv.Read(t, path)) })
	}
}

func TestLinesWithCRLF(t *testing.T) {
	m := parse(t, "\uFEFF\r\n"+strings.ReplaceAll(body("\n%x = load i8,\n ptr %p"), "\n", "\r\n"))
	id := named(t, m, "f", "x")
	_, span := m.Span(id)
	expect(t, "line", span.Line, 4)
	expect(t, "text", m.Text(id), "%x = load i8,\r\n ptr %p")
}

func TestOtherTargets(t *testing.T) {
	for _, flags := range []string{
		"clang-14 --target=i386-linux-gnu -O2", "clang-14 --target=x86_64-windows-msvc -O0",
		"clang-22 --target=x86_64-windows-msvc -O2", "clang-22 --target=arm64e-apple-macos -O2",
		"clang-22 --target=wasm32 -fwasm-exceptions -O2", "clang-22 --target=nvptx64 -O0",
		"clang-22 --target=x86_64-linux-gnu -fsanitize=address,undefined -O1",
	} {
		t.Run(flags, func(t *testing.T) {
			args := strings.Fields(flags + " -g")
			checkVariants(t, testenv.Compile(t, args[0], "testdata/classes.cpp", args[1:]...))
		})
	}
}

// TestCorpus reads each .ll file under the directory $DSA_CORPUS. All must be valid.
func TestCorpus(t *testing.T) {
	dir := os.Getenv("DSA_CORPUS")
	if dir == "" {
		t.Skip("DSA_CORPUS is not set")
	}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".ll" {
			t.Run(path, func(t *testing.T) { checkVariants(t, testenv.Read(t, path)) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
