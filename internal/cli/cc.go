package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/driver"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// compilerCommand returns dsa cc or dsa c++.
func (a *app) compilerCommand(name string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " [FLAGS] CLANG-ARGUMENT...",
		Short: "Stand in for " + name + " in a build, and make programs that check their types",
		Long: `This command takes the arguments of clang. At a link it analyses the program, adds checks
for what it could not prove, and optimises as the build asked. The program prints each type
error on standard error when it happens. dsa analyze reads what the build made.

The flags below must come before clang's.`,
		Example: `  make CC="dsa cc" CXX="dsa c++" check
  CC="dsa cc" CXX="dsa c++" cmake -B build
  OMPI_CC="dsa cc --tracker=typeart" make CC=mpicc`,
		DisableFlagParsing: true,
		// The flags are not parsed yet, and a project's default flags are not for its compiler.
		PersistentPreRun: func(*cobra.Command, []string) {},
	}
	d := &driver.Driver{CXX: name == "c++"}
	p := &program{app: a, cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&p.input.Clang, "clang", "", "compile with `PROGRAM` (default: the newest clang)")
	flags.StringArrayVar(&p.models, "models", nil, "add the library models in `FILE`")
	flags.BoolVar(&d.MergeLibraries, "merge-libraries", false,
		"analyse large static libraries anew with each executable: slower links, faster programs")
	flags.BoolVar(&d.NoPrune, "no-prune", false, "track what was proved safe, too")
	flags.StringArrayVar(&d.Sinks, "sink", nil, "for TypeART, register what is passed to functions that match `GLOB`")
	tracker := choiceFlag(cmd, "tracker", "whose runtime to call", "dsa", "typeart")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if slices.Equal(args, []string{"--help"}) {
			return cmd.Help()
		}
		args, err := parseLeadingFlags(cmd, args)
		if err != nil {
			return usageError(cmd, err)
		}
		d.TypeART = *tracker == "typeart"
		if len(d.Sinks) > 0 && !d.TypeART {
			return usageError(cmd, errors.New("--sink needs --tracker typeart"))
		}
		if err := a.open(cmd, nil); err != nil {
			return err
		}
		if err := p.configure(d); err != nil {
			return err
		}
		return compilerStatus(d.Run(cmd.Context(), args))
	}
	return cmd
}

// parseLeadingFlags parses the flags of dsa at the start of args, and returns the rest.
// They are known by their long names, which clang does not have; its --config is its own.
func parseLeadingFlags(cmd *cobra.Command, args []string) ([]string, error) {
	flags := cmd.Flags()
	flags.AddFlagSet(cmd.InheritedFlags())
	count := 0
	for count < len(args) && strings.HasPrefix(args[count], "--") {
		name, _, hasValue := strings.Cut(args[count][2:], "=")
		flag := flags.Lookup(name)
		if flag == nil || name == "config" || name == "help" {
			break
		}
		count++
		if !hasValue && flag.NoOptDefVal == "" {
			count = min(count+1, len(args))
		}
	}
	return args[count:], flags.Parse(args[:count])
}

// configure gives a driver its compiler, its log and the options of the analysis.
func (p *program) configure(d *driver.Driver) (err error) {
	d.Logger = p.app.log
	d.Clang, err = tool.Choose(p.cmd.Context(), "clang", p.input.Clang)
	if err != nil {
		return err
	}
	d.Analysis, err = p.options()
	d.Analysis.Progress = nil // the terminal is the build's
	d.Settings = fmt.Sprint(d.NoPrune)
	for _, path := range p.models {
		d.Settings += " " + cache.Stamp(path)
	}
	return err
}

// compilerStatus gives a failed command the status that clang would have.
func compilerStatus(err error) error {
	const failed exitStatus = 1
	if _, interrupted := errors.AsType[*tool.Interruption](err); err == nil || interrupted {
		return err
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitStatus(exit.ExitCode()) // the program has said why
	}
	fmt.Fprintln(os.Stderr, message(err))
	return failed
}
