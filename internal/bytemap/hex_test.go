package bytemap

import (
	"fmt"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
)

func TestLargeRecordIsShownWithoutBeingHeld(t *testing.T) {
	const size = 3*spillFields + 5
	starts := []uint32{0, 2, size - 1}
	byteMap := &Map{Data: make([]byte, size), Starts: starts, Describe: func(r *Record, i int) {
		r.Heading.Ref(doc.Plain, "record ", uint32(i))
		for at := r.Offset(); at < r.End(); at++ {
			r.Field(at+1, Number, "byte").Int(doc.Plain, at)
			if len(r.fields) > spillFields {
				t.Errorf("record %d holds %d fields", i, len(r.fields))
				return
			}
		}
	}}
	var got, want strings.Builder
	if err := render.View(&got, render.Options{}, NewHex(byteMap, false).View); err != nil {
		t.Fatal(err)
	}
	for at := range uint32(size) {
		name := "  byte"
		if i := byteMap.recordAt(int(at)); starts[i] == at {
			fmt.Fprintf(&want, "\nrecord %d\n", i)
			name = "byte"
		}
		fmt.Fprintf(&want, "0x%04x  %-25s%-24s%d\n", at, "00", name, at)
	}
	if got, want := got.String(), want.String()[1:]; got != want {
		t.Errorf("got %d bytes, which start\n%.300s\nwant %d, which start\n%.300s", len(got), got, len(want), want)
	}
}
