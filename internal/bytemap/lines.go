package bytemap

import (
	"math/bits"

	"github.com/binspect/binspect/internal/render/doc"
)

const (
	// lineBytes is how many bytes stand beside a meaning. Long text and bytes
	// without a meaning take twice as many, beside their characters.
	lineBytes = 8
	longText  = 32

	nameWidth = 22

	// A field of more than mostBytes shows only briefBytes, unless all is asked
	// for. More is shown of unexplained bytes, since they are where the damage is.
	mostBytes            = 256
	mostUnexplainedBytes = 4096
	briefBytes           = 64
)

const hexDigits = "0123456789abcdef"

// A window is the bytes from start up to end.
type window struct{ start, end int }

func (w window) holds(offset int) bool { return w.start <= offset && offset < w.end }

// A printer writes the lines that start in a window of the file.
type printer struct {
	*doc.Text
	data   []byte
	window window
	full   bool
	mark   int // the byte that was asked for, or -1
}

// wide reports whether a field is dumped like text.
func (f *field) wide() bool { return f.elements == nil && f.end-f.start > longText }

func (f *field) lineBytes() int {
	if f.wide() {
		return 2 * lineBytes
	}
	return lineBytes
}

// shown returns the part of a field that is not left out.
func (p *printer) shown(f *field) window {
	most := mostBytes
	if f.kind == Unclaimed || f.kind == Undecoded {
		most = mostUnexplainedBytes
	}
	size := f.end - f.start
	short := size <= mostBytes || p.mark < 0 && size <= most
	switch all := (window{f.start, f.end}); {
	case p.full || short:
		return all
	case all.holds(p.mark):
		start := max(f.start, p.mark-(p.mark-f.start)%f.lineBytes()-briefBytes/2)
		return window{start, min(start+briefBytes+f.lineBytes(), f.end)}
	default:
		return window{f.start, f.start + briefBytes}
	}
}

func (p *printer) field(r *Record, i int) {
	f := &r.fields[i]
	shown, step := p.shown(f), f.lineBytes()
	meaningOnOwnLine := f.wide() || shown.start > f.start
	if meaningOnOwnLine && p.window.holds(f.start) {
		from := p.offset(f.start, false)
		p.Count(f.end-f.start, "byte").Paint(doc.Dim, from).Spaces(from + 3*lineBytes + 1 - len(p.Buf))
		p.meaning(r, i, nil)
		p.End()
	}
	if shown.start > f.start && p.window.holds(f.start) {
		p.omitted(window{f.start, shown.start})
	}
	at := shown.start
	if at < p.window.start {
		at += (p.window.start - at + step - 1) / step * step
	}
	for ; at < min(shown.end, p.window.end); at += step {
		line := p.data[at:min(at+step, f.end)]
		p.bytes(at, line, f.kind)
		switch {
		case f.wide():
			p.Spaces(3*(step-len(line)) + 2)
			p.characters(line)
		case at == f.start:
			p.Spaces(3*(step-len(line)) + 2)
			p.meaning(r, i, line)
		case f.elements != nil:
			p.Spaces(3*(step-len(line)) + 2 + nameWidth + 2)
			p.elements(f, line)
		}
		p.End()
	}
	if shown.end < f.end && p.window.holds(shown.end) {
		p.omitted(window{shown.end, f.end})
	}
}

func (p *printer) omitted(w window) {
	from := p.offset(w.start, false)
	p.Plain("… ").Count(w.end-w.start, "byte").Plain(" left out (--full shows all)").Paint(doc.Dim, from).End()
}

// offset starts a line, and returns where its next column starts.
func (p *printer) offset(at int, marked bool) int {
	switch {
	case marked:
		p.Add(doc.Accent, "> ")
	case p.mark >= 0:
		p.Plain("  ")
	}
	from := len(p.Buf)
	buf := p.Plain("0x").Buf
	for shift := max(bits.Len(uint(len(p.data)))-1, 15) &^ 3; shift >= 0; shift -= 4 {
		buf = append(buf, hexDigits[at>>shift&15])
	}
	p.Buf = buf
	return len(p.Paint(doc.Dim, from).Plain("  ").Buf)
}

func (p *printer) bytes(at int, line []byte, kind Kind) {
	marked := window{at, at + len(line)}.holds(p.mark)
	p.offset(at, marked)
	if marked {
		before := p.mark - at
		p.digits(line[:before], kinds[kind].style)
		p.digits(line[before:before+1], doc.Accent)
		line = line[before+1:]
	}
	p.digits(line, kinds[kind].style)
	p.Buf = p.Buf[:len(p.Buf)-1]
}

// digits writes each byte and a space.
func (p *printer) digits(line []byte, style doc.Style) {
	if len(line) == 0 {
		return
	}
	from, buf := len(p.Buf), p.Buf
	for _, b := range line {
		buf = append(buf, hexDigits[b>>4], hexDigits[b&15], ' ')
	}
	p.Buf = buf[:len(buf)-1]
	p.Paint(style, from).Plain(" ")
}

func (p *printer) characters(line []byte) {
	from := len(p.Buf)
	for _, b := range line {
		if b < ' ' || b > '~' {
			b = '.'
		}
		p.Buf = append(p.Buf, b)
	}
	p.Paint(doc.Dim, from)
}

// meaning writes a field's name and value. Those after a record's first hang
// under it.
func (p *printer) meaning(r *Record, i int, line []byte) {
	f, from := &r.fields[i], len(p.Buf)
	style := kinds[f.kind].style
	first := f.start == r.start
	if !first {
		p.Plain("  ")
	}
	value := r.value(f)
	if len(value) == 0 && (f.elements == nil || line == nil) {
		p.Add(style, f.name)
		return
	}
	if first && f.kind == Tag {
		p.Add(style, f.name)
		style = doc.Plain
	} else {
		p.Plain(f.name)
	}
	p.Spaces(max(nameWidth-(len(p.Buf)-from), 0) + 2)
	p.Bytes(style, value)
	if f.elements != nil {
		p.elements(f, line)
	}
}

func (p *printer) elements(f *field, line []byte) {
	from := len(p.Buf)
	p.Buf = f.elements.appendAll(p.Buf, line)
	p.Paint(kinds[f.kind].style, from)
}

func (e *Elements) appendAll(dst, data []byte) []byte {
	for at := 0; at+e.Size <= len(data); at += e.Size {
		if at > 0 {
			dst = append(dst, ' ')
		}
		dst = e.Spell(dst, data[at:at+e.Size])
	}
	return dst
}
