; A table holds 32-bit distances from itself, for llvm.load.relative or for plain arithmetic.

@x = internal global i32 0
@y = internal global i32 0
@apart = internal global i32 0
@strings = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @x to i64), i64 ptrtoint (ptr @strings to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @y to i64), i64 ptrtoint (ptr @strings to i64)) to i32)]
@z = internal global i32 0
@by.hand = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr @z to i64), i64 ptrtoint (ptr @by.hand to i64)) to i32)

define i32 @main(i32 %argc, ptr %argv) {
  %offset = shl i32 %argc, 2
  %got = call ptr @llvm.load.relative.i32(ptr @strings, i32 %offset)
  call void @MAYALIAS(ptr %got, ptr @y)
  call void @NOALIAS(ptr %got, ptr @apart)
  %distance = load i32, ptr @by.hand
  %added = getelementptr i8, ptr @by.hand, i32 %distance
  call void @MAYALIAS(ptr %added, ptr @z)
  ret i32 0
}

declare ptr @llvm.load.relative.i32(ptr, i32)

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
