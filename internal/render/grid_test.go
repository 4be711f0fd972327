package render

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
)

func TestPathsAreWrappedBetweenTheirNames(t *testing.T) {
	const path = "build/vulkan-shaders/matmul_id_subgroup_q4_k_f16acc.spv"
	file := doc.Path("file", doc.Plain, func(r *row) string { return r.name })
	for columnsWide := 40; columnsWide < 100; columnsWide++ {
		got := show(t, Options{Boxed: true, Width: columnsWide}, func(p doc.Page) {
			p.Table(doc.Columns[row]{file, columns[1], columns[3]}.Table(doc.ListOf([]row{{0, path, 12345, "a note"}})))
		})
		for _, want := range append(strings.SplitAfter(path, "/"), "size", "note") {
			if !strings.Contains(got, want) {
				t.Fatalf("no %s in %d columns:\n%s", want, columnsWide, got)
			}
		}
		for line := range strings.Lines(got) {
			if width([]byte(strings.TrimSuffix(line, "\n"))) > columnsWide {
				t.Fatalf("wider than %d columns:\n%s", columnsWide, got)
			}
		}
	}
}

func TestDroppedAsideIsNamed(t *testing.T) {
	got := show(t, Options{Boxed: true, Width: 40}, func(p doc.Page) {
		code := doc.Aside("code", func(t *doc.Text, r *row) { t.Plain(r.note) })
		rows := []row{{name: "a name of some length", note: "for (int i = 0; i < 4; ++i) {"}}
		p.Table(doc.Columns[row]{columns[0], code}.Table(doc.ListOf(rows)))
	})
	if !strings.Contains(got, "no room for: code") {
		t.Error(got)
	}
}
