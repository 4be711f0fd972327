package job

import (
	"errors"
	"fmt"
	"io"

	befanatomy "github.com/binspect/binspect/internal/bef/anatomy"
	befcheck "github.com/binspect/binspect/internal/bef/check"
	befreport "github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/html"
	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/run"
	spirvanatomy "github.com/binspect/binspect/internal/spirv/anatomy"
	spirvcheck "github.com/binspect/binspect/internal/spirv/check"
	spirvreport "github.com/binspect/binspect/internal/spirv/report"
	resourcereport "github.com/binspect/binspect/internal/spirv/resource/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

// The limits of a page.
const (
	maxExplored     = 4 << 20 // bytes of code
	pageGrowth      = 4       // a page is at most so many times its module,
	pageSlack       = 300_000 // plus this
	maxPageFindings = 1000
	maxTabRows      = 2000
)

// Explore writes the web page of a module.
type Explore struct {
	Target target.Options
	// Save gets the page, and returns where it now is.
	Save func(s *run.Subject, write func(io.Writer) error) (string, error)
}

// Explored is the report of explore.
type Explored struct {
	Output        string `json:"output" doc:"The file that holds the page, or - for standard output."`
	PageSize      int    `json:"page_size"`
	FunctionCount int    `json:"function_count" doc:"Those on the page."`
	FindingCount  int    `json:"finding_count"`
}

// View implements doc.Report.
func (r *Explored) View(p doc.Page) {
	if r.Output != input.Stdin {
		t := p.Line().Plain("wrote ").Add(doc.Name, r.Output).Dot().Size(r.PageSize)
		t.Dot().Count(r.FunctionCount, "function").Dot().Count(r.FindingCount, "finding")
	}
}

// SPIRV is the run.Reporter for that format.
func (e *Explore) SPIRV(s *run.Subject) (doc.Report, error) {
	m, functions, size := s.SPIRV, s.SPIRVFunctions(), 0
	for span := range m.OutsideFunctions() {
		size += span.Size()
	}
	for _, f := range functions {
		size += f.Size()
	}
	if err := admitToPage(s, size); err != nil {
		return nil, err
	}
	book := spirvreport.NewBook(m, functions)
	reflection, err := resourcereport.NewReflection(m, s.Constants(), m.EntryPoints)
	addTab(book, "Resources", func(p doc.Page) {
		if err != nil {
			p.Line().Add(doc.Error, "✗ "+err.Error())
			return
		}
		reflection.View(p)
	})
	addTab(book, "Overview", spirvreport.NewInfo(m.Module, s.Constants()).View)
	addSize(book, spirvanatomy.ByPart(m.Module))
	offsetOf := func(fault finding.Fault) int { return fault.Offset }
	addFindings(book, s, spirvcheck.Lint(m, e.Target), spirvcheck.Unchecked(m.Module), offsetOf)
	return e.write(s, book, linked.Bare)
}

// BEF is the run.Reporter for that format.
func (e *Explore) BEF(s *run.Subject) (doc.Report, error) {
	f, functions, size := s.BEF, s.BEFFunctions(), 0
	for _, fn := range functions {
		size += fn.Spans.Body().Len()
	}
	if err := admitToPage(s, size); err != nil {
		return nil, err
	}
	book, refusal := befreport.NewBook(f, functions)
	addTab(book, "Overview", befreport.NewInfo(f).View)
	addSize(book, befanatomy.ByPart(f))
	addFindings(book, s, befcheck.Run(f), nil, func(fault finding.Fault) int { return befreport.PlaceOfFault(f, fault) })
	if err := befcheck.Refusal(f); err != nil {
		book.Verdict = linked.Plain("not checked: " + err.Error())
	}
	report, err := e.write(s, book, linked.Whole) // Its sheets have no briefer form.
	return report, errors.Join(refusal, err)
}

func admitToPage(s *run.Subject, codeSize int) error {
	switch {
	case s.Module != "":
		return errors.New("the file holds several modules, and a page shows one")
	case codeSize > maxExplored:
		return fmt.Errorf("a page takes up to %d MiB of code, and this is %.1f MiB; choose some with --function",
			maxExplored>>20, float64(codeSize)/(1<<20))
	}
	return nil
}

// write makes the page with all the detail that fits, but no less than least.
func (e *Explore) write(s *run.Subject, book *linked.Book, least linked.Detail) (doc.Report, error) {
	book.Title = escape.String(baseName(s.File))
	limit := pageGrowth*len(s.Data) + pageSlack
	for detail := book.Detail; detail >= least; detail-- {
		book.Summary = linked.Write(func(t *doc.Text) {
			t.Plain(s.Format.Name()).Dot().Size(len(s.Data)).Dot()
			if detail < linked.Whole {
				t.Plain("ids in brief").Dot()
			}
		})
		page := html.Page(book, detail)
		if len(page) > limit {
			continue
		}
		if detail < linked.Whole {
			s.Notes = append(s.Notes, "to stay small, the page describes ids in brief; `binspect spirv id` says all")
		}
		path, err := e.Save(s, writing(page))
		if err != nil {
			return nil, err
		}
		return &Explored{path, len(page), len(book.Entries) - 1, book.FindingCount}, nil
	}
	return nil, fmt.Errorf("the page would be over %d times the size of the module; choose some of it with --function",
		pageGrowth)
}
