package input

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
)

// WriteModule writes the LLVM text that fill gives to the file at path, as [outfile.Write] does.
// If the name ends in .bc it writes bitcode, which the LLVM that made the module can read.
func (o *Options) WriteModule(ctx context.Context, path string, fill func(io.Writer) error) error {
	if !strings.EqualFold(filepath.Ext(path), ".bc") {
		return outfile.Write(path, fill)
	}
	var text strings.Builder
	if err := fill(&text); err != nil {
		return err
	}
	var assembled string
	err := tool.Interruptible(ctx, func(ctx context.Context) error {
		return o.withOldest(ctx, "llvm-as", clangRelease(text.String()), func(assembler string) (err error) {
			cmd := tool.Command(ctx, assembler, "-o", "-")
			cmd.Stdin = strings.NewReader(text.String())
			assembled, err = tool.Output(cmd)
			return err
		})
	})
	if err != nil {
		return fmt.Errorf("cannot write %s as bitcode: %w", path, err)
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, assembled)
		return err
	})
}

// Link joins the files of a module into one text, which can be rewritten and which the LLVM that
// made the files can read.
func (o *Options) Link(ctx context.Context, files []*ir.File) (ir.Source, error) {
	linked := ir.Source{Name: "linked.ll"}
	err := tool.InTempDir(ctx, func(ctx context.Context, dir string) error {
		args := []string{"-S", "--suppress-warnings", "-o", "-"}
		release := 0
		for i, file := range files {
			name := strconv.Itoa(i) + ".ll"
			if err := os.WriteFile(filepath.Join(dir, name), []byte(file.Text), 0o600); err != nil {
				return err
			}
			args = append(args, name)
			release = max(release, clangRelease(file.Text))
		}
		return o.withOldest(ctx, "llvm-link", release, func(linker string) (err error) {
			cmd := tool.Command(ctx, linker, args...)
			cmd.Dir = dir
			linked.Text, err = tool.Output(cmd)
			return err
		})
	})
	if err != nil {
		return ir.Source{}, fmt.Errorf("cannot join the inputs into one module: %w", err)
	}
	return linked, nil
}

// withOldest calls use with the installed releases of an LLVM program, from the given one upwards,
// until one succeeds. LLVM reads what older releases wrote but not what newer ones did, so the
// oldest that accepts a text suits the most tools. A text does not say which release printed it.
func (o *Options) withOldest(ctx context.Context, name string, release int, use func(path string) error) error {
	programs, err := tool.FindFrom(ctx, name, release)
	if err != nil {
		return err
	}
	for _, program := range programs {
		err = use(program.Path)
		if err != nil {
			continue
		}
		if release > 0 && program.Release > release {
			o.warnOfNewerOutput(release, program.Release)
		}
		break
	}
	return err
}

func (o *Options) warnOfNewerOutput(input, output int) {
	o.Logger.Warn().Msgf("the input is from LLVM %d, but the output needs LLVM %d: is llvm-%[1]d installed?", input, output)
}

// clangRelease returns the newest major version of clang that a module names in its llvm.ident, or 0.
func clangRelease(text string) int {
	ident := regexp.MustCompile(`= !\{!"[^"\n]*[cf]lang version (\d{1,4})\.`)
	newest := 0
	for _, match := range ident.FindAllStringSubmatch(text, -1) {
		release, _ := strconv.Atoi(match[1]) // at most four digits
		newest = max(newest, release)
	}
	return newest
}
