package doc

// Table is rows of cells. Build one from Columns. A column that is empty in
// every row is left out, and a terminal wraps the widest ones at their spaces.
type Table struct {
	Headers []Header
	Len     int
	// Write appends the cells of some rows, each closed with End. It is called
	// concurrently for different rows.
	Write func(t *Text, from, to int)
	// Depth makes the table a tree if it is set: the rows are in preorder, and
	// the renderer draws branches in the first column, to a bounded depth.
	Depth func(row int) int
}

// Header describes a column.
type Header struct {
	Title   string // lower case; the header row is left out if no column has one
	Numeric bool   // aligned to the right, and never wrapped
	Aside   bool   // gets the room that the others leave: it is clipped or left out, never wrapped
	Path    bool   // wrapped between the names of a path, and not inside one
}

// Column is one way to show a row of type T.
type Column[T any] struct {
	Header
	Write func(t *Text, row *T)
}

// Columns is the table view of rows of type T.
type Columns[T any] []Column[T]

// Cell returns a column of styled text.
func Cell[T any](title string, write func(t *Text, row *T)) Column[T] {
	return Column[T]{Header{Title: title}, write}
}

// Figure is like Cell, for a column that is aligned to the right.
func Figure[T any](title string, write func(t *Text, row *T)) Column[T] {
	return Column[T]{Header{Title: title, Numeric: true}, write}
}

// Aside is like Cell, for a last column that is only nice to have.
func Aside[T any](title string, write func(t *Text, row *T)) Column[T] {
	return Column[T]{Header{Title: title, Aside: true}, write}
}

// Place is like Cell, for a column of paths, perhaps with line numbers.
func Place[T any](title string, write func(t *Text, row *T)) Column[T] {
	return Column[T]{Header{Title: title, Path: true}, write}
}

// Int returns a column of whole numbers.
func Int[T any](title string, get func(row *T) int) Column[T] {
	return Figure(title, func(t *Text, row *T) { t.Int(Plain, get(row)) })
}

// Offset returns a column of byte offsets.
func Offset[T any](title string, get func(row *T) int) Column[T] {
	return Figure(title, func(t *Text, row *T) { t.Offset(get(row)) })
}

// Words returns a column of strings in one style.
func Words[T any](title string, style Style, get func(row *T) string) Column[T] {
	return Cell(title, func(t *Text, row *T) { t.Add(style, get(row)) })
}

// Path returns a column of file paths in one style.
func Path[T any](title string, style Style, get func(row *T) string) Column[T] {
	return Place(title, func(t *Text, row *T) { t.Add(style, get(row)) })
}

// Table returns the table of rows.
func (columns Columns[T]) Table(rows List[T]) Table {
	headers := make([]Header, len(columns))
	for i, column := range columns {
		headers[i] = column.Header
	}
	return Table{Headers: headers, Len: rows.Len, Write: func(t *Text, from, to int) {
		var row T
		for i := from; i < to; i++ {
			rows.Fill(&row, i)
			for _, column := range columns {
				column.Write(t, &row)
				t.End()
			}
		}
	}}
}

// Tree returns the table of rows that are in preorder. Roots have depth 0.
func (columns Columns[T]) Tree(rows List[T], depth func(row int) int) Table {
	table := columns.Table(rows)
	table.Depth = depth
	return table
}

// Ranked is a report whose rows the user can sort, cut short and hold to
// thresholds, by their JSON keys. Rows of many files may then share one table, so
// they should not keep their file in memory.
type Ranked[T any] interface {
	Report
	// Rows returns the list that the report shows, to be changed in place.
	Rows() *[]T
	Columns() Columns[T]
}
