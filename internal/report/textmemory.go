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
	textGroups         = 6
	textItems          = 2 // of each list in a group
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
	types := t.byType(g)
	all := t.listingOf(types, t.options.most(textItems))
	printItems(t, "types", types, briefType)
	printItems(t, "sites", all.sites, t.briefSite)
	printItems(t, "open guards", all.guards, t.briefGuard)
	t.printDetail("next", t.advice(g))
}

// printItems prints the start of a list on one line or, under --all, each item on its own.
func printItems[T any](t *textReport, title string, items []T, describe func(T) string) {
	if len(items) == 0 {
		return
	}
	if !t.options.All {
		t.printDetail(title, listOf(parallel.Map(head(items, textItems), describe), len(items)))
		return
	}
	for _, text := range parallel.Map(items, describe) {
		t.printDetail(title, text)
		title = ""
	}
}

func (t *textReport) printDetail(title, text string) {
	if title != "" {
		title += ":"
	}
	t.put(dim, "  %-13s", title)
	t.line(plain, "%s", text)
}

func briefType(part *typeGroup) string {
	if len(part.accesses) == 0 {
		return part.name
	}
	return part.name + " (" + plural(len(part.accesses), "access", "accesses") + ")"
}

func (t *textReport) briefSite(site ir.ID) string {
	name := t.objectSubject(site, cmp.Or(t.callee(site), "an object"))
	return fmt.Sprintf("%s (%s)", name, t.position(t.remark(site, "")))
}

func (t *textReport) briefGuard(guard *analysis.Guard) string {
	claim := t.guardRemark(guard)
	return fmt.Sprintf("%s (%s)", claim.Message, t.position(claim))
}
