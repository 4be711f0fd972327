package report

import (
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Functions is the report of spirv functions.
type Functions struct {
	Functions []FunctionRow `json:"functions"`
}

// FunctionRow is the figures of one function.
type FunctionRow struct {
	Identity
	Offset int `json:"offset"`
	Size   int `json:"size" doc:"In bytes, from OpFunction to OpFunctionEnd."`
	Shape
	InstructionCount      int `json:"instruction_count" doc:"From OpFunction to OpFunctionEnd, without the debug instructions."`
	DebugInstructionCount int `json:"debug_instruction_count"`
	ParameterCount        int `json:"parameter_count"`
	VariableCount         int `json:"variable_count"`
	Traits
}

// Shape is the figures of a function's control flow.
type Shape struct {
	BlockCount int `json:"block_count"`
	LoopCount  int `json:"loop_count" doc:"Loop headers or, in unstructured code, targets of back edges."`
	MaxDepth   int `json:"max_depth" doc:"The largest nesting_depth of a block."`
	Complexity int `json:"complexity" doc:"1 plus, for each block, its distinct successors beyond the first."`
}

func shapeOf(c *flow.CFG) Shape {
	s := Shape{BlockCount: c.Len(), Complexity: 1}
	for b := range flow.Block(c.Len()) {
		s.Complexity += max(len(c.Successors.Of(b))-1, 0)
		s.MaxDepth = max(s.MaxDepth, int(c.Nesting(b).Depth))
		if c.Opens(b) == flow.Loop {
			s.LoopCount++
		}
	}
	return s
}

// NewFunctions measures some of a module's functions.
func NewFunctions(m *analysis.Module, functions []*spirv.Function) *Functions {
	rows, entries := make([]FunctionRow, len(functions)), entryModelsOf(m.Module)
	parallel.For(len(rows), func(i int) {
		f := functions[i]
		row := FunctionRow{
			Identity: identityOf(f), Offset: f.Start.Offset(), Size: f.Size(), Shape: shapeOf(m.CFG(f)),
			ParameterCount: len(f.Parameters), Traits: entries.traitsOf(f),
		}
		for in := range m.Instructions(f.Span) {
			switch {
			case m.IsDebug(in):
				row.DebugInstructionCount++
			case in.Op().IsVariable():
				row.VariableCount++
				fallthrough
			default:
				row.InstructionCount++
			}
		}
		rows[i] = row
	})
	return &Functions{rows}
}

// Rows implements doc.Ranked.
func (r *Functions) Rows() *[]FunctionRow { return &r.Functions }

// Columns implements doc.Ranked.
func (*Functions) Columns() doc.Columns[FunctionRow] {
	return doc.Columns[FunctionRow]{
		doc.Cell("function", func(t *doc.Text, r *FunctionRow) { r.Identity.write(t) }),
		doc.Int("size", func(r *FunctionRow) int { return r.Size }),
		doc.Int("blocks", func(r *FunctionRow) int { return r.BlockCount }),
		doc.Int("instrs", func(r *FunctionRow) int { return r.InstructionCount }),
		doc.Figure("debug", func(t *doc.Text, r *FunctionRow) {
			if r.DebugInstructionCount > 0 {
				t.Int(doc.Dim, r.DebugInstructionCount)
			}
		}),
		doc.Int("loops", func(r *FunctionRow) int { return r.LoopCount }),
		doc.Int("depth", func(r *FunctionRow) int { return r.MaxDepth }),
		doc.Int("cplx", func(r *FunctionRow) int { return r.Complexity }),
		doc.Int("params", func(r *FunctionRow) int { return r.ParameterCount }),
		doc.Int("vars", func(r *FunctionRow) int { return r.VariableCount }),
		doc.Cell("notes", func(t *doc.Text, r *FunctionRow) { r.Traits.write(t, ", ") }),
	}
}

// View implements doc.Report.
func (r *Functions) View(p doc.Page) {
	p.Table(r.Columns().Table(doc.ListOf(r.Functions)))
	if len(r.Functions) == 0 {
		p.Line().Plain("no functions")
	}
}
