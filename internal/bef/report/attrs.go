package report

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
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
	Size     int    `json:"size" doc:"In bytes. Padding is included unless the value is declared or recovered."`
	Evidence string `json:"evidence" doc:"What the file shows of the type: declared, recovered, guessed or unreadable."`
	Known    bool   `json:"known" doc:"The evidence is weak, but the value is certain: it fits a known kernel."`
	Spelling
	Tensor   *TensorFigures  `json:"tensor,omitzero"`
	UseCount int             `json:"use_count"`
	Users    []AttributeUser `json:"users"`

	index   bef.AttributeIndex
	style   doc.Style
	full    bool
	reading string // the type for people, certain or not
	value   []byte // for people
	bytes   []byte // for people, if the value is not certain
}

// TensorFigures sums up a tensor. Of complex numbers, both parts count.
type TensorFigures struct {
	DType        string  `json:"dtype,omitzero" doc:"For a TensorProto, TensorFlow's name of the element type, as in DT_QINT8."`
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
	NodeLabel

	functionName, storedName string
}

// NewAttributes lists the values that some functions use or, if those are all
// the functions, every value. With full it cuts none short.
func NewAttributes(f *bef.File, functions []*bef.Function, full bool) *Attributes {
	rows, m := make([]AttributeRow, len(f.Attributes)), tensorflow.Of(f)
	var label NodeLabel
	var labeled *bef.Kernel
	for use := range attributeUses(f, functions) {
		k, row := &use.function.Kernels[use.kernel], &rows[use.attribute]
		if row.Users == nil {
			row.Users = make([]AttributeUser, 0, f.Attributes[use.attribute].Uses)
		}
		name, _ := f.AttributeName(use.function, k, use.position)
		stored, _ := f.StoredAttributeName(k, use.position)
		if k != labeled {
			label, labeled = nodeLabel(m, use.function, use.kernel), k
		}
		row.Users = append(row.Users, AttributeUser{
			use.function.Index, use.kernel, f.KernelName(k.Code()), name, label, use.function.Name.Text, stored,
		})
	}
	texts := spellAsMLIR(f, full)
	parallel.For(len(rows), func(i int) {
		rows[i].index = bef.AttributeIndex(i)
		rows[i].describe(m, texts, full)
	})
	if len(functions) < len(f.Functions) {
		rows = slices.DeleteFunc(rows, func(row AttributeRow) bool { return row.UseCount == 0 })
	}
	return &Attributes{Attributes: rows}
}

func (r *AttributeRow) describe(m *tensorflow.Model, texts mlirTexts, full bool) {
	f := m.File
	a := &f.Attributes[r.index]
	v := f.Value(a)
	r.Offset, r.Size, r.UseCount = a.Span.Start, a.Span.Len(), len(r.Users)
	r.Evidence, r.Known = a.Evidence.String(), a.Known
	r.fill(f, r.index, texts)
	r.style, r.reading, r.full = attributeStyle(a), a.Type.String(), full
	if a.Certain() {
		r.Type = r.reading
	}
	switch {
	case v.Type == bef.TypeDense:
		r.describeTensor(v.Tensor(), "")
		r.Type = r.reading
	case m.Meaning(a) == tensorflow.TensorProto:
		if proto, err := tensorflow.ParseTensor(v); err == nil {
			r.describeTensor(proto.Tensor, proto.DType)
		} else {
			r.style, r.value = doc.Error, []byte("invalid TensorProto: "+err.Cause)
			r.bytes = readable.AppendBytes(nil, v.Text(), full)
		}
	case a.Certain():
		r.value = readable.AppendAttribute(nil, m, a, full)
	default:
		r.bytes = readable.AppendBytes(nil, f.Bytes(a.Span), full)
		r.value = []byte(r.Evidence)
		if a.Evidence == bef.Guessed {
			r.value = append(readable.Append([]byte("guess("), v, full), ')')
		}
	}
}

func (r *AttributeRow) describeTensor(t bef.Tensor, dtype string) {
	r.style, r.reading = doc.Number, string(readable.AppendTensorType(nil, &t))
	r.value = readable.AppendElements(nil, &t, r.full)
	extremes := readable.RangeOf(&t)
	r.Tensor = &TensorFigures{DType: dtype, Shape: t.Shape(), ElementCount: t.Len, NaNCount: extremes.NaNs}
	if extremes.Found {
		r.Tensor.Min = string(readable.AppendNumber(nil, extremes.Min))
		r.Tensor.Max = string(readable.AppendNumber(nil, extremes.Max))
	}
}

// Rows implements doc.Ranked.
func (r *Attributes) Rows() *[]AttributeRow { return &r.Attributes }

// Columns implements doc.Ranked.
func (*Attributes) Columns() doc.Columns[AttributeRow] {
	return doc.Columns[AttributeRow]{
		doc.Offset("offset", func(r *AttributeRow) int { return r.Offset }),
		doc.Cell("type", func(t *doc.Text, r *AttributeRow) {
			if r.Type != "" {
				t.Add(doc.Type, r.reading)
			} else {
				t.Add(r.style, r.reading).Add(r.style, "?")
			}
		}),
		doc.Int("size", func(r *AttributeRow) int { return r.Size }),
		doc.Cell("value", func(t *doc.Text, r *AttributeRow) { t.Bytes(r.style, r.value) }),
		doc.Cell("bytes", func(t *doc.Text, r *AttributeRow) { t.Bytes(doc.Dim, r.bytes) }),
		doc.Cell("name", func(t *doc.Text, r *AttributeRow) {
			if len(r.Users) > 0 {
				t.Plain(r.Users[max(r.firstNode(), 0)].Name)
			}
		}),
		doc.Cell("used by", writeUsers),
	}
}

// firstNode returns the position of the first user that has a named node, or -1.
func (r *AttributeRow) firstNode() int {
	return slices.IndexFunc(r.Users, func(u AttributeUser) bool { return u.Node != "" })
}

// writeUsers writes the users by function, as in "main k1 k4, init k2". In
// brief it stops early, as in "main k1 k4 +1", or gives only the first node.
func writeUsers(t *doc.Text, r *AttributeRow) {
	const most = 3
	if i := r.firstNode(); i >= 0 && !r.full {
		writeLabel(t, tensorflow.Label{Name: r.Users[i].Node, Op: r.Users[i].Op})
		if len(r.Users) > 1 {
			t.Ref(doc.Dim, " +", uint32(len(r.Users)-1))
		}
		return
	}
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
		if user.Node != "" {
			writeLabel(t.Plain(" ("), tensorflow.Label{Name: user.Node, Op: user.Op})
			t.Plain(")")
		}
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
