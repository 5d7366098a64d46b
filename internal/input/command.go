package input

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A command is what the command line of a database's entry means for dsa.
type command struct {
	language language
	flags    []string // with which clang or flang makes the same code
	output   string
}

// A commandReader translates the commands of one database.
//
// Any flag may change what code means, so each is passed on unless it is known to be harmless, or
// unsafe to run: a database can come with a project that the user does not trust.
type commandReader struct {
	log      zerolog.Logger
	warned   map[string]bool
	mpiFlags map[string][]string // by wrapper
}

func newCommandReader(log zerolog.Logger) *commandReader {
	return &commandReader{log: log, warned: map[string]bool{}, mpiFlags: map[string][]string{}}
}

// read returns the meaning of a command, with its response files expanded, that compiles file.
func (r *commandReader) read(ctx context.Context, file string, words []string) command {
	compiler := compilerOf(words)
	args := cmdline.Parse(words)
	if compiler.isMicrosoft() || args.Has("--driver-mode=cl") {
		args = r.fromMicrosoft(file, words)
	}
	if args.Has("--driver-mode=g++") {
		compiler.cxx = true
	}

	var kept cmdline.Args
	var frontEnd []string
	for _, arg := range args {
		switch {
		case arg.IsOperand(), arg.LacksValue():
		case arg.Matches("-Xclang", "-Xpreprocessor"):
			frontEnd = append(frontEnd, arg[1])
		case arg.Matches("-Xclang=*"):
			frontEnd = append(frontEnd, strings.TrimPrefix(arg[0], "-Xclang="))
		case arg.Matches("-Wp,*"):
			frontEnd = append(frontEnd, strings.Split(arg[0], ",")[1:]...)
		default:
			kept = append(kept, r.translate(arg)...)
		}
	}
	kept = append(kept, r.translateFrontEnd(frontEnd)...)
	if languageOf(file) != fortran {
		kept = withOptimisationMacros(kept, args)
	}

	c := command{language: languageInDatabase(file, kept.Last("-x")), output: args.Output()}
	if slices.Contains(frontEnd, "-emit-pch") {
		c.language = header
	}
	c.flags = slices.Concat(compiler.flags(c.language), kept.Words(), r.flagsOfMPI(ctx, compiler))
	for i, word := range c.flags {
		if strings.HasPrefix(word, "@") { // the value of a flag such as --include=@x is no response file
			c.flags[i] = tool.Operand(word)
		}
	}
	return c
}

// withOptimisationMacros adds to flags the macros that a command's -O defines, since code may test
// them. The C library would answer them with its fortified wrappers, which only hide the real calls.
func withOptimisationMacros(flags, command cmdline.Args) cmdline.Args {
	levels := command.Matching("-O*")
	if len(levels) == 0 || levels[len(levels)-1].Matches("-O0") {
		return flags
	}
	macros := cmdline.Args{{"-D__OPTIMIZE__"}}
	if levels[len(levels)-1].Matches("-Os", "-Oz") {
		macros = append(macros, cmdline.Arg{"-D__OPTIMIZE_SIZE__"})
	}
	return slices.Concat(macros, flags, cmdline.Args{{"-U_FORTIFY_SOURCE"}})
}

// languageInDatabase returns the language of a file. forced is the value of -x, if there is one.
func languageInDatabase(file, forced string) language {
	switch forced {
	case "c", "c++", "cpp-output", "c++-cpp-output":
		return cFamily
	case "c-header", "c++-header":
		return header
	case "assembler", "assembler-with-cpp", "cuda", "hip":
		return otherLanguage
	}
	switch {
	case languageOf(file) != precompiled:
		return languageOf(file)
	case isHeader(file):
		return header
	default:
		return otherLanguage
	}
}

func isHeader(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".h++"}, strings.ToLower(filepath.Ext(file)))
}

// translate returns what clang needs for one flag of a compiler's driver.
func (r *commandReader) translate(arg cmdline.Arg) cmdline.Args {
	if replacement, ok := equivalents[arg[0]]; ok {
		return cmdline.Parse(strings.Fields(replacement))
	}
	if header, ok := forcedHeader(arg); ok {
		// Clang's driver would take header.gch instead, which another compiler or other flags made.
		return forFrontEnd("-include", header)
	}
	if name, ok := arg.Value("-x", "--language"); ok {
		return r.translateLanguage(arg, name)
	}
	switch {
	case arg.Matches(unsafeFlags...):
		r.warn(arg, "could load code or write files")
		return nil
	case arg.Matches(harmlessFlags...), withoutNo(arg).Matches(harmlessFlags...):
		return nil
	}
	return cmdline.Args{arg}
}

// withoutNo turns -fno-x into -fx, and -mno-x into -mx.
func withoutNo(arg cmdline.Arg) cmdline.Arg {
	if arg.Matches("-fno-*", "-mno-*") {
		return cmdline.Arg{strings.Replace(arg[0], "no-", "", 1)}
	}
	return arg
}

// forcedHeader returns the header that -include names, or that -include-pch was made from.
func forcedHeader(arg cmdline.Arg) (string, bool) {
	if !arg.Matches("-include-pch") {
		return arg.Value("-include", "--include")
	}
	return withoutPrecompiledSuffix(arg[1]), true
}

// translateLanguage handles -x, which to Intel's compilers also names a processor.
func (r *commandReader) translateLanguage(arg cmdline.Arg, name string) cmdline.Args {
	if processor, ok := intelProcessors[strings.ToUpper(name)]; ok {
		return cmdline.Args{{"-march=" + processor}}
	}
	if len(arg) == 1 && name != strings.ToLower(name) { // no language has capitals
		r.warn(arg, "names a processor that dsa does not know")
		return nil
	}
	return cmdline.Args{{"-x", name}}
}

// translateFrontEnd returns what clang needs for words that go past the driver, as those of -Wp and
// -Xclang do. Many that the driver does not offer write files, so here the unknown ones are dropped.
func (r *commandReader) translateFrontEnd(words []string) cmdline.Args {
	var kept cmdline.Args
	args := cmdline.Parse(words)
	for i, arg := range args {
		mayHaveValue := i+1 < len(args) && args[i+1].IsOperand()
		switch {
		case arg.Matches("@*"):
			r.warn(arg, "is a response file for clang's front end")
		case arg.IsOperand(), arg.LacksValue(), arg.Matches("-emit-pch", "-disable-*"):
		case arg.Matches("-include-pch") && args.Has("-include"): // CMake names the header as well
		case arg.Matches("-D*", "-U*", "-I*", "-i*", "-std=*", "-undef", "-nostdinc*", "-fopenmp", "-M*", "-W*", "-O*"):
			kept = append(kept, r.translate(arg)...)
		case arg.Matches("-f*", "-m*", "-target-*") && !mayHaveValue:
			kept = append(kept, forFrontEnd(r.translate(arg).Words()...)...)
		default:
			r.warn(arg, "is for clang's front end, and could load code or write files")
		}
	}
	return kept
}

func forFrontEnd(words ...string) cmdline.Args {
	args := make(cmdline.Args, len(words))
	for i, word := range words {
		args[i] = cmdline.Arg{"-Xclang", word}
	}
	return args
}

// warn says once why a flag is dropped.
func (r *commandReader) warn(arg cmdline.Arg, reason string) {
	if !r.warned[arg.String()] {
		r.log.Warn().Stringer("flag", arg).Msg("this flag of the database " + reason + ": the code is analysed without it")
	}
	r.warned[arg.String()] = true
}
