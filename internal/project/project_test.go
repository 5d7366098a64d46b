package project_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/dsa-analysis/dsa/internal/project"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

// flagsFor returns what a file with the given text sets for a command, and the file's directory.
func flagsFor(t *testing.T, command, text string) (map[string][]string, string) {
	t.Helper()
	path := testenv.Write(t, "dsa.yaml", text)
	file, err := project.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	flags := map[string][]string{}
	for _, setting := range file.For(command) {
		flags[setting.Flag] = setting.Values
	}
	return flags, filepath.Dir(path)
}

func TestSpellingsOfOneFile(t *testing.T) {
	want := map[string][]string{"whole-program": {"true"}, "ignore": {"vendor"}}
	for _, text := range []string{
		"whole-program: true\nignore: [vendor]\n",
		"\ufeff# ours\r\n\r\nwhole-program: yes  \r\nignore:\r\n    - vendor\r\n    -\r\n",
		"---\nWhole_Program: True\n--ignore: vendor\nbaseline:\n",
		"analyze:\n  whole-program: on\n  ignore: vendor\nignore: other\n",
		`{"whole-program": true, "ignore": ["vendor"]}`,
	} {
		if got, _ := flagsFor(t, "analyze", text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q sets %v", text, got)
		}
	}
	if got, _ := flagsFor(t, "analyze", "# nothing yet\n"); len(got) != 0 {
		t.Errorf("an empty file sets %v", got)
	}
}

func TestTopLevelSparesOtherCommands(t *testing.T) {
	const text = "whole-program: true\nformat: sarif\nthreads: 2\n"
	if got, _ := flagsFor(t, "prune", text); !reflect.DeepEqual(got, map[string][]string{"threads": {"2"}}) {
		t.Errorf("prune gets %v", got)
	}
	if got, _ := flagsFor(t, "explain", text); got["format"] != nil || got["whole-program"] == nil {
		t.Errorf("explain gets %v", got)
	}
}

func TestPathsCountFromTheFile(t *testing.T) {
	got, dir := flagsFor(t, "analyze", "baseline: known.json\ncflags: [-I, include, -Wall -DNAME=\"it's one\"]\n")
	if want := filepath.Join(dir, "known.json"); got["baseline"][0] != want {
		t.Errorf("the baseline is %q, want %q", got["baseline"], want)
	}
	words, err := shlex.Split(strings.Join(got["cflags"], " "))
	want := []string{"-I", filepath.Join(dir, "include"), "-Wall", "-D", "NAME=it's one"}
	if err != nil || !reflect.DeepEqual(words, want) {
		t.Errorf("cflags are %q (%v), want %q", words, err, want)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"clang: ./mine":              "1:1: clang cannot be set here",
		"run:\n  ldflags: ./mine.so": "2:3: ldflags cannot be set here",
		"LLVM_DIS: ./mine":           "llvm-dis cannot be set here",
		"output: notes.txt":          "a file to overwrite",
		"fail-no: unsafe":            "did you mean fail-on?",
		"analyse:\n  all: true":      "did you mean analyze?",
		"colour: red":                "these are: all, baseline",
		"all: true\nall: false":      "2:1: all is set twice",
		"all: perhaps":               "1:6: all: expected true or false",
		"baseline: [a, b]":           "expected one value",
		"ignore: {a: b}":             "expected a value or a list",
		"ignore: *.c":                "in quotes",
		"ignore:\n\t- a":             "no tabs",
		"# a\u00a0b\nall:\u00a0true": "line 2 has a no-break space",
		"all:true":                   "a space after the colon",
		"run: &a\n  run: *a":         "is not a flag",
	} {
		_, err := project.Read(testenv.Write(t, "dsa.yaml", text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want one with %q", text, err, want)
		}
	}
}

func TestCompilerFlagsRunAndLoadNothing(t *testing.T) {
	for _, flags := range []string{
		"-fplugin=./mine.so", "-fpass-plugin=./mine.so", "-Xclang -load", "-B.", "--config=./mine", "@mine",
		"-Wl,-plugin,mine.so", "-Wp,-load,mine.so", "-Wa,-x", "-fuse-ld=./mine", "--ld-path=mine", "-mllvm -load=mine.so",
		"-I@mine", "-I @mine", "-D@mine", "-D -fplugin=mine.so", "-I", "--sysroot=.", "--gcc-toolchain=.",
		"-fopenmp=mine", "-o notes.txt", "-MF notes.txt", "mine.c", "-lmine", "-include-pch mine.pch", "-march=@mine",
	} {
		if _, err := project.Read(testenv.Write(t, "dsa.yaml", "cflags: '-DOK "+flags+"'")); err == nil {
			t.Errorf("%s is accepted", flags)
		}
	}
}

func TestFindStaysInTheCheckout(t *testing.T) {
	outside := filepath.Dir(testenv.Write(t, "dsa.yaml", ""))
	top := filepath.Join(outside, "top")
	deep := filepath.Join(top, "src", "deep")
	expect := func(want string, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Chdir(deep)
		if got, err := project.Find(); got != want || err != nil {
			t.Errorf("Find = %q, %v; want %q", got, err, want)
		}
	}
	expect("", os.MkdirAll(deep, 0o700))
	expect("", os.Mkdir(filepath.Join(top, ".git"), 0o700))
	expect("../../dsa.yaml", os.WriteFile(filepath.Join(top, "dsa.yaml"), nil, 0o600))
	expect("dsa.yml", os.WriteFile(filepath.Join(deep, "dsa.yml"), nil, 0o600))
}
