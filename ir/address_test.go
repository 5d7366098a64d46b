package ir_test

import (
	"testing"

	"github.com/dsa-analysis/dsa/ir"
)

const addresses = `
target datalayout = "e-i64:64"
%struct.S = type { i32, i64, [4 x [3 x i16]] }
define void @f(ptr %p, i64 %i) {
  %same = getelementptr %struct.S, ptr %p, i64 0, i32 0
  %member = getelementptr %struct.S, ptr %same, i64 1, i32 1
  %cast = addrspacecast ptr %member to ptr addrspace(1)
  %row = getelementptr %struct.S, ptr %p, i64 %i, i32 2, i64 %i, i64 1
  ret void
}`

func TestDecompose(t *testing.T) {
	m, err := ir.Parse(t.Context(), ir.Source{Name: "input.ll", Text: addresses})
	if err != nil {
		t.Fatal(err)
	}
	f := m.Globals[0].Body
	value := func(i int) ir.Value { return ir.Value{Kind: ir.InstrValue, Type: f.Instrs[i].Type, N: int64(i)} }
	p := ir.Value{Kind: ir.ParamValue, Type: f.Params[0].Type}
	tests := []struct {
		address  ir.Address
		stripped ir.Value
	}{
		{ir.Address{Base: p}, p},
		{ir.Address{Base: p, Offset: 48}, value(1)},
		{ir.Address{Base: p, Offset: 48}, value(1)},
		{ir.Address{Base: p, Offset: 18, Stride: 2}, value(3)},
	}
	for i, want := range tests {
		text := m.Text(f.First + ir.ID(i))
		if got := m.Decompose(f, value(i)); got != want.address {
			t.Errorf("%s: the address is %+v, want %+v", text, got, want.address)
		}
		if got := m.StripCasts(f, value(i)); got != want.stripped {
			t.Errorf("%s: without casts it is %+v, want %+v", text, got, want.stripped)
		}
	}
}
