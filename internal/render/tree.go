package render

import "github.com/binspect/binspect/internal/render/doc"

// maxIndent is the deepest level that is drawn. Deeper rows give their level
// as a number, so that the output grows with the rows and not with their depth.
const maxIndent = 12

const indentWidth = 3

// tree holds what it takes to draw the branch of each row. It is nil for a
// table that is not a tree.
type tree []branch

type branch struct {
	depth int32
	// open has bit d set if a later row hangs from the line at level d that
	// passes this row.
	open uint16
}

func newTree(t doc.Table) tree {
	if t.Depth == nil {
		return nil
	}
	rows := make(tree, t.Len)
	var open uint16
	for i := t.Len - 1; i >= 0; i-- {
		depth := t.Depth(i)
		level := min(depth, maxIndent)
		rows[i] = branch{int32(depth), open & (4<<level - 1)}
		open = open&(1<<level-1) | 1<<level
	}
	return rows
}

// width returns the columns that come before a row's text.
func (t tree) width(row int) int {
	if t == nil {
		return 0
	}
	depth := int(t[row].depth)
	if depth <= maxIndent {
		return indentWidth * depth
	}
	return indentWidth*maxIndent + len("[] ") + doc.Digits(uint32(depth))
}

// widest returns the most columns that come before any row's text.
func (t tree) widest() int {
	if t == nil {
		return 0
	}
	deepest := 0
	for row := range t {
		if t[row].depth > t[deepest].depth {
			deepest = row
		}
	}
	return t.width(deepest)
}

// guide appends the branches before one line of a row, and returns their
// width. On a line whose own cell is empty, they lead on to the row's children.
func (t tree) guide(out []byte, colors *palette, row, line int, empty bool) ([]byte, int) {
	depth, open := int(t[row].depth), t[row].open
	level, used := min(depth, maxIndent), t.width(row)
	toChild := line > 0 && empty && open>>(level+1) != 0
	if depth == 0 && !toChild {
		return out, 0
	}
	if colors != nil {
		out = append(out, colors[doc.Dim].open...)
	}
	for d := 1; d <= level; d++ {
		continues, own := open>>d&1 != 0, d == level && line == 0
		switch {
		case own && continues:
			out = append(out, "├─ "...)
		case own:
			out = append(out, "└─ "...)
		case continues:
			out = append(out, "│  "...)
		default:
			out = append(out, "   "...)
		}
	}
	switch {
	case toChild:
		out, used = append(out, "│"...), used+1
	case depth > maxIndent && line == 0:
		out = append(doc.AppendDecimal(append(out, '['), uint32(depth)), "] "...)
	default:
		out = appendSpaces(out, used-indentWidth*level)
	}
	if colors != nil {
		out = append(out, colors[doc.Dim].close...)
	}
	return out, used
}
