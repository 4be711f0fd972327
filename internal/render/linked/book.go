// Package linked gathers the reports of one module into a book, in which rows,
// nodes, names and findings are tied together by their places in the file. Package
// html shows a book, and its script/data.js repeats these types.
package linked

// Book is all that a page knows of a module. Its sheets are made one by one.
type Book struct {
	Title   string `json:"title"`
	Summary Text   `json:"summary"`
	// Entries has one for each sheet: first that of the module, then the functions.
	Entries []Entry `json:"entries"`
	First   int     `json:"first"` // the sheet that opens
	Sources []Pane  `json:"sources"`

	Findings     []Finding `json:"findings"`
	FindingCount int       `json:"finding_count"` // with those that are not listed
	Verdict      Text      `json:"verdict"`
	Tabs         []Tab     `json:"tabs"`
	Size         Area      `json:"size"`

	// Sheet is called concurrently for different entries.
	Sheet func(entry int, detail Detail) Sheet `json:"-"`
	// Detail is the most that is worth trying.
	Detail Detail `json:"-"`
}

// Detail is how much a sheet says of each name. A page with too much is made again with less.
type Detail int

// The levels of detail.
const (
	Bare  Detail = iota // only where it is
	Brief               // the main facts of its report
	Whole               // its whole report
)

// Entry is a sheet as the list of functions shows it.
type Entry struct {
	Key   string   `json:"key"` // in the fragment of the address
	Name  Text     `json:"name"`
	Note  string   `json:"note"`
	Names []string `json:"names"` // the words that lead to it from other sheets
	From  int      `json:"from"`
	To    int      `json:"to"`
}

// EntryAt returns the sheet that holds a place. The first has all that no other has.
func (b *Book) EntryAt(at int) int {
	for i, entry := range b.Entries {
		if entry.From <= at && at < entry.To {
			return i
		}
	}
	return 0
}

// Sheet is the panes of one function, or of what lies outside all functions.
type Sheet struct {
	Heading Text     `json:"heading"`
	Panes   []Pane   `json:"panes"`
	Graphs  []Graph  `json:"graphs"`
	Symbols []Symbol `json:"symbols"`
}

// Side is where a pane stands. The panes of one side take turns, and graphs are on the right.
type Side string

// The sides.
const (
	Left   Side = "left"
	Middle Side = "middle"
)

// Pane is a table or, if its headers have no titles, a listing.
type Pane struct {
	Title   string   `json:"title"`
	Side    Side     `json:"side"`
	Headers []Header `json:"headers"`
	Rows    []Row    `json:"rows"`
}

// Listing returns an empty pane whose rows have a number in the margin, and a line.
func Listing(title string, side Side) Pane {
	return Pane{Title: title, Side: side, Headers: []Header{{Numeric: true}, {}}}
}

// Header describes a column.
type Header struct {
	Title   string `json:"title"`
	Numeric bool   `json:"numeric,omitzero"`
}

// Row is a row of a table.
type Row struct {
	Cells  []Text `json:"cells"`
	Depth  int    `json:"depth,omitzero"`
	At     []int  `json:"at,omitzero"`     // the places that it stands for
	Symbol string `json:"symbol,omitzero"` // what is described when it is selected
}

// Symbol is something with a name, which can be selected wherever that is written.
type Symbol struct {
	Names []string `json:"names"`
	At    []int    `json:"at"`
	View  []Block  `json:"view,omitzero"`
	// Brief asks for the rows at its places to be shown after the view.
	Brief bool `json:"brief,omitzero"`
}

// Finding is a finding with the place at which it is marked.
type Finding struct {
	Sheet int     `json:"sheet"`
	At    int     `json:"at"`
	Error bool    `json:"error,omitzero"`
	View  []Block `json:"view"`
}

// Tab is a report about the whole module.
type Tab struct {
	Title string  `json:"title"`
	View  []Block `json:"view"`
}

// Area is a part of the treemap.
type Area struct {
	Name     string `json:"name"`
	Size     int    `json:"size"`
	Key      string `json:"key,omitzero"` // of the sheet that it is
	Children []Area `json:"children,omitzero"`
}
