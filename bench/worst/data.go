package worst

// globals is n variables that their initialisers link into one ring. Each has a function that
// follows its link and stores a new object in its neighbour.
func globals(m module, n int) {
	for i := range n {
		m.printf(`@g%d = internal global %%node { ptr @g%d, ptr null, i64 0 }
define internal void @f%[1]d() {
  %%next = load ptr, ptr @g%[1]d
  %%field = getelementptr %%node, ptr %%next, i64 0, i32 1
  %%node = call ptr @malloc(i64 24)
  store ptr %%node, ptr %%field
  ret void
}`, i, (i+1)%n)
	}
	m.printf("define i32 @main() {")
	for i := range n {
		m.printf("  call void @f%d()", i)
	}
	m.printf("  ret i32 0\n}")
}

// wideStruct is a struct of n pointers. Each field is set by a function of its own, and read from
// a copy of the struct.
func wideStruct(m module, n int) {
	m.printf("%%wide = type {")
	m.list(n, func(int) string { return "ptr" })
	m.printf("}")
	for i := range n {
		m.printf(`define internal void @f%d(ptr %%wide) {
  %%field = getelementptr %%wide, ptr %%wide, i64 0, i32 %[1]d
  %%number = call ptr @malloc(i64 8)
  store ptr %%number, ptr %%field
  ret void
}`, i)
	}
	m.printf("define i32 @main() {\n  %%first = alloca %%wide\n  %%second = alloca %%wide")
	for i := range n {
		m.printf("  call void @f%d(ptr %%first)", i)
	}
	m.printf("  call void @llvm.memcpy.p0.p0.i64(ptr %%second, ptr %%first, i64 %d, i1 false)", 8*n)
	for i := range n {
		m.printf(`  %%field%d = getelementptr %%wide, ptr %%second, i64 0, i32 %[1]d
  %%number%[1]d = load ptr, ptr %%field%[1]d
  store double 1.0, ptr %%number%[1]d`, i)
	}
	m.printf("  ret i32 0\n}")
}
