package diff

import (
	"cmp"
	"maps"
	"slices"
)

// matcher pairs the items of two outlines, by the strongest evidence first. A
// wrong pair can make a change of nothing, but can never hide one.
type matcher struct {
	old, new *side
	// fresh holds the pairs whose references are still to be followed.
	fresh    []pair
	followed []bool // by old value
}

type pair struct{ old, new int }

// refinements is how many references away an item's structure is looked at.
const refinements = 3

func match(old, new *side) {
	m := &matcher{old: old, new: new, followed: make([]bool, len(old.items))}
	m.pairUnique(func(s *side, i int) Hash { return nameHash(s.items[i].What, s.items[i].Key) })
	m.pairUnique(func(s *side, i int) Hash { return nameHash(s.items[i].What, s.items[i].Name) })
	for range refinements {
		m.refine()
		m.pairUnique(func(s *side, i int) Hash { return s.color[i] })
	}
	if len(old.singles()) > 0 && len(new.singles()) > 0 {
		m.forgetStructure()
		m.follow()
		m.pairTwins()
		m.pairSimilar()
	}
	for tag, s := range []*side{old, new} {
		for _, i := range s.singles() {
			s.color[i] = Hash(0).Add(uint64(tag)).Add(uint64(i))
		}
	}
	m.recolor()
}

func nameHash(what, name string) Hash {
	if name == "" {
		return 0
	}
	return Hash(0).Text(what).Text(name)
}

func (m *matcher) join(p pair) {
	m.old.partner[p.old], m.new.partner[p.new] = int32(p.new), int32(p.old)
	m.fresh = append(m.fresh, p)
}

// recolor gives each pair a color of its own.
func (m *matcher) recolor() {
	for i, partner := range m.old.partner {
		if partner != none {
			m.old.color[i] = Hash(0).Add(uint64(i))
			m.new.color[partner] = m.old.color[i]
		}
	}
	m.old.colorValues()
	m.new.colorValues()
}

// refine colors each single item by its signature: one round of the
// Weisfeiler-Leman algorithm, which needs no order and so allows cycles.
func (m *matcher) refine() {
	m.recolor()
	for _, s := range []*side{m.old, m.new} {
		next := slices.Clone(s.color)
		for _, i := range s.singles() {
			next[i] = s.signature(i)
		}
		s.color = next
	}
}

// forgetStructure makes the single items of a kind look alike, so that lines
// which refer to changed items still line up.
func (m *matcher) forgetStructure() {
	for _, s := range []*side{m.old, m.new} {
		for _, i := range s.singles() {
			s.color[i] = Hash(0).Text(s.items[i].What)
		}
	}
	m.recolor()
}

// group sorts the single items by a key, leaving out those whose key is 0.
func (s *side) group(key func(*side, int) Hash) map[Hash][]int {
	groups := map[Hash][]int{}
	for _, i := range s.singles() {
		if k := key(s, i); k != 0 {
			groups[k] = append(groups[k], i)
		}
	}
	return groups
}

// pairUnique pairs the items whose key no other has.
func (m *matcher) pairUnique(key func(*side, int) Hash) {
	olds, news := m.old.group(key), m.new.group(key)
	for _, i := range m.old.singles() {
		if k := key(m.old, i); len(olds[k]) == 1 && len(news[k]) == 1 {
			m.join(pair{i, news[k][0]})
		}
	}
}

// follow pairs the items that partners use in the same places. Each such use is
// a vote, so that one changed operand does not outweigh the others.
func (m *matcher) follow() {
	for len(m.fresh) > 0 {
		votes := map[pair]int{}
		for i := 0; i < len(m.fresh); i++ { // vote adds values to it
			m.vote(m.fresh[i], votes)
		}
		m.fresh = m.fresh[:0]
		distance := func(p pair) int { return max(p.old-p.new, p.new-p.old) }
		for _, p := range slices.SortedFunc(maps.Keys(votes), func(a, b pair) int {
			return cmp.Or(votes[b]-votes[a], distance(a)-distance(b), a.old-b.old, a.new-b.new)
		}) {
			if m.old.single(p.old) && m.new.single(p.new) && m.mayPair(p) {
				m.join(p)
			}
		}
	}
}

func (m *matcher) vote(users pair, votes map[pair]int) {
	open := func(r Ref) bool { return r.isItem() && m.old.partner[r] == none && !m.followed[r] }
	if !slices.ContainsFunc(m.old.body(users.old).allRefs(), open) {
		return
	}
	for p := range pairLines(m.old, m.new, users).uses {
		if m.old.single(p.old) {
			votes[p]++
		} else if open(ToItem(p.old)) && m.new.items[p.new].Value && m.old.items[p.old].shape == m.new.items[p.new].shape {
			m.followed[p.old], m.fresh = true, append(m.fresh, p)
		}
	}
}

// mayPair reports whether two items could be one. If the names differ, all
// else has to be the same.
func (m *matcher) mayPair(p pair) bool {
	old, new := &m.old.items[p.old], &m.new.items[p.new]
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	return old.What == new.What && (old.shape == new.shape || !differ(old.Key, new.Key) && !differ(old.Name, new.Name))
}

// pairTwins pairs equal items in order. Those that nothing uses come first, as
// they may settle which of the others is which.
func (m *matcher) pairTwins() {
	m.forgetStructure()
	news := m.new.group(twinKey)
	for _, used := range []bool{false, true} {
		for _, i := range m.old.singles() {
			if m.old.used[i] != used || !m.old.single(i) {
				continue
			}
			key := twinKey(m.old, i)
			twins := news[key]
			for len(twins) > 0 && !m.new.single(twins[0]) {
				twins = twins[1:]
			}
			if news[key] = twins; len(twins) > 0 {
				m.join(pair{i, twins[0]})
				m.follow()
			}
		}
	}
}

func twinKey(s *side, i int) Hash { return s.signature(i).Flag(s.used[i]) }

// lookAhead is how many new items an old one is tried against.
const lookAhead = 16

// pairSimilar pairs what is left in order, where half of the lines agree.
func (m *matcher) pairSimilar() {
	kind := func(s *side, i int) Hash { return Hash(0).Text(s.items[i].What) }
	news := m.new.group(kind)
	for _, i := range m.old.singles() {
		candidates := news[kind(m.old, i)]
		for n, j := range candidates[:min(len(candidates), lookAhead)] {
			if p := (pair{i, j}); m.old.single(i) && m.new.single(j) && m.mayPair(p) && similar(m.old.body(i), m.new.body(j)) {
				m.join(p)
				m.follow()
				news[kind(m.old, i)] = candidates[n+1:]
			}
		}
		for rest := news[kind(m.old, i)]; len(rest) > 0 && !m.new.single(rest[0]); rest = rest[1:] {
			news[kind(m.old, i)] = rest[1:]
		}
	}
}

func similar(old, new body) bool {
	needed := (max(old.count, new.count) + 1) / 2
	if min(old.count, new.count) < needed {
		return false
	}
	shapes := map[Hash]int{}
	for i := range old.count {
		shapes[old.shapeOf(i)]++
	}
	for i := range new.count {
		if shapes[new.shapeOf(i)]--; shapes[new.shapeOf(i)] >= 0 {
			needed--
		}
	}
	return needed <= 0
}
