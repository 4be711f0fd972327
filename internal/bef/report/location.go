package report

import (
	"math"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

// hasSource reports whether a location names anything.
func hasSource(f *bef.File, offset bef.LocationOffset) bool {
	file, name := f.Location(nil, offset).Source()
	return file != nil || name != nil
}

// writeLocation writes where a kernel or a function comes from: the innermost
// file and line, or else the innermost name.
func writeLocation(t *doc.Text, f *bef.File, offset bef.LocationOffset, full bool) {
	var scratch [8]bef.LocationNode
	from := len(t.Buf)
	if full {
		t.Buf = mlir.AppendLocation(t.Buf, f, f.Location(scratch[:], offset))
	} else if file, found := f.FirstLine(offset, math.MaxInt); found {
		writeTail(t, f, file.Name)
		t.Ref(doc.Plain, ":", file.Line).Ref(doc.Plain, ":", file.Column)
	} else if _, name := f.Location(scratch[:], offset).Source(); name != nil {
		writeTail(t, f, name.Name)
	}
	t.Paint(doc.Dim, from)
}

// writeTail writes a path, or only its last part if it is long.
func writeTail(t *doc.Text, f *bef.File, offset bef.StringOffset) {
	path, _ := f.LocationStrings.At(offset)
	if len(path) > briefName {
		if slash := strings.LastIndexByte(path, '/'); slash > 0 {
			t.Plain("...")
			path = path[slash:]
		}
	}
	t.Plain(path)
}
