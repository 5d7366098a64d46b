; cmpxchg and atomicrmw store and return pointers, as ptr and as i64.

define i32 @main() {
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  %apart = alloca i32
  %slot = alloca ptr
  store atomic ptr null, ptr %slot seq_cst, align 8
  %first = cmpxchg ptr %slot, ptr null, ptr %x seq_cst seq_cst
  %was.x = atomicrmw xchg ptr %slot, ptr %y seq_cst
  call void @MAYALIAS(ptr %was.x, ptr %x)
  %y.number = ptrtoint ptr %y to i64
  %z.number = ptrtoint ptr %z to i64
  %second = cmpxchg ptr %slot, i64 %y.number, i64 %z.number seq_cst seq_cst
  %old = extractvalue { i64, i1 } %second, 0
  %was.y = inttoptr i64 %old to ptr
  call void @MAYALIAS(ptr %was.y, ptr %y)
  %now = load atomic ptr, ptr %slot seq_cst, align 8
  call void @MAYALIAS(ptr %now, ptr %z)
  call void @NOALIAS(ptr %now, ptr %apart)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
