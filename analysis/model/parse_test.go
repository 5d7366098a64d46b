package model

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func arg(i int) *Expr { return &Expr{Kind: Arg, Index: i} }

func TestEffects(t *testing.T) {
	local, one := &Expr{Kind: Local}, Count{Factor: 1}
	for text, want := range map[string][]Effect{
		"":                       nil,
		"loads":                  {{Kind: Load}},
		"return new($0*$1*4)":    {{Kind: Return, P: &Expr{Kind: New, N: Count{Factor: 4, Args: []int{0, 1}}}}},
		"let x = temp; free x":   {{Kind: Bind, P: &Expr{Kind: Temp}}, {Kind: Free, P: local}},
		"**$0 = @name":           {{Kind: Store, P: &Expr{Kind: Deref, X: arg(0)}, Q: &Expr{Kind: Static, Name: "name"}}},
		"read $0, $1 as double":  {{Kind: Read, P: arg(0), Type: "double", N: one}, {Kind: Read, P: arg(1), Type: "double", N: one}},
		"write $0":               {{Kind: Write, P: arg(0), Type: "i8", N: anyCount()}},
		"copy $0, $1, 2w":        {{Kind: Copy, P: arg(0), Q: arg(1), N: Count{Factor: 2, Words: true}}},
		"input $3":               {{Kind: Input, P: arg(3), N: anyCount()}},
		"vscanf $2":              {{Kind: VFormat, Index: 2, Scan: true}},
		"escape $1...":           {{Kind: Escape, P: &Expr{Kind: Rest, Index: 1}}},
		"buffer within($0, 1)":   {{Kind: Buffer, P: &Expr{Kind: Within, X: arg(0), N: one}}},
		"call $1(text, outside)": {{Kind: Eval, P: &Expr{Kind: Call, X: arg(1), Args: []*Expr{{Kind: Text}, {Kind: Outside}}}}},
		"address *$0 - ?*8": {{Kind: Address, P: &Expr{
			Kind: Offset, X: &Expr{Kind: Deref, X: arg(0)}, N: Count{Factor: -8, Any: true},
		}}},
	} {
		if got, _ := extend(t, "f: "+text).Lookup("f"); !reflect.DeepEqual(got.Effects, want) {
			t.Errorf("%q gives %+v, want %+v", text, got.Effects, want)
		}
	}
}

func TestUse(t *testing.T) {
	for text, expanded := range map[string]string{
		"use malloc($2)":                      "return new($2)",
		"use calloc($1*$2, 2w)":               "return new($1*$2*2w)",
		"use malloc(*$0)":                     "let p = *$0; return new(?)",
		"use malloc()":                        "return new(?)",
		"use free()":                          "free null",
		"use printf($3)":                      "printf $3",
		"let a = temp; use realloc(a + 8, 4)": "let a = temp; let p = a + 8; let n = new(4); copy n, p; free p; return n",
	} {
		table := extend(t, "f: "+text+"\ng: "+expanded)
		got, _ := table.Lookup("f")
		if want, _ := table.Lookup("g"); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

// doubling returns entries of which each uses the one before it twice.
func doubling(first string, n int) string {
	text := "f0: " + first
	for i := range n {
		text += fmt.Sprintf("\nf%d: use f%d($0); use f%[2]d($0)", i+1, i)
	}
	return text
}

var refused = map[string]string{
	"malloc return new($0)":                 "1:1: expected names, a colon and effects",
	": free $0":                             "1:1: expected a name before the colon",
	"f, g: free $0":                         "1:2: unexpected ','",
	"f \\\n":                                "2:1: expected more names",
	"[MPI_":                                 "1:6: expected ]",
	"f:\n  retrun $0":                       `2:3: expected an effect, found "retrun"`,
	"f: free":                               "1:8: expected a pointer",
	"f: free x":                             `1:9: expected a pointer, found "x"`,
	"f: free $0 $1":                         "1:12: expected the end of the effect",
	"f: free $1...":                         "1:9: expected an argument",
	"f: free $256":                          "1:9: expected an argument",
	"f: free \x1b":                          `1:9: expected a pointer, found "\x1b"`,
	"f: read $0 as int":                     "1:15: expected one of i8,",
	"f: return new(8":                       `1:16: expected ")"`,
	"f: return new(1w*1w)":                  "1:20: a count has two factors in words",
	"f: fill $0, 9999999*9999999":           "1:28: a count is over 2^40",
	"f: let x = $0; let x = $1":             `1:20: "x" is already bound`,
	"f: let temp = $0":                      "1:8: expected a name",
	"f: unseen; free $0":                    "1:12: expected nothing after",
	"f: use f()":                            "1:8: expected the name of an earlier model",
	"f: use printf(text)":                   "1:19: the used entry takes variadic arguments",
	doubling("free $0", 60):                 "10:26: more than 256 effects",
	"f: free " + strings.Repeat("(", 1e6):   "1:41: expression nested more than 32 deep",
	"f: free " + strings.Repeat("*", 1e6):   "1:41: expression nested more than 32 deep",
	"f: free $0" + strings.Repeat("+1", 99): "1:75: expression nested more than 32 deep",
	strings.Repeat("a*:\n", 5000):           "4097:4: more than 4096 names",
}

func TestRefused(t *testing.T) {
	for text, want := range refused {
		if _, err := Builtin().Extend("my.models", text); err == nil || !strings.HasPrefix(err.Error(), "my.models:"+want) {
			t.Errorf("%.40q: got %v, want my.models:%s", text, err, want)
		}
	}
}

// walk visits each expression of an effect.
func (e Effect) walk(visit func(*Expr)) {
	for stack := []*Expr{e.P, e.Q}; len(stack) > 0; {
		x := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if x != nil {
			visit(x)
			stack = append(append(stack, x.X), x.Args...)
		}
	}
}

// checkModel checks what an interpreter relies on: no operand is missing, and each local is bound
// once, before it is named.
func checkModel(t *testing.T, m *Model) {
	t.Helper()
	bound := make([]bool, m.Locals)
	for _, e := range m.Effects {
		if (e.P == nil) != (e.Kind == Format || e.Kind == VFormat || e.Kind == Load) || (e.Q != nil) != (e.Kind == Store || e.Kind == Copy) {
			t.Fatalf("wrong operands in %+v", e)
		}
		e.walk(func(x *Expr) {
			if x.Kind == Local && !bound[x.Index] || (x.X != nil) != (x.Kind == Deref || x.Kind == Offset || x.Kind == Within || x.Kind == Call) {
				t.Fatalf("bad expression %+v", x)
			}
		})
		if e.Kind == Bind {
			if bound[e.Index] {
				t.Fatalf("local %d is bound twice", e.Index)
			}
			bound[e.Index] = true
		}
	}
}

func FuzzExtend(f *testing.F) {
	eachBuiltin(f, func(names []string, e *entry) {
		if e.end-e.start > 60 {
			f.Add(names[0] + ":" + e.file.text[e.start:e.end])
		}
	})
	for text := range refused {
		f.Add(text[:min(len(text), 200)])
	}
	positioned := regexp.MustCompile(`^my\.models:\d+:\d+: \PC+$`)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Builtin().Extend("my.models", text)
		if err != nil {
			if !positioned.MatchString(err.Error()) {
				t.Fatalf("bad message %q", err)
			}
			return
		}
		for _, e := range table.exact {
			if e.model != nil {
				checkModel(t, e.model)
			}
		}
	})
}
