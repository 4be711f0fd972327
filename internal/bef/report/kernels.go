package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

// Kernels is the report of bef kernels: what a runtime must register.
type Kernels struct {
	Kernels         []KernelRow `json:"kernels" doc:"In order of name."`
	NativeFunctions []string    `json:"native_functions" doc:"The runtime must provide these too."`
	Missing         []Need      `json:"missing,omitzero" doc:"With --provided, what the runtime lacks."`

	opsUnchecked bool
}

// KernelRow is one kernel name.
type KernelRow struct {
	Name          string         `json:"name"`
	Code          bef.KernelCode `json:"code" doc:"Its position in the Kernels section."`
	UseCount      int            `json:"use_count"`
	FunctionCount int            `json:"function_count" doc:"The functions that use it."`
	Ops           []OpRow        `json:"ops" doc:"For an executeop or a createop, its TensorFlow ops, most used first."`

	creates bool
}

// OpRow is one TensorFlow op.
type OpRow struct {
	Name     string `json:"name"`
	UseCount int    `json:"use_count"`
	Guessed  bool   `json:"guessed" doc:"The file is stripped, and this is the last attribute read as a string."`
	Known    bool   `json:"known" doc:"The name is certain: the file gives it, or the kernel fits its known form."`
}

// NewKernels counts the uses of each kernel in some functions. TFRT resolves
// every name when it loads a file, so for the whole file unused ones are listed.
func NewKernels(f *bef.File, functions []*bef.Function) *Kernels {
	r := &Kernels{Kernels: make([]KernelRow, len(f.KernelNames))}
	m := tensorflow.Of(f)
	ops := make([]map[OpRow]int, len(f.KernelNames))
	lastUser := make([]*bef.Function, len(f.KernelNames))
	for _, fn := range functions {
		if !fn.HasBody() {
			r.NativeFunctions = append(r.NativeFunctions, fn.Name.Text)
		}
		for i := range fn.Kernels {
			code := fn.Kernels[i].Code()
			if int(code) >= len(r.Kernels) {
				continue
			}
			r.Kernels[code].UseCount++
			if lastUser[code] != fn {
				lastUser[code] = fn
				r.Kernels[code].FunctionCount++
			}
			site := tensorflow.Site{Function: fn, Index: bef.KernelIndex(i)}
			if op, ok := opOf(m, site); ok {
				r.Kernels[code].creates = m.Role(site) == tensorflow.Creates
				if ops[code] == nil {
					ops[code] = map[OpRow]int{}
				}
				ops[code][op]++
			}
		}
	}
	for code := range r.Kernels {
		row := &r.Kernels[code]
		row.Name, row.Code, row.Ops = f.KernelNames[code].Text, bef.KernelCode(code), rankOps(ops[code])
	}
	if len(functions) < len(f.Functions) {
		r.Kernels = slices.DeleteFunc(r.Kernels, func(row KernelRow) bool { return row.UseCount == 0 })
	}
	slices.SortStableFunc(r.Kernels, func(a, b KernelRow) int { return cmp.Compare(a.Name, b.Name) })
	return r
}

func rankOps(counts map[OpRow]int) []OpRow {
	ops := slices.Collect(maps.Keys(counts))
	for i := range ops {
		ops[i].UseCount = counts[ops[i]]
	}
	slices.SortFunc(ops, func(a, b OpRow) int {
		return cmp.Or(cmp.Compare(b.UseCount, a.UseCount), cmp.Compare(a.Name, b.Name), compareFlags(a, b))
	})
	return ops
}

// compareFlags puts the rows of one name in a fixed order.
func compareFlags(a, b OpRow) int {
	return cmp.Compare(fmt.Sprint(a.Guessed, a.Known), fmt.Sprint(b.Guessed, b.Known))
}

// opOf returns the op that a kernel runs or creates. Where the attributes have no
// names it guesses at the last, since op_name is the last that these kernels have.
func opOf(m *tensorflow.Model, s tensorflow.Site) (OpRow, bool) {
	f, role, offsets := m.File, m.Role(s), s.Kernel().Attributes()
	if role != tensorflow.Executes && role != tensorflow.Creates || offsets.Len() == 0 {
		return OpRow{}, false
	}
	_, stored := f.StoredAttributeName(s.Kernel(), 0)
	a := f.AttributeNamed(s.Function, s.Kernel(), "op_name")
	known := a != nil
	if _, named := f.AttributeName(s.Function, s.Kernel(), 0); !named {
		a = f.Attribute(offsets.At(offsets.Len() - 1))
	}
	if a == nil || f.Value(a).Type != bef.TypeString || a.Span.Len() > maxOpName {
		return OpRow{}, false
	}
	return OpRow{Name: string(f.Value(a).Text()), Guessed: !stored, Known: known}, true
}

// Rows implements doc.Ranked.
func (r *Kernels) Rows() *[]KernelRow { return &r.Kernels }

// Columns implements doc.Ranked.
func (*Kernels) Columns() doc.Columns[KernelRow] {
	return doc.Columns[KernelRow]{
		doc.Words("kernel", doc.Keyword, func(r *KernelRow) string { return r.Name }),
		doc.Int("uses", func(r *KernelRow) int { return r.UseCount }),
		doc.Int("functions", func(r *KernelRow) int { return r.FunctionCount }),
	}
}

// View implements doc.Report.
func (r *Kernels) View(p doc.Page) {
	p.Table(r.Columns().Table(doc.ListOf(r.Kernels)))
	if len(r.Kernels) == 0 {
		p.Line().Plain("no kernels")
	}
	for _, kernel := range r.Kernels {
		if len(kernel.Ops) > 0 {
			verb := "run"
			if kernel.creates {
				verb = "created"
			}
			p.Heading().Plain("TensorFlow ops "+verb+" by ").Add(doc.Keyword, kernel.Name)
			p.Table(doc.Columns[OpRow]{
				doc.Cell("op", func(t *doc.Text, op *OpRow) { writeOp(t, *op) }),
				doc.Int("uses", func(op *OpRow) int { return op.UseCount }),
			}.Table(doc.ListOf(kernel.Ops)))
		}
	}
	if len(r.NativeFunctions) > 0 {
		p.Gap()
		p.Fact("native functions").Add(doc.Name, strings.Join(r.NativeFunctions, ", "))
	}
	r.viewMissing(p)
}

func writeOp(t *doc.Text, op OpRow) {
	if op.Known {
		t.Add(doc.String, op.Name)
	} else {
		t.Add(doc.Warning, "guess(").Add(doc.Warning, op.Name).Add(doc.Warning, ")")
	}
}
