package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dsa-analysis/dsa/internal/project"
)

// addConfigFlag adds --config to the flags of all commands.
func addConfigFlag(flags *pflag.FlagSet) {
	flags.String("config", "", "take default flags from `FILE`, or from none for 'none' (default: the nearest dsa.yaml)")
}

// applyConfig gives the flags of a command the defaults that the project's dsa.yaml has for them.
// They do not count as changed, so that the extension of -o still beats a default format.
func applyConfig(cmd *cobra.Command, args []string) error {
	// A broken file must not stand in the way of help or completion, which read no program.
	if cmd.Flags().Lookup("cflags") == nil {
		return nil
	}
	path, err := configPath(cmd)
	if path == "" || err != nil {
		return err
	}
	file, err := project.Read(path)
	if err != nil {
		return err
	}
	for _, setting := range file.For(cmd.Name()) {
		if setting.Flag == "compile-commands" || setting.Flag == "program" {
			if namesInputs(cmd, args) {
				continue // the user asks about other files than the project's program
			}
		}
		if err := applySetting(cmd, setting); err != nil {
			return fmt.Errorf("%s: %s: %w", setting.Where, setting.Flag, err)
		}
	}
	return nil
}

// configPath returns the path of the project's file, or "" if there is none.
func configPath(cmd *cobra.Command) (string, error) {
	flag := cmd.Flags().Lookup("config")
	switch {
	case flag == nil || !flag.Changed:
		return project.Find()
	case flag.Value.String() == "none":
		return "", nil
	default:
		return flag.Value.String(), nil
	}
}

// namesInputs reports whether the command line has input files, and no database that they add to.
func namesInputs(cmd *cobra.Command, args []string) bool {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && cmd.Name() == "run" {
		args = args[:dash] // the rest is for the program
	}
	return len(args) > 0 && !cmd.Flags().Changed("compile-commands")
}

// applySetting sets one flag. The command line replaces a single value, and adds to a list.
func applySetting(cmd *cobra.Command, setting project.Setting) error {
	flag := cmd.Flags().Lookup(setting.Flag)
	if flag == nil && setting.Command != "" {
		return fmt.Errorf("%s has no such flag", cmd.CommandPath())
	}
	if flag == nil {
		return nil
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.Replace(slices.Concat(setting.Values, list.GetSlice()))
	}
	if flag.Changed || overruledMode(cmd, setting.Flag) {
		return nil
	}
	return flag.Value.Set(setting.Values[0])
}

// overruledMode reports whether the command line has the opposite of a flag.
func overruledMode(cmd *cobra.Command, name string) bool {
	opposites := map[string]string{"open": "whole-program", "whole-program": "open"}
	return cmd.Flags().Changed(opposites[name])
}
