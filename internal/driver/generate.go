package driver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
)

// generated is the machine code of a module.
type generated struct {
	object     []byte
	libraries  []string              // that it must be linked with
	writeTypes func(io.Writer) error // TypeART's type file, or nil
}

// generate analyses a module, adds its checks, and compiles it as the build asked.
// isProgram says that it is the result of [link.program], and not one of the separate files.
func (l *link) generate(ctx context.Context, module bitcode.Member, isProgram bool) (generated, error) {
	l.Logger.Debug().Str("module", module.Name).Msg("generating code")
	text, err := l.disassemble(ctx, module.Data)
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
	whole := isProgram && l.isWhole(m)

	var result generated
	text, err = l.addChecks(ctx, m, whole, isProgram, &result)
	if err != nil {
		return generated{}, fmt.Errorf("cannot add checks to %s: %w", module.Name, err)
	}
	if !request.debug {
		text = withoutVariables(text)
	}
	// The linker's word on the merged module says nothing of who uses the symbols of the others.
	original := bitcode.Frame{Data: module.Data, Whole: isProgram && l.allVisible || whole && !l.separated}
	frame, err := l.writeFile("frame", original.Encode())
	if err != nil {
		return generated{}, err
	}
	result.object, err = l.compileText(ctx, "checked.ll", text+inclusionOf(frame), append(flags, "-c"))
	return result, err
}

// disassemble gives llvm-dis the module on standard input. The text then holds no temporary path, so
// builds are reproducible, and dsa run --trace gets the same text from the linked program.
func (l *link) disassemble(ctx context.Context, module []byte) (string, error) {
	dis, err := tool.Beside(ctx, l.Clang, "llvm-dis")
	if err != nil {
		return "", err
	}
	cmd := tool.Command(ctx, dis, "-o", "-")
	cmd.Stdin = bytes.NewReader(module)
	text, _, err := tool.Spool(cmd, l.dir)
	return string(text), err
}

// addChecks returns the text of m with the calls of the tracker, and notes in result what they need.
func (l *link) addChecks(ctx context.Context, m *ir.Module, whole, isProgram bool, result *generated) (string, error) {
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
	checked, err := instrument.New(analysed, instrument.Options{
		NoPrune:         l.NoPrune,
		KeepUnoptimized: true,
		Executable:      isProgram && l.isExecutable(),
	})
	if err != nil {
		return "", err
	}
	if analysed.Closed() && isAllProved(checked.Savings()) {
		return m.Files[0].Text, nil // as for most probes of configure, which then need no runtime
	}
	l.needsRuntime.Store(true)
	var text strings.Builder
	err = checked.WriteIR(&text)
	return text.String(), err
}

func isAllProved(s instrument.Savings) bool {
	return s.Checks.Removed == s.Checks.Of && s.Registrations.Removed == s.Registrations.Of && s.Updates.Removed == s.Updates.Of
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
func (c *command) targetFlags() []string {
	return c.args.Matching(
		"-target", "--target=*", "--sysroot*", "--gcc-*", "-m32", "-m64", "-mx32", "-mabi=*", "-mfloat-abi=*",
	).Words()
}

// codeFlags returns the flags for optimising and compiling a module, but for its level. Most of
// what a compile asked for is in the module, as attributes. These are the things that are not.
func (l *link) codeFlags() []string {
	flags := append(l.targetFlags(), l.relocationFlag())
	flags = append(flags, l.args.Matching(
		"-fsanitize*", "-fno-sanitize*", "--coverage", "-fprofile-*", "-ftest-coverage",
		"-Wa,*", "-mcmodel=*", "-gz*", "-gdwarf*",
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
