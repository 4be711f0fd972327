package render

import (
	"bytes"
	"os"
	"sync"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
)

var texts = sync.Pool{New: func() any { return new(doc.Text) }}

// newText returns an empty Text, to be given back with texts.Put.
func newText(styled bool) *doc.Text {
	t := texts.Get().(*doc.Text)
	t.Reset()
	t.Styled = styled
	return t
}

// sanitize escapes in place whatever in t is not safe to show, apart from the
// newlines that close its lines and the bytes in keep. It reports whether t
// is known to be ASCII.
func sanitize(t *doc.Text, keep string) (ascii bool) {
	if escape.CountUnprintable(t.Buf) == len(t.Ends) {
		return true
	}
	if escape.SafeLines(t.Buf) == len(t.Buf) && bytes.Count(t.Buf, []byte{'\n'}) == len(t.Ends) {
		return false
	}
	safe := doc.Text{Styled: t.Styled, Drain: t.Drain}
	at, ends := 0, t.Ends
	upTo := func(end int, style doc.Style) {
		from := len(safe.Buf)
		for ; len(ends) > 0 && ends[0] <= end; at, ends = ends[0], ends[1:] {
			safe.Buf = escapeExcept(safe.Buf, t.Buf[at:ends[0]-1], keep)
			safe.End()
		}
		safe.Buf, at = escapeExcept(safe.Buf, t.Buf[at:end], keep), end
		safe.Paint(style, from)
	}
	for _, run := range t.Runs {
		upTo(run.From, doc.Plain)
		upTo(run.To, run.Style)
	}
	upTo(len(t.Buf), doc.Plain)
	*t = safe
	return false
}

func escapeExcept(out, text []byte, keep string) []byte {
	for {
		i := bytes.IndexAny(text, keep)
		if i < 0 {
			return escape.Append(out, text)
		}
		out = append(escape.Append(out, text[:i]), text[i])
		text = text[i+1:]
	}
}

// width returns the number of terminal columns that safe text takes.
func width(text []byte) int {
	n := 0
	for i := 0; i < len(text); {
		columns, size := firstWidth(text[i:])
		n, i = n+columns, i+size
	}
	return n
}

// firstWidth returns the columns and the bytes of the first character. It asks
// the library that tablewriter asks, so that the two agree.
func firstWidth(text []byte) (columns, size int) {
	if text[0] < utf8.RuneSelf {
		return 1, 1
	}
	r, size := utf8.DecodeRune(text)
	return displaywidth.Rune(r), size
}

// cut splits off the first line of a span that is wrapped to some columns. It
// breaks inside a word only if there is no space, nor a separator of a path.
func cut(buf []byte, s span, columns int) (line, rest span) {
	end := fitting(buf, s, columns)
	if end == s.to {
		return s, span{end, end}
	}
	if i := bestSpace(buf[s.from : end+1]); i > 0 {
		end = s.from + i
	} else if i := bytes.LastIndexAny(buf[s.from:end], separators); i >= 0 {
		end = s.from + i + 1
	}
	next := end
	for next < s.to && buf[next] == ' ' {
		next++
	}
	return span{s.from, end}, span{next, s.to}
}

// fitting returns where some columns of a span end, after one character at least.
func fitting(buf []byte, s span, columns int) int {
	if s.to-s.from <= columns {
		return s.to
	}
	end := s.from
	for end < s.to {
		w, size := firstWidth(buf[end:])
		columns -= w
		if columns < 0 && end > s.from {
			break
		}
		end += size
	}
	return end
}

// bestSpace returns where to break a line: at its last space, or at one in its
// second half that is inside fewer brackets or follows a comma.
func bestSpace(line []byte) int {
	best, bestCost, brackets := 0, 0, 0
	for i, c := range line {
		switch c {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets--
		case ' ':
			if i == 0 || line[i-1] == ' ' { // an indent is no place to break
				continue
			}
			cost := 2*brackets + 1
			if line[i-1] == ',' {
				cost--
			}
			if cost <= bestCost || best < len(line)/2 {
				best, bestCost = i, cost
			}
		}
	}
	return best
}

// longestWord returns the width of the widest stretch without a space.
func longestWord(text []byte) int {
	longest := 0
	for word := range bytes.SplitSeq(text, []byte{' '}) {
		longest = max(longest, width(word))
	}
	return longest
}

// separators stand between the names of a path.
const separators = "/" + string(os.PathSeparator)

// longestName returns the width of the widest name in a path, with its separator.
func longestName(path []byte) int {
	longest := 0
	for len(path) > 0 {
		end := len(path)
		if i := bytes.IndexAny(path, separators); i >= 0 {
			end = i + 1
		}
		longest, path = max(longest, longestWord(path[:end])), path[end:]
	}
	return longest
}

func appendSpaces(out []byte, n int) []byte {
	t := doc.Text{Buf: out}
	return t.Spaces(n).Buf
}
