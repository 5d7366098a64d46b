package dsgraph

import (
	"slices"
	"strings"
	"testing"
)

// A sample is a valid graph for tests to damage.
type sample struct {
	holder *Node // live: a pointer at 0 to target, and one at 8 to other, then an i32 at 16
	target *Node
	parent *Node // of a window
}

func TestCheckFindsEachBrokenRule(t *testing.T) {
	for want, damage := range map[string]func(sample){
		"out of order":           func(s sample) { slices.Reverse(s.holder.Slots) },
		"is no span":             func(s sample) { s.holder.Slots[2].Size = 0 },
		"outside the period":     func(s sample) { s.holder.Period = 16 },
		"does not match":         func(s sample) { s.holder.Slots[0].Link = Cell{} },
		"it is shared":           func(s sample) { s.holder.state = shared },
		"links to a dead node":   func(s sample) { s.target.state = dead },
		"it escapes":             func(s sample) { s.holder.Cause = unseenCall },
		"their links differ":     func(s sample) { s.holder.Slots[0].Size = 16 },
		"neither has a conflict": func(s sample) { s.holder.Slots[1].Size = 16 },
		"but not its window":     func(s sample) { s.parent.Cause = unseenCall },
	} {
		f := newFunction(t)
		holder, parent := f.NewNode(), f.NewNode()
		target := f.load(holder)
		f.load(holder.plus(8))
		f.use(holder.plus(16), i32)
		f.Window(parent.exactly(), 8, false)
		g := f.end(holder).settled()
		damage(sample{f.node(holder), f.node(target), f.node(parent)})
		if err := g.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// The types rule out most wrong orders. These are the rest, which would otherwise give wrong answers.
func TestWrongOrderPanics(t *testing.T) {
	for name, misuse := range map[string]func(globals *Globals, callee, caller *function){
		"publishing a caller first": func(globals *Globals, _, caller *function) {
			globals.Publish(caller.closed)
		},
		"publishing twice": func(globals *Globals, callee, _ *function) {
			globals.Publish(callee.closed)
			globals.Publish(callee.closed)
		},
		"settling before the globals graph": func(globals *Globals, callee, _ *function) {
			globals.Publish(callee.closed)
			callee.settled()
		},
		"settling twice": func(_ *Globals, _, caller *function) {
			caller.settled()
			caller.closed.Settle(nil)
		},
	} {
		callee := newFunction(t)
		global, _ := callee.Anchor(0)
		callee.end(callee.load(global))
		caller := newFunction(t)
		caller.call(callee, caller.NewNode())
		caller.end()
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.HasPrefix(message, "dsgraph: ") {
					t.Errorf("%s is not refused", name)
				}
			}()
			misuse(NewGlobals(DefaultLimits()), callee, caller)
		}()
	}
}
