package report

import (
	"fmt"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
)

// Dump is the report of bef dump.
type Dump struct {
	Overview
	KernelNames []string                  `json:"kernel_names" doc:"A kernel's code is its position here."`
	TypeNames   []string                  `json:"type_names"`
	Functions   doc.List[DumpFunction]    `json:"functions"`
	Findings    doc.List[finding.Finding] `json:"findings" doc:"What check finds wrong outside the functions."`

	file    *bef.File
	model   *tensorflow.Model
	chosen  []*bef.Function
	options DumpOptions
	owners  flow.Owners
	faults  check.Faults
	texts   func() mlirTexts
}

// DumpFunction is a function with its tables.
type DumpFunction struct {
	Signature
	Offset          bef.FunctionOffset        `json:"offset" doc:"As stored: from the start of the Functions section."`
	FileOffset      doc.Maybe[int]            `json:"file_offset" doc:"Of the body; null if there is none."`
	Location        doc.Chars                 `json:"location,omitzero" doc:"As MLIR."`
	Owner           doc.Maybe[Owner]          `json:"owner" doc:"For a region, the kernel that it belongs to."`
	Registers       doc.List[DumpRegister]    `json:"registers"`
	Kernels         doc.List[DumpKernel]      `json:"kernels" doc:"The first is the pseudo kernel."`
	ResultRegisters []bef.RegisterIndex       `json:"result_registers"`
	Findings        doc.List[finding.Finding] `json:"findings" doc:"What check finds wrong in the function."`
}

// Owner is a kernel of some function.
type Owner struct {
	Function bef.FunctionIndex `json:"function"`
	Kernel   bef.KernelIndex   `json:"kernel"`
}

// DumpRegister is an entry of a register table.
type DumpRegister struct {
	Index         bef.RegisterIndex          `json:"index"`
	UserCount     uint32                     `json:"user_count" doc:"As stored: operands that read it, plus returns."`
	Type          string                     `json:"type,omitzero" doc:"In a stripped file, only for arguments and results."`
	SyncUserCount *int                       `json:"sync_user_count,omitzero" doc:"In a sync function, the count as TFRT loads it."`
	IsArgOrResult *bool                      `json:"is_arg_or_result,omitzero" doc:"In a sync function, TFRT's flag."`
	IsArgument    bool                       `json:"is_argument"`
	IsResult      bool                       `json:"is_result"`
	DefinedBy     doc.Maybe[bef.KernelIndex] `json:"defined_by" doc:"The kernel that has it as a result: 0 for an argument."`
	ReadBy        []bef.KernelIndex          `json:"read_by" doc:"The kernels that have it as an operand, once for each."`

	loaded   int
	boundary bool
}

// DumpKernel is an entry of a kernel table, with its record.
type DumpKernel struct {
	Index       bef.KernelIndex     `json:"index"`
	Offset      bef.KernelOffset    `json:"offset" doc:"As stored: from the function's first kernel record."`
	FileOffset  int                 `json:"file_offset"`
	NumOperands uint32              `json:"num_operands" doc:"As stored."`
	StreamID    uint32              `json:"stream_id"`
	Pseudo      bool                `json:"pseudo,omitzero" doc:"It defines the arguments, and starts the kernels without operands."`
	Name        string              `json:"name,omitzero"`
	Arguments   []bef.RegisterIndex `json:"arguments"`
	Results     []bef.RegisterIndex `json:"results"`
	UsedBy      [][]bef.KernelIndex `json:"used_by" doc:"As stored: a list for each result."`
	Functions   []bef.FunctionIndex `json:"functions" doc:"Those that it refers to, then its regions."`
	Attributes  []DumpAttribute     `json:"attributes"`
	Location    doc.Chars           `json:"location,omitzero" doc:"As MLIR."`
	NodeLabel
}

// NodeLabel is the TensorFlow node that a kernel was made for.
type NodeLabel struct {
	Node string `json:"node,omitzero" doc:"The name of the TensorFlow node that the kernel was made for."`
	Op   string `json:"op,omitzero" doc:"The node's op, as in tf.Relu."`
}

func nodeLabel(m *tensorflow.Model, fn *bef.Function, k bef.KernelIndex) NodeLabel {
	label := m.Label(tensorflow.Site{Function: fn, Index: k})
	return NodeLabel{label.Name, label.Op}
}

// DumpAttribute is one attribute of a kernel.
type DumpAttribute struct {
	Offset     bef.AttributeOffset `json:"offset" doc:"As stored: from the start of the Attributes section."`
	FileOffset doc.Maybe[int]      `json:"file_offset" doc:"Null if the offset is outside the section."`
	Name       string              `json:"name,omitzero"`
	Spelling
}

// DumpOptions says how much a dump shows, and how.
type DumpOptions struct {
	Full bool // cut no value or location short
	// Width is that of a terminal, for which long lists of attributes go on lines
	// of their own. If it is 0 each kernel is one line, which suits grep.
	Width int
}

// NewDump shows the sections of a file and some of its functions. If shared
// values would make that immense, it has no functions and the error says so.
func NewDump(f *bef.File, functions []*bef.Function, options DumpOptions) (*Dump, error) {
	err := checkAttributeExpansion(f, options.Full)
	if err != nil {
		functions = nil
	}
	d := &Dump{
		Overview: newOverview(f), file: f, model: tensorflow.Of(f),
		chosen: functions, options: options, faults: findErrors(f),
	}
	d.owners, _ = flow.OwnersOf(f) // nothing is nested here, so any owner will do
	d.texts = sync.OnceValue(func() mlirTexts { return spellAsMLIR(f, options.Full) })
	for _, name := range f.KernelNames {
		d.KernelNames = append(d.KernelNames, name.Text)
	}
	for _, name := range f.Types {
		d.TypeNames = append(d.TypeNames, name.Text)
	}
	d.Functions = doc.List[DumpFunction]{Len: len(functions), Fill: d.fillFunction}
	d.Findings = findingsOf(d.faults.In(bef.NoFunction))
	return d, err
}

func checkAttributeExpansion(f *bef.File, full bool) error {
	budget := MaxAttributeExpansion*len(f.Data) + attributeSlack
	for i := range f.Attributes {
		a := &f.Attributes[i]
		size := a.Span.Len()
		if a.Certain() && a.Type == bef.TypeDense && !full {
			size = min(size, aliasedSize)
		}
		budget -= size * int(a.Uses)
		if budget < 0 {
			cause := fmt.Sprintf("large attributes are shared so as to expand to over %d times the file; "+
				"`bef attrs` and `bef dis` show each once", MaxAttributeExpansion)
			return &bef.Error{
				Kind: bef.FaultSharing, Offset: a.Span.Start, Function: bef.NoFunction, Kernel: bef.NoKernel,
				Cause: cause,
			}
		}
	}
	return nil
}

func (d *Dump) fillFunction(row *DumpFunction, i int) {
	fn := d.chosen[i]
	row.fill(d.file, fn)
	row.Offset, row.FileOffset = fn.Offset, doc.NonZero(fn.Spans.Body().Start)
	row.Location = mlir.AppendLocation(row.Location[:0], d.file, fn.Location)
	owner := d.owners[fn.Index]
	row.Owner = doc.Maybe[Owner]{Value: Owner{owner.Function, owner.Kernel}, Present: d.owners.Owned(fn.Index)}
	row.Registers = d.registers(fn)
	row.Kernels = doc.List[DumpKernel]{
		Len: len(fn.Kernels), Fill: func(row *DumpKernel, k int) { d.fillKernel(row, fn, k) },
	}
	row.ResultRegisters = fn.ResultRegisters
	row.Findings = findingsOf(d.faults.In(fn.Index))
}

func (d *Dump) registers(fn *bef.Function) doc.List[DumpRegister] {
	uses, types := flow.UsesOf(fn), fn.RegisterTypes()
	return doc.List[DumpRegister]{Len: len(fn.Registers), Fill: func(row *DumpRegister, i int) {
		r := bef.RegisterIndex(i)
		definer := uses.Definer(r)
		*row = DumpRegister{
			Index: r, UserCount: fn.Registers[r].UserCount, Type: d.file.TypeName(types[r]),
			IsArgument: i < len(fn.Arguments), IsResult: uses.Returns(r) > 0,
			DefinedBy: doc.Maybe[bef.KernelIndex]{Value: definer, Present: definer != bef.NoKernel},
			ReadBy:    uses.Readers(r),
		}
		if fn.Kind == bef.Sync {
			// The extra count keeps the runtime from freeing what the caller owns.
			row.loaded, row.boundary = int(row.UserCount), row.IsArgument || row.IsResult
			if row.boundary {
				row.loaded++
			}
			row.SyncUserCount, row.IsArgOrResult = &row.loaded, &row.boundary
		}
	}}
}

func (d *Dump) fillKernel(row *DumpKernel, fn *bef.Function, index int) {
	f, k := d.file, &fn.Kernels[index]
	*row = DumpKernel{
		Index: bef.KernelIndex(index), Offset: k.Offset, FileOffset: fn.RecordStart(k),
		NumOperands: k.NumOperands, StreamID: k.Stream, Pseudo: index == 0, Name: f.KernelName(k.Code()),
		Arguments:  k.Arguments().AppendTo(row.Arguments[:0]),
		Results:    k.Results().AppendTo(row.Results[:0]),
		UsedBy:     resized(row.UsedBy, k.Results().Len()),
		Functions:  k.Functions().AppendTo(row.Functions[:0]),
		Attributes: resized(row.Attributes, k.Attributes().Len()),
		Location:   mlir.AppendLocation(row.Location[:0], d.file, k.Location()),
		NodeLabel:  nodeLabel(d.model, fn, bef.KernelIndex(index)),
	}
	for i, users := range k.UsedBy {
		row.UsedBy[i] = users.AppendTo(row.UsedBy[i][:0])
	}
	texts := d.texts()
	for i, offset := range k.Attributes().All {
		out := &row.Attributes[i]
		if index, ok := f.AttributeIndex(offset); ok {
			out.FileOffset = doc.Some(f.Attributes[index].Span.Start)
			out.fill(f, index, texts)
		} else {
			*out = DumpAttribute{}
		}
		out.Offset = offset
		out.Name, _ = f.AttributeName(fn, k, i)
	}
}

// resized returns a slice of n elements that reuses those of s, and their memory.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
