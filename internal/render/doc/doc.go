// Package doc is what reports are made of: styled text, tables, listings,
// graphs and findings. It says what is shown and nothing of how: reports hold
// no color codes and no padding, and they pass on text from a file as it is.
// The renderer escapes it for each medium.
//
// # JSON
//
// A report's JSON is the report value itself. Its exported fields are encoded
// under their `json` tags, in order, and embedded structs are flattened. The
// option "omitzero" leaves out a zero value or an empty Chars. A nil slice is
// [], and a nil pointer, an absent Maybe and a float that is not finite are
// null. An encoding.TextAppender is a string. Maps and interfaces are not
// allowed, so that the schema can be derived from the type; a `doc` tag gives
// the key's description there.
package doc

// Report is what a command found in one input.
type Report interface {
	// View lays the report out for people.
	View(p Page)
}

// Page takes the parts of a view, from top to bottom. A Text that it hands out
// holds one line, and is good until the next call of any method.
type Page interface {
	// Heading starts a bold line, with a gap above it.
	Heading() *Text
	// Line starts a line of prose, which a terminal wraps under its own indent.
	Line() *Text
	// Fact starts a labeled value. The values of a run of facts are aligned.
	Fact(label string) *Text
	// Gap asks for a blank line. Gaps in a row make one, and none ends a page.
	Gap()
	// Table shows a table, or nothing if it has no rows.
	Table(Table)
	// Listing shows preformatted lines.
	Listing(Listing)
	// Sections shows n independent views in order. They are built several at a
	// time, so view must be safe to call concurrently.
	Sections(n int, view func(p Page, i int))
}

// Listing is text that lays itself out, such as assembly or a hex dump.
type Listing struct {
	// Parts is the number of pieces. Each is held in memory while it is
	// written, unless it calls Text.Spill; some tens of kilobytes a piece is fastest.
	Parts int
	// Write appends the lines of one piece, each closed with End. It is called
	// concurrently for different pieces.
	Write func(t *Text, part int)
	// Verbatim marks the input of another program. It reaches a pipe or a file
	// byte for byte, and is escaped only for a terminal or when colored.
	Verbatim bool
}
