package ir

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// A Layout is a data layout: the rules that give types their sizes and alignments.
type Layout struct {
	PointerSize int64 // in address space 0, in bytes
	BigEndian   bool

	pointers              map[int64]pointerSpec // by address space
	ints, floats, vectors map[int64]int64       // alignments in bytes, by size in bits
	aggregate             int64                 // the least alignment of a struct
	spaces                map[string]int32      // of allocas ("A"), globals ("G") and code ("P")
}

type pointerSpec struct{ bits, align int64 }

// parseLayout reads the string of "target datalayout". What it leaves out has LLVM's defaults.
func parseLayout(text string) (Layout, error) {
	l := Layout{
		pointers:  map[int64]pointerSpec{0: {64, 8}},
		ints:      map[int64]int64{1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
		floats:    map[int64]int64{},
		vectors:   map[int64]int64{},
		aggregate: 1,
		spaces:    map[string]int32{},
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec != "" && !l.apply(spec) {
			return l, fmt.Errorf("bad data layout specification '%s'", excerpt(spec))
		}
	}
	l.PointerSize = bytesOf(l.pointers[0].bits)
	return l, nil
}

// apply takes in one specification and reports whether it is well formed.
func (l *Layout) apply(spec string) bool {
	letter := spec[0]
	rest := spec[1:]
	switch letter {
	case 'e', 'E':
		l.BigEndian = letter == 'E'
		return true
	case 'p':
		rest = strings.TrimLeft(rest, "ue") // flags of the address space
	case 'i', 'f', 'v', 'a', 'A', 'G', 'P':
	default:
		return true // it has no bearing on sizes
	}

	var n [3]int64
	for i, field := range strings.SplitN(rest, ":", len(n)+1) {
		field, label, _ := strings.Cut(field, "(")
		value, err := strconv.ParseUint(field, 10, 24)
		if i < len(n) && field != "" {
			n[i] = int64(value)
			if err != nil {
				return false
			}
		}
		if label != "" {
			l.spaces[strings.TrimSuffix(label, ")")] = int32(n[0])
		}
	}
	isAlign := func(n int64) bool { return n >= 8 && n&(n-1) == 0 }
	switch letter {
	case 'p':
		l.pointers[n[0]] = pointerSpec{n[1], n[2] / 8}
		return n[1] > 0 && isAlign(n[2])
	case 'a':
		l.aggregate = max(n[1]/8, 1)
		return n[1] == 0 || isAlign(n[1])
	case 'i':
		l.ints[n[0]] = n[1] / 8
	case 'f':
		l.floats[n[0]] = n[1] / 8
	case 'v':
		l.vectors[n[0]] = n[1] / 8
	default:
		l.spaces[spec[:1]] = int32(n[0])
		return true
	}
	return isAlign(n[1])
}

// intAlign returns the alignment of the next listed integer type, or else of the widest.
func (l *Layout) intAlign(width int64) int64 {
	var next, widest int64
	for w := range l.ints {
		widest = max(widest, w)
		if w >= width && (next == 0 || w < next) {
			next = w
		}
	}
	if next == 0 {
		next = widest
	}
	return l.ints[next]
}

// place sets the sizes, alignment and offsets of t from those of its parts.
// It reports whether the size stays within maxTypeSize.
func (l *Layout) place(t *Type, types typeList) bool {
	t.Align = 1
	switch t.Kind {
	case TypeInt:
		t.StoreSize = bytesOf(int64(t.Bits))
		t.Align = l.intAlign(int64(t.Bits))
	case TypeFloat:
		placeBits(t, int64(t.Bits), l.floats)
	case TypePointer:
		spec, ok := l.pointers[int64(t.AddrSpace)]
		if !ok {
			spec = l.pointers[0]
		}
		t.Bits = int32(spec.bits)
		t.StoreSize = bytesOf(spec.bits)
		t.Align = spec.align
	case TypeVector:
		placeBits(t, t.Len*int64(types[t.Elem].Bits), l.vectors)
	case TypeArray:
		elem := types[t.Elem]
		if elem.Size > 0 && t.Len > maxTypeSize/elem.Size {
			return false
		}
		t.StoreSize = t.Len * elem.Size
		t.Align = elem.Align
		t.Scalable = elem.Scalable
	case TypeStruct:
		l.placeStruct(t, types)
	case TypeOther:
		if t.Elem != NoType {
			as := types[t.Elem]
			t.StoreSize = as.StoreSize
			t.Align = as.Align
			t.Scalable = as.Scalable
		}
	default:
	}
	t.Size = alignUp(t.StoreSize, t.Align)
	return t.Size <= maxTypeSize
}

// placeBits lays out a float or vector, which is aligned to its size unless the layout lists it.
func placeBits(t *Type, width int64, aligns map[int64]int64) {
	t.StoreSize = bytesOf(width)
	t.Align = aligns[width]
	if t.Align == 0 {
		t.Align = 1 << bits.Len64(uint64(max(t.StoreSize, 1)-1))
	}
}

func (l *Layout) placeStruct(t *Type, types typeList) {
	t.Offsets = make([]int64, len(t.Fields))
	for i, id := range t.Fields {
		field := types[id]
		if !t.Packed {
			t.StoreSize = alignUp(t.StoreSize, field.Align)
			t.Align = max(t.Align, field.Align)
		}
		t.Offsets[i] = t.StoreSize
		t.StoreSize = min(t.StoreSize+field.Size, maxTypeSize+1)
		t.Scalable = t.Scalable || field.Scalable
	}
	t.StoreSize = alignUp(t.StoreSize, t.Align)
	if !t.Packed {
		t.Align = max(t.Align, l.aggregate)
	}
}

func bytesOf(width int64) int64 { return (width + 7) / 8 }

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// FP80Size returns the distance between the elements of an array of x86_fp80.
func (l *Layout) FP80Size() int64 {
	var t Type
	placeBits(&t, 80, l.floats)
	return alignUp(t.StoreSize, t.Align)
}
