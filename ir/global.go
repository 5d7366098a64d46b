package ir

import "strings"

// IsIntrinsic reports whether g is one of LLVM's own functions or variables, such as llvm.memcpy.
func (g *Global) IsIntrinsic() bool { return strings.HasPrefix(g.Name, "llvm.") }

// IsLocal reports whether no other module can name g.
func (g *Global) IsLocal() bool { return g.Linkage == Private || g.Linkage == Internal }
