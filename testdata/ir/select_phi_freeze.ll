; select, phi and freeze pass pointers on, and integers that hold them.

define i32 @main(i32 %argc, ptr %argv) {
entry:
  %x = alloca i32
  %y = alloca i32
  %apart = alloca i32
  %many = icmp sgt i32 %argc, 1
  %chosen = select i1 %many, ptr %x, ptr %y
  br i1 %many, label %other, label %join
other:
  br label %join
join:
  %merged = phi ptr [ %chosen, %entry ], [ poison, %other ]
  %frozen = freeze ptr %merged
  %number = ptrtoint ptr %frozen to i64
  %again = freeze i64 %number
  %picked = select i1 %many, i64 0, i64 %again
  %back = inttoptr i64 %picked to ptr
  call void @MAYALIAS(ptr %back, ptr %y)
  call void @NOALIAS(ptr %back, ptr %apart)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @NOALIAS(ptr, ptr)
