; A landing pad's pointer is outside memory, and an invoke has a result.
; native: no

define internal ptr @risky(ptr %p, ptr %exception) {
  %code = call i32 @_Unwind_RaiseException(ptr %exception)
  ret ptr %p
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %x = alloca i32
  %exception = alloca [32 x i8]
  %got = invoke ptr @risky(ptr %x, ptr %exception) to label %returned unwind label %thrown
returned:
  call void @MAYALIAS(ptr %got, ptr %x)
  call void @TYPESAFE(ptr %x)
  ret i32 0
thrown:
  %pad = landingpad { ptr, i32 } catch ptr null
  %caught = extractvalue { ptr, i32 } %pad, 0
  call void @MAYALIAS(ptr %caught, ptr %exception)
  resume { ptr, i32 } %pad
}

declare i32 @_Unwind_RaiseException(ptr)
declare i32 @__gxx_personality_v0(...)

declare void @MAYALIAS(ptr, ptr)
declare void @TYPESAFE(ptr)
