package solve

import (
	"iter"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// The kinds of site that are looked for in sets. An object of one of them may be in many nodes.
const (
	CodeSite    dsgraph.SiteKind = 1 << iota // a function
	LiteralSite                              // a private constant array of bytes
	TextSite                                 // a string that the library owns
)

func siteKindOf(symbol *lower.Symbol) dsgraph.SiteKind {
	switch {
	case symbol.IsLiteral:
		return LiteralSite
	case symbol.IsConstant:
		return CodeSite
	default:
		return 0
	}
}

// SeenSites remembers the sets that have been walked. Sets share their subsets many times over.
type SeenSites map[*dsgraph.Sites]bool

// Unseen yields the members of some kinds in a set, but not those in the subsets that were seen.
// It adds the rest to those.
func (seen SeenSites) Unseen(sites *dsgraph.Sites, kinds dsgraph.SiteKind) iter.Seq[ir.ID] {
	return func(yield func(ir.ID) bool) {
		stopped := false
		enter := func(subset *dsgraph.Sites) bool {
			if stopped || !subset.Has(kinds) || seen[subset] {
				return false
			}
			seen[subset] = true
			return true
		}
		sites.Walk(enter, func(at dsgraph.Origin) { stopped = !yield(ir.ID(at)) })
	}
}

// FunctionsIn yields the functions in a set, each once.
func FunctionsIn(sites *dsgraph.Sites) iter.Seq[ir.ID] { return SeenSites{}.Unseen(sites, CodeSite) }

// CauseOf returns the graph's form of a cause.
func CauseOf(kind lower.CauseKind, at ir.ID) dsgraph.Cause {
	return dsgraph.Cause{At: dsgraph.Origin(at), Kind: dsgraph.FirstCause + dsgraph.CauseKind(kind)}
}

// KindOf is the reverse of [CauseOf]. It also knows the causes that the graph finds by itself.
func KindOf(cause dsgraph.Cause) lower.CauseKind {
	switch cause.Kind {
	case dsgraph.Exposed:
		return lower.Exposed
	case dsgraph.Forged:
		return lower.Forged
	default:
		return lower.CauseKind(cause.Kind - dsgraph.FirstCause)
	}
}
