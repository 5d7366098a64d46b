; Rust's allocator makes objects, and its realloc carries their types and pointers.
; native: no

define i32 @main() {
  %x = alloca i32
  %a = call ptr @__rust_alloc(i64 16, i64 8)
  %b = call ptr @__rust_alloc_zeroed(i64 16, i64 8)
  store ptr %x, ptr %a
  store double 1.5, ptr %b
  %grown = call ptr @__rust_realloc(ptr %a, i64 16, i64 8, i64 32)
  %confused = call ptr @__rust_realloc(ptr %b, i64 16, i64 8, i64 32)
  %got = load ptr, ptr %grown
  %old = atomicrmw add ptr %confused, i64 1 monotonic
  call void @MAYALIAS(ptr %got, ptr %x)
  call void @NOALIAS(ptr %a, ptr %b)
  call void @TYPESAFE(ptr %grown)
  call void @TYPEUNSAFE(ptr %confused)
  ret i32 0
}

declare ptr @__rust_alloc(i64, i64)
declare ptr @__rust_alloc_zeroed(i64, i64)
declare ptr @__rust_realloc(ptr, i64, i64, i64)

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
declare void @TYPEUNSAFE(ptr)
