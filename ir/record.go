package ir

import "strings"

// A debugRecord ties a source variable to a value.
type debugRecord struct {
	value          Value
	variable       MD
	at             int32 // the index of the instruction that follows
	address, plain bool
}

func isDebugKind(kind string) bool {
	return kind == "value" || kind == "declare" || kind == "addr" || kind == "assign" || kind == "label"
}

// debugRecord reads #dbg_kind(...).
func (p *parser) debugRecord() {
	kind := strings.TrimPrefix(p.text, "dbg_")
	p.next()
	p.debugArguments(kind, false)
}

// debugArguments reads those of a debug record or a debug intrinsic. They start with a value, a
// variable and an expression; "assign" goes on with an id, an address and its expression.
func (p *parser) debugArguments(kind string, typed bool) {
	const valueArg, variableArg, exprArg, addressArg, addressExprArg = 0, 1, 2, 4, 5
	first := len(p.records)
	p.expect('(')
	for n := 0; p.more(n, ')'); n++ {
		if typed && !p.acceptWord("metadata") { // the offset that llvm.dbg.value once had
			p.value(p.valueType(), noSlot, false)
			n--
			continue
		}
		slot := noSlot
		if n == valueArg && kind != "label" || n == addressArg && kind == "assign" {
			slot = len(p.records)
			p.records = append(p.records, debugRecord{at: p.nextInstr(typed), address: n == addressArg || kind == "declare" || kind == "addr"})
		}
		node := p.metadataOperand(slot)
		switch last := len(p.records) - 1; {
		case last < first:
		case n == variableArg:
			p.records[last].variable = node
		case n == addressArg:
			p.records[last].variable = p.records[first].variable
		case n == exprArg, n == addressExprArg:
			p.records[last].plain = p.file.isEmptyExpression(node)
		}
	}
}

// nextInstr returns the index of the instruction after a debug record or intrinsic.
func (p *parser) nextInstr(inCall bool) int32 { return int32(len(p.instrs)) - int32(bit(inCall)) }

// metadataOperand reads a node, a string, or a value with its type, which goes to the debug record
// in a slot. It returns the node, if it is one.
func (p *parser) metadataOperand(slot int) MD {
	switch {
	case p.tok == '!' && p.peek().tok == tokString:
		p.next()
		p.next()
	case p.tok == tokMetaID, p.tok == tokMeta, p.tok == '!', p.is("distinct"):
		return p.metadataNode()
	default:
		if v := p.value(p.valueType(), slot, true); slot != noSlot {
			p.records[slot].value = v
		}
	}
	return 0
}
