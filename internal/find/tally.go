package find

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

// maxName is where a name is cut, since any number of rows may repeat it.
const maxName = 1024

// A Place is the function in which something is. The zero Place is outside them all.
type Place struct {
	Function     doc.Maybe[uint32] `json:"function" doc:"Null outside functions."`
	FunctionName doc.Maybe[string] `json:"function_name"`

	sigil string
	index int // one more than the function's position in the file
}

// In returns the place of the function at an index. Its number is written after a sigil.
func In(index int, sigil string, number uint32, name string) Place {
	return Place{doc.Some(number), doc.NonZero(prose.Clip(name, maxName)), sigil, index + 1}
}

// A Match is the uses of one thing in one place.
type Match struct {
	Thing
	Place
	Count int `json:"count" doc:"Instructions, kernels or nodes; for a name, the things that bear it."`
}

// A Tally counts what matches a query in one module.
type Tally struct {
	Query Query
	// Found says for each term whether anything matched it.
	Found []bool

	wanted  map[Thing]bool // has all that was met
	rows    map[rowKey]int // positions in matches
	matches []Match
}

type rowKey struct {
	thing Thing
	place int
}

// NewTally returns a tally of nothing.
func NewTally(q Query) *Tally {
	return &Tally{Query: q, Found: make([]bool, len(q)), wanted: map[Thing]bool{}, rows: map[rowKey]int{}}
}

// Add counts one use of a thing, if the query asks for it.
func (t *Tally) Add(thing Thing, place Place) {
	if !t.wants(thing) {
		return
	}
	key := rowKey{thing, place.index}
	row, met := t.rows[key]
	if !met {
		row, t.rows[key] = len(t.matches), len(t.matches)
		thing.Name = prose.Clip(thing.Name, maxName)
		t.matches = append(t.matches, Match{Thing: thing, Place: place})
	}
	t.matches[row].Count++
}

func (t *Tally) wants(thing Thing) bool {
	wanted, met := t.wanted[thing]
	if met || thing.Name == "" {
		return wanted
	}
	for i, term := range t.Query {
		if term.Matches(thing) {
			t.Found[i], wanted = true, true
		}
	}
	t.wanted[thing] = wanted
	return wanted
}

// Met yields all that was added, matching or not, in no order.
func (t *Tally) Met() iter.Seq[Thing] { return maps.Keys(t.wanted) }

// Report returns the matches, which are none unless every term has some.
func (t *Tally) Report() *Report {
	if slices.Contains(t.Found, false) {
		return &Report{}
	}
	slices.SortStableFunc(t.matches, func(a, b Match) int { return cmp.Compare(a.index, b.index) })
	return &Report{t.matches}
}

// Report is the report of find.
type Report struct {
	Matches []Match `json:"matches" doc:"By function, in file order. Empty unless every term of the query has a match."`
}

// Rows implements doc.Ranked.
func (r *Report) Rows() *[]Match { return &r.Matches }

// Columns implements doc.Ranked.
func (*Report) Columns() doc.Columns[Match] {
	return doc.Columns[Match]{
		doc.Cell("function", func(t *doc.Text, m *Match) {
			if m.Function.Present {
				t.Add(doc.Name, prose.Demangle(m.FunctionName.Value)).Sep(" ").Ref(doc.ID, m.sigil, m.Function.Value)
			}
		}),
		doc.Words("what", doc.Dim, func(m *Match) string { return string(m.What) }),
		doc.Cell("name", func(t *doc.Text, m *Match) {
			if m.Set != "" {
				t.Add(doc.Dim, m.Set+".")
			}
			t.Add(doc.Keyword, prose.Demangle(m.Name))
		}),
		doc.Int("count", func(m *Match) int { return m.Count }),
	}
}

// View implements doc.Report.
func (r *Report) View(p doc.Page) { p.Table(r.Columns().Table(doc.ListOf(r.Matches))) }
