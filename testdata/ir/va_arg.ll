; The va_arg instruction takes pointers from a list, also in another function.

define internal ptr @second(ptr %list) {
  %first = va_arg ptr %list, i64
  %p = va_arg ptr %list, ptr
  ret ptr %p
}

define internal ptr @pick(i32 %n, ...) {
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %p = call ptr @second(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret ptr %p
}

define i32 @main() {
  %x = alloca i32
  %apart = alloca i32
  %got = call ptr (i32, ...) @pick(i32 2, i64 7, ptr %x)
  call void @MAYALIAS(ptr %got, ptr %x)
  call void @NOALIAS(ptr %got, ptr %apart)
  ret i32 0
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
