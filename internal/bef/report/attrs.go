package report

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// Attributes is the report of bef attrs.
type Attributes struct {
	Attributes []AttributeRow `json:"attributes"`
	Extracted  []Extracted    `json:"extracted,omitzero" doc:"The files that --extract wrote."`
}

// AttributeRow is one stored value.
type AttributeRow struct {
	Offset   int    `json:"offset" doc:"The file offset of the value."`
	Type     string `json:"type,omitzero" doc:"Such as i32, string, array<f32> or tensor<2x3xf32>, if it is certain."`
	Size     int    `json:"size" doc:"In bytes. If the value is not certain, padding is included."`
	Evidence string `json:"evidence" doc:"How the type is known: declared, recovered, guessed or unreadable."`
	Spelling
	Tensor   *TensorFigures  `json:"tensor,omitzero"`
	UseCount int             `json:"use_count"`
	Users    []AttributeUser `json:"users"`

	index   bef.AttributeIndex
	style   doc.Style
	full    bool
	reading string // the type, certain or not
	value   []byte // for people
	bytes   []byte // for people, if the value is not certain
}

// TensorFigures sums up a tensor. Of complex numbers, both parts count.
type TensorFigures struct {
	Shape        []int64 `json:"shape"`
	ElementCount int     `json:"element_count"`
	Min          string  `json:"min,omitzero" doc:"As text, since it may be infinite or need 64 bits. NaNs are left out."`
	Max          string  `json:"max,omitzero"`
	NaNCount     int     `json:"nan_count"`
}

// AttributeUser is a kernel that has a value as one of its attributes.
type AttributeUser struct {
	Function   bef.FunctionIndex `json:"function"`
	Kernel     bef.KernelIndex   `json:"kernel"`
	KernelName string            `json:"kernel_name"`
	Name       string            `json:"name,omitzero" doc:"What the kernel calls the attribute."`

	functionName string
}

// NewAttributes lists the values that some functions use or, if those are all
// the functions, every value. With full it cuts none short.
func NewAttributes(f *bef.File, functions []*bef.Function, full bool) *Attributes {
	rows := make([]AttributeRow, len(f.Attributes))
	for use := range attributeUses(f, functions) {
		k, row := &use.function.Kernels[use.kernel], &rows[use.attribute]
		if row.Users == nil {
			row.Users = make([]AttributeUser, 0, f.Attributes[use.attribute].Uses)
		}
		name, _ := f.AttributeName(use.function, k, use.position)
		row.Users = append(row.Users, AttributeUser{
			use.function.Index, use.kernel, f.KernelName(k.Code()), name, use.function.Name.Text,
		})
	}
	texts := spellAsMLIR(f, full)
	parallel.For(len(rows), func(i int) {
		rows[i].index = bef.AttributeIndex(i)
		rows[i].describe(f, texts[i], full)
	})
	if len(functions) < len(f.Functions) {
		rows = slices.DeleteFunc(rows, func(row AttributeRow) bool { return row.UseCount == 0 })
	}
	return &Attributes{Attributes: rows}
}

func (r *AttributeRow) describe(f *bef.File, text []byte, full bool) {
	a := &f.Attributes[r.index]
	v := f.Value(a)
	r.Offset, r.Size, r.Evidence, r.UseCount = a.Span.Start, a.Span.Len(), a.Evidence.String(), len(r.Users)
	r.fill(f, a, text)
	r.style, r.reading, r.full = attributeStyle(a), a.Type.String(), full
	switch {
	case v.Type == bef.TypeDense:
		r.reading, r.Tensor = string(mlir.AppendTensorType(nil, v)), tensorFigures(v)
		contents := newReadable(nil, full)
		contents.elements(v)
		r.value = contents.buf
	case a.Certain():
		r.value = appendReadable(nil, v, full)
	default:
		r.bytes = appendBytes(nil, f.Bytes(a.Span), full)
		r.value = []byte(r.Evidence)
		if a.Evidence == bef.Guessed {
			r.value = append(appendReadable([]byte("guess("), v, full), ')')
		}
	}
	if a.Certain() {
		r.Type = r.reading
	}
}

func tensorFigures(v bef.Value) *TensorFigures {
	extremes := rangeOf(v.Data())
	figures := &TensorFigures{ElementCount: v.Len(), NaNCount: extremes.nans}
	for i := range v.Dims().Len() {
		figures.Shape = append(figures.Shape, v.Dims().At(i).Int())
	}
	if extremes.found {
		figures.Min, figures.Max = string(appendNumber(nil, extremes.min)), string(appendNumber(nil, extremes.max))
	}
	return figures
}

// Rows implements doc.Ranked.
func (r *Attributes) Rows() *[]AttributeRow { return &r.Attributes }

// Columns implements doc.Ranked.
func (*Attributes) Columns() doc.Columns[AttributeRow] {
	return doc.Columns[AttributeRow]{
		doc.Offset("offset", func(r *AttributeRow) int { return r.Offset }),
		doc.Cell("type", func(t *doc.Text, r *AttributeRow) {
			if r.Type != "" {
				t.Add(doc.Type, r.Type)
			} else {
				t.Add(r.style, r.reading).Add(r.style, "?")
			}
		}),
		doc.Int("size", func(r *AttributeRow) int { return r.Size }),
		doc.Cell("value", func(t *doc.Text, r *AttributeRow) { t.Bytes(r.style, r.value) }),
		doc.Cell("bytes", func(t *doc.Text, r *AttributeRow) { t.Bytes(doc.Dim, r.bytes) }),
		doc.Cell("name", func(t *doc.Text, r *AttributeRow) {
			if len(r.Users) > 0 {
				t.Plain(r.Users[0].Name)
			}
		}),
		doc.Cell("used by", writeUsers),
	}
}

// writeUsers writes the users by function, as in "main k1 k4, init k2". In
// brief it stops early, as in "main k1 k4 +1".
func writeUsers(t *doc.Text, r *AttributeRow) {
	const most = 3
	for i, user := range r.Users {
		newFunction := i == 0 || user.Function != r.Users[i-1].Function
		enough := i == most || newFunction && i > 0
		if enough && !r.full {
			t.Ref(doc.Dim, " +", uint32(len(r.Users)-i))
			return
		}
		if newFunction {
			t.Sep(", ").Add(doc.Name, user.functionName)
			if user.functionName == "" {
				t.Ref(doc.Name, "#", uint32(user.Function))
			}
		}
		writeKernel(t.Plain(" "), user.Kernel)
	}
}

// View implements doc.Report.
func (r *Attributes) View(p doc.Page) {
	p.Table(r.Columns().Table(doc.ListOf(r.Attributes)))
	if len(r.Attributes) == 0 {
		p.Line().Plain("no attributes")
	}
	p.Table(doc.Columns[Extracted]{
		doc.Offset("offset", func(e *Extracted) int { return e.Offset }),
		doc.Words("extracted to", doc.Name, func(e *Extracted) string { return e.Path }),
	}.Table(doc.ListOf(r.Extracted)))
}
