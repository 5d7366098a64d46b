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

// statementOf returns nil if the source is not at hand.
func (p *program) statementOf(r remark) *statement {
	file := p.file(r)
	l := r.Location.Own()
	if !r.hasLine || !file.text().has(l.Line) {
		return nil
	}
	line := file.text().line(l.Line)
	column := min(max(l.Column-1, 0), len(line))
	tokens := statementAt(file.code(), file.text().starts[l.Line-1]+column)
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
	seen := occurrences{}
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

// occurrences counts the fingerprints that have been given out.
type occurrences map[string]int

func (o occurrences) next(parts ...string) string {
	name := digest(parts...)
	o[name]++
	return fmt.Sprintf("%s:%d", name, o[name])
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
