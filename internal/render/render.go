// Package render shows reports to people: tables, trees and listings, in color
// or not, fitted to a terminal or aligned for a pipe. It knows nothing of BEF
// or SPIR-V. Its subpackages write the formats that programs read.
package render

import (
	"bytes"
	"io"

	"github.com/binspect/binspect/internal/render/doc"
)

// Options describes the medium.
type Options struct {
	// Boxed draws tables with borders, and wraps text to Width columns.
	// Otherwise columns are only aligned, and each row is one line.
	Boxed bool
	Width int
	Color bool
	// Terminal says that a terminal reads the output, so that even verbatim
	// listings must be escaped.
	Terminal bool
}

// View writes a view to w, and returns the first error of w.
//
// A view that starts with a gap starts with a blank line, so that views can
// follow one another. Write the first one through TrimStart.
func View(w io.Writer, options Options, view func(doc.Page)) error {
	p := newPage(w, &options, boxedRowsPerView)
	view(p)
	return p.close()
}

// TrimStart returns a writer that drops the blank lines at the very start.
func TrimStart(w io.Writer) io.Writer { return &trimmer{w: w} }

type trimmer struct {
	w       io.Writer
	started bool
}

func (t *trimmer) Write(p []byte) (int, error) {
	text := p
	if !t.started {
		text = bytes.TrimLeft(p, "\n")
		t.started = len(text) > 0
	}
	n, err := t.w.Write(text)
	return n + len(p) - len(text), err
}
