package verify

import "github.com/dsa-analysis/dsa/ir"

// A role says that an instruction is not the access or the object that it seems.
type role uint8

const (
	ordinary role = iota
	variable      // an alloca that is only loaded and stored, as its own type: a value, not memory
	raw           // a value from memory that is only stored to memory again
)

// rolesOf returns the role of each instruction of f.
func rolesOf(f *ir.Function) []role {
	roles := make([]role, len(f.Instrs))
	for i := range f.Instrs {
		if in := &f.Instrs[i]; in.Op == ir.OpAlloca && len(f.Operands(in)) == 0 {
			roles[i] = variable
		}
	}
	demote(f, roles, variable, func(user *ir.Instr, operand int, alloca *ir.Instr) bool {
		return user.Op == ir.OpLoad && user.Type == alloca.Elem ||
			user.Op == ir.OpStore && operand == 1 && f.Operands(user)[0].Type == alloca.Elem
	})
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Op == ir.OpLoad && roleOf(roles, f.Operands(in)[0]) != variable || isExchange(in) || isExchanged(f, in) {
			roles[i] = raw
		}
	}
	demote(f, roles, raw, func(user *ir.Instr, operand int, _ *ir.Instr) bool {
		if isExchange(user) && operand > 0 || isExchanged(f, user) {
			return true
		}
		return user.Op == ir.OpStore && operand == 0 && roleOf(roles, f.Operands(user)[1]) != variable
	})
	return roles
}

// isExchange reports whether an instruction swaps a value into memory. Clang makes an integer of a
// pointer for that.
func isExchange(in *ir.Instr) bool {
	return in.Op == ir.OpCmpXchg || in.Op == ir.OpAtomicRMW && in.Sub == ir.RMWXchg
}

// isExchanged reports whether an instruction takes a part of the result of a cmpxchg.
func isExchanged(f *ir.Function, in *ir.Instr) bool {
	if in.Op != ir.OpExtractValue {
		return false
	}
	whole := f.Operands(in)[0]
	return whole.Kind == ir.InstrValue && f.Instrs[whole.N].Op == ir.OpCmpXchg
}

// demote takes a role from each instruction that has a use that is not allowed.
func demote(f *ir.Function, roles []role, r role, allowed func(user *ir.Instr, operand int, used *ir.Instr) bool) {
	for i := range f.Instrs {
		user := &f.Instrs[i]
		for _, values := range [...][]ir.Value{f.Operands(user), f.Bundles(user)} {
			for j, v := range values {
				if roleOf(roles, v) == r && !allowed(user, j, &f.Instrs[v.N]) {
					roles[v.N] = ordinary
				}
			}
		}
	}
}

func roleOf(roles []role, v ir.Value) role {
	if v.Kind != ir.InstrValue {
		return ordinary
	}
	return roles[v.N]
}
