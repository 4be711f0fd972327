package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

// Kernels is the report of bef kernels: what a runtime must register.
type Kernels struct {
	Kernels         []KernelRow `json:"kernels" doc:"In order of name."`
	NativeFunctions []string    `json:"native_functions" doc:"The runtime must provide these too."`
}

// KernelRow is one kernel name.
type KernelRow struct {
	Name          string         `json:"name"`
	Code          bef.KernelCode `json:"code" doc:"Its position in the Kernels section."`
	UseCount      int            `json:"use_count"`
	FunctionCount int            `json:"function_count" doc:"The functions that use it."`
	Ops           []OpRow        `json:"ops" doc:"For a fallback executeop kernel, the TensorFlow ops that it runs, most used first."`
}

// OpRow is one TensorFlow op.
type OpRow struct {
	Name     string `json:"name"`
	UseCount int    `json:"use_count"`
	Guessed  bool   `json:"guessed" doc:"The file is stripped, and this is the last attribute read as a string."`
}

// NewKernels counts the uses of each kernel in some functions. TFRT resolves
// every name when it loads a file, so for the whole file unused ones are listed.
func NewKernels(f *bef.File, functions []*bef.Function) *Kernels {
	r := &Kernels{Kernels: make([]KernelRow, len(f.KernelNames))}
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
			if name, guessed := tensorFlowOp(f, fn, &fn.Kernels[i]); name != nil {
				if ops[code] == nil {
					ops[code] = map[OpRow]int{}
				}
				ops[code][OpRow{Name: string(name), Guessed: guessed}]++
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
		return cmp.Or(cmp.Compare(b.UseCount, a.UseCount), cmp.Compare(a.Name, b.Name))
	})
	return ops
}

// tensorFlowOp returns the op that a fallback kernel runs, or nil. Attributes
// are in order of name, and op_name is the last that these kernels have.
func tensorFlowOp(f *bef.File, fn *bef.Function, k *bef.Kernel) (name []byte, guessed bool) {
	kernel := f.KernelName(k.Code())
	runsOp := strings.HasPrefix(kernel, "tfrt_fallback") && strings.Contains(kernel, ".executeop")
	if !runsOp {
		return nil, false
	}
	offsets := k.Attributes()
	for i := offsets.Len() - 1; i >= 0; i-- {
		key, named := f.AttributeName(fn, k, i)
		if named && key != "op_name" {
			continue
		}
		a := f.Attribute(offsets.At(i))
		if a == nil || f.Value(a).Type != bef.TypeString || a.Span.Len() > maxOpName {
			break
		}
		return f.Value(a).Text(), !named || !a.Certain()
	}
	return nil, false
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
			p.Heading().Plain("TensorFlow ops run by ").Add(doc.Keyword, kernel.Name)
			p.Table(doc.Columns[OpRow]{
				doc.Cell("op", func(t *doc.Text, op *OpRow) { writeOp(t, op.Name, op.Guessed) }),
				doc.Int("uses", func(op *OpRow) int { return op.UseCount }),
			}.Table(doc.ListOf(kernel.Ops)))
		}
	}
	if len(r.NativeFunctions) > 0 {
		p.Gap()
		p.Fact("native functions").Add(doc.Name, strings.Join(r.NativeFunctions, ", "))
	}
}

func writeOp(t *doc.Text, name string, guessed bool) {
	if guessed {
		t.Add(doc.Warning, "guess(").Add(doc.Warning, name).Add(doc.Warning, ")")
	} else {
		t.Add(doc.String, name)
	}
}
