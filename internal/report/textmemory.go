package report

import (
	"cmp"
	"fmt"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
)

// How much the text report shows by default of the memory that is not safe.
const (
	textDetailedGroups = 3
	textGroups         = 8
	textItems          = 3 // of each list in a group
)

func (t *textReport) printMemory() {
	groups := t.report.memoryGroups()
	if len(groups) == 0 {
		return
	}
	t.endLine()
	t.line(bold, "Memory that is not proved safe, by root cause. It need not hold a mistake.")
	shown := head(groups, t.options.most(textGroups))
	for i, g := range shown {
		t.printGroupLine(g)
		if i < t.options.most(textDetailedGroups) {
			t.printGroupDetails(g)
		}
	}
	t.printRest(len(groups) - len(shown))
}

func (t *textReport) printGroupLine(g *memoryGroup) {
	reason := t.reason(g)
	t.put(cyan, "%s", g.verdict())
	t.put(plain, ", %s: %s", cost(g.members), reason.Message)
	t.line(dim, " (%s)", t.position(reason))
}

func cost(m members) string {
	return plural(len(m.accesses), "access", "accesses") + " and " + plural(len(m.sites), "object", "objects")
}

func (t *textReport) printGroupDetails(g *memoryGroup) {
	limit := t.options.most(textItems)
	types := t.byType(g)
	var typeNames []string
	for _, part := range types {
		typeNames = append(typeNames, fmt.Sprintf("%s (%s)", part.name, plural(len(part.accesses), "access", "accesses")))
	}
	all := inOrderOf(types)
	t.printDetail("types", listOf(head(typeNames, limit), len(types)))
	t.printDetail("sites", listOf(parallel.Map(head(all.sites, limit), t.briefSite), len(all.sites)))
	t.printDetail("guards", listOf(parallel.Map(head(all.guards, limit), t.briefGuard), len(all.guards)))
	t.printDetail("next", t.advice(g))
}

func (t *textReport) printDetail(name, text string) {
	if text != "" {
		t.put(dim, "  %-8s", name+":")
		t.line(plain, "%s", text)
	}
}

func (t *textReport) briefSite(site ir.ID) string {
	name := quoted(t.objectName(site), cmp.Or(t.callee(site), "an object"))
	return fmt.Sprintf("%s (%s)", name, t.position(t.remark(site, "")))
}

func (t *textReport) briefGuard(guard *analysis.Guard) string {
	claim := t.guardRemark(guard)
	return fmt.Sprintf("%s (%s)", claim.Message, t.position(claim))
}
