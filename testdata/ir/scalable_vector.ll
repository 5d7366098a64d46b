; A scalable vector may reach past its least size.
; native: no

target triple = "aarch64-unknown-linux-gnu"

define internal void @double(ptr %p) {
  %v = load <vscale x 4 x float>, ptr %p
  %w = fadd <vscale x 4 x float> %v, %v
  store <vscale x 4 x float> %w, ptr %p
  ret void
}

define i32 @main() {
  %confused = alloca [64 x i32]
  %x = alloca i32
  %slots = alloca [64 x ptr]
  call void @double(ptr %confused)
  %fifth = getelementptr i32, ptr %confused, i64 4
  %old = atomicrmw add ptr %fifth, i32 1 monotonic
  call void @TYPEUNSAFE(ptr %confused)
  %next = getelementptr <vscale x 2 x i64>, ptr %slots, i64 1
  store ptr %x, ptr %next
  %at = getelementptr ptr, ptr %slots, i64 4
  %got = load ptr, ptr %at
  call void @MAYALIAS(ptr %got, ptr %x)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @TYPEUNSAFE(ptr)
