; A byval parameter holds the pointers of its argument, and an sret one takes them back.

%big = type { i64, i64, ptr }

define internal void @pass(ptr sret(%big) %out, ptr byval(%big) %in) {
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 24, i1 false)
  ret void
}

define i32 @main() {
  %x = alloca i32
  %apart = alloca i32
  %in = alloca %big
  %out = alloca %big
  %in.p = getelementptr %big, ptr %in, i32 0, i32 2
  store ptr %x, ptr %in.p
  call void @pass(ptr sret(%big) %out, ptr byval(%big) %in)
  %out.p = getelementptr %big, ptr %out, i32 0, i32 2
  %got = load ptr, ptr %out.p
  call void @MAYALIAS(ptr %got, ptr %x)
  call void @NOALIAS(ptr %got, ptr %apart)
  ret i32 0
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
