package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

const plantedBugs = "bench/planted.txt"

var (
	// hasPlantedBugs lists the programs that plantedBugs has bugs for.
	hasPlantedBugs = []string{"yajl", "pkgconf", "expat", "jsoncpp", "leveldb"}

	optimizedDebuggable = build{clang: "22", level: "2", debug: true}
)

// findings prints what dsa says about correct programs, and how many planted bugs it finds.
func (b *bench) findings(ctx context.Context) error {
	b.paragraph("Correct programs, from %s. Lines are counted up to the last function of each file.", debuggable)
	b.header("Program", "Lines", "Guards", "Proved", "Callees", "Typed callees", "Default findings", "At `-O2 -g`")
	// CPython is left out, since it is too large to build without optimisation.
	programs := slices.DeleteFunc(slices.Clone(b.programs), func(name string) bool { return name == "cpython" })
	for _, name := range append(programs, hasPlantedBugs...) {
		if err := b.correctProgram(ctx, name); err != nil {
			return err
		}
	}
	b.endTable()

	b.paragraph("Planted bugs, and whether one of the first ten findings cites the changed statement.")
	b.header("Bug", "Place", "Found")
	for _, name := range hasPlantedBugs {
		if err := b.plantedProgram(ctx, name); err != nil {
			return err
		}
	}
	b.endTable()
	return nil
}

func (b *bench) correctProgram(ctx context.Context, name string) error {
	var reports []*typesafety.Report
	for _, how := range []build{debuggable, optimizedDebuggable} {
		inputs, err := b.inputs(ctx, how, name)
		if err != nil {
			return err
		}
		report, err := analyzeFile(ctx, inputs[0].path)
		if err != nil {
			return err
		}
		reports = append(reports, report)
	}
	result := reports[0].Result
	proved, typed := 0, 0
	for _, guard := range result.Guards() {
		if guard.Status == analysis.Proved {
			proved++
		}
	}
	for _, call := range result.Calls() {
		typed += len(result.TypedCallees(call.At))
	}
	b.row(name,
		strconv.Itoa(sourceLines(reports[0])),
		strconv.Itoa(len(result.Guards())),
		percent(float64(proved)/float64(len(result.Guards()))),
		fmt.Sprintf("%.1f", reports[0].MeanTargets),
		fmt.Sprintf("%.1f", float64(typed)/float64(len(result.Calls()))),
		strconv.Itoa(len(defaultFindings(reports[0]))),
		strconv.Itoa(len(defaultFindings(reports[1]))))
	return nil
}

func analyzeFile(ctx context.Context, path string) (*typesafety.Report, error) {
	m, err := load.Files(ctx, path)
	if err != nil {
		return nil, err
	}
	result, err := analysis.Analyze(ctx, m, analysis.Options{WholeProgram: true})
	if err != nil {
		return nil, err
	}
	return typesafety.NewReport(result), nil
}

func defaultFindings(report *typesafety.Report) []*typesafety.Finding {
	isLabelled := func(f *typesafety.Finding) bool { return f.Label != typesafety.NoLabel }
	return slices.DeleteFunc(slices.Collect(report.Findings()), isLabelled)
}

// sourceLines adds up, for each file of the program's own, the line of its last function.
func sourceLines(report *typesafety.Report) int {
	m := report.Result.Module()
	last := map[string]int{}
	for id := range ir.ID(len(m.Globals)) {
		if position, ok := m.Position(id); ok && m.Globals[id].Body != nil && !position.System() {
			last[position.File] = max(last[position.File], position.Line)
		}
	}
	lines := 0
	for _, n := range last {
		lines += n
	}
	return lines
}

func (b *bench) plantedProgram(ctx context.Context, name string) error {
	var path strings.Builder
	command := slices.Concat([]string{"bench/build-corpus", "-p", plantedBugs}, debuggable.flags(), []string{b.corpus, name})
	if err := run(ctx, &path, command...); err != nil {
		return err
	}
	report, err := analyzeFile(ctx, strings.TrimSpace(path.String()))
	if err != nil {
		return err
	}
	const firstFindings = 10
	findings := defaultFindings(report)
	cited := map[string]bool{}
	for _, f := range findings[:min(len(findings), firstFindings)] {
		for _, id := range citedBy(f) {
			l := report.Names.Locate(id)
			// The change may be on the second line of a statement.
			cited[fmt.Sprintf("%s:%d", filepath.Base(l.File), l.Line)] = true
			cited[fmt.Sprintf("%s:%d", filepath.Base(l.File), l.Line+1)] = true
		}
	}
	bugs, err := os.ReadFile(plantedBugs)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(bugs)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); fields[0] == name {
			place := filepath.Base(fields[1])
			b.row(name+": "+fields[3], place, map[bool]string{true: "yes", false: "no"}[cited[place]])
		}
	}
	return nil
}

func citedBy(f *typesafety.Finding) []ir.ID {
	cited := []ir.ID{f.A.At, f.B.At}
	if f.Guard != nil {
		cited = append(cited, f.Guard.Fault.Repeats...)
		for _, step := range f.Guard.Fault.Steps {
			cited = append(cited, step.At)
		}
	}
	return slices.DeleteFunc(cited, func(id ir.ID) bool { return id == ir.NoID })
}
