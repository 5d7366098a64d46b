; Calls of null, undef and poison have no target, and a constructor may be only declared.
; native: no

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @elsewhere, ptr null }]

define i32 @main() {
  %x = alloca i32
  %apart = alloca i32
  %a = call ptr null(ptr %x)
  %b = call ptr undef(ptr %a)
  call void poison(ptr %b)
  call void @llvm.va_end.p0(ptr undef)
  call void @NOALIAS(ptr %x, ptr %apart)
  call void @TYPESAFE(ptr %apart)
  ret i32 0
}

declare void @elsewhere()
declare void @llvm.va_end.p0(ptr)

declare void @NOALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
