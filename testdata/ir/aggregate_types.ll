; An aggregate that is loaded or stored counts as its members.

define internal void @set(ptr %p, { i32, [2 x float] } %v) {
  store { i32, [2 x float] } %v, ptr %p
  ret void
}

define i32 @main() {
  %right = alloca [3 x i32]
  %confused = alloca [3 x i32]
  %constant = alloca [3 x i32]
  call void @set(ptr %right, { i32, [2 x float] } { i32 1, [2 x float] [float 1.0, float 2.0] })
  call void @set(ptr %confused, { i32, [2 x float] } { i32 1, [2 x float] [float 1.0, float 2.0] })
  store { i32, [2 x float] } { i32 1, [2 x float] [float 0.0, float 2.0] }, ptr %constant
  %a = atomicrmw add ptr %right, i32 1 monotonic
  %last = getelementptr i32, ptr %confused, i64 2
  %b = atomicrmw add ptr %last, i32 1 monotonic
  %end = getelementptr i32, ptr %constant, i64 2
  %c = atomicrmw add ptr %end, i32 1 monotonic
  call void @TYPESAFE(ptr %right)
  call void @TYPEUNSAFE(ptr %confused)
  call void @TYPEUNSAFE(ptr %constant)
  ret i32 0
}

declare void @TYPESAFE(ptr)
declare void @TYPEUNSAFE(ptr)
