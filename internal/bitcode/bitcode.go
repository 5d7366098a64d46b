// Package bitcode reads the outer structure of LLVM bitcode files: which modules a file has, and
// which release of LLVM wrote each. It also reads and writes the files that carry bitcode: static
// archives, and the objects and programs of dsa cc. Decoding a module is left to llvm-dis.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b" // Darwin puts a header in front
)

// The blocks at the top level of a file.
const (
	moduleBlock         = 8
	identificationBlock = 13 // comes before the module that it describes
	stringTableBlock    = 23 // comes after the modules whose names it holds
	symbolTableBlock    = 25
)

var errDamaged = errors.New("the bitcode is cut short or damaged")

// Is reports whether data starts as bitcode does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// A Module is a bitcode file with exactly one module.
type Module struct {
	Data    []byte
	Release int // the major version of the LLVM that wrote it, or 0 if it does not say
}

// Split returns the modules of a bitcode file. There is usually one, but ThinLTO with
// -fwhole-program-vtables or -fsanitize=cfi moves the virtual tables to a second.
func Split(data []byte) ([]Module, error) {
	blocks, err := topLevelBlocks(data)
	if err != nil {
		return nil, err
	}
	var modules []Module
	for i, b := range blocks {
		if b.id != moduleBlock {
			continue
		}
		var identification block
		if i > 0 && blocks[i-1].id == identificationBlock {
			identification = blocks[i-1]
		}
		modules = append(modules, Module{
			Data:    slices.Concat([]byte(magic), identification.data, b.data, firstBlock(blocks[i:], stringTableBlock).data),
			Release: identification.release(),
		})
	}
	if len(modules) == 0 {
		return nil, errDamaged
	}
	return modules, nil
}

// A block is an entry at the top level of a file.
type block struct {
	id   uint64
	data []byte // with the header
}

// blockHeaderSize covers a word with the block's id, and a word with the number of words that follow.
const blockHeaderSize = 8

func topLevelBlocks(data []byte) ([]block, error) {
	rest, ok := bytes.CutPrefix(unwrap(data), []byte(magic))
	if !ok {
		return nil, errDamaged
	}
	var blocks []block
	for len(rest) > blockHeaderSize { // less is padding
		header := bitReader{data: rest}
		if header.fixed(topLevelCodeWidth) != enterBlock {
			rest, ok = bytes.CutPrefix(rest, []byte(magic)) // files may be joined with cat
			if !ok {
				return nil, errDamaged
			}
			continue
		}
		size := blockHeaderSize + 4*uint64(binary.LittleEndian.Uint32(rest[4:]))
		if size > uint64(len(rest)) {
			return nil, errDamaged
		}
		blocks = append(blocks, block{id: header.variable(8), data: rest[:size]})
		rest = rest[size:]
	}
	return blocks, nil
}

// unwrap returns the bitcode inside Darwin's wrapper, or data itself if it has none.
func unwrap(data []byte) []byte {
	var wrapper struct{ Magic, Version, Offset, Size uint32 }
	_, err := binary.Decode(data, binary.LittleEndian, &wrapper)
	if err != nil || !bytes.HasPrefix(data, []byte(wrapperMagic)) {
		return data
	}
	inner, _ := part(data, wrapper.Offset, uint64(wrapper.Size))
	return inner
}
