package generate

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A function is a C function that is being written. A helper gets its parameters as its body turns
// out to need them, and its one call is written last.
type function struct {
	name       string
	caller     *function // nil if it can have no parameters
	parameters []string  // such as "long n"
	names      []string  // of the parameters
	arguments  []string  // expressions in the caller
	statements []string
}

// A value is an expression that has a meaning in one function.
type value struct {
	in         *function
	typ        string
	expression string
}

func (f *function) add(format string, args ...any) {
	f.statements = append(f.statements, fmt.Sprintf(format, args...))
}

func (f *function) definition(attributes, result string) string {
	parameters := cmp.Or(strings.Join(f.parameters, ", "), "void")
	body := strings.Join(f.statements, "\n  ")
	return fmt.Sprintf("%s %s %s(%s) {\n  %s\n}", attributes, result, f.name, parameters, body)
}

// parameter adds a parameter that gets an expression of the caller, and returns its name.
func (w *writer) parameter(f *function, typ, argument string) string {
	name := w.name("arg")
	f.parameters = append(f.parameters, typ+" "+name)
	f.names = append(f.names, name)
	f.arguments = append(f.arguments, argument)
	return name
}

// variable keeps the value of an expression in a new local variable, and returns its name.
func (w *writer) variable(f *function, typ, expression string) string {
	name := w.name("v")
	f.add("%s %s = %s;", typ, name, expression)
	return name
}

// handDown passes a value down the calls that lead to f, and returns its name there.
func (w *writer) handDown(f *function, v value) string {
	if f == v.in {
		return v.expression
	}
	return w.parameter(f, v.typ, w.handDown(f.caller, v))
}

// number returns an expression for n, which is not negative: a constant, or else a hidden number.
func (w *writer) number(f *function, n int) string {
	if w.oneIn(4) {
		return strconv.Itoa(n)
	}
	return w.hidden(f, n)
}

// oftenConstant is like number, but prefers a constant.
func (w *writer) oftenConstant(f *function, n int) string {
	if w.oneIn(4) {
		return w.hidden(f, n)
	}
	return strconv.Itoa(n)
}

// hidden returns an expression for n that is no constant in f. A caller may know the constant.
func (w *writer) hidden(f *function, n int) string {
	typ := pick(w, "int", "long", "size_t", "size_t", "unsigned")
	if f.caller != nil && !w.oneIn(4) {
		return w.parameter(f, typ, w.number(f.caller, n))
	}
	return w.variable(f, typ, fmt.Sprintf("%d * one", n))
}

// inHelper has body write a new function, and calls that from f. Both body and inHelper return an
// expression of the result type, or nothing if that is void.
func (w *writer) inHelper(f *function, result string, body func(helper *function) string) string {
	helper := &function{name: w.name("helper"), caller: f}
	returned := body(helper)
	if w.oneIn(10) {
		w.makeRecursive(helper)
	}
	helper.add("return %s;", returned)
	w.declare("%s", helper.definition(pick(w, "KEEP", "KEEP", "KEEP", "KEEP static", "static"), result))

	callee := helper.name
	if w.oneIn(8) {
		callee = w.variable(f, fmt.Sprintf("__typeof__(&%s) volatile", helper.name), helper.name)
	}
	call := fmt.Sprintf("%s(%s)", callee, strings.Join(helper.arguments, ", "))
	if result == "void" {
		f.add("%s;", call)
		return ""
	}
	return w.variable(f, result, call)
}

// makeRecursive has a helper call itself once before it does its work.
func (w *writer) makeRecursive(helper *function) {
	depth := w.parameter(helper, "int", "one")
	arguments := strings.Join(helper.names, ", ") + " - 1"
	recursion := fmt.Sprintf("if (%s) return %s(%s);", depth, helper.name, arguments)
	helper.statements = append([]string{recursion}, helper.statements...)
}
