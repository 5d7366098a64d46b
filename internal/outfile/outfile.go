// Package outfile writes output files so that an interrupt, a full disk or a failure leaves the
// old contents whole and no temporary file behind.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Write gives fill a buffered writer for the file at path; "-" is standard output. A regular file
// is replaced only when fill succeeds, and keeps its permissions and the symbolic links to it.
// A pipe, a device or an open descriptor is written in place.
func Write(path string, fill func(io.Writer) error) error {
	if path == "-" {
		return stream(os.Stdout, fill)
	}
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, nil, fill)
	}
	if err != nil {
		return failure(path, err)
	}
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := f.Stat(); err == nil && os.SameFile(info, old) {
			return stream(f, fill)
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) // also refuses a read-only file
	if err != nil {
		return failure(path, err)
	}
	if !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
		return errors.Join(stream(f, fill), f.Close())
	}
	if err := f.Close(); err != nil {
		return failure(path, err)
	}
	return replace(path, old, fill)
}

func stream(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// replace fills a temporary file beside the target of path, then renames it. old is nil for a new file.
func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	target := followLinks(path)
	dir, _ := filepath.Split(target)
	name := dir + ".dsa-" + strconv.FormatUint(rand.Uint64(), 36)

	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, Interrupts()...)
	defer close(interrupts)
	defer signal.Stop(interrupts)
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return failure(path, err)
	}
	defer discard(name)
	go exitOn(interrupts, name)

	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	err = stream(f, fill)
	closeErr := f.Close()
	if err == nil {
		err = closeErr
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Path == name {
		return failure(path, cause)
	}
	if err != nil {
		return err
	}
	if err := os.Rename(name, target); err != nil {
		return failure(path, err)
	}
	return nil
}

// followLinks returns the file that path leads to, which need not exist. The caller has ruled out
// a loop. Paths are not cleaned, since ".." after a linked directory is not its textual parent.
func followLinks(path string) string {
	link, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(link) {
		dir, _ := filepath.Split(path)
		link = dir + link
	}
	return followLinks(link)
}

// Interrupts returns the signals that would end the process.
func Interrupts() []os.Signal {
	// A shell or nohup may have dsa ignore these two. The Go runtime handles the others regardless.
	ignorable := []os.Signal{syscall.SIGINT, syscall.SIGHUP}
	return append(slices.DeleteFunc(ignorable, signal.Ignored), syscall.SIGTERM, syscall.SIGQUIT)
}

// exitOn removes the temporary file and exits, with a shell's status for the signal, if one arrives.
func exitOn(interrupts <-chan os.Signal, temporary string) {
	if s, ok := (<-interrupts).(syscall.Signal); ok {
		discard(temporary)
		os.Exit(128 + int(s))
	}
}

func discard(temporary string) { _ = os.Remove(temporary) } // it is gone after a successful rename

// failure names the file that the user asked for, rather than the temporary one.
func failure(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
