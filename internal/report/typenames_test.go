package report

import (
	"testing"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

func TestTypeNamesLeaveOutDefaultArguments(t *testing.T) {
	m, err := ir.Parse(t.Context(), ir.Source{Name: "a.ll", Text: "@g = global i32 0"})
	if err != nil {
		t.Fatal(err)
	}
	const text = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
	for full, want := range map[string]string{
		text: "std::string",
		"std::vector<" + text + ", std::allocator<" + text + " > >":                     "std::vector<std::string>",
		"std::map<int, Edge *, ByName, std::allocator<std::pair<const int, Edge *> > >": "std::map<int, Edge *, ByName>",
		"broken<int, std::allocator<":                                                   "broken<int",
	} {
		if got := typeName(srctype.For(m).Named(srctype.Int, full, 4)); got != want {
			t.Errorf("%s is spelt %s, want %s", full, got, want)
		}
	}
}

func TestSpokenNames(t *testing.T) {
	for symbol, want := range map[string]string{
		"__isoc23_sscanf":                    "sscanf",
		"__sprintf_chk":                      "sprintf",
		"llvm.memcpy.p0.p0.i64":              "memcpy",
		"llvm.masked.load.v4i32":             "",
		"vtable for Shape":                   "",
		"std::__cxx11::basic_string::append": "std::basic_string::append",
		"parse":                              "parse",
	} {
		if got := spokenName(symbol); got != want {
			t.Errorf("%s is called %q, want %q", symbol, got, want)
		}
	}
}
