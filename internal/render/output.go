package render

import (
	"io"

	"github.com/binspect/binspect/internal/render/doc"
)

// longText is the size from which text is not worth the memory of another copy.
const longText = 1 << 20

// An output gathers text for a writer, whose errors someone else sees.
type output struct {
	*doc.Text // only its buffer is used
	w         io.Writer
}

// paint adds a span of t in its colors. A long one without any, such as all the
// weights of a model, goes straight to the writer.
func (o output) paint(colors *palette, t *doc.Text, s span) {
	if colors != nil || s.to-s.from < longText {
		o.Buf = colors.paint(o.Buf, t, s)
		return
	}
	o.flush()
	_, _ = o.w.Write(t.Buf[s.from:s.to])
}

func (o output) flush() {
	_, _ = o.w.Write(o.Buf)
	o.Reset()
}
