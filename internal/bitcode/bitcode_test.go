package bitcode_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

const program = `
target datalayout = "e-m:e-i64:64"
target triple = "x86_64-pc-linux-gnu"
@data = global i32 1
@shared = common global i32 0
@local = internal global i32 1
define weak void @hook() { ret void }
declare extern_weak void @optional()
declare void @llvm.trap()
`

func TestSymbols(t *testing.T) {
	want := []bitcode.Symbol{
		{Name: "hook", Flags: bitcode.Code | bitcode.Weak},
		{Name: "optional", Flags: bitcode.Code | bitcode.Weak | bitcode.Undefined},
		{Name: "data"},
		{Name: "shared", Flags: bitcode.Common},
	}
	for _, release := range []int{14, 22} {
		if got, err := bitcode.Symbols(assemble(t, release)); err != nil || !slices.Equal(got, want) {
			t.Errorf("LLVM %d: got %v, %v", release, got, err)
		}
	}
}

func assemble(t *testing.T, release int) []byte {
	t.Helper()
	text := testenv.Write(t, "a.ll", program)
	return []byte(testenv.Run(t, fmt.Sprint("llvm-as-", release), text, "-o", "-"))
}

func TestSplitTellsTheRelease(t *testing.T) {
	old, recent := assemble(t, 14), assemble(t, 22)
	wrapper := []uint32{0x0B17C0DE, 0, 20, uint32(len(old)), 0}
	header, err := binary.Append(nil, binary.LittleEndian, wrapper)
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		data []byte
		want []int
	}{
		"plain":   {recent, []int{22}},
		"wrapped": {slices.Concat(header, old, make([]byte, 12)), []int{14}},
		"joined":  {slices.Concat(old, recent), []int{14, 22}},
	} {
		modules, err := bitcode.Split(test.data)
		var got []int
		for _, module := range modules {
			got = append(got, module.Release)
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, test.want)
		}
	}
}

func TestObjectHasSymbolsAndBitcode(t *testing.T) {
	module := []byte("any bytes")
	declared := []bitcode.Symbol{{Name: "f", Flags: bitcode.Code}, {Name: "g", Flags: bitcode.Undefined}}
	object := bitcode.Object(module, declared, nil)
	frames, err := bitcode.Pending(object)
	if err != nil || len(frames) != 1 || !bytes.Equal(frames[0].Data, module) {
		t.Fatalf("got %v, %v", frames, err)
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	defined := map[string]bool{}
	for _, symbol := range symbols {
		defined[symbol.Name] = symbol.Section != elf.SHN_UNDEF
	}
	if isDefined, isListed := defined["g"]; !defined["f"] || isDefined || !isListed {
		t.Errorf("got %v", defined)
	}
}

// A damaged file gives an error or a result, and never more bytes than it has.
func TestDamagedFiles(t *testing.T) {
	module := assemble(t, 22)
	archive := fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\nname.bc/\n\n%-48s%-10d`\n%s", "//", 10, "/0", len(module), module)
	members, err := bitcode.Members("a.a", archive)
	if err != nil || len(members) != 1 || members[0].Name != "name.bc" || !bytes.Equal(members[0].Data, module) {
		t.Fatalf("got %d members, %v", len(members), err)
	}
	files := [][]byte{module, archive, bitcode.Object(module, nil, nil)}
	rapid.Check(t, func(t *rapid.T) {
		data := slices.Clone(rapid.SampledFrom(files).Draw(t, "file"))
		for range rapid.IntRange(0, 4).Draw(t, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		data = data[:len(data)-rapid.IntRange(0, len(data)).Draw(t, "cut")]

		_, _ = bitcode.Symbols(data)
		size := 0
		modules, _ := bitcode.Split(data)
		for _, module := range modules {
			size += len(module.Data)
		}
		members, _ := bitcode.Members("a.a", data)
		for _, member := range members {
			size += len(member.Data)
		}
		frames, _ := bitcode.Pending(data)
		for _, frame := range frames {
			size = max(size, len(frame.Data))
		}
		if size > len(data) {
			t.Fatalf("got %d bytes of %d", size, len(data))
		}
	})
}
