; A GEP's index is sign-extended, and its arithmetic wraps.

define i32 @main(i32 %argc, ptr %argv) {
  %slots = alloca [8 x ptr]
  %x = alloca i32
  %y = alloca i32
  %z = alloca i32
  %end = getelementptr ptr, ptr %slots, i64 8
  %last = getelementptr ptr, ptr %end, i8 255
  store ptr %x, ptr %last
  %seventh = getelementptr ptr, ptr %slots, i64 7
  %a = load ptr, ptr %seventh
  call void @MAYALIAS(ptr %a, ptr %x)
  %bit = trunc i32 %argc to i1
  %sixth = getelementptr ptr, ptr %seventh, i1 %bit
  store ptr %y, ptr %sixth
  %same = getelementptr ptr, ptr %slots, i64 6
  %b = load ptr, ptr %same
  call void @MAYALIAS(ptr %b, ptr %y)
  %wrapped = getelementptr ptr, ptr %slots, i64 2305843009213693953
  store ptr %z, ptr %wrapped
  %first = getelementptr ptr, ptr %slots, i64 1
  %c = load ptr, ptr %first
  call void @MAYALIAS(ptr %c, ptr %z)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
