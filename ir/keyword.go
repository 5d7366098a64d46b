package ir

// A role is a part that a keyword can play.
type role uint8

const (
	startsType   role = 1 << iota
	startsValue       // a constant, other than an expression named by its opcode
	startsEntity      // at the top level
	tailMarker        // comes before call
	functionAttr
	endsEntity // it may be the last word of one, and has no other role
)

// A keyword is what the reader knows about a word. It knows nothing of most attributes.
type keyword struct {
	text  string
	role  role
	op    Opcode
	flag  Flags
	value ValueKind
	typ   TypeID
}

// A keywordTable is a hash table with open addressing, several times faster than a map.
type keywordTable [1024]keyword

// slot returns the entry of word, or the empty one where it would go.
func (t *keywordTable) slot(word string) *keyword {
	n := uint(len(word))
	// Any odd factors will do. These spread the keywords well.
	h := uint(word[0])*613 + uint(word[n/2])*59 + uint(word[n-1])*7 + n*131
	for ; ; h++ {
		if k := &t[h%uint(len(t))]; k.text == word || k.text == "" {
			return k
		}
	}
}

func (t *keywordTable) add(r role, word string) *keyword {
	k := t.slot(word)
	k.text = word
	k.role |= r
	return k
}

func (t *keywordTable) addAll(r role, words ...string) {
	for _, word := range words {
		t.add(r, word)
	}
}

var (
	keywords  = newKeywordTable()
	noKeyword keyword
)

func newKeywordTable() *keywordTable {
	t := new(keywordTable)
	for op := range Opcode(len(opcodes)) {
		if op != OpUnknown && !op.has(onlyConstant) {
			t.add(0, op.String()).op = op
		}
	}
	for id := voidType; id < firstDerivedType; id++ {
		t.add(startsType, primitiveName(id)).typ = id
	}
	for word, flag := range map[string]Flags{
		"inbounds": InBounds, "nuw": NUW, "nsw": NSW, "nusw": NSW, "exact": Exact,
		"disjoint": Disjoint, "nneg": NonNeg, "volatile": Volatile, "atomic": Atomic,
	} {
		t.add(0, word).flag = flag
	}
	for word, kind := range map[string]ValueKind{
		"null": ZeroValue, "none": ZeroValue, "zeroinitializer": ZeroValue, "undef": UndefValue, "poison": UndefValue,
	} {
		t.add(startsValue, word).value = kind
	}
	t.add(tailMarker, "musttail").flag = MustTail
	t.addAll(tailMarker, "tail", "notail")
	t.addAll(startsType, "ptr", "target")
	t.addAll(startsValue, "true", "false", "c", "asm", "splat", "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth")
	t.addAll(startsEntity,
		"define", "declare", "attributes", "source_filename", "module", "deplibs", "uselistorder", "uselistorder_bb")
	t.addAll(endsEntity,
		"opaque", "unnamed_addr", "local_unnamed_addr", "comdat", "any", "exactmatch", "largest", "nodeduplicate",
		"samesize", "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit")

	// After a call, only a list can tell an attribute on a line of its own from a new instruction.
	t.addAll(functionAttr,
		"align", "alignstack", "allockind", "allocsize", "alwaysinline", "argmemonly", "builtin", "cold", "convergent",
		"coro_elide_safe", "coro_only_destroy_when_complete", "disable_sanitizer_instrumentation", "fn_ret_thunk_extern",
		"hot", "hybrid_patchable", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inlinehint", "jumptable",
		"memory", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback", "nocf_check", "nocreateundeforpoison",
		"nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "noprofile",
		"norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync", "nounwind",
		"null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize", "preallocated", "presplitcoroutine",
		"readnone", "readonly", "returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress",
		"sanitize_memory", "sanitize_memtag", "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking",
		"sanitize_thread", "sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening",
		"ssp", "sspreq", "sspstrong", "strictfp", "uwtable", "vscale_range", "willreturn", "writeonly")
	return t
}
