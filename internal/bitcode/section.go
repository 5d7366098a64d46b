package bitcode

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
)

// The ELF sections in which dsa cc keeps bitcode. Each is a list of frames, so that it stays
// readable when a linker joins the sections of several files.
const (
	// objectSection holds the code of an object that has no machine code yet.
	objectSection = ".dsa.object"
	// ProgramSection holds, beside machine code, the modules that it was made from, without checks.
	ProgramSection = ".dsa.program"
)

// A Frame is a bitcode file in a section.
type Frame struct {
	Data []byte
	// Whole says that the frames of the file are a whole program: no other code in it uses their symbols.
	Whole bool
}

type frameHeader struct {
	Magic [7]byte
	Whole bool
	Size  uint64
}

var frameMagic = [7]byte{'d', 's', 'a', '-', 'b', 'c', 1}

// Encode returns the bytes of the frame in a section.
func (f Frame) Encode() []byte {
	header := frameHeader{Magic: frameMagic, Whole: f.Whole, Size: uint64(len(f.Data))}
	return slices.Concat(encode(header), f.Data)
}

func decodeFrames(section []byte) ([]Frame, error) {
	var frames []Frame
	for len(section) > 0 {
		var header frameHeader
		n, err := binary.Decode(section, binary.LittleEndian, &header)
		if err != nil || header.Magic != frameMagic || header.Size > uint64(len(section)-n) {
			return nil, errors.New("the bitcode that dsa cc stored is damaged, or from another version of dsa: build it again")
		}
		section = section[n:]
		frames = append(frames, Frame{Data: section[:header.Size], Whole: header.Whole})
		section = section[header.Size:]
	}
	return frames, nil
}

// IsELF reports whether data starts as an ELF object, library or executable does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Pending returns the bitcode in a file that a link must still compile: the file itself if it is
// bitcode, or what an object of dsa cc holds. It returns nothing for any other file.
func Pending(data []byte) ([]Frame, error) {
	if Is(data) {
		return []Frame{{Data: data}}, nil
	}
	frames, file, err := framesIn(data, objectSection)
	if len(frames) > 0 && hasMachineCode(file) {
		return nil, errors.New("another linker joined objects of dsa cc with machine code: link with dsa cc instead")
	}
	return frames, err
}

// Compiled returns the bitcode that dsa cc made the machine code in a file from.
func Compiled(data []byte) ([]Frame, error) {
	frames, _, err := framesIn(data, ProgramSection)
	return frames, err
}

func framesIn(data []byte, name string) ([]Frame, *elf.File, error) {
	// Most files are a system's libraries, and searching is quicker than decoding them.
	if !IsELF(data) || !bytes.Contains(data, frameMagic[:len(frameMagic)-1]) {
		return nil, nil, nil
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, nil, errors.New("the ELF file is cut short or damaged")
	}
	section := file.Section(name)
	if section == nil {
		return nil, file, nil
	}
	contents, err := section.Data()
	if err != nil {
		return nil, nil, err
	}
	frames, err := decodeFrames(contents)
	return frames, file, err
}

func hasMachineCode(file *elf.File) bool {
	return slices.ContainsFunc(file.Sections, func(s *elf.Section) bool {
		return s.Type == elf.SHT_PROGBITS && s.Flags&elf.SHF_ALLOC != 0 && s.Size > 0
	})
}

func encode(value any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // fails only for types without a fixed size
	return data
}
