package report

import (
	"math"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// hasSource reports whether a location names anything.
func hasSource(f *bef.File, offset bef.LocationOffset) bool {
	for l := f.Location(offset); l.More(); {
		if l.Next().HasName() {
			return true
		}
	}
	return false
}

// writeLocation writes where a kernel or a function comes from: the innermost
// file and line, or else its TensorFlow node, or else the innermost name.
func writeLocation(t *doc.Text, f *bef.File, offset bef.LocationOffset, full bool) {
	from := len(t.Buf)
	if full {
		t.Buf = mlir.AppendLocation(t.Buf, f, offset)
	} else if file, found := f.FirstLine(offset, math.MaxInt); found {
		path, _ := f.LocationStrings.At(file.Name)
		writeTail(t, path)
		t.Ref(doc.Plain, ":", file.Line).Ref(doc.Plain, ":", file.Column)
	} else {
		writeTail(t, locationName(f, offset))
	}
	t.Paint(doc.Dim, from)
}

func locationName(f *bef.File, offset bef.LocationOffset) string {
	for l := f.Location(offset); l.More(); {
		innermost := l.Next()
		if innermost.Kind != bef.LocationName {
			continue
		}
		if label := tensorflow.LabelAt(f, offset); label.Op != "" && label.Name != "" {
			return label.Name
		}
		name, _ := f.LocationStrings.At(innermost.Name)
		return name
	}
	return ""
}

// writeTail writes a path, or only its last part if it is long.
func writeTail(t *doc.Text, path string) {
	if len(path) > briefName {
		if slash := strings.LastIndexByte(path, '/'); slash > 0 {
			t.Plain("...")
			path = path[slash:]
		}
	}
	t.Plain(path)
}
