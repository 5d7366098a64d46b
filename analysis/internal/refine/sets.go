package refine

import "slices"

// A setID names a set of addresses.
type setID int32

// A set is the addresses that a root, an argument or some stored bytes may hold.
type set struct {
	members []addressID // in the order of their arrival
	index   []uint64    // a bit for each member; only for a long list
	sent    int         // how many members have gone to the targets and the listeners
	queued  bool

	targets   []setID           // the sets that get all members
	listeners []func(addressID) // each is called once for each member
}

// A network is sets, and the ways in which addresses flow between them.
type network struct {
	sets  []*set
	spare []set // a chunk that new sets are cut from
	queue []setID
	steps int // the work that was done so far
}

// newSets adds n empty sets, and returns the first. The others follow it.
func (w *network) newSets(n int) setID {
	const chunk = 512
	first := setID(len(w.sets))
	for range n {
		if len(w.spare) == 0 {
			w.spare = make([]set, chunk)
		}
		w.sets = append(w.sets, &w.spare[0])
		w.spare = w.spare[1:]
	}
	w.steps += n
	return first
}

func (w *network) newSet() setID { return w.newSets(1) }

// insert adds an address to a set.
func (w *network) insert(id setID, a addressID) {
	w.steps++
	s := w.sets[id]
	if s.has(a) {
		return
	}
	s.members = append(s.members, a)
	const shortList = 8
	if s.index != nil {
		s.mark(a)
	} else if len(s.members) > shortList {
		for _, member := range s.members {
			s.mark(member)
		}
	}
	if !s.queued {
		s.queued = true
		w.queue = append(w.queue, id)
	}
}

func (s *set) has(a addressID) bool {
	if s.index == nil {
		return slices.Contains(s.members, a)
	}
	word := int(a / 64)
	return word < len(s.index) && s.index[word]&(1<<(a%64)) != 0
}

func (s *set) mark(a addressID) {
	word := int(a / 64)
	if missing := word + 1 - len(s.index); missing > 0 {
		s.index = append(s.index, make([]uint64, missing)...)
	}
	s.index[word] |= 1 << (a % 64)
}

// connect has every member of one set flow into another.
func (w *network) connect(from, to setID) {
	s := w.sets[from]
	recent := s.targets[max(len(s.targets)-4, 0):] // a repeat that is missed only costs time
	if from == to || slices.Contains(recent, to) {
		return
	}
	w.steps++
	s.targets = append(s.targets, to)
	for _, a := range s.members[:s.sent] {
		w.insert(to, a)
	}
}

// listen has a function called for every member of a set.
func (w *network) listen(id setID, listener func(addressID)) {
	s := w.sets[id]
	s.listeners = append(s.listeners, listener)
	for _, a := range s.members[:s.sent] {
		w.steps++
		listener(a)
	}
}

// send passes the new members of a set on. What listens to it from now on gets them when it starts.
// stand returns the address that stands for a member by now.
func (w *network) send(id setID, stand func(addressID) addressID) {
	s := w.sets[id]
	s.queued = false
	fresh := s.members[s.sent:]
	s.sent = len(s.members)
	targets, listeners := s.targets, s.listeners
	for _, a := range fresh {
		a = stand(a)
		for _, target := range targets {
			w.insert(target, a)
		}
		w.steps += len(listeners)
		for _, listener := range listeners {
			listener(a)
		}
	}
}
