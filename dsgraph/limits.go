package dsgraph

// Limits keep the cost of a graph near linear. Past each one the graph tells less apart, which is
// sound, so any values that are not negative give true results.
type Limits struct {
	// WideSlots is how many strided or long slots a node may have before it is folded.
	// Each of them is looked at whenever a slot is added.
	WideSlots int
	// Hops is how many copies a slot may go through before the two ends of a copy are unified.
	// More mean a cycle of copies that shifts the slot each time round. It must be below 255.
	Hops int

	// SummaryWeight is how much one formal may reach before all of that is shared.
	// A slot weighs 1, and a node 10.
	SummaryWeight int
	// LightWeight is the weight above which the escaped nodes that a formal reaches are shared.
	// They are not safe in any context, so no verdict is lost.
	LightWeight int
	// SummaryEdges is how many copies and windows a summary may have before their nodes are shared.
	SummaryEdges int
	// SummaryCalls is how many calls through pointers a summary carries. The others are shared.
	SummaryCalls int
	// Routes is how many ways through dead nodes may start with one edge before its end is shared.
	Routes int

	// Faults is how many faults a context lists. Further ones widen the last.
	Faults int
	// ListedSites is how many sites an escaped node may have and still pass them down to callees.
	// Its cause stands for all escaped sites anyway.
	ListedSites int
}

// DefaultLimits returns the limits that suit real programs.
func DefaultLimits() Limits {
	return Limits{
		WideSlots:     512,
		Hops:          24,
		SummaryWeight: 1500,
		LightWeight:   160,
		SummaryEdges:  400,
		SummaryCalls:  16,
		Routes:        64,
		Faults:        48,
		ListedSites:   256,
	}
}
