package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dsa": main}) }

// TestScript runs testdata/script/*.txtar. $ROOT is the top of the repository, and besides
// testscript's commands there are:
//
//	need PROGRAM...          skip if one is missing; else llvm-as sets $LLVM_AS, clang++ $CLANGXX
//	status N PROGRAM ARG...  like exec, for a program that must exit with status N
func TestScript(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	sharedCache := t.TempDir() // so that the runtime is compiled once, and the user's cache stays as it is
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("DSA_CACHE", sharedCache)
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "status": status},
	})
}

type testKey struct{}

func need(ts *testscript.TestScript, _ bool, names []string) {
	t, _ := ts.Value(testKey{}).(testscript.T)
	for _, name := range names {
		variable := strings.NewReplacer("-", "_", "+", "X").Replace(strings.ToUpper(name))
		ts.Setenv(variable, testenv.Tool(t, name))
	}
}

func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
