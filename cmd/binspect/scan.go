package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/scan"
)

func (a *app) scanCommand() *cobra.Command {
	var dir string
	cmd := a.build(command{
		use:   "scan FILE...",
		short: "Find the modules inside a library, a cache or any other file",
		long: `Find the SPIR-V modules and BEF files inside other files, at any alignment
and in files of any size. Show the offset, size and entry points of each and,
in an ELF file, the name of its symbol. A module that breaks off before its end
is shown apart, as a fragment.

Exit 1 if a FILE holds no module or, for a directory, if no file in it does.`,
		example: `  binspect scan libggml-vulkan.so
  binspect scan pipeline.cache --extract shaders/
  binspect scan --json build/ | jq '.file, (.modules | length)'
  zstdcat cache.zst | binspect scan -`,
		reports: []doc.Report{&scan.Report{}},
		run:     func(args []string) error { return a.scan(args, dir) },
	})
	cmd.Flags().StringVar(&dir, "extract", "", "write each module to a new file in `DIR`, never over an existing one")
	return cmd
}

func (a *app) scan(inputs []string, dir string) error {
	return a.print(inputs, func(s *stream) {
		found := false
		each(s, input.Walk(inputs), func(path input.Path) []*result {
			results := a.scanFile(path, dir)
			for _, r := range results {
				if report, ok := r.report.(*scan.Report); ok && len(report.Modules) > 0 {
					r.then(func() { found = true })
				}
			}
			return results
		})
		if !found {
			s.status = max(s.status, exitNo)
		}
	})
}

// scanFile returns no result for a file that a search met and that holds nothing.
func (a *app) scanFile(path input.Path, dir string) []*result {
	var results []*result
	err := input.Read(path, a.stdin, func(stream input.Stream) {
		report, err := scan.Scan(stream.Reader, extractTo(dir, cmp.Or(stream.Name, baseName(path))))
		if report.Form = stream.Form; path.Found && report.Empty() && err == nil {
			return
		}
		results = append(results, &result{
			file: path.Name, module: stream.Name, form: stream.Form, report: report, err: err,
			no: !path.Found && len(report.Modules) == 0,
		})
	})
	if err != nil && !errors.Is(err, input.ErrSkipped) {
		return []*result{unreadable(path, err)}
	}
	return results
}

func baseName(path input.Path) string {
	if path.Name == input.Stdin {
		return "stdin"
	}
	return filepath.Base(path.Name)
}

// extractTo returns what writes a module of a container to a directory, under
// the name of its symbol or else after its place. Without a directory it is nil.
func extractTo(dir, container string) func(*scan.Module, io.Reader) error {
	if dir == "" {
		return nil
	}
	return func(m *scan.Module, data io.Reader) (err error) {
		name, extension := cmp.Or(m.Symbol.Value, container), ".spv"
		if !m.Symbol.Present && m.Offset > 0 {
			name = fmt.Sprintf("%s-%#x", name, m.Offset)
		}
		if m.Format == input.BEF {
			extension = ".bef"
		}
		m.Path, err = output.WriteNew(dir, strings.TrimSuffix(name, extension)+extension, func(w io.Writer) error {
			_, err := io.Copy(w, data)
			return err
		})
		return err
	}
}
