package input

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// microsoftValueFlags are the flags of cl and clang-cl that take a value, in the same word or the
// next, with their equivalents.
var microsoftValueFlags = [][2]string{
	{"D", "-D"},
	{"U", "-U"},
	{"I", "-I"},
	{"FI", "-include"},
	{"external:I", "-isystem"},
	{"imsvc", "-isystem"},
	{"Xclang", "-Xclang"},
}

// microsoftWordFlags are the flags without a value that bear on the code.
var microsoftWordFlags = map[string]string{
	"TC": "-xc", "TP": "-xc++", "J": "-funsigned-char", "GR": "-frtti", "GR-": "-fno-rtti", "X": "-nostdlibinc",
	"Zp": "-fpack-struct=1", "Zp1": "-fpack-struct=1", "Zp2": "-fpack-struct=2", "Zp4": "-fpack-struct=4",
	"Zp8": "-fpack-struct=8", "Zp16": "-fpack-struct=16", "openmp": "-fopenmp", "openmp:llvm": "-fopenmp",
	"arch:AVX": "-mavx", "arch:AVX2": "-march=haswell", "arch:AVX512": "-march=skylake-avx512",
	"MD": "-D_MT -D_DLL", "MDd": "-D_MT -D_DLL -D_DEBUG", "MT": "-D_MT", "MTd": "-D_MT -D_DEBUG",
	"std:c++latest": "-std=c++2b", "std:clatest": "-std=c2x",
}

// microsoftHarmless choose outputs, warnings, optimisation and debug info.
var microsoftHarmless = []string{
	"c", "nologo", "bigobj", "diagnostics*", "errorReport*", "external:*", "permissive*", "showIncludes*", "utf-8", "sdl*",
	"EH*", "F*", "Gd", "GF", "GL*", "Gm*", "GS*", "Gw*", "Gy*", "guard*", "JMC*", "MP*", "O*", "RTC*", "W*", "w*", "Y*",
	"Z7", "Zi", "ZI", "Zc:inline", "Zc:forScope", "Zc:wchar_t", "Zc:__cplusplus", "Zc:preprocessor", "fp:precise",
}

// fromMicrosoft rewrites a command of cl or clang-cl that compiles file in GCC's conventions.
// Flags start with / or -, and an operand may start with / too.
func (r *commandReader) fromMicrosoft(file string, words []string) cmdline.Args {
	translated := []string{"--target=x86_64-pc-windows-msvc"}
	compiler := compilerOf(words)
	words = words[slices.Index(words, compiler.path)+1:]
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		isFlag := strings.HasPrefix(word, "/") || strings.HasPrefix(word, "-")
		if !isFlag || filepath.Base(word) == filepath.Base(file) && !strings.Contains(word, "=") {
			continue
		}
		name := word[1:]
		if name == "link" {
			break
		}
		equivalent, value, hasValue := cutMicrosoftValue(name)
		switch {
		case hasValue && value == "" && len(words) > 0:
			translated = append(translated, equivalent, words[0])
			words = words[1:]
		case hasValue:
			translated = append(translated, equivalent, value)
		default:
			translated = append(translated, r.fromMicrosoftWord(word)...)
		}
	}
	return cmdline.Parse(translated)
}

func cutMicrosoftValue(name string) (equivalent, value string, ok bool) {
	for _, pair := range microsoftValueFlags {
		if value, ok := strings.CutPrefix(name, pair[0]); ok {
			return pair[1], value, true
		}
	}
	return "", "", false
}

func (r *commandReader) fromMicrosoftWord(word string) []string {
	name := word[1:]
	if equivalent, ok := microsoftWordFlags[name]; ok {
		return strings.Fields(equivalent)
	}
	if standard, ok := strings.CutPrefix(name, "std:"); ok {
		return []string{"-std=" + standard}
	}
	if flag, ok := strings.CutPrefix(name, "clang:"); ok {
		return []string{flag}
	}
	if output, ok := strings.CutPrefix(name, "Fo"); ok {
		return []string{"-o", strings.TrimPrefix(output, ":")}
	}
	switch {
	case cmdline.Arg{name}.Matches(microsoftHarmless...):
		return nil
	case strings.HasPrefix(word, "-"): // clang-cl takes many of clang's own flags
		return []string{word}
	}
	r.warn(cmdline.Arg{word}, "has no equivalent that dsa knows")
	return nil
}
