package ir

import "strings"

// A debugRecord ties a source variable to a value.
type debugRecord struct {
	value    Value
	variable MD
	at       int32 // the index of the instruction that follows
	address  bool  // the value is where the variable lies, and not what it holds
	plain    bool  // no expression is applied to the value
}

func isDebugKind(kind string) bool {
	return kind == "value" || kind == "declare" || kind == "addr" || kind == "assign" || kind == "label"
}

// debugIntrinsic returns the kind of the token, if it is a name like @llvm.dbg.value.
func (l *lexer) debugIntrinsic() (kind string, ok bool) {
	kind, ok = strings.CutPrefix(l.text, "llvm.dbg.")
	return kind, ok && l.tok == tokGlobal && isDebugKind(kind)
}

// isVoid reports whether a record says only that its variable has no value, or has one that is not followed.
func (r debugRecord) isVoid() bool { return r.value.Kind == NoValue || r.value.Kind == UndefValue }

// debugRecord reads #dbg_kind(...).
func (p *parser) debugRecord() {
	kind := strings.TrimPrefix(p.text, "dbg_")
	p.next()
	p.debugArguments(kind, false)
}

// debugArguments reads those of a debug record or a debug intrinsic. They start with a value, a
// variable and an expression; "assign" goes on with an id, an address and its expression.
func (p *parser) debugArguments(kind string, inCall bool) {
	const valueArg, variableArg, exprArg, addressArg, addressExprArg = 0, 1, 2, 4, 5
	first := len(p.records)
	p.expect('(')
	for n := 0; p.more(n, ')'); n++ {
		if inCall && !p.acceptWord("metadata") { // the offset that llvm.dbg.value once had
			p.value(p.valueType(), noSlot, false)
			n--
			continue
		}
		slot := noSlot
		if n == valueArg && kind != "label" || n == addressArg && kind == "assign" {
			slot = len(p.records)
			address := n == addressArg || kind == "declare" || kind == "addr"
			p.records = append(p.records, debugRecord{at: p.nextInstr(inCall), address: address})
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
