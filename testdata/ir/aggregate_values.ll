; Nested aggregates carry pointers through insertion, calls, memory and extraction.

%pair = type { i32, [2 x ptr] }
@g = internal global i32 0

define internal %pair @wrap(ptr %p) {
  %v = insertvalue %pair { i32 1, [2 x ptr] [ptr @g, ptr null] }, ptr %p, 1, 1
  ret %pair %v
}

define i32 @main() {
  %x = alloca i32
  %apart = alloca i32
  %memory = alloca %pair
  %v = call %pair @wrap(ptr %x)
  store %pair %v, ptr %memory
  %field = getelementptr i8, ptr %memory, i64 16
  %stored = load ptr, ptr %field
  call void @MAYALIAS(ptr %stored, ptr %x)
  %whole = load %pair, ptr %memory
  %inner = extractvalue %pair %whole, 1
  %first = extractvalue [2 x ptr] %inner, 0
  call void @MAYALIAS(ptr %first, ptr @g)
  call void @NOALIAS(ptr %first, ptr %apart)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
