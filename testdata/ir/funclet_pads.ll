; A catchpad of Windows writes the thrown object to the variable that it names.
; native: no

target triple = "x86_64-pc-windows-msvc"

define i32 @main() personality ptr @__CxxFrameHandler3 {
entry:
  %x = alloca i32
  %thrown = alloca ptr
  %caught = alloca ptr
  store ptr %x, ptr %thrown
  invoke void @_CxxThrowException(ptr %thrown, ptr null) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 0, ptr %caught]
  %got = load ptr, ptr %caught
  call void @MAYALIAS(ptr %got, ptr %x) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret i32 0
}

declare void @_CxxThrowException(ptr, ptr)
declare i32 @__CxxFrameHandler3(...)

declare void @MAYALIAS(ptr, ptr)
