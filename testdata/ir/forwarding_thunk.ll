; A musttail call passes on the variadic arguments that it does not name.

define internal ptr @second(ptr %a, ptr %b) {
  ret ptr %b
}

define internal ptr @thunk(ptr %a, ...) "thunk" {
  %r = musttail call ptr (ptr, ...) @second(ptr %a, ...)
  ret ptr %r
}

define i32 @main() {
  %x = alloca i32
  %got = call ptr (ptr, ...) @thunk(ptr null, ptr %x)
  call void @MAYALIAS(ptr %got, ptr %x)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
