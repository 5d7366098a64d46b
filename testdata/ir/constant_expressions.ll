; Addresses hide in constant expressions, in operands and in initialisers.

@array = internal global [4 x i64] zeroinitializer
@other = internal global i64 0
@as.integer = internal global i64 add (i64 ptrtoint (ptr @array to i64), i64 16)
@backwards = internal global ptr getelementptr (i64, ptr getelementptr ([4 x i64], ptr @array, i64 1), i64 -1)
@nested = internal global { i8, <2 x ptr> } { i8 0, <2 x ptr> <ptr null, ptr @other> }
@middle = internal alias i64, getelementptr (i64, ptr @array, i64 2)
@renamed = internal alias i64, ptr @middle

define i32 @main() {
  %a = load ptr, ptr @as.integer
  call void @MAYALIAS(ptr %a, ptr @renamed)
  %b = load ptr, ptr @backwards
  call void @MAYALIAS(ptr %b, ptr inttoptr (i64 add (i64 ptrtoint (ptr @array to i64), i64 24) to ptr))
  %c = load ptr, ptr getelementptr (i8, ptr @nested, i64 24)
  call void @MAYALIAS(ptr %c, ptr @other)
  call void @NOALIAS(ptr %c, ptr @middle)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
