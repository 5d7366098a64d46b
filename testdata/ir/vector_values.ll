; Vectors carry pointers through shuffles, vector GEPs and casts to integers.

define i32 @main(i32 %argc, ptr %argv) {
  %x = alloca [4 x i32]
  %y = alloca [4 x i32]
  %apart = alloca i32
  %slots = alloca [2 x ptr], align 16
  %one = insertelement <2 x ptr> poison, ptr %x, i32 0
  %two = insertelement <2 x ptr> %one, ptr %y, i32 %argc
  %swapped = shufflevector <2 x ptr> poison, <2 x ptr> %two, <2 x i32> <i32 3, i32 2>
  %moved = getelementptr i32, <2 x ptr> %swapped, <2 x i64> <i64 1, i64 2>
  %numbers = ptrtoint <2 x ptr> %moved to <2 x i64>
  %further = add <2 x i64> %numbers, <i64 8, i64 4>
  %quarters = bitcast <2 x i64> %further to <4 x i32>
  store <4 x i32> %quarters, ptr %slots
  %second = getelementptr ptr, ptr %slots, i64 1
  %got = load ptr, ptr %second
  %x3 = getelementptr i32, ptr %x, i64 3
  call void @MAYALIAS(ptr %got, ptr %x3)
  %lane = extractelement <2 x ptr> %moved, i32 0
  %y1 = getelementptr i32, ptr %y, i64 1
  call void @MAYALIAS(ptr %lane, ptr %y1)
  call void @NOALIAS(ptr %lane, ptr %apart)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
