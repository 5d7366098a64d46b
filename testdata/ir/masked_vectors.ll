; Masked loads and stores, gathers and scatters move pointers and give types.

define i32 @main() {
  %x = alloca i32
  %a = alloca [4 x ptr]
  %b = alloca [4 x ptr]
  %c = alloca [4 x ptr]
  %confused = alloca [4 x i32]
  %v = insertelement <2 x ptr> zeroinitializer, ptr %x, i32 1
  %places = getelementptr ptr, ptr %a, <2 x i64> <i64 0, i64 3>
  call void @llvm.masked.scatter.v2p0.v2p0(<2 x ptr> %v, <2 x ptr> %places, i32 8, <2 x i1> <i1 true, i1 true>)
  %gathered = call <2 x ptr> @llvm.masked.gather.v2p0.v2p0(<2 x ptr> %places, i32 8, <2 x i1> <i1 true, i1 true>, <2 x ptr> poison)
  call void @llvm.masked.store.v2p0.p0(<2 x ptr> %gathered, ptr %b, i32 8, <2 x i1> <i1 false, i1 true>)
  %b1 = getelementptr ptr, ptr %b, i64 1
  %got = load ptr, ptr %b1
  call void @MAYALIAS(ptr %got, ptr %x)
  %passed = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr %c, i32 8, <2 x i1> zeroinitializer, <2 x ptr> %v)
  %lane = extractelement <2 x ptr> %passed, i32 1
  call void @MAYALIAS(ptr %lane, ptr %x)
  call void @llvm.masked.compressstore.v2f32(<2 x float> <float 1.0, float 2.0>, ptr %confused, <2 x i1> <i1 true, i1 true>)
  %word = getelementptr i32, ptr %confused, i64 1
  %old = atomicrmw add ptr %word, i32 1 monotonic
  call void @TYPEUNSAFE(ptr %confused)
  ret i32 0
}

declare void @llvm.masked.scatter.v2p0.v2p0(<2 x ptr>, <2 x ptr>, i32, <2 x i1>)
declare <2 x ptr> @llvm.masked.gather.v2p0.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x ptr>)
declare void @llvm.masked.store.v2p0.p0(<2 x ptr>, ptr, i32, <2 x i1>)
declare <2 x ptr> @llvm.masked.load.v2p0.p0(ptr, i32, <2 x i1>, <2 x ptr>)
declare void @llvm.masked.compressstore.v2f32(<2 x float>, ptr, <2 x i1>)

declare void @MAYALIAS(ptr, ptr)
declare void @TYPEUNSAFE(ptr)
