package render_test

import (
	"io"
	"testing"

	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
)

// BenchmarkPipedTable writes a long table with no color and no wrapping.
func BenchmarkPipedTable(b *testing.B) {
	columns := doc.Columns[int]{
		doc.Cell("register", func(t *doc.Text, i *int) { t.Ref(doc.ID, "r", uint32(*i)) }),
		doc.Words("type", doc.Type, func(*int) string { return "!tfrt.chain" }),
		doc.Figure("users", func(t *doc.Text, i *int) { t.Int(doc.Plain, *i%12) }),
		doc.Words("kernel", doc.Name, func(*int) string { return "tfrt.add.i32" }),
		doc.Cell("read by", func(t *doc.Text, i *int) { t.Ref(doc.ID, "k", uint32(*i+1)) }),
	}
	table := columns.Table(doc.List[int]{Len: 100_000, Fill: func(row *int, i int) { *row = i }})
	for b.Loop() {
		if err := render.View(io.Discard, render.Options{}, func(p doc.Page) { p.Table(table) }); err != nil {
			b.Fatal(err)
		}
	}
}
