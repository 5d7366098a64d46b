package ir

import "strings"

// Assembly returns the template of a call of inline assembly.
func (m *Module) Assembly(call ID) string {
	_, rest, _ := strings.Cut(m.Text(call), " asm ")
	_, rest, _ = strings.Cut(rest, `"`)
	template, _, _ := strings.Cut(rest, `"`) // a quote inside it is written as \22
	return unescape(template)
}
