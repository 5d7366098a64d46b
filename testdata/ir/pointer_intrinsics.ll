; Intrinsics return their pointer, masked or as it is.

@local = internal thread_local global ptr null

define i32 @main() {
  %block = alloca [8 x ptr], align 64
  %inner = getelementptr ptr, ptr %block, i64 5
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %inner, i64 -64)
  %laundered = call ptr @llvm.launder.invariant.group.p0(ptr %masked)
  %slot = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store ptr %laundered, ptr %slot
  %again = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %got = load ptr, ptr %again
  call void @MAYALIAS(ptr %got, ptr %block)
  call void @TYPESAFE(ptr @local)
  ret i32 0
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare ptr @llvm.launder.invariant.group.p0(ptr)
declare ptr @llvm.threadlocal.address.p0(ptr)

declare void @MAYALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
