// Package model describes what library functions do to memory, as data.
//
// A [Table] maps symbol names to short lists of effects. The built-in table covers the C, C++ and
// Rust runtimes, POSIX, OpenMP and MPI; docs/models.md gives the format.
package model

// A Model is the effects of one function, in no particular order of time.
type Model struct {
	Effects []Effect
	Locals  int // how many local names the effects bind
}

// EffectKind tells which fields of an [Effect] apply.
type EffectKind uint8

// The kinds of effect. P, Q and N are the fields of [Effect].
const (
	Bind    EffectKind = iota // let x = P; x is local number Index
	Return                    // return P
	Store                     // *P = Q, a pointer store
	Read                      // read P as T[N]
	Write                     // write P as T[N]
	Fill                      // fill P, N: N bytes get a value that is no address and has no type
	Peek                      // peek P, N: N bytes are looked at, as by memcmp, and not passed on
	Input                     // input P, N: N bytes come from outside, as by fread
	Output                    // output P, N: N bytes go outside, as by fwrite
	Copy                      // copy P, Q, N: N bytes move from Q to P
	Free                      // free P
	Escape                    // escape P: unseen code may do anything to all that P reaches
	Eval                      // call F(ARGS), its result unused; P is the Call
	Format                    // printf $i or scanf $i: argument Index is a format for those after it
	VFormat                   // vprintf $i or vscanf $i: likewise, with a va_list after it
	Buffer                    // buffer P: P is a message buffer that a run-time tracker may look up
	Address                   // address P: a derived datatype may be built from the address P
	Load                      // loads: the function loads code
	Keep                      // keep P: the library holds on to P, and may read and write it in any later call
)

// An Effect is one statement of a model.
type Effect struct {
	Kind  EffectKind
	P, Q  *Expr
	N     Count
	Type  string // Read and Write: i8, i16, i32, i64, i128, half, float, double, fp80, fp128, ptr or word
	Index int
	Scan  bool // Format and VFormat: scanf rather than printf

	// If is nil unless the effect needs an argument to pass a test. A reader of the model may ignore
	// it, since any effect only may happen.
	If *Condition
}

// A Condition tests an integer argument, as in "if $4 != -1".
type Condition struct {
	Arg   int
	Equal bool // the argument must equal Value; otherwise it must differ
	Value int64
}

// Allows reports whether an argument with the value n passes the test.
func (c *Condition) Allows(n int64) bool { return (n == c.Value) == c.Equal }

// ExprKind tells which fields of an [Expr] apply.
type ExprKind uint8

// The kinds of pointer expression.
const (
	Arg     ExprKind = iota // $0: argument Index
	Rest                    // $3...: in a Call or an Escape, the arguments from Index on
	Local                   // x: local number Index
	Deref                   // *X: the pointer stored at X
	Offset                  // X + N, X - N: a constant, or with N.Any, any whole number of steps forward
	Within                  // within(X, N): X as a pointer into an array of N bytes that it never leaves
	New                     // new(N): fresh heap memory of N bytes
	Temp                    // temp: fresh memory that the library owns
	Static                  // @name: the library's one object of that name
	Text                    // text: a string that the library owns and the program only reads
	Outside                 // outside: memory that unseen code may touch
	Call                    // call X(Args): the result of a callback
	Null                    // null: no address
)

// An Expr is a pointer that a model computes.
type Expr struct {
	Kind  ExprKind
	X     *Expr
	Args  []*Expr
	N     Count
	Index int
	Name  string
}

// A Count is a product such as 8, $1*$2, 2w or ?*$2. The suffix w counts pointer-sized words, and
// the factor ? is any number from zero up.
type Count struct {
	Factor int64 // the product of the constants; negative for X - N
	Words  bool  // multiply by the size of a pointer
	Args   []int // multiply by these integer arguments
	Any    bool  // multiply by any number from zero up
}

// Constant returns the value of a count of bytes that has only one, or else -1.
func (c Count) Constant() int64 {
	if c.Any || c.Words || len(c.Args) > 0 || c.Factor < 0 {
		return -1
	}
	return c.Factor
}
