; Casts between address spaces keep the target, and each space has its own pointer size.
; native: no

target datalayout = "e-p:64:64-p3:32:32"

@shared = internal addrspace(3) global [2 x i32] zeroinitializer
@other = internal addrspace(3) global i32 0
@table = internal global [2 x ptr addrspace(3)] [ptr addrspace(3) @other, ptr addrspace(3) @shared]

define i32 @main() {
  %second = getelementptr i8, ptr @table, i64 4
  %near = load ptr addrspace(3), ptr %second
  %number = ptrtoint ptr addrspace(3) %near to i32
  %next = add i32 %number, 4
  %back = inttoptr i32 %next to ptr addrspace(3)
  %far = addrspacecast ptr addrspace(3) %back to ptr
  call void @MAYALIAS(ptr %far, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i64 1))
  call void @TYPESAFE(ptr @table)
  ret i32 0
}

declare void @MAYALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
