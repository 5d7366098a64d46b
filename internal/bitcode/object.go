package bitcode

import (
	"debug/elf"
	"encoding/binary"
	"runtime"
	"slices"
)

// wrongLinker is a symbol that nothing defines. Its name is the error of a linker that is given
// an object without its machine code.
const wrongLinker = "this_object_must_be_linked_by_dsa_cc"

const relocations = elf.SHT_RELA //nolint:misspell // ELF's name for relocations with addends

// The indexes of the sections of an object.
const (
	namesIndex = 1 + iota
	symbolsIndex
	textIndex
	dataIndex
	trapIndex
)

// Object returns an ELF object that has the symbols of a module, and its bitcode in place of code.
//
// A bare bitcode file would do for the linker. But builds also give objects to ar, ranlib and nm,
// which read bitcode only with a plug-in, and only if their LLVM is not older than the compiler's.
//
// preview may be the module's machine code. It is never linked, but a search of the file finds its data.
func Object(module []byte, symbols []Symbol, preview []byte) []byte {
	w := objectWriter{names: []byte{0}}

	trap := elf.Sym64{
		Name:  w.name(wrongLinker),
		Info:  elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE),
		Other: byte(elf.STV_HIDDEN), // so that a shared library cannot leave it undefined
	}
	table := []elf.Sym64{{}, trap}
	for _, symbol := range symbols {
		table = append(table, w.symbol(symbol))
	}
	// Linkers keep every constructor, and complain of an undefined symbol only if something uses it.
	const trapSymbol = 1
	useOfTrap := elf.Rela64{Info: elf.R_INFO(trapSymbol, host.pointerRelocation)}

	w.add("", elf.Section64{}, nil)
	w.add(".strtab", header(elf.SHT_STRTAB, 0), nil)
	w.add(".symtab", tableHeader(elf.SHT_SYMTAB, elf.Sym64{}, namesIndex, 1), encode(table))
	w.add(".text", header(elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR), nil)
	w.add(".data", header(elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_WRITE), nil)
	w.add(".init_array", header(elf.SHT_INIT_ARRAY, elf.SHF_ALLOC|elf.SHF_WRITE), make([]byte, 8))
	w.add(".rela.init_array", tableHeader(relocations, useOfTrap, symbolsIndex, trapIndex), encode(useOfTrap))
	w.add(".note.GNU-stack", header(elf.SHT_PROGBITS, 0), nil)
	w.add(objectSection, header(elf.SHT_PROGBITS, 0), Frame{Data: module}.Encode())
	w.add(".dsa.preview", header(elf.SHT_PROGBITS, 0), preview)
	w.contents[namesIndex] = w.names
	return w.file()
}

type objectWriter struct {
	names    []byte // of sections and symbols
	headers  []elf.Section64
	contents [][]byte
}

// name adds a string to the table of names, and returns its offset.
func (w *objectWriter) name(name string) uint32 {
	offset := len(w.names)
	w.names = append(w.names, name+"\x00"...)
	return uint32(offset)
}

func (w *objectWriter) symbol(s Symbol) elf.Sym64 {
	binding := elf.STB_GLOBAL
	if s.Flags&Weak != 0 {
		binding = elf.STB_WEAK
	}
	entry := func(kind elf.SymType, section elf.SectionIndex) elf.Sym64 {
		return elf.Sym64{Name: w.name(s.Name), Info: elf.ST_INFO(binding, kind), Shndx: uint16(section)}
	}
	switch {
	case s.Flags&Undefined != 0:
		return entry(elf.STT_NOTYPE, elf.SHN_UNDEF)
	case s.Flags&Code != 0:
		return entry(elf.STT_FUNC, textIndex)
	case s.Flags&Common != 0:
		common := entry(elf.STT_OBJECT, elf.SHN_COMMON)
		common.Value = 1 // its alignment
		common.Size = 1
		return common
	default:
		return entry(elf.STT_OBJECT, dataIndex)
	}
}

func header(kind elf.SectionType, flags elf.SectionFlag) elf.Section64 {
	return elf.Section64{Type: uint32(kind), Flags: uint64(flags), Addralign: 1}
}

func tableHeader(kind elf.SectionType, entry any, link, info uint32) elf.Section64 {
	return elf.Section64{Type: uint32(kind), Entsize: uint64(binary.Size(entry)), Link: link, Info: info, Addralign: 8}
}

func (w *objectWriter) add(name string, header elf.Section64, contents []byte) {
	if name != "" {
		header.Name = w.name(name)
	}
	w.headers = append(w.headers, header)
	w.contents = append(w.contents, contents)
}

// file lays out the file: its header, the contents of the sections, and then their headers.
func (w *objectWriter) file() []byte {
	headerSize := binary.Size(elf.Header64{})
	var body []byte
	for i := 1; i < len(w.headers); i++ {
		w.headers[i].Off = uint64(headerSize + len(body))
		w.headers[i].Size = uint64(len(w.contents[i]))
		body = append(body, w.contents[i]...)
		for len(body)%8 != 0 {
			body = append(body, 0)
		}
	}
	file := elf.Header64{
		Type:      uint16(elf.ET_REL),
		Machine:   uint16(host.machine),
		Version:   uint32(elf.EV_CURRENT),
		Shoff:     uint64(headerSize + len(body)),
		Ehsize:    uint16(headerSize),
		Shentsize: uint16(binary.Size(elf.Section64{})),
		Shnum:     uint16(len(w.headers)),
		Shstrndx:  namesIndex,
	}
	copy(file.Ident[:], elf.ELFMAG)
	file.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS64)
	file.Ident[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	file.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	return slices.Concat(encode(file), body, encode(w.headers))
}

// host is the machine that objects say they are for, since the host's tools know it. They have no
// machine code, so the target does not matter.
var host = map[string]struct {
	machine           elf.Machine
	pointerRelocation uint32
}{
	"amd64":   {elf.EM_X86_64, uint32(elf.R_X86_64_64)},
	"arm64":   {elf.EM_AARCH64, uint32(elf.R_AARCH64_ABS64)},
	"loong64": {elf.EM_LOONGARCH, uint32(elf.R_LARCH_64)},
	"ppc64le": {elf.EM_PPC64, uint32(elf.R_PPC64_ADDR64)},
	"riscv64": {elf.EM_RISCV, uint32(elf.R_RISCV_64)},
}[runtime.GOARCH]
