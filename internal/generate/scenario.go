package generate

import "fmt"

// A payload is what a slot points to: a number or a function that nothing else points to.
type payload struct {
	address string // in the scenario's entry function
	number  string // the C type of the number, or nothing for a function
}

// scenario writes the stores, the moves and the loads.
func (w *writer) scenario() Scenario {
	entry := &function{name: w.name("run")}
	callbacks := w.declareSlot()
	var t *cType
	if w.tries(StorageBehind, 3) {
		t = w.newFlexibleStruct()
	} else {
		t = w.newStruct(pick(w, 0, 1, 1, 2))
	}

	slots := w.slotsOf(t)
	var o *object
	if !w.cxx && !isFlexible(t) && w.oneIn(8) {
		o = w.initialisedObject(t, pick(w, slots...), callbacks)
	} else {
		o = w.newObject(entry, t)
	}

	// A mistake shows best when only one end of a flow makes it, so the stores or the loads are often plain.
	plainEnd := pick(w, "stores", "loads", "loads", "neither")
	w.plain = plainEnd == "stores"
	for range pick(w, 1, 2) {
		w.store(entry, o, pick(w, slots...), w.newPayload(entry, callbacks))
	}
	w.plain = false
	for range pick(w, 0, 0, 1, 1, 2) {
		o = w.move(entry, o, pick(w, w.filledSlots(o)...))
	}
	w.plain = plainEnd == "loads"
	for range 2 {
		w.loadAndUse(entry, o, pick(w, w.filledSlots(o)...))
	}
	return w.finish(entry)
}

// declareSlot chooses the type of the slots, and reports whether they point to functions.
func (w *writer) declareSlot() (callbacks bool) {
	w.slot = scalar(w.name("slot"), 8)
	switch {
	case w.oneIn(4):
		w.declare("typedef void (*%s)(int *);", w.slot.name)
		return true
	case w.tries(Integer, 3):
		w.declare("typedef uintptr_t %s;", w.slot.name)
	default:
		w.declare("typedef void *%s;", w.slot.name)
	}
	return false
}

// initialisedObject makes a global whose initialiser puts a payload in one slot.
func (w *writer) initialisedObject(t *cType, slot path, callback bool) *object {
	var p *payload
	if callback {
		p = w.newCallback()
	} else {
		name := w.name("payload")
		w.declare("long %s = 42;", name)
		p = &payload{address: "&" + name, number: "long"}
	}
	name := w.name("table")
	w.declare("%s %s = {%s = (%s)%s};", t.name, name, t.designator(slot), w.slot.name, p.address)
	_, offset := t.follow(slot)
	return &object{place: placeOf(t, name), payloads: map[int]*payload{offset: p}}
}

func (w *writer) newCallback() *payload {
	name := w.name("payload")
	w.declare("static void %s(int *count) { *count += %d; }", name, w.names)
	return &payload{address: name}
}

func (w *writer) newPayload(f *function, callback bool) *payload {
	if callback {
		return w.newCallback()
	}
	number := pick(w, "int", "long", "float", "double")
	address := w.expand(f, w.choose(numbers), "$T", number)
	f.add("*%s = %s;", address, pick(w, "one", "42"))
	return &payload{address: address, number: number}
}

// The result of each of these is the address of a new number of the type $T.
var numbers = []snippet{
	{top: []string{"$T @payload;"}, result: "&@payload"},
	{code: []string{"$T @payload;"}, result: "&@payload"},
	{code: []string{"$T *@payload = ($T *)malloc(sizeof($T));"}, result: "@payload"},
}

// filledSlots returns the paths to the slots that hold a payload.
func (w *writer) filledSlots(o *object) []path {
	var filled []path
	for _, slot := range w.slotsOf(o.typ) {
		if _, offset := o.typ.follow(slot); o.payloads[offset] != nil {
			filled = append(filled, slot)
		}
	}
	return filled
}

func (w *writer) store(f *function, o *object, slot path, p *payload) {
	stored := value{f, w.slot.name, fmt.Sprintf("(%s)%s", w.slot.name, p.address)}
	if w.oneIn(6) {
		stored.expression = w.carry(f, w.slot.name, p.address)
	}
	w.visit(f, o.place, slot, errand{"void", func(f *function, at place) string {
		f.add("%s = %s;", at.lvalue(), w.handDown(f, stored))
		return ""
	}})
	_, offset := o.typ.follow(slot)
	o.payloads[offset] = p
}

func (w *writer) loadAndUse(f *function, o *object, slot path) {
	load := errand{w.slot.name, func(_ *function, at place) string { return at.lvalue() }}
	loaded := w.variable(f, w.slot.name, w.visit(f, o.place, slot, load))
	_, offset := o.typ.follow(slot)
	p := o.payloads[offset]
	f.add("MAYALIAS((void *)%s, (void *)%s); // %s", loaded, p.address, o.typ.designator(slot))

	if p.number == "" {
		f.add("%s(&%s);", loaded, w.variable(f, "int", "0"))
		return
	}
	f.add("typeart_get_type_length((void *)%s, &length);", loaded)
	if !w.tries(Pun, 1) {
		f.add("seen += *(volatile %s *)%s > 1;", p.number, loaded)
		return
	}
	other := map[string]string{"int": "float", "float": "int", "long": "double", "double": "long"}[p.number]
	f.add("seen += *(volatile %s *)%s > 1;", p.number, p.address)
	f.add("seen += *(volatile %s *)%s > 1;", other, loaded)
	f.add("TYPEUNSAFE(%s);", p.address)
}
