package render

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/fatih/color"

	"github.com/binspect/binspect/internal/render/doc"
)

// Of the terminal's first eight colors, blue cannot be read on a dark background,
// nor cyan and yellow on a light one. These are mid-tones among its 256, with a
// contrast of 3.5 or more on either.
const (
	red     color.Attribute = 196
	orange  color.Attribute = 166
	brown   color.Attribute = 130
	green   color.Attribute = 28
	teal    color.Attribute = 30
	blue    color.Attribute = 33
	violet  color.Attribute = 134
	magenta color.Attribute = 163

	// These two go before the number of a color.
	foreground, indexed color.Attribute = 38, 5
)

var attributes = [...][]color.Attribute{
	doc.Plain:   nil,
	doc.Dim:     {color.Faint},
	doc.Name:    {color.Bold},
	doc.ID:      {foreground, indexed, teal},
	doc.Keyword: {foreground, indexed, blue},
	doc.Type:    {foreground, indexed, violet},
	doc.Number:  {foreground, indexed, brown},
	doc.String:  {foreground, indexed, green},
	doc.Loop:    {foreground, indexed, violet},
	doc.Branch:  {foreground, indexed, blue},
	doc.Good:    {foreground, indexed, green},
	doc.Warning: {foreground, indexed, orange, color.Bold},
	doc.Error:   {foreground, indexed, red, color.Bold},
	doc.Accent:  {foreground, indexed, magenta, color.Bold},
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
		if doc.Style(style) != doc.Dim {
			own = slices.Concat(own, extra)
		}
		if len(own) > 0 {
			p[style].open, p[style].close = sequence(own...), sequence(color.Reset)
		}
	}
	return &p
}

// sequence returns what turns attributes on.
func sequence(attributes ...color.Attribute) string {
	var out strings.Builder
	c := color.New(attributes...)
	c.EnableColor()
	c.SetWriter(&out)
	return out.String()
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
		end = min(end, s.to)
		if end > s.from {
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
