; A function is named through an alias, dso_local_equivalent and no_cfi.

@renamed = internal alias ptr (ptr), ptr @identity
@slot = internal global ptr no_cfi @identity

define internal ptr @identity(ptr %p) {
  ret ptr %p
}

define i32 @main() {
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  %a = call ptr @renamed(ptr %x)
  call void @MAYALIAS(ptr %a, ptr %x)
  %b = call ptr dso_local_equivalent @identity(ptr %y)
  call void @MAYALIAS(ptr %b, ptr %y)
  %f = load ptr, ptr @slot
  %c = call ptr %f(ptr %z)
  call void @MAYALIAS(ptr %c, ptr %z)
  call void @NOALIAS(ptr %a, ptr %b)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
