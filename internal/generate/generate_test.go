package generate_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/generate"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

var (
	first    = flag.Uint64("seed", 1, "the seed of the first program")
	programs = flag.Uint64("programs", 10, "how many programs to test")
	binary   = flag.String("dsa", "", "test the dsa program at this absolute `PATH`, not one built from this tree")
	compiler = flag.String("clang", "clang", "compile with this `PROGRAM`")
	cflags   = flag.String("cflags", "", "pass these `FLAGS` to clang too, such as -stdlib=libc++")
	keep     = flag.String("keep", "", "write each failing program, reduced, to this `DIRECTORY`")
	findings = flag.Bool("findings", false, "also fail on a default finding in a program without a pun")
	static   = flag.Bool("static", false, "check only the markers and run nothing, which is several times faster")
)

var builds = [][]string{{"-O0", "-g"}, {"-O2"}, {"-O2", "-g"}}

func TestSeedDecidesTheProgram(t *testing.T) {
	for seed := range uint64(200) {
		source := generate.New(seed).Source()
		if generate.New(seed).Source() != source {
			t.Errorf("seed %d gives two programs", seed)
		}
		if generate.New(seed+1).Source() == source {
			t.Errorf("seed %d gives the program of the next seed", seed)
		}
	}
}

func TestEveryIdiomIsWritten(t *testing.T) {
	missing := generate.Idioms()
	for seed := range uint64(100) {
		missing = slices.DeleteFunc(missing, generate.New(seed).Uses)
	}
	if len(missing) > 0 {
		t.Errorf("no program uses %v", missing)
	}
}

// TestNoWrongClaim holds the analysis against the markers of each program, and against its run.
func TestNoWrongClaim(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are written for Linux on x86-64")
	}
	j := newJudge(t)
	for seed := *first; seed < *first+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			program := generate.New(seed)
			for i, build := range builds {
				j := j
				j.prunes = uint64(i) == seed%uint64(len(builds)) // that is slow, so the builds take turns
				if fault := j.fault(t, program, build); fault != "" {
					j.report(t, seed, program, build, fault)
					return
				}
			}
		})
	}
}

// A judge has the paths of what it takes to test a program.
type judge struct {
	dsa     string
	clang   string
	markers string // an object file that defines them
	typeART string // one with a stand-in for TypeART's runtime

	prunes bool // whether to test pruning too
}

func newJudge(t *testing.T) judge {
	t.Helper()
	dir := t.TempDir()
	j := judge{
		dsa:     *binary,
		clang:   testenv.Tool(t, *compiler),
		markers: filepath.Join(dir, "markers.o"),
		typeART: filepath.Join(dir, "typeart.o"),
	}
	testenv.Run(t, j.clang, "-c", "-o", j.markers, "testdata/markers.c")
	testenv.Run(t, j.clang, "-w", "-c", "-o", j.typeART, "../../passes/prune/testdata/runtime/typeart.c")
	if j.dsa == "" {
		j.dsa = filepath.Join(dir, "dsa")
		testenv.Run(t, "go", "build", "-o", j.dsa, "../../cmd/dsa")
	}
	return j
}

// fault says what is wrong with dsa's claims about a build of a program, if anything.
func (j judge) fault(t *testing.T, program generate.Program, build []string) string {
	t.Helper()
	source := testenv.Write(t, "program"+program.Extension(), program.Source())
	flags := slices.Concat(build, strings.Fields(*cflags))
	if program.CXX {
		flags = append(flags, "-std=c++17")
	}
	module := testenv.Write(t, "program.ll", testenv.Compile(t, j.clang, source, flags...))

	if fault := j.runDSA(t, "check", module); fault != "" {
		return fault
	}
	run := []string{module, "--verify", "--clang", j.clang, "--ldflags", j.markers + " " + *cflags}
	if *findings && !program.Uses(generate.Pun) {
		if fault := j.runDSA(t, "analyze", module, "--fail-on", "unsafe"); fault != "" {
			return fault
		}
		run = append(run, "--fail-on", "unsafe")
	}
	if *static {
		return ""
	}
	fault := j.runDSA(t, "run", run...)
	if fault != "" || !j.prunes {
		return fault
	}
	return j.pruningFault(t, module)
}

// runDSA returns what a command printed if it failed.
func (j judge) runDSA(t *testing.T, command string, args ...string) string {
	args = slices.Concat([]string{command, "--whole-program"}, args)
	output, err := exec.CommandContext(t.Context(), j.dsa, args...).CombinedOutput()
	if err != nil {
		return fmt.Sprintf("dsa %s: %v\n%s", command, err, output)
	}
	return ""
}

// pruningFault runs a module with the registrations that pruning keeps. Each look-up must find its object.
func (j judge) pruningFault(t *testing.T, module string) string {
	t.Helper()
	dir := t.TempDir()
	tracked, program := filepath.Join(dir, "tracked.ll"), filepath.Join(dir, "program")
	if fault := j.runDSA(t, "instrument", module, "--tracker", "typeart", "-o", tracked); fault != "" {
		return fault
	}
	link := []string{"--driver-mode=g++", "-w", "-o", program, tracked, j.markers, j.typeART}
	testenv.Run(t, j.clang, slices.Concat(link, strings.Fields(*cflags))...)
	if answers := testenv.Run(t, program); strings.Contains(answers, "unknown") {
		return "pruning removed a registration that a look-up needs:\n" + answers
	}
	return ""
}

// report fails the test with the first scenario that shows a fault alone, or else the whole program.
func (j judge) report(t *testing.T, seed uint64, program generate.Program, build []string, fault string) {
	t.Helper()
	for i := range program.Scenarios {
		if alone := j.fault(t, program.Only(i), build); alone != "" {
			program = program.Only(i)
			fault = alone
			break
		}
	}
	text := fmt.Sprintf("%s\n/* With %s, %s*/\n", program.Source(), strings.Join(build, " "), fault)
	if *keep == "" {
		t.Error(text)
		return
	}
	path := filepath.Join(*keep, fmt.Sprint(seed, program.Extension()))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Errorf("see %s", path)
}
