package diff

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
)

const (
	// fewLines is the most differing lines that are shown without being asked for.
	fewLines = 12
	// contextLines is how many lines are shown around a difference that was.
	contextLines = 3
	// longestDetail is the most bytes of a line that go into a change's detail.
	longestDetail = 100
)

const lookalikeNote = "  ; reads alike, but something that it uses has changed"

func (c *Change) describe(b body) doc.Maybe[Side] {
	side := b.Source.Describe(b.item)
	c.What, c.tier, c.Name = b.items[b.item].What, b.items[b.item].Tier, side.Name
	c.Role, c.Place = cmp.Or(c.Role, side.Role), cmp.Or(c.Place, side.Place)
	return doc.Some(side)
}

// detail says how an item changed, at the length that the change calls for.
func (c *comparison) detail(change *Change, older, newer body, edits []lcs.Diff) {
	for _, e := range edits {
		change.Removed += e.End - e.Start
		change.Added += e.ReplEnd - e.ReplStart
	}
	if change.tier != Code {
		change.Detail = c.inBrief(change, older, newer, edits)
	}
	worthShowing := c.Focused || change.tier != Code || change.Removed+change.Added <= fewLines
	switch {
	case change.tier == Code && c.Focused:
		change.Lines = hunks(edits, contextLines, newer.count, older.line, newer.line)
	case change.Kind == Changed && change.Detail == "" && worthShowing:
		change.Lines = hunks(edits, 0, newer.count, older.line, newer.line)
		lines := change.Lines
		oneLine := change.Removed == 1 && change.Added == 1
		if oneLine && strings.Contains(lines[0].Text+lines[1].Text, "\n") {
			change.Lines = textDifference(lines[0], lines[1])
		}
	}
	was, is := change.Old.Value.Role, change.New.Value.Role
	if was != "" && is != "" && was != is && !change.Old.Value.Borrowed {
		change.Detail = "now " + is
	}
}

// textDifference goes inside a line that holds many, such as embedded source.
func textDifference(older, newer Line) []Line {
	if older.Kind == Added {
		older, newer = newer, older
	}
	olds, news := strings.Split(older.Text, "\n"), strings.Split(newer.Text, "\n")
	return hunks(lcs.DiffLines(olds, news), 1, len(news),
		func(i int) Line { return Line{Text: olds[i], Offset: older.Offset} },
		func(i int) Line { return Line{Text: news[i], Offset: newer.Offset} })
}

// inBrief returns "" if the change takes more than a line.
func (c *comparison) inBrief(change *Change, older, newer body, edits []lcs.Diff) string {
	switch change.Kind {
	case Added:
		return newer.brief(change.Name)
	case Removed:
		return older.brief(change.Name)
	}
	var t doc.Text
	if c.Contrast != nil && older.items[older.item].Value {
		c.Contrast(&t, older.item, newer.item)
	}
	oneLine := change.Removed == 1 && change.Added == 1 && len(edits) == 1
	if len(t.Buf) > 0 || !oneLine {
		return string(t.Buf)
	}
	before, after := older.operation(edits[0].Start), newer.operation(edits[0].ReplStart)
	if max(len(before), len(after)) > longestDetail {
		return ""
	}
	if before == after {
		return before + lookalikeNote
	}
	shared := 0 // the words that both start with are said once
	for i := 0; i < min(len(before), len(after)) && before[i] == after[i] && before[i] != '"'; i++ {
		if before[i] == ' ' {
			shared = i + 1
		}
	}
	return before + " → " + after[shared:]
}

// operation returns a line without the id that it defines.
func (b body) operation(line int) string {
	text := b.line(line).Text
	if _, rest, _ := strings.Cut(text, " "); strings.HasPrefix(rest, "= ") {
		return rest[len("= "):]
	}
	return text
}

// brief returns the start of an item, unless its name says it all.
func (b body) brief(name string) string {
	text := b.operation(0)
	if _, operands, _ := strings.Cut(text, " "); strings.Trim(operands, `"`) == name || text == name {
		return ""
	}
	return Shorten(text, longestDetail)
}

// Shorten cuts a text that is longer than some bytes, and marks the cut. Unlike
// prose.Clip, it drops from a text that it cuts every byte that is not UTF-8.
func Shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + prose.Ellipsis
}

func (b body) line(i int) Line {
	var t doc.Text
	b.spell(&t, i)
	return Line{Text: string(t.Buf), Offset: b.offsetOf(i)}
}

// markLookalikes marks the added lines that read like a removed one.
func markLookalikes(edit []Line) {
	removed := map[string]bool{}
	for i, line := range edit {
		if line.Kind == Removed {
			removed[line.Text] = true
		} else {
			edit[i].lookalike = removed[line.Text]
		}
	}
}

// hunks returns the lines of some edits, each with some of the new lines around it.
func hunks(edits []lcs.Diff, context, newCount int, older, newer func(int) Line) []Line {
	var lines []Line
	gap := false
	add := func(kind Kind, spell func(int) Line, from, to int) {
		for i := from; i < to; i++ {
			line := spell(i)
			line.Kind, line.afterGap, gap = kind, gap, false
			lines = append(lines, line)
		}
	}
	shown := 0
	for i, e := range edits {
		from, next := max(shown, e.ReplStart-context), newCount
		if i+1 < len(edits) {
			next = edits[i+1].ReplStart
		}
		gap, shown = i > 0 && from > shown, min(e.ReplEnd+context, next)
		add(Same, newer, from, e.ReplStart)
		first := len(lines)
		add(Removed, older, e.Start, e.End)
		add(Added, newer, e.ReplStart, e.ReplEnd)
		markLookalikes(lines[first:])
		add(Same, newer, e.ReplEnd, shown)
	}
	return lines
}
