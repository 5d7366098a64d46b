package cmdline_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/cmdline"
)

func TestOutput(t *testing.T) {
	for command, want := range map[string]string{
		"-c a.c -o a.o":          "a.o",
		"-ofirst -osecond":       "second",
		"--output=a.o":           "a.o",
		"--output a.o":           "a.o",
		"-MT -o -Xlinker -ob -c": "",
		"a.c -o":                 "",
	} {
		if got := cmdline.Parse(strings.Fields(command)).Output(); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestResponseFileKeepsWords(t *testing.T) {
	dir := t.TempDir()
	word := rapid.StringOf(rapid.RuneFrom([]rune("a-=é \t\n\"'\\$#")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(word).Draw(t, "words")
		if err := os.WriteFile(filepath.Join(dir, "words"), []byte(cmdline.Join(words)), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := cmdline.Expand(dir, []string{"@words"})
		if err != nil || !slices.Equal(got, words) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
