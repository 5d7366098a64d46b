package bitcode

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n" // its members are the paths of files, without their contents
	memberHeaderSize = 60
)

var errDamagedArchive = errors.New("the archive is cut short or damaged")

// A Member is a file in a static archive.
type Member struct {
	Name string
	Data []byte
}

// IsArchive reports whether data starts as a static archive does.
func IsArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte(archiveMagic)) || bytes.HasPrefix(data, []byte(thinArchiveMagic))
}

// Members returns the files in an archive of GNU's or BSD's format. The path of the archive says
// where those of a thin one lie.
func Members(path string, data []byte) ([]Member, error) {
	if !IsArchive(data) {
		return nil, errDamagedArchive
	}
	r := archiveReader{
		dir:  filepath.Dir(path),
		thin: bytes.HasPrefix(data, []byte(thinArchiveMagic)),
		rest: data[len(archiveMagic):],
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		r.dir = filepath.Dir(target)
	}
	for len(r.rest) > 0 {
		if err := r.readEntry(); err != nil {
			return nil, err
		}
	}
	return r.members, nil
}

type archiveReader struct {
	dir       string
	thin      bool
	rest      []byte // what is not read yet
	longNames []byte // GNU's table of the names that do not fit in a header
	members   []Member
}

func (r *archiveReader) readEntry() error {
	name, size, err := r.readHeader()
	if err != nil {
		return err
	}
	switch name {
	case "/", "/SYM64/": // the index of symbols
		_, err = r.readContents(size)
		return err
	case "//":
		r.longNames, err = r.readContents(size)
		return err
	}
	member, err := r.readMember(name, size)
	if err == nil && !strings.HasPrefix(member.Name, "__.SYMDEF") { // BSD's index
		r.members = append(r.members, member)
	}
	return err
}

func (r *archiveReader) readHeader() (name string, size uint64, err error) {
	if len(r.rest) < memberHeaderSize {
		return "", 0, errDamagedArchive
	}
	header := string(r.rest[:memberHeaderSize])
	r.rest = r.rest[memberHeaderSize:]
	size, err = strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 64)
	if err != nil || header[58:] != "`\n" {
		return "", 0, errDamagedArchive
	}
	return strings.TrimSpace(header[:16]), size, nil
}

func (r *archiveReader) readContents(size uint64) ([]byte, error) {
	if size > uint64(len(r.rest)) {
		return nil, errDamagedArchive
	}
	contents := r.rest[:size]
	padded := size + size%2
	r.rest = r.rest[min(padded, uint64(len(r.rest))):]
	return contents, nil
}

func (r *archiveReader) readMember(name string, size uint64) (Member, error) {
	if number, ok := strings.CutPrefix(name, "/"); ok { // GNU: an offset in the table of names
		offset, err := strconv.ParseUint(strings.TrimRight(number, " /"), 10, 64)
		if err != nil || offset > uint64(len(r.longNames)) {
			return Member{}, errDamagedArchive
		}
		line, _, _ := bytes.Cut(r.longNames[offset:], []byte("\n"))
		name = string(line)
	}
	name = strings.TrimSuffix(name, "/")
	if r.thin {
		return r.readThinMember(name)
	}
	contents, err := r.readContents(size)
	if err != nil {
		return Member{}, err
	}
	if number, ok := strings.CutPrefix(name, "#1/"); ok { // BSD: the name starts the contents
		length, err := strconv.ParseUint(number, 10, 64)
		if err != nil || length > size {
			return Member{}, errDamagedArchive
		}
		name = strings.TrimRight(string(contents[:length]), "\x00")
		contents = contents[length:]
	}
	return Member{Name: name, Data: contents}, nil
}

func (r *archiveReader) readThinMember(name string) (Member, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, name)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Member{}, fmt.Errorf("the archive is thin, and its member %s is missing", path)
	}
	data, err := os.ReadFile(path)
	return Member{Name: name, Data: data}, err
}
