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
	programs = flag.Uint64("programs", 0, "how many programs to test")
	binary   = flag.String("dsa", "", "test the dsa program at this absolute `PATH`, not one built from this tree")
	compiler = flag.String("clang", "clang", "compile with this `PROGRAM`")
	keep     = flag.String("keep", "", "write each failing program, reduced, to this `DIRECTORY`")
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
		for _, scenario := range generate.New(seed).Scenarios {
			missing = slices.DeleteFunc(missing, func(idiom generate.Idiom) bool {
				return slices.Contains(scenario.Idioms, idiom)
			})
		}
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
			for _, build := range builds {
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
}

func newJudge(t *testing.T) judge {
	t.Helper()
	j := judge{dsa: *binary, clang: testenv.Tool(t, *compiler), markers: filepath.Join(t.TempDir(), "markers.o")}
	testenv.Run(t, j.clang, "-c", "-o", j.markers, filepath.Join("testdata", "markers.c"))
	if j.dsa == "" {
		j.dsa = filepath.Join(t.TempDir(), "dsa")
		testenv.Run(t, "go", "build", "-o", j.dsa, "../../cmd/dsa")
	}
	return j
}

// fault returns what dsa printed if one of its claims about a build of a program is wrong.
func (j judge) fault(t *testing.T, program generate.Program, build []string) string {
	t.Helper()
	source := testenv.Write(t, "program"+program.Extension(), program.Source())
	if program.CXX {
		build = slices.Concat(build, []string{"-std=c++17"})
	}
	module := testenv.Write(t, "program.ll", testenv.Compile(t, j.clang, source, build...))

	commands := [][]string{{"check"}}
	if !*static {
		commands = append(commands, []string{"run", "--verify", "--clang", j.clang, "--ldflags", j.markers})
	}
	for _, command := range commands {
		args := slices.Concat(command, []string{"--whole-program", module})
		output, err := exec.CommandContext(t.Context(), j.dsa, args...).CombinedOutput()
		if err != nil {
			return fmt.Sprintf("dsa %s: %v\n%s", command[0], err, output)
		}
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
