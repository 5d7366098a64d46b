; A pointer is moved as an integer, a double, a vector and an aggregate.

define i32 @main() {
  %x = alloca i32
  %a = alloca ptr
  %b = alloca ptr
  %c = alloca ptr
  %d = alloca ptr
  %e = alloca ptr
  store ptr %x, ptr %a
  %integer = load i64, ptr %a
  store i64 %integer, ptr %b
  %real = load double, ptr %b
  store double %real, ptr %c
  %vector = load <2 x float>, ptr %c
  store <2 x float> %vector, ptr %d
  %aggregate = load { i16, i16, [4 x i8] }, ptr %d
  store { i16, i16, [4 x i8] } %aggregate, ptr %e
  %got = load ptr, ptr %e
  call void @MAYALIAS(ptr %got, ptr %x)
  call void @TYPESAFE(ptr %c)
  call void @TYPESAFE(ptr %e)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
