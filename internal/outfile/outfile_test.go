//go:build unix

package outfile_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantAlone checks that the file holds want and that nothing else is in its directory.
func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("file holds %.20q (%v), want %q", got, err, want)
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("directory holds %v (%v), want one file", entries, err)
	}
}

func TestReplaceKeepsModeAndLinks(t *testing.T) {
	path := testenv.Write(t, "out", "old")
	must(t, os.Chmod(path, 0o751))
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, outfile.Write(link, text("new")))
	wantAlone(t, path, "new")
	wantAlone(t, link, "new")
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o751 {
		t.Errorf("mode is %v", info.Mode())
	}
}

func TestDanglingLinkMakesItsTarget(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	must(t, os.Symlink("sub/out", filepath.Join(dir, "link")))
	must(t, outfile.Write(filepath.Join(dir, "link"), text("new")))
	wantAlone(t, filepath.Join(dir, "sub/out"), "new")
}

func TestBadPaths(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink("loop", filepath.Join(dir, "loop")))
	for _, path := range []string{dir, dir + "/missing/out", dir + "/loop", ""} {
		if err := outfile.Write(path, text("new")); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("writing %q: %v", path, err)
		}
	}
}

func TestFailureKeepsOldContents(t *testing.T) {
	path := testenv.Write(t, "out", "old")
	err := outfile.Write(path, func(w io.Writer) error {
		return errors.Join(text(strings.Repeat("x", 1<<20))(w), fs.ErrInvalid)
	})
	if !errors.Is(err, fs.ErrInvalid) {
		t.Errorf("got %v", err)
	}
	wantAlone(t, path, "old")
}

func TestPipeIsWrittenInPlace(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	must(t, outfile.Write(fmt.Sprint("/dev/fd/", w.Fd()), text("new")))
	must(t, w.Close())
	if got, _ := io.ReadAll(r); string(got) != "new" {
		t.Errorf("the pipe carried %q", got)
	}
}

// TestMain runs as a child process that is short of disk or is interrupted, when asked to.
func TestMain(m *testing.M) {
	path := os.Getenv("OUTFILE_PATH")
	if path == "" {
		os.Exit(m.Run())
	}
	if os.Getenv("OUTFILE_FULL") != "" {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: 4096}); err != nil {
			panic(err)
		}
	}
	fmt.Println(outfile.Write(path, func(w io.Writer) error {
		if err := text(strings.Repeat("x", 1<<20))(w); err != nil {
			return err
		}
		fmt.Println("half done")
		_, err := io.ReadAll(os.Stdin)
		return err
	}))
}

func child(t *testing.T, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

func TestFullDiskKeepsOldContents(t *testing.T) {
	path := testenv.Write(t, "out", "old")
	out, err := child(t, "OUTFILE_PATH="+path, "OUTFILE_FULL=1").Output()
	if want := "cannot write " + path + ": file too large\n"; string(out) != want {
		t.Errorf("got %q (%v), want %q", out, err, want)
	}
	wantAlone(t, path, "old")
}

func TestInterruptKeepsOldContents(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGQUIT} { // a shell may have the others ignored
		path := testenv.Write(t, "out", "old")
		cmd := child(t, "OUTFILE_PATH="+path)
		_, err := cmd.StdinPipe()
		must(t, err)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		must(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("%v: child ended with %v", signal, err)
		}
		wantAlone(t, path, "old")
	}
}
