package bitcode

import (
	"encoding/binary"
	"slices"
)

// A Symbol is a name by which a module links to others.
type Symbol struct {
	Name  string
	Flags SymbolFlags
}

// SymbolFlags say what kind of symbol it is.
type SymbolFlags uint32

// The flags have the values of LLVM's irsymtab::storage::Symbol.
const (
	Undefined SymbolFlags = 1 << 3
	Weak      SymbolFlags = 1 << 4
	Common    SymbolFlags = 1 << 5
	Code      SymbolFlags = 1 << 13

	global   SymbolFlags = 1 << 10
	reserved SymbolFlags = 1 << 11 // LLVM's own, such as an intrinsic
)

// A span is a part of the string table, or a list in the symbol table.
type span struct{ Offset, Count uint32 }

// symbolTableHeader and symbolEntry are the layout of the symbol table, which LLVM writes for linkers.
type symbolTableHeader struct {
	Version                             uint32
	Producer, Modules, Comdats, Symbols span
}

type symbolEntry struct {
	Name, NameInIR span
	Comdat         uint32
	Flags          SymbolFlags
}

// Symbols returns the symbols of a bitcode file, as llvm-nm --extern-only would. Starting that
// program takes half as long as compiling a small file.
func Symbols(data []byte) ([]Symbol, error) {
	blocks, err := topLevelBlocks(data)
	if err != nil {
		return nil, err
	}
	table := firstBlock(blocks, symbolTableBlock).blob()
	names := firstBlock(blocks, stringTableBlock).blob()
	var header symbolTableHeader
	if _, err := binary.Decode(table, binary.LittleEndian, &header); err != nil {
		return nil, nil // LLVM writes no table if it cannot parse the module's assembly
	}
	size := uint64(header.Symbols.Count) * uint64(binary.Size(symbolEntry{}))
	list, ok := part(table, header.Symbols.Offset, size)
	if !ok {
		return nil, errDamaged
	}
	entries := make([]symbolEntry, header.Symbols.Count)
	if _, err := binary.Decode(list, binary.LittleEndian, entries); err != nil {
		return nil, errDamaged
	}

	var symbols []Symbol
	for _, entry := range entries {
		name, ok := part(names, entry.Name.Offset, uint64(entry.Name.Count))
		if !ok {
			return nil, errDamaged
		}
		if entry.Flags&global != 0 && entry.Flags&reserved == 0 {
			symbols = append(symbols, Symbol{Name: string(name), Flags: entry.Flags & (Undefined | Weak | Common | Code)})
		}
	}
	return symbols, nil
}

// part returns size bytes of data from an offset, if it has them.
func part(data []byte, offset uint32, size uint64) ([]byte, bool) {
	end := uint64(offset) + size
	if end < size || end > uint64(len(data)) {
		return nil, false
	}
	return data[offset:end], true
}

// firstBlock returns the first block with an id, or an empty one.
func firstBlock(blocks []block, id uint64) block {
	if i := slices.IndexFunc(blocks, func(b block) bool { return b.id == id }); i >= 0 {
		return blocks[i]
	}
	return block{}
}

// blob returns the contents of a table's block, which has one record of plain bytes.
func (b block) blob() []byte {
	// The abbreviation is the number of its operands, a literal and the blob.
	r, code := b.firstRecord(5 + 9 + 4)
	if code != firstAbbreviation {
		return nil
	}
	size := r.variable(6)
	nextWord := (r.position + 31) / 32
	contents, _ := part(b.data, uint32(4*nextWord), size)
	return contents
}
