package doc

import (
	"math"
	"strconv"

	"github.com/binspect/binspect/internal/prose"
)

// Style says what a piece of text is. The renderer picks its color, which only
// ever repeats what the words say.
type Style uint8

// The styles.
const (
	Plain   Style = iota
	Dim           // punctuation, comments, offsets, source locations
	Name          // the name of a function, an entry point or a file
	ID            // a SPIR-V id or a BEF register
	Keyword       // an opcode or a kernel name
	Type          // a type
	Number        // a numeric literal
	String        // a string literal
	Loop          // loops and their break, continue and back edges
	Branch        // selections and their edges
	Good          // valid, or added
	Warning       // suspect, guessed, or changed
	Error         // faulty, or removed
	Accent        // what the view is about: the critical path, the byte asked for
)

// Text is a growing buffer of styled text, divided into lines or table cells.
// Its methods return the Text, so that calls chain.
type Text struct {
	// Buf may be appended to directly, followed by Paint.
	Buf []byte
	// Ends holds the position after the newline that End put behind each line
	// or cell. Any other newline came from a file.
	Ends []int
	// Runs holds the styled stretches, in order, if Styled is set.
	Runs   []Run
	Styled bool
	// Drain, if set, takes the closed lines away. It is the renderer's: see Spill.
	Drain func()
}

// spillSize is far above the usual size of a piece of a listing.
const spillSize = 256 << 10

// Spill lets the renderer write out and drop the lines so far, if they are many. It is for
// a piece of a listing that may be long, and is called between its lines.
func (t *Text) Spill() {
	if len(t.Buf) >= spillSize && t.Drain != nil {
		t.Drain()
	}
}

// Run is a stretch of a Text in one style.
type Run struct {
	From, To int
	Style    Style
}

// Reset empties the text and keeps its memory.
func (t *Text) Reset() {
	t.Buf, t.Ends, t.Runs = t.Buf[:0], t.Ends[:0], t.Runs[:0]
}

// Paint gives a style to all that was appended since Buf had the length from.
func (t *Text) Paint(style Style, from int) *Text {
	if t.Styled && style != Plain && from < len(t.Buf) {
		t.paint(style, from)
	}
	return t
}

func (t *Text) paint(style Style, from int) {
	runs := t.Runs
	for len(runs) > 0 && runs[len(runs)-1].From >= from {
		runs = runs[:len(runs)-1]
	}
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		last.To = min(last.To, from)
		if last.To == from && last.Style == style {
			from, runs = last.From, runs[:len(runs)-1]
		}
	}
	runs = append(runs, Run{from, len(t.Buf), style})
	t.Runs = runs
}

// Plain appends s without a style.
func (t *Text) Plain(s string) *Text {
	t.Buf = append(t.Buf, s...)
	return t
}

// Add appends s.
func (t *Text) Add(style Style, s string) *Text {
	from := len(t.Buf)
	t.Buf = append(t.Buf, s...)
	return t.Paint(style, from)
}

// Bytes appends b.
func (t *Text) Bytes(style Style, b []byte) *Text {
	from := len(t.Buf)
	t.Buf = append(t.Buf, b...)
	return t.Paint(style, from)
}

// Int appends n in decimal.
func (t *Text) Int(style Style, n int) *Text {
	if 0 <= n && int64(n) <= math.MaxUint32 {
		return t.Ref(style, "", uint32(n))
	}
	return t.Add(style, strconv.Itoa(n))
}

// Ref appends a numbered reference, as in "%12" or "r3".
func (t *Text) Ref(style Style, prefix string, n uint32) *Text {
	buf, from := t.Buf, len(t.Buf)
	for i := range len(prefix) {
		buf = append(buf, prefix[i])
	}
	t.Buf = AppendDecimal(buf, n)
	return t.Paint(style, from)
}

// Offset appends a byte offset, as in "0x1a4".
func (t *Text) Offset(n int) *Text {
	from := len(t.Buf)
	t.Buf = strconv.AppendInt(append(t.Buf, "0x"...), int64(n), 16)
	return t.Paint(Dim, from)
}

// Count appends a number and its noun, as in "1 block" or "2 blocks".
func (t *Text) Count(n int, noun string) *Text {
	return t.Int(Plain, n).Plain(" ").Plain(prose.Plural(n, noun))
}

// Size appends a number of bytes for people, as in "912 B" or "2.4 MiB".
func (t *Text) Size(n int) *Text {
	if n < 1024 {
		return t.Int(Plain, n).Plain(" B")
	}
	size, unit := float64(n)/1024, 0
	for size >= 1023.95 {
		size, unit = size/1024, unit+1
	}
	t.Buf = append(strconv.AppendFloat(t.Buf, size, 'f', 1, 64), ' ', "KMGTPE"[unit], 'i', 'B')
	return t
}

// Spaces appends n spaces.
func (t *Text) Spaces(n int) *Text {
	const few = "                                "
	const spaces = few + few + few + few + few + few + few + few
	for ; n > 0; n -= len(spaces) {
		t.Buf = append(t.Buf, spaces[:min(n, len(spaces))]...)
	}
	return t
}

// Sep appends a separator, unless the current line or cell is still empty.
func (t *Text) Sep(s string) *Text {
	if len(t.Buf) > t.Start(len(t.Ends)) {
		t.Add(Dim, s)
	}
	return t
}

// Dot appends the separator of the figures in a heading.
func (t *Text) Dot() *Text { return t.Sep(" · ") }

// End closes a line of a listing or a node label.
func (t *Text) End() *Text {
	t.Buf = append(t.Buf, '\n')
	t.Ends = append(t.Ends, len(t.Buf))
	return t
}

// Start returns the position at which line i starts.
func (t *Text) Start(i int) int {
	if i == 0 {
		return 0
	}
	return t.Ends[i-1]
}

// Line returns the closed line i, without its newline.
func (t *Text) Line(i int) []byte { return t.Buf[t.Start(i) : t.Ends[i]-1] }
