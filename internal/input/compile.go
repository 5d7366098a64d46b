package input

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/tool"
)

// isSource reports whether clang takes the file for C or C++.
func isSource(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii":
		return true
	}
	return false
}

// bestFlags give the IR that is closest to the source: every access as written, with its line,
// and the members of every class. Warnings are off, with those that newer clangs make errors.
var bestFlags = []string{"-g", "-O0", "-fstandalone-debug", "-Wno-everything"}

func (r *reader) compile(ctx context.Context, u *unit) (string, error) {
	clang, err := r.clang()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(u.path); err != nil {
		return "", u.failure(err)
	}
	args := slices.Concat(bestFlags, u.flags, r.cflags,
		[]string{"-fno-crash-diagnostics", "-S", "-emit-llvm", "-o", "-", tool.Operand(u.path)})
	cmd := exec.CommandContext(ctx, clang, args...)
	cmd.Dir = u.dir
	var text strings.Builder
	if err := tool.Run(cmd, &text); err != nil {
		return "", u.failure(err)
	}
	return text.String(), nil
}

func (u *unit) failure(err error) error {
	advice := "Give clang the flags that it needs with --cflags"
	switch {
	case u.dir != "":
		advice = "If it needs generated files, build the project first; or leave it out with --exclude " + filepath.Base(u.path)
	case os.IsNotExist(err):
		return err
	}
	return fmt.Errorf("cannot compile %s: %w\n%s", u.path, err, advice)
}

// The flags of a project's build that bear on what its code means. All others are dropped: they
// choose optimisation and warnings, write files, load plug-ins, or are known only to GCC.
var (
	// These take a value, in the same word or the next.
	valueFlags = []string{
		"-I", "-D", "-U", "-F", "-x", "-include", "-imacros", "-isystem", "-iquote", "-idirafter",
		"-isysroot", "-iframework", "--sysroot", "-target", "-arch",
	}
	// These are prefixes of single words. -fX also stands for -fno-X, and -mX for -mno-X.
	wordFlags = []string{
		"-std=", "--std=", "-ansi", "-stdlib=", "-nostdinc", "-pthread", "-undef", "-trigraphs",
		"--target=", "--gcc-toolchain=", "--gcc-install-dir=",
		"-m32", "-m64", "-mx32", "-march=", "-mcpu=", "-mabi=", "-mfpu=", "-mfloat-abi=", "-mthumb", "-mms-bitfields",
		"-mmmx", "-msse", "-mssse", "-mavx", "-mfma", "-mbmi", "-maes", "-mpclmul", "-mpopcnt", "-msha", "-mf16c",
		"-mlzcnt", "-mcx16", "-mcrc32", "-mvaes", "-mvpclmulqdq", "-mgfni", "-mrdrnd", "-mrdseed", "-mmacosx-version-min=",
		"-fexceptions", "-frtti", "-fsigned-char", "-funsigned-char", "-fshort-enums", "-fshort-wchar",
		"-fpack-struct", "-fms-extensions", "-fms-compatibility", "-fdeclspec", "-fcommon", "-fbuiltin", "-ffreestanding",
		"-fvisibility=", "-fvisibility-inlines-hidden", "-fgnu89-inline", "-fgnu-keywords", "-fpermissive", "-fblocks",
		"-fcoroutines", "-fchar8_t", "-fsized-deallocation", "-faligned-new", "-faccess-control", "-foperator-names",
		"-ftemplate-depth", "-fconstexpr-depth", "-fconstexpr-steps", "-fbracket-depth", "-fwrapv", "-ffast-math",
		"-fthreadsafe-statics", "-flax-vector-conversions", "-fPIC", "-fpic", "-fPIE", "-fpie",
	}
	// These are dropped with the word after them, which could pass for a flag above.
	droppedWithValue = []string{
		"-o", "-MF", "-MT", "-MQ", "-MJ", "-include-pch", "-mllvm", "-Xlinker", "-Xassembler", "--param",
	}
)

// meaningfulFlags returns the words of a compiler's command line that clang needs for the same code.
func meaningfulFlags(command []string) []string {
	var kept []string
	if isCXXDriver(command) {
		kept = append(kept, "--driver-mode=g++")
	}
	// CMake passes a precompiled header as -Xclang -include -Xclang FILE.
	words := slices.DeleteFunc(slices.Clone(command), func(w string) bool { return w == "-Xclang" || w == "-Xpreprocessor" })
	for i := 0; i < len(words); i++ {
		word := words[i]
		positive := strings.Replace(word, "no-", "", 1)
		switch {
		case slices.Contains(droppedWithValue, word):
			i++
		case slices.Contains(valueFlags, word):
			if i++; i < len(words) {
				kept = append(kept, word, words[i])
			}
		case hasAnyPrefix(word, valueFlags), hasAnyPrefix(positive, wordFlags), word == "-fopenmp", word == "-fopenmp=libomp":
			kept = append(kept, word)
		}
	}
	return kept
}

// isCXXDriver reports whether the compiler, after any launcher such as ccache, reads .c as C++.
func isCXXDriver(command []string) bool {
	return slices.ContainsFunc(command[:min(len(command), 2)], func(word string) bool {
		return !strings.HasPrefix(word, "-") && !isSource(word) && strings.Contains(filepath.Base(word), "++")
	})
}

func hasAnyPrefix(word string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}
