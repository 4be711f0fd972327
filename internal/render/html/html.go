// Package html writes a book as one web page that needs nothing outside itself.
//
// The book travels as JSON, packed with gzip and spelled in base64, so no text of
// a module is ever markup. It is cut into parts, which the script unpacks only when
// one of their functions is opened.
package html

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/render/linked"
)

var (
	//go:embed page.html
	skeleton string
	//go:embed page.css
	style string
	//go:embed script/*.js
	modules embed.FS
)

// partSize is how many bytes of functions share a part. Smaller parts pack worse.
const partSize = 32 << 10

// Page returns the page of a book, at one level of detail.
func Page(book *linked.Book, detail linked.Detail) []byte {
	starts, size := []int{0}, partSize // the module's sheet has a part to itself
	for i := 1; i < len(book.Entries); i++ {
		if size >= partSize {
			starts, size = append(starts, i), 0
		}
		size += book.Entries[i].To - book.Entries[i].From
	}
	ends := slices.Concat(starts[1:], []int{len(book.Entries)})
	parts := make([]string, 1+len(starts))
	parts[0] = pack(index{book, starts})
	parallel.For(len(starts), func(i int) {
		var p part
		for entry := starts[i]; entry < ends[i]; entry++ {
			p.Sheets = append(p.Sheets, book.Sheet(entry, detail))
		}
		parts[1+i] = pack(p)
	})

	// A browser hashes text with plain line ends, whatever a checkout made of them.
	style, script := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(script(), "\r", "")
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; " +
		"style-src " + hashOf(style) + "; script-src " + hashOf(script)
	fields := map[string]string{
		"POLICY": policy, "TITLE": html.EscapeString(book.Title), "STYLE": style, "SCRIPT": script,
		"PARTS": strings.Join(parts, "\n"),
	}
	return []byte(os.Expand(skeleton, func(name string) string { return fields[name] }))
}

// index is the first part.
type index struct {
	Book   *linked.Book `json:"book"`
	Starts []int        `json:"starts"` // the first sheet of each later part
}

type part struct {
	Sheets []linked.Sheet `json:"sheets"`
}

func pack[T index | part](contents T) string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_ = jsonl.Write(packer, contents) // A buffer takes every write.
	_ = packer.Close()
	return `<script class="part" type="text/plain">` + base64.StdEncoding.EncodeToString(packed.Bytes()) + "</script>"
}

// script joins the modules into one, since a page cannot import from itself. So
// an import takes one line, and no two modules have a top-level name in common.
func script() string {
	names, _ := fs.Glob(modules, "script/*.js") // The pattern is sound, and the files are embedded.
	var joined strings.Builder
	for _, name := range names {
		text, _ := modules.ReadFile(name)
		for line := range bytes.Lines(text) {
			if !bytes.HasPrefix(line, []byte("import ")) {
				joined.Write(line)
			}
		}
	}
	return joined.String() + "start().catch(reportError);\n"
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
