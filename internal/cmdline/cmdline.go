// Package cmdline reads the command lines of compilers that follow GCC's conventions.
package cmdline

import (
	"slices"
	"strings"
)

// An Arg is one argument: an operand such as {"a.c"}, a flag such as {"-O2"} or {"-Iinclude"}, or a
// flag with its value in the next word, such as {"-I", "include"}.
type Arg []string

// Args is a command line, without the name of the program.
type Args []Arg

// Parse groups words into arguments. A flag at the end may lack its value: see [Arg.LacksValue].
func Parse(words []string) Args {
	var args Args
	for len(words) > 0 {
		length := 1
		if takesNextWord(words[0]) {
			length = min(2, len(words))
		}
		args = append(args, words[:length:length])
		words = words[length:]
	}
	return args
}

// IsOperand reports whether the argument names an input. "-" is standard input.
func (a Arg) IsOperand() bool { return a[0] == "-" || !strings.HasPrefix(a[0], "-") }

// LacksValue reports whether the argument is a flag whose value is missing.
func (a Arg) LacksValue() bool { return len(a) == 1 && takesNextWord(a[0]) }

// Matches reports whether the first word of the argument is one of the patterns.
// A pattern that ends in * stands for every word that starts with the rest of it.
func (a Arg) Matches(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			return strings.HasPrefix(a[0], prefix)
		}
		return a[0] == pattern
	})
}

// Value returns the value that the argument gives to one of the named flags.
// Of "-o x", "-ox", "--output x" and "--output=x" it is "x".
func (a Arg) Value(names ...string) (string, bool) {
	for _, name := range names {
		if a[0] == name && len(a) == 2 {
			return a[1], true
		}
		if strings.HasPrefix(name, "--") {
			name += "="
		}
		if value, ok := strings.CutPrefix(a[0], name); ok && len(a) == 1 && value != "" {
			return value, true
		}
	}
	return "", false
}

func (a Arg) String() string { return strings.Join(a, " ") }

// Has reports whether an argument matches one of the patterns.
func (args Args) Has(patterns ...string) bool { return len(args.Matching(patterns...)) > 0 }

// Matching returns the arguments that match one of the patterns.
func (args Args) Matching(patterns ...string) Args {
	return slices.DeleteFunc(slices.Clone(args), func(a Arg) bool { return !a.Matches(patterns...) })
}

// Last returns the value that the last of the named flags has, or "".
func (args Args) Last(names ...string) string {
	for _, a := range slices.Backward(args) {
		if value, ok := a.Value(names...); ok {
			return value
		}
	}
	return ""
}

// Output returns the file that -o names, or "".
func (args Args) Output() string { return args.Last("-o", "--output") }

// Words undoes [Parse].
func (args Args) Words() []string { return slices.Concat(args...) }

func takesNextWord(flag string) bool { return Arg{flag}.Matches(separateFlags...) }

// separateFlags are those whose value is the next word, in clang, its front end and GCC.
var separateFlags = []string{
	// The preprocessor.
	"-A", "-D", "-F", "-I", "-U", "-MF", "-MJ", "-MQ", "-MT", "-cxx-isystem", "-dependency-dot", "-dependency-file",
	"-idirafter", "-iframework", "-iframeworkwithsysroot", "-imacros", "-imultilib", "-include", "-include-pch",
	"-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after", "-ivfsoverlay", "-iwithprefix",
	"-iwithprefixbefore", "-iwithsysroot", "-stdlib++-isystem", "--assert", "--define-macro", "--imacros",
	"--include", "--include-directory", "--include-directory-after", "--include-prefix", "--include-with-prefix",
	"--include-with-prefix-after", "--include-with-prefix-before", "--no-system-header-prefix",
	"--system-header-prefix", "--undefine-macro", "--embed-dir",
	// The language and the target.
	"-x", "-G", "-arch", "-darwin-target-variant", "-meabi", "-mthread-model", "-target", "-target-abi", "-target-cpu",
	"-target-feature", "-triple", "-fconstexpr-depth", "-fconstexpr-steps", "-ftemplate-depth", "--language", "--std",
	"--stdlib", "--sysroot", "--param",
	// Files and programs.
	"-o", "-B", "-J", "-aux-info", "-ccc-gcc-name", "-ccc-install-dir", "-dumpbase", "-dumpbase-ext", "-dumpdir",
	"-fdebug-compilation-dir", "-fmodules-user-build-path", "-gcc-toolchain", "-gen-cdb-fragment-path",
	"-index-store-path", "-index-unit-output-path", "-load", "-module", "-module-dependency-dir", "-module-dir",
	"-resource-dir", "-serialize-diagnostics", "-specs", "-working-directory", "-wrapper", "--config", "--output",
	"--prefix", "--serialize-diagnostics", "--specs",
	// Words for other tools.
	"-Xanalyzer", "-Xarch_*", "-Xassembler", "-Xclang", "-Xclangas", "-Xcompiler", "-Xcuda-*", "-Xflang", "-Xlinker",
	"-Xoffload-linker*", "-Xopenmp-target*", "-Xpreprocessor", "-mllvm", "-mmlir", "--for-linker",
	// The linker.
	"-L", "-T", "-e", "-l", "-u", "-z", "-framework", "-install_name", "-rpath", "--force-link", "--library-directory",
}
