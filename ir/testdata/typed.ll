; What only LLVM 14 has. A comment that starts with "=>" says how the line before it reads.
target datalayout = "E-p:32:32-i64:32-f64:32"

%list = type { %list*, i64, void (%list*, ...)* }
%word = type i32

@head = global %list { %list* @head, i64 1, void (%list*, ...)* bitcast (i8* (i8**, i1)* @walk to void (%list*, ...)*) }
; => external variable %list = aggregate(@head, 1, bitcast(@walk))
@count = addrspace(1) global %word 0
; => external variable i32 = 0
@same = global i1 icmp eq (i8* bitcast (%list* @head to i8*), i8* null)
; => external variable i1 = icmp(bitcast(@head), zero)
@either = global i32 select (i1 icmp ult (i32 ptrtoint (%list* @head to i32), i32 9), i32 1, i32 2)
; => external variable i32 = select(icmp(ptrtoint(@head), 9), 1, 2)
@table = constant { [2 x i8*] } zeroinitializer
; => external variable { [2 x ptr] } constant = zero
@entry = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
; => external variable ptr = getelementptr inbounds of { [2 x ptr] }(@table, 0, 0, 1)
@raw = alias i8, bitcast (%list* @head to i8*)
; => external alias i8 = bitcast(@head)

declare void (i32)* @handler(i32, void (i32)* nocapture)
; => external function ptr (i32, ptr) declared

define i8* @walk(i8** nocapture readonly %p, i1 zeroext %stop) {
; => external function ptr (ptr, i1) [{0 9} {9 10} {10 12}]
entry:
  %slot = alloca [2 x %list*], align 4
  ; => alloca of [2 x ptr] () -> ptr
  %0 = bitcast i8** %p to %list*
  ; => bitcast (%p) -> ptr
  %next = getelementptr inbounds %list, %list* %0, i32 0, i32 2
  ; => getelementptr inbounds of %list (%0, 0, 2) -> ptr
  %f = load void (%list*, ...)*, void (%list*, ...)** %next, align 4
  ; => load (%next) -> ptr
  call void (%list*, ...) %f(%list* %0, double 2.0)
  ; => call of void (ptr, ...) (%f, %0, float)
  %old = call void (i32)* @handler(i32 2, void (i32)* null)
  ; => call of ptr (i32, ptr) (@handler, 2, zero) -> ptr
  %n = call i32 bitcast (void (i32)* (i32, void (i32)*)* @handler to i32 ()*)()
  ; => call of i32 () (bitcast(@handler)) -> i32
  store i32 %n, i32 addrspace(1)* @count, align 4
  ; => store (%n, @count)
  br i1 %stop, label %1, label %2
  ; => br (%stop, %1, %2)
1:
  br label %2
  ; => br (%2)
2:
  %r = phi i8* [ null, %entry ], [ @raw, %1 ]
  ; => phi (zero, %entry, @raw, %1) -> ptr
  ret i8* %r
  ; => ret (%r)
}
