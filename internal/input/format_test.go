package input

import (
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/testenv"
)

func TestParseSectionAgreesWithTheDecoder(t *testing.T) {
	for _, name := range []string{"tiny.bef", "attr_alignment.bef", "vbr_wide.bef"} {
		data := testenv.Read(t, testenv.Sample(t, "bef/"+name))
		file, err := bef.Decode(data)
		if err != nil || len(file.Sections) == 0 {
			t.Fatalf("%s has no sections: %v", name, err)
		}
		for _, s := range file.Sections {
			want := Section{byte(s.ID), int64(s.Payload.Start), int64(s.Payload.End)}
			got, ok := ParseSection(data[s.Header.Start:], int64(s.Header.Start))
			if !ok || got != want {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestParseSectionTakesADamagedAlignment(t *testing.T) {
	const id, size, alignment = 1, 4, 7
	got, ok := ParseSection([]byte{id, size<<1 | 1, alignment}, 3)
	if want := (Section{id, alignment, alignment + size}); !ok || got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
