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
	file, name := f.Location(nil, offset).Source()
	return file != nil || name != nil
}

// writeLocation writes where a kernel or a function comes from: the innermost
// file and line, or else its TensorFlow node, or else the innermost name.
func writeLocation(t *doc.Text, f *bef.File, offset bef.LocationOffset, full bool) {
	var scratch [8]bef.LocationNode
	from := len(t.Buf)
	if full {
		t.Buf = mlir.AppendLocation(t.Buf, f, f.Location(scratch[:], offset))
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
	var scratch [8]bef.LocationNode
	_, innermost := f.Location(scratch[:], offset).Source()
	if innermost == nil {
		return ""
	}
	if label := tensorflow.LabelAt(f, offset); label.Op != "" && label.Name != "" {
		return label.Name
	}
	name, _ := f.LocationStrings.At(innermost.Name)
	return name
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
