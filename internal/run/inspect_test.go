package run

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// boundOf reads a module's header only when it is printed.
type boundOf []uint32

func (words boundOf) View(p doc.Page) { p.Line().Plain(fmt.Sprint(words[3])) }

func TestTransientReportsKeepTheirMemoryUntilPrinted(t *testing.T) {
	const files = 200
	dir := t.TempDir()
	var want strings.Builder
	for i := range uint32(files) {
		header, _ := binary.Append(nil, binary.LittleEndian, []uint32{spirv.Magic, 0x10000, 0, i + 1, 0})
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.spv", i)), header, 0o600); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&want, i+1)
	}
	for name, summary := range map[string]Summary{"at once": nil, "deferred": &deferAll{}} {
		var screen, messages strings.Builder
		runner := Runner{Stdout: &screen, Stderr: &messages, Format: Plain}
		_, err := runner.Inspect([]string{dir}, Job{
			Transient: true, Untitled: true, Summary: summary,
			SPIRV: func(s *Subject) (doc.Report, error) { return boundOf(s.SPIRV.Words), nil },
		})
		if err != nil || screen.String() != want.String() {
			t.Errorf("%s: got the error %v and\n%s", name, err, &screen)
		}
	}
}

type deferAll struct{ results []*Result }

func (d *deferAll) Take(r *Result) Share {
	return Share{Fate: Deferred, Add: func() { d.results = append(d.results, r) }}
}

func (d *deferAll) Finish(s *Stream) { s.Print(d.results...) }
