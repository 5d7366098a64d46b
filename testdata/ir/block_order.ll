; A value is used in a block that comes before its definition in the text.

define i32 @main() {
entry:
  %slots = alloca [4 x ptr]
  %x = alloca i32
  br label %first
second:
  %at = getelementptr i8, ptr %middle, i64 8
  store ptr %x, ptr %at
  %third = getelementptr ptr, ptr %slots, i64 2
  %got = load ptr, ptr %third
  call void @MAYALIAS(ptr %got, ptr %x)
  ret i32 0
first:
  %middle = getelementptr i8, ptr %slots, i64 8
  br label %second
dead:
  %self = getelementptr i8, ptr %self, i64 1
  store i8 0, ptr %self
  br label %dead
}

declare void @MAYALIAS(ptr, ptr)
