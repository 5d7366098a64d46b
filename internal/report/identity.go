package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// This file gives findings names that survive edits. Reports store them, so a change to how one is
// computed makes every stored baseline forget its findings.

// A statement stands for the source code that a finding lies in, without quoting it. Neither hash
// sees spaces, line breaks, comments or what a literal holds.
type statement struct {
	Text  string `json:"text"`
	Shape string `json:"shape"` // does not see the names of local variables either
}

// addStatements gives e its statement, and those that repeat its cast.
func (p *program) addStatements(e *entry) {
	cited := []remark{e.Uses[0].remark}
	e.Statement = p.statementOf(cited[0])
	if e.Statement == nil || e.finding.Guard == nil {
		return
	}
	for _, at := range e.finding.Guard.Fault.Repeats {
		repeat := p.remark(at, "")
		s := p.statementOf(repeat)
		isCited := slices.ContainsFunc(cited, func(r remark) bool { return p.sameStatement(r, repeat) })
		if s != nil && !isCited {
			cited = append(cited, repeat)
			e.Repeats = append(e.Repeats, *s)
			e.repeatAt = append(e.repeatAt, at)
		}
	}
}

// sameStatement reports whether no statement ends between two places.
func (p *program) sameStatement(a, b remark) bool {
	x, hasX := p.offsetOf(a)
	y, hasY := p.offsetOf(b)
	if !hasX || !hasY || p.file(a) != p.file(b) {
		return false
	}
	return !strings.ContainsAny(p.file(a).code()[min(x, y):max(x, y)], statementEnds)
}

// offsetOf returns the byte of its file that a remark points at, if the source is at hand.
func (p *program) offsetOf(r remark) (int, bool) {
	text := p.file(r).text()
	l := r.Location.Own()
	if !r.hasLine || !text.has(l.Line) {
		return 0, false
	}
	column := min(max(l.Column-1, 0), len(text.line(l.Line)))
	return text.starts[l.Line-1] + column, true
}

// statementOf returns nil if the source is not at hand.
func (p *program) statementOf(r remark) *statement {
	offset, ok := p.offsetOf(r)
	if !ok {
		return nil
	}
	tokens := statementAt(p.file(r).code(), offset)
	return &statement{Text: digest(tokens...), Shape: digest(p.vocabulary(r.id).shape(tokens)...)}
}

// A vocabulary tells what the names in one function stand for, as far as that is known. Debug info
// lacks the variables that the optimiser removed.
type vocabulary struct {
	locals   map[string]bool
	isGlobal func(name string) bool
}

func (p *program) vocabulary(at ir.ID) vocabulary {
	m := p.names.Module()
	v := vocabulary{locals: map[string]bool{}}
	v.isGlobal = func(name string) bool {
		id, ok := m.Lookup(name)
		return ok && m.Globals[id].Kind == ir.Variable
	}
	if f, _ := m.Instr(at); f != nil {
		for _, variable := range m.Variables(f) {
			v.locals[variable.Name] = true
		}
	}
	return v
}

// shape blanks each word that could be a local variable. What stays are the numbers, the
// operators, and the names of globals, members and called functions: "sum += p->id * 2" and
// "total += r->id * 2" both become "_ += _->id * 2".
func (v vocabulary) shape(tokens []string) []string {
	shape := slices.Clone(tokens)
	for i, token := range tokens {
		isName := isWordByte(token[0]) && !isDigit(token[0])
		isMember := i > 0 && (tokens[i-1] == "." || tokens[i-1] == "->")
		isCalled := i+1 < len(tokens) && tokens[i+1] == "("
		mayBeLocal := v.locals[token] || !isCalled && !v.isGlobal(token)
		if isName && !isMember && mayBeLocal {
			shape[i] = "_"
		}
	}
	return shape
}

// addFingerprints gives each entry a name that has no line numbers in it. Entries that would share
// one are numbered.
func addFingerprints(entries []*entry) {
	seen := fingerprinter{}
	for _, e := range entries {
		parts := []string{e.Rule}
		for _, u := range e.sides() {
			parts = append(parts, stablePlace(u.Location), u.Expr, u.Type+u.SourceType)
		}
		if e.Actual != "" {
			parts = append(parts, e.Actual)
		}
		e.Fingerprint = seen.next(parts...)
	}
}

// stablePlace returns the parts of a location that change neither with the lines around it nor
// with the path of the checkout.
func stablePlace(l source.Location) string {
	own := l.Own()
	if own.IR {
		return own.Function
	}
	return filepath.Base(own.File) + " " + own.Function
}

// A fingerprinter counts the fingerprints that have been given out.
type fingerprinter map[string]int

func (o fingerprinter) next(parts ...string) string {
	name := digest(parts...)
	o[name]++
	return fmt.Sprintf("%s:%d", name, o[name])
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
