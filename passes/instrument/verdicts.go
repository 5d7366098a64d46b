package instrument

import (
	"fmt"
	"math"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
)

// tabulate fills in the verdicts, once all types and claims are known.
func (tt *typeTable) tabulate() {
	tables := tt.tables
	for _, origin := range tables.Origins {
		t := tt.types[origin.Type].Innermost()
		if tt.carriesStructs && t.Is(srctype.Struct) && !t.SaysNothing() && !t.Flexible() && t.Size > 0 {
			array := tt.arrayIndex(t)
			tables.Types[tt.index(t)].Array = uint64(array)
		}
	}
	exceptions := make([][]abi.Exception, len(tables.Parts))
	fill := func(i int) {
		entry := tables.Types[i]
		for n := entry.FirstPart; n < entry.FirstPart+entry.PartCount; n++ {
			part := &tables.Parts[n]
			// The runtime asks only the first of the parts that start at one offset.
			if n == entry.FirstPart || tables.Parts[n-1].Offset != part.Offset {
				exceptions[n] = tt.verdicts(tt.types[i], part)
			}
		}
	}
	parallel.For(len(tt.types), func() func(int) { return fill })

	first := map[string]uint32{} // many parts have the same exceptions
	for n, list := range exceptions {
		key := fmt.Sprint(list)
		if _, ok := first[key]; !ok {
			first[key] = uint32(len(tables.Exceptions))
			tables.Exceptions = append(tables.Exceptions, list...)
		}
		tables.Parts[n].FirstException = first[key]
		tables.Parts[n].ExceptionCount = uint32(len(list))
	}

	for i, entry := range tables.Types[1:] {
		tables.TypeKeys = append(tables.TypeKeys, abi.Key{Key: entry.Key, Index: uint64(i + 1)})
	}
	for i, entry := range tables.Claims[1:] {
		tables.ClaimKeys = append(tables.ClaimKeys, abi.Key{Key: entry.Key, Index: uint64(i + 1)})
	}
	abi.SortKeys(tables.TypeKeys)
	abi.SortKeys(tables.ClaimKeys)
}

// verdicts sets the usual verdict at the start of a part of t, and returns the exceptions.
func (tt *typeTable) verdicts(t *srctype.Type, part *abi.Part) []abi.Exception {
	offset := int64(part.Offset)
	usual := abi.Wrong
	if t.Kind == srctype.Func || verdictOf(t, offset, tt.stranger).Verdict == abi.Untyped {
		usual = abi.Untyped
	}
	part.Usual = uint32(usual)

	var exceptions []abi.Exception
	for i, claimed := range tt.claims[1:] {
		e := verdictOf(t, offset, claimed)
		if t == tt.missing {
			e.Verdict = abi.Wrong
		}
		if e.Verdict != usual || e.Common > 0 {
			e.Claim = uint32(i + 1)
			exceptions = append(exceptions, e)
		}
	}
	return exceptions
}

var verdicts = map[srctype.Fit]abi.Verdict{
	srctype.Exact: abi.Fits, srctype.Prefix: abi.Fits, srctype.Aliasing: abi.Aliases,
	srctype.Storage: abi.Untyped, srctype.Unsure: abi.Untyped,
	srctype.Mismatch: abi.Wrong, srctype.Outside: abi.Wrong,
}

func verdictOf(t *srctype.Type, offset int64, claimed *srctype.Type) abi.Exception {
	switch {
	case t.Kind == srctype.Func && claimed.Kind == srctype.Func:
		return abi.Exception{Verdict: verdicts[srctype.Callable(t, claimed)]}
	case t.Kind == srctype.Func || claimed.Kind == srctype.Func: // code that is made or read as data
		return abi.Exception{Verdict: abi.Untyped}
	}
	fit := srctype.Fits(t, offset, claimed)
	if !fit.Wrong() {
		return abi.Exception{Verdict: verdicts[fit]}
	}
	if offset != 0 || !claimed.IsRecord() {
		return abi.Exception{Verdict: abi.Wrong}
	}
	return abi.Exception{Verdict: verdictAround(t, claimed), Common: uint16(min(commonStart(t, claimed), math.MaxUint16))}
}

// verdictAround says whether an object that does not fit a claim may be the start of the claimed type.
func verdictAround(t, claimed *srctype.Type) abi.Verdict {
	if claimed.Size < t.Size || t.Kind == srctype.Array {
		return abi.Wrong
	}
	fit := srctype.Fits(claimed, 0, t)
	switch {
	case t.IsByte() && !fit.Wrong(): // a byte that stands in for a struct, of which only the first is read
		return abi.Untyped
	case fit == srctype.Storage:
		return abi.Holds
	case fit.Wrong(), t.IsPolymorphic() && claimed.DerivesFrom(t): // its constructor has settled its class
		return abi.Wrong
	default:
		return abi.Extends
	}
}

// commonStart returns how many bytes two C structs start with in the same members, as those that
// share a header by way of a macro do. Without debug info, members have no names to differ in.
func commonStart(a, b *srctype.Type) int64 {
	if !a.Is(srctype.Struct) || !b.Is(srctype.Struct) || a.IsClass() || b.IsClass() {
		return 0
	}
	var size int64
	others := b.Members()
	for i, m := range a.Members() {
		if i >= len(others) || m != others[i] {
			break
		}
		size = m.Offset + m.Type.Size
	}
	return size
}
