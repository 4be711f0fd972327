package diff

// none stands for no item or line.
const none = -1

// side is an outline, and what is known of its items so far.
type side struct {
	*Outline
	partner []int32 // in the other outline
	// color is what a reference to the item is compared by. Partners share one,
	// and so do equal values.
	color []Hash
	used  []bool // another item refers to it
}

func newSide(o *Outline) *side {
	n := len(o.items)
	s := &side{o, make([]int32, n), make([]Hash, n), make([]bool, n)}
	for i := n - 1; i >= 0; i-- {
		s.partner[i], s.color[i] = none, Hash(0).Text(o.items[i].What)
		for _, r := range o.body(i).allRefs() {
			if !r.isItem() {
				continue
			}
			s.used[r] = true
			// A value is known by those that it refers to, which a cycle would leave open.
			if int(r) >= i && o.items[r].Value {
				o.items[i].Value = false
			}
		}
	}
	return s
}

// single reports whether an item needs a partner and has none.
func (s *side) single(i int) bool { return s.partner[i] == none && !s.items[i].Value }

func (s *side) singles() []int {
	var singles []int
	for i := range s.items {
		if s.single(i) {
			singles = append(singles, i)
		}
	}
	return singles
}

// signature stands for an item, and the colors of those that it refers to.
func (s *side) signature(i int) Hash {
	return s.addColors(s.items[i].shape.Text(s.items[i].What), s.body(i).allRefs())
}

func (s *side) addColors(h Hash, refs []Ref) Hash {
	for _, r := range refs {
		if r.isItem() {
			h = h.Add(uint64(s.color[r]))
		}
	}
	return h
}

// colorValues takes one pass, since no value refers to a later one.
func (s *side) colorValues() {
	for i := range s.items {
		if s.items[i].Value {
			s.color[i] = s.signature(i)
		}
	}
}

// valueCounts returns how many values have each color.
func (s *side) valueCounts() map[Hash]int {
	counts := map[Hash]int{}
	for i := range s.items {
		if s.items[i].Value {
			counts[s.color[i]]++
		}
	}
	return counts
}

// reach returns some functions and all that they use, short of other functions.
func (s *side) reach(functions []int) []bool {
	reached := make([]bool, len(s.items))
	for _, i := range functions {
		reached[i] = true
	}
	for work := functions; len(work) > 0; work = work[1:] {
		for _, r := range s.body(work[0]).allRefs() {
			if r.isItem() && !reached[r] && s.items[r].What != "function" {
				reached[r], work = true, append(work, int(r))
			}
		}
	}
	return reached
}
