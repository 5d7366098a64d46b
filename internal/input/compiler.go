package input

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A compiler is the program that a database's command names. dsa never runs it, but its name
// says things that the flags do not.
type compiler struct {
	path string
	name string // the last element of path, without .exe
	cxx  bool   // it reads .c files as C++
}

// launchers run the compiler that follows them.
var launchers = []string{"buildcache", "ccache", "distcc", "dsa", "env", "icecc", "nice", "sccache", "time", "xcrun"}

var cxxName = regexp.MustCompile(`\+\+|cxx|icpc|icpx|CC$`)

func compilerOf(words []string) compiler {
	for _, word := range words {
		name := strings.TrimSuffix(filepath.Base(word), ".exe")
		if strings.HasPrefix(word, "-") {
			break
		}
		if !slices.Contains(launchers, name) && !strings.Contains(word, "=") {
			return compiler{path: word, name: name, cxx: languageOf(word) == precompiled && cxxName.MatchString(name)}
		}
	}
	return compiler{}
}

func (c compiler) isMicrosoft() bool {
	return strings.EqualFold(c.name, "cl") || strings.HasPrefix(c.name, "clang-cl")
}

// crossName matches the name of a cross compiler, such as arm-none-eabi-gcc-12, and takes its target.
var crossName = regexp.MustCompile(`^((?:aarch64|alpha|arm|avr|bpf|csky|hexagon|hppa|i[3-6]86|loongarch|m68k|mips|msp430|` +
	`powerpc|ppc|riscv|s390|sh4|sparc|thumb|wasm|x86_64|xtensa)\w*(?:-[\w.]+)*?)` +
	`-(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|gfortran)(?:-.*)?$`)

// flags returns what the name of the compiler implies for a file of the given language.
func (c compiler) flags(of language) []string {
	var flags []string
	if c.cxx && of == cFamily {
		flags = append(flags, "--driver-mode=g++")
	}
	match := crossName.FindStringSubmatch(c.name)
	if match == nil {
		return flags
	}
	target := match[1]
	flags = append(flags, "--target="+target)
	if strings.Contains(target, "-none-eabi") && !strings.HasPrefix(match[2], "clang") {
		flags = append(flags, "-fshort-enums") // GCC's default there, and not clang's
	}
	// A bare machine's C library lies beside its compiler. Clang finds that of Linux by itself.
	for _, dir := range []string{target, filepath.Join("lib", target)} {
		headers := filepath.Join(c.installation(), dir, "include")
		if !strings.Contains(target, "linux") && filepath.IsAbs(headers) && exists(headers) {
			flags = append(flags, "-idirafter", headers)
		}
	}
	return flags
}

// installation returns the directory above the compiler's, or "" if it is not installed.
func (c compiler) installation() string {
	path, err := exec.LookPath(c.path)
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(path))
}

// mpiWrappers are compilers that add MPI's headers, and print their command for -show.
var mpiWrappers = []string{
	"mpicc", "mpicxx", "mpic++", "mpiCC", "mpif77", "mpif90", "mpifort", "mpiicc", "mpiicpc", "mpiicx", "mpiicpx",
}

// flagsOfMPI returns the flags that an MPI wrapper would add.
func (r *commandReader) flagsOfMPI(ctx context.Context, c compiler) []string {
	name, _, _ := strings.Cut(c.name, ".") // Debian has mpicc.openmpi and mpicc.mpich
	if !slices.Contains(mpiWrappers, name) {
		return nil
	}
	if _, known := r.mpiFlags[c.path]; !known {
		r.mpiFlags[c.path] = c.findMPI(ctx, name)
	}
	return r.mpiFlags[c.path]
}

// findMPI looks for the headers beside the wrapper. Failing that it asks the wrapper of the same name
// on the user's own PATH, not the one that the database points to.
func (c compiler) findMPI(ctx context.Context, name string) []string {
	if headers := filepath.Join(c.installation(), "include"); filepath.IsAbs(headers) && exists(filepath.Join(headers, "mpi.h")) {
		return []string{"-I" + headers}
	}
	for _, wrapper := range []string{c.name, name, "mpicc"} {
		shown, err := tool.Output(tool.Command(ctx, wrapper, "-show"))
		if err != nil {
			continue
		}
		words, _ := shlex.Split(shown) // if it fails, clang says that mpi.h is missing
		return cmdline.Parse(words).Matching("-I*", "-D*", "-isystem*", "-pthread").Words()
	}
	return nil
}
