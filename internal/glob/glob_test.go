package glob_test

import (
	"testing"

	"github.com/dsa-analysis/dsa/internal/glob"
)

func TestMatch(t *testing.T) {
	const file = "/top/src/lib/deep/list.c"
	for pattern, want := range map[string]bool{
		"list.c":         true,
		"*.c":            true,
		"lib":            true,
		"lib/":           true,
		"./lib":          true,
		"lib/*":          true,
		"lib/**":         true,
		"**/top":         true,
		"src/**/*.c":     true,
		"deep/**/list.c": true,
		"/top/src":       true,
		"/src":           false,
		"li":             false,
		"*.h":            false,
		"src/*.c":        false,
		"lib/**/src":     false,
		"[a":             false,
		"":               false,
	} {
		if got := glob.Match(pattern, file); got != want {
			t.Errorf("Match(%q) = %v, want %v", pattern, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	if glob.Check("src/**/[ab].c") != nil || glob.Check("src/[a") == nil {
		t.Error("Check takes a good pattern for a bad one, or the reverse")
	}
}
