package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/linked"
)

// binder makes the sheets of a book out of the other reports.
type binder struct {
	*Dump
	values     *valueTexts
	attributes *Attributes
	used       map[bef.FunctionIndex][]usedAttribute
}

// usedAttribute is an attribute with those of its users that are in one function.
type usedAttribute struct {
	row   *AttributeRow
	users []AttributeUser
}

// NewBook links the graphs of some functions to their kernels, registers and attributes.
// Its error is that of NewDump.
func NewBook(f *bef.File, functions []*bef.Function) (*linked.Book, error) {
	dump, err := NewDump(f, functions, DumpOptions{})
	b := &binder{Dump: dump, attributes: NewAttributes(f, dump.chosen, false), used: map[bef.FunctionIndex][]usedAttribute{}}
	b.values = textsForPeople(dump.model, true, false)
	for i := range b.attributes.Attributes {
		row, start := &b.attributes.Attributes[i], 0
		for j, user := range row.Users {
			if j+1 == len(row.Users) || row.Users[j+1].Function != user.Function {
				b.used[user.Function] = append(b.used[user.Function], usedAttribute{row, row.Users[start : j+1]})
				start = j + 1
			}
		}
	}
	book := &linked.Book{
		Entries: []linked.Entry{{Key: "module", Name: linked.Write(func(t *doc.Text) { t.Add(doc.Dim, "(file)") })}},
		Sheet:   b.sheet, Detail: linked.Whole,
	}
	most := 0
	for i, fn := range dump.chosen {
		book.Entries = append(book.Entries, linked.Entry{
			Key: strconv.Itoa(int(fn.Index)), Name: linked.Write(func(t *doc.Text) { writeFunction(t, f, fn.Index) }),
			Note:  strconv.Itoa(fn.KernelCount()),
			Names: []string{fmt.Sprintf("#%d", fn.Index), escape.String(bef.ClipName(fn.Name.Text, longestLink))},
			From:  fn.Spans.Body().Start, To: fn.Spans.Body().End,
		})
		if len(fn.Kernels) > most && !strings.HasPrefix(fn.Name.Text, initializers) {
			book.First, most = 1+i, len(fn.Kernels)
		}
	}
	return book, err
}

const (
	longestLink = 256
	// A book opens at its largest function, but not at those that only set up a TensorFlow model.
	initializers = "_tfrt_"
)

// placeOf returns the offset that stands for a kernel: that of its record.
func placeOf(fn *bef.Function, k bef.KernelIndex) int {
	return fn.RecordStart(&fn.Kernels[k])
}

// registerPlace returns the offset that stands for a register. Its entry takes at least a byte.
func registerPlace(fn *bef.Function, r bef.RegisterIndex) int {
	return fn.Spans.Registers().Start + int(r)
}

// PlaceOfFault returns the place of the row at which a book marks a fault.
func PlaceOfFault(f *bef.File, fault finding.Fault) int {
	own, isOwn := fault.Wording.(*check.Fault)
	if !isOwn {
		return fault.Offset
	}
	switch fn := f.Function(own.Function()); {
	case fn == nil:
	case fn.HasRegister(own.Register):
		return registerPlace(fn, own.Register)
	case int64(own.Kernel) < int64(len(fn.Kernels)):
		return placeOf(fn, own.Kernel)
	}
	return fault.Offset
}

func (b *binder) sheet(entry int, _ linked.Detail) linked.Sheet {
	if entry == 0 {
		rows := b.attributes.Attributes
		pane := linked.PaneOf("Attributes", linked.Middle, b.attributes.Columns().Table(doc.ListOf(rows)))
		for i := range rows {
			pane.Rows[i].At = []int{rows[i].Offset}
		}
		return linked.Sheet{Heading: "The attributes of the file", Panes: withRows(pane)}
	}
	fn := b.chosen[entry-1]
	v := &functionView{b.Dump, fn, b.values, marks{}, b.model.Graph(fn)}
	sheet := linked.Sheet{Heading: headingOf(v)}
	if len(fn.Kernels) == 0 {
		return sheet
	}
	var dataflow FlowFunction
	dataflow.fill(b.model, fn, nil)
	kernels, registers := kernelPane(v, &dataflow), registerPane(v)
	sheet.Panes = withRows(registers, b.attributePane(fn), kernels)
	for _, row := range slices.Concat(kernels.Rows, registers.Rows) {
		sheet.Symbols = append(sheet.Symbols, linked.Symbol{Names: []string{row.Symbol}, At: row.At, Brief: true})
	}
	sheet.Graphs = b.graphs(&dataflow)
	return sheet
}

func withRows(panes ...linked.Pane) []linked.Pane {
	return slices.DeleteFunc(panes, func(p linked.Pane) bool { return len(p.Rows) == 0 })
}

// headingOf puts the heading of a dump and its signature on one line.
func headingOf(v *functionView) linked.Text {
	blocks := linked.Record(0, v.heading)
	return blocks[0].Text + "\tA  " + blocks[1].Text
}
