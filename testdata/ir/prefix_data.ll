; The data before a function's code can be loaded through its address.
; native: no

@target = internal global i64 0

declare void @MAYALIAS(ptr, ptr)

define internal void @f() prefix ptr @target {
  ret void
}

define i32 @main() {
  %before = getelementptr i8, ptr @f, i64 -8
  %loaded = load ptr, ptr %before
  call void @MAYALIAS(ptr %loaded, ptr @target)
  ret i32 0
}
