package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
)

// generated is the machine code of a module.
type generated struct {
	object     []byte
	libraries  []string              // that it must be linked with
	writeTypes func(io.Writer) error // TypeART's type file, or nil
}

// generate analyses a module, adds its checks, and compiles it as the build asked. merged says
// that the linker made the module, and so left visible only the symbols that other code can use.
func (l *link) generate(ctx context.Context, module bitcode.Member, merged bool) (generated, error) {
	path, err := l.writeFile("module.bc", module.Data)
	if err != nil {
		return generated{}, err
	}
	text, err := l.llvm(ctx, "llvm-dis", path, "-o", "-")
	if err != nil {
		return generated{}, fmt.Errorf("cannot read the bitcode of %s: %w", module.Name, err)
	}
	request := mergedRequest(text)
	flags := append(l.codeFlags(), request.level)
	if l.TypeART {
		// TypeART registers what is left in memory after optimisation, as its own plug-in does.
		optimised, err := l.compileText(ctx, "module.ll", text, append(flags, "-S", "-emit-llvm"))
		if err != nil {
			return generated{}, err
		}
		text = string(optimised)
		flags = append(flags, "-Xclang", "-disable-llvm-passes")
	}
	m, err := ir.Parse(ctx, ir.Source{Name: module.Name + ".ll", Text: text})
	if err != nil {
		return generated{}, err
	}
	whole := merged && l.isExecutable() && exportsOnlyMain(m)

	var result generated
	text, err = l.addChecks(ctx, m, whole, &result)
	if err != nil {
		return generated{}, fmt.Errorf("cannot add checks to %s: %w", module.Name, err)
	}
	if !request.debug {
		text = withoutVariables(text)
	}
	frame, err := l.writeFile("frame", bitcode.Frame{Data: module.Data, Whole: whole}.Encode())
	if err != nil {
		return generated{}, err
	}
	result.object, err = l.compileText(ctx, "checked.ll", text+inclusionOf(frame), append(flags, "-c"))
	return result, err
}

// exportsOnlyMain reports whether the linker found that no other code uses a module's symbols.
// Inline functions and type information do not count: the C++ library may have the same.
func exportsOnlyMain(m *ir.Module) bool {
	hasMain := false
	for i := range m.Globals {
		g := &m.Globals[i]
		isExported := g.Defined && slices.Contains([]ir.Linkage{ir.External, ir.Weak, ir.LinkOnce, ir.Common}, g.Linkage)
		if isExported && g.Name != "main" {
			return false
		}
		hasMain = hasMain || isExported
	}
	return hasMain
}

// addChecks returns the text of m with the calls of the tracker, and notes in result what they need.
func (l *link) addChecks(ctx context.Context, m *ir.Module, whole bool, result *generated) (string, error) {
	if !l.hasChecks() {
		return m.Files[0].Text, nil
	}
	opts := l.Analysis
	opts.Linked = whole
	opts.Open = !whole
	opts.NoBounds = l.TypeART
	analysed, err := analysis.Analyze(ctx, m, opts)
	if err != nil {
		return "", err
	}
	if l.TypeART {
		return l.addTypeARTCalls(analysed, result)
	}
	checked, err := instrument.New(analysed, instrument.Options{NoPrune: l.NoPrune})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = checked.WriteIR(&text)
	return text.String(), err
}

// hasChecks reports whether the output can have checks.
func (l *link) hasChecks() bool {
	if l.TypeART {
		return l.isExecutable()
	}
	return l.isPartial() || l.linkerArgs.Has("-lc") // the runtime needs the C library
}

// inclusionOf returns LLVM text that copies a file into the section from which dsa analyze reads a program.
func inclusionOf(path string) string {
	var text strings.Builder
	for _, directive := range []string{
		".pushsection " + bitcode.ProgramSection + `,"",%progbits`,
		fmt.Sprintf(".incbin %q", path),
		".popsection",
	} {
		escaped := strings.NewReplacer(`\`, `\5C`, `"`, `\22`).Replace(directive)
		text.WriteString("\nmodule asm \"" + escaped + "\"")
	}
	return text.String() + "\n"
}

// targetFlags returns the build's flags that say what machine and system it is for.
func (l *link) targetFlags() []string {
	return l.args.Matching("-target", "--target=*", "--sysroot*", "--gcc-*", "-m32", "-m64", "-mx32", "-mabi=*", "-mfloat-abi=*").Words()
}

// codeFlags returns the flags for optimising and compiling a module, but for its level. Most of
// what a compile asked for is in the module, as attributes. These are the things that are not.
func (l *link) codeFlags() []string {
	flags := append(l.targetFlags(), l.relocationFlag())
	flags = append(flags, l.args.Matching(
		"-fsanitize*", "-fno-sanitize*", "--coverage", "-fprofile-*", "-ftest-coverage",
		"-fno-integrated-as", "-Wa,*", "-mcmodel=*", "-gz*", "-gdwarf*",
	).Words()...)
	if l.linkerArgs.Has("--gc-sections", "-gc-sections") {
		flags = append(flags, "-ffunction-sections", "-fdata-sections")
	}
	return append(flags, "-fno-sanitize=cfi")
}

func (l *link) relocationFlag() string {
	switch {
	case !l.isExecutable():
		return "-fPIC"
	case l.linkerArgs.Has("-pie", "--pie"):
		return "-fPIE"
	default:
		return "-fno-pic"
	}
}

// compileText runs clang on a text, in the language of its name, and returns the file that it writes.
func (l *link) compileText(ctx context.Context, name, text string, flags []string) ([]byte, error) {
	input, err := l.writeFile(name, []byte(text))
	if err != nil {
		return nil, err
	}
	output := input + ".out"
	args := slices.Concat(flags, []string{"-w", "-Qunused-arguments", "-fno-crash-diagnostics", input, "-o", output})
	if _, err := tool.Output(tool.Command(ctx, l.Clang, args...)); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// addRuntime adds dsa's runtime to the link. It does so even if there is no bitcode, since a partial
// link may have made an object with checks.
func (l *link) addRuntime(ctx context.Context) error {
	if !l.hasChecks() && slices.ContainsFunc(l.inputs, hasBitcode) {
		reason := "the link has no C library"
		if l.TypeART {
			reason = "TypeART's type ids hold within one executable"
		}
		l.Logger.Warn().Str("output", l.output()).Msg("built without checks: " + reason)
	}
	libc := slices.IndexFunc(l.inputs, func(input *linkArg) bool { return input.Matches("-lc") })
	if l.TypeART || l.isPartial() || libc < 0 {
		return nil
	}
	var source strings.Builder
	if err := tracker.WriteRuntime(&source); err != nil {
		return err
	}
	flags := append(l.targetFlags(), "-O2", "-c", "-fPIE")
	if l.isShared() {
		flags = append(flags, "-fPIC")
		l.libraries = []string{"-z", "nodelete"} // the shadow keeps pointers to the library's tables
	}
	key := cache.NewKey(append([]string{"runtime", cache.Stamp(l.Clang), source.String()}, flags...)...)
	object, err := l.cache.Make(key, func() ([]byte, error) {
		return l.compileText(ctx, tracker.RuntimeFile, source.String(), flags)
	})
	if err != nil {
		return fmt.Errorf("cannot compile the runtime: %w", err)
	}
	path, err := l.writeFile("dsa-runtime.o", object)
	if err != nil {
		return err
	}
	// The runtime must come before the compiler's support library and the C library, which it uses.
	position := slices.IndexFunc(l.inputs, func(input *linkArg) bool { return input.Matches("-lgcc*", "-lunwind", "-lc") })
	l.inputs = slices.Insert(l.inputs, position, &linkArg{Arg: []string{path}})
	return nil
}
