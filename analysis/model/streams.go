package model

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// The models of libstdc++'s streams say that what is written to a stream is only read. That holds
// for the library's own stream buffers. A program can derive its own, whose virtual functions then
// get the very pointers that the stream was given.

// HasOwnStreamBuffer reports whether a module defines a class that derives from a stream buffer.
func HasOwnStreamBuffer(m *ir.Module) bool {
	for i := range m.Globals {
		g := &m.Globals[i]
		isVirtualTable := g.Defined && strings.HasPrefix(g.Name, "_ZTV")
		if isVirtualTable && !namesStreamBuffer(g.Name) && refersToStreamBuffer(m, g.Init) {
			return true
		}
	}
	return false
}

func namesStreamBuffer(symbol string) bool {
	return strings.Contains(symbol, "basic_streambuf") ||
		strings.Contains(symbol, "basic_filebuf") ||
		strings.Contains(symbol, "basic_stringbuf")
}

// refersToStreamBuffer reports whether a constant names a member of a stream buffer. A virtual
// table does so for each function that its class inherits.
func refersToStreamBuffer(m *ir.Module, v ir.Value) bool {
	if v.Kind == ir.GlobalValue {
		return namesStreamBuffer(m.Globals[v.N].Name)
	}
	x, _ := m.Expr(nil, v)
	return slices.ContainsFunc(x.Operands, func(operand ir.Value) bool { return refersToStreamBuffer(m, operand) })
}

// WithOwnStreamBuffers returns m as it is in a program with stream buffers of its own: if m lets
// its stream escape, then so do the characters and bytes that it reads or writes.
func (m *Model) WithOwnStreamBuffers() *Model {
	if !m.Has(Escape) {
		return m
	}
	wider := &Model{Locals: m.Locals}
	for _, e := range m.Effects {
		wider.Effects = append(wider.Effects, e)
		usesCharacters := (e.Kind == Read || e.Kind == Write) && e.Type == "i8"
		if usesCharacters || e.Kind == Input || e.Kind == Output {
			wider.Effects = append(wider.Effects, Effect{Kind: Escape, P: e.P})
		}
	}
	return wider
}
