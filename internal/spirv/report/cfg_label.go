package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// maxDrawn is the most instructions in a node. Graphviz fails on far taller ones.
const maxDrawn = 200

// labelBlock says in a node what matters of a block besides its edges.
func (b *body) labelBlock(n *doc.Node, r *BlockFlow, instructions bool) {
	t := &n.Label
	if r.fold != nil {
		t.Plain(b.Opens(r.block).String()).Plain(" ")
		n.Style, instructions = doc.Accent, false
	}
	b.writeID(t, r.ID)
	switch {
	case b.Dead(r.block):
		n.Style = doc.Dim
		t.Plain(" (dead)")
	case !b.Dominators().Has(r.block):
		n.Style = doc.Dim
		t.Plain(" (unreachable)")
	case r.Irreducible:
		n.Style = doc.Warning
		t.Plain(" (irreducible cycle)")
	case len(r.Edges) == 0 && r.fold == nil:
		n.Style = doc.Good
	}
	if r.fold != nil {
		t.Dot().Count(len(r.fold.blocks), "block")
	}
	t.Dot().Count(r.InstructionCount, "instr")
	b.writeDivergence(t, r.block)
	t.End()
	if r.Source.Present {
		writeSource(t, r.Source)
		optionalLine(t.End(), func() { writeCode(t, b.Module, r.Source) })
	}
	n.Code = instructions
	if instructions {
		b.writeInstructions(t, r.block)
	} else {
		if calls := r.calls(b); len(calls) > 0 {
			writeSome(t.Plain("calls "), calls, 2, ", ", func(call *flow.Call) { b.mention(t, call.Callee) })
			t.End()
		}
		if len(r.Edges) == 0 && r.fold == nil {
			b.writeEnd(t, r.block)
			t.End()
		}
	}
	if r.Condition.Present {
		b.writeCondition(t, r)
		t.Plain(" ?").End()
	}
	if r.hidesFault(b) {
		n.Style = doc.Error
		t.Plain("✗ errors inside").End()
	}
	own := stretch(b.faultsOf(r.block),
		func(*fault) bool { return true }, func(f *fault) bool { return f.Target != spirv.NoBlock })
	for _, f := range own[:min(len(own), maxFaults)] {
		n.Style = doc.Error
		t.Plain("✗ ").Plain(f.Rule.Name).End()
	}
}

// writeInstructions leaves out the label and the debug instructions.
func (b *body) writeInstructions(t *doc.Text, block flow.Block) {
	m, span, count := b.Module, b.Function.Blocks[block].Span, 0
	printer := b.names.Printer()
	for in := range m.Instructions(span) {
		if in.Pos == span.Start || m.IsDebug(in) {
			continue
		}
		count++
		if count <= maxDrawn {
			printer.Instruction(t, in)
			t.End()
		}
	}
	if count > maxDrawn {
		t.Plain("… and ").Int(doc.Plain, count-maxDrawn).Plain(" more").End()
	}
}
