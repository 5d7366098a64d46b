package worst

import "fmt"

// chain is n functions that each add a node to the list that the next one returns, and hand their
// argument down. Summaries that are copied whole grow with the depth.
func chain(m module, n int) {
	for i := range n {
		m.printf(`define internal ptr @f%d(ptr %%item) {
  %%rest = call ptr @f%d(ptr %%item)
  %%node = call ptr @malloc(i64 24)
  store ptr %%rest, ptr %%node
  %%field = getelementptr %%node, ptr %%node, i64 0, i32 1
  store ptr %%item, ptr %%field
  ret ptr %%node
}`, i, i+1)
	}
	leaf(m, n)
	start(m)
}

// doubling is n functions that each build a tree from two calls of the next one. Cloning the heap
// in every context makes 2ⁿ nodes.
func doubling(m module, n int) {
	for i := range n {
		m.printf(`define internal ptr @f%d(ptr %%item) {
  %%left = call ptr @f%[2]d(ptr %%item)
  %%right = call ptr @f%[2]d(ptr %%item)
  %%node = call ptr @malloc(i64 24)
  store ptr %%left, ptr %%node
  %%field = getelementptr %%node, ptr %%node, i64 0, i32 1
  store ptr %%right, ptr %%field
  ret ptr %%node
}`, i, i+1)
	}
	leaf(m, n)
	start(m)
}

// component is a ring of n functions with a chord from each, so that all are mutually recursive.
func component(m module, n int) {
	for i := range n {
		m.printf(`define internal ptr @f%d(ptr %%item) {
  %%node = call ptr @malloc(i64 24)
  store ptr %%item, ptr %%node
  %%field = getelementptr %%node, ptr %%item, i64 0, i32 2
  %%count = load i64, ptr %%field
  %%done = icmp eq i64 %%count, 0
  br i1 %%done, label %%stop, label %%again
again:
  %%next = call ptr @f%d(ptr %%node)
  %%far = call ptr @f%d(ptr %%next)
  ret ptr %%far
stop:
  ret ptr %%node
}`, i, (i+1)%n, (7*i+3)%n)
	}
	start(m)
}

// indirect is one call through a table of n functions, each with an allocation of its own.
func indirect(m module, n int) {
	m.printf("@table = internal constant [%d x ptr] [", n)
	m.list(n, func(i int) string { return fmt.Sprintf("ptr @f%d", i+1) })
	m.printf("]")
	for i := range n {
		leaf(m, i+1)
	}
	m.printf(`define internal ptr @f0(ptr %%item) {
  %%field = getelementptr %%node, ptr %%item, i64 0, i32 2
  %%index = load i64, ptr %%field
  %%entry = getelementptr [%d x ptr], ptr @table, i64 0, i64 %%index
  %%target = load ptr, ptr %%entry
  %%node = call ptr %%target(ptr %%item)
  ret ptr %%node
}`, n)
	start(m)
}

// classes is n classes behind one interface. The first method of each calls the second through the
// object's table, so there are n calls that each have the methods of all n classes as targets.
func classes(m module, n int) {
	for i := range n {
		m.printf(`@table%d = internal constant [2 x ptr] [ptr @set%[1]d, ptr @get%[1]d]
define internal void @set%[1]d(ptr %%this) {
  %%member = getelementptr i8, ptr %%this, i64 8
  store %[2]s, ptr %%member
  %%table = load ptr, ptr %%this
  %%entry = getelementptr ptr, ptr %%table, i64 1
  %%method = load ptr, ptr %%entry
  call void %%method(ptr %%this)
  ret void
}
define internal void @get%[1]d(ptr %%this) {
  ret void
}`, i, [...]string{"float 1.0", "i32 1"}[i%2])
	}
	m.printf("define i32 @main(i32 %%which) {\n  %%all = call ptr @malloc(i64 %d)", 8*n)
	for i := range n {
		m.printf(`  %%object%d = call ptr @malloc(i64 16)
  store ptr @table%[1]d, ptr %%object%[1]d
  %%element%[1]d = getelementptr ptr, ptr %%all, i64 %[1]d
  store ptr %%object%[1]d, ptr %%element%[1]d`, i)
	}
	m.printf(`  %%element = getelementptr ptr, ptr %%all, i32 %%which
  %%this = load ptr, ptr %%element
  %%table = load ptr, ptr %%this
  %%method = load ptr, ptr %%table
  call void %%method(ptr %%this)
  ret i32 0
}`)
}

// leaf defines function number i, which returns a new node that points to its argument.
func leaf(m module, i int) {
	m.printf(`define internal ptr @f%d(ptr %%item) {
  %%node = call ptr @malloc(i64 24)
  store ptr %%item, ptr %%node
  ret ptr %%node
}`, i)
}

// start defines a main that hands a node to function number 0 and follows a link of the result.
func start(m module) {
	m.printf(`define i32 @main(i32 %%argc) {
  %%item = alloca %%node
  %%count = sext i32 %%argc to i64
  %%field = getelementptr %%node, ptr %%item, i64 0, i32 2
  store i64 %%count, ptr %%field
  %%result = call ptr @f0(ptr %%item)
  %%next = load ptr, ptr %%result
  %%last = icmp eq ptr %%next, null
  %%status = zext i1 %%last to i32
  ret i32 %%status
}`)
}
