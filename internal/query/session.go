// Package query answers questions about values that are named as in the source or as in the IR.
// docs/queries.md gives the syntax.
package query

import (
	"sync"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
)

// A Session answers queries from one analysis. It builds each index when a query first needs it.
type Session struct {
	*describe.Program

	m         *ir.Module
	symbols   func() map[string][]ir.ID
	files     func() []*sourceFile
	callGraph func() []describe.Caller
}

// NewSession returns a session on p.
func NewSession(p *describe.Program) *Session {
	s := &Session{Program: p, m: p.Module(), callGraph: sync.OnceValue(p.Callers)}
	s.symbols = sync.OnceValue(s.indexSymbols)
	s.files = sync.OnceValue(s.indexFiles)
	return s
}
