package project

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// clang has many ways to run or load something: -fplugin, -Xclang, -B, -Wl, --config, @file and
// more. A list of those would miss one, so these are the words that are known to do neither.
var (
	// macroFlags and directoryFlags take a value, in the same word or the next.
	macroFlags     = []string{"-D", "-U"}
	directoryFlags = []string{"-I", "-isystem", "-iquote", "-idirafter"}

	harmlessFlag = regexp.MustCompile(`^(` + strings.Join([]string{
		`--?std=[\w+:]+`, `-stdlib=lib(std)?c\+\+`, `-ansi`, `-pthread`, `-nostdinc(\+\+)?`, `-xc(\+\+)?`,
		`-O[0-3gsz]?`, `-g[0-3]?`, `-w`, `-W[\w+-]+(=[\w+-]+)?`, `-pedantic`,
		`-m(32|64)`, `-m(arch|cpu|tune)=\w[\w.+-]*`, `-m(no-)?(sse|ssse|avx|fma|bmi|popcnt|aes)[\w.]*`,
		`-f(no-)?(exceptions|rtti|(un)?signed-char|short-enums|short-wchar|common|builtin|wrapv|blocks|openmp)`,
		`-f(no-)?(strict-aliasing|strict-overflow|ms-extensions|gnu89-inline|char8_t|permissive|fast-math|inline)`,
		`-f(no-)?(PIC|pic|PIE|pie|freestanding|sized-deallocation|threadsafe-statics|omit-frame-pointer)`,
		`-fvisibility=\w+`, `-f(template|constexpr|bracket)-(depth|steps)=\d+`,
	}, "|") + `)$`)
)

// checkCompilerFlags returns the words of a value of cflags, each quoted for the flag --cflags.
// Directories to include from are made absolute, since a project's files are compiled in many
// directories. They count from dir.
func checkCompilerFlags(values []string, dir string) ([]string, error) {
	var words []string
	for _, value := range values {
		split, err := shlex.Split(value)
		if err != nil {
			return nil, err
		}
		words = append(words, split...)
	}
	var checked []string
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if harmlessFlag.MatchString(word) {
			checked = append(checked, quote(word))
			continue
		}
		flag, value, ok := cutValueFlag(word)
		if !ok {
			return nil, fmt.Errorf("%s is not among the compiler flags that are known to run and load nothing: "+
				"give it on the command line, with --cflags", word)
		}
		if value == "" && len(words) > 0 {
			value = words[0]
			words = words[1:]
		}
		// clang reads more flags from a file if any word starts with @, even the value of a flag.
		if value == "" || value[0] == '@' || value[0] == '-' {
			return nil, fmt.Errorf("%s needs a value that starts with neither @ nor -", flag)
		}
		if slices.Contains(directoryFlags, flag) {
			absolute, err := filepath.Abs(relativeTo(dir, value))
			if err != nil {
				return nil, err
			}
			value = absolute
		}
		checked = append(checked, flag, quote(value))
	}
	return checked, nil
}

// cutValueFlag splits a word such as -DNDEBUG into its flag and its value, which may be empty.
func cutValueFlag(word string) (flag, value string, ok bool) {
	for _, flag := range slices.Concat(macroFlags, directoryFlags) {
		if value, ok := strings.CutPrefix(word, flag); ok {
			return flag, value, true
		}
	}
	return "", "", false
}

// quote makes one word of text for a shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }
