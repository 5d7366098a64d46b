package report

import (
	"fmt"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// This file has the words for the two reasons that memory is not safe: a conflict between two
// uses, which makes it unsafe, and a cause, which makes it unknown.

// A meeting is a way in which the two uses of a conflict come to touch the same bytes.
type meeting struct {
	name     string
	sentence string            // about the instruction that brings them together
	step     analysis.StepKind // which that instruction is in an explanation
	advice   string
}

const foldAdvice = "To keep the fields apart, index a declared array instead of storing a pointer into it, " +
	"or allocate the array on its own."

var meetings = map[analysis.Via]meeting{
	analysis.ViaPointer: {
		name: "same-pointer",
		step: analysis.Merged,
		advice: "Both uses go through one pointer, so check the cast between them. " +
			"If both types are meant, convert the value or use a union.",
	},
	analysis.ViaCall: {
		name:     "call",
		sentence: "this call leads both to the same memory",
		step:     analysis.Passed,
		advice: "Check that the call is given the type that the callee expects. " +
			"If a tag rules the mismatch out, 'dsa run' shows whether it happens.",
	},
	analysis.ViaCopy: {
		name:     "copy",
		sentence: "the bytes are copied here",
		step:     analysis.Merged,
		advice:   "Check that the source and the destination of the copy have one layout.",
	},
	analysis.ViaMerge: {
		name:     "merge",
		sentence: "the two pointers are merged here, so they may be equal",
		step:     analysis.Merged,
		advice: "The uses may never touch one object: 'dsa run' shows whether they do. " +
			"To get a proof, give the two kinds of pointer a variable or field each.",
	},
	analysis.ViaFold: {
		name:     "fold",
		sentence: "the offsets become uncertain here, so the two may overlap",
		step:     analysis.Indexed,
		advice:   "The uses may never overlap: 'dsa run' shows whether they do. " + foldAdvice,
	},
}

func useOf(u analysis.Use) typesafety.Use {
	return typesafety.Use{At: u.At, Type: u.Type.String(), Offset: u.Offset, Size: u.Size}
}

// conflict says what a conflict is, at its first use.
func (p *program) conflict(c *analysis.Conflict) remark {
	a := p.use(useOf(c.A))
	if c.Beyond {
		a.Message = beyond(a)
	} else {
		a.Message = contrast(a, p.use(useOf(c.B)))
	}
	return a.remark
}

// conflictAdvice says what to do about the memory that a conflict makes unsafe.
func (p *program) conflictAdvice(c *analysis.Conflict) string {
	if p.isInLibrary(c.A.At) && (c.Beyond || p.isInLibrary(c.B.At)) {
		return "A library makes these uses, and probably keeps them apart in a way that the analysis does not follow. " +
			"'dsa run' checks what is left open."
	}
	if c.Beyond {
		return "Check the cast or the size that is allocated. " +
			"If objects of several sizes share one pointer, 'dsa run' shows whether the access ever meets a small one."
	}
	if c.A.Type == memory.Fragment || c.B.Type == memory.Fragment {
		return "A copy moves part of a scalar, or a pointer may lead to values of several sizes. " + meetings[c.Via].advice
	}
	f := &typesafety.Finding{A: useOf(c.A), B: useOf(c.B), Site: c.Site, Via: c.Via, Join: c.Join}
	if text := labelTexts[typesafety.NewLabeller(p.names).Label(f).String()]; text.advice != "" {
		return text.meaning + " " + text.advice
	}
	return meetings[c.Via].advice
}

// isInLibrary reports whether a use lies in a system header, or is a call of the C++ library.
func (p *program) isInLibrary(at ir.ID) bool {
	return p.names.Locate(at).System() || strings.HasPrefix(p.callee(at), "std::")
}

// A causeText has the words for one kind of cause.
type causeText struct {
	name      string
	subject   string // unless the cause has a symbol
	predicate string
	advice    string
}

var causeTexts = map[analysis.CauseKind]causeText{
	analysis.UnseenCall: {
		name:      "unseen-call",
		subject:   "a called function",
		predicate: "has neither a body nor a model",
		advice:    "Add the code that may be called here to the inputs, or give --whole-program if it is all there.",
	},
	analysis.Assembly: {
		name:      "assembly",
		subject:   "inline assembly",
		predicate: "may touch what it is given",
		advice:    "Build without the assembly, or move it into a function that a file for --models describes.",
	},
	analysis.Forged: {
		name:      "forged",
		subject:   "an address",
		predicate: "is made from an integer of unknown origin",
		advice:    "Keep the address in a pointer, or derive it from the pointer that it belongs to.",
	},
	analysis.Exposed: {
		name:      "exposed",
		subject:   "an address",
		predicate: "becomes an integer, which a forged address may equal",
		advice:    "Keep the address in a pointer, or remove the conversions that make pointers from integers of unknown origin.",
	},
	analysis.Exported: {
		name:      "exported",
		subject:   "a symbol",
		predicate: "is exported, so code outside the module may use it",
		advice:    "Make the symbol static, or give --whole-program if no outside code uses it.",
	},
	analysis.Library: {
		name:      "library",
		subject:   "a library",
		predicate: "owns memory that no model gives a type",
		advice:    "Hand the library a copy, or replace the function's model in a file for --models.",
	},
	analysis.Variadic: {
		name:      "variadic",
		subject:   "a variadic call",
		predicate: "passes arguments that cannot be followed",
		advice:    "Pass the pointer as a named parameter.",
	},
	analysis.UnknownInstr: {
		name:      "unknown-instruction",
		subject:   "an instruction",
		predicate: "is not known to this version of dsa",
		advice:    "Use a newer dsa, or IR from an older LLVM.",
	},
}

// A cause is a reason for unknown verdicts.
type cause struct {
	Kind   string `json:"kind"`
	Symbol string `json:"symbol,omitempty"` // as a model would name it
	remark
}

func (p *program) cause(c *analysis.Cause) cause {
	text := causeTexts[c.Kind]
	described := cause{Kind: text.name}
	if c.Callee != ir.NoID {
		described.Symbol = p.names.Module().Globals[c.Callee].Name
	}
	described.remark = p.remark(c.At, quoted(p.causeName(c), text.subject)+" "+text.predicate)
	return described
}

// causeName returns the source's name for the symbol that a cause is about, or "".
func (p *program) causeName(c *analysis.Cause) string {
	if c.Callee == ir.NoID {
		return ""
	}
	return spokenName(p.names.Symbol(c.Callee))
}

// causeAdvice says what to do about the memory that a cause makes unknown.
func (p *program) causeAdvice(c *analysis.Cause) string {
	if c.Kind == analysis.UnseenCall && c.Callee != ir.NoID {
		symbol := p.names.Module().Globals[c.Callee].Name
		return fmt.Sprintf("Add the file that defines %s to the inputs, or describe it in a file for --models.", symbol)
	}
	return causeTexts[c.Kind].advice
}

// A gap is all the causes that have one kind and symbol.
type gap struct {
	cause
	Affected typesafety.Affected `json:"affected"`
}

// gaps returns the first limit gaps of an analysis.
func (r *Report) gaps(limit int) []gap {
	if r.static == nil {
		return nil
	}
	return parallel.Map(head(r.static.Gaps, limit), func(g typesafety.Gap) gap {
		return gap{cause: r.cause(&g.Cause), Affected: g.Affected}
	})
}
