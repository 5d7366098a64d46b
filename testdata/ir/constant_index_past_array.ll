; A constant index may leave its array, as in an address that the compiler folded.

%s = type { [2 x ptr], ptr, [1 x ptr] }

define i32 @main() {
  %x = alloca i32
  %s = alloca %s
  %past = getelementptr %s, ptr %s, i64 0, i32 0, i64 2
  store ptr %x, ptr %past
  %before = getelementptr %s, ptr %s, i64 0, i32 2, i64 -1
  %got = load ptr, ptr %before
  call void @MAYALIAS(ptr %got, ptr %x)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
