package diff

import (
	"cmp"
	"maps"
	"slices"
)

// matcher pairs the items of two outlines, by the strongest evidence first.
// A wrong pair may report a change where there is none, but never hides a change.
type matcher struct {
	older, newer *side
	// fresh holds the pairs whose references are still to be followed.
	fresh    []pair
	followed []bool // by old value
}

type pair struct{ older, newer int }

// refinements is how many references away an item's structure is looked at.
const refinements = 3

func match(older, newer *side) {
	m := &matcher{older: older, newer: newer, followed: make([]bool, len(older.items))}
	m.pairUnique(func(s *side, i int) Hash { return nameHash(s.items[i].What, s.items[i].Key) })
	m.pairUnique(func(s *side, i int) Hash { return nameHash(s.items[i].What, s.items[i].Name) })
	for range refinements {
		m.refine()
		m.pairUnique(func(s *side, i int) Hash { return s.color[i] })
	}
	if len(older.singles()) > 0 && len(newer.singles()) > 0 {
		m.forgetStructure()
		m.follow()
		m.pairTwins()
		m.pairSimilar()
	}
	for tag, s := range []*side{older, newer} {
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
	m.older.partner[p.older], m.newer.partner[p.newer] = int32(p.newer), int32(p.older)
	m.fresh = append(m.fresh, p)
}

// recolor gives each pair a color of its own.
func (m *matcher) recolor() {
	for i, partner := range m.older.partner {
		if partner != none {
			m.older.color[i] = Hash(0).Add(uint64(i))
			m.newer.color[partner] = m.older.color[i]
		}
	}
	m.older.colorValues()
	m.newer.colorValues()
}

// refine colors each single item by its signature: one round of the
// Weisfeiler-Leman algorithm, which needs no order and so allows cycles.
func (m *matcher) refine() {
	m.recolor()
	for _, s := range []*side{m.older, m.newer} {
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
	for _, s := range []*side{m.older, m.newer} {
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
	olds, news := m.older.group(key), m.newer.group(key)
	for _, i := range m.older.singles() {
		if k := key(m.older, i); len(olds[k]) == 1 && len(news[k]) == 1 {
			m.join(pair{i, news[k][0]})
		}
	}
}

// follow pairs the items that partners use in the same places. Each such use is
// a vote, so that one changed operand does not outweigh the others.
func (m *matcher) follow() {
	for len(m.fresh) > 0 {
		votes := map[pair]int{}
		for ; len(m.fresh) > 0; m.fresh = m.fresh[1:] { // vote adds values to it
			m.vote(m.fresh[0], votes)
		}
		distance := func(p pair) int { return max(p.older-p.newer, p.newer-p.older) }
		for _, p := range slices.SortedFunc(maps.Keys(votes), func(a, b pair) int {
			return cmp.Or(votes[b]-votes[a], distance(a)-distance(b), a.older-b.older, a.newer-b.newer)
		}) {
			if m.older.single(p.older) && m.newer.single(p.newer) && m.mayPair(p) {
				m.join(p)
			}
		}
	}
}

func (m *matcher) vote(users pair, votes map[pair]int) {
	open := func(r Ref) bool { return r.isItem() && m.older.partner[r] == none && !m.followed[r] }
	if !slices.ContainsFunc(m.older.body(users.older).allRefs(), open) {
		return
	}
	for p := range pairLines(m.older, m.newer, users).uses {
		if m.older.single(p.older) {
			votes[p]++
		} else if open(ToItem(p.older)) && m.likeValues(p) {
			m.followed[p.older], m.fresh = true, append(m.fresh, p)
		}
	}
}

// likeValues reports whether the new item of a pair is a value of the old one's shape.
func (m *matcher) likeValues(p pair) bool {
	older, newer := &m.older.items[p.older], &m.newer.items[p.newer]
	return newer.Value && older.shape == newer.shape
}

// mayPair reports whether two items could be one. If the names differ, all
// else has to be the same.
func (m *matcher) mayPair(p pair) bool {
	older, newer := &m.older.items[p.older], &m.newer.items[p.newer]
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	renamed := differ(older.Key, newer.Key) || differ(older.Name, newer.Name)
	return older.What == newer.What && (older.shape == newer.shape || !renamed)
}

// pairTwins pairs equal items in order. Those that nothing uses come first, as
// they may settle which of the others is which.
func (m *matcher) pairTwins() {
	m.forgetStructure()
	news := m.newer.group(twinKey)
	for _, used := range []bool{false, true} {
		for _, i := range m.older.singles() {
			if m.older.used[i] != used || !m.older.single(i) {
				continue
			}
			key := twinKey(m.older, i)
			twins := news[key]
			for len(twins) > 0 && !m.newer.single(twins[0]) {
				twins = twins[1:]
			}
			news[key] = twins
			if len(twins) > 0 {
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
	news := m.newer.group(kind)
	for _, i := range m.older.singles() {
		candidates := news[kind(m.older, i)]
		for n, j := range candidates[:min(len(candidates), lookAhead)] {
			p := pair{i, j}
			bothSingle := m.older.single(i) && m.newer.single(j)
			if bothSingle && m.mayPair(p) && similar(m.older.body(i), m.newer.body(j)) {
				m.join(p)
				m.follow()
				news[kind(m.older, i)] = candidates[n+1:]
			}
		}
		for rest := news[kind(m.older, i)]; len(rest) > 0 && !m.newer.single(rest[0]); rest = rest[1:] {
			news[kind(m.older, i)] = rest[1:]
		}
	}
}

func similar(older, newer body) bool {
	needed := (max(older.count, newer.count) + 1) / 2
	if min(older.count, newer.count) < needed {
		return false
	}
	shapes := map[Hash]int{}
	for i := range older.count {
		shapes[older.shapeOf(i)]++
	}
	for i := range newer.count {
		shapes[newer.shapeOf(i)]--
		if shapes[newer.shapeOf(i)] >= 0 {
			needed--
		}
	}
	return needed <= 0
}
