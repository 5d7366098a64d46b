; Typed pointers take the same path: a bitcast changes neither the object nor the offset.
; native: no

%struct.pair = type { i32*, float }

define i32 @main() {
  %x = alloca i32
  %pair = alloca %struct.pair
  %first = getelementptr %struct.pair, %struct.pair* %pair, i32 0, i32 0
  store i32* %x, i32** %first
  %second = getelementptr %struct.pair, %struct.pair* %pair, i32 0, i32 1
  store float 1.5, float* %second
  %slots = bitcast %struct.pair* %pair to i8**
  %got = load i8*, i8** %slots
  %x.bytes = bitcast i32* %x to i8*
  call void @MAYALIAS(i8* %got, i8* %x.bytes)
  %punned = bitcast float* %second to i32*
  %old = atomicrmw add i32* %punned, i32 1 monotonic
  %pair.bytes = bitcast %struct.pair* %pair to i8*
  call void @TYPEUNSAFE(i8* %pair.bytes)
  ret i32 0
}

declare void @MAYALIAS(i8*, i8*)
declare void @TYPEUNSAFE(i8*)
