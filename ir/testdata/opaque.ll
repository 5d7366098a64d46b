; Each construct of LLVM 22. A comment that starts with "=>" says how the line before it reads.
source_filename = "opaque.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
module asm "nop"

%outer = type { i8, %inner, [2 x ptr] }
%inner = type <{ i16, double }>
%"a b" = type opaque
%0 = type { <2 x float> }

$once = comdat any

@zero = global %outer zeroinitializer, align 8
; => external variable %outer = zero
@text = private unnamed_addr constant [4 x i8] c"a\22;\00", section "names"
; => private variable [4 x i8] constant in names = "a\";\x00"
@0 = internal global %0 { <2 x float> <float 0.0, float 1.5> }
; => internal variable %0 = aggregate(aggregate(zero, float))
@"größe" = weak thread_local(initialexec) global i128 170141183460469231731687303715884105727
; => weak variable i128 thread = 9223372036854775807
@outside = external global %"a b"
; => external variable %"a b" declared
@maybe = extern_weak global i32
; => extern_weak variable i32 declared
@tentative = common global i8 0, no_sanitize_address
; => common variable i8 = 0
@device = addrspace(270) externally_initialized global i32 u0xFFFFFFFF, code_model "small"
; => external variable i32 extinit = -1
@once = linkonce_odr global %inner <{ i16 -1, double 0x0000000000000000 }>, comdat, !type !0 #0
; => linkonce_odr variable %inner = aggregate(-1, zero)
@field = global ptr getelementptr inbounds inrange(0, 8) (%outer, ptr @zero, i64 0, i32 2, i64 1)
; => external variable ptr = getelementptr inbounds of %outer(@zero, 0, 2, 1)
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @leaf to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
; => external variable i32 constant = trunc(sub(ptrtoint(@leaf), ptrtoint(@relative)))
@lanes = global <4 x i32> splat (i32 7)
; => external variable <4 x i32> = splat(7)
@label = global ptr blockaddress(@jumps, %next)
; => external variable ptr = blockaddress(@jumps)
@signed = global ptr ptrauth (ptr no_cfi @leaf, i32 0, i64 1234)
; => external variable ptr = @leaf
@other = alias i8, getelementptr (i8, ptr @zero, i64 1)
; => external alias i8 = getelementptr of i8(@zero, 1)
@chosen = ifunc void (), ptr @resolve
; => external ifunc void () = @resolve

declare !type !0 cc 0 noundef nonnull align 8 dereferenceable(4) ptr @leaf(ptr captures(none) "key"="value", ...) #0
; => external function ptr (ptr, ...) declared
declare i32 @personality(...)
; => external function i32 (...) declared
declare void @takes(ptr byval(%outer) align 8, i32 range(i32 0, 4))
; => external function void (ptr, i32) declared

define internal ptr @resolve() prefix i32 1 {
; => internal function ptr () [{0 1}] with 1
  ret ptr null
  ; => ret (zero)
}

define void @memory(ptr %p, i64 %n, <2 x ptr> %v) #1 {
; => external function void (ptr, i64, <2 x ptr>) [{0 16}] optnone
  %one = alloca %outer, align 8
  ; => alloca of %outer () -> ptr
  %many = alloca inalloca i32, i64 %n, align 4, addrspace(270)
  ; => alloca of i32 (%n) -> ptr addrspace(270)
  %a = load volatile i32, ptr %p, align 4, !nontemporal !{i32 1}
  ; => load volatile (%p) -> i32
  %b = load atomic ptr, ptr %p syncscope("singlethread") acquire, align 8
  ; => load atomic (%p) -> ptr
  store atomic volatile ptr %b, ptr @field release, align 8
  ; => store volatile atomic (%b, @field)
  store %inner undef, ptr %one
  ; => store (undef, %one)
  %c = cmpxchg weak volatile ptr %p, i32 %a, i32 1 acq_rel monotonic, align 4
  ; => cmpxchg volatile atomic (%p, %a, 1) -> { i32, i1 }
  %d = atomicrmw xchg ptr %p, ptr %b seq_cst
  ; => atomicrmw #1 atomic (%p, %b) -> ptr
  %e = atomicrmw volatile fmax ptr %p, float 1.0 monotonic
  ; => atomicrmw volatile atomic (%p, float) -> float
  fence syncscope("agent") seq_cst
  ; => fence ()
  %f = getelementptr inbounds nuw %outer, ptr %p, i64 %n, i32 1, i32 1
  ; => getelementptr inbounds nuw of %outer (%p, %n, 1, 1) -> ptr
  %g = getelementptr nusw %outer, <2 x ptr> %v, i64 0, <2 x i32> splat (i32 2), i64 -1
  ; => getelementptr nsw of %outer (%v, 0, 2, -1) -> <2 x ptr>
  %h = va_arg ptr %p, double
  ; => va_arg (%p) -> double
  %i = alloca target("aarch64.svcount")
  ; => alloca of target("aarch64.svcount") () -> ptr
  %j = load <vscale x 2 x i64>, ptr %p
  ; => load (%p) -> <vscale x 2 x i64>
  ret void
  ; => ret ()
}

define i64 @values(i32 %0, double %1, { i8, [2 x ptr] } %2, <2 x ptr> %3) {
; => external function i64 (i32, double, { i8, [2 x ptr] }, <2 x ptr>) [{0 21}]
  %5 = add nuw nsw i32 %0, 4294967295
  ; => add nuw nsw (%0, -1) -> i32
  %6 = or disjoint i32 %5, 8
  ; => or disjoint (%5, 8) -> i32
  %7 = ashr exact i32 %6, 1
  ; => ashr exact (%6, 1) -> i32
  %10 = zext nneg i32 %7 to i64
  ; => zext nneg (%7) -> i64
  fneg fast double %1
  ; => fneg (%1) -> double
  %12 = frem nnan ninf double %11, -0.0
  ; => frem (%11, float) -> double
  %13 = fcmp reassoc uno double %12, 0.000000e+00
  ; => fcmp (%12, zero) -> i1
  %14 = icmp samesign ult i64 %10, -1
  ; => icmp #5 (%10, -1) -> i1
  %15 = select i1 %14, i1 true, i1 %13
  ; => select (%14, -1, %13) -> i1
  %16 = extractvalue { i8, [2 x ptr] } %2, 1, 0
  ; => extractvalue (%2, 1, 0) -> ptr
  %17 = insertvalue { i8, [2 x ptr] } poison, ptr %16, 1, 1, !annotation !{!"a ) in a string"}
  ; => insertvalue (undef, %16, 1, 1) -> { i8, [2 x ptr] }
  %18 = extractelement <2 x ptr> %3, i32 %0
  ; => extractelement (%3, %0) -> ptr
  %19 = insertelement <2 x ptr> %3, ptr %18, i64 0
  ; => insertelement (%3, %18, 0) -> <2 x ptr>
  %20 = shufflevector <2 x ptr> %3, <2 x ptr> %19, <3 x i32> <i32 0, i32 poison, i32 3>
  ; => shufflevector (%3, %19, aggregate(0, undef, 3)) -> <3 x ptr>
  %21 = icmp eq <3 x ptr> %20, zeroinitializer
  ; => icmp #1 (%20, zero) -> <3 x i1>
  %22 = freeze ptr %18 /* a block comment ] */
  ; => freeze (%18) -> ptr
  %23 = addrspacecast ptr %22 to ptr addrspace(270)
  ; => addrspacecast (%22) -> ptr addrspace(270)
  %24 = ptrtoaddr ptr %22 to i64
  ; => ptrtoaddr (%22) -> i64
  %25 = inttoptr i64 %24 to ptr, !dereferenceable !{i64 4}
  ; => inttoptr (%24) -> ptr
  %26 = bitcast i64 %24 to <2 x float>
  ; => bitcast (%24) -> <2 x float>
  ret i64 %24
  ; => ret (%24)
}

define void @jumps(i32 %n, ptr %to) {
; => external function void (i32, ptr) [{0 1} {1 4} {4 5} {5 6} {6 7}]
entry:
  switch i32 %n, label %next [ i32 1, label %"the loop" i32 -2, label %end ]
  ; => switch (%n, %next, 1, %"the loop", -2, %end)
"the loop":
  %i = phi i32 [ 0, %entry ], [ %more, %"the loop" ]
  ; => phi (0, %entry, %more, %"the loop") -> i32
  %more = add i32 %i, 1
  ; => add (%i, 1) -> i32
  br i1 false, label %"the loop", label %next, !llvm.loop !1
  ; => br (0, %"the loop", %next)
next:
  indirectbr ptr %to, [label %next, label %br]
  ; => indirectbr (%to, %next, %br)
br:
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %end [label %next]
  ; => callbr of void () (asm1, %end, %next)
end:
  unreachable
  ; => unreachable ()
}

define void @calls(ptr %f, ...) personality ptr @personality {
; => external function void (ptr, ...) [{0 6} {6 8} {8 10}] with @personality
  %a = tail call cc 0 nonnull ptr (ptr, ...) @leaf(ptr noundef %f, i32 1) nounwind memory(argmem: read) "k"="v"
  ; => call of ptr (ptr, ...) (@leaf, %f, 1) -> ptr
  call void @takes(ptr byval(%outer) align 8 %a, i32 0) [ "deopt"(ptr %f, i32 2), "empty"() ]
  ; => call of void (ptr, i32) (@takes, %a, 0) byval 0 %outer [%f, 2]
  %b = call i32 asm "", "=r,0"(i32 1)
  ; => call of i32 (i32) (asm0, 1) -> i32
  %c = call i32 @llvm.umax.i32(i32 %b, i32 1)
  ; => call of i32 (i32, i32) (@llvm.umax.i32, %b, 1) -> i32
  %d = call i64 @llvm.read_register.i64(metadata !{!"sp"})
  ; => call of i64 (metadata) (@llvm.read_register.i64, metadata) -> i64
  %e = invoke i8 %f(i32 %c) #0 [ "deopt"(i64 %d) ] to label %done unwind label %failed
  ; => invoke of i8 (i32) (%f, %c, %done, %failed) [%d] -> i8
done:
  musttail call void (ptr, ...) %f(ptr %f, ...)
  ; => call musttail of void (ptr, ...) (%f, %f)
  ret void
  ; => ret ()
failed:
  %x = landingpad { ptr, i32 } cleanup catch ptr @zero filter [1 x ptr] [ptr @text]
  ; => landingpad (@zero, aggregate(@text)) -> { ptr, i32 }
  resume { ptr, i32 } %x
  ; => resume (%x)
}

define void @funclets(ptr %f) personality ptr @personality {
; => external function void (ptr) [{0 1} {1 2} {2 4} {4 6} {6 7}] with @personality
  invoke void %f() to label %done unwind label %dispatch
  ; => invoke of void () (%f, %done, %dispatch)
dispatch:
  %s = catchswitch within none [label %handler] unwind label %cleanup
  ; => catchswitch (zero, %handler, %cleanup) -> token
handler:
  %h = catchpad within %s [ptr @zero, i32 0, ptr %f]
  ; => catchpad (@zero, 0, %f) -> token
  catchret from %h to label %done
  ; => catchret (%h, %done)
cleanup:
  %c = cleanuppad within none []
  ; => cleanuppad () -> token
  cleanupret from %c unwind to caller
  ; => cleanupret (%c)
done:
  ret void
  ; => ret ()
  uselistorder ptr %f, { 1, 0 }
}

declare i64 @llvm.read_register.i64(metadata)
; => external function i64 (metadata) declared

attributes #0 = { nounwind "frame-pointer"="all" }
attributes #1 = { noinline optnone }

!named = !{!0}
!0 = !{i64 0, !"id"}
!1 = distinct !{!1}
