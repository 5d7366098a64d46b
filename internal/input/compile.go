package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
)

// bestFlags give the IR that is closest to the source: every access as written, with its line,
// and the members of every class. Warnings are off, with those that newer clangs make errors.
var bestFlags = []string{"-g", "-O0", "-fstandalone-debug", "-Wno-everything"}

// A compiled is the result of compiling one source.
type compiled struct {
	text    string
	refused []string // the database's flags that the compiler does not take
	log     string   // its standard error
}

// compile gives a unit the text of its C or C++ source, from the cache if it can.
func (t *translator) compile(ctx context.Context, u *unit) error {
	if _, err := os.Stat(u.path); err != nil {
		return u.compileError(err)
	}
	key, cacheable := t.commandKey(u)
	if cacheable {
		if data, ok := t.compiles.Get(key); ok {
			t.Logger.Debug().Str("file", u.path).Msg("taken from the cache")
			u.accept(decodeCompiled(data))
			return nil
		}
	}

	t.Logger.Debug().Str("file", u.path).Msg("compiling")
	dependencies, err := os.CreateTemp(t.dir, "*.d")
	if err != nil {
		return err
	}
	defer dependencies.Close()
	after := slices.Concat(t.CFlags, []string{"-fno-crash-diagnostics", "-fno-color-diagnostics"})
	if cacheable {
		after = append(after, "-v", "-MD", "-MT", "out", "-MF", dependencies.Name())
	}
	result, err := compileWithoutRefused(u.flags, func(flags []string) (compiled, error) {
		return t.runCompiler(ctx, t.clang, u.dir, slices.Concat(bestFlags, flags, after), u.path)
	})
	if err != nil {
		return u.compileError(withoutVerboseOutput(err))
	}
	if cacheable {
		t.store(key, u, result, dependencies.Name())
	}
	u.accept(result)
	return nil
}

func (t *translator) runCompiler(ctx context.Context, compiler, dir string, flags []string, source string) (compiled, error) {
	cmd := tool.Command(ctx, compiler, append(flags, "-S", "-emit-llvm", "-o", "-", tool.Operand(source))...)
	cmd.Dir = dir
	text, log, err := tool.Spool(cmd, t.dir)
	if err == nil && len(text) == 0 {
		err = fmt.Errorf("%s wrote no code", filepath.Base(compiler))
	}
	return compiled{text: asText(text), log: log}, err
}

// accept gives a unit its text. The lines are not those of the source, so the name is not either.
func (u *unit) accept(result compiled) {
	u.sources = []ir.Source{{Name: u.path + ".ll", Text: result.text}}
	u.refused = result.refused
}

// encode returns a cache entry: the refused flags on the first line, and then the text.
func (c compiled) encode() []byte { return []byte(strings.Join(c.refused, "\x00") + "\n" + c.text) }

func decodeCompiled(data []byte) compiled {
	flags, text, _ := bytes.Cut(data, []byte("\n"))
	return compiled{
		text:    asText(text),
		refused: strings.FieldsFunc(string(flags), func(r rune) bool { return r == 0 }),
	}
}

// asText returns bytes that will not change as a string, without copying them.
func asText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// compileWithoutRefused calls compile, and again without the flags that the compiler refuses, as
// clang does with many of GCC's.
func compileWithoutRefused(flags []string, compile func(flags []string) (compiled, error)) (compiled, error) {
	var refused []string
	for {
		result, err := compile(flags)
		result.refused = refused
		if err == nil {
			return result, nil
		}
		var kept cmdline.Args
		for _, arg := range cmdline.Parse(flags) {
			if isRefused(arg, result.log) {
				refused = append(refused, arg.String())
			} else {
				kept = append(kept, arg)
			}
		}
		if len(refused) == len(result.refused) {
			return result, err
		}
		flags = kept.Words()
	}
}

var (
	// commandError is an error about the command line. One about the code starts with a position.
	commandError = regexp.MustCompile(`(?m)^(?:[\w.+-]+: )?error: ([^;\n]*)`)
	quoted       = regexp.MustCompile(`'([^']+)'`)
)

// isRefused reports whether a compiler's diagnostics complain of a flag. The answer is no for a
// flag without which the code is surely another: the compile then fails, and the error names it.
func isRefused(arg cmdline.Arg, diagnostics string) bool {
	if arg.Matches("-D*", "-U*", "-I*", "-std=*", "--std*", "-target", "--target=*", "-x", "-m16", "-m32", "-m64") {
		return false
	}
	flag := arg[len(arg)-1]
	if !arg.Matches("-Xclang") {
		flag = arg[0]
	}
	for _, complaint := range commandError.FindAllStringSubmatch(diagnostics, -1) {
		for _, match := range quoted.FindAllStringSubmatch(complaint[1], -1) {
			word := match[1]
			namesFlag := word == flag || word == arg.String() || strings.HasSuffix(word, "=") && strings.HasPrefix(flag, word)
			namesValue := strings.HasPrefix(flag, "-m") && strings.HasSuffix(flag, "="+word) // unknown target CPU 'x'
			if namesFlag || namesValue {
				return true
			}
		}
	}
	return false
}

// warnOfRefused names, once each, the flags that the units were compiled without.
func (o *Options) warnOfRefused(units []*unit) {
	named := map[string]bool{}
	for _, u := range units {
		for _, flag := range u.refused {
			if !named[flag] {
				o.Logger.Warn().Str("flag", flag).Str("file", u.path).
					Msg("the compiler refuses this flag of the database: the code is analysed without it")
			}
			named[flag] = true
		}
	}
}

// A compileError says why a source does not compile, and what to do about it.
type compileError struct {
	unit  *unit
	cause error
}

func (u *unit) compileError(cause error) error {
	if u.dir == "" && errors.Is(cause, fs.ErrNotExist) { // the user mistyped a name
		return cause
	}
	return &compileError{unit: u, cause: cause}
}

func (e *compileError) Error() string {
	exclude := "--exclude " + filepath.Base(e.unit.path)
	var advice string
	switch {
	case e.unit.dir == "":
		advice = "Give the compiler the flags that it needs with --cflags"
	case errors.Is(e.cause, fs.ErrNotExist), strings.Contains(e.cause.Error(), "' file not found"):
		advice = "If the missing file is generated, build the project first; or leave it out with " + exclude + " or --keep-going"
	default:
		advice = "Leave it out with " + exclude + " or --keep-going"
	}
	return fmt.Sprintf("cannot compile %s: %v\n%s", e.unit.path, e.cause, advice)
}

func (e *compileError) Unwrap() error { return e.cause }
