package input

// The tables of flags for [commandReader]. A pattern that ends in * is a prefix.

// harmlessFlags do not bear on what the code means, and are dropped without a word.
// -fX also stands for -fno-X, and -mX for -mno-X.
var harmlessFlags = []string{
	// What to make, and where. dsa chooses that.
	"--", "-c", "-E", "-S", "-M*", "-o*", "-J*", "-###", "-cc1*", "-emit-*", "-fsyntax-only", "-module", "-module-dir*",
	"-pipe", "-v", "--analyze*", "--assemble", "--compile", "--dependencies", "--driver-mode=*", "--output*",
	"--precompile", "--preprocess", "--user-dependencies", "--verbose", "--write-*", "--version", "--help*", "-help",
	"-print-*", "--print-*", "-fpreprocessed",
	// Files beside the object.
	"-aux-info", "-dependency-*", "-dump*", "-fcallgraph-info*", "-fcrash-diagnostics*", "-fdep*", "-fdump-*",
	"-fmodule-output*", "-fmodules-cache-path*", "-fopt-info*", "-foptimization-record*", "-fproc-stat-report*",
	"-fsave-*", "-fstack-usage*", "-fthin*", "-ftime-*", "-fcodegen-data-*", "-gen-*", "-index-*", "-save-*", "-serialize-diag*",
	"--save-*", "--serialize-diag*", "-module-dependency-dir", "-fpch-*", "-fmemory-profile*", "-fsymbol-graph*",
	// Warnings and messages.
	"-W*", "-w", "-R*", "-Q*", "-H", "-diag-*", "-fanalyzer*", "-fansi-escape-codes", "-fcaret-diagnostics*",
	"-fcolor-diagnostics", "-fdiagnostics-*", "-ferror-limit*", "-fmax-errors*", "-fmessage-length*", "-pedantic*",
	"-ftrack-macro-expansion*", "--all-warnings", "--extra-warnings", "--pedantic*", "--warn-*", "--no-warnings",
	// Debug info, and the names of files in it: reports need the real ones.
	"-g*", "--debug*", "-fcanon-prefix-map", "-fcoverage-*", "-fdebug-*", "-feliminate-unused-debug-*",
	"-ffile-compilation-dir*", "-ffile-prefix-map*", "-flimit-debug-info", "-frecord-*", "-fstandalone-debug",
	"-fvar-tracking*",
	// Optimisation.
	"-O*", "--optimize*", "--param*", "-ax*", "-ip", "-ipo*", "-qopt-*", "-mtune=*", "-mllvm*", "-mmlir", "-fauto-profile*",
	"-fbranch-probabilities", "-fcode-hoisting", "-fconserve-stack", "-fcrossjumping", "-fdevirtualize*",
	"-fexpensive-optimizations", "-ffat-lto-objects", "-fgcse*", "-fgraphite*", "-finline-*", "-fipa-*", "-fira-*",
	"-fisolate-*", "-flifetime-dse*", "-floop-*", "-flto*", "-fpartial-inlining", "-fpeel-loops", "-fpredictive-commoning",
	"-fprefetch-loop-arrays", "-frename-registers", "-freorder-*", "-fsched*", "-fsplit-*", "-fstrict-volatile-bitfields",
	"-ftoplevel-reorder", "-ftracer", "-ftree-*", "-funswitch-loops", "-fuse-linker-plugin", "-fvect-cost-model*",
	"-fvirtual-function-elimination", "-fweb", "-fwhole-program*", "-fallow-store-data-races",
	// Checks and counters that the compiler would add to the code.
	"-p", "-pg", "--coverage", "-coverage", "-fcs-profile*", "-fharden*", "-finstrument-*", "-fprofile*", "-fsanitize*",
	"-ftest-coverage", "-ftrivial-auto-var-init*", "-fxray-*", "-mfentry", "-mfunction-return*", "-mindirect-branch*",
	"-mpreferred-stack-boundary*", "-mrecord-mcount", "-fbacktrace", "-fcheck=*", "-fbounds-check", "-ffpe-trap=*",
	// The assembler and the linker.
	"-L*", "-l*", "-T*", "-e", "-u", "-z", "-s", "-fuse-ld=*", "-no-pie", "-pie", "-rdynamic",
	"-shared*", "-static-*", "-fintegrated-*", "-integrated-as", "-no-integrated-*", "--for-linker*", "--ld-path=*",
}

// unsafeFlags could make clang run a program, load one, or take more flags that dsa has not seen.
// They may change the code, so they are dropped with a warning.
var unsafeFlags = []string{
	"-B*", "-X*", "-ccc-*", "-fpass-plugin*", "-fplugin*", "-fuse-cuid*", "-fopenmp-targets*", "-foffload*", "-fsycl*", "-load",
	"-specs*", "-wrapper", "--config*", "--offload*", "--cuda*", "--hip*", "--prefix*", "--specs*", "--*-tool=*",
}

// equivalents are clang's flags for those of other compilers, and for those that it would ignore.
// They come before the tables above.
var equivalents = map[string]string{
	"-Ofast":           "-ffast-math",
	"-fiopenmp":        "-fopenmp",
	"-fopenmp=libgomp": "-fopenmp", // for GNU's library clang would ignore the pragmas
	"-mp":              "-fopenmp",
	"-openmp":          "-fopenmp",
	"-qopenmp":         "-fopenmp",
	"-qopenmp-simd":    "-fopenmp-simd",
	"-qsmp=omp":        "-fopenmp",
	"-Xlinker":         "",
	"-Xassembler":      "",
	"-Xanalyzer":       "",
	"-i8":              "-fdefault-integer-8",
	"-r8":              "-fdefault-real-8",
}

// intelProcessors are the values of -march for those of Intel's -x.
var intelProcessors = map[string]string{
	"HOST":           "native",
	"SSE2":           "x86-64",
	"SSE3":           "nocona",
	"SSSE3":          "core2",
	"SSE4.1":         "penryn",
	"SSE4.2":         "nehalem",
	"AVX":            "sandybridge",
	"CORE-AVX-I":     "ivybridge",
	"CORE-AVX2":      "haswell",
	"COMMON-AVX512":  "skylake-avx512",
	"CORE-AVX512":    "skylake-avx512",
	"SKYLAKE-AVX512": "skylake-avx512",
	"ICELAKE-SERVER": "icelake-server",
	"SAPPHIRERAPIDS": "sapphirerapids",
}
