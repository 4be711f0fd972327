package render

import (
	"sort"
	"strings"
	"sync"

	"github.com/fatih/color"

	"github.com/binspect/binspect/internal/render/doc"
)

// attributes uses only the terminal's own eight colors, which its theme keeps
// readable, and avoids black and white, one of which is the background.
var attributes = [...][]color.Attribute{
	doc.Plain:   nil,
	doc.Dim:     {color.Faint},
	doc.Name:    {color.Bold},
	doc.ID:      {color.FgCyan},
	doc.Keyword: {color.FgBlue},
	doc.Type:    {color.FgMagenta},
	doc.Number:  {color.FgYellow},
	doc.String:  {color.FgGreen},
	doc.Loop:    {color.FgMagenta},
	doc.Branch:  {color.FgBlue},
	doc.Good:    {color.FgGreen},
	doc.Warning: {color.FgYellow, color.Bold},
	doc.Error:   {color.FgRed, color.Bold},
	doc.Accent:  {color.FgMagenta, color.Bold},
}

// palette holds the escape sequences around each style. Asking the color
// package once for each, and not for each word, keeps listings fast.
type palette [len(attributes)]struct{ open, close string }

var (
	bodyPalette    = sync.OnceValue(func() *palette { return newPalette() })
	headingPalette = sync.OnceValue(func() *palette { return newPalette(color.Bold) })
)

func newPalette(extra ...color.Attribute) *palette {
	var p palette
	for style, own := range attributes {
		c := color.New(own...)
		if doc.Style(style) != doc.Dim {
			c.Add(extra...)
		}
		if len(own)+len(extra) > 0 {
			c.EnableColor()
			p[style].open, p[style].close, _ = strings.Cut(c.Sprint("|"), "|")
		}
	}
	return &p
}

// add appends text in one style. A nil palette adds no color.
func (p *palette) add(out []byte, style doc.Style, text string) []byte {
	if p == nil || text == "" {
		return append(out, text...)
	}
	return append(append(append(out, p[style].open...), text...), p[style].close...)
}

// span is a stretch of a doc.Text.
type span struct{ from, to int }

// paint appends a span of t in its colors.
func (p *palette) paint(out []byte, t *doc.Text, s span) []byte {
	if p == nil {
		return append(out, t.Buf[s.from:s.to]...)
	}
	upTo := func(end int, style doc.Style) {
		if end = min(end, s.to); end > s.from {
			out = append(append(append(out, p[style].open...), t.Buf[s.from:end]...), p[style].close...)
			s.from = end
		}
	}
	first := sort.Search(len(t.Runs), func(i int) bool { return t.Runs[i].To > s.from })
	for _, run := range t.Runs[first:] {
		if run.From >= s.to {
			break
		}
		upTo(run.From, doc.Plain)
		upTo(run.To, run.Style)
	}
	upTo(s.to, doc.Plain)
	return out
}
